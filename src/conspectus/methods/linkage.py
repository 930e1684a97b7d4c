"""Groups among a few hundred documents, from all their similarities to each other."""

import numpy as np

from conspectus.arrays import Floats, Ints, padded

_PASSES = 3


def link(similarities: Floats, parts: Ints, least: float, fewest: int = 1) -> Ints:
    """Merge parts by average linkage, while they are similar enough and more than the fewest.

    Parts that are each other's nearest merge all at once, which gives the same tree as merging
    one pair at a time, in far fewer steps.
    """
    members = _members(parts)
    sums, sizes = members.T @ similarities @ members, members.sum(axis=0)
    while len(sizes) > fewest:
        means = sums / sizes / sizes[:, None]
        np.fill_diagonal(means, -np.inf)
        nearest, numbers = means.argmax(axis=1), np.arange(len(sizes))
        best = means[numbers, nearest]
        keepers = np.flatnonzero(
            (nearest[nearest] == numbers) & (numbers < nearest) & (best > least)
        )
        if not len(keepers):
            break
        if fewest > 1:  # a later pair may be closer than these, and matters if we stop early
            keepers = keepers[[best[keepers].argmax()]]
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
        members = _members(parts)
        if not members.size:
            break
        pulls = similarities @ members / np.sqrt(np.maximum(members.sum(axis=0) - members, 1))
        moved = np.where(pulls.max(axis=1) > 0, pulls.argmax(axis=1), -1)
        if np.array_equal(moved, parts):
            break
        parts = moved
    return parts


def _members(parts: Ints) -> Floats:
    """Items × parts."""
    return (parts[:, None] == np.arange(parts.max(initial=-1) + 1)).astype(np.float32)
