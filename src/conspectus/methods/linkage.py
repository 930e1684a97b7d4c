"""Groups among a few hundred documents, from all their similarities to each other."""

import numpy as np

from conspectus.arrays import Floats, Ints, padded, unit_rows
from conspectus.methods.centroids import mergers

_PASSES = 3
_LOOSE = 0.125  # about the mean cosine of its documents with the centroid of the others
_SMALL = 0.1  # of the documents
_SELF = 0.3  # a document's likeness to itself, where its likenesses describe it


def enriched(similarities: Floats) -> Floats:
    """Documents are also alike when they are like the same others. None is like itself."""
    # Long texts all have something in common, which would draw them all to the largest part.
    median = np.median(similarities)
    direct = np.maximum(similarities - (median if median < 0.5 else 0), 0)
    np.fill_diagonal(direct, _SELF)
    profiles = unit_rows(direct)
    indirect = profiles @ profiles.T
    for each in (direct, indirect):
        np.fill_diagonal(each, 0)
        each /= max(float(each.mean()), 1e-9)
    return direct + indirect


def natural_parts(similarities: Floats, most: int, apart: float) -> Ints:
    """Tight little parts are found and tidied, and then merged. Part -1 is none."""
    parts = _tight_parts(similarities, 2 * most)
    parts = link(similarities, parts, apart * float(similarities.mean()))
    return reassign(similarities, largest(parts, most, 2))


def so_many_parts(similarities: Floats, natural: Ints, count: int) -> Ints:
    """Merged down from the coarsest parts of which there are enough."""
    parts = largest(natural, len(natural), 1)
    if parts.max() + 1 < count:
        parts = _tight_parts(similarities, 2 * count)
    if parts.max() + 1 < count:
        parts = largest(
            np.where(similarities.any(axis=1), np.arange(len(parts)), -1), len(parts), 1
        )
    kernel = similarities + np.diag(similarities.max(axis=1))
    while parts.max() + 1 > count:
        members = members_of(parts)
        parts = padded(mergers(members.T @ kernel @ members, count), -1)[parts]
    tidied = reassign(similarities, parts)
    whole = np.bincount(tidied + 1, minlength=parts.max() + 2)[1:].min(initial=2) > 1
    return tidied if whole else parts


def without_loose(similarities: Floats, parts: Ints) -> Ints:
    """Without the small parts whose documents have only a chance word or two in common."""
    members = members_of(parts)
    sizes = members.sum(axis=0)
    within = np.einsum("ij,ij->j", members, similarities @ members)
    own = similarities.diagonal() @ members
    fits = (within - own) / np.sqrt(np.maximum(within * sizes * (sizes - 1), 1e-9))
    kept = (fits >= _LOOSE) | (sizes >= _SMALL * len(parts))
    return np.where(padded(kept.view(np.int8), 0)[parts], parts, -1)


def _tight_parts(similarities: Floats, most: int) -> Ints:
    parts = link(similarities, np.arange(len(similarities)), float(similarities.mean()))
    return largest(reassign(similarities, largest(parts, most, 2)), most, 1)


def link(similarities: Floats, parts: Ints, least: float) -> Ints:
    """Merge parts by average linkage, while they are similar enough.

    Parts that are each other's nearest merge all at once, which gives the same tree as merging
    one pair at a time, in far fewer steps.
    """
    members = members_of(parts)
    sums, sizes = members.T @ similarities @ members, members.sum(axis=0)
    while len(sizes) > 1:
        means = sums / sizes / sizes[:, None]
        np.fill_diagonal(means, -np.inf)
        nearest, numbers = means.argmax(axis=1), np.arange(len(sizes))
        best = means[numbers, nearest]
        keepers = np.flatnonzero(
            (nearest[nearest] == numbers) & (numbers < nearest) & (best > least)
        )
        if not len(keepers):
            break
        joiners = nearest[keepers]
        sums[keepers] += sums[joiners]
        sums[:, keepers] += sums[:, joiners]
        sizes[keepers] += sizes[joiners]
        stays = np.ones(len(sizes), bool)
        stays[joiners] = False
        numbers = np.cumsum(stays) - 1
        numbers[joiners] = numbers[keepers]
        parts = padded(numbers, -1)[parts]
        sums, sizes = sums[stays][:, stays], sizes[stays]
    return parts


def largest(parts: Ints, most: int, least: int) -> Ints:
    """The largest parts, numbered from 0. The others' items get -1."""
    sizes = np.bincount(parts[parts >= 0])
    kept = np.argsort(-sizes, kind="stable")[:most]
    kept = kept[sizes[kept] >= least]
    numbers = np.full(len(sizes) + 1, -1)
    numbers[kept] = np.arange(len(kept))
    return numbers[parts]


def reassign(similarities: Floats, parts: Ints) -> Ints:
    """Move each item to the part that draws it most, leaving itself out of account."""
    for _ in range(_PASSES):
        members = members_of(parts)
        if not members.size:
            break
        pulls = similarities @ members / np.sqrt(np.maximum(members.sum(axis=0) - members, 1))
        moved = np.where(pulls.max(axis=1) > 0, pulls.argmax(axis=1), -1)
        if np.array_equal(moved, parts):
            break
        parts = moved
    return parts


def members_of(parts: Ints) -> Floats:
    """Items × parts."""
    return (parts[:, None] == np.arange(parts.max(initial=-1) + 1)).astype(np.float32)
