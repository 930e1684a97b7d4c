"""The index: batches of documents as arrays that never change, but for a list of the dead.

A *code* is a term's hash, whose lowest bit marks its use as a stop word. Within a segment, a *term*
is a position among its sorted codes, and a *row* is a position among its documents.
"""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import msgspec
import numpy as np
from xxhash import xxh3_64_intdigest

from conspectus.arrays import Bools, Ints, Sparse, offsets, owners, ranges, run_starts
from conspectus.collection.store import Store
from conspectus.documents import Document
from conspectus.matrices import sparse
from conspectus.result import Memberships
from conspectus.text.corpus import BREAK, KEYWORDS, TITLE, analyse, term_codes
from conspectus.text.words import are_stop_words

# Analysing so much takes a process about 300 MB, and a query visits every segment.
MOST_ROWS = 30_000
MOST_CHARACTERS = 16_000_000
MOST_TOKENS = MOST_CHARACTERS // 6

_MOST_COUNT = 255  # by when BM25 has long stopped caring
_ZONE_END = 1  # the code of what parts a title from its text; it counts as a stop word
_OPTIONAL = ("embeddings",)
_PER_ROW = ("numbers", "keys", "vectors", *_OPTIONAL)

type Arrays = dict[str, Any]


class Postings(NamedTuple):
    starts: Ints  # terms + 1: an entry; stop words have none
    rows: Ints  # entries
    counts: Ints  # entries
    headed: Ints  # entries: how many of those uses are in the title or the keywords


def code_of(term: str) -> int:
    return xxh3_64_intdigest(term.encode()) & ~1


def keys_of(ids: Sequence[str]) -> Ints:
    """What orders documents that tie, whenever they were added."""
    return term_codes(ids)


def searchable(text: str) -> str:
    """Of the same length, with addresses broken into words, since analysis passes over them."""
    return text.replace("@", ",").replace("://", ":,,").replace("www.", "www,")


def analysed(documents: Sequence[Document], language: str) -> Arrays:
    """The documents' tokens and postings."""
    texts = (replace(d, title=searchable(d.title), text=searchable(d.text)) for d in documents)
    corpus = analyse(texts, language, whole=True)
    # Not the tokens' roles: a word that is a stop word in another language can be sought too.
    stop = np.array(are_stop_words(corpus.words, corpus.forms, language))[corpus.tokens]
    kept = corpus.roles != BREAK
    ends = corpus.zone_starts[1:]
    kept[ends[np.diff(corpus.zone_starts) > 0] - 1] = True
    uses = (corpus.token_terms * 2 + (stop | (corpus.roles == BREAK)))[kept]
    codes = np.repeat(corpus.codes & ~np.uint64(1), 2)
    codes[1::2] |= np.uint64(1)
    codes[1] = _ZONE_END
    zones = corpus.token_zones[kept]
    headed = (zones == TITLE) | (zones == KEYWORDS)
    terms = np.array(corpus.terms, object).repeat(2)
    return _inverted(codes, terms, uses, offsets(kept.view(np.int8))[corpus.starts], headed)


def _inverted(codes: Ints, terms: Any, uses: Ints, starts: Ints, headed: Bools) -> Arrays:
    """`uses` has each token's place in `codes` and `terms`, which may repeat or go unused."""
    used = np.bincount(uses, minlength=len(codes)) > 0
    distinct, examples = np.unique(codes[used], return_index=True)
    tokens = distinct.searchsorted(codes).astype(np.min_scalar_type(len(distinct)))[uses]
    content = (distinct & 1 == 0)[tokens]
    rows = owners(starts)[content]
    cells = (tokens[content].astype(np.int64) << 16 | rows) << 1 | headed[content]
    cells.sort()
    runs = run_starts(cells >> 1)
    firsts = cells[runs[:-1]] >> 1
    return {
        "codes": distinct,
        "terms": terms[used][examples].tolist(),
        "tokens": tokens,
        "token_starts": starts.astype(np.int32),
        "token_headed": np.packbits(headed),
        "lengths": np.bincount(rows, minlength=len(starts) - 1).astype(np.int32),
        "starts": offsets(np.bincount(firsts >> 16, minlength=len(distinct))).astype(np.int32),
        "rows": firsts.astype(np.uint16),
        "counts": np.minimum(np.diff(runs), _MOST_COUNT).astype(np.uint8),
        "headed": np.minimum(np.diff(offsets(cells & 1)[runs]), _MOST_COUNT).astype(np.uint8),
    }


def membership_arrays(memberships: Memberships) -> Arrays:
    return {
        "concept_starts": memberships.starts.astype(np.int32),
        "concepts": memberships.concepts.astype(np.int32),
        "fits": memberships.scores.astype(np.float32),
    }


@dataclass(eq=False)
class Segment:
    """Each array is read when it is first needed, in the caller's transaction."""

    store: Store
    number: int
    revision: int  # of its last change
    size: int  # with the dead
    tokens: int
    length: int  # the content words of the living
    dead: Ints
    _kept: dict[Any, Any] = field(default_factory=dict)
    _lock: threading.RLock = field(default_factory=threading.RLock)

    def __len__(self) -> int:
        return self.size - len(self.dead)

    def __getitem__(self, name: str) -> Any:
        if (array := self._kept.get(name)) is not None:
            return array
        return self.kept(name, self.read, name)

    def kept(self, key: Any, make: Any, *arguments: Any) -> Any:
        """What is derived from this segment alone, worked out once."""
        if key not in self._kept:
            with self._lock:
                if key not in self._kept:
                    self._kept[key] = make(*arguments)
        return self._kept[key]

    def forget(self, key: Any) -> None:
        self._kept.pop(key, None)

    def read(self, name: str) -> Any:
        """The array, without keeping it; None if it is optional, and there is none."""
        select = "SELECT type, data FROM arrays WHERE segment = ? AND name = ?"
        for kind, data in self.store.run(select, self.number, name).fetchall():
            if kind == "json":
                return msgspec.json.decode(data)
            dtype, _, width = kind.partition(" ")
            array = np.frombuffer(data, dtype)
            return array.reshape(self.size, int(width)) if width else array
        if name not in _OPTIONAL:
            raise self.store.damaged_index()
        return None

    @property
    def living(self) -> Ints:
        return np.delete(np.arange(self.size), self.dead)

    @cached_property
    def postings(self) -> Postings:
        """Of the living."""
        return self.read_postings()

    def bounds(self, codes: Ints) -> Ints:
        """Where the postings of each code start, or would."""
        places: Ints = self["codes"].searchsorted(codes)
        return self.postings.starts.take(places)

    def read_postings(self) -> Postings:
        postings = Postings(*map(self.read, Postings._fields))
        if not len(self.dead):
            return postings
        alive = np.ones(self.size, bool)
        alive[self.dead] = False
        kept = alive[postings.rows]
        return Postings(
            offsets(kept.view(np.int8))[postings.starts], *(each[kept] for each in postings[1:])
        )

    def read_counts(self) -> Sparse:
        """Terms × rows."""
        starts, rows, counts, headed = self.read_postings()
        return sparse(counts + headed.astype(np.float32), rows, starts, self.size)

    @property
    def memberships(self) -> Memberships:
        return Memberships(self["concept_starts"], self["concepts"], self["fits"])


def list_segments(store: Store, known: Sequence[Segment] = ()) -> list[Segment]:
    """Oldest first, so that document numbers rise throughout. Unchanged ones are reused."""
    stored = store.run("SELECT * FROM segments ORDER BY number")
    old = {(segment.number, segment.revision): segment for segment in known}
    return [
        old[number, revision]
        if (number, revision) in old
        else Segment(store, number, revision, size, tokens, length, np.frombuffer(dead, "<u2"))
        for number, revision, size, tokens, length, dead in stored
    ]


def save_segment(store: Store, arrays: Arrays, number: int | None = None) -> None:
    sizes = len(arrays["numbers"]), len(arrays["tokens"]), int(arrays["lengths"].sum())
    insert = "INSERT INTO segments VALUES (?, ?, ?, ?, ?, x'')"
    save_arrays(store, store.run(insert, number, 0, *sizes).lastrowid or 0, arrays)


def save_arrays(store: Store, segment: int, arrays: Arrays) -> None:
    for name, array in arrays.items():
        if isinstance(array, list):
            kind, data = "json", msgspec.json.encode(array)
        else:
            kind = " ".join([array.dtype.str, *map(str, array.shape[1:])])
            data = array.tobytes()
        store.run("REPLACE INTO arrays VALUES (?, ?, ?, ?)", segment, name, kind, data)
    store.run("UPDATE segments SET revision = ? WHERE number = ?", store.revision() + 1, segment)


def bury(store: Store, numbers: Sequence[int]) -> None:
    """Mark the documents with these numbers as dead."""
    for segment in list_segments(store) if numbers else ():
        rows = np.flatnonzero(np.isin(segment.read("numbers"), numbers))
        if len(rows):
            store.run(
                "UPDATE segments SET dead = ?, length = length - ?, revision = ? WHERE number = ?",
                np.union1d(segment.dead, rows).astype("<u2").tobytes(),
                int(segment.read("lengths")[rows].sum()),
                store.revision() + 1,
                segment.number,
            )


def tidy(store: Store) -> None:
    """Join neighbours of like size, and drop the dead where they are many.

    A document is rewritten only when its segment grows by half, so the cost for each is small.
    """
    runs: list[list[Segment]] = []
    for segment in list_segments(store):
        runs.append([segment])
        while len(runs) > 1 and _worth_joining(*runs[-2:]):
            runs[-2:] = [runs[-2] + runs[-1]]
    for run in runs:
        if len(run) > 1 or 4 * len(run[0].dead) >= run[0].size:
            living = [segment for segment in run if len(segment)]
            arrays = _joined(living) if living else None
            store.among("DELETE FROM segments WHERE number", [each.number for each in run])
            if arrays:
                save_segment(store, arrays, run[0].number)


def _worth_joining(older: list[Segment], newer: list[Segment]) -> bool:
    before, after = sum(map(len, older)), sum(map(len, newer))
    tokens = sum(each.tokens * len(each) // each.size for each in older + newer)
    return before <= 2 * after and before + after <= MOST_ROWS and tokens <= MOST_TOKENS


def _joined(parts: list[Segment]) -> Arrays:
    uses, headed, lengths, ids = [], [], [], []
    firsts = offsets(np.array([len(part["codes"]) for part in parts]))
    for part, first in zip(parts, firsts, strict=False):
        starts, living = part["token_starts"], part.living
        lengths.append(np.diff(starts)[living])
        tokens = ranges(starts[living], lengths[-1])
        uses.append(part["tokens"][tokens] + first)
        headed.append(np.unpackbits(part["token_headed"])[tokens].view(bool))
        ids += [part["ids"][row] for row in living.tolist()]
    codes, starts = np.concatenate([p["codes"] for p in parts]), offsets(np.concatenate(lengths))
    terms = np.concatenate([np.array(part["terms"], object) for part in parts])
    arrays = _inverted(codes, terms, np.concatenate(uses), starts, np.concatenate(headed))
    for name in _PER_ROW:
        if parts[0][name] is not None:
            arrays[name] = np.concatenate([part[name][part.living] for part in parts])
    memberships = Memberships.join([part.memberships.take(part.living) for part in parts])
    return arrays | membership_arrays(memberships) | {"ids": ids}
