"""Latent semantic analysis: the directions in which the collection's words vary together."""

import io
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from conspectus.arrays import Floats, Ints, Sparse, locate, owners
from conspectus.collection.segments import Segment
from conspectus.matrices import normalised, principal_axes, repeatable, tally, with_values

SCALE = 127  # the length of a stored vector is a multiple of this; see `quantised`
_RANK = 200
_SAMPLE = 10_000  # documents
_MOST_TERMS = 40_000
_DOCUMENTS_PER_AXIS = 4  # with more axes than that, each is merely one document


class Axes(NamedTuple):
    codes: Ints  # terms, sorted
    directions: Floats  # terms × axes, with each term's rarity in them

    def to_bytes(self) -> bytes:
        np.savez(buffer := io.BytesIO(), codes=self.codes, directions=self.directions)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(**np.load(io.BytesIO(data), allow_pickle=False))

    def project(self, segment: Segment) -> Ints:
        """Rows × axes. The product is sparse, so no row depends on the others."""
        places = locate(segment.read("codes"), self.codes)
        known = np.flatnonzero(places >= 0)
        weights = _damped(segment.read_counts()[known]).T.tocsr()
        return quantised(weights @ self.directions[places[known]].astype(np.float32))

    def of_terms(self, codes: Ints, weights: Floats) -> Floats:
        places = locate(codes, self.codes)
        vector: Floats = (self.directions[places] * (weights * (places >= 0))[:, None]).sum(axis=0)
        return vector


def quantised(vectors: Floats) -> Ints:
    """Each row's direction, in bytes.

    Products of these are whole numbers that float32 holds exactly, so they come out the same
    however the rows are laid out, and on any number of threads.
    """
    peaks = np.abs(vectors).max(axis=1, initial=1e-12, keepdims=True)
    return np.rint(vectors * (SCALE / peaks)).astype(np.int8)


def fit_axes(segments: Sequence[Segment]) -> Axes:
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
    common = np.argsort(-holders, kind="stable")[:_MOST_TERMS]
    kept = np.sort(common[holders[common] > 1])
    rank = min(_RANK, len(chosen) // _DOCUMENTS_PER_AXIS, len(kept))
    if rank < 2:
        return Axes(terms[:1] * 0, np.zeros((len(terms[:1]), 0), np.float16))
    matrix = tally(np.concatenate(rows), columns, (len(chosen), len(terms)), np.concatenate(counts))
    matrix = _damped(matrix[:, kept])
    rarity = np.log1p(len(chosen) / holders[kept]).astype(np.float32)
    with repeatable:
        weighed = normalised(with_values(matrix, matrix.data * rarity[matrix.indices]))
        directions, _ = principal_axes(weighed, rank)
    return Axes(terms[kept], (directions * rarity[:, None]).astype(np.float16))


def _damped(counts: Sparse) -> Sparse:
    return with_values(counts, 1 + np.log(counts.data))
