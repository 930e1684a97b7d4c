"""Rows as an XLSX file.

XlsxWriter spends most of its time escaping and compressing, and is several times slower.
"""

import datetime
import numbers
import re
import shutil
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from string import ascii_uppercase
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from conspectus.writers.values import as_text

LONGEST_CELL = 32_767  # UTF-16 code units
_EXACT = 10**15  # Excel rounds larger whole numbers
_EPOCH = datetime.datetime(1899, 12, 30)  # its day 0, for dates after February 1900
_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,10}")  # it shows longer ones as 1.2E+11
_CODED = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")  # it reads _x0041_ as A
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MEASURED_ROWS = 50
_NARROWEST, _WIDEST = 10, 50  # columns, in characters
_IN_MEMORY = 32 << 20  # bytes of a sheet; a longer one goes through a scratch file
_COMPRESSION = 2  # higher levels take longer than all the rest

_HEAD = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats"
_BOLD, _DAY, _MOMENT = 1, 2, 3  # positions in cellXfs
_STYLES = f"""<styleSheet xmlns="{_MAIN}"><numFmts count="2">
<numFmt numFmtId="164" formatCode="yyyy-mm-dd"/>
<numFmt numFmtId="165" formatCode="yyyy-mm-dd hh:mm:ss"/></numFmts>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="4"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1"/>
<xf numFmtId="164" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="165" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>"""
_FROZEN_HEADER = """<sheetViews><sheetView workbookViewId="0">
<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>
<selection pane="bottomLeft"/></sheetView></sheetViews>"""

type Row = Sequence[Any]


class Spreadsheet:
    """Adds sheets to an archive, and then with `finish` the parts that list them."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._names: list[str] = []
        self._filters: list[str] = []
        self.cut: list[tuple[str, str, int]] = []  # sheet, cell, full length

    def add(
        self, name: str, header: Row, rows: Iterator[Row], count: int, filtered: bool = False
    ) -> None:
        """A sheet of `count` rows. Its name must need no escaping."""
        letters = [_letters(column) for column in range(len(header))]
        corner = f"{letters[-1]}{count + 1}"
        if filtered:
            self._filters.append(
                f'<definedName name="_xlnm._FilterDatabase" localSheetId="{len(self._names)}" '
                f"hidden=\"1\">'{name}'!$A$1:${letters[-1]}${count + 1}</definedName>"
            )
        self._names.append(name)
        first = list(islice(rows, _MEASURED_ROWS))
        headings = "".join(
            self._text(f"{letter}1", heading, f' s="{_BOLD}"')
            for letter, heading in zip(letters, header, strict=True)
        )
        opening = (
            f'{_HEAD}<worksheet xmlns="{_MAIN}"><dimension ref="A1:{corner}"/>{_FROZEN_HEADER}'
            f'<cols>{_widths(header, first)}</cols><sheetData><row r="1">{headings}</row>'
        )
        with SpooledTemporaryFile(_IN_MEMORY) as sheet:
            sheet.write(opening.encode())
            for number, row in enumerate(chain(first, rows), 2):
                cells = [
                    self._cell(f"{letter}{number}", value)
                    for letter, value in zip(letters, row, strict=False)
                    if value is not None
                ]
                sheet.write(f'<row r="{number}">{"".join(cells)}</row>'.encode())
            buttons = f'<autoFilter ref="A1:{corner}"/>' if filtered else ""
            sheet.write(f"</sheetData>{buttons}</worksheet>".encode())
            self._pack(f"xl/worksheets/sheet{len(self._names)}.xml", sheet)

    def _pack(self, path: str, content: IO[bytes]) -> None:
        entry = _entry(path)
        entry.file_size = content.tell()  # so that only a sheet which needs Zip64 gets it
        content.seek(0)
        with self._archive.open(entry, "w") as packed:
            shutil.copyfileobj(content, packed)

    def _cell(self, place: str, value: Any) -> str:
        if isinstance(value, str):
            if _WHOLE_NUMBER.fullmatch(value):  # years and counts from a CSV file
                return f'<c r="{place}"><v>{value}</v></c>'
            return self._text(place, value)
        if isinstance(value, bool):
            return f'<c r="{place}" t="b"><v>{value:d}</v></c>'
        if isinstance(value, numbers.Real) and -_EXACT < value < _EXACT:  # type: ignore[operator]
            return f'<c r="{place}"><v>{repr(float(value)).removesuffix(".0")}</v></c>'
        if not _is_excel_date(value):
            return self._text(place, as_text(value))
        timed = isinstance(value, datetime.datetime)
        moment = datetime.datetime.combine(value, value.time() if timed else datetime.time())
        days = (moment - _EPOCH) / datetime.timedelta(days=1)
        return f'<c r="{place}" s="{_MOMENT if timed else _DAY}"><v>{days}</v></c>'

    def _text(self, place: str, text: str, style: str = "") -> str:
        if not text:
            return ""
        if 2 * len(text) > LONGEST_CELL:
            units = text.encode("utf-16-le", "replace")
            if len(units) > 2 * LONGEST_CELL:
                self.cut.append((self._names[-1], place, len(text)))
                text = units[: 2 * LONGEST_CELL].decode("utf-16-le", "ignore")
        return (
            f'<c r="{place}"{style} t="inlineStr">'
            f'<is><t xml:space="preserve">{_escaped(text)}</t></is></c>'
        )

    def finish(self) -> None:
        sheets = list(enumerate(self._names, 1))
        parts = [("worksheet", f"worksheets/sheet{at}.xml") for at, _ in sheets]
        parts.append(("styles", "styles.xml"))
        types = "".join(
            f'<Override PartName="/xl/{path}" '
            f'ContentType="{_TYPE}-officedocument.spreadsheetml.{kind}+xml"/>'
            for kind, path in [("sheet.main", "workbook.xml"), *parts]
        )
        listed = "".join(f'<sheet name="{n}" sheetId="{at}" r:id="rId{at}"/>' for at, n in sheets)
        filters = f"<definedNames>{''.join(self._filters)}</definedNames>" if self._filters else ""
        contents = {
            "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types">'
            f'<Default Extension="rels" ContentType="{_TYPE}-package.relationships+xml"/>'
            f'<Default Extension="xml" ContentType="application/xml"/>{types}</Types>',
            "_rels/.rels": _relations([("officeDocument", "xl/workbook.xml")]),
            "xl/workbook.xml": f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATIONS}"><bookViews>'
            f"<workbookView/></bookViews><sheets>{listed}</sheets>{filters}</workbook>",
            "xl/_rels/workbook.xml.rels": _relations(parts),
            "xl/styles.xml": _STYLES,
        }
        for path, content in contents.items():
            self._archive.writestr(_entry(path), _HEAD + content)


def _entry(path: str) -> ZipInfo:
    """Undated, so that the same rows give the same bytes."""
    entry = ZipInfo(path)
    entry.compress_type, entry.compress_level = ZIP_DEFLATED, _COMPRESSION
    return entry


def _relations(parts: list[tuple[str, str]]) -> str:
    links = "".join(
        f'<Relationship Id="rId{at}" Type="{_RELATIONS}/{kind}" Target="{path}"/>'
        for at, (kind, path) in enumerate(parts, 1)
    )
    return f'<Relationships xmlns="{_PACKAGE}/relationships">{links}</Relationships>'


def _letters(column: int) -> str:
    """A for 0, and AA for 26."""
    before, last = divmod(column, 26)
    return (_letters(before - 1) if before else "") + ascii_uppercase[last]


def _widths(header: Row, rows: list[Row]) -> str:
    widths = [max(len(name) + 3, _NARROWEST) for name in header]  # with a filter's button
    for row in rows:
        for column, value in enumerate(row):
            widths[column] = max(widths[column], len(as_text(value)) + 1)
    return "".join(
        f'<col min="{at}" max="{at}" width="{min(width, _WIDEST)}" customWidth="1"/>'
        for at, width in enumerate(widths, 1)
    )


def _escaped(text: str) -> str:
    if "_x" in text:
        text = _CODED.sub("_x005F_", text)
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text if text.isprintable() else _NOT_XML.sub(_code, text).replace("\r", "&#13;")


def _code(found: re.Match[str]) -> str:
    return "\ufffd" if "\ud800" <= found[0] <= "\udfff" else f"_x{ord(found[0]):04X}_"


def _is_excel_date(value: Any) -> bool:
    """Excel has no time zones, and nothing before 1900."""
    zoned = getattr(value, "tzinfo", None) is not None
    return isinstance(value, datetime.date) and value.year > 1900 and not zoned
