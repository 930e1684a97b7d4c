"""The default method: average linkage for search results, and a neighbour graph otherwise."""

import numpy as np

from conspectus.arrays import Floats, Ints
from conspectus.concepts.groups import Grouping, Split, partitioned
from conspectus.concepts.study import Study
from conspectus.methods import linkage
from conspectus.methods.centroids import fits
from conspectus.methods.similarity import pairwise

_TINY = 12  # documents; too few for a neighbour graph
_FEW_RESULTS = 500
_FLOOR = 0.07  # the cosine that a document needs with a group that linkage did not put it in
_SNIPPET = 35  # terms
_MOST_CONCEPTS, _MOST_SUBTOPICS = 15, 6  # by linkage
# The share of the average similarity below which two groups stay apart.
_CONCEPTS_APART, _SUBTOPICS_APART = 0.8, 0.95
_SHARED = 0.8  # of the average similarity within a concept
_READABLE = 24  # snippets; fewer need no subtopics


def find_groups(study: Study) -> Grouping:
    space, vectors = study.weigh(_query_phrases(study))
    terms = study.term_vectors(space)
    # One meaning of a query often has most of the results, and k-means would cut it up.
    snippets = len(study) <= _FEW_RESULTS and vectors.nnz <= _SNIPPET * len(study)
    if len(study.firsts) < _TINY or (study.settings.query and snippets):
        parts, split = _by_linkage(pairwise(vectors, terms, study.embeddings), study)
        groups = partitioned(np.where(study.speaking, parts, -1), _FLOOR)
    else:
        from conspectus.methods.graph import partition

        parts, split = partition(vectors, terms, study)
        groups = partitioned(np.where(study.speaking, parts, -1), fits(vectors, parts))
    return Grouping(space, vectors, groups, split)


def _query_phrases(study: Study) -> Ints | None:
    """The query's words say nothing alone, but "Atari Jaguar" and "Jaguar cars" say much."""
    if not study.vocabulary.queried.any():
        return None
    phrases = study.phrases
    queried = study.vocabulary.queried[phrases.terms]
    mixed = queried.any(axis=1) & (~queried & (phrases.terms > 0)).any(axis=1)
    return np.flatnonzero(mixed & (phrases.contained < 1))


def _by_linkage(direct: Floats, study: Study) -> tuple[Ints, Split]:
    similarities = linkage.enriched(direct)
    mean = float(similarities.mean())
    tree = linkage.link_all(similarities, mean)
    tight = tree.cut(mean)
    parts = linkage.natural_parts(similarities, tight, _MOST_CONCEPTS, _CONCEPTS_APART * mean)
    if not study.settings.count:
        parts = linkage.without_loose(direct, parts)
    found = np.count_nonzero(np.bincount(parts + 1)[1:])
    count = study.settings.count or study.at_detail(int(found))
    if count != found:
        parts = linkage.so_many_parts(similarities, parts, tight, study.feasible(count))

    def split(rows: Ints) -> Ints:
        if len(rows) < _READABLE:
            return np.full(len(rows), -1)
        inner = similarities[rows][:, rows]
        mean = float(inner.mean())
        # What all of a concept's documents share would draw them all to its largest subtopic.
        inner = np.maximum(inner - _SHARED * mean, 0)
        least = _SUBTOPICS_APART * float(inner.mean())
        return linkage.natural_parts(inner, tree.cut(mean)[rows], _MOST_SUBTOPICS, least)

    return parts, split
