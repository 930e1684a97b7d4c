"""Documents from records, a column at a time, which is several times as fast as row by row."""

from collections import deque
from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Any

from conspectus.documents import Document
from conspectus.errors import ConspectusError
from conspectus.readers.columns import Columns
from conspectus.readers.values import Record, dig, first_of, keywords_of, text_of

_NO_ABSTRACT = "[No abstract available]"  # Scopus


def build(records: Sequence[Record], columns: Columns) -> list[Document]:
    """One document for each record, which becomes its `fields`."""
    columns = columns.widened(records)
    texts = _texts(records, columns.text, join=bool(columns.choice.text))
    if _NO_ABSTRACT in texts:
        texts = ["" if text == _NO_ABSTRACT else text for text in texts]
    documents = list(map(object.__new__, repeat(Document, len(records))))
    _fill(documents, "id", _firsts(records, columns.id))
    _fill(documents, "title", _texts(records, columns.title))
    _fill(documents, "text", texts)
    _fill(documents, "url", _firsts(records, columns.url))
    _fill(documents, "fields", records)
    _fill(documents, "keywords", _keywords(records, columns.keywords))
    return documents


def set_ids(documents: Sequence[Document], ids: Iterable[str | None]) -> None:
    """Change documents that no caller has seen yet."""
    _fill(documents, "id", ids)


def repeated(ids: Sequence[str | None]) -> str | None:
    """The first id that occurs twice."""
    if len(set(ids) - {None}) == len(ids) - ids.count(None):
        return None
    seen: set[str] = set()
    for id in filter(None, ids):
        if id in seen:
            return id
        seen.add(id)
    return None


def duplicate(id: str, source: str, advice: str) -> ConspectusError:
    return ConspectusError("duplicate_id", f"The id {id!r:.80} repeats in {source}. {advice}.")


def _fill(documents: Sequence[Document], slot: str, values: Iterable[Any]) -> None:
    deque(map(getattr(Document, slot).__set__, documents, values, strict=False), maxlen=0)


def _cells(records: Sequence[Record], name: str) -> list[Any]:
    if "." in name:
        return [dig(record, name) for record in records]
    return [record.get(name) for record in records]


def _strings(records: Sequence[Record], name: str) -> list[str]:
    return [cell if type(cell) is str else text_of(cell) for cell in _cells(records, name)]


def _texts(records: Sequence[Record], names: Sequence[str], *, join: bool = False) -> list[str]:
    if not names:
        return [""] * len(records)
    if len(names) == 1:
        return _strings(records, names[0])
    rows = zip(*(_strings(records, name) for name in names), strict=True)
    if join:
        return ["\n\n".join(filter(str.strip, row)) for row in rows]
    return [next(filter(None, row), "") for row in rows]


def _firsts(records: Sequence[Record], names: Sequence[str]) -> Iterable[str | None]:
    if not names:
        return repeat(None)
    firsts = [
        cell.strip() or None if type(cell) is str else first_of(cell)
        for cell in _cells(records, names[0])
    ]
    if len(names) == 1:
        return firsts
    return [one or other for one, other in zip(firsts, _firsts(records, names[1:]), strict=True)]


def _keywords(records: Sequence[Record], names: Sequence[str]) -> Iterable[tuple[str, ...]]:
    if not names:
        return repeat(())
    return [
        tuple(dict.fromkeys([term for cell in row if cell for term in keywords_of(cell)]))
        for row in zip(*(_cells(records, name) for name in names), strict=True)
    ]
