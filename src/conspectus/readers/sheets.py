"""Workbooks: XLSX, XLS, XLSB and ODS."""

import io
from collections.abc import Iterator
from typing import Any, NamedTuple

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from conspectus.errors import warn
from conspectus.readers import names
from conspectus.readers.columns import Choice, listed
from conspectus.readers.extents import check_extent
from conspectus.readers.grids import HEAD_ROWS, filled, header_at, records_in
from conspectus.readers.streams import Source, Table
from conspectus.readers.values import Record, jsonable


class _Sheet(NamedTuple):
    name: str
    rows: list[list[Any]]
    header: tuple[str, ...]
    visible: bool


def parse(source: Source, choice: Choice) -> Table:
    wanted = [name for name in (choice.title, *choice.text, choice.id) if name]
    sheets = list(_sheets(source, wanted))
    if not sheets:
        return Table(())
    asked = set(map(names.simple, wanted))

    def merit(sheet: _Sheet) -> tuple[int, bool, bool, int]:
        named = len(asked.intersection(map(names.simple, sheet.header)))
        length = sum(len(cell) for row in sheet.rows for cell in row if type(cell) is str)
        return named, sheet.visible, any(map(names.is_wording, sheet.header)), length

    best = max(sheets, key=merit) if len(sheets) > 1 else sheets[0]
    alike = [
        sheet
        for sheet in sheets
        if sheet is best
        or (sheet.visible and sheet.header and set(sheet.header) == set(best.header))
    ]
    if others := [sheet.name for sheet in sheets if all(sheet is not one for one in alike)]:
        warn(
            f"{source.name} is read from the sheet {best.name}, and not from {listed(others)}. "
            "To read another, name one of its columns with --text, or save it on its own."
        )
    return Table(_records(alike, source, wanted))


def _records(sheets: list[_Sheet], source: Source, wanted: list[str]) -> Iterator[Record]:
    for sheet in sheets:
        used = (row for row in sheet.rows if row.count("") < len(row))
        rows = ([cell if type(cell) is str else _value(cell) for cell in row] for row in used)
        for record in records_in(rows, source.name, wanted):
            if len(sheets) > 1:
                record.setdefault("sheet", sheet.name)
            yield record


def _value(cell: Any) -> Any:
    """A sheet stores every number as a float."""
    whole = type(cell) is float and cell.is_integer() and abs(cell) < 2**63
    return int(cell) if whole else jsonable(cell)


def _sheets(source: Source, wanted: list[str]) -> Iterator[_Sheet]:
    data = source.whole()
    if data.startswith(b"PK"):
        check_extent(data, source)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in book.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet:
                continue
            rows = book.get_sheet_by_name(about.name, load_merged_cells=False).to_python()
            if rows:
                head = rows[:HEAD_ROWS]
                at = header_at([list(map(jsonable, row)) for row in head], wanted)
                header = () if at is None else tuple(filled(list(map(jsonable, head[at]))))
                yield _Sheet(about.name, rows, header, about.visible == SheetVisibleEnum.Visible)
    except CalamineError as error:
        raise source.malformed(
            f"cannot be read as a workbook ({error})",
            "Save it as XLSX, or DOCX if it is a document, without a password",
        ) from error
