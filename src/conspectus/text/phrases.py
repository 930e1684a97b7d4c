"""Frequent phrases, found with a suffix array, and found again in other corpora."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from conspectus.arrays import (
    Floats,
    Ints,
    Sparse,
    locate,
    offsets,
    owners,
    padded,
    run_starts,
    sizes_of,
)
from conspectus.matrices import tally
from conspectus.text.corpus import URL, WEAK, Corpus, term_codes
from conspectus.text.words import BREAKS, LINE, join_words, split_words, stems

LONGEST_PHRASE = 5
_MOST_TERMS = 2**15 - 1  # so that at least four terms fit in a sort key
_MIXER = np.uint64(0x100000001B3)


@dataclass(frozen=True, eq=False)
class Phrases:
    """Runs of terms that recur, single terms first. None has a stop word at either end."""

    corpus: Corpus
    lengths: Ints  # phrases: the number of words
    starts: Ints  # phrases + 1: where its occurrences begin among `positions`
    positions: Ints  # occurrences: the first token, in no set order within a phrase
    contained: Floats  # phrases: the largest share of it that is part of one longer phrase

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def examples(self) -> Ints:
        """Phrases: where it first occurs."""
        return np.minimum.reduceat(self.positions, self.starts[:-1])

    @cached_property
    def documents(self) -> Sparse:
        """Phrases × documents: the number of occurrences."""
        holders = self.corpus.token_documents[self.positions]
        return tally(owners(self.starts), holders, (len(self), len(self.corpus)))

    @cached_property
    def terms(self) -> Ints:
        """Phrases × LONGEST_PHRASE: its terms, then zeros."""
        steps = np.arange(LONGEST_PHRASE)
        terms = self.corpus.token_terms.take(self.examples[:, None] + steps, mode="clip")
        return terms * (steps < self.lengths[:, None])

    @cached_property
    def sequences(self) -> Ints:
        """Phrases × LONGEST_PHRASE: the codes of its terms, then zeros."""
        return self.corpus.codes[self.terms] * (self.terms > 0)

    @cached_property
    def _index(self) -> tuple[Ints, Ints]:
        codes = phrase_codes(self.sequences)[:, -1]
        order = np.argsort(codes)
        return codes[order], padded(order, -1)

    def find(self, texts: Sequence[str]) -> Ints:
        """The phrase that each text is, in any case or inflection, or -1."""
        codes, order = self._index
        wanted = phrase_codes(sequences_of(texts, self.corpus.language))[:, -1]
        return order[locate(wanted, codes)]

    def examples_written(self, chosen: Ints) -> list[str]:
        """Each chosen phrase as it is first written."""
        spans = zip(self.examples[chosen].tolist(), self.lengths[chosen].tolist(), strict=True)
        return [join_words(self.corpus.written(*span)) for span in spans]


def find_phrases(corpus: Corpus, least: int = 2) -> Phrases:
    """Every phrase that occurs at least so often, within a sentence."""
    suffixes, keys, bits, depth = _sorted_suffixes(corpus, least)
    lengths, sizes, positions = [], [], []
    for length in range(1, depth + 1):
        # The suffixes that share their first `length` terms lie side by side.
        prefixes = keys >> (bits * (depth - length))
        starts = run_starts(prefixes)
        size = sizes_of(starts)
        recurs = (size >= least) & (prefixes[starts[:-1]] & ((1 << bits) - 1) > 0)
        kept = np.repeat(recurs, size)
        suffixes, keys, size = suffixes[kept], keys[kept], size[recurs]
        ends_well = corpus.roles[suffixes + (length - 1)] >= WEAK
        phrase = np.repeat(np.arange(len(size)), size)[ends_well]
        size = np.bincount(phrase)
        positions.append(suffixes[ends_well][size[phrase] >= least])
        sizes.append(size[size >= least])
        lengths.append(np.full(len(sizes[-1]), length, np.int8))
    starts = offsets(np.concatenate(sizes))
    found = np.concatenate(lengths), starts, np.concatenate(positions)
    return Phrases(corpus, *found, _contained(*found, len(corpus.tokens)))


def _sorted_suffixes(corpus: Corpus, least: int) -> tuple[Ints, Ints, int, int]:
    """A suffix array, sorted only as deep as a phrase is long, and the sort keys.

    A key packs `depth` terms of `bits` each. Breaks and rare terms are 0, and end every phrase.
    """
    counts = np.bincount(corpus.token_terms, minlength=len(corpus.terms))
    counts[0] = 0
    if len(counts) > _MOST_TERMS:
        least = max(least, int(np.partition(counts, -_MOST_TERMS)[-_MOST_TERMS]) + 1)
    frequent = counts >= least
    numbers = (np.cumsum(frequent) * frequent).astype(np.int16)
    bits = max(int(numbers.max()).bit_length(), 1)
    depth = min(63 // bits, LONGEST_PHRASE)
    text = np.append(numbers[corpus.token_terms] * (corpus.roles > 0), np.zeros(depth, np.int16))
    begins = (corpus.roles >= WEAK) & (text[:-depth] > 0) & (corpus.token_zones != URL)
    suffixes = np.flatnonzero(begins).astype(np.int32)
    keys = np.zeros(len(suffixes), np.int64)
    for step in range(depth):
        keys <<= bits
        keys |= text[step:][suffixes]
    order = np.argsort(keys)
    return suffixes[order], keys[order], bits, depth


def _contained(lengths: Ints, starts: Ints, positions: Ints, tokens: int) -> Floats:
    sizes = sizes_of(starts)
    largest = np.zeros(len(lengths) + 1, np.int64)  # the last is for parts that are no phrase
    bounds = np.searchsorted(lengths, np.arange(1, LONGEST_PHRASE + 1))
    phrase_at = np.empty(tokens, np.int32)
    owner = owners(starts)
    for length, (first, longer) in enumerate(pairwise(bounds), 1):
        phrase_at.fill(-1)
        own = slice(starts[first], starts[longer])
        phrase_at[positions[own]] = owner[own]
        heads = np.minimum.reduceat(positions, starts[longer:-1])
        for part in (heads, heads + (lengths[longer:] - length)):
            np.maximum.at(largest, phrase_at[part], sizes[longer:])
    shares: Floats = largest[:-1] / sizes
    return shares


def extend_codes(codes: Ints, following: Ints) -> Ints:
    """The codes of some phrases, from those of their starts and of their last terms."""
    return (codes ^ (codes >> np.uint64(31))) * _MIXER + following


def phrase_codes(sequences: Ints) -> Ints:
    """For each sequence, the codes of its first 1, 2, … terms. The last is that of the whole."""
    codes = sequences.copy()
    for step in range(1, LONGEST_PHRASE):
        longer = extend_codes(codes[:, step - 1], sequences[:, step])
        codes[:, step] = np.where(sequences[:, step] > 0, longer, codes[:, step - 1])
    return codes


def lone_terms(corpus: Corpus, terms: Ints) -> Ints:
    """Terms × LONGEST_PHRASE: each as a sequence."""
    sequences = np.zeros((len(terms), LONGEST_PHRASE), np.uint64)
    sequences[:, 0] = corpus.codes[terms]
    return sequences


def sequences_of(texts: Sequence[str], language: str) -> Ints:
    """Texts × LONGEST_PHRASE: the codes of their terms, then zeros; all zeros if longer."""
    found = split_words(LINE.join([*(text.replace(LINE, " ") for text in texts), ""]), language)
    found = [word for word in found if word == LINE or word not in BREAKS]
    is_word = np.array([word != LINE for word in found], bool)
    codes = term_codes(stems([word for word in found if word != LINE], language))
    texts_of = np.cumsum(~is_word)[is_word]
    lengths = np.bincount(texts_of, minlength=len(texts))
    fits = (lengths <= LONGEST_PHRASE)[texts_of]
    places = np.arange(len(codes)) - offsets(lengths)[texts_of]
    sequences = np.zeros((len(texts), LONGEST_PHRASE), np.uint64)
    sequences[texts_of[fits], places[fits]] = codes[fits]
    return sequences
