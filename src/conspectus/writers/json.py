"""JSON, for programs: `Result.to_dict`, written a piece at a time to spare memory."""

from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from itertools import batched, pairwise
from typing import Any, BinaryIO

import msgspec
import numpy as np

from conspectus.result import Memberships, Result
from conspectus.writers.breakdown import count_by

_AT_ONCE = 2000  # documents


class _Entry(msgspec.Struct, gc=False):
    id: str
    title: str
    concepts: list[str]


def write_json(result: Result, stream: BinaryIO, by: str | None = None) -> None:
    content = _without_documents(result).to_dict()
    if by is not None:
        content["by"] = count_by(result, by).to_dict()
    lists: dict[str, Iterable[list[Any]]] = {
        "documents": _documents(result),
        "concepts": _concepts(result, content["concepts"]),
    }
    for number, (key, value) in enumerate(content.items()):
        stream.write((b"," if number else b"{") + _encoded(key) + b":")
        stream.writelines(_joined(lists[key]) if key in lists else [_encoded(value)])
    stream.write(b"}\n")


def _without_documents(result: Result) -> Result:
    parts = {field.name: getattr(result, field.name) for field in fields(Result)}
    return replace(Result(**parts), documents=[], ids=[], memberships=Memberships.join([]))


def _documents(result: Result) -> Iterator[list[_Entry]]:
    names = np.array([outline.id for outline in result.outlines], object)
    pairs = zip(result.ids, result.documents, strict=True)
    for number, batch in enumerate(batched(pairs, _AT_ONCE, strict=False)):
        own = result.memberships.take(number * _AT_ONCE + np.arange(len(batch)))
        concepts, spans = names[own.concepts].tolist(), pairwise(own.starts.tolist())
        yield [
            _Entry(id, document.title, concepts[start:end])
            for (id, document), (start, end) in zip(batch, spans, strict=True)
        ]


def _concepts(result: Result, outlines: list[dict[str, Any]]) -> Iterator[list[dict[str, Any]]]:
    for outline, members in zip(outlines, result.members, strict=True):
        ids = list(map(result.ids.__getitem__, members.tolist()))
        yield [outline | {"documents": ids, "size": len(ids)}]


def _joined(lists: Iterable[list[Any]]) -> Iterator[bytes]:
    """One array of all their items."""
    yield b"["
    for number, items in enumerate(lists):
        yield b"," * (number > 0) + _encoded(items)[1:-1]
    yield b"]"


def _encoded(value: object) -> bytes:
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:  # half of a surrogate pair, which only an escape can carry
        import json

        return json.dumps(value, default=msgspec.structs.asdict).encode()
