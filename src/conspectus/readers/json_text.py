"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager
from itertools import chain
from typing import IO, Any

import msgspec

from conspectus.errors import ConspectusError
from conspectus.readers.columns import Choice
from conspectus.readers.replies import table_in, table_of
from conspectus.readers.streams import LONGEST_RECORD, MB, Source, Table, too_long
from conspectus.readers.values import DEEPEST, jsonable

type Span = tuple[int, int]

_DECODER = msgspec.json.Decoder()
_SPACE = re.compile(r"[\s\ufeff]*")
_SURROGATE = re.compile("[\ud800-\udfff]")
_BLOCK = MB // 2


def parse(source: Source, choice: Choice) -> Table:
    values = decode(source.whole(), source)
    return table_in(values[0], source) if len(values) == 1 else table_of(values)


def parse_lines(source: Source, choice: Choice, span: Span | None = None) -> Table:
    """With a span of bytes, only the lines that start in it."""
    first = chain.from_iterable(_blocks(source, None)) if span else None
    return table_of(chain.from_iterable(_blocks(source, span)), first)


def is_splittable(head: bytes) -> bool:
    return json.detect_encoding(head).startswith("utf-8") and b"\n" in head


def decode(data: bytes | str, source: Source, line: int | None = 0) -> list[Any]:
    """The values, one after another, of a text that follows so many lines."""
    try:
        try:
            values = _DECODER.decode_lines(data)
        except msgspec.DecodeError, UnicodeError:
            values = _decode_leniently(data)
    except RecursionError:
        raise _too_deep(source) from None
    except json.JSONDecodeError as error:
        place = f"line {line + error.lineno:,}" if line is not None else "one line"
        near = error.doc[max(0, error.pos - 20) : error.pos + 20].strip()
        raise source.malformed(
            f"is not valid JSON at {place}, near {near!r}: {error.msg}"
        ) from None
    except UnicodeError:
        raise source.malformed("is JSON, but not in Unicode", "Save it as UTF-8") from None
    except ValueError:
        raise source.malformed("has a number with too many digits", "Put it in quotes") from None
    level = values
    for _ in range(DEEPEST):
        inner = [item.values() if type(item) is dict else item for item in level if _nests(item)]
        if {dict, list}.isdisjoint(map(type, chain.from_iterable(inner))):
            return values
        level = list(chain.from_iterable(inner))
    raise _too_deep(source)


def _nests(value: Any) -> bool:
    return type(value) is dict or type(value) is list


def _too_deep(source: Source) -> ConspectusError:
    return ConspectusError(
        "too_large", f"{source.name} is nested over {DEEPEST} levels deep. Flatten it."
    )


def _decode_leniently(data: bytes | str) -> list[Any]:
    """As programs write it: with NaN, raw control characters or half an emoji."""
    text = data if isinstance(data, str) else data.decode(json.detect_encoding(data))
    decoder, values, end = json.JSONDecoder(strict=False), [], 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        value, end = decoder.raw_decode(text, space.end())
        values.append(value)
    clean = _SURROGATE.sub("\ufffd", json.dumps(list(map(jsonable, values)), ensure_ascii=False))
    return list(json.loads(clean))


def _opened(source: Source, encoding: str) -> AbstractContextManager[IO[Any]]:
    """The decoder takes UTF-8 as it is."""
    return source.open() if encoding.startswith("utf-8") else source.text(encoding)


def _blocks(source: Source, span: Span | None) -> Iterator[list[Any]]:
    encoding = json.detect_encoding(source.head())
    with _opened(source, encoding) as stream:
        start, end = span or (0, 0)
        if start:
            stream.seek(start - 1)
            stream.readline(LONGEST_RECORD)
        done = 0
        while (size := min(_BLOCK, end - stream.tell()) if span else _BLOCK) > 0:
            block = stream.read(size - 1) + stream.readline(LONGEST_RECORD)
            if not block:
                return
            if len(block) >= LONGEST_RECORD:
                raise too_long(source)
            try:
                values = decode(block, source)
            except ConspectusError:  # lines are counted only now, to spare the good files
                values = decode(block, source, _lines_before(source, encoding, start, done))
            done += len(block)
            yield values


def _lines_before(source: Source, encoding: str, start: int, done: int) -> int | None:
    if start:
        return None
    with _opened(source, encoding) as stream:
        blocks = (stream.read(min(MB, done - at)) for at in range(0, done, MB))
        return sum(block.count("\n" if isinstance(block, str) else b"\n") for block in blocks)
