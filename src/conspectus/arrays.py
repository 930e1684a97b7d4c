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


def offsets(lengths: Ints | Bools) -> Ints:
    """Where each run starts, and then where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, dtype=np.int64, out=starts[1:])
    return starts


def sizes_of(starts: Ints) -> Ints:
    """The length of each run: `np.diff`, whose own overhead outweighs the work on small arrays."""
    return starts[1:] - starts[:-1]


def owners(starts: Ints) -> Ints:
    """For each item, the number of its run. The inverse of `offsets`."""
    return np.arange(len(starts) - 1, dtype=np.int32).repeat(sizes_of(starts))


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each pair, joined."""
    ends = offsets(lengths)
    return (starts - ends[:-1]).repeat(lengths) + np.arange(ends[-1])


def unit_rows(vectors: Floats) -> Floats:
    """Each row scaled to length 1. Rows of zeros stay so."""
    lengths = np.sqrt(np.vecdot(vectors, vectors))
    scaled: Floats = vectors / np.maximum(lengths, 1e-12)[:, None]
    return scaled


def run_starts(ordered: Ints) -> Ints:
    """Where each run of equal values starts, and then where the last one ends."""
    edges = np.empty(len(ordered) + 1, bool)
    edges[0] = edges[-1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=edges[1:-1])
    return edges.nonzero()[0]


def locate(keys: Ints, ordered: Ints) -> Ints:
    """Each key's position in the sorted array, or -1."""
    if not len(ordered):
        return np.full(keys.shape, -1)
    positions = ordered.searchsorted(keys)
    positions[ordered.take(positions, mode="clip") != keys] = -1
    return positions


def best_first(scores: Floats, most: int) -> Ints:
    """The positions of the highest positive scores. Ties go to the earlier."""
    positive = (scores > 0).nonzero()[0]
    if len(positive) > 8 * most:
        positive = positive[scores[positive] >= np.partition(scores[positive], -most)[-most]]
    return positive[(-scores[positive]).argsort(kind="stable")[:most]]


def padded(values: Ints, last: int) -> Ints:
    """With one more value at the end, which position -1 then finds."""
    return np.concatenate([values, np.array([last], values.dtype)])
