"""The vector space: which terms and phrases count, and how much.

A *feature* is a term or phrase that is looked for in documents. Each has a dimension of its own,
and may share further dimensions with its synonyms and other relatives.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from conspectus.arrays import Floats, Ints, Sparse, locate, offsets, run_starts
from conspectus.matrices import normalised, sparse, tally
from conspectus.text.corpus import CONTENT, KEYWORDS, TITLE, WEAK, Corpus
from conspectus.text.phrases import LONGEST_PHRASE, extend_codes, phrase_codes

SUMMARY_TERMS = 8  # a document's summary is its weightiest terms


class Links(NamedTuple):
    """Features that share dimensions."""

    sequences: Ints  # links × LONGEST_PHRASE: the feature
    dimensions: Ints  # links: equal for those that share one
    weights: Floats  # links


class Occurrences(NamedTuple):
    positions: Ints  # the first token
    lengths: Ints
    features: Ints


@dataclass(frozen=True, eq=False)
class Space:
    codes: Ints  # features, sorted
    beginnings: Ints  # the sorted codes of what a longer feature starts with
    mapping: Sparse  # features × dimensions; a feature's own dimension has its number
    weighting: str
    title_weight: int  # for keywords too
    novelty: float = 0.0  # the weight of a term that is no feature, in a document's length

    def occurrences(self, corpus: Corpus) -> Occurrences:
        features: Ints = locate(corpus.codes, self.codes).astype(np.int32)[corpus.token_terms]
        usable = corpus.roles >= WEAK
        singles = np.flatnonzero(usable & (features >= 0))
        found = [(singles, np.ones(len(singles), np.int8), features[singles])]
        begins = (locate(corpus.codes, self.beginnings) >= 0)[corpus.token_terms]
        positions = np.flatnonzero(begins & (corpus.roles > 0))
        codes = corpus.codes[corpus.token_terms[positions]]
        for step in range(1, LONGEST_PHRASE):
            if not len(positions):
                break
            # No feature holds a break, and every document ends with one.
            codes = extend_codes(codes, corpus.codes[corpus.token_terms[positions + step]])
            features = locate(codes, self.codes)
            hits = np.flatnonzero(features >= 0)
            found.append((positions[hits], np.full(len(hits), step + 1, np.int8), features[hits]))
            goes_on = locate(codes, self.beginnings) >= 0
            positions, codes = positions[goes_on], codes[goes_on]
        return Occurrences(*map(np.concatenate, zip(*found, strict=True)))

    def frequencies(self, corpus: Corpus) -> Sparse:
        """Documents × features."""
        positions, _, features = self.occurrences(corpus)
        if self.title_weight > 1:
            zones = corpus.token_zones[positions]
            again = np.flatnonzero((zones == TITLE) | (zones == KEYWORDS))
            again = again.repeat(self.title_weight - 1)
            positions = np.append(positions, positions[again])
            features = np.append(features, features[again])
        counts = tally(corpus.token_documents[positions], features, (len(corpus), len(self.codes)))
        if self.weighting != "tf":
            counts.data = 1 + np.log(counts.data) * (self.weighting == "tfidf")
        return counts

    def vectors(self, corpus: Corpus) -> Sparse:
        """Documents × dimensions, each of length 1, less what its unknown terms make up."""
        vectors = self.frequencies(corpus) @ self.mapping
        if not self.novelty:
            return normalised(vectors)
        unknown = (locate(corpus.codes, self.codes) < 0)[corpus.token_terms]
        holders = corpus.token_documents[unknown & (corpus.roles == CONTENT)]
        counts = np.bincount(holders, minlength=len(corpus))
        return normalised(vectors, self.novelty * np.sqrt(counts))

    def dimensions(self, sequences: Ints) -> Ints:
        """The own dimension of each term or phrase, or -1."""
        return locate(phrase_codes(sequences)[:, -1], self.codes)


def build_space(
    corpus: Corpus,
    sequences: Ints,
    weights: Floats,
    links: Sequence[Links],
    *,
    weighting: str,
    title_weight: int,
    least: int,
    whole: bool,
) -> tuple[Space, Sparse]:
    """The space of these features and links, and the corpus's vectors in it.

    A feature that is listed twice has its first weight. A dimension needs `least` documents.
    `whole` says that the features are all of the corpus's terms, and not a chosen few.
    """
    prefixes = phrase_codes(np.concatenate([sequences, *(link.sequences for link in links)]))
    codes, firsts, features = np.unique(prefixes[:, -1], return_index=True, return_inverse=True)
    beginnings = np.sort(prefixes[prefixes != prefixes[:, -1:]])
    beginnings = beginnings[run_starts(beginnings)[:-1]]

    rows, columns = [np.arange(len(codes))], [np.arange(len(codes))]
    values = [np.append(weights, np.zeros(len(features) - len(weights)))[firsts]]
    width, done = len(codes), len(sequences)
    for link in links:
        shared, dimensions = np.unique(link.dimensions, return_inverse=True)
        rows.append(features[done : done + len(dimensions)])
        columns.append(width + dimensions)
        values.append(link.weights)
        width, done = width + len(shared), done + len(dimensions)
    shape = (len(codes), width)
    mapping = tally(np.concatenate(rows), np.concatenate(columns), shape, np.concatenate(values))

    frequencies = Space(codes, beginnings, mapping, weighting, title_weight).frequencies(corpus)
    vectors = frequencies @ mapping
    holders = np.bincount(vectors.indices, minlength=width)
    rarity = np.log1p(len(corpus) / np.maximum(holders, 1)) if weighting == "tfidf" else 1.0
    scale = (rarity * (holders >= least)).astype(np.float32)
    # A later document must not seem to be all about the one word of it that is known.
    novelty = float(np.max(rarity, initial=0)) if whole and least == 1 else 0.0
    space = Space(codes, beginnings, _scaled(mapping, scale), weighting, title_weight, novelty)
    return space, normalised(_scaled(vectors, scale))


def _scaled(matrix: Sparse, scale: Floats) -> Sparse:
    """Each column times its scale. It may change the matrix."""
    values = matrix.data * scale[matrix.indices]
    kept = values > 0
    if kept.all():
        matrix.data = values
        return matrix
    return sparse(values[kept], matrix.indices[kept], offsets(kept)[matrix.indptr], matrix.shape[1])
