"""Small, clear topics, which k-means scatters among large ones that they have nothing to do with."""

import numpy as np

from conspectus.arrays import Floats, Ints, Sparse
from conspectus.matrices import indicator, row_lengths
from conspectus.methods.linkage import largest, link

_STRAYS = 0.1  # the share of the documents that is searched: those that fit their parts worst
_FEWEST = 6  # documents
_MOST_ISLANDS = 10
_ALIKE = 4.0  # times the strays' average similarity
_CLEAR = 2.0  # times as near to each other as to the parts that they were in


def find_islands(vectors: Sparse, parts: Ints) -> Ints:
    """For each document, its island or -1."""
    fits = _fits(vectors, parts)
    filled = np.flatnonzero(np.diff(vectors.indptr))
    strays = filled[np.argsort(fits[filled], kind="stable")[: int(_STRAYS * len(filled))]]
    islands = np.full(len(parts), -1)
    if len(strays) < 2 * _FEWEST:
        return islands
    similarities = (vectors[strays] @ vectors[strays].T).toarray()
    np.fill_diagonal(similarities, 0)
    found = link(similarities, np.arange(len(strays)), _ALIKE * float(similarities.mean()))
    islands[strays] = largest(found, 4 * _MOST_ISLANDS, _FEWEST // 2)
    for _ in range(2):  # an island draws in those of its kind that were not among the worst
        if islands.max() < 0:
            return islands
        cosines = _cosines(vectors, islands)
        islands = np.where(
            cosines.max(axis=1) > _DRAW * np.maximum(fits, np.median(fits)),
            cosines.argmax(axis=1),
            -1,
        )
        islands = largest(islands, 4 * _MOST_ISLANDS, _FEWEST // 2)
    if islands.max() < 0:
        return islands
    members = np.flatnonzero(islands >= 0)
    own = _cosines(vectors, islands)[members, islands[members]]
    clear = np.bincount(islands[members], own - _CLEAR * fits[members]) > 0
    if DEBUG:
        print(
            [
                (int(n), round(a / n, 2), round(b / n, 2))
                for n, a, b in zip(
                    np.bincount(islands[members]),
                    np.bincount(islands[members], own).tolist(),
                    np.bincount(islands[members], fits[members]).tolist(),
                )
            ],
            np.median(fits),
        )
    islands[members[~clear[islands[members]]]] = -1
    return largest(islands, _MOST_ISLANDS, _FEWEST)


DEBUG = 0
_DRAW = 1.0


def _fits(vectors: Sparse, parts: Ints) -> Floats:
    fits: Floats = _cosines(vectors, parts)[np.arange(len(parts)), parts]
    return fits


def _cosines(vectors: Sparse, parts: Ints) -> Floats:
    """Documents × parts: the cosine with the centroid of the part's other documents."""
    sums = indicator(parts, int(parts.max()) + 1) @ vectors
    products: Floats = vectors @ sums.T.toarray()
    lengths, members = row_lengths(sums), np.flatnonzero(parts >= 0)
    own, filled = products[members, parts[members]], np.diff(vectors.indptr)[members] > 0
    products /= np.maximum(lengths, 1e-9)
    rest = np.maximum(lengths[parts[members]] ** 2 - 2 * own + filled, 1e-3)
    products[members, parts[members]] = (own - filled) / np.sqrt(rest)
    return products
