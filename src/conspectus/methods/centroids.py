"""Spherical k-means, from many small parts down to few."""

from collections.abc import Iterator

import numpy as np

from conspectus.arrays import Floats, Ints, Sparse, owners, unit_rows
from conspectus.matrices import indicator, sums_by

_STEP = 0.87  # of the parts are left after each round of merging
_MOVES = 2  # rounds of moving points after each
_POLISHES = 5
_MODEL_VOTES = 1.5
_PRIOR = 2.0  # the corpus's own term rates weigh as much as this many average parts


def renumbered(parts: Ints) -> Ints:
    """Numbered from 0 without gaps."""
    numbers: Ints = ((np.bincount(parts) > 0).cumsum() - 1)[parts]
    return numbers


def scatter(points: Floats, count: int) -> Ints:
    """Parts around the first points, which in a sample are as good as random."""
    return _moved(points, renumbered((points @ points[:count].T).argmax(axis=1)), 1)


def ladder(points: Floats, parts: Ints, fewest: int) -> Iterator[Ints]:
    """These parts, and ever fewer. Merging and moving by turns escapes k-means's poor optima."""
    yield parts
    while parts.max() + 1 > fewest:
        sums = sums_by(parts, points)
        parts = _moved(points, mergers(sums @ sums.T, fewest)[parts], fewest)
        yield parts


def _moved(points: Floats, parts: Ints, fewest: int) -> Ints:
    for _ in range(_MOVES):
        moved = renumbered((points @ unit_rows(sums_by(parts, points)).T).argmax(axis=1))
        if moved.max() + 1 < fewest:
            break
        parts = moved
    return parts


def mergers(products: Floats, fewest: int) -> Ints:
    """Each part's new number, once a few of the pairs that lose the least cohesion are joined.

    `products`, parts × parts, are those of the sums of their members.
    """
    count, squares = len(products), products.diagonal().astype(np.float64)
    joint = np.sqrt(np.maximum(squares + squares[:, None] + 2 * products, 0))
    losses = np.sqrt(squares) + np.sqrt(squares)[:, None] - joint
    np.fill_diagonal(losses, np.inf)
    numbers = np.arange(count)
    for _ in range(min(count - fewest, max(1, round(count * (1 - _STEP))))):
        first, second = divmod(int(losses.argmin()), count)
        numbers[second] = first
        losses[[first, second]] = losses[:, [first, second]] = np.inf
    return renumbered(numbers)


def silhouette(points: Floats, parts: Ints) -> float:
    """From 0 to 1: how much nearer the points are to their own centroids than to the next."""
    if not parts.any():
        return 0.0
    cosines = points @ unit_rows(sums_by(parts, points)).T
    best = cosines.argmax(axis=1)[:, None]
    nearest = np.take_along_axis(cosines, best, axis=1)[:, 0]
    np.put_along_axis(cosines, best, -1, axis=1)
    second = cosines.max(axis=1)
    return float(((nearest - second) / (1 - second + 1e-4)).mean())


def polish(vectors: Sparse, meanings: Floats | None, parts: Ints, fewest: int) -> Ints:
    """Move each document to the part that its own terms favour, leaving itself out of account.

    Cosine heeds a part's main terms, and naive Bayes its many rare ones. They err differently, so
    both vote.
    """
    rows, everyone = owners(vectors.indptr), np.arange(len(parts))
    masses = np.bincount(rows, vectors.data, len(parts)).astype(np.float32)
    usual = np.bincount(vectors.indices, vectors.data, vectors.shape[1]).astype(np.float32)
    for _ in range(_POLISHES):
        if not (count := int(parts.max())):
            break
        cells = vectors.indices * (count + 1) + parts[rows]
        sums: Floats = np.bincount(cells, vectors.data, len(usual) * (count + 1)).astype(np.float32)
        others = np.maximum(sums[cells] - vectors.data, 0)  # in the document's own part
        sums = sums.reshape(-1, count + 1)  # terms × parts

        prior = usual * np.float32(_PRIOR / (count + 1)) + np.float32(1e-9)
        totals = np.bincount(parts, masses) + prior.sum() + 1e-6
        chances = vectors @ np.log(sums + prior[:, None]) - masses[:, None] * np.log(totals)
        own = np.bincount(rows, vectors.data * np.log(others + prior[vectors.indices]), len(parts))
        chances[everyone, parts] = own - masses * np.log(totals[parts] - masses)

        votes = _standardised(_pulls(vectors, parts, sums)) + _standardised(chances)
        if meanings is not None:
            votes += _MODEL_VOTES * _standardised(meanings @ unit_rows(sums_by(parts, meanings)).T)
        moved = renumbered(votes.argmax(axis=1))
        if moved.max() + 1 < fewest or np.array_equal(moved, parts):
            break
        parts = moved
    return parts


def fits(vectors: Sparse, parts: Ints) -> Floats:
    """Documents: the cosine with the centroid of the others in its part."""
    own: Floats = pulls(vectors, parts)[np.arange(len(parts)), parts]
    return own


def pulls(vectors: Sparse, parts: Ints) -> Floats:
    """Documents × parts: the cosine with the centroid of the part's other documents."""
    return _pulls(
        vectors, parts, (indicator(parts, int(parts.max(initial=0)) + 1) @ vectors).T.toarray()
    )


def _pulls(vectors: Sparse, parts: Ints, sums: Floats) -> Floats:
    products: Floats = vectors @ sums
    squares, members = np.einsum("ij,ij->j", sums, sums), np.flatnonzero(parts >= 0)
    own, filled = products[members, parts[members]], np.diff(vectors.indptr)[members] > 0
    products /= np.sqrt(squares + 1e-9)
    rest = np.maximum(squares[parts[members]] - 2 * own + filled, 1e-3)
    products[members, parts[members]] = (own - filled) / np.sqrt(rest)
    return products


def _standardised(scores: Floats) -> Floats:
    scores = scores - scores.mean(axis=1, keepdims=True)
    return unit_rows(scores)
