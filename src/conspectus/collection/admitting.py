"""Which of the documents that are offered are new, known or in conflict, and under which ids."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sized
from dataclasses import dataclass, field
from itertools import batched, chain, islice
from typing import Any, NamedTuple

from xxhash import xxh3_64_digest

from conspectus.collection import rows
from conspectus.collection.store import Store
from conspectus.documents import Document
from conspectus.errors import ConspectusError, warn
from conspectus.readers import Scan, as_documents, merging, names
from conspectus.settings import Progress

_BATCH = 5_000
_ID_LENGTH = 16  # hexadecimal digits of a fingerprint


class Added(NamedTuple):
    """What became of the documents that were offered."""

    added: int
    replaced: int
    unchanged: int


class _Paper(NamedTuple):
    doi: str | None
    title: bytes | None  # a digest of its title and year


@dataclass
class Admission:
    """One call of `add`. The documents that it stores are numbered after `last`."""

    store: Store
    replace: bool
    merge: bool
    last: int
    counts: Counter[str] = field(default_factory=Counter)
    dropped: list[int] = field(default_factory=list)  # the numbers of replaced documents
    _copies: Counter[bytes] = field(default_factory=Counter)

    def admit(self, documents: Iterable[Document], progress: Progress) -> Added:
        total = len(documents) if isinstance(documents, Sized) else 0
        done = 0
        for batch in batched(documents, _BATCH, strict=False):
            for document, paper in zip(batch, _papers(batch), strict=True):
                self.counts[self._admit(document, paper)] += 1
            progress("storing", done := done + len(batch), total)
        if known := self.counts["known"]:
            warn(
                f"Left out {known:,} paper{'s' * (known > 1)} that the collection has already, "
                "by DOI or by title and year. To take the new records instead, use --replace."
            )
        return Added(self.counts["added"], self.counts["replaced"], self.counts["same"] + known)

    def _admit(self, document: Document, paper: _Paper | None) -> str:
        fingerprint, fields, wording = rows.packed(document)
        id = self._digest_id(fingerprint) if document.id is None else rows.well_formed(document.id)
        old = self._namesake(id, fingerprint) if self.last else None
        if old and old[2] == fingerprint:
            return "same"
        if old and not self.replace:
            # Merging across files changes a record, so the same file may come back looking new.
            merged = any(f'"{merging.SOURCES}":' in each for each in (fields, old[3]))
            if merged and paper and self._same_paper(paper):
                return "known"
            raise ConspectusError(
                "conflict",
                f"{self.store.path} has a different document with the id {id!r:.80}, so nothing "
                "was added. Use --replace (replace=True) to overwrite it, or --prefix to keep both.",
            )
        if not old and self.merge and self.last and paper and (old := self._same_paper(paper)):
            if not self.replace:
                return "known"
            id = old[1]
        if old:
            self.store.run("DELETE FROM documents WHERE number = ?", old[0])
            self.dropped.append(old[0])
        self._insert(id, fingerprint, fields, wording, paper)
        return "replaced" if old else "added"

    def _digest_id(self, fingerprint: bytes) -> str:
        self._copies[fingerprint] += 1
        id, copy = fingerprint.hex()[:_ID_LENGTH], self._copies[fingerprint]
        return id if copy == 1 else f"{id}-{copy}"

    def _namesake(self, id: str, fingerprint: bytes) -> Any:
        """The stored row with that id, or the same row as read with or without a file's name."""
        select = "SELECT number, id, fingerprint, fields FROM documents WHERE number <= ? AND"
        if row := self.store.run(f"{select} id = ?", self.last, id).fetchone():
            return row
        twins = self.store.run(f"{select} fingerprint = ? LIMIT 10", self.last, fingerprint)
        own = id.rpartition(":")[2]
        return next(
            (row for row in twins.fetchall() if row[1].rpartition(":")[2] == own and own in row[3]),
            None,
        )

    def _same_paper(self, paper: _Paper) -> Any:
        """Two DOIs are two papers, whatever their titles."""
        return self.store.run(
            "SELECT number, id FROM papers JOIN documents ON number = document "
            "WHERE +document <= ? AND (doi = ? OR title = ? AND (doi IS NULL OR ?)) LIMIT 1",
            self.last,
            *paper,
            paper.doi is None,
        ).fetchone()

    def _insert(
        self, id: str, fingerprint: bytes, fields: str, wording: str, paper: _Paper | None
    ) -> None:
        cursor = self.store.run(
            "INSERT OR IGNORE INTO documents VALUES (NULL, ?, ?, ?, ?)",
            *(id, fingerprint, fields, wording),
        )
        if not cursor.rowcount:
            raise ConspectusError(
                "duplicate_id",
                f"Two of the documents have the id {id!r:.80}, so nothing was added. "
                "Give each its own id, or leave the ids out.",
            )
        if paper:
            self.store.run("INSERT INTO papers VALUES (?, ?, ?)", cursor.lastrowid, *paper)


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


def _papers(documents: Iterable[Document]) -> Iterator[_Paper | None]:
    """What identifies each document that comes from a catalogue of papers."""
    layouts: dict[tuple[str, ...], tuple[tuple[str, ...], tuple[str, ...]] | None] = {}
    for document in documents:
        if (layout := tuple(document.fields)) not in layouts:
            found = names.Names(map(str, layout))
            columns = found.among(names.DOI), found.among(names.YEAR)
            layouts[layout] = columns if found.among(merging.SIGNS_OF_PAPERS) else None
        if (known := layouts[layout]) is None:
            yield None
            continue
        doi = rows.well_formed(merging._normal_doi(merging._field(document, known[0])))
        year = names.year_in(merging._field(document, known[1]))
        key = year and merging._title_key(document, year)
        title = xxh3_64_digest(" ".join(key).encode()) if key else None
        yield _Paper(doi or None, title) if doi or title else None
