"""A query's relatives in WordNet, for the senses that its words have beside each other."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np

from conspectus.arrays import Floats, Ints, unit_rows
from conspectus.collection.bm25 import Scorer, key_of
from conspectus.collection.index import Index
from conspectus.collection.latent import gloss_vectors
from conspectus.collection.query import FORM, KIND, SYNONYM, Relative, Word, spans_of
from conspectus.collection.segments import code_of
from conspectus.knowledge.wordnet import NOUN, Link, wordnet
from conspectus.text.generic import generic_terms
from conspectus.text.words import LINE, stems

_WEIGHTS = {SYNONYM: 0.5, FORM: 0.5, KIND: 0.3}  # where the query's own word counts 1
_PER_LEVEL = 0.85
_BELOW = Link.HYPONYM | Link.INSTANCE
_LEVELS = 6
# Of one synset, by the number of the query's terms. In a longer query they are only noise.
_MOST_HYPONYMS = {1: 1_500, 2: 200, 3: 100, 4: 40, 5: 40}
_RAREST = 5  # of a query's terms, which are all that is looked up
_LONGEST_NAME = 3  # words
_MOST_PHRASES = 12  # among the relatives of a query of one term; each takes a search of its own
_MOST_KEPT = 100_000  # names and synsets

_NOUNS = 2  # times as common in queries as in running text
_RARE_SENSE = 0.02  # of a word's uses; no context makes up for less
_LIKELY_SENSE = 0.25  # of the odds of the likeliest, in its context
_CLOSENESS = 7.0  # log odds of a sense, for each unit of its cosine with the other words
_USUAL = 0.1  # of a relative's own uses that must be in that sense
_STEM_FITS = 0.2  # the least cosine of a relative's stem with its sense


class _Lemma(NamedTuple):
    key: str
    terms: frozenset[str]
    weight: float
    relation: str


class _Senses(NamedTuple):
    synsets: list[int]
    priors: list[float]
    directions: Floats | None  # where there is a choice; 0 for all but nouns


class InWordNet:
    """What has been looked up for one index."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._senses: dict[str, _Senses | None] = {}
        self._lemmas: dict[tuple[int, int], list[_Lemma]] = {}

    def relatives(self, words: Sequence[Word], taken: set[int]) -> list[Relative]:
        if len(self._senses) + len(self._lemmas) > _MOST_KEPT:
            self._senses, self._lemmas = {}, {}
        senses, lemmas = self._senses, self._lemmas
        terms = dict.fromkeys(word.term for word in words if not word.stop)
        room, wanted = _MOST_HYPONYMS.get(len(terms), 0), self._telling(list(terms))
        spans = [
            span
            for span in spans_of(words, _LONGEST_NAME, taken)
            if words[span[0]].term in wanted or words[span[-1]].term in wanted
        ]
        names = [" ".join([words[at].form for at in span]) for span in spans]
        if missing := [name for name in names if name not in senses]:
            senses.update(zip(missing, _senses_of(missing), strict=True))
        vectors = gloss_vectors(["" if word.stop else word.term for word in words])
        whole = vectors.sum(axis=0)
        chosen, named = [], set[int]()
        for span, name in zip(spans, names, strict=True):
            if (known := senses[name]) and named.isdisjoint(span):  # a hot dog is no dog
                named.update(span)
                part = slice(span.start, span.stop)
                chosen += [(words[part], *each) for each in _likely(known, whole, vectors[part])]
        if new := list({synset for _, synset, _ in chosen if (synset, room) not in lemmas}):
            found = _lemmas_near(np.array(sorted(new)), self._index, room)
            lemmas.update(((synset, room), each) for synset, each in found.items())
        relatives = [
            Relative(lemma.key, lemma.weight * likelihood, lemma.relation, source)
            for source, synset, likelihood in chosen
            for lemma in lemmas[synset, room]
            if not all(word.term in lemma.terms for word in source)  # it is found anyway
        ]
        relatives.sort(key=lambda relative: -relative.weight)
        phrases = [each for each in relatives if LINE in each.key]
        most = max(_MOST_PHRASES // max(len(terms), 1), 1)
        return [each for each in relatives if LINE not in each.key] + phrases[:most]

    def _telling(self, terms: list[str]) -> set[str]:
        if len(terms) > _RAREST:
            known, generic = self._index.kept(Scorer, True).entries(terms), generic_terms("en")
            terms.sort(key=lambda term: (term in generic, len(known[term].positions)))
        return set(terms[:_RAREST])


def _senses_of(names: list[str]) -> list[_Senses | None]:
    net = wordnet()
    found = net.meanings(net.find(names))
    priors = found.priors * np.where(net.parts[found.synsets] == NOUN, _NOUNS, 1)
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
            odds = [prior * math.exp(gain) for prior, gain in zip(odds, gains, strict=True)]
    total, least = sum(odds), _LIKELY_SENSE * max(odds)
    return [(s, odd / total) for s, odd in zip(senses.synsets, odds, strict=True) if odd >= least]


def _near(synsets: Ints, most: int) -> Iterator[tuple[int, int, float, str]]:
    """Each of the synsets, one that is near it, that one's weight, and their relation."""
    net = wordnet()
    derived = net.links(synsets, Link.DERIVED)
    others, bounds = derived.values.tolist(), pairwise(derived.starts.tolist())
    for synset, (start, end) in zip(synsets.tolist(), bounds, strict=True):
        yield synset, synset, _WEIGHTS[SYNONYM], SYNONYM
        yield from ((synset, other, _WEIGHTS[FORM], FORM) for other in others[start:end])
        level: Ints = np.array([synset])
        room = most
        for depth in range(_LEVELS):
            if not room or not len(level := net.links(level, _BELOW).values[:room]):
                break
            room -= len(level)
            weight = _WEIGHTS[KIND] * _PER_LEVEL**depth
            yield from ((synset, other, weight, KIND) for other in level.tolist())


def _lemmas_near(synsets: Ints, index: Index, hyponyms: int) -> dict[int, list[_Lemma]]:
    """Those that the documents may use, and that usually have the sense that brought them here."""
    net = wordnet()
    near = [
        (lemma.lower(), link)
        for link in _near(synsets, hyponyms)
        for lemma in net.lemmas(link[1])
        if hyponyms or lemma.isalpha() or (link[3] == SYNONYM)
    ]
    split = [lemma.replace("-", " ").split() for lemma, _ in near]
    terms = stems(list(chain.from_iterable(split)))
    held = index.knows(list(map(code_of, terms))).tolist()
    ends = [0, *accumulate(map(len, split))]
    used = [
        (lemma, link, terms[a:b])
        for (lemma, link), (a, b) in zip(near, pairwise(ends), strict=True)
        if all(held[a:b])
    ]
    found = net.meanings(net.find([lemma for lemma, _, _ in used]))
    meant = np.array([link[1] for _, link, _ in used], int)
    shares = np.bincount(
        found.owners, found.priors * (found.synsets == meant[found.owners]), len(used)
    )
    if hyponyms:  # among so many, some share a stem by chance: the river Chang, and "change"
        nouns = net.parts[meant] == NOUN
        vectors = unit_rows(gloss_vectors([each[0] if len(each) == 1 else "" for *_, each in used]))
        cosines = np.vecdot(vectors, net.directions(meant * nouns))
        shares[nouns & (cosines != 0) & (cosines < _STEM_FITS)] = 0
    lemmas: dict[int, list[_Lemma]] = {synset: [] for synset in synsets.tolist()}
    for (_, (synset, _, weight, relation), phrase), share in zip(
        used, shares.tolist(), strict=True
    ):
        if share >= _USUAL:
            key = key_of(phrase) if len(phrase) > 1 else phrase[0]
            lemmas[synset].append(_Lemma(key, frozenset(phrase), weight * share**0.5, relation))
    return lemmas
