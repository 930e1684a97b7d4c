"""Other words for what a query names: synonyms, forms of the same word, and narrower terms."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

import numpy as np

from conspectus.arrays import Floats, Ints
from conspectus.collection.bm25 import key_of
from conspectus.collection.index import Index
from conspectus.collection.query import Query, Word, phrase_of
from conspectus.collection.segments import code_of
from conspectus.errors import ConspectusError, warn
from conspectus.knowledge.thesaurus import Sense, Thesaurus
from conspectus.knowledge.wordnet import NOUN, Link, wordnet
from conspectus.text.generic import generic_terms
from conspectus.text.words import join_words, stems, terms_in

SYNONYM, FORM, KIND, NARROWER = "a synonym of", "related to", "a kind of", "narrower than"

# What a relative counts for, where the query's own word counts 1.
_WEIGHTS = {SYNONYM: 0.5, FORM: 0.5, KIND: 0.3}
_OWN_SYNONYM, _OWN_NARROWER = 0.9, 0.5  # the user chose that thesaurus for these texts
_PER_LEVEL = 0.85

_MOST_WORDS = 40  # of a query, that are looked up
_LONGEST_NAME = 6  # words, in a thesaurus; WordNet is asked for up to 3
_SHORT_QUERY = 3  # terms; in a longer one, far narrower terms are only noise
_LEVELS = 6
_MOST_BELOW = 40  # hyponyms of one synset, for a long query
_MOST_SYNSETS = 1_500  # below one synset, for a short one
_MOST_NARROWER = 300  # senses below one of a thesaurus
_MOST_RELATIVES = 100  # of a whole query
_MOST_PHRASES = 12  # among them, from WordNet
_MOST_KEPT = 100_000  # words and synsets

_RARE_SENSE = 0.02  # of a word's uses; no context makes up for less
_LIKELY_SENSE = 0.2  # in its context
_CLOSENESS = 7.0  # log odds of a sense, for each unit of its cosine with the other words
_USUAL = 0.1  # of a relative's own uses that must be in that sense


class Relative(NamedTuple):
    key: str
    weight: float
    relation: str
    source: Sequence[Word]  # in the query


class _Lemma(NamedTuple):
    key: str
    terms: frozenset[str]
    weight: float
    relation: str


class _Senses(NamedTuple):
    synsets: list[int]
    priors: list[float]
    directions: Floats | None  # where there is a choice; 0 for all but nouns


def relatives_of(
    query: Query, index: Index, thesauri: Sequence[Thesaurus], language: str
) -> list[Relative]:
    """The weightiest first. A word that a thesaurus of the user's knows is left to it."""
    words = query.words(_MOST_WORDS)
    found: list[Relative] = []
    taken: set[int] = set()
    for thesaurus in thesauri:
        try:
            found += _in_thesaurus(thesaurus, words, taken, language)
        except ConspectusError as error:
            if not thesaurus.remote:
                raise
            warn(f"The search went on without {thesaurus.name}. {error}")
    if language == "en":
        found += index.kept(_InWordNet).relatives(words, taken)
    own = set(query.terms)
    kept: dict[str, Relative] = {}
    for relative in sorted(found, key=lambda relative: -relative.weight):
        if relative.key not in own:
            kept.setdefault(relative.key, relative)
    return list(kept.values())[:_MOST_RELATIVES]


def _spans(words: Sequence[Word], longest: int, taken: set[int]) -> list[range]:
    """The runs of words that may be a name, longest first."""
    usable = [not word.stop and at not in taken for at, word in enumerate(words)]
    return [
        range(at, at + length)
        for length in range(longest, 0, -1)
        for at in range(len(words) - length + 1)
        if usable[at] and usable[at + length - 1]
    ]


def _in_thesaurus(
    thesaurus: Thesaurus, words: Sequence[Word], taken: set[int], language: str
) -> Iterator[Relative]:
    spans = _spans(words, _LONGEST_NAME, taken)
    names = [join_words([words[at].written for at in span]) for span in spans]
    short = sum(not word.stop for word in words) <= _SHORT_QUERY
    for span, senses in zip(spans, thesaurus.senses(names, language), strict=True):
        if not senses or not taken.isdisjoint(span):
            continue
        taken.update(span)
        source = words[span.start : span.stop]
        sense = _fitting(senses, {word.term for word in words} - {w.term for w in source}, language)
        labels = [(label, _OWN_SYNONYM, SYNONYM) for label in sense.labels]
        levels = _LEVELS if short and not thesaurus.remote else 1  # each sense is a request
        relation = KIND if thesaurus.relation == "is-a" else NARROWER
        for level, below in islice(_below(thesaurus, sense, levels, language), _MOST_NARROWER):
            labels += [(each, _OWN_NARROWER * _PER_LEVEL**level, relation) for each in below.labels]
        yield from _present(labels, source, language)


def _fitting(senses: Sequence[Sense], context: set[str], language: str) -> Sense:
    """The first of those whose labels and definition have most of the query's other words."""

    def support(sense: Sense) -> int:
        return len(context & set(terms_in(" . ".join([*sense.labels, sense.definition]), language)))

    return max(senses, key=support) if len(senses) > 1 else senses[0]


def _below(
    thesaurus: Thesaurus, sense: Sense, levels: int, language: str
) -> Iterator[tuple[int, Sense]]:
    seen, waiting = {sense.node}, [(0, sense)]
    for level, parent in waiting:
        for child in thesaurus.children(parent, language) if level < levels else ():
            if child.node not in seen:
                seen.add(child.node)
                waiting.append((level + 1, child))
                yield level, child


def _present(
    labels: Iterable[tuple[str, float, str]], source: Sequence[Word], language: str
) -> Iterator[Relative]:
    for label, weight, relation in labels:
        phrase = phrase_of(label, language)
        if len(phrase) > 1:
            yield Relative(key_of(phrase), weight, relation, source)
        elif terms_in(label, language):
            yield Relative(phrase[0], weight, relation, source)


class _InWordNet:
    """What has been looked up for one index."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._senses: dict[str, _Senses | None] = {}
        self._lemmas: dict[tuple[int, bool], list[_Lemma]] = {}

    def relatives(self, words: Sequence[Word], taken: set[int]) -> list[Relative]:
        if len(self._senses) + len(self._lemmas) > _MOST_KEPT:
            self._senses, self._lemmas = {}, {}
        senses, lemmas = self._senses, self._lemmas
        generic = generic_terms("en")
        content = [word for word in words if not word.stop]
        short = len(content) <= _SHORT_QUERY
        spans = _spans(words, 3, taken)
        names = [" ".join([words[at].form for at in span]) for span in spans]
        if missing := [name for name in names if name not in senses]:
            senses.update(zip(missing, _senses_of(missing), strict=True))
        net = wordnet()
        vectors = net.vectors(net.find_stems([word.term for word in words]))
        vectors[[word.stop for word in words]] = 0
        whole = vectors.sum(axis=0)
        chosen = []
        for span, name in zip(spans, names, strict=True):
            if (known := senses[name]) and (short or words[span[-1]].term not in generic):
                part = slice(span.start, span.stop)
                chosen += [(words[part], *each) for each in _likely(known, whole, vectors[part])]
        if new := list({synset for _, synset, _ in chosen if (synset, short) not in lemmas}):
            found = _lemmas_near(np.array(sorted(new)), self._index, deep=short)
            lemmas.update(((synset, short), each) for synset, each in found.items())
        relatives = [
            Relative(lemma.key, lemma.weight * likelihood, lemma.relation, source)
            for source, synset, likelihood in chosen
            for lemma in lemmas[synset, short]
            if not all(word.term in lemma.terms for word in source)  # it is found anyway
        ]
        relatives.sort(key=lambda relative: -relative.weight)
        phrases = [each for each in relatives if each.key[-1].isspace()]
        return [each for each in relatives if not each.key[-1].isspace()] + phrases[:_MOST_PHRASES]


def _senses_of(names: list[str]) -> list[_Senses | None]:
    net = wordnet()
    found = net.meanings(net.find(names))
    priors = found.priors
    (kept,) = (priors >= _RARE_SENSE).nonzero()
    synsets, priors = found.synsets[kept], priors[kept].tolist()
    nouns = net.parts[synsets] == NOUN
    directions = net.directions(synsets * nouns) * nouns[:, None]
    return [
        _Senses(synsets[a:b].tolist(), priors[a:b], directions[a:b] if b - a > 1 else None)
        if b > a
        else None
        for a, b in pairwise(kept.searchsorted(found.starts).tolist())
    ]


def _likely(senses: _Senses, whole: Floats, own: Floats) -> list[tuple[int, float]]:
    """The synsets that a word may have among the query's other words, and how likely each is."""
    odds = senses.priors
    if senses.directions is not None:
        context = whole - own.sum(axis=0)
        if length := float(context @ context) ** 0.5:
            cosines = (senses.directions @ context).tolist()
            nouns = list(filter(None, cosines)) or [0]
            usual = sum(nouns) / len(nouns)
            gains = [_CLOSENESS * (cosine - usual) / length if cosine else 0 for cosine in cosines]
            odds = [prior * np.e**gain for prior, gain in zip(odds, gains, strict=True)]
    total, least = sum(odds), min(_LIKELY_SENSE * sum(odds), max(odds))
    return [(s, odd / total) for s, odd in zip(senses.synsets, odds, strict=True) if odd >= least]


def _near(synsets: Ints, deep: bool) -> Iterator[tuple[int, int, float, str]]:
    """Each of the synsets, one that is near it, that one's weight, and their relation."""
    net = wordnet()
    derived = net.links(synsets, Link.DERIVED)
    below = net.links(synsets, Link.HYPONYM | Link.INSTANCE)
    for at, synset in enumerate(synsets.tolist()):
        yield synset, synset, _WEIGHTS[SYNONYM], SYNONYM
        for other in derived.values[derived.starts[at] : derived.starts[at + 1]].tolist():
            yield synset, other, _WEIGHTS[FORM], FORM
        level = below.values[below.starts[at] : below.starts[at + 1]]
        room = _MOST_SYNSETS if deep else _MOST_BELOW
        for depth in range(_LEVELS if deep else 1):
            if depth:
                level = net.links(level, Link.HYPONYM | Link.INSTANCE).values
            if not len(level := level[:room]):
                break
            room -= len(level)
            weight = _WEIGHTS[KIND] * _PER_LEVEL**depth
            yield from ((synset, other, weight, KIND) for other in level.tolist())


def _lemmas_near(synsets: Ints, index: Index, *, deep: bool) -> dict[int, list[_Lemma]]:
    """Those that the documents may use, and that usually have the sense that brought them here."""
    net = wordnet()
    near = [
        (lemma.lower(), link)
        for link in _near(synsets, deep)
        for lemma in net.lemmas(link[1])
        if deep or link[3] == SYNONYM or lemma.isalpha()
    ]
    split = [lemma.replace("-", " ").split() for lemma, _ in near]
    terms = stems(list(chain.from_iterable(split)))
    held = index.knows(list(map(code_of, terms))).tolist()
    ends = np.cumsum([0, *map(len, split)]).tolist()
    used = [
        (lemma, link, terms[a:b])
        for (lemma, link), (a, b) in zip(near, pairwise(ends), strict=True)
        if all(held[a:b])
    ]
    found = net.meanings(net.find([lemma for lemma, _, _ in used]))
    meant = found.synsets == np.array([link[1] for _, link, _ in used], int)[found.owners]
    shares = np.bincount(found.owners, found.priors * meant, len(used)).tolist()
    lemmas: dict[int, list[_Lemma]] = {synset: [] for synset in synsets.tolist()}
    for (_, (synset, _, weight, relation), phrase), share in zip(used, shares, strict=True):
        if share >= _USUAL:
            key = key_of(phrase) if len(phrase) > 1 else phrase[0]
            lemmas[synset].append(_Lemma(key, frozenset(phrase), weight * share**0.5, relation))
    return lemmas
