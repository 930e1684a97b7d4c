"""The default method: average linkage for a few documents, and a neighbour graph for many."""

import numpy as np

from conspectus.arrays import Floats, Ints, Sparse
from conspectus.concepts.groups import Group, Grouping, Split, partitioned
from conspectus.concepts.study import Study
from conspectus.methods import linkage
from conspectus.methods.similarity import pairwise

_FEW = 200  # documents
_FEW_RESULTS = 500  # a query's meanings differ so much in size that linkage stays ahead for longer
_MOST_CONCEPTS = 15  # among so few
_MOST_SUBTOPICS = 6
# The share of the average similarity below which two groups stay apart.
_CONCEPTS_APART, _SUBTOPICS_APART = 0.8, 0.95


def find_groups(study: Study) -> Grouping:
    space, vectors = study.weigh(_query_phrases(study))
    terms = study.term_vectors(space)
    if len(study) <= (_FEW_RESULTS if study.settings.query else _FEW):
        similarities = pairwise(vectors, terms, study.embeddings)
        parts = _by_linkage(similarities, study)
        return Grouping(
            space, vectors, partitioned(parts), lambda rows: _split(similarities[rows][:, rows])
        )
    return Grouping(space, vectors, *_by_graph(vectors, terms, study))


def _query_phrases(study: Study) -> Ints | None:
    """The query's words say nothing alone, but "Atari Jaguar" and "Jaguar cars" say much."""
    if not study.vocabulary.queried.any():
        return None
    phrases = study.phrases
    queried = study.vocabulary.queried[phrases.terms]
    mixed = queried.any(axis=1) & (~queried & (phrases.terms > 0)).any(axis=1)
    return np.flatnonzero(mixed & (phrases.contained < 1))


def _by_linkage(similarities: Floats, study: Study) -> Ints:
    similarities = linkage.enriched(similarities)
    parts = linkage.natural_parts(similarities, _MOST_CONCEPTS, _CONCEPTS_APART)
    found = len(np.unique(parts[parts >= 0]))
    count = study.settings.count or study.at_detail(found)
    if count == found:
        return parts
    return linkage.so_many_parts(similarities, parts, min(count, len(study.firsts)))


def _split(similarities: Floats) -> Ints:
    return linkage.natural_parts(linkage.enriched(similarities), _MOST_SUBTOPICS, _SUBTOPICS_APART)


def _by_graph(vectors: Sparse, terms: Floats | None, study: Study) -> tuple[list[Group], Split]:
    from conspectus.methods.graph import Graph

    graph = Graph(vectors, terms, study)

    def split(rows: Ints) -> Ints:
        if len(rows) > _FEW:
            return graph.with_islands(rows, graph.split(rows))
        embeddings = None if graph.meanings is None else graph.meanings[rows]
        return graph.with_islands(rows, _split(pairwise(vectors[rows], None, embeddings)))

    return partitioned(graph.parts), split
