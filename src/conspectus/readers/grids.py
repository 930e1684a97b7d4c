"""Records from rows of cells, as people lay them out in CSV files and sheets."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from conspectus.errors import ConspectusError, warn
from conspectus.readers import names
from conspectus.readers.values import Record, text_of

type Row = Sequence[Any]

HEAD_ROWS = 50  # the header is among these
MOST_COLUMNS = 20_000  # Excel has 16,384
FENCE = "```"  # it ends a table that was pasted from Markdown
_SENTENCE_WORDS = 4
_UNIT = re.compile(r"\[[^]]{1,6}\]|\([^)]{1,6}\)|-")
_TOTALS = re.compile(r"(?:grand )?(?:totals?|sum|summe|gesamt):?(?: [-\d.,%$€£ ]*)?", re.IGNORECASE)


def distinct(header: Iterable[str]) -> list[str]:
    """Names for blank headings, and numbers for repeated ones."""
    taken: dict[str, None] = {}
    counts: Counter[str] = Counter()
    for position, heading in enumerate(header, 1):
        name = base = heading.strip() or f"column {position}"
        while name in taken:
            counts[base] += 1
            name = f"{base} {counts[base] + 1}"
        taken[name] = None
    return list(taken)


def filled(row: Row) -> list[str]:
    return [text for cell in row if (text := text_of(cell).strip())]


def header_at(rows: Sequence[Row], wanted: Sequence[str] = ()) -> int | None:
    """The header's position below any titles and notes, or None if there is only data."""
    cells = [filled(row) for row in rows]
    widths = Counter(len(row) for row in cells if row)
    if not widths:
        return None
    usual = max(widths, key=lambda width: (widths[width], width))
    first = next(at for at, row in enumerate(cells) if len(row) >= usual)
    asked = set(map(names.simple, wanted))

    def score(at: int) -> int:
        return sum(names.is_known(cell) or names.simple(cell) in asked for cell in cells[at])

    # A note such as "Title: Survey" is narrower than the table, or has fewer known names.
    reach = first + 1 if usual > 2 else first + 5
    named = [at for at in range(min(reach, len(rows))) if score(at) and len(cells[at]) * 2 > usual]
    if named:
        best = max(named, key=lambda at: (len(cells[at]), score(at), -at))
        if best <= first or len(cells[best]) > len(cells[first]) or score(best) > 1:
            return best
        if score(first) or not _is_data(cells[first], cells[first + 1 :]):
            return first if max(widths) > 1 else best
    # A header may leave a cell blank, as above the index that pandas writes.
    if first and len(cells[first - 1]) >= max(2, usual - 1):
        first -= 1
    return None if _is_data(cells[first], cells[first + 1 :]) else first


def _is_data(row: list[str], below: list[list[str]]) -> bool:
    """Whether it has a sentence, or a phrase beside a number or a label that recurs below."""
    if any(cell.endswith(("?", ":")) for cell in row):  # a survey's questions
        return len(row) == 1 and sum(other[-1].endswith("?") for other in below if other) > 1
    if len(row) == 1:
        return len(row[0].split()) >= _SENTENCE_WORDS
    words = max(len(cell.split()) for cell in row)
    if words < _SENTENCE_WORDS:
        return False
    recurs = not {cell for other in below if other != row for cell in other}.isdisjoint(row)
    ends = any(cell[-1] in ".!" for cell in row)
    return words >= 2 * _SENTENCE_WORDS or row[0][-1].isdecimal() or recurs or ends


def _data_rows(
    body: list[Row], rest: Iterator[Row], headings: list[str], source: str
) -> Iterator[Row]:
    """Without blank rows, further rows of headings, and a last row of totals."""
    lone = len(headings) == 1
    for at, row in enumerate(body[: 0 if lone else 2]):
        cells = filled(row)
        units = at == 0 and all(map(_UNIT.fullmatch, cells))
        if cells and (units or cells[0].startswith('{"ImportId"')):  # Qualtrics has three rows
            warn(f"{source} has further headings ({cells[0][:40]}…), which are not documents.")
            body = body[at + 1 :]
            break
    last: Row | None = None
    for row in chain(body, rest):
        used = (row and str(row[0] or "").strip()) or filled(row)
        # A lone "" is a lone column's missing value. A header recurs where files were joined.
        if (used or (lone and row == [""])) and (lone or row != headings):
            if last is not None:
                yield last
            last = row
    if last is not None:
        if not lone and _TOTALS.fullmatch(" ".join(filled(last))):
            warn(f"{source} ends with a row of totals, which is not a document.")
        elif filled(last) != [FENCE]:
            yield last


def records_in(rows: Iterable[Row], source: str, wanted: Sequence[str] = ()) -> Iterator[Record]:
    """One record for each row below the header that is not blank."""
    rows = iter(rows)
    head = list(islice((row for row in rows if filled(row) or len(row) == 1), HEAD_ROWS))
    if not any(map(filled, head)):
        return
    at = header_at(head, wanted)
    body = head if at is None else head[at + 1 :]
    if max(map(len, head)) > MOST_COLUMNS:
        raise ConspectusError(
            "too_large", f"{source} has over {MOST_COLUMNS:,} columns. Keep those that you need."
        )
    if at is None:
        warn(f"{source} seems to have no header, so its first row is read as a document.")
        headings = [""] * max(map(len, head))
    else:
        headings = [text_of(cell).strip() for cell in head[at]]
        while not headings[-1] and not any(filled(row[len(headings) - 1 :]) for row in body):
            headings.pop()
    header = distinct(headings)
    width = len(header)
    margin = [
        name
        for position, name in enumerate(header)
        if not headings[position] and not any(filled(row[position : position + 1]) for row in body)
    ]
    if at and any(len(filled(row)) >= width for row in head[:at]):
        warn(f"{source} is read from its header, {', '.join(header)[:60]}, and not from above it.")
    ragged, first = 0, 0
    for number, row in enumerate(_data_rows(body, rows, headings, source), 1):
        record = dict(zip(header, row, strict=False))
        if len(row) != width and (len(row) < width or filled(row[width:])):
            ragged, first = ragged + 1, first or number
            record |= dict.fromkeys(header[len(row) :], "")
            record |= {f"column {n}": cell for n, cell in enumerate(row[width:], width + 1)}
        for name in margin:
            if record[name] in ("", None):
                del record[name]
        yield record
    if ragged:
        warn(
            f"{source} has {ragged:,} ragged row{'s' * (ragged > 1)}, without one cell for each of "
            f"its {width} headings (first: record {first}). All are read, with any extra cells as "
            f'"column {width + 1}" and so on. Check that their cells are in the right columns.'
        )
