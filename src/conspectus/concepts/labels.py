"""Labels and terms for groups: the phrases that are common in each and rare outside it."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from conspectus.arrays import (
    Bools,
    Floats,
    Ints,
    Sparse,
    best_first,
    locate,
    owners,
    padded,
    sizes_of,
)
from conspectus.concepts.candidates import capitalised, merits, spelling
from conspectus.concepts.groups import Group
from conspectus.concepts.study import Study
from conspectus.matrices import tally, with_values
from conspectus.result import Memberships
from conspectus.text.corpus import CONTENT
from conspectus.text.words import JOINERS

_CANDIDATES = 30
_CONTEXT_TERMS = 40
_SHOWN_TERMS = 8
_COVERED = 0.75  # a phrase that fewer of the documents have may get a second beside it
_MOSTLY = 0.55  # have the first of a pair, or it says too little: "Bread and coffee" is no bread
_WORTH_ADDING = 0.3  # of the first phrase's score, which the second must reach on the rest
_LEAST_NEW = 0.17  # of the documents, which only the second must have
_MENTIONS = 3  # in a long text, up to so many show that a phrase is its subject
_LONGEST_PAIR = 4  # words in both phrases

type Meaning = frozenset[object]  # equal for phrases that differ only by order or synonym


@dataclass(frozen=True)
class Naming:
    label: str
    head: str  # the phrase that says what the documents are about; "" if no one does
    terms: tuple[str, ...]  # as they are written
    context: dict[str, float]  # stems, the most distinctive first


class Labeller:
    """Names groups one by one, parents first, and never names siblings alike."""

    def __init__(self, study: Study, memberships: Memberships, parents: Ints) -> None:
        self._study, self._phrases, self._parents = study, study.phrases, parents.tolist()
        self._holders = study.phrases.documents
        shape = (len(parents), len(study))
        self._members = tally(memberships.concepts, owners(memberships.starts), shape)
        mentions = np.minimum(self._holders.data, _MENTIONS if study.long else 1) ** 0.6
        self._present = with_values(self._holders, mentions)
        self._counts = self._members @ self._present.T  # groups × phrases
        self._counts.sort_indices()
        ones = np.flatnonzero(self._phrases.lengths == 1)
        self._word_of = np.zeros(len(study.corpus.terms), np.int64)  # terms: its one-word phrase
        self._word_of[self._phrases.terms[ones, 0]] = ones
        self._scores, self._distinctions = self._rate(parents)
        self._words = study.corpus.usual_words
        synsets = study.lexicon.synsets[self._words]
        self._senses = np.where(synsets >= 0, -1 - synsets, np.arange(len(synsets))) * study.topical
        self._used: defaultdict[int, set[Meaning | str]] = defaultdict(set)  # by parent

    def name(self, number: int, group: Group) -> Naming:
        cells = slice(*self._counts.indptr[number : number + 2])
        phrases, scores = self._counts.indices[cells], self._scores[cells]
        used, share = self._used[self._parents[number]], 1.0
        if group.label:
            chosen = {int(self._phrases.find([group.label])[0]): group.label}
        elif group.phrase is not None and (text := self._available(group.phrase, used)):
            chosen = {group.phrase: text}
        else:
            best = best_first(scores, _CANDIDATES)
            rated = dict(zip(phrases[best].tolist(), scores[best].tolist(), strict=True))
            chosen, share = self._choose(number, rated, used)
        texts = list(chosen.values()) or [self._last_resort(number, used)]
        label = group.label or capitalised(self._joined(texts))
        meanings = [self._meaning(phrase) for phrase in chosen if phrase >= 0]
        used.update([label.casefold()], meanings)
        # Nor is a subtopic named like its parent, though it may be one half of a pair.
        self._used[number].add(label.casefold())
        if len(meanings) == 1:
            self._used[number].update(meanings, (frozenset([word]) for word in meanings[0]))

        corpus, distinctions = self._study.corpus, self._distinctions[cells]
        best = best_first(distinctions, _CONTEXT_TERMS)
        terms = self._phrases.terms[phrases[best], 0]
        shown = (corpus.words[word] for word in self._words[terms[:_SHOWN_TERMS]].tolist())
        stems = map(corpus.terms.__getitem__, terms.tolist())
        context = dict(zip(stems, distinctions[best].tolist(), strict=True))
        head = texts[0] if len(chosen) < 2 or share > _MOSTLY else ""
        return Naming(label, head, tuple(map(_as_term, shown)), context)

    def uses(self, number: int, phrases: Ints) -> Bools:
        """Whether any document of the group has each phrase."""
        cells = slice(*self._counts.indptr[number : number + 2])
        return locate(phrases, self._counts.indices[cells]) >= 0

    def _rate(self, parents: Ints) -> tuple[Floats, Floats]:
        """For each cell of the counts, its worth as a label, and as a single term."""
        counts, phrases = self._counts, self._phrases
        groups, columns = owners(counts.indptr), counts.indices
        cells = groups.astype(np.int64) * len(phrases) + columns
        sizes = sizes_of(self._members.indptr)
        # A subtopic must stand out from its parent, and a concept from everything.
        rivals = np.add.reduceat(self._present.data, self._present.indptr[:-1])[columns]
        scope = padded(sizes, len(self._study))[parents]
        inner = np.flatnonzero(parents[groups] >= 0)
        above = parents[groups[inner]] * len(phrases) + columns[inner]
        rivals[inner] = counts.data[np.searchsorted(cells, above)]
        chance = np.minimum(sizes / scope, 0.5)[groups]
        precision = np.maximum(counts.data / (rivals + 0.5) - chance, 0.001) / (1 - chance)
        recall = (counts.data - 0.9) / sizes[groups]  # one document alone says next to nothing
        singles = phrases.lengths[columns] == 1
        topical = self._study.topical[phrases.terms[:, 0]][columns]
        distinctions = recall * precision * (singles & topical)
        # A phrase also speaks for the documents that have only its most telling word.
        longer = np.flatnonzero(~singles & (counts.data > 1))
        terms = phrases.terms[columns[longer]]
        parts = locate((cells - columns)[longer, None] + self._word_of[terms], cells)
        echo = (distinctions[parts] * (parts >= 0) * self._study.topical[terms]).max(
            axis=1, initial=0
        )
        worth = recall * precision
        worth[longer] = np.maximum(worth[longer], worth[longer] ** 0.4 * echo**0.6)
        return worth * merits(self._study)[columns], distinctions

    def _choose(
        self, number: int, rated: dict[int, float], used: set[Meaning | str]
    ) -> tuple[dict[int, str], float]:
        """The best phrase, and another if that names many of the documents that lack it.

        With them comes the share of the documents that have the first, or its last word.
        """
        for first in rated:
            if text := self._available(first, used):
                break
        else:
            return {}, 0
        members, own = set(_row(self._members, number)), self._terms(first)
        noun = int(self._word_of[own[-1]])
        lacking = members.difference(_row(self._holders, noun if noun in rated else first))
        needed, share = max(3, _LEAST_NEW * len(members)), 1 - len(lacking) / len(members)
        if len(lacking) < needed or share >= _COVERED:
            return {first: text}, share
        least, gains = _WORTH_ADDING * rated[first], {}
        for other, score in rated.items():
            if score < least:
                break
            terms = self._terms(other)
            if len(own) + len(terms) <= _LONGEST_PAIR and set(own).isdisjoint(terms):
                holding = members.intersection(_row(self._holders, other))
                if (new := len(holding & lacking)) >= needed:
                    gains[other] = score * new / len(holding)
        for other in sorted(gains, key=gains.__getitem__, reverse=True)[:3]:
            second = gains[other] >= least and self._available(other, used | {self._meaning(first)})
            if second and self._is_free(self._joined([text, second]), used):
                return {first: text, other: second}, share
        return {first: text}, share

    def _is_free(self, text: str, used: set[Meaning | str]) -> bool:
        return text.casefold() not in used and not self._study.bans(capitalised(text))

    def _terms(self, phrase: int) -> list[int]:
        return list(filter(None, self._phrases.terms[phrase].tolist()))

    def _available(self, phrase: int, used: set[Meaning | str]) -> str | None:
        if self._meaning(phrase) in used:
            return None
        text = spelling(self._study, phrase)
        return text if self._is_free(text, used) else None

    def _meaning(self, phrase: int) -> Meaning:
        if known := self._study.senses.get(phrase):
            return frozenset([known[1].node])
        return frozenset(filter(None, self._senses[self._phrases.terms[phrase]].tolist()))

    def _joined(self, texts: list[str]) -> str:
        english = self._study.corpus.language == "en" and not any(" and " in t for t in texts)
        return (" and " if english else ", ").join(texts)

    def _last_resort(self, number: int, used: set[Meaning | str]) -> str:
        """Where no phrase will do, a word of one of the documents."""
        corpus, document = self._study.corpus, _row(self._members, number)[0]
        tokens = slice(*corpus.starts[document : document + 2])
        topical = self._study.topical[corpus.token_terms[tokens]] & (
            corpus.roles[tokens] == CONTENT
        )
        words = (_as_term(corpus.words[word]) for word in corpus.tokens[tokens][topical].tolist())
        return next((word for word in words if self._is_free(word, used)), f"Concept {number + 1}")


def _as_term(word: str) -> str:
    return word.lstrip(JOINERS).removesuffix("'s").removesuffix("’s")


def _row(matrix: Sparse, row: int) -> list[int]:
    """The columns that it has."""
    columns: list[int] = matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]].tolist()
    return columns
