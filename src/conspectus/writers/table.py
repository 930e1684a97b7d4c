"""One row for each document: the user's own columns, and its concepts."""

from collections.abc import Iterable, Iterator
from itertools import filterfalse, islice, pairwise
from typing import Any, NamedTuple

from conspectus.documents import Document
from conspectus.result import Result
from conspectus.writers.shape import OTHER
from conspectus.writers.values import as_text

_ATTRIBUTES = ("id", "title", "text", "url", "keywords")
_COMMON = ("title", "year", "doi", "url", "keywords", "text")
_PLAIN = ("year", "doi")  # those of them that only fields hold
_ADDED = ("concept", "subtopic", "other_concepts")
_INSPECTED = 100  # documents that show whether their fields hold the title, text and so on


class Placement(NamedTuple):
    """Where a document belongs."""

    main: int | None  # the position of its best top-level concept
    subtopic: int | None  # and of its best subtopic within that, at the deepest level
    labels: tuple[str, str, tuple[str, ...]]  # of those two, and of its other top-level concepts


class Table:
    """The header, and rows on demand. The documents are gone through in order, never held."""

    def __init__(self, result: Result) -> None:
        self._result = result
        keys, wanted, mixed = _survey(result.documents)
        self._spellings: list[tuple[int, list[Any]]] = []
        if mixed:
            common = _common_columns(keys)
            wanted |= common.keys() & _ATTRIBUTES
            self._keys = list(dict.fromkeys([*common, *sorted(wanted), *keys]))
            self._spellings = [(at, common[n]) for at, n in enumerate(common) if n in _PLAIN]
        else:
            self._keys = [*(name for name in _ATTRIBUTES if name in wanted - keys.keys()), *keys]
        self._attributes = [(self._keys.index(name), name) for name in wanted]
        self.labels_at = self._keys.index("title") + 1 if mixed else len(self._keys)
        taken: set[str] = set()
        self.header = [_unused(str(key), taken) for key in self._keys]
        taken = {name.strip().casefold() for name in taken}
        prefix = "conspectus_" if taken.intersection(_ADDED) else ""
        self.header[self.labels_at : self.labels_at] = [_unused(prefix + n, taken) for n in _ADDED]

    def rows(self) -> Iterator[list[Any]]:
        """Each document's values as given; None where it lacks a column."""
        for document, place in zip(self._result.documents, placements(self._result), strict=True):
            row = list(map(document.fields.get, self._keys))
            for column, name in self._attributes:
                if _is_blank(row[column]):
                    row[column] = getattr(document, name) or row[column]
            for column, spellings in self._spellings:
                if _is_blank(row[column]):
                    cells = filterfalse(_is_blank, map(document.fields.get, spellings))
                    row[column] = next(cells, None)
            row[self.labels_at : self.labels_at] = place.labels
            yield row


def _survey(documents: Iterable[Document]) -> tuple[dict[Any, Any], set[str], bool]:
    """All columns, the attributes that they lack, and whether unlike sources are mixed."""
    keys: dict[Any, Any] = {}
    wanted: set[str] = set()
    homes: dict[str, set[Any]] = {"title": set(), "text": set()}  # the columns that hold them
    seen: set[int] = set()
    for position, document in enumerate(documents):
        if (shape := hash(tuple(document.fields))) not in seen:
            seen.add(shape)
            keys |= dict.fromkeys(document.fields)
            for name, found in homes.items():
                found.update(islice(_holding(document, getattr(document, name)), 1))
        if not document.fields or position < _INSPECTED:
            wanted.update(n for n in _ATTRIBUTES if n not in wanted and _lacks(document, n))
    return keys, wanted, any(len(found) > 1 for found in homes.values())


def _holding(document: Document, text: str) -> Iterator[Any]:
    return (key for key, cell in document.fields.items() if text and as_text(cell) == text)


def _common_columns(keys: dict[Any, Any]) -> dict[str, list[Any]]:
    """Those that come first when sources are mixed, with the sources' spellings of each."""
    spelled = {name: [key for key in keys if str(key).casefold() == name] for name in _COMMON}
    return {name: own for name, own in spelled.items() if own or name not in _PLAIN}


def _is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell)


def _lacks(document: Document, name: str) -> bool:
    """Whether a row of its fields alone would lose this attribute."""
    if not (value := getattr(document, name)):
        return False
    cells = [as_text(cell) for cell in document.fields.values()]
    if name == "keywords":
        return not any(value[0] in cell for cell in cells)
    start = as_text(value).strip().partition("\n\n")[0]  # a text may join several columns
    return not any(cell.strip().startswith(start) for cell in cells)


def _unused(name: str, taken: set[str]) -> str:
    free, number = name, 1
    while free in taken:
        number += 1
        free = f"{name}_{number}"
    taken.add(free)
    return free


def placements(result: Result) -> Iterator[Placement]:
    """Each document's placement, in input order."""
    entries = memoryview(result.memberships.concepts)  # gives Python's numbers, and copies nothing
    known: dict[tuple[int, ...], Placement] = {}
    for start, end in pairwise(memoryview(result.memberships.starts)):
        concepts = tuple(entries[start:end])
        if concepts not in known:
            known[concepts] = _placement(result, concepts)
        yield known[concepts]


def _placement(result: Result, concepts: tuple[int, ...]) -> Placement:
    outlines = result.outlines
    top = [concept for concept in concepts if outlines[concept].parent is None]
    if not top:
        return Placement(None, None, (OTHER, "", ()))
    path = [top[0]]
    while below := [c for c in concepts if outlines[c].parent == outlines[path[-1]].id]:
        path.append(below[0])
    subtopic = " › ".join(outlines[concept].label for concept in path[1:])
    others = tuple(outlines[concept].label for concept in top[1:])
    return Placement(
        top[0], path[-1] if path[1:] else None, (outlines[top[0]].label, subtopic, others)
    )
