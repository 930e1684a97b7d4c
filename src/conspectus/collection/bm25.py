"""BM25. The file holds raw counts, and a term's scores are worked out when it is first sought."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import accumulate

import msgspec
import numpy as np

from conspectus.arrays import Floats, Ints
from conspectus.collection.index import Found, Index
from conspectus.collection.segments import code_of
from conspectus.text.words import LINE

_SATURATION, _LENGTH_EFFECT = 1.5, 0.75  # k1 and b
_MOST_KEPT = 15_000_000  # entries, of 12 bytes each
_PER_KEY = 40  # entries that take as much memory as a key itself
_PER_QUERY = 500_000  # entries; see `Scorer`
_BLOCKS = 4  # for each score that is wanted; see `best`
_ROUNDS = 12  # scores in a block, from which blocks save time


class Entries(msgspec.Struct, frozen=True, gc=False):
    positions: Ints
    scores: Floats
    rarity: float


class Scorer:
    """A *key* is a term, or the terms of a phrase joined by `key_of`.

    A first query scores only its own terms. Once many have come, the more the larger the index,
    more are likely, so all terms are scored at once, which halves the time of each later query.
    """

    def __init__(self, index: Index, headed: bool) -> None:
        self._index, self._headed = index, headed
        self._damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * index.relative_lengths)
        self._known: dict[str, Entries] = {}
        self._kept = 0
        size = sum(int(segment.postings.starts[-1]) for segment in index.segments)
        self._patience = size // _PER_QUERY if size <= _MOST_KEPT else math.inf  # queries
        self._whole: tuple[dict[int, int], Callable[[int], Entries]] | None = None

    def scores(self, weights: Mapping[str, float]) -> Floats:
        """Positions: the weighted sum of the keys' scores."""
        known = self.entries(weights)
        totals = np.zeros(self._index.width, np.float32)
        for key, weight in weights.items():
            each = known[key]
            np.add.at(totals, each.positions, each.scores if weight == 1 else each.scores * weight)
        return totals

    def entries(self, keys: Collection[str]) -> Mapping[str, Entries]:
        """Those of these keys, and perhaps of others."""
        if self._kept > _MOST_KEPT:  # other threads go on with the old ones
            self._known, self._kept = {}, 0
        if self._patience <= 0:
            self._patience = math.inf
            numbers, found = self._index.find_all(headed=self._headed)
            self._whole = numbers, self._scored(found)
        known, terms = self._known, []
        for key in keys:
            if key in known:
                continue
            self._kept += _PER_KEY
            if LINE in key:
                known[key] = self._of_phrase(key.split(LINE)[:-1])
            elif self._whole:
                numbers, entries = self._whole
                known[key] = entries(numbers.get(code_of(key), -1))
            else:
                terms.append(key)
        if terms:
            found = self._index.find(list(map(code_of, terms)), headed=self._headed)
            known.update(zip(terms, map(self._scored(found), range(len(terms))), strict=True))
            self._kept += len(found.positions)
            self._patience -= 1
        return known

    def _of_phrase(self, terms: list[str]) -> Entries:
        positions, counts = np.unique_counts(self._index.with_phrase(list(map(code_of, terms))))
        self._kept += len(positions)
        return self._scored(Found([len(positions)], positions, counts.astype(np.float32)))(0)

    def _scored(self, found: Found) -> Callable[[int], Entries]:
        """It gives the entries of each of those terms, and for -1 those of an unknown one."""
        sizes, positions, counts = found
        scores = self._damping.take(positions)
        scores += counts
        np.divide(counts, scores, out=scores)
        rarity = {size: math.log((self._index.size + 1) / (size + 0.5)) for size in {0, *sizes}}
        scores *= np.array(list(map(rarity.__getitem__, sizes)), np.float32).repeat(sizes)
        starts = [0, *accumulate(sizes)]

        def entries(term: int) -> Entries:
            start, end = starts[term : term + 2] if term >= 0 else (0, 0)
            return Entries(positions[start:end], scores[start:end], rarity[end - start])

        return entries


def key_of(phrase: Iterable[str]) -> str:
    """It matches the terms in a row, be they stop words or not."""
    return "".join(term + LINE for term in phrase)


def best(index: Index, scores: Floats, limit: int) -> Ints:
    """The positions of the highest float32 scores above 0. Ties go to the lower key."""
    blocks = max(_BLOCKS * limit, 1024)
    if len(scores) < _ROUNDS * blocks:
        positions = _highest(scores, limit)
    else:  # they are all in the blocks with the highest peaks
        rounds, rest = divmod(len(scores), blocks)
        peaks = scores[: rounds * blocks].reshape(rounds, blocks).max(axis=0)
        np.maximum(peaks[:rest], scores[rounds * blocks :], out=peaks[:rest])
        positions = np.add.outer(np.arange(0, len(scores), blocks), _highest(peaks, limit)).ravel()
        positions = positions[positions < len(scores)]
        positions = positions.take(_highest(scores.take(positions), limit))
    # The bits of positive floats are in the order of their values.
    merits = scores.take(positions).view(np.int32) * np.int64(-(2**32)) + index.ranks.take(
        positions
    )
    chosen: Ints = positions.take(merits.argsort()[:limit])
    return chosen


def _highest(scores: Floats, limit: int) -> Ints:
    """Where the highest positive scores are, with all that tie with the last."""
    least = np.sort(scores)[-limit] if limit < len(scores) else 0  # `partition` is slow on ties
    return (scores >= least if least > 0 else scores > 0).nonzero()[0]
