"""One row for each document: the user's own columns, then its concepts."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from conspectus.documents import Document
from conspectus.result import Result
from conspectus.writers.shape import OTHER
from conspectus.writers.values import as_text

_ATTRIBUTES = ("id", "title", "text", "url", "keywords")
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
        keys: dict[Any, Any] = {}
        wanted: set[str] = set()
        for position, document in enumerate(result.documents):
            if not document.fields.keys() <= keys.keys():
                keys |= dict.fromkeys(document.fields)
            if not document.fields or position < _INSPECTED:
                wanted.update(
                    name for name in _ATTRIBUTES if name not in wanted and _lacks(document, name)
                )
        extra = [name for name in _ATTRIBUTES if name in wanted and name not in keys]
        self._keys = [*extra, *keys]
        self._attributes = [(self._keys.index(name), name) for name in wanted]
        self.header: list[str] = []
        taken: set[str] = set()
        for key in self._keys:
            self.header.append(_unused(str(key), taken))
        taken = {name.strip().casefold() for name in taken}
        prefix = "conspectus_" if taken.intersection(_ADDED) else ""
        self.header += [_unused(prefix + name, taken) for name in _ADDED]

    def rows(self) -> Iterator[list[Any]]:
        """Each document's values as given; None where it lacks a column."""
        for document, place in zip(self._result.documents, placements(self._result), strict=True):
            row = [*map(document.fields.get, self._keys), *place.labels]
            for column, name in self._attributes:
                if row[column] is None:
                    row[column] = getattr(document, name) or None
            yield row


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
