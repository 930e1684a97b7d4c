"""Which of the documents that are offered are new, known or in conflict, and under which ids."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sized
from dataclasses import dataclass, field
from itertools import batched, chain, islice
from typing import Any, NamedTuple

from conspectus.collection import rows
from conspectus.collection.papers import Paper, joined, papers_in, sources_of
from conspectus.collection.store import Store
from conspectus.documents import Document
from conspectus.errors import ConspectusError, warn
from conspectus.readers import Scan, as_documents, merging
from conspectus.settings import Progress

_BATCH = 5_000
_ID_LENGTH = 16  # hexadecimal digits of a fingerprint


class Added(NamedTuple):
    """What became of the documents that were offered."""

    added: int
    replaced: int
    unchanged: int
    merged: int = 0  # with a record of the same paper


class _Row(NamedTuple):
    number: int
    id: str
    fingerprint: bytes
    fields: str


_COLUMNS = ", ".join(_Row._fields)


@dataclass
class Admission:
    """One call of `add`. The documents that it stores are numbered after `last`."""

    store: Store
    replace: bool
    merge: bool
    source: str | None
    last: int
    counts: Counter[str] = field(default_factory=Counter)
    dropped: list[int] = field(default_factory=list)  # the numbers of replaced documents
    _copies: Counter[bytes] = field(default_factory=Counter)
    _fuller: dict[int, Document] = field(default_factory=dict)  # merged papers, by their old number

    def admit(self, documents: Iterable[Document], progress: Progress) -> Added:
        total = len(documents) if isinstance(documents, Sized) else 0
        done = 0
        for batch in batched(documents, _BATCH, strict=False):
            for document, paper in zip(batch, papers_in(batch), strict=True):
                self.counts[self._admit(document, paper)] += 1
            progress("storing", done := done + len(batch), total)
        fuller = self._fuller
        for (number, document), paper in zip(
            fuller.items(), papers_in(fuller.values()), strict=True
        ):
            self._drop(number)
            self._insert(document.id or "", rows.packed(document), paper)
        if fuller:
            warn(
                f"Merged {len(fuller):,} paper{'s' * (len(fuller) > 1)} that the collection had "
                "already, by DOI or by title and year."
            )
        return Added(*map(self.counts.__getitem__, Added._fields))

    def _admit(self, document: Document, paper: Paper | None) -> str:
        """What becomes of it, as a field of `Added`."""
        packed = rows.packed(document)
        fingerprint = packed[0]
        id = self._digest_id(fingerprint) if document.id is None else rows.well_formed(document.id)
        old = self._namesake(id, fingerprint) if self.last else None
        if old and old.fingerprint == fingerprint:
            return "unchanged"
        twin = self._same_paper(paper) if self.merge and self.last and paper else None
        if self.replace:
            if old := old or twin:
                self._drop(old.number)
        elif twin and (outcome := self._merge(twin, rows.unpacked(id, *packed[1:]), old)):
            return outcome
        elif old:
            raise ConspectusError(
                "conflict",
                f"{self.store.path} has a different document with the id {id!r:.80}, so nothing "
                "was added. Use --replace (replace=True) to overwrite it, or --prefix to keep "
                "both.",
            )
        self._insert(old.id if old and old is twin else id, packed, paper)
        return "replaced" if old else "added"

    def _merge(self, twin: _Row, new: Document, namesake: _Row | None) -> str | None:
        """None where the record is no other catalogue's, but the stored one with a change."""
        old = self._fuller.get(twin.number) or rows.fetch(self.store, [twin.number])[twin.number]
        file = self.store.value("SELECT source FROM papers WHERE document = ?", twin.number)
        before, now = sources_of(old, file), sources_of(new, self.source)
        if namesake and set(now) <= set(before) and merging.SOURCES not in old.fields:
            return None
        if (whole := joined(old, new, before + now)) is None:
            return "unchanged"
        if namesake and set(now) <= set(before):
            return None
        self._fuller[twin.number] = whole
        return "merged"

    def _drop(self, number: int) -> None:
        self.store.run("DELETE FROM documents WHERE number = ?", number)
        self.dropped.append(number)

    def _digest_id(self, fingerprint: bytes) -> str:
        self._copies[fingerprint] += 1
        id, copy = fingerprint.hex()[:_ID_LENGTH], self._copies[fingerprint]
        return id if copy == 1 else f"{id}-{copy}"

    def _namesake(self, id: str, fingerprint: bytes) -> _Row | None:
        """The stored row with that id, or the same row as read with or without a file's name."""
        select = f"SELECT {_COLUMNS} FROM documents WHERE +number <= ? AND"
        if row := self.store.run(f"{select} id = ?", self.last, id).fetchone():
            return _Row(*row)
        twins = self.store.run(f"{select} fingerprint = ? LIMIT 10", self.last, fingerprint)
        own = id.rpartition(":")[2]
        for twin in map(_Row._make, twins.fetchall()):
            if twin.id.rpartition(":")[2] == own and own in twin.fields:
                return twin
        return None

    def _same_paper(self, paper: Paper) -> _Row | None:
        """Two DOIs are two papers, whatever their titles."""
        row = self.store.run(
            f"SELECT {_COLUMNS} FROM papers JOIN documents ON number = document "
            "WHERE +document <= ? AND (doi = ? OR title = ? AND (doi IS NULL OR ?)) LIMIT 1",
            self.last,
            *paper,
            paper.doi is None,
        ).fetchone()
        return _Row(*row) if row else None

    def _insert(self, id: str, packed: tuple[bytes, str, str], paper: Paper | None) -> None:
        cursor = self.store.run(
            "INSERT OR IGNORE INTO documents VALUES (NULL, ?, ?, ?, ?)", id, *packed
        )
        if not cursor.rowcount:
            raise ConspectusError(
                "duplicate_id",
                f"Two of the documents have the id {id!r:.80}, so nothing was added. "
                "Give each its own id, or leave the ids out.",
            )
        if paper:
            self.store.run(
                "INSERT INTO papers VALUES (?, ?, ?, ?)", cursor.lastrowid, *paper, self.source
            )


def offered(documents: Any) -> Iterable[Document]:
    """The documents, checked. Those of a scan, or a stream of them, are never all in memory."""
    if isinstance(documents, Scan):
        return documents
    if isinstance(documents, Iterator):
        first = list(islice(documents, 1))
        documents = chain(first, documents)
        if first and isinstance(first[0], Document | str):  # no columns have to be chosen
            parts = batched(documents, _BATCH, strict=False)
            return chain.from_iterable(map(as_documents, parts))
    return as_documents(documents)
