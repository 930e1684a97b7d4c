"""The fields that concepts can be compared by, and the documents that have each value."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from conspectus.documents import Document
from conspectus.result import Memberships, Result
from conspectus.writers.breakdown import NONE, NUMBER, REST, YEAR, columns_for, read_field

_SAMPLE = 300  # documents that decide which fields are worth offering
_MOST_FIELDS = 200
_LONGEST_VALUE = 150  # characters; longer ones are prose
_MOST_CATEGORIES = 24
_MOST_PERIODS = 12
_PERIODS = (1, 2, 5, 10, 20, 50, 100)  # years
_GRADES = 4  # of how full a field is; a column of one file among several comes late
_THIN = 0.06  # of the documents
_TIMELY = re.compile(
    r"(?:publi\w+?[ _-]?)?(?:year|date)|py"
    r"|(?:date[ _-]?)?(?:published|created|issued)(?:[ _-]?at)?",
    re.IGNORECASE,
)


type Value = dict[str, Any]  # a label, and the positions of its documents as members


def column_of(result: Result, field: str) -> dict[str, Any]:
    """The field's values as the page shows them."""
    column = _column(result, field)
    return column | {"values": _in_periods(column["values"])} if column["ordered"] else column


def _column(result: Result, field: str) -> dict[str, Any]:
    """Its values are those that `count_by` finds."""
    name, held = read_field(result, field)
    kinds: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for position, texts in enumerate(held):
        kinds[texts].append(position)
    labels, places = columns_for(list(kinds), list(map(len, kinds.values())))
    members: list[list[int]] = [[] for _ in labels]
    for positions, own in zip(kinds.values(), places, strict=True):
        for place in own:
            members[place] += positions
    ordered = sum(map(bool, map(NUMBER.fullmatch, labels))) >= len(labels) / 2
    values = [
        {"label": label, "members": sorted(positions)}
        for label, positions in zip(labels, members, strict=True)
    ]
    partial = not ordered and len(values) > _MOST_CATEGORIES
    shown = values[:_MOST_CATEGORIES] if partial else values
    return {"name": name, "ordered": ordered, "values": shown, "partial": partial}


def _in_periods(values: list[Value]) -> list[Value]:
    """Years as even periods that fit on a screen, with any thin early tail as one."""
    years = {int(v["label"]): v["members"] for v in values if YEAR.fullmatch(v["label"])}
    rest = [value for value in values if not YEAR.fullmatch(value["label"])]
    if len(years) < 2 or any(NUMBER.fullmatch(value["label"]) for value in rest):
        return values
    first, last, total = min(years), max(years), sum(map(len, years.values()))

    def period(label: str, start: int, end: int) -> Value:
        held = {at for year in years if start <= year <= end for at in years[year]}
        return {"label": label, "members": sorted(held)}

    for step in _PERIODS:
        starts = range(first - first % step, last + 1, step)[-_MOST_PERIODS:]
        early = period(f"to {starts[0] - 1}", first, starts[0] - 1)
        if len(early["members"]) <= _THIN * total:
            break
    spans = [(start, min(start + step - 1, last)) for start in starts]
    periods = [period(f"{a}–{b % 100:02}" if a < b else str(a), a, b) for a, b in spans]
    return [*([early] if early["members"] else []), *periods, *rest]


def comparable_fields(documents: Sequence[Document]) -> list[str]:
    """The fields whose values recur: years first, then the fullest, with the fewest values."""
    count = len(documents)
    sample = [documents[at] for at in range(0, count, max(1, count // _SAMPLE))]
    result = Result(
        documents=sample, ids=(), outlines=(), memberships=Memberships.join([]), ontology=()
    )
    uses = Counter(str(name) for document in sample for name in document.fields)
    names: dict[str, str] = {}  # "Year" and "year" are one field
    for name, _ in uses.most_common():
        names.setdefault(name.casefold(), name)
    ranks = {}
    for name in list(names.values())[:_MOST_FIELDS]:
        if any(len(str(one.fields.get(name))) > 10 * _LONGEST_VALUE for one in sample):
            continue
        found = _column(result, name)["values"]
        values = [value for value in found if value["label"] not in (NONE, REST)]
        if len(values) < 2 or any(len(value["label"]) > _LONGEST_VALUE for value in values):
            continue
        years = all(YEAR.fullmatch(value["label"]) for value in values)
        if years or sum(len(value["members"]) for value in values) >= 2 * len(values):
            lacking = sum(len(value["members"]) for value in found if value["label"] == NONE)
            gaps = round(_GRADES * lacking / len(sample))
            ranks[name] = (not is_timely(name), not years, gaps, len(values))
    return sorted(ranks, key=ranks.__getitem__)


def is_timely(field: str) -> bool:
    """Whether the name says that this is when the document itself was written."""
    return _TIMELY.fullmatch(field.strip()) is not None
