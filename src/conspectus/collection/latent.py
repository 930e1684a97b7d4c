"""The axes on which documents are compared where they share no word.

Most come from latent semantic analysis: they are the directions in which the collection's own words
vary together. For English, the rest come from the word vectors of WordNet's glosses.
"""

import io
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from conspectus.arrays import Floats, Ints, Sparse, locate, owners, unit_rows
from conspectus.collection.segments import Segment, code_of
from conspectus.knowledge.wordnet import wordnet
from conspectus.matrices import normalised, principal_axes, repeatable, tally, with_values

SCALE = 127  # the length of a stored vector is a multiple of this; see `quantised`
_RANK = 192
_GLOSS_RANK = 64
_GLOSS_SHARE = 0.55  # of the length that the collection's own axes give a document
_SAMPLE = 10_000  # documents
_MOST_TERMS = 40_000
_FEWEST_AXES = 4  # on fewer, unrelated documents coincide
_DOCUMENTS_PER_AXIS = 4  # with more axes than that, each is merely one document


class Axes(NamedTuple):
    codes: Ints  # terms, sorted
    directions: Ints  # terms × axes, with each term's rarity in them; only proportions matter
    own: Ints  # one number: how many of the axes are the collection's own, which come first

    def to_bytes(self) -> bytes:
        np.savez(buffer := io.BytesIO(), allow_pickle=False, **self._asdict())
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        codes, directions, own = np.load(io.BytesIO(data), allow_pickle=False).values()
        return cls(codes, directions, own)

    def project(self, segment: Segment) -> Ints:
        """Rows × axes. The product is sparse, so no row depends on the others."""
        places = locate(segment.read("codes"), self.codes)
        known = np.flatnonzero(places >= 0)
        weights = _damped(segment.read_counts()[known]).T.tocsr()
        return quantised(weights @ self.directions[places[known]].astype(np.float32))

    def direction(self, weights: Mapping[str, float]) -> Floats:
        """The unit vector of a text with these terms."""
        places = locate(np.fromiter(map(code_of, weights), np.uint64, len(weights)), self.codes)
        factors = np.fromiter(weights.values(), np.float32, len(weights))
        rows = self.directions.take(places[places >= 0], axis=0)
        return unit(np.einsum("i,ij->j", factors[places >= 0], rows.astype(np.float32)))

    def without_wordnet(self, vector: Floats) -> Floats:
        return vector * (np.arange(len(vector)) < self.own)


def unit(vector: Floats) -> Floats:
    return vector / max(float(vector @ vector) ** 0.5, 1e-12)


def quantised(vectors: Floats) -> Ints:
    """Each row's direction, in bytes.

    Products of these are whole numbers that float32 holds exactly, so they come out the same
    however the rows are laid out, and on any number of threads.
    """
    peaks = np.abs(vectors).max(axis=1, initial=1e-12, keepdims=True)
    return np.rint(vectors * (SCALE / peaks)).astype(np.int8)


def fit_axes(segments: Sequence[Segment], language: str) -> Axes:
    """From the documents with the lowest keys, whatever segments they are in."""
    keys = [segment.read("keys")[segment.living] for segment in segments]
    chosen = np.sort(np.concatenate(keys))[:_SAMPLE]
    rows, codes, counts = [], [], []
    for segment in segments:
        matrix = segment.read_counts()
        places = locate(segment.read("keys"), chosen)[matrix.indices]
        rows.append(places[places >= 0])
        codes.append(segment.read("codes")[owners(matrix.indptr)[places >= 0]])
        counts.append(matrix.data[places >= 0])
    terms, columns, holders = np.unique(
        np.concatenate(codes), return_inverse=True, return_counts=True
    )
    kept = np.sort(np.argsort(-holders, kind="stable")[:_MOST_TERMS])
    matrix = tally(np.concatenate(rows), columns, (len(chosen), len(terms)), np.concatenate(counts))
    matrix, terms, holders = _damped(matrix.T.tocsr()[kept].T.tocsr()), terms[kept], holders[kept]
    rarity = np.log1p(len(chosen) / holders).astype(np.float32)
    weighed = normalised(with_values(matrix, matrix.data * rarity[matrix.indices]))
    shared = np.flatnonzero(holders > 1)
    rank = min(_RANK, len(chosen) // _DOCUMENTS_PER_AXIS, len(shared))
    own = np.zeros((len(terms), 0), np.float32)
    with repeatable:
        if rank >= _FEWEST_AXES:
            found, _ = principal_axes(weighed.T.tocsr()[shared].T.tocsr(), rank)
            own = np.zeros((len(terms), found.shape[1]), np.float32)
            own[shared] = found
        directions = own
        if language == "en":
            directions = np.hstack([own, _from_glosses(_spelled(terms, segments), weighed, own)])
    directions *= rarity[:, None]
    directions *= np.iinfo(np.int16).max / np.abs(directions).max(initial=1e-9)
    return Axes(terms, np.rint(directions).astype(np.int16), np.array(own.shape[1]))


def _spelled(codes: Ints, segments: Sequence[Segment]) -> list[str]:
    terms = np.full(len(codes), "", object)
    for segment in segments:
        places = locate(codes, segment.read("codes"))
        if len(new := np.flatnonzero((places >= 0) & (terms == ""))):
            terms[new] = np.array(segment.read("terms"), object)[places[new]]
    return list(terms)


def gloss_vectors(terms: Sequence[str]) -> Floats:
    """Terms × WordNet's dimensions; 0 for a term that it lacks."""
    stems = wordnet().find_stems(terms)
    vectors = wordnet().vectors(stems)
    vectors[stems < 0] = 0
    return vectors


def _from_glosses(terms: list[str], weighed: Sparse, own: Floats) -> Floats:
    """Terms × axes: the directions of WordNet's space in which these documents differ most."""
    vectors = unit_rows(gloss_vectors(terms))
    documents = weighed @ vectors
    # The first axis is what all the documents have in common. The identity fills in for too few.
    _, axes = np.linalg.eigh(documents.T @ documents + np.eye(vectors.shape[1]) * 1e-3)
    axes = axes[:, -_GLOSS_RANK - 1 : -1].astype(np.float32)
    length = np.linalg.norm(weighed @ own) if own.size else 1
    scale = _GLOSS_SHARE * length / max(float(np.linalg.norm(documents @ axes)), 1e-3)
    directions: Floats = vectors @ axes * np.float32(scale)
    return directions


def _damped(counts: Sparse) -> Sparse:
    return with_values(counts, 1 + np.log(counts.data))
