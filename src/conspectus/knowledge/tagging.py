"""The senses of nouns in running text."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from conspectus.arrays import Floats, Ints, offsets, owners, ranges, run_starts
from conspectus.knowledge.similarity import Bags, extended_glosses, wei_similarities
from conspectus.knowledge.thesaurus import Sense
from conspectus.knowledge.wordnet import NOUN, Link, Meanings, wordnet
from conspectus.text.words import are_stop_words, bare, stems

if TYPE_CHECKING:
    from conspectus.knowledge.model import SentenceModel

type Span = tuple[int, int]

# The standard deviation of each cue between a noun's senses, in ordinary prose.
_SPREADS = {
    "overlap": 0.026,  # of its extended gloss with the whole text
    "topic": 0.036,  # the same, for the gloss of its field
    "wei": 0.12,  # its similarity to the text's unambiguous nouns
    "near": 0.11,  # the cosine of its direction with that of the surrounding sentences
    "adjacent": 0.11,  # and with that of the next words
    "capital": 0.1,
    "example": 0.12,
    "model": 0.08,
}
# In a sense's log odds. None is fitted to labelled text: each cue has an equal say, which is half a
# unit for each deviation, since the cues partly repeat each other.
WEIGHTS = {"prior": 1.0} | {name: 0.5 / spread for name, spread in _SPREADS.items()}

_NEAR_TERMS, _ADJACENT_TERMS, _MODEL_WORDS = 35, 2, 8  # on each side of the noun
_MARGIN = 200  # characters that hold those words
_ANCHORS = 30
_UNAMBIGUOUS = 0.9
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_BEFORE = re.compile(r"\b(?!(?:the|an?) $)(\w+) $")
_AFTER = re.compile(r" (\w+)")
_IN_SENTENCE = re.compile(r"[\w,;] +$")


class Candidates(NamedTuple):
    """An entry is a span with one of its senses. Those of a span are together."""

    spans: Ints  # entries: a position among the spans
    synsets: Ints  # entries
    places: Ints  # entries: the noun's, among the synset's lemmas
    cues: dict[str, Floats]  # for each name in WEIGHTS, entries: the higher, the likelier

    def choose(self, size: int, weights: Mapping[str, float] = WEIGHTS) -> list[Sense | None]:
        """The likeliest sense of each of so many spans."""
        odds = np.zeros(len(self.spans))
        for name, cue in self.cues.items():
            odds += weights.get(name, 0) * cue
        bests = np.lexsort((-odds, self.spans))[run_starts(self.spans)[:-1]]
        sense = cache(wordnet().sense)
        chosen = map(sense, self.synsets[bests].tolist(), self.places[bests].tolist(), strict=True)
        by_span = dict(zip(self.spans[bests].tolist(), chosen, strict=True))
        return list(map(by_span.get, range(size)))


def candidates(text: str, spans: Sequence[Span], model: SentenceModel | None) -> Candidates:
    """The senses of each span, and the cues to them. All the text is taken to have one subject."""
    net = wordnet()
    nouns, noun_of = np.unique(net.find_written([text[a:b] for a, b in spans]), return_inverse=True)
    found = net.meanings(nouns, NOUN)
    if not len(found.synsets):
        return Candidates(found.owners, found.synsets, found.places, {})
    passage = _Passage(text)
    starts, ends = np.array(spans).T
    own = passage.within(starts, ends).take(np.unique(noun_of, return_index=True)[1])

    sizes = np.diff(found.starts)[noun_of]
    entry_spans, entries = owners(offsets(sizes)), ranges(found.starts[noun_of], sizes)
    synsets = found.synsets[entries]
    cues = {name: cue[entries] for name, cue in _cues_anywhere(found, own, passage).items()}
    directions = net.directions(synsets)
    for name, reach in (("near", _NEAR_TERMS), ("adjacent", _ADJACENT_TERMS)):
        contexts = passage.around(starts, ends, reach).without(own, noun_of).directions()
        cues[name] = np.vecdot(directions, contexts[entry_spans])
    cues["capital"] = 1.0 * found.capitals[entries] * _cases(text, spans)[entry_spans]
    cues["example"] = 1.0 * _in_examples(text, spans, entry_spans, synsets)
    if model and len(open_ := np.flatnonzero(sizes[entry_spans] > 1)):
        cues["model"] = np.zeros(len(entries))
        cues["model"][open_] = _model_cosines(
            model, text, spans, entry_spans[open_], synsets[open_]
        )
    return Candidates(entry_spans, synsets, found.places[entries], cues)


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


def _cues_anywhere(found: Meanings, own: Bags, passage: _Passage) -> dict[str, Floats]:
    """For each sense, the cues that are the same throughout the text."""
    whole, size = passage.whole(), len(found.synsets)
    glosses = extended_glosses(found.synsets).without(own, found.owners)
    cues = {"prior": np.log(found.priors), "overlap": glosses.overlaps(whole, np.zeros(size, int))}

    topics = wordnet().links(found.synsets, Link.TOPIC)
    distinct, topic_of = np.unique(topics.values, return_inverse=True)
    fits = extended_glosses(distinct).overlaps(whole, np.zeros(len(distinct), int))
    cues["topic"] = np.bincount(topics.owners, fits[topic_of], size)

    if len(anchors := passage.anchors()):
        similarities = wei_similarities(found.synsets, anchors)
        similarities[found.synsets[:, None] == anchors] = 0  # a word is no evidence for itself
        cues["wei"] = np.sort(similarities)[:, -3:].mean(axis=1)
    return cues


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
