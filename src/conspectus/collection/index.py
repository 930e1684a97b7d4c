"""The segments of one revision, side by side. A *position* numbers all their rows in turn."""

import weakref
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from conspectus.arrays import Bools, Floats, Ints, offsets, ranges, run_starts
from conspectus.collection.latent import quantised
from conspectus.collection.segments import Segment

_MOST_FLOATS = 10_000_000  # larger sets of vectors stay in bytes, which is slower to multiply
# BLAS starts threads for a larger product, and on a busy machine they take 100 times as long.
_MOST_PRODUCTS = 250_000
_SCAN_GAIN = 20  # times as fast, for each token, to compare them all as to pick some out


class Found(NamedTuple):
    """The postings of some terms, one term after another."""

    sizes: list[int]  # terms: how many entries
    positions: Ints  # entries
    counts: Floats  # entries


class Index:
    """Each part is read when it is first needed, in a transaction that sees these segments."""

    def __init__(self, segments: list[Segment]) -> None:
        self.segments = segments
        self.firsts: list[int] = offsets(np.array([s.size for s in segments], int)).tolist()
        self.width = self.firsts.pop()  # positions, with the dead
        self.size = sum(map(len, segments))
        self._kept: dict[Any, Any] = {}

    def kept[T](self, make: Callable[..., T], *arguments: Any) -> T:
        """`make(index, *arguments)`, which lasts until a document is added or removed."""
        if (key := (make, *arguments)) not in self._kept:
            # With a cycle, an outdated index would hold its memory until Python looks for those.
            self._kept[key] = make(weakref.proxy(self), *arguments)
        made: T = self._kept[key]
        return made

    # Documents

    @cached_property
    def numbers(self) -> Ints:
        """Positions: the document's number. They rise."""
        return self._joined("numbers")

    @cached_property
    def ranks(self) -> Ints:
        """Positions: its place in the order of the keys."""
        ranks = np.empty(self.width, np.int64)
        ranks[self._joined("keys").argsort()] = np.arange(self.width)
        return ranks

    @cached_property
    def ids(self) -> Any:
        return np.concatenate([np.array(segment["ids"], object) for segment in self.segments])

    @cached_property
    def alive(self) -> Bools:
        alive = np.ones(self.width, bool)
        for segment, first in zip(self.segments, self.firsts, strict=True):
            alive[first + segment.dead.astype(int)] = False
        return alive

    @cached_property
    def relative_lengths(self) -> Floats:
        mean = max(sum(segment.length for segment in self.segments), 1) / self.size
        return (self._joined("lengths") / mean).astype(np.float32)

    def _joined(self, name: str) -> Ints:
        return np.concatenate([segment[name] for segment in self.segments])

    def place(self, position: int) -> tuple[Segment, int]:
        """Its segment, and its row there."""
        number = bisect_right(self.firsts, position) - 1
        return self.segments[number], position - self.firsts[number]

    # Terms

    def knows(self, codes: Sequence[int]) -> Bools:
        """Whether a document may have each term, perhaps as a stop word."""
        wanted, known = np.array(codes, np.uint64), self.kept(_vocabulary)
        held: Bools = known.take(known.searchsorted(wanted), mode="clip") == wanted
        return held

    def holders(self, codes: Sequence[int]) -> Ints:
        """How many documents have each term."""
        edges = _edges(codes)
        bounds = np.sum([segment.bounds(edges) for segment in self.segments], axis=0)
        holders: Ints = bounds[1::2] - bounds[::2]
        return holders

    def find(self, codes: Sequence[int], *, headed: bool) -> Found:
        """With `headed`, a use in the title or the keywords counts twice."""
        edges = _edges(codes)
        parts = [(segment.postings, segment.bounds(edges).tolist()) for segment in self.segments]
        cuts = [
            (postings, slice(bounds[at], bounds[at + 1]))
            for at in range(0, len(edges), 2)
            for postings, bounds in parts
        ]
        rows = [postings.rows[cut] for postings, cut in cuts]
        sizes = list(map(len, rows))
        positions = np.concatenate(rows, dtype=np.intp)
        counts = np.concatenate([postings.counts[cut] for postings, cut in cuts], dtype=np.float32)
        if headed:
            counts += np.concatenate([postings.headed[cut] for postings, cut in cuts])
        if len(parts) > 1:
            positions += np.array(self.firsts * len(codes)).repeat(sizes)
            sizes = [sum(sizes[at : at + len(parts)]) for at in range(0, len(sizes), len(parts))]
        return Found(sizes, positions, counts)

    def find_all(self, *, headed: bool) -> tuple[dict[int, int], Found]:
        """As `find`, for every term. With it goes the number of each code."""
        codes = self.kept(_vocabulary)
        parts = []
        sizes = np.zeros(len(codes), int)
        for segment in self.segments:
            lengths = np.diff(segment.postings.starts)
            terms, lengths = codes.searchsorted(segment["codes"][lengths > 0]), lengths[lengths > 0]
            parts.append((segment.postings, terms, sizes[terms], lengths))
            sizes[terms] += lengths
        starts = offsets(sizes)
        positions, counts = np.empty(starts[-1], np.intp), np.empty(starts[-1], np.float32)
        for (postings, terms, before, lengths), first in zip(parts, self.firsts, strict=True):
            places = ranges(starts[terms] + before, lengths)
            positions[places] = np.add(postings.rows, first, dtype=np.intp)
            counts[places] = np.add(postings.counts, postings.headed if headed else 0, dtype="f4")
        numbers = dict(zip(codes.tolist(), count(), strict=False))
        return numbers, Found(sizes.tolist(), positions, counts)

    def with_phrase(self, codes: Sequence[int]) -> Ints:
        """The documents with these terms in a row, be they stop words or not. Of two or more
        terms, each occurrence is listed.
        """
        wanted = np.array(codes, np.uint64)
        found = [
            _rows_with(segment, wanted) + first
            for segment, first in zip(self.segments, self.firsts, strict=True)
        ]
        positions = np.concatenate([np.zeros(0, np.intp), *found])
        return positions[self.alive[positions]]

    def codes_in(self, position: int, most: int) -> Ints:
        """The document's first tokens."""
        segment, row = self.place(position)
        start, end = segment["token_starts"][row : row + 2].tolist()
        codes: Ints = segment["codes"].take(segment["tokens"][start : min(end, start + most)])
        return codes

    # Vectors, whose name is "vectors" or "embeddings"

    def vectors(self, name: str, positions: Ints) -> Floats:
        """Each of length 1 or 0."""
        vectors, shrink = self.kept(_vectors, name)
        found: Floats = vectors.take(positions, axis=0).astype(np.float32, copy=False)
        found *= shrink.take(positions)[:, None]
        return found

    def cosines(self, name: str, direction: Floats, among: Ints | None = None) -> Floats:
        """Positions: the cosine of its vector with this one; 0 unless it is `among` those."""
        vectors, shrink = self.kept(_vectors, name)
        whole = quantised(direction[None])[0].astype(np.float32)
        if among is None:
            cosines = products(vectors, whole)
        else:
            cosines = np.zeros(self.width, np.float32)
            cosines[among] = products(vectors.take(among, axis=0), whole)
        cosines *= shrink
        cosines *= max(float(whole @ whole), 1) ** -0.5
        return cosines


def products(rows: Floats, columns: Floats) -> Floats:
    """`rows @ columns`, on one thread."""
    step = max(_MOST_PRODUCTS // max(columns.size, 1), 1)
    result = np.empty((len(rows), *columns.shape[1:]), np.float32)
    for at in range(0, len(rows), step):
        block = rows[at : at + step].astype(np.float32, copy=False)
        np.dot(block, columns, out=result[at : at + step])
    return result


def _edges(codes: Sequence[int]) -> Ints:
    """Each code, and the one after it."""
    return np.array([edge for code in codes for edge in (code, code + 1)], np.uint64)


def _vocabulary(index: Index) -> Ints:
    codes = np.concatenate([np.zeros(1, np.uint64), *(each["codes"] for each in index.segments)])
    codes &= ~np.uint64(1)
    codes.sort()
    return codes[run_starts(codes)[:-1]]


def _vectors(index: Index, name: str) -> tuple[Floats, Floats]:
    """The vectors, and what shrinks each to length 1, or to 0 if it is dead."""
    squares = np.empty(index.width, np.float32)
    for segment, first in zip(index.segments, index.firsts, strict=True):
        part = segment.read(name)
        if not first:
            kind = np.float32 if index.width * part.shape[1] <= _MOST_FLOATS else np.int8
            vectors: Any = np.empty((index.width, part.shape[1]), kind)
        rows = vectors[first : first + segment.size]
        rows[:] = part
        squares[first : first + segment.size] = np.einsum("ij,ij->i", rows, rows, dtype=np.float32)
    return vectors, index.alive / np.sqrt(np.maximum(squares, 1))


def _rows_with(segment: Segment, wanted: Ints) -> Ints:
    lows = segment["codes"].searchsorted(wanted)
    highs = segment["codes"].searchsorted(wanted | np.uint64(1), "right") - 1
    if (highs < lows).any():
        return np.zeros(0, np.intp)
    tokens, starts, postings = segment["tokens"], segment["token_starts"], segment.postings
    # Only a term that is never a stop word has all its uses in the postings.
    listed = lows[segment["codes"][highs] & 1 == 0].tolist()
    lists = sorted((postings.rows[slice(*postings.starts[t : t + 2])] for t in listed), key=len)
    if lists and len(wanted) == 1:
        return lists[0].astype(np.intp)
    rows = lists[0] if lists else np.arange(segment.size)
    for other in lists[1:3]:
        rows = rows[other.take(other.searchsorted(rows), mode="clip") == rows]
    firsts = starts.take(rows)
    lengths = np.maximum(starts[1:].take(rows) - firsts - len(wanted) + 1, 0)
    if lengths.sum() * _SCAN_GAIN < len(tokens):
        places = ranges(firsts, lengths)
    else:
        heads = tokens[: max(len(tokens) - len(wanted) + 1, 0)]
        places = np.flatnonzero((heads >= int(lows[0])) & (heads <= int(highs[0])))
    for step, (low, high) in enumerate(zip(lows.tolist(), highs.tolist(), strict=True)):
        if not len(places):
            break
        seen = tokens[step:].take(places)
        places = places[(seen >= low) & (seen <= high)]
    found: Ints = starts.searchsorted(places, "right") - 1
    return found
