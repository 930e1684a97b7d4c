"""Array types, and the few array idioms that several stages share."""

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from scipy.sparse import csr_array

type Ints = NDArray[np.integer[Any]]
type Floats = NDArray[np.floating[Any]]
type Bools = NDArray[np.bool_]
type Sparse = csr_array[Any, tuple[int, int]]


def offsets(lengths: Ints) -> Ints:
    """Where each run starts, and then where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


def owners(starts: Ints) -> Ints:
    """For each item, the number of its run. The inverse of `offsets`."""
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), starts[1:] - starts[:-1])


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each pair, joined."""
    ends = offsets(lengths)
    return np.repeat(starts - ends[:-1], lengths) + np.arange(ends[-1])


def unit_rows(vectors: Floats) -> Floats:
    """Each row scaled to length 1. Rows of zeros stay so."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    scaled: Floats = vectors / np.maximum(lengths, 1e-12)[:, None]
    return scaled


def run_starts(ordered: Ints) -> Ints:
    """Where each run of equal values starts, and then where the last one ends."""
    edges = np.ones(len(ordered) + 1, bool)
    np.not_equal(ordered[1:], ordered[:-1], out=edges[1:-1])
    return np.flatnonzero(edges)


def locate(keys: Ints, ordered: Ints) -> Ints:
    """Each key's position in the sorted array, or -1."""
    if not len(ordered):
        return np.full(len(keys), -1)
    positions = np.minimum(np.searchsorted(ordered, keys), len(ordered) - 1)
    return np.where(ordered[positions] == keys, positions, -1)


def best_first(scores: Floats, most: int) -> Ints:
    """The positions of the highest positive scores. Ties go to the earlier."""
    positive = np.flatnonzero(scores > 0)
    if len(positive) > 4 * most:
        positive = positive[scores[positive] >= np.partition(scores[positive], -most)[-most]]
    return positive[np.argsort(-scores[positive], kind="stable")[:most]]


def padded(values: Ints, last: int) -> Ints:
    """With one more value at the end, which position -1 then finds."""
    return np.concatenate([values, np.full(1, last, values.dtype)])
