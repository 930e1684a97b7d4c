"""The default method: average linkage for a few documents, and a neighbour graph for many."""

import numpy as np

from conspectus.arrays import Floats, Ints
from conspectus.concepts.groups import Grouping, partitioned
from conspectus.concepts.study import Study
from conspectus.methods.linkage import largest, link, reassign

_MOST_CONCEPTS = 15


def find_groups(study: Study) -> Grouping:
    space, vectors = study.weigh(_query_phrases(study))
    if len(study) > 200:
        from conspectus.methods import graph

        parts = graph.partition(vectors, study.settings.count)
        return Grouping(
            space,
            vectors,
            partitioned(parts),
            lambda rows: graph.partition(vectors[rows], min(6, len(rows) // 8)),
        )
    similarities = (vectors @ vectors.T).toarray()
    np.fill_diagonal(similarities, 0)
    parts = _by_linkage(similarities, _MOST_CONCEPTS)
    return Grouping(
        space, vectors, partitioned(parts), lambda rows: _by_linkage(similarities[rows][:, rows], 5)
    )


def _query_phrases(study: Study) -> Ints | None:
    """The query's words say nothing alone, but "Atari Jaguar" and "Jaguar cars" say much."""
    if not study.vocabulary.queried.any():
        return None
    phrases = study.phrases
    queried = study.vocabulary.queried[phrases.terms]
    mixed = queried.any(axis=1) & (~queried & (phrases.terms > 0)).any(axis=1)
    return np.flatnonzero(mixed & (phrases.contained < 1))


def _by_linkage(similarities: Floats, most: int) -> Ints:
    mean = float(similarities.mean())
    parts = link(similarities, np.arange(len(similarities)), 1.2 * mean)
    parts = largest(reassign(similarities, largest(parts, 2 * most, 2)), 2 * most, 1)
    parts = link(similarities, parts, 0.75 * mean)
    return reassign(similarities, largest(parts, most, 2))
