"""An Excel workbook: the documents, a summary, the subtopics and any counts by a field."""

import io
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import BinaryIO
from zipfile import ZipFile

from conspectus.errors import ConspectusError, warn
from conspectus.result import Result
from conspectus.writers.breakdown import Breakdown, count_by
from conspectus.writers.shape import OTHER, descend, subtopics
from conspectus.writers.spreadsheet import LONGEST_CELL, Row, Spreadsheet
from conspectus.writers.table import Placement, Table, placements
from conspectus.writers.values import counted

# Excel's limits
MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384


def write_workbook(result: Result, stream: BinaryIO, by: str | None = None) -> None:
    breakdown = None if by is None else count_by(result, by)
    table = Table(result)
    if len(table.header) > MOST_COLUMNS:
        raise ConspectusError(
            "too_large", f"A sheet holds at most {MOST_COLUMNS:,} columns. Save as .csv instead."
        )
    placed = Counter(placements(result))
    packed = io.BytesIO()  # an archive is patched as it grows, which a pipe does not allow
    with ZipFile(packed, "w") as archive:
        book = Spreadsheet(archive)
        _add(book, "Documents", table.header, table.rows(), len(result.ids))
        _add_small(book, "Summary", _summary(result, placed))
        if any(outline.parent for outline in result.outlines):
            _add_small(book, "Subtopics", _subtopics(result, placed))
        if breakdown:
            _add_small(book, "Counts", _counts(result, breakdown))
        if cut := list(book.cut):
            _add_small(book, "Cut cells", [("Sheet", "Cell", "Full length"), *cut])
        book.finish()
    stream.write(packed.getbuffer())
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


def _add_small(book: Spreadsheet, name: str, rows: Iterable[Row]) -> None:
    header, *body = rows
    _add(book, name, header, iter(body), len(body))


def _add(book: Spreadsheet, name: str, header: Row, rows: Iterator[Row], count: int) -> None:
    """Rows that one sheet cannot hold go on to "Name 2" and so on."""
    room = MOST_ROWS - 1
    sheets = max(1, math.ceil(count / room))
    for before in range(sheets):
        title = f"{name} {before + 1}" if before else name
        held = min(room, count - before * room)
        book.add(title, header, islice(rows, room), held, filtered=name == "Documents")
    if sheets > 1:
        warn(f"Excel holds {MOST_ROWS:,} rows in a sheet, so {name} runs over {sheets} sheets.")
