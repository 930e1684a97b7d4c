"""CSV and TSV that a spreadsheet opens safely."""

import csv
import io
import re
from itertools import batched, chain
from typing import Any, BinaryIO

from conspectus.result import Result
from conspectus.writers.table import Table
from conspectus.writers.values import as_text

_BYTE_ORDER_MARK = b"\xef\xbb\xbf"  # without it, Excel does not read UTF-8
_ROWS_AT_ONCE = 500
_SUSPECT = frozenset("=+-@＝＋－＠ \t\r\n")
_FORMULA = re.compile(r"\s*+[=+\-@＝＋－＠]\s*+\S")
_NUMBER = re.compile(r"\s*+[+-][\d.,]++(?:[eE][+-]?\d++)?%?\s*+")


def write_csv(result: Result, stream: BinaryIO, by: str | None = None) -> None:
    _write(result, stream, csv.excel)


def write_tsv(result: Result, stream: BinaryIO, by: str | None = None) -> None:
    _write(result, stream, csv.excel_tab)


def _write(result: Result, stream: BinaryIO, dialect: type[csv.Dialect]) -> None:
    table = Table(result)
    stream.write(_BYTE_ORDER_MARK)
    for rows in batched(chain([table.header], table.rows()), _ROWS_AT_ONCE, strict=False):
        text = io.StringIO(newline="")
        csv.writer(text, dialect).writerows(map(_cell, row) for row in rows)
        stream.write(text.getvalue().encode(errors="replace"))


def _cell(value: Any) -> str:
    """The value as text, behind an apostrophe if a spreadsheet would run it as a formula."""
    text = value if type(value) is str else as_text(value)
    if text[:1] in _SUSPECT and _FORMULA.match(text) and not _NUMBER.fullmatch(text):
        return f"'{text}"
    return text
