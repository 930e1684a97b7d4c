"""Groups in a collection: k-means at every level, and the level that a neighbour graph favours."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from conspectus.arrays import Floats, Ints, Sparse, padded
from conspectus.concepts.groups import Split
from conspectus.concepts.study import Study
from conspectus.knowledge.associations import hints
from conspectus.methods.centroids import ladder, polish, renumbered, scatter, silhouette
from conspectus.methods.islands import find_islands
from conspectus.methods.neighbours import Neighbourhood, find_neighbours, modularity

_RANK, _SUBTOPIC_RANK = 100, 16  # latent dimensions
_FINEST = 150  # parts, on the ladder's first rung
_LEAST_PART = 6  # documents in each of those, on average
_REPEATED = 0.01  # of the documents; so many copies of one are worth a concept
_FEWEST_SEEDS = 32  # so that each of a few documents' topics has one
_MOST_SUBTOPICS = 8
_SMALL = 150  # documents; in a concept so small, a point's neighbours are most of the others


class _Preference(NamedTuple):
    """What makes one level better than another."""

    resolution: float  # of its modularity
    separation: float  # the weight of its silhouette
    thrift: float  # the cost of e times as many parts


# A model's vectors are smooth, so their silhouette says more than that of lumpy term vectors.
_BY_TERMS, _BY_MODEL = _Preference(1.2, 0.1, 0.03), _Preference(1.4, 0.6, 0.0)


def partition(vectors: Sparse, terms: Floats | None, study: Study) -> tuple[Ints, Split]:
    """Each document's concept, or -1 where it has nothing in common with any, and subtopics."""
    embeddings, count = study.embeddings, study.settings.count
    hinted = None if terms is None or embeddings is not None else hints(vectors, terms)
    around = find_neighbours(vectors, hinted, embeddings, _RANK)
    study.progress("grouping", 1, 2)
    start = scatter(around.points, min(_FINEST, max(len(study) // _LEAST_PART, _FEWEST_SEEDS)))
    parts = start if count else _best_level(around, start, _FINEST)
    wanted = study.feasible(count or study.at_detail(int(parts.max()) + 1))
    if wanted != parts.max() + 1:
        enough = start if 2 * wanted <= start.max() else scatter(around.points, 3 * wanted)
        *_, parts = ladder(around.points, enough, wanted)
    parts = polish(around.vectors, around.meanings, parts, wanted if count else 2)

    islands, foreign = find_islands(around.vectors, parts)
    for island in range(islands.max() + 1):
        members = islands == island
        alone = island in foreign and not count and study.settings.detail >= 0
        parts[members] = parts.max() + 1 if alone else np.bincount(parts[members]).argmax()
    if embeddings is None:
        parts = _with_strangers(parts, vectors, study)
    return parts, partial(_split, around, start, islands)


def _with_strangers(parts: Ints, vectors: Sparse, study: Study) -> Ints:
    """A document that shares terms only with its copies is in no part, or else they are one."""
    distinct = vectors[study.firsts]
    shared = np.bincount(distinct.indices, minlength=vectors.shape[1]) > 1
    repeats = np.diff(padded(study.firsts, len(study)))
    strange = distinct @ shared.astype(np.float32) == 0
    copies = study.copies[study.firsts] * repeats
    many = (copies >= max(3, _REPEATED * copies.sum())) & (not study.settings.count)
    own = np.where(many, parts.max() + 1 + np.arange(len(many)), -1)
    return np.where(strange.repeat(repeats), own.repeat(repeats), parts)


def _split(around: Neighbourhood, finest: Ints, islands: Ints, documents: Ints) -> Ints:
    most = min(_MOST_SUBTOPICS, round((len(documents) / 3) ** 0.5))
    if len(documents) <= _SMALL:
        meanings = None if around.meanings is None else around.meanings[documents]
        inner = find_neighbours(around.vectors[documents], None, meanings, _SUBTOPIC_RANK)
        parts = _best_level(inner, scatter(inner.points, 2 * most), most)
    else:
        points, start = around.points[documents], renumbered(finest[documents])
        if np.count_nonzero(np.bincount(start) >= _LEAST_PART) < 2 * most:
            start = scatter(points, 3 * most)
        *_, parts = ladder(points, start, min(most, round((len(documents) / 10) ** 0.5)))
    own = islands[documents]
    return parts if (own >= 0).all() else np.where(own >= 0, parts.max() + 1 + own, parts)


def _best_level(around: Neighbourhood, start: Ints, most: int) -> Ints:
    preference = _BY_TERMS if around.meanings is None else _BY_MODEL

    def merit(parts: Ints) -> float:
        return (
            modularity(around.graph, parts, preference.resolution)
            + preference.separation * silhouette(around.points, parts)
            - preference.thrift * math.log(parts.max() + 1)
        )

    return max((rung for rung in ladder(around.points, start, 2) if rung.max() < most), key=merit)
