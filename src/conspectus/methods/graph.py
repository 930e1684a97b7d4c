"""Groups among thousands of documents: k-means at every level, and the level that a graph favours."""

import math
from typing import NamedTuple

import numpy as np

from conspectus.arrays import Floats, Ints, Sparse
from conspectus.concepts.study import Study
from conspectus.documents import Document
from conspectus.knowledge.associations import hints
from conspectus.matrices import normalised
from conspectus.methods.centroids import ladder, polish, renumbered, scatter, silhouette
from conspectus.methods.islands import find_islands
from conspectus.methods.neighbours import find_neighbours, modularity

_FINEST = 150  # parts, on the ladder's first rung
_LEAST_PART = 8  # documents in each of those, on average
_MOST_SUBTOPICS = 8


class _Preference(NamedTuple):
    """What makes one level better than another."""

    resolution: float  # of its modularity
    separation: float  # the weight of its silhouette
    thrift: float  # the cost of e times as many parts


# A model's vectors are smooth, so their silhouette says more than that of lumpy term vectors.
_BY_TERMS, _BY_MODEL = _Preference(1.0, 0.1, 0.02), _Preference(0.8, 0.45, 0.03)


class Graph:
    """`parts` gives each document's concept, or -1 where it shares nothing with any other."""

    def __init__(self, vectors: Sparse, terms: Floats | None, study: Study) -> None:
        embeddings, count = study.embeddings, study.settings.count
        shared = np.flatnonzero(np.bincount(vectors.indices, minlength=vectors.shape[1]) > 1)
        hinted = None if terms is None or embeddings is not None else hints(vectors, terms)
        vectors = normalised(vectors[:, shared])
        self._around = find_neighbours(vectors, hinted, embeddings)
        self.meanings = self._around.meanings
        points = self._around.points

        finest = min(_FINEST, len(points) // _LEAST_PART)
        self._finest = parts = scatter(points, finest)
        if not count:
            parts = max(ladder(points, parts, 2), key=self._merit)
        wanted = count or study.at_detail(int(parts.max()) + 1)
        if count or wanted != parts.max() + 1:
            start = self._finest if 2 * wanted <= finest else scatter(points, 2 * wanted)
            *_, parts = ladder(points, start, wanted)
        parts = polish(vectors, self.meanings, parts, count or 2)

        self._islands = find_islands(vectors, parts)
        for island in range(self._islands.max() + 1):
            members = self._islands == island
            whole = count or study.settings.detail < 0  # then it can only be a subtopic
            parts[members] = np.bincount(parts[members]).argmax() if whole else parts.max() + 1
        self.parts = np.where(np.diff(vectors.indptr) > 0, parts, -1)
        if self.meanings is not None:
            self.parts = np.where(np.array([*map(_has_text, study.documents)]), parts, -1)

    def split(self, documents: Ints) -> Ints:
        count = min(_MOST_SUBTOPICS, round((len(documents) / 12) ** 0.5))
        points, start = self._around.points[documents], renumbered(self._finest[documents])
        if np.count_nonzero(np.bincount(start) >= _LEAST_PART) < 2 * count:
            start = scatter(points, 3 * count)
        *_, parts = ladder(points, start, count)
        return parts

    def with_islands(self, documents: Ints, subtopics: Ints) -> Ints:
        islands = self._islands[documents]
        if (islands >= 0).all():
            return subtopics
        return np.where(islands >= 0, subtopics.max() + 1 + islands, subtopics)

    def _merit(self, parts: Ints) -> float:
        preference = _BY_TERMS if self.meanings is None else _BY_MODEL
        return (
            modularity(self._around.graph, parts, preference.resolution)
            + preference.separation * silhouette(self._around.points, parts)
            - preference.thrift * math.log(parts.max() + 1)
        )


def _has_text(document: Document) -> bool:
    return bool(document.title.strip() or document.text.strip())
