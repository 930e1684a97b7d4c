"""Documents as rows of the store."""

import json
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Any

import msgspec
from xxhash import xxh3_128_digest

from conspectus.collection.store import Store
from conspectus.documents import Document
from conspectus.readers.merging import SOURCES
from conspectus.readers.values import jsonable

_encode = msgspec.json.Encoder().encode
_encode_sorted = msgspec.json.Encoder(order="sorted").encode
_decode = msgspec.json.Decoder().decode
_SHARED = 50  # characters from which a field that repeats the text is not stored twice

type Wording = tuple[str, str, str | None, tuple[str, ...]]  # title, text, URL and keywords


def well_formed(text: str) -> str:
    """The text without halves of surrogate pairs, which UTF-8 cannot hold."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def packed(document: Document) -> tuple[bytes, str, str]:
    """Its fingerprint and its two columns."""
    fields: dict[str, Any] = jsonable(document.fields)
    wording = [document.title, document.text, jsonable(document.url), jsonable(document.keywords)]
    try:
        fingerprint = _fingerprint(wording, fields)
    except UnicodeEncodeError:
        wording, fields = json.loads(well_formed(json.dumps([wording, fields], ensure_ascii=False)))
        fingerprint = _fingerprint(wording, fields)
    text = wording[1]
    echoes = [name for name, value in fields.items() if value == text and len(text) >= _SHARED]
    stored = _encode(fields | dict.fromkeys(echoes))
    return fingerprint, stored.decode(), _encode([*wording, echoes]).decode()


def _fingerprint(wording: list[Any], fields: dict[str, Any]) -> bytes:
    """It ignores the order of the fields, and which other files were read with this one."""
    if SOURCES in fields:
        fields = {name: value for name, value in fields.items() if name != SOURCES}
    return xxh3_128_digest(_encode_sorted([wording, fields]))


def unpacked(id: str, fields: str, wording: str) -> Document:
    title, text, url, keywords, echoes = _decode(wording)
    whole = _decode(fields) | dict.fromkeys(echoes, text)
    return Document(id, title, text, url, whole, tuple(keywords))


def bare(wording: str) -> Document:
    """What is analysed of a document."""
    title, text, url, keywords, _ = _decode(wording)
    return Document(None, title, text, url, keywords=tuple(keywords))


def fetch(store: Store, numbers: Iterable[int]) -> dict[int, Document]:
    rows = store.among("SELECT number, id, fields, wording FROM documents WHERE number", numbers)
    return {number: unpacked(*row) for number, *row in rows}


def fetch_fields(store: Store, numbers: Iterable[int]) -> Iterator[dict[str, Any]]:
    """In order of number."""
    rows = store.among("SELECT fields FROM documents WHERE number", numbers)
    return (_decode(fields) for (fields,) in rows)


def every_document(store: Store) -> Iterator[Document]:
    rows = store.run("SELECT id, fields, wording FROM documents ORDER BY number")
    return (unpacked(*row) for row in rows)


def batches(
    store: Store, after: int, most: int, characters: int
) -> Iterator[list[tuple[int, str, str]]]:
    """The number, id and wording of the documents after that number, so many at a time."""
    select = "SELECT number, id, wording FROM documents WHERE number > ? ORDER BY number LIMIT ?"
    while True:
        batch, size = [], 0
        with closing(store.run(select, after, most)) as cursor:
            for row in cursor:
                batch.append(row)
                if (size := size + len(row[2])) >= characters:
                    break
        if not batch:
            return
        yield batch
        after = batch[-1][0]
