"""The dimensions that related terms and phrases share."""

from collections.abc import Sequence

import numpy as np

from conspectus.arrays import Ints
from conspectus.knowledge.thesaurus import Sense, Thesaurus
from conspectus.text.phrases import Phrases, sequences_of
from conspectus.text.space import Links

# The user chose these thesauri for these texts, so a sense outweighs the word that names it.
_SYNONYM_WEIGHT = 1.5
_BROADER_WEIGHT = 0.7
_MOST_LOCAL = 60_000  # phrases to look up in a thesaurus
MOST_REMOTE = 1_000  # and in a wiki, at 50 a request
_SUMMARY_TERMS = 5  # of each document


def look_up(
    phrases: Phrases, topical: Ints, thesauri: Sequence[Thesaurus]
) -> dict[int, tuple[Thesaurus, Sense]]:
    """The first sense of each of those phrases, in the first thesaurus that knows it."""
    known: dict[int, tuple[Thesaurus, Sense]] = {}
    for thesaurus in thesauri:
        asked = _summaries(phrases, topical) if thesaurus.remote else _commonest(phrases, topical)
        answers = thesaurus.senses(phrases.examples_written(asked), phrases.corpus.language)
        for phrase, senses in zip(asked.tolist(), answers, strict=True):
            if senses:
                known.setdefault(phrase, (thesaurus, senses[0]))
    return known


def _commonest(phrases: Phrases, among: Ints) -> Ints:
    return among[np.argsort(-np.diff(phrases.starts)[among], kind="stable")[:_MOST_LOCAL]]


def _summaries(phrases: Phrases, among: Ints) -> Ints:
    """The phrases that are most often among a document's frequent, distinctive ones."""
    among = among[(phrases.contained[among] < 1) | (np.diff(phrases.starts)[among] == 1)]
    cells = phrases.documents[among].tocoo()
    rows, documents = cells.coords
    scores = cells.data * np.log1p(cells.shape[1] / np.bincount(rows))[rows]
    order = np.lexsort((phrases.lengths[among][rows], -scores, documents))
    ranks = np.arange(len(order)) - np.searchsorted(documents[order], documents[order])
    votes = np.bincount(rows[order], _SUMMARY_TERMS / np.maximum(ranks + 1, _SUMMARY_TERMS))
    return among[np.argsort(-votes, kind="stable")[:MOST_REMOTE]]


def thesaurus_links(phrases: Phrases, known: dict[int, tuple[Thesaurus, Sense]]) -> Links:
    """Every label of a sense that the corpus uses shares its dimension, and its parents'."""
    language = phrases.corpus.language
    senses = {sense.node: (thesaurus, sense) for thesaurus, sense in known.values()}
    nodes: dict[str, int] = {}
    links: dict[tuple[str, int], float] = {}
    for thesaurus, sense in senses.values():
        parents = thesaurus.parents(sense, language)
        for place in (sense, *parents):
            dimension = nodes.setdefault(place.node, len(nodes))
            weight = _SYNONYM_WEIGHT if place is sense else _BROADER_WEIGHT / len(parents) ** 0.5
            for label in sense.labels:
                links[label, dimension] = max(weight, links.get((label, dimension), 0))
    sequences = sequences_of([label for label, _ in links], language)
    dimensions = np.array([dimension for _, dimension in links], np.uint64)
    # Labels that differ only by case or number are one feature, and must count once.
    _, firsts = np.unique(np.column_stack([sequences, dimensions]), axis=0, return_index=True)
    kept = firsts[sequences[firsts, 0] > 0]
    return Links(sequences[kept], dimensions[kept], np.array([*links.values()])[kept])
