"""CSV and its relatives."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from conspectus.errors import warn
from conspectus.readers import names
from conspectus.readers.columns import Choice
from conspectus.readers.grids import FENCE, HEAD_ROWS, records_in
from conspectus.readers.streams import HEAD, LONGEST_RECORD, Source, Table, lines_of, too_long

_DELIMITERS = ",\t;|"
_NO_DELIMITER = "\x1f"  # in a lone column, commas are punctuation
_REGULAR = 0.8  # of a table's rows have the same width
_MOST_REREAD = 1_000_000  # lines, while mending rows; more would take quadratic time
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_WEB_OF_SCIENCE = re.compile(r"PT\t.*\bTI\t")

csv.field_size_limit(max(csv.field_size_limit(), LONGEST_RECORD))  # csv has no other way to set it


class Fit(NamedTuple):
    """How well a delimiter explains the first rows. Greater is better."""

    known: int  # the most well-known names in a row
    regularity: float
    width: int
    delimiter: str


def parse(source: Source, choice: Choice) -> Table:
    wanted = [name for name in (choice.title, *choice.text, choice.id) if name]
    return Table(records_in(_rows(source), source.name, wanted))


def is_table(head: str, alone: bool) -> bool:
    """Whether a file that may be plain text is a table. Among other files, it needs a header."""
    if _WEB_OF_SCIENCE.match(head) or _EXCEL_HINT.match(head):
        return True
    fit = _best_fit(head)
    rows = _first_rows(head, fit.delimiter)
    regular = fit.regularity >= _REGULAR and len(rows) > 1
    if regular and _known([row for row in rows[:5] if len(row) >= fit.width]):
        return True
    if not alone or len(rows) < 2:
        return False
    if fit.delimiter == "\t" and regular and all(row[0] for row in rows[1:]):
        return True
    return any(map(names.is_wording, rows[0])) and (len(rows[0]) == 1 or fit.known > 1)


def _first_rows(head: str, delimiter: str) -> list[list[str]]:
    rows = csv.reader(head.splitlines(keepends=True), delimiter=delimiter, skipinitialspace=True)
    return list(islice((row for row in rows if any(row) and row != [FENCE]), HEAD_ROWS))


def _known(rows: list[list[str]]) -> int:
    """The most well-known names in a row that could be a header."""
    headers = (row for row in rows if len(row) > 1 and max(map(len, row)) < 200)
    return max((sum(map(names.is_known, row)) for row in headers), default=0)


def _fit(head: str, delimiter: str) -> Fit:
    rows = _first_rows(head, delimiter) if delimiter in head else []
    start = next((at for at, row in enumerate(rows) if len(row) > 1), len(rows))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return Fit(0, 0, 1, delimiter)
    width, count = widths.most_common(1)[0]
    total = len(rows) - (start if count > start else 0)  # titles above a table do not count
    return Fit(_known(rows[: start + 10]), count / total, width, delimiter)


def _best_fit(head: str) -> Fit:
    return max((_fit(head, delimiter) for delimiter in _DELIMITERS), key=lambda fit: fit[:3])


def _dialect(head: str) -> tuple[dict[str, Any], int]:
    """The reader's options, and the usual width."""
    fit = _fit(head, hint[1]) if (hint := _EXCEL_HINT.match(head)) else _best_fit(head)
    first = next(iter(_first_rows(head, fit.delimiter)), [""])
    prose = fit.delimiter == "," and not re.search(r",[^\s\d]", head) and ", " in head
    lone = len(first) == 1 and (names.is_known(first[0]) or fit.regularity < _REGULAR or prose)
    if _WEB_OF_SCIENCE.match(head):
        return {"delimiter": "\t", "quoting": csv.QUOTE_NONE}, fit.width
    if not fit.known and (lone or fit.regularity <= 0.5):
        return {"delimiter": _NO_DELIMITER}, 1
    header = max(head.split("\n", 10)[:10], key=lambda line: _known([line.split(fit.delimiter)]))
    return {
        "delimiter": fit.delimiter,
        "skipinitialspace": f"{fit.delimiter} " in header,
    }, fit.width


def _rows(source: Source) -> Iterator[list[str]]:
    encoding = source.encoding()
    with source.text(encoding) as stream:
        head = stream.read(HEAD)
    options, width = _dialect(head)
    with source.text(encoding) as stream:
        lines = _Lines(lines_of(stream, source))
        if _EXCEL_HINT.match(head):
            next(iter(lines))
        mended: list[int] = []
        while True:
            try:
                lines.taken.clear()
                for row in csv.reader(lines, strict=True, **options):
                    lines.taken.clear()
                    yield row
                break
            except csv.Error as error:
                if "field limit" in str(error):
                    raise too_long(source) from error
                line = lines.back_to_first()
                if lines.reread > _MOST_REREAD or not (cells := _mended(line, options, width)):
                    raise source.malformed(
                        f"has an unmatched quotation mark in the row at line {lines.number:,}",
                        'Close it, and write " as "" inside quoted cells',
                    ) from error
                if line.count('"') % 2:
                    mended.append(lines.number)
                yield cells
    if mended:
        warn(
            f"{source.name} has an unmatched quotation mark in {len(mended):,} of its rows "
            f"(first: line {mended[0]:,}). It is read as text."
        )


def _mended(line: str, options: dict[str, Any], width: int) -> list[str] | None:
    """The line's cells, if taking its inner quotation marks as text fits the table."""
    line, delimiter = line.rstrip("\n"), options["delimiter"]
    mark = re.escape(delimiter)
    for closed_by in (f'{mark}"', mark):  # IEEE Xplore quotes every cell, and escapes nothing
        pattern = rf'{mark}(?:"(.{{0,32767}}?)(?<!\\)"(?={closed_by}|$)|([^{mark}]*))'
        found = islice(re.finditer(pattern, delimiter + line), width + 1)
        row = [re.sub(r'["\\]"', '"', cell[1]) if cell[1] else cell[2] or "" for cell in found]
        if len(row) == width:
            return row
    return None


class _Lines:
    """Lines that can be read again, from the start of the current row."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self._again: deque[str] = deque()
        self.taken: list[str] = []
        self.number = self.reread = 0

    def __iter__(self) -> Iterator[str]:
        while line := self._again.popleft() if self._again else next(self._lines, ""):
            self.number += 1
            self.taken.append(line)
            yield line

    def back_to_first(self) -> str:
        first, *rest = self.taken
        self._again.extendleft(reversed(rest))
        self.number -= len(rest)
        self.reread += len(rest)
        return first
