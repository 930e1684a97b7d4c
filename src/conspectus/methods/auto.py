"""The default method: average linkage for search results, and a neighbour graph otherwise."""

import numpy as np

from conspectus.arrays import Floats, Ints
from conspectus.concepts.groups import Grouping, Split, partitioned
from conspectus.concepts.study import Study
from conspectus.methods import linkage
from conspectus.methods.similarity import pairwise

_TINY = 24  # documents; too few for a neighbour graph
_FEW_RESULTS = 500
_FLOOR = 0.07  # the cosine that a document needs with a group that linkage did not put it in
_SNIPPET = 35  # terms
_MOST_CONCEPTS, _MOST_SUBTOPICS = 15, 6  # by linkage
# The share of the average similarity below which two groups stay apart.
_CONCEPTS_APART, _SUBTOPICS_APART = 0.8, 0.95


def find_groups(study: Study) -> Grouping:
    space, vectors = study.weigh(_query_phrases(study))
    terms = study.term_vectors(space)
    # One meaning of a query often has most of the results, and k-means would cut it up.
    snippets = len(study) <= _FEW_RESULTS and vectors.nnz <= _SNIPPET * len(study)
    if len(study.firsts) < _TINY or (study.settings.query and snippets):
        parts, split = _by_linkage(pairwise(vectors, terms, study.embeddings), study)
        floor = _FLOOR
    else:
        from conspectus.methods.graph import partition

        parts, split = partition(vectors, terms, study)
        floor = 0.0
    return Grouping(space, vectors, partitioned(parts, floor), split)


def _query_phrases(study: Study) -> Ints | None:
    """The query's words say nothing alone, but "Atari Jaguar" and "Jaguar cars" say much."""
    if not study.vocabulary.queried.any():
        return None
    phrases = study.phrases
    queried = study.vocabulary.queried[phrases.terms]
    mixed = queried.any(axis=1) & (~queried & (phrases.terms > 0)).any(axis=1)
    return np.flatnonzero(mixed & (phrases.contained < 1))


def _by_linkage(similarities: Floats, study: Study) -> tuple[Ints, Split]:
    def split(rows: Ints) -> Ints:
        inner = linkage.enriched(similarities[rows][:, rows])
        return linkage.natural_parts(inner, _MOST_SUBTOPICS, _SUBTOPICS_APART)

    enriched = linkage.enriched(similarities)
    parts = linkage.natural_parts(enriched, _MOST_CONCEPTS, _CONCEPTS_APART)
    if not study.settings.count:
        parts = linkage.without_loose(similarities, parts)
    found = len(np.unique(parts[parts >= 0]))
    count = study.settings.count or study.at_detail(found)
    if count != found:
        parts = linkage.so_many_parts(enriched, parts, min(count, len(study.firsts)))
    return parts, split
