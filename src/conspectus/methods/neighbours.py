"""Documents as points, and the graph of their nearest neighbours."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from conspectus.arrays import Floats, Ints, Sparse, unit_rows
from conspectus.matrices import normalised, principal_axes, sparse

_NEAR = 15  # neighbours that a point is drawn towards
_NEAR_SHARE = 4  # but no more than one in so many documents
_REACH = 0.7  # further neighbours that a document can vouch for, for each of its terms
_MOST_NEIGHBOURS = 100
_BLOCK = 128  # rows of similarities at a time: they stay in the processor's cache
_WORK, _MOST_WORK = 2500, 10_000_000  # products of shared terms: for each document, and in all
# The share of similarity that is from shared terms, for latent dimensions blur rare words.
_LITERAL, _LITERAL_WITH_MODEL = 0.5, 0.25
_WORDNET, _MODEL = 1.2, 1.75  # their weights, where the latent dimensions have 1
_RIDGE = 1.0


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    vectors: Sparse  # documents × the terms that two of them share
    points: Floats  # documents × dimensions: unit rows, each drawn towards its neighbours
    meanings: Floats | None  # documents × the model's dimensions, centred
    graph: Sparse  # documents × documents: the similarities of the nearest


def find_neighbours(
    vectors: Sparse, hints: Floats | None, embeddings: Floats | None, rank: int
) -> Neighbourhood:
    size = vectors.shape[0]
    vectors = normalised(_only(vectors, 2, size))
    points = unit_rows(vectors @ principal_axes(vectors, min(rank, size // 3 + 2))[0])
    literal, meanings = _LITERAL, None
    if embeddings is not None:
        literal, meanings = _LITERAL_WITH_MODEL, _centred(embeddings, points)
        points = unit_rows(np.hstack([points, _MODEL * meanings]))
    elif hints is not None:
        points = unit_rows(np.hstack([points, _WORDNET * hints]))
    few = min(_NEAR, max(size // _NEAR_SHARE, 2))
    reach = int(min(_REACH * vectors.nnz / size, _MOST_NEIGHBOURS, size / _NEAR_SHARE))
    reach = max(reach, few, min(_NEAR, size // 2))
    neighbours, similarities = _nearest(
        points * (1 - literal) ** 0.5, _rarer_terms(vectors) * literal**0.5, reach
    )
    near = _graph(neighbours[:, :few], similarities[:, :few])
    near = (near + near.T).tocsr()
    for _ in range(2):
        points = unit_rows(near @ points)
    return Neighbourhood(vectors, points, meanings, _graph(neighbours, similarities))


def _centred(embeddings: Floats, latent: Floats) -> Floats:
    """Every document's vector, less the mean. Those not embedded are inferred from their terms."""
    meanings = unit_rows(embeddings - embeddings.mean(axis=0))
    known, rest = latent[: len(meanings)], latent[len(meanings) :]
    if not len(rest):
        return meanings
    gram = known.T @ known + _RIDGE * np.eye(known.shape[1], dtype=np.float32)
    return np.vstack([meanings, unit_rows(rest @ np.linalg.solve(gram, known.T @ meanings))])


def modularity(graph: Sparse, parts: Ints, resolution: float) -> float:
    """How much more of the graph's weight lies within the parts than chance would put there."""
    total = float(graph.data.sum(dtype=np.float64)) or 1.0
    sources, targets = parts.repeat(np.diff(graph.indptr)), parts[graph.indices]
    ends = np.bincount(parts, graph.sum(axis=0) + graph.sum(axis=1)) / (2 * total)
    return float(graph.data @ (sources == targets) / total - resolution * ends @ ends)


def _rarer_terms(vectors: Sparse) -> Sparse:
    """Without the terms so common that comparing all their documents would take too long."""
    ordered = np.sort(np.bincount(vectors.indices))
    affordable = ordered[np.cumsum(ordered**2) <= min(_WORK * vectors.shape[0], _MOST_WORK)]
    return _only(vectors, 0, int(affordable.max(initial=0)))


def _only(vectors: Sparse, least: int, most: int) -> Sparse:
    """The columns of the terms that so many documents have."""
    holders = np.bincount(vectors.indices, minlength=vectors.shape[1])
    return vectors[:, np.flatnonzero((holders >= least) & (holders <= most))]


def _nearest(points: Floats, terms: Sparse, count: int) -> tuple[Ints, Floats]:
    """Documents × count: the neighbours, nearest first, and their similarities."""
    columns, holders = np.ascontiguousarray(points.T), terms.T.tocsr()

    def block(start: int) -> tuple[Ints, Floats]:
        similarities = (terms[start : start + _BLOCK] @ holders).toarray()
        similarities += points[start : start + _BLOCK] @ columns
        np.fill_diagonal(similarities[:, start:], -1)
        best = np.argpartition(similarities, -count, axis=1)[:, -count:]
        values = np.maximum(np.take_along_axis(similarities, best, axis=1), 0)
        order = np.argsort(-values, axis=1)
        return np.take_along_axis(best, order, axis=1), np.take_along_axis(values, order, axis=1)

    if len(points) <= _BLOCK:
        return block(0)
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        neighbours, similarities = zip(*pool.map(block, range(0, len(points), _BLOCK)), strict=True)
    return np.vstack(neighbours), np.vstack(similarities)


def _graph(neighbours: Ints, similarities: Floats) -> Sparse:
    size, count = neighbours.shape
    return sparse(similarities.ravel(), neighbours.ravel(), np.arange(size + 1) * count, size)
