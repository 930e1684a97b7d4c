"""Concepts counted by the values of one field."""

import datetime
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from conspectus.arrays import Ints, offsets, ranges
from conspectus.errors import ConspectusError
from conspectus.result import Result
from conspectus.writers.shape import unplaced
from conspectus.writers.values import as_text, is_missing

MOST_VALUES = 200  # two centuries of years; the rarer values beyond share one column
REST = "(other values)"
NONE = "(none)"

NUMBER = re.compile(r"-?\d{1,18}(?:\.\d+)?")
YEAR = re.compile(r"((?:1[5-9]|2[01])\d\d)")
_DAY_OR_MONTH = r"(?:\d\d?(?:st|nd|rd|th)?|(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*)"
_APART = r"[-/., ]{1,2}"
_TIME = r"(?:[T ,]{1,2}\d\d?:\d\d.{0,24})?"
# Only the year is wanted, so it does not matter whether the day or the month comes first.
_DATE = re.compile(
    rf"(?:{YEAR.pattern}(?:{_APART}{_DAY_OR_MONTH}){{0,2}}"
    rf"|(?:[a-z]{{3,9}},? )?(?:{_DAY_OR_MONTH}{_APART}){{1,2}}{YEAR.pattern}){_TIME}",
    re.IGNORECASE,
)
_SHORT_DATE = re.compile(rf"{_DAY_OR_MONTH}/{_DAY_OR_MONTH}/(\d\d){_TIME}", re.IGNORECASE)
_ITEM = re.compile(r"(?:&#?\w+;|[^;])+")
_MOSTLY = 0.9  # of the values are dates, for a field to be counted by year


@dataclass(frozen=True, slots=True)
class Breakdown:
    """A table of document counts. Each row has one number for each of `values`."""

    field: str  # as the documents spell it
    values: tuple[str, ...]  # numbers and years ascending, else commonest first; `NONE` last
    totals: tuple[int, ...]  # all documents
    concepts: dict[str, tuple[int, ...]]  # by concept id, subtopics too
    other: tuple[int, ...]  # documents in no concept

    def to_dict(self) -> dict[str, Any]:
        """The same, ready for JSON."""
        return asdict(self)


def count_by(result: Result, field: str) -> Breakdown:
    """Count each concept's documents by a field. A list counts under each of its values."""
    name, held = read_field(result, field)
    kinds: dict[tuple[str, ...], int] = {}  # documents with the same values are handled once
    kind_of = np.array([kinds.setdefault(texts, len(kinds)) for texts in held], np.int64)
    sizes = np.bincount(kind_of, minlength=len(kinds)).tolist()
    values, columns = columns_for(list(kinds), sizes)
    starts = offsets(np.array([len(entry) for entry in columns], np.int64))
    flat = np.array([column for entry in columns for column in entry], np.int64)

    def row(documents: Ints) -> tuple[int, ...]:
        kind = kind_of[documents]
        found = flat[ranges(starts[kind], starts[kind + 1] - starts[kind])]
        return tuple(np.bincount(found, minlength=len(values)).tolist())

    return Breakdown(
        field=name,
        values=values,
        totals=row(np.arange(len(kind_of))),
        concepts={o.id: row(m) for o, m in zip(result.outlines, result.members, strict=True)},
        other=row(unplaced(result)),
    )


def read_field(result: Result, field: str) -> tuple[str, list[tuple[str, ...]]]:
    """The field's own spelling, and each document's values."""
    if not isinstance(field, str):
        raise ConspectusError("bad_option", f"by cannot be {field!r:.60}. Give a field's name.")
    routes: dict[tuple[str, ...], tuple[Any, list[str]] | None] = {}  # for each set of columns
    spelling = None
    held: list[tuple[str, ...]] = []
    for document in result.documents:
        names = tuple(document.fields)
        if names not in routes:
            routes[names] = _route(names, field)
        if (route := routes[names]) is None:
            held.append(())
            continue
        key, path = route
        value = document.fields[key]
        if type(value) is str and not path and ";" not in value:
            held.append((value.strip(),))
        else:
            held.append(tuple(_texts(value, path)))
        if spelling is None and (held[-1] or not path):
            spelling = ".".join([str(key), *path])
    if spelling is None and held:
        known = list(dict.fromkeys(str(name) for names in routes for name in names))
        fix = f"Choose from {', '.join(known[:60])}." if known else "The documents have no fields."
        raise ConspectusError("unknown_field", f"There is no field {field} to count by. {fix}")
    return spelling or field, held


def _route(names: tuple[Any, ...], field: str) -> tuple[Any, list[str]] | None:
    """The column that the field names, and the dotted path that is left to follow within it."""
    if field in names:
        return field, []
    loose = {str(name).strip().casefold(): name for name in reversed(names)}
    steps = field.strip().split(".")
    for cut in range(len(steps), 0, -1):
        if (head := ".".join(steps[:cut]).casefold()) in loose:
            return loose[head], steps[cut:]
    return None


def _texts(value: Any, path: list[str]) -> Iterator[str]:
    if isinstance(value, list | tuple | set | frozenset | np.ndarray):
        for item in value:
            yield from _texts(item, path)
    elif path:
        if isinstance(value, Mapping) and (route := _route(tuple(value), ".".join(path))):
            yield from _texts(value[route[0]], route[1])
    elif is_missing(value):
        return
    elif isinstance(value, datetime.date):
        yield str(value.year)
    elif isinstance(value, str):  # exports hold their lists as "one; two"
        yield from map(str.strip, _ITEM.findall(value))
    else:
        yield as_text(value)


def columns_for(
    kinds: list[tuple[str, ...]], sizes: list[int]
) -> tuple[tuple[str, ...], list[list[int]]]:
    """The table's headings, and for each set of values the columns that it counts in."""
    written: Counter[str] = Counter()
    for texts, size in zip(kinds, sizes, strict=True):
        for text in filter(None, set(texts)):
            written[text] += size
    heading_of = _headings(written)
    counts: Counter[str] = Counter()
    for text, size in written.items():
        counts[heading_of[text]] += size
    kept = sorted(counts, key=lambda heading: (-counts[heading], heading))[:MOST_VALUES]
    numbers = sorted(filter(NUMBER.fullmatch, kept), key=float)
    if len(numbers) > len(kept) / 2:
        kept = list(dict.fromkeys(numbers + kept))
    places = {heading: place for place, heading in enumerate(kept)}
    if len(counts) > len(kept):
        kept.append(REST)
    columns = [
        list({places.get(heading_of[text], len(places)) for text in texts if text}) or [len(kept)]
        for texts in kinds
    ]
    if [len(kept)] in columns:
        kept.append(NONE)
    return tuple(kept), columns


def _headings(written: Counter[str]) -> dict[str, str]:
    """For each value its year, if the field holds dates, or else its commonest spelling."""
    years = {text: year for text in written if (year := _year(text))}
    if sum(map(written.__getitem__, years)) < _MOSTLY * written.total():
        years = {}
    usual: dict[str, str] = {}
    for text in sorted(written, key=lambda text: (-written[text], text)):
        usual.setdefault(text.casefold(), text)
    return {text: years.get(text) or usual[text.casefold()] for text in written}


def _year(text: str) -> str | None:
    if date := _DATE.fullmatch(text):
        return None if "." in text and NUMBER.fullmatch(text) else date[1] or date[2]
    if date := _SHORT_DATE.fullmatch(text):  # as Jira and Excel write them; the century is POSIX's
        return ("19" if date[1] >= "69" else "20") + date[1]
    return None
