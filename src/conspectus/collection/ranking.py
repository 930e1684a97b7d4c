"""Scores for every document."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from conspectus.arrays import Floats, Ints
from conspectus.collection.segments import code_of
from conspectus.collection.view import View

_SATURATION, _LENGTH_EFFECT = 1.5, 0.75  # BM25's k1 and b


class Ranking(NamedTuple):
    scores: Floats  # positions; above 0 for a hit


def bm25(view: View, weights: Mapping[int, float]) -> Floats:
    if not weights:
        return np.zeros(view.width)
    found = view.find(np.fromiter(weights, np.uint64, len(weights)))
    holders = np.bincount(found.terms, found.sizes)
    rarity = np.log((view.size + 1) / (holders + 0.5)) * list(weights.values())
    damping = view.relative_lengths[found.positions] * (
        _SATURATION * _LENGTH_EFFECT
    ) + _SATURATION * (1 - _LENGTH_EFFECT)
    shares = found.counts / (found.counts + damping) * rarity[found.terms].repeat(found.sizes)
    return np.bincount(found.positions, shares, view.width)


def by_keyword(view: View, terms: list[str]) -> Floats:
    return bm25(view, Counter(map(code_of, terms)))


def by_meaning(view: View, terms: list[str]) -> Floats:
    weights = Counter(map(code_of, terms))
    scores = bm25(view, weights)
    if not scores.any():
        return scores
    vector = view.axes.of_terms(np.fromiter(weights, np.uint64), np.array([*weights.values()]))
    return scores / scores.max() + np.maximum(view.cosines("vectors", vector), 0)


def like(view: View, position: int) -> Floats:
    codes = view.codes_in(position)
    scores = bm25(view, Counter(codes[codes & 1 == 0].tolist()))
    return scores / max(scores.max(), 1e-9)


def best(view: View, scores: Floats, limit: int) -> Ints:
    """The positions of the highest scores above 0. Ties go to the lower key."""
    cut = len(scores) - limit
    least = np.partition(scores, cut)[cut] if 0 < cut < len(scores) else 0
    positions = np.flatnonzero(scores >= least if least > 0 else scores > 0)
    return positions[np.lexsort((view.keys[positions], -scores[positions]))[:limit]]
