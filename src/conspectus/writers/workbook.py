"""An Excel workbook: the documents, a summary, the subtopics and any counts by a field."""

import datetime
import io
import math
import numbers
import re
import traceback
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import islice
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import xl_rowcol_to_cell

from conspectus.errors import ConspectusError, warn
from conspectus.result import Result
from conspectus.writers.breakdown import Breakdown, count_by
from conspectus.writers.shape import OTHER, descend, subtopics
from conspectus.writers.table import Placement, Table, placements
from conspectus.writers.values import as_text, counted

# Excel's limits
MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384
LONGEST_CELL = 32_767
_EXACT = 10**15  # it rounds larger whole numbers

_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,10}")  # Excel shows longer ones as 1.2E+11
_SURROGATE = re.compile("[\ud800-\udfff]")
_MEASURED_ROWS = 50
_NARROWEST, _WIDEST = 10, 50  # columns, in characters

type Row = Sequence[Any]


def write_workbook(result: Result, stream: BinaryIO, by: str | None = None) -> None:
    breakdown = None if by is None else count_by(result, by)
    table = Table(result)
    if len(table.header) > MOST_COLUMNS:
        raise ConspectusError(
            "too_large", f"A sheet holds at most {MOST_COLUMNS:,} columns. Save as .csv instead."
        )
    placed = Counter(placements(result))
    with ExitStack() as cleanup:
        book = _Book(cleanup)
        book.add("Documents", table.header, table.rows(), len(result.ids))
        book.add_small("Summary", _summary(result, placed))
        if any(outline.parent for outline in result.outlines):
            book.add_small("Subtopics", _subtopics(result, placed))
        if breakdown:
            book.add_small("Counts", _counts(result, breakdown))
        if cut := list(book.cut):
            book.add_small("Cut cells", [("Sheet", "Cell", "Full length"), *cut])
        stream.write(book.packed())
    if cut:
        warn(
            f"Excel holds {LONGEST_CELL:,} characters in a cell, so the workbook has "
            f'{counted(len(cut), "cell")} cut short (first: {cut[0][1]}). The sheet "Cut cells" '
            "lists them; a .csv file keeps them whole."
        )


def _summary(result: Result, placed: Counter[Placement]) -> Iterator[Row]:
    """Each document counts under its main concept alone, so that the column adds up."""
    main: Counter[int | None] = Counter()
    for placement, count in placed.items():
        main[placement.main] += count
    yield "Concept", "Documents", "With overlaps", "Terms"
    for position in subtopics(result)[None]:
        outline = result.outlines[position]
        yield outline.label, main[position], len(result.members[position]), outline.terms
    yield OTHER, main[None]
    yield "Total", len(result.ids)


def _subtopics(result: Result, placed: Counter[Placement]) -> Iterator[Row]:
    main: Counter[int | None] = Counter()
    for placement, count in placed.items():
        main[placement.subtopic] += count
    yield "Concept", "Subtopic", "Documents", "With overlaps", "Terms"
    for position, concept, subtopic in _paths(result):
        if subtopic:
            size = len(result.members[position])
            yield concept, subtopic, main[position], size, result.outlines[position].terms


def _counts(result: Result, breakdown: Breakdown) -> Iterator[Row]:
    yield f"Concept by {breakdown.field}", "Subtopic", *breakdown.values
    for position, concept, subtopic in _paths(result):
        yield concept, subtopic, *breakdown.concepts[result.outlines[position].id]
    yield OTHER, "", *breakdown.other
    yield "All documents", "", *breakdown.totals


def _paths(result: Result) -> Iterator[tuple[int, str, str]]:
    path: list[str] = []
    for position, depth in descend(result):
        path[depth:] = [result.outlines[position].label]
        yield position, path[0], " › ".join(path[1:])


class _Book:
    """Sheets written a row at a time, through scratch files that are always removed."""

    def __init__(self, cleanup: ExitStack) -> None:
        scratch = cleanup.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        self._archive = io.BytesIO()  # XlsxWriter never closes an archive that fails on disk
        self._book = Workbook(self._archive, options)
        self._cleanup = cleanup
        self._bold = self._book.add_format({"bold": True})
        self._day = self._book.add_format({"num_format": "yyyy-mm-dd"})
        self._moment = self._book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        self.cut: list[tuple[str, str, int]] = []

    def add_small(self, name: str, rows: Iterable[Row]) -> None:
        header, *body = rows
        self.add(name, header, iter(body), len(body))

    def add(self, name: str, header: Row, rows: Iterator[Row], count: int) -> None:
        """Rows that one sheet cannot hold go on to "Name 2" and so on."""
        room = MOST_ROWS - 1
        sheets = max(1, math.ceil(count / room))
        for number in range(1, sheets + 1):
            sheet = self._book.add_worksheet(name if number == 1 else f"{name} {number}")
            self._cleanup.callback(_abandon, sheet)
            self._fill(sheet, header, islice(rows, room))
        if sheets > 1:
            warn(f"Excel holds {MOST_ROWS:,} rows in a sheet, so {name} runs over {sheets} sheets.")

    def _fill(self, sheet: Any, header: Row, rows: Iterator[Row]) -> None:
        widths = [len(name) + 3 for name in header]  # with room for the filter's button
        for column, name in enumerate(header):
            self._put_text(sheet, 0, column, name, self._bold)
        number = 0
        for number, row in enumerate(rows, 1):
            for column, value in enumerate(row):
                if value is not None:
                    self._put(sheet, number, column, value)
                if number <= _MEASURED_ROWS:
                    widths[column] = max(widths[column], len(as_text(value)) + 1)
        for column, width in enumerate(widths):
            sheet.set_column(column, column, min(max(width, _NARROWEST), _WIDEST))
        sheet.freeze_panes(1, 0)
        if sheet.name.startswith("Documents"):
            sheet.autofilter(0, 0, number, len(header) - 1)

    def _put(self, sheet: Any, row: int, column: int, value: Any) -> None:
        if isinstance(value, str):
            if _WHOLE_NUMBER.fullmatch(value):  # years and counts from a CSV file
                sheet.write_number(row, column, int(value))
            else:
                self._put_text(sheet, row, column, value)
        elif isinstance(value, bool):
            sheet.write_boolean(row, column, value)
        elif isinstance(value, numbers.Real) and -_EXACT < value < _EXACT:  # type: ignore[operator]
            sheet.write_number(row, column, float(value))
        elif _is_excel_date(value):
            style = self._moment if isinstance(value, datetime.datetime) else self._day
            sheet.write_datetime(row, column, value, style)
        else:
            self._put_text(sheet, row, column, as_text(value))

    def _put_text(self, sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
        kept = text[:LONGEST_CELL]
        if not kept.isascii():  # Excel counts in UTF-16, where an emoji is two
            units = _SURROGATE.sub("\ufffd", kept).encode("utf-16-le")
            kept = units[: 2 * LONGEST_CELL].decode("utf-16-le", "ignore")
        if kept:
            sheet.write_string(row, column, kept, style)
        if len(kept) < len(text):
            self.cut.append((sheet.name, xl_rowcol_to_cell(row, column), len(text)))

    def packed(self) -> memoryview:
        try:
            self._book.close()
        except FileCreateError as error:
            traceback.clear_frames(error.args[0].__traceback__)  # let go of the archive now
            raise error.args[0] from None
        return self._archive.getbuffer()


def _abandon(sheet: Any) -> None:
    """Close the scratch file, which XlsxWriter leaves open when a write is interrupted."""
    with suppress(OSError):
        sheet.row_data_fh.close()


def _is_excel_date(value: Any) -> bool:
    """Excel has no time zones, and nothing before 1900."""
    zoned = getattr(value, "tzinfo", None) is not None
    return isinstance(value, datetime.date) and value.year > 1900 and not zoned
