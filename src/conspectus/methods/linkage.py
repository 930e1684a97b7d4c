"""Groups among a few hundred documents, from all their similarities to each other."""

from typing import NamedTuple

import numpy as np

from conspectus.arrays import Floats, Ints, padded, unit_rows
from conspectus.methods.centroids import mergers, renumbered

_PASSES = 3
_LOOSE = 0.125  # about the mean cosine of its documents with the centroid of the others
_SMALL = 0.1  # of the documents
_SELF = 0.3  # a document's likeness to itself, where its likenesses describe it
_BACKGROUND = 0.9  # of the median; what is left keeps equally similar documents together


class Tree(NamedTuple):
    """The merges of average linkage."""

    keepers: Ints  # items: the one that it was merged into, or itself
    heights: Floats  # items: the similarity at which it was

    def cut(self, least: float) -> Ints:
        """Each item's part, after the merges above this similarity."""
        roots = np.where(self.heights > least, self.keepers, np.arange(len(self.keepers)))
        for _ in range(len(roots).bit_length()):
            roots = roots[roots]
        return renumbered(roots)


def link(means: Floats, sizes: Floats, least: float) -> Tree:
    """Merge parts of these sizes and mean similarities, while they are similar enough.

    Parts that are each other's nearest merge all at once, which gives the same tree as merging
    one pair at a time, in far fewer steps.
    """
    means, sizes, numbers = means.copy(), sizes.copy(), np.arange(len(sizes))
    means[numbers, numbers] = -np.inf
    tree = Tree(numbers.copy(), np.full(len(sizes), -np.inf))
    while len(sizes):
        nearest = means.argmax(axis=1)
        best = means[numbers, nearest]
        keepers = ((nearest[nearest] == numbers) & (numbers < nearest) & (best > least)).nonzero()[
            0
        ]
        if not len(keepers):
            break
        joiners = nearest[keepers]
        tree.keepers[joiners], tree.heights[joiners] = keepers, best[keepers]
        added = sizes[joiners]
        sizes[keepers] = joint = sizes[keepers] + added
        added /= joint
        kept = 1 - added
        for rows in (means, means.T):
            rows[keepers] = rows[keepers] * kept[:, None] + rows[joiners] * added[:, None]
            rows[joiners] = -np.inf
    return tree


def link_all(similarities: Floats, least: float) -> Tree:
    return link(similarities, np.ones(len(similarities), np.float32), least)


def enriched(similarities: Floats) -> Floats:
    """Documents are also alike when they are like the same others. None is like itself."""
    # Long texts all have something in common, which would draw them all to the largest part.
    some = np.sort(similarities[:: len(similarities) // 32 + 1], axis=None)
    median = some[(len(some) - 1) // 2]
    direct: Floats = np.maximum(similarities - _BACKGROUND * median, 0)
    np.fill_diagonal(direct, _SELF)
    profiles = unit_rows(direct)
    indirect = profiles @ profiles.T
    for each in (direct, indirect):
        np.fill_diagonal(each, 0)
        each *= each.size / max(float(each.sum()), 1e-9)
    direct += indirect
    return direct


def natural_parts(similarities: Floats, tight: Ints, most: int, least: float) -> Ints:
    """Tight little parts are tidied, and merged while they are so similar. Part -1 is none."""
    parts = _tidied(similarities, tight, 2 * most)
    members = members_of(parts)
    sizes = members.sum(axis=0)
    tree = link(members.T @ similarities @ members / sizes / sizes[:, None], sizes, least)
    return _reassigned(similarities, largest(padded(tree.cut(least), -1)[parts], most, 2))


def so_many_parts(similarities: Floats, natural: Ints, tight: Ints, count: int) -> Ints:
    """Merged down from the coarsest parts of which there are enough."""
    parts, size = largest(natural, len(natural), 1), len(natural)
    if parts.max() + 1 < count:
        parts = _tidied(similarities, tight, 2 * count)
    if parts.max() + 1 < count:
        parts = largest(np.where(similarities.any(axis=1), np.arange(size), -1), size, 1)
    kernel = similarities + np.diag(similarities.max(axis=1))
    while parts.max() + 1 > count:
        members = members_of(parts)
        parts = padded(mergers(members.T @ kernel @ members, count), -1)[parts]
    moved = _reassigned(similarities, parts)
    whole = np.bincount(moved + 1, minlength=parts.max() + 2)[1:].min(initial=2) > 1
    return moved if whole else parts


def without_loose(similarities: Floats, parts: Ints) -> Ints:
    """Without the small parts whose documents have only a chance word or two in common."""
    members = members_of(parts)
    sizes = members.sum(axis=0)
    within = np.vecdot(members.T, members.T @ similarities)
    own = similarities.diagonal() @ members
    fits = (within - own) / np.sqrt(np.maximum(within * sizes * (sizes - 1), 1e-9))
    kept = (fits >= _LOOSE) | (sizes >= _SMALL * len(parts))
    return np.where(padded(kept.view(np.int8), 0)[parts], parts, -1)


def largest(parts: Ints, most: int, least: int) -> Ints:
    """The largest parts, numbered from 0. The others' items get -1."""
    sizes = np.bincount(parts + 1)[1:]
    kept = (-sizes).argsort(kind="stable")[:most]
    kept = kept[sizes[kept] >= least]
    numbers: Ints = np.full(len(sizes) + 1, -1)
    numbers[kept] = np.arange(len(kept))
    return numbers[parts]


def members_of(parts: Ints) -> Floats:
    """Items × parts."""
    members: Floats = (parts[:, None] == np.arange(parts.max(initial=-1) + 1)).astype(np.float32)
    return members


def _tidied(similarities: Floats, parts: Ints, most: int) -> Ints:
    return largest(_reassigned(similarities, largest(parts, most, 2)), most, 1)


def _reassigned(similarities: Floats, parts: Ints) -> Ints:
    """Move each item to the part that draws it most, leaving itself out of account."""
    items = np.arange(len(parts))
    for _ in range(_PASSES):
        members = members_of(parts)
        if not members.size:
            break
        pulls = similarities @ members / np.sqrt(np.maximum(members.sum(axis=0) - members, 1))
        moved = pulls.argmax(axis=1)
        moved[pulls[items, moved] <= 0] = -1
        if (moved == parts).all():
            break
        parts = moved
    return parts
