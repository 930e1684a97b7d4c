"""Scores for every document: by its words, by its meaning, or by its likeness to another."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from conspectus.arrays import Bools, Floats, Ints
from conspectus.collection.bm25 import Entries, Scorer, best, key_of
from conspectus.collection.index import Index, products
from conspectus.collection.latent import unit
from conspectus.collection.query import Query, Relative
from conspectus.collection.segments import code_of
from conspectus.collection.view import View
from conspectus.text.generic import generic_terms

# The parts of a score. The best match by words has 1, and the others are cosines or shares.
_QUERY = 0.5  # of the cosine with the query, on the latent axes
_FEEDBACK = 1.1  # and with the best hits
_MODEL, _MODEL_FEEDBACK = 2.0, 1.0  # the same two, by the sentence model
_QUERY_BESIDE_MODEL = 0.2
_PAIRS = 0.4  # of a word's score, for standing next to its neighbour in the query
_CONCEPT = 0.05  # for being in the concepts of the best hits
_NAMED = 0.3  # for being in a concept whose label is the query
_LIFT = 0.4  # of the way up to the score of a document's near neighbours

_GENERIC = 0.7  # the weight of a word such as "method"
_LEADERS = 12  # hits by words, whose text and vectors choose the best hits
_BEST, _DECAY = 5, 0.6  # each of the best hits counts so much less than the one before
_NEIGHBOURS, _POOL = 30, 220  # the hits that lift others, and those that can be lifted
_ALL_COMPARED, _CANDIDATES = 15_000, 1_000  # documents; see `_candidates`
_FAR = 0.05  # a neighbour counts by its cosine⁴; those that sum to this count half
_FIRST_TOKENS = 1_000  # of a text, in which pairs are sought
_TELLING = 30  # terms of a document, by which similar ones are sought
_RELATED = 0.2  # the cosine from which a document with none of the words is a hit
_RELATED_BY_MODEL = 0.3  # nonsense comes this close to some document, by chance
_USUAL_FROM = 20  # documents, whose mean cosine is taken for that of unrelated texts


class Ranking(NamedTuple):
    """Scores, and what they can be explained by."""

    scores: Floats  # positions; above 0 for a hit
    model: Floats | None = None  # positions: the cosine with the query, above the usual
    concepts: Sequence[int] | None = None  # those that the query matches, best first


def by_keyword(index: Index, query: Query, allowed: Bools | None) -> Ranking:
    scores = index.kept(Scorer, False).scores(_counted(query))
    return Ranking(scores if allowed is None else scores * allowed)


def by_meaning(
    view: View,
    query: Query,
    relatives: Sequence[Relative] | None,  # None: leave out all that WordNet knows
    embedding: Floats | None,
    allowed: Bools | None,
) -> Ranking:
    index = view.index
    scorer = index.kept(Scorer, True)
    weights = _weighed(query, relatives or (), scorer, view.language)
    scores = scorer.scores(weights)
    peak = _scale(scores, allowed)
    found = scores > 0
    if named := view.named.get(frozenset(query.terms), []) if query.terms else []:
        members = view.members(named)
        scores += members * np.float32(_NAMED)
        found |= members
    by_model = None
    if embedding is not None:
        by_model = _above_usual(index, index.cosines("embeddings", embedding))
        found |= by_model >= _RELATED_BY_MODEL
        scores += by_model * np.float32(_MODEL)
    if allowed is not None:
        found &= allowed
    if not len(leaders := best(index, scores * found, _LEADERS)):
        return Ranking(scores * 0)

    pairs = _pairs(index, leaders, query.terms, scorer.entries(weights))
    scores[leaders] += pairs * (_PAIRS / peak)
    direction = view.axes.direction(weights) * (_QUERY if by_model is None else _QUERY_BESIDE_MODEL)
    vectors = index.vectors("vectors", leaders)
    first = scores[leaders] + np.maximum(np.vecdot(vectors, direction), 0)
    order = np.argsort(-first, kind="stable")[:_BEST]
    shares = first[order] * _DECAY ** np.arange(len(order), dtype=np.float32)
    shares /= shares.sum()
    direction = direction + _FEEDBACK * _mean(vectors[order], shares)
    if relatives is None:
        direction = view.axes.without_wordnet(direction)
    affinity = _affinity(view, leaders[order], shares)
    latent = index.cosines("vectors", direction, _candidates(view, scores * found, affinity))
    scores += latent * float(direction @ direction) ** 0.5
    related = latent >= _related(index)
    if by_model is not None:
        echo = _mean(index.vectors("embeddings", leaders[order]), shares)
        by_hits = _above_usual(index, index.cosines("embeddings", echo))
        scores += by_hits * np.float32(_MODEL_FEEDBACK)
        related |= by_hits >= _RELATED_BY_MODEL
    np.maximum(scores, 1e-6, out=scores)
    scores *= found | (related if allowed is None else related & allowed)

    pool = best(index, scores, _POOL)
    pooled = scores[pool] + _CONCEPT * affinity.take(view.homes.take(pool, axis=0)).sum(axis=1)
    names = ["vectors"] if by_model is None else ["vectors", "embeddings"]
    scores[pool] = pooled + _LIFT * sum(_lift(index.vectors(name, pool), pooled) for name in names)
    return Ranking(scores, by_model, [*named, *(affinity > 0.5).nonzero()[0][::-1].tolist()])


def telling_terms(view: View, terms: Sequence[str]) -> dict[str, float]:
    """The frequent and distinctive terms of a document that others have too, best first."""
    counts, generic = Counter(terms), generic_terms(view.language)
    holders = view.index.holders(list(map(code_of, counts)))
    shares = [_GENERIC if term in generic else 1 for term in counts]
    weights = (1 + np.log(list(counts.values()))) * shares
    merits = weights * np.log((view.size + 1) / (holders + 0.5)) * (holders > 1)
    distinct = list(counts)
    chosen = np.argsort(-merits, kind="stable")[:_TELLING].tolist()
    return {distinct[at]: float(weights[at]) for at in chosen if merits[at] > 0}


def like(view: View, position: int, terms: Mapping[str, float], allowed: Bools | None) -> Ranking:
    index, own = view.index, np.array([position])
    others = index.alive.copy() if allowed is None else allowed.copy()
    others[position] = False
    scores = index.kept(Scorer, True).scores(terms)
    scores /= max(scores[position], 1e-9)
    latent = index.cosines("vectors", index.vectors("vectors", own)[0])
    found = (scores > 0) | (latent >= _related(index))
    scores += latent
    by_model = None
    if view.settings.get("model"):
        embedding = index.vectors("embeddings", own)[0]
        by_model = _above_usual(index, index.cosines("embeddings", embedding))
        found |= by_model >= _RELATED_BY_MODEL
        scores += by_model * np.float32(_MODEL)
    concepts = [each for each in view.homes[position, ::-1].tolist() if each >= 0]
    return Ranking(np.maximum(scores, 1e-6) * (found & others), by_model, concepts)


def _counted(query: Query) -> dict[str, float]:
    """Only a quoted phrase can find a text by its stop words."""
    counts: dict[str, float] = {}
    for key in query.terms or map(key_of, query.required):
        counts[key] = counts.get(key, 0) + 1
    return counts


def _weighed(
    query: Query, relatives: Sequence[Relative], scorer: Scorer, language: str
) -> dict[str, float]:
    generic = generic_terms(language)
    weights = {key: n * _GENERIC if key in generic else n for key, n in _counted(query).items()}
    known = scorer.entries([*weights, *(relative.key for relative in relatives)])
    for key, weight, _, source in relatives:
        if len(known[key].positions):  # a rare relative is worth no more than a common word
            rarity = sum([known[word.term].rarity for word in source if not word.stop])
            weights[key] = weight * min(1, rarity / known[key].rarity)
    return weights


def _scale(scores: Floats, allowed: Bools | None) -> float:
    """Bring the best that is allowed to 1, and say what it was."""
    if allowed is not None:
        scores *= allowed
    peak = float(scores.max()) or 1
    scores /= peak
    return peak


def _above_usual(index: Index, cosines: Floats) -> Floats:
    """Some models find all texts alike. The mean is of whole numbers, so no order changes it."""
    if index.size >= _USUAL_FROM:
        usual = max(np.rint(cosines * 1024).sum(dtype=np.float64) / 1024 / index.size, 0)
        cosines -= np.float32(usual)
    return cosines


def _related(index: Index) -> float:
    """Few documents have few axes, on which chance gives higher cosines."""
    return max(_RELATED, 0.9 - 0.06 * index.size**0.5)


def _mean(vectors: Floats, shares: Floats) -> Floats:
    return unit(np.einsum("i,ij->j", shares, vectors))


def _pairs(index: Index, hits: Ints, terms: list[str], known: Mapping[str, Entries]) -> Floats:
    """Hits: the BM25 score of the query's neighbouring terms, as pairs in either order."""
    worth = {
        (code_of(one) + code_of(other)) % 2**64: min(known[one].rarity, known[other].rarity)
        for one, other in pairwise(terms)
        if one != other
    }
    if not worth:
        return np.zeros(len(hits), np.float32)
    texts = [index.codes_in(position, _FIRST_TOKENS) for position in hits.tolist()]
    codes = np.concatenate(texts)
    (content,) = (codes & 1 == 0).nonzero()
    sums = codes[content[1:]] + codes[content[:-1]]
    wanted = np.array(sorted(worth), np.uint64)
    places = wanted.searchsorted(sums)
    (seen,) = (wanted.take(places, mode="clip") == sums).nonzero()
    ends = np.cumsum([len(text) for text in texts])
    which = ends.searchsorted(content[seen], "right")
    whole = content[seen + 1] < ends[which]
    cells = (which * len(wanted) + places[seen])[whole]
    counts = np.bincount(cells, minlength=len(hits) * len(wanted)).reshape(len(hits), -1)
    scores: Floats = (counts / (counts + 1) * [worth[key] for key in wanted.tolist()]).sum(axis=1)
    return scores


def _affinity(view: View, hits: Ints, shares: Floats) -> Floats:
    """Concepts, and a last place for none: the share of these hits that are at home in it."""
    size = len(view.outlines) + 1
    affinity = np.bincount(view.homes[hits].ravel() % size, shares.repeat(2), size)
    affinity[-1] = 0
    return affinity


def _candidates(view: View, scores: Floats, affinity: Floats) -> Ints | None:
    """Which documents to compare, if not all: the hits so far, and the best ones' subtopic."""
    if view.size <= _ALL_COMPARED:
        return None
    if len(hits := best(view.index, scores, _CANDIDATES)) < _CANDIDATES:
        return None  # where words find few, the rest matter most
    if not (finest := affinity[:-1] * view.leaves).any():
        return hits
    return np.concatenate([hits, view.by_concept[finest.argmax()]])


def _lift(vectors: Floats, scores: Floats) -> Floats:
    """How far each hit is below its near neighbours among the first."""
    above = (scores - scores.min()).astype(np.float32)
    nearness = np.maximum(products(vectors, vectors[:_NEIGHBOURS].T.copy()), 0)
    nearness *= nearness
    nearness *= nearness
    np.fill_diagonal(nearness, 0)
    theirs = np.vecdot(nearness, above[:_NEIGHBOURS]) / (nearness.sum(axis=1) + _FAR)
    lift: Floats = np.maximum(theirs - above, 0)
    return lift
