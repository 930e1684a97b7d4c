"""BM25. The file holds raw counts, and a term's scores are worked out when it is first sought."""

import math
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from conspectus.arrays import Floats, Ints
from conspectus.collection.index import Found, Index
from conspectus.collection.segments import code_of
from conspectus.text.words import LINE

_SATURATION, _LENGTH_EFFECT = 1.5, 0.75  # k1 and b
_MOST_KEPT = 15_000_000  # entries, of 12 bytes each
_PER_TERM = 40  # entries that take as much memory as a term itself
_BLOCKS = 4  # for each score that is wanted; see `best`
_FEW_SCORES = 64  # for each that is wanted


class Entries(NamedTuple):
    positions: Ints
    scores: Floats
    rarity: float


class Scorer:
    """A *key* is a term, or the terms of a phrase joined by `key_of`."""

    def __init__(self, index: Index, headed: bool) -> None:
        self._index, self._headed = index, headed
        self._damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * index.relative_lengths)
        self._known: dict[str, Entries] = {}
        self._kept = 0

    def scores(self, weights: Mapping[str, float]) -> Floats:
        """Positions: the weighted sum of the keys' scores."""
        known = self.entries(weights)
        totals = np.zeros(self._index.width, np.float32)
        for key, weight in weights.items():
            positions, scores, _ = known[key]
            np.add.at(totals, positions, scores if weight == 1 else scores * np.float32(weight))
        return totals

    def entries(self, keys: Collection[str]) -> Mapping[str, Entries]:
        """Those of these keys, and perhaps of others."""
        if self._kept > _MOST_KEPT:  # other threads go on with the old ones
            self._known, self._kept = {}, 0
        known = self._known
        if missing := [key for key in keys if key not in known]:
            if terms := [key for key in missing if LINE not in key]:
                found = self._index.find(list(map(code_of, terms)), headed=self._headed)
                self._score(known, terms, found)
            for phrase in (key for key in missing if LINE in key):
                uses = self._index.with_phrase(list(map(code_of, phrase.split(LINE)[:-1])))
                positions, counts = np.unique_counts(uses)
                found = Found([len(positions)], positions, counts.astype(np.float32))
                self._score(known, [phrase], found)
        return known

    def _score(self, known: dict[str, Entries], keys: list[str], found: Found) -> None:
        sizes, positions, counts = found
        scores = self._damping.take(positions)
        scores += counts
        np.divide(counts, scores, out=scores)
        rarities = [math.log((self._index.size + 1) / (size + 0.5)) for size in sizes]
        scores *= np.array(rarities, np.float32).repeat(sizes)
        end = 0
        for key, size, rarity in zip(keys, sizes, rarities, strict=True):
            cut = slice(end, end := end + size)
            known[key] = Entries(positions[cut], scores[cut], rarity)
        self._kept += end + _PER_TERM * len(keys)


def key_of(phrase: Iterable[str]) -> str:
    """It matches the terms in a row, be they stop words or not."""
    return "".join(term + LINE for term in phrase)


def best(index: Index, scores: Floats, limit: int) -> Ints:
    """The positions of the highest scores above 0. Ties go to the lower key."""
    peaks = scores
    if len(scores) > _FEW_SCORES * limit:  # the best of enough blocks sets a bar, and sooner
        blocks = max(_BLOCKS * limit, 512)
        if rounds := len(scores) // blocks:
            peaks = scores[: rounds * blocks].reshape(rounds, blocks).max(axis=0)
    least = np.partition(peaks, -limit)[-limit] if limit < len(peaks) else 0
    (positions,) = (scores >= least if least > 0 else scores > 0).nonzero()
    return positions[np.lexsort((index.keys[positions], -scores[positions]))[:limit]]
