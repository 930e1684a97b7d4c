"""The senses of nouns in running text."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from conspectus.arrays import Floats, Ints, offsets, owners, ranges
from conspectus.knowledge.similarity import (
    CLOSENESS,
    OVERLAP,
    PRIOR,
    Bags,
    extended_glosses,
    wei_similarities,
)
from conspectus.knowledge.thesaurus import Sense
from conspectus.knowledge.wordnet import NOUN, Link, Meanings, wordnet
from conspectus.text.words import are_stop_words, bare, stems

if TYPE_CHECKING:
    from conspectus.knowledge.model import SentenceModel

type Span = tuple[int, int]

# Weights in the log odds of a sense, beside the three that concepts share.
_ADJACENT = 1.5
_TOPIC = 5.0
_WEI = 1.0
_EXAMPLE = 1.2
_CAPITAL = 1.5
_MODEL = 6.0

_NEAR_TERMS, _ADJACENT_TERMS, _MODEL_WORDS = 35, 2, 8  # on each side of the noun
_MARGIN = 200  # characters that hold those words
_ANCHORS = 30
_UNAMBIGUOUS = 0.9
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_BEFORE = re.compile(r"\b(?!(?:the|an?) $)(\w+) $")
_AFTER = re.compile(r" (\w+)")
_IN_SENTENCE = re.compile(r"[\w,;] +$")


def tag(text: str, spans: Sequence[Span], model: SentenceModel | None) -> list[Sense | None]:
    """The likeliest sense of each span. All of the text is taken to be about one subject."""
    net = wordnet()
    nouns, noun_of = np.unique(net.find_written([text[a:b] for a, b in spans]), return_inverse=True)
    found = net.meanings(nouns, NOUN)
    if not len(found.synsets):
        return [None] * len(spans)
    passage = _Passage(text)
    starts, ends = np.array(spans).T
    own = passage.within(starts, ends).take(np.unique(noun_of, return_index=True)[1])
    glosses = extended_glosses(found.synsets).without(own, found.owners)
    odds = _odds_anywhere(found, glosses, passage)

    # From here an entry is a span with one of its senses.
    sizes = np.diff(found.starts)[noun_of]
    entry_spans, entries = owners(offsets(sizes)), ranges(found.starts[noun_of], sizes)
    near, adjacent = (
        passage.around(starts, ends, reach).without(own, noun_of).directions()
        for reach in (_NEAR_TERMS, _ADJACENT_TERMS)
    )
    contexts = CLOSENESS * near + _ADJACENT * adjacent
    odds = odds[entries] + np.vecdot(glosses.directions()[entries], contexts[entry_spans])
    odds += _CAPITAL * found.capitals[entries] * _cases(text, spans)[entry_spans]
    odds += _EXAMPLE * _in_examples(text, spans, entry_spans, found.synsets[entries])
    if model and len(open_ := np.flatnonzero(sizes[entry_spans] > 1)):
        synsets = found.synsets[entries[open_]]
        odds[open_] += _MODEL * _model_cosines(model, text, spans, entry_spans[open_], synsets)

    best = np.full(len(spans), -1)
    best[sizes > 0] = entries[np.lexsort((-odds, entry_spans))[offsets(sizes[sizes > 0])[:-1]]]
    senses = {
        entry: net.sense(found.synsets[entry], found.places[entry])
        for entry in set(best.tolist()) - {-1}
    }
    return list(map(senses.get, best.tolist()))


class _Passage:
    """The words of a text that WordNet's glosses have, without stop words."""

    def __init__(self, text: str) -> None:
        matches = list(_WORD.finditer(text))
        words = [match[0] for match in matches]
        forms, numbers = bare(words), wordnet().find_stems(stems(words))
        kept = np.flatnonzero((numbers >= 0) & ~np.array(are_stop_words(words, forms, "en"), bool))
        self.stems = numbers[kept]
        self.rows = wordnet().find(forms)[kept]
        self._starts = np.array([match.start() for match in matches], int)[kept]

    def whole(self) -> Bags:
        return Bags.of(1, np.zeros_like(self.stems), self.stems)

    def within(self, starts: Ints, ends: Ints) -> Bags:
        return self.around(starts, ends, 0)

    def around(self, starts: Ints, ends: Ints, reach: int) -> Bags:
        firsts = np.maximum(self._starts.searchsorted(starts) - reach, 0)
        sizes = np.minimum(self._starts.searchsorted(ends) + reach, len(self.stems)) - firsts
        return Bags.of(len(starts), owners(offsets(sizes)), self.stems[ranges(firsts, sizes)])

    def anchors(self) -> Ints:
        """The synsets of its most frequent unambiguous nouns."""
        found = wordnet().meanings(self.rows)
        sure = (found.priors > _UNAMBIGUOUS) & (wordnet().parts[found.synsets] == NOUN)
        synsets, counts = np.unique(found.synsets[sure], return_counts=True)
        return synsets[np.argsort(-counts, kind="stable")[:_ANCHORS]]


def _odds_anywhere(found: Meanings, glosses: Bags, passage: _Passage) -> Floats:
    """For each sense, the part of its log odds that is the same throughout the text."""
    whole = passage.whole()
    odds: Floats = PRIOR * np.log(found.priors)
    odds += OVERLAP * glosses.overlaps(whole, np.zeros(glosses.size, int))

    topics = wordnet().links(found.synsets, Link.TOPIC)
    distinct, topic_of = np.unique(topics.values, return_inverse=True)
    fits = extended_glosses(distinct).overlaps(whole, np.zeros(len(distinct), int))
    odds += _TOPIC * np.bincount(topics.owners, fits[topic_of], len(odds))

    if len(anchors := passage.anchors()):
        similarities = wei_similarities(found.synsets, anchors)
        similarities[found.synsets[:, None] == anchors] = 0  # a word is no evidence for itself
        odds += _WEI * np.sort(similarities)[:, -3:].mean(axis=1)
    return odds


def _cases(text: str, spans: Sequence[Span]) -> Ints:
    """1 where a capital marks a name, -1 where there is none, and 0 where it says nothing."""
    return np.array(
        [
            -1
            if text[start].islower()
            else bool(_IN_SENTENCE.search(text, max(start - 3, 0), start))
            for start, _ in spans
        ]
    )


def _in_examples(text: str, spans: Sequence[Span], entry_spans: Ints, synsets: Ints) -> Ints:
    """How often the gloss has the noun with the word before it, and with the word after it."""
    glosses = {synset: wordnet().gloss(synset).lower() for synset in set(synsets.tolist())}
    pairs = []
    for start, end in spans:
        before = _BEFORE.search(text[max(start - _MARGIN // 8, 0) : start].lower())
        after, noun = _AFTER.match(text, end), text[start:end].lower()
        left, right = before and f"{before[1]} {noun}", after and f"{noun} {after[1].lower()} "
        pairs.append([pair for pair in (left, right) if pair])
    entries = zip(entry_spans.tolist(), synsets.tolist(), strict=True)
    return np.array([sum(pair in glosses[synset] for pair in pairs[at]) for at, synset in entries])


def _model_cosines(
    model: SentenceModel, text: str, spans: Sequence[Span], entry_spans: Ints, synsets: Ints
) -> Floats:
    """Between the words around each span and the gloss of each of its senses."""

    def excerpt(start: int, end: int) -> str:
        before = text[max(start - _MARGIN, 0) : start].split()[-_MODEL_WORDS:]
        after = text[end : end + _MARGIN].split()[:_MODEL_WORDS]
        return " ".join([f"{text[start:end]}:", *before, text[start:end], *after])

    net = wordnet()
    asked, span_of = np.unique(entry_spans, return_inverse=True)
    distinct, synset_of = np.unique(synsets, return_inverse=True)
    glosses = [f"{', '.join(net.lemmas(each))}: {net.gloss(each)}" for each in distinct.tolist()]
    vectors = model.embed([*glosses, *(excerpt(*spans[at]) for at in asked.tolist())])
    cosines: Floats = np.vecdot(vectors[synset_of], vectors[len(glosses) + span_of])
    return cosines
