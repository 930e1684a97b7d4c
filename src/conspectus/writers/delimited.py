"""CSV and TSV that a spreadsheet opens safely."""

import re
from itertools import chain
from typing import Any, BinaryIO

from conspectus.result import Result
from conspectus.writers.table import Table
from conspectus.writers.values import as_text

_BYTE_ORDER_MARK = b"\xef\xbb\xbf"  # without it, Excel does not read UTF-8
_SUSPECT = frozenset("=+-@＝＋－＠ \t\r\n")
_FORMULA = re.compile(r"\s*+[=+\-@＝＋－＠]\s*+\S")
_NUMBER = re.compile(r"\s*+[+-][\d.,]++(?:[eE][+-]?\d++)?%?\s*+")


def write_csv(result: Result, stream: BinaryIO, by: str | None = None) -> None:
    _write(result, stream, ",")


def write_tsv(result: Result, stream: BinaryIO, by: str | None = None) -> None:
    _write(result, stream, "\t")


def _write(result: Result, stream: BinaryIO, separator: str) -> None:
    table = Table(result)
    stream.write(_BYTE_ORDER_MARK)
    for row in chain([table.header], table.rows()):
        line = separator.join([_cell(value, separator) for value in row])
        stream.write(f"{line}\r\n".encode(errors="replace"))


def _cell(value: Any, separator: str) -> str:
    """The value as text, behind an apostrophe if a spreadsheet would run it as a formula.

    It is quoted as RFC 4180 says. The csv module does the same several times more slowly.
    """
    text = value if type(value) is str else as_text(value)
    if text[:1] in _SUSPECT and _FORMULA.match(text) and not _NUMBER.fullmatch(text):
        text = f"'{text}"
    if separator in text or '"' in text or "\n" in text or "\r" in text:
        return '"' + text.replace('"', '""') + '"'
    return text
