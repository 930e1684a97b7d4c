"""How much memory a workbook would take, judged before it is loaded.

Calamine allocates the whole rectangle that a sheet's values span, and copies a shared or repeated
text into each cell. A failed allocation ends the process, so a small file could otherwise do that.
"""

import re
from collections.abc import Iterator
from zipfile import ZipFile

from conspectus.errors import ConspectusError
from conspectus.readers.office import opened_zip
from conspectus.readers.streams import LARGEST_WHOLE, MB, Source

MOST_CELLS = 50_000_000
_FAR_CELL = re.compile(rb'r="([A-Z]{2,7})\d+"[^<>]{0,200}(?<!/)>')  # with a value, beyond column Z
_ROW = re.compile(rb'row r="(\d{1,12})"[^<>]{0,400}(?<!/)>')  # with cells
_SHARED_CELL = re.compile(rb't="s"[^<>]{0,200}>\s*<(?:\w+:)?v>(\d{1,12})<')
_ROWS_REPEATED = re.compile(rb'rows-repeated="(\d{1,18})"')
_COLUMNS_REPEATED = re.compile(rb'columns-repeated="(\d{1,18})"')


def check_extent(data: bytes, source: Source) -> None:
    with opened_zip(data, source) as archive:
        sheets = _ods(archive) if "content.xml" in archive.namelist() else _xlsx(archive)
        total = 0
        for cells, text in sheets:
            total += text
            if cells > MOST_CELLS or total > LARGEST_WHOLE:
                raise ConspectusError(
                    "too_large",
                    f"{source.name} spans over {MOST_CELLS:,} cells or {LARGEST_WHOLE // MB:,} MB "
                    "of text. Clear any stray cell far from the table, or save it as CSV.",
                )


def _xlsx(archive: ZipFile) -> Iterator[tuple[int, int]]:
    """Each sheet's cells and, if it might be too much, the length of its shared text."""
    lengths = [0]
    for name in sorted(archive.namelist(), key=lambda name: "sharedStrings" not in name):
        part = archive.read(name)  # which also checks that each part is the size that it claims
        if "sharedStrings" in name:
            lengths = list(map(len, re.split(rb"<(?:\w+:)?si\b", part)))[1:] or [0]
        elif b"sheetData" in part[:MB]:
            last = max(_FAR_CELL.findall(part), key=lambda name: (len(name), name), default=b"Z")
            width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last)))
            height = max(map(int, _ROW.findall(part)), default=1)
            text = 0
            if max(lengths) * part.count(b't="s"') > LARGEST_WHOLE:
                uses = map(int, _SHARED_CELL.findall(part))
                text = sum(lengths[use] for use in uses if use < len(lengths))
            yield width * height, text


def _ods(archive: ZipFile) -> Iterator[tuple[int, int]]:
    for sheet in archive.read("content.xml").split(b"<table:table "):
        row = height = width = text = 0
        for markup in sheet.split(b"<table:table-row")[1:]:
            times = int(found[1]) if (found := _ROWS_REPEATED.search(markup, 0, 500)) else 1
            row += times
            if (last := max(markup.rfind(b"office:value"), markup.rfind(b"<text:p"))) > 0:
                used = markup[: markup.find(b">", last)]
                repeats = sum(map(int, _COLUMNS_REPEATED.findall(used)))
                height, width = row, max(width, used.count(b"<table:") + repeats)
                text += times * (repeats or 1) * (len(markup) - len(used) + 1)
                text += times * len(used)
        yield width * height, text
