"""Sparse and dense linear algebra whose results never vary."""

import threading
from contextlib import ExitStack
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csc_array, csr_array
from threadpoolctl import ThreadpoolController

from conspectus.arrays import Floats, Ints, Sparse, offsets, owners, run_starts, sizes_of

_BLOCK = 128  # rows
_SPARE_DIMENSIONS = 10  # the last few of a randomised SVD are rough


def sparse(values: Floats, columns: Ints, starts: Ints, width: int) -> Sparse:
    parts = (
        values.astype(np.float32, copy=False),
        columns.astype(np.int32, copy=False),
        starts.astype(np.int32, copy=False),
    )
    return csr_array(parts, shape=(len(starts) - 1, width))


def tally(
    rows: Ints, columns: Ints, shape: tuple[int, int], values: Floats | None = None
) -> Sparse:
    """A matrix with the sum of the values, or else the count, at each (row, column)."""
    height, width = shape
    keys = rows.astype(np.int32 if height * width < 2**31 else np.int64) * width + columns
    if values is None:
        keys.sort()
        starts = run_starts(keys)
        sums = sizes_of(starts).astype(np.float32)
    else:
        order = keys.argsort(kind="stable")
        keys = keys[order]
        starts = run_starts(keys)
        sums = np.add.reduceat(values[order], starts[:-1])
    cells = keys[starts[:-1]]
    firsts = np.arange(height + 1, dtype=keys.dtype) * width
    bounds = cells.searchsorted(firsts)
    return sparse(sums, cells - firsts[:-1].repeat(sizes_of(bounds)), bounds, width)


def with_values(matrix: Sparse, values: Floats) -> Sparse:
    return sparse(values, matrix.indices, matrix.indptr, matrix.shape[1])


def row_lengths(matrix: Sparse) -> Floats:
    squares = np.bincount(owners(matrix.indptr), matrix.data**2, minlength=matrix.shape[0])
    return np.sqrt(squares)


def normalised(matrix: Sparse, rest: Floats | float = 0.0) -> Sparse:
    """Scale each row to length 1, in place, as if it had a further part of that length."""
    lengths = np.maximum(np.hypot(row_lengths(matrix), rest), 1e-12).astype(np.float32)
    matrix.data /= lengths.repeat(sizes_of(matrix.indptr))
    return matrix


def cosines(vectors: Sparse) -> Floats:
    """Rows × rows, of unit vectors. Few are 0, so a sparse product would be slower."""
    starts = range(0, vectors.shape[0], _BLOCK)
    blocks = [vectors[start : start + _BLOCK] for start in starts] if starts[1:] else [vectors]
    return np.hstack([vectors @ block.toarray(order="F").T for block in blocks])


def leading(matrix: Sparse, most: int) -> Sparse:
    """Only the largest values of each row, the largest first."""
    rows = owners(matrix.indptr)
    order = np.lexsort((matrix.indices, -matrix.data, rows))
    kept = order[np.arange(len(order)) - matrix.indptr[rows] < most]
    starts = offsets(np.minimum(np.diff(matrix.indptr), most))
    return sparse(matrix.data[kept], matrix.indices[kept], starts, matrix.shape[1])


def indicator(groups: Ints, count: int) -> Sparse:
    """Groups × items, with a 1 for each item's group. Items of group -1 have none."""
    items = np.flatnonzero(groups >= 0)
    return tally(groups[items], items, (count, len(groups)))


def sums_by(groups: Ints, rows: Floats) -> Floats:
    """Groups × columns: the sum of each group's rows."""
    ones, steps = np.ones(len(groups), np.float32), np.arange(len(groups) + 1)
    sums: Floats = csc_array((ones, groups, steps), (groups.max() + 1, len(groups))) @ rows
    return sums


def principal_axes(matrix: Sparse, rank: int, rounds: int = 2) -> tuple[Floats, Floats]:
    """The leading right singular vectors, as columns, and their singular values.

    This is Halko, Martinsson and Tropp's randomised SVD, with a fixed seed and fixed signs.
    """
    width = min(rank + _SPARE_DIMENSIONS, *matrix.shape)
    left = np.random.default_rng(0).standard_normal((matrix.shape[0], width), np.float32)
    transposed = matrix.T
    for _ in range(rounds):
        left = matrix @ (transposed @ left)
        left = left @ _whitening(left)[0]
    right = transposed @ left
    rotation, values = _whitening(right)
    axes = right @ rotation[:, :rank]
    upright = axes.max(axis=0, initial=0) >= -axes.min(axis=0, initial=0)
    return axes * np.where(upright, 1, -1).astype(np.float32), values[:rank]


def _whitening(columns: Floats) -> tuple[Floats, Floats]:
    """What makes the columns orthonormal, and their singular values, largest first."""
    squares, rotation = np.linalg.eigh((columns.T @ columns).astype(np.float64))
    kept = np.flatnonzero(squares > 1e-6 * squares.max(initial=0))[::-1]  # the rest is rounding
    values = np.sqrt(squares[kept])
    return (rotation[:, kept] / values).astype(np.float32), values


class _OneThread:
    """Holds BLAS to one thread, whose sums come out the same on any number of cores.

    The limit is the whole process's, so it is lifted only when the last user leaves.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._limit = ExitStack()

    @cached_property
    def _controller(self) -> Any:
        return ThreadpoolController()

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit.enter_context(self._controller.limit(limits=1, user_api="blas"))
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.close()


repeatable = _OneThread()
