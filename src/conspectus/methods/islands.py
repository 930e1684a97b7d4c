"""Small, clear topics, which k-means scatters among large ones that they are no part of."""

import numpy as np

from conspectus.arrays import Floats, Ints, Sparse, best_first, padded
from conspectus.matrices import cosines, indicator, leading, row_lengths
from conspectus.methods import centroids
from conspectus.methods.linkage import largest, link_all

_STRAYS = 0.06  # the share of the documents that is searched: those that fit their parts worst
_FEWEST = 6  # documents
_MOST_ISLANDS = 12
_ALIKE = 3.0  # times the strays' average similarity
_DRAW = 1.6  # times as near to an island as to its own part, and a document moves
_ACCIDENTS = 2  # so many shared words are no topic
_CLEAR = 1.75  # times as near to each other, even without those words
_FOREIGN = 0.45  # of the usual fit


def find_islands(vectors: Sparse, parts: Ints) -> tuple[Ints, Ints]:
    """For each document, its island or -1; and the islands that are foreign to every part."""
    fits = centroids.fits(vectors, parts)
    usual, islands = np.median(fits), _among_strays(vectors, fits)
    for _ in range(2):  # an island draws in those of its kind that were not among the worst
        if islands.max() >= 0:
            pulls = centroids.pulls(vectors, islands)
            drawn = pulls.max(axis=1) > _DRAW * np.maximum(fits, usual / 4)
            islands = largest(np.where(drawn, pulls.argmax(axis=1), -1), len(parts), _FEWEST)
    if islands.max() < 0:
        return islands, islands[:0]
    members = np.flatnonzero(islands >= 0)
    own, vectors = islands[members], vectors[members]
    fit = np.bincount(own, np.maximum(fits[members], usual / 4)) / np.bincount(own)
    clarity = _breadths(vectors, own) / fit
    best = best_first(clarity * (clarity > _CLEAR), _MOST_ISLANDS)
    numbers = np.full(len(fit), -1)
    numbers[best] = np.arange(len(best))
    return padded(numbers, -1)[islands], np.flatnonzero(fit[best] < _FOREIGN * usual)


def _among_strays(vectors: Sparse, fits: Floats) -> Ints:
    filled = np.flatnonzero(np.diff(vectors.indptr))
    strays = filled[np.argsort(fits[filled], kind="stable")[: int(_STRAYS * len(filled))]]
    islands = np.full(len(fits), -1)
    if len(strays) > _FEWEST:
        similarities = cosines(vectors[strays])
        np.fill_diagonal(similarities, 0)
        least = _ALIKE * float(similarities.mean())
        found = link_all(similarities, least).cut(least)
        islands[strays] = largest(found, len(strays), _FEWEST // 2)
    return islands


def _breadths(vectors: Sparse, islands: Ints) -> Floats:
    """Islands: the members' mean cosine with the rest, but for its commonest few words."""
    members = indicator(islands, int(islands.max()) + 1)
    sums, sizes = members @ vectors, np.bincount(islands)
    # Each term's part in all the cosines:
    shared: Sparse = sums.power(2) - members @ vectors.power(2)
    rest = shared.sum(axis=1) - leading(shared, _ACCIDENTS).sum(axis=1)
    breadths: Floats = rest / sizes / row_lengths(sums)
    return breadths
