"""Suffix tree clustering (Zamir and Etzioni): phrases that share their documents make a group."""

import numpy as np

from conspectus.arrays import Bools, Floats, Ints, best_first
from conspectus.concepts.candidates import label_candidates
from conspectus.concepts.groups import Group, Grouping, cores
from conspectus.concepts.study import Study

_BASE_CLUSTERS = 300
_USUAL_COUNT = 15
_TOO_COMMON = 0.6  # of the documents
_LEAST_NEW = 0.3  # of a group's documents, which no better group may have


def find_groups(study: Study) -> Grouping:
    phrases, scores = _base_clusters(study)
    space, vectors = study.weigh(phrases, related=False)
    holders = study.phrases.documents[phrases].toarray() > 0
    merged = cores(_components(_overlapping(holders) | _synonymous(phrases, study)))
    merged.sort(key=lambda bases: -scores[bases].sum())

    wanted = study.settings.count or study.at_detail(_USUAL_COUNT)
    groups: list[Group] = []
    covered = np.zeros(len(study), bool)
    for bases in merged:
        members = holders[bases].any(axis=0)
        if len(groups) < wanted and (members & ~covered).sum() >= _LEAST_NEW * members.sum():
            covered |= members
            dimensions = space.dimensions(study.phrases.sequences[phrases[bases]])
            weights = np.full(len(bases), len(bases) ** -0.5)
            groups.append(
                Group(dimensions=dimensions, weights=weights, priority=float(scores[bases].sum()))
            )
    return Grouping(space, vectors, groups)


def _base_clusters(study: Study) -> tuple[Ints, Floats]:
    """The best phrases, scored by their number of documents, their length and their shape."""
    phrases, merits = label_candidates(study, 10 * _BASE_CLUSTERS)
    sizes = np.diff(study.phrases.documents.indptr)[phrases]
    scores = sizes * merits * np.sqrt(study.phrases.lengths[phrases], dtype=np.float64)
    if (distinctive := sizes <= _TOO_COMMON * len(study)).any():
        scores *= distinctive
    best = best_first(scores, max(_BASE_CLUSTERS, 3 * (study.settings.count or 0)))
    return phrases[best], scores[best]


def _overlapping(holders: Bools) -> Bools:
    """Whether each of two base clusters holds over half of the other's documents."""
    counts = holders.astype(np.float32)
    most: Bools = 2 * (counts @ counts.T) > counts.sum(axis=1)
    return most & most.T


def _synonymous(phrases: Ints, study: Study) -> Bools:
    senses = study.senses if study.settings.synonyms else {}
    keys = np.array(
        [senses[each][1].node if each in senses else each for each in phrases.tolist()], str
    )
    same: Bools = keys[:, None] == keys
    return same


def _components(linked: Bools) -> Ints:
    """For each node of a graph, the lowest that it is connected to."""
    lowest = np.arange(len(linked))
    while True:
        lower = np.where(linked, lowest, len(linked)).min(axis=1, initial=len(linked))
        if np.array_equal(lower, lowest):
            return lowest
        lowest = lower[lower]
