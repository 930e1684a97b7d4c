"""Documents from what a program holds: strings, mappings and data frames."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

from conspectus.documents import Document
from conspectus.errors import ConspectusError
from conspectus.readers.building import build, duplicate, repeated, set_ids
from conspectus.readers.columns import Choice, choose
from conspectus.readers.grids import distinct
from conspectus.readers.scanning import Scan
from conspectus.readers.values import Record, first_of, jsonable, text_of

_PLAIN = {str, int, bool, type(None)}


def as_documents(documents: Any) -> list[Document]:
    """Documents from Documents, strings, mappings, missing values, or a data frame or series."""
    items = _items(documents)
    kinds = set(map(type, items))
    if kinds == {dict}:
        made = _from_mappings(items)
    else:
        mappings = {kind for kind in kinds if issubclass(kind, Mapping)}
        rows = iter(_from_mappings([item for item in items if type(item) in mappings]))
        made = [next(rows) if type(item) in mappings else _from_item(item) for item in items]
    if id := repeated([document.id for document in made]):
        raise duplicate(id, "the documents", "Give each its own id, or leave the ids out")
    return made


def _items(documents: Any) -> list[Any]:
    if type(documents) is list:
        return documents
    if isinstance(documents, Scan):
        return documents.read()
    if isinstance(documents, str | bytes | bytearray | os.PathLike):
        advice = "Give a list of texts, or conspectus.read(path) for a file"
    elif isinstance(documents, Mapping | Document):
        advice = "Give a list, with one item for each document"
    elif hasattr(documents, "collect_schema") and not hasattr(documents, "to_dicts"):
        return _items(documents.collect())  # a lazy Polars frame
    elif hasattr(documents, "to_dicts"):
        return list(documents.to_dicts())
    elif hasattr(documents, "to_pylist"):
        return list(documents.to_pylist())
    elif hasattr(documents, "itertuples"):
        return _pandas_rows(documents)
    elif isinstance(documents, Iterable):
        return list(documents)
    else:
        advice = "Give a list of texts or mappings, or a data frame"
    raise ConspectusError(
        "bad_input", f"The documents cannot be one {type(documents).__name__}. {advice}."
    )


def _pandas_rows(frame: Any) -> list[Record]:
    if all(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()  # a named index is a column, often the id
    header = distinct([str(name) for name in frame.columns])
    cells = [column.tolist() for _, column in frame.items()]
    rows = zip(*cells, strict=True) if cells else [()] * len(frame)
    return [dict(zip(header, row, strict=True)) for row in rows]


def _from_mappings(mappings: list[Mapping[Any, Any]]) -> list[Document]:
    records: list[Record] = list(map(dict, mappings))
    values = chain.from_iterable(map(dict.values, records))
    keys: set[Any] = set().union(*records)
    if not _PLAIN.issuperset(map(type, values)) or any(type(key) is not str for key in keys):
        records = list(map(jsonable, records))
    columns = choose(records, "The input", Choice(), advice='Rename one, such as {}, to "text"')
    if "id" in keys:
        return build(records, columns._replace(id=("id",)))
    documents = build(records, columns)
    ids = [document.id for document in documents]
    if None in ids or repeated(ids):  # it was only a guess
        set_ids(documents, [None] * len(ids))
    return documents


def _from_item(item: Any) -> Document:
    if isinstance(item, Document):
        if type(item.title) is type(item.text) is str and (
            item.id is None or (type(item.id) is str and item.id)
        ):
            return item
        title, text = text_of(jsonable(item.title)), text_of(jsonable(item.text))
        return replace(item, id=first_of(jsonable(item.id)), title=title, text=text)
    value = jsonable(item)
    if value is None or isinstance(item, str | int | float) or getattr(item, "ndim", None) == 0:
        text = text_of(value)
        return Document(text=text, fields={"text": text})
    advice = (
        "Read files with conspectus.read(paths)"
        if isinstance(item, os.PathLike)
        else "Give strings, mappings or Documents"
    )
    raise ConspectusError("bad_input", f"A document cannot be a {type(item).__name__}. {advice}.")
