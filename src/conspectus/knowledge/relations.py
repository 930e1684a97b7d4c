"""The dimensions that related terms and phrases share."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from conspectus.arrays import Bools, Ints
from conspectus.knowledge.thesaurus import Sense, Thesaurus
from conspectus.knowledge.wordnet import as_form, wordnet
from conspectus.text.corpus import Corpus
from conspectus.text.phrases import Phrases, sequences_of
from conspectus.text.space import Links
from conspectus.text.words import JOINERS

# Beside a word's own weight of 1. Published thesauri list everyday words such as "design" and
# "mass", and with more weight those drown the words that tell documents apart.
_SYNONYM_WEIGHT = 1.0
_LONE_WEIGHT = 0.4  # of a sense for which the documents have only one wording
_BROADER_WEIGHT = 0.6
_EVERYDAY = 0.4  # the share of those last two that an everyday word has
_COMMON_SPELLING = 0.2  # of a term's uses
_MOST_LOCAL = 60_000  # phrases to look up in a thesaurus
MOST_REMOTE = 1_000  # and in a wiki, at 50 a request
_SUMMARY_TERMS = 5  # of each document


def look_up(
    phrases: Phrases, topical: Ints, thesauri: Sequence[Thesaurus]
) -> dict[int, tuple[Thesaurus, Sense]]:
    """The first sense of each of those phrases, in the first thesaurus that knows it."""
    known: dict[int, tuple[Thesaurus, Sense]] = {}
    spellings = _spellings(phrases.corpus)
    for thesaurus in thesauri:
        chosen = _summaries(phrases, topical) if thesaurus.remote else _commonest(phrases, topical)
        singles, longer = chosen[phrases.lengths[chosen] == 1], chosen[phrases.lengths[chosen] > 1]
        asked = [
            (phrase, word)
            for phrase, term in zip(
                singles.tolist(), phrases.terms[singles, 0].tolist(), strict=True
            )
            for word in spellings[term][: 1 if thesaurus.remote else None]
        ]
        asked += zip(longer.tolist(), phrases.examples_written(longer), strict=True)
        answers = thesaurus.senses([text for _, text in asked], phrases.corpus.language)
        for (phrase, _), senses in zip(asked, answers, strict=True):
            if senses:
                known.setdefault(phrase, (thesaurus, senses[0]))
    return known


def _spellings(corpus: Corpus) -> list[list[str]]:
    """Terms: its common spellings, the commonest first. One "universe" makes no university one."""
    uses = np.bincount(corpus.tokens, minlength=len(corpus.words))
    order = np.argsort(-uses, kind="stable")
    enough = _COMMON_SPELLING * np.bincount(corpus.term_of, uses)[corpus.term_of]
    spellings: list[list[str]] = [[] for _ in corpus.terms]
    rows = (order, corpus.term_of[order], (uses >= enough)[order])
    for word, term, common in zip(*(row.tolist() for row in rows), strict=True):
        if common or not spellings[term]:
            spellings[term].append(corpus.words[word].lstrip(JOINERS))
    return spellings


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
    wordings = Counter(sense.node for _, sense in known.values())
    nodes: dict[str, int] = {}
    links: dict[tuple[str, int], float] = {}
    for thesaurus, sense in senses.values():
        parents = thesaurus.parents(sense, language)
        own = _SYNONYM_WEIGHT if wordings[sense.node] > 1 else _LONE_WEIGHT
        for place in (sense, *parents):
            dimension = nodes.setdefault(place.node, len(nodes))
            weight = own if place is sense else _BROADER_WEIGHT / len(parents) ** 0.5
            for label in sense.labels:
                links[label, dimension] = max(weight, links.get((label, dimension), 0))
    labels = [label for label, _ in links]
    sequences = sequences_of(labels, language)
    sequences[_false_acronyms(labels, phrases, known)] = 0
    dimensions = np.array([dimension for _, dimension in links], np.uint64)
    # Labels that differ only by case or number are one feature, and must count once.
    _, firsts = np.unique(np.column_stack([sequences, dimensions]), axis=0, return_index=True)
    kept = firsts[sequences[firsts, 0] > 0]
    weights = np.array([*links.values()], float)
    weights[_everyday(labels, language) & (weights < _SYNONYM_WEIGHT)] *= _EVERYDAY
    return Links(sequences[kept], dimensions[kept], weights[kept])


def _everyday(labels: list[str], language: str) -> Bools:
    """Whether each is a single word of the general language, which may mean something else."""
    single = np.array([label.isalpha() and not label.isupper() for label in labels], bool)
    if language != "en":
        return np.zeros_like(single)
    return single & (wordnet().find(list(map(as_form, labels))) >= 0)


def _false_acronyms(
    labels: list[str], phrases: Phrases, known: dict[int, tuple[Thesaurus, Sense]]
) -> list[int]:
    """The labels, such as "AIDS", whose term the documents use as another word, such as "aid"."""
    acronyms = [at for at, label in enumerate(labels) if label.isupper() and " " not in label]
    found = phrases.find([labels[at] for at in acronyms])
    return [
        at
        for at, phrase in zip(acronyms, found.tolist(), strict=True)
        if phrase >= 0 and phrase not in known
    ]
