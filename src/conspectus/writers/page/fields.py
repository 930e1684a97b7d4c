"""The fields that concepts can be compared by, and the documents that have each value."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from conspectus.documents import Document
from conspectus.result import Memberships, Result
from conspectus.writers.breakdown import NONE, REST, _columns, _read_field

_SAMPLE = 300  # documents that decide which fields are worth offering
_MOST_FIELDS = 200
_LONGEST_VALUE = 150  # characters; longer ones are prose
_MOST_CATEGORIES = 24
_YEAR = re.compile(r"(?:1[5-9]|2[01])\d\d")
_NUMBER = re.compile(r"-?[\d.]+")
_TIMELY = re.compile(
    r"(?:publi\w+?[ _-]?)?(?:year|date)|py"
    r"|(?:date[ _-]?)?(?:published|created|issued)(?:[ _-]?at)?",
    re.IGNORECASE,
)


def column_of(result: Result, field: str) -> dict[str, Any]:
    """The field's values, as `count_by` finds them, each with the positions of its documents."""
    name, held = _read_field(result, field)
    kinds: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for position, texts in enumerate(held):
        kinds[texts].append(position)
    labels, places = _columns(list(kinds), list(map(len, kinds.values())))
    members: list[list[int]] = [[] for _ in labels]
    for positions, own in zip(kinds.values(), places, strict=True):
        for place in own:
            members[place] += positions
    ordered = sum(map(bool, map(_NUMBER.fullmatch, labels))) >= len(labels) / 2
    values = [
        {"label": label, "members": sorted(positions)}
        for label, positions in zip(labels, members, strict=True)
    ]
    shown = values if ordered else values[:_MOST_CATEGORIES]
    return {"name": name, "ordered": ordered, "values": shown, "partial": len(shown) < len(values)}


def comparable_fields(documents: Sequence[Document]) -> list[str]:
    """The fields whose values recur: years first, then those with the fewest values."""
    count = len(documents)
    sample = [documents[at] for at in range(0, count, max(1, count // _SAMPLE))]
    result = Result(
        documents=sample, ids=(), outlines=(), memberships=Memberships.join([]), ontology=()
    )
    names = dict.fromkeys(str(name) for document in sample for name in document.fields)
    ranks = {}
    for name in list(names)[:_MOST_FIELDS]:
        if any(len(str(one.fields.get(name))) > 10 * _LONGEST_VALUE for one in sample):
            continue
        values = [v for v in column_of(result, name)["values"] if v["label"] not in (NONE, REST)]
        if len(values) < 2 or any(len(value["label"]) > _LONGEST_VALUE for value in values):
            continue
        years = all(_YEAR.fullmatch(value["label"]) for value in values)
        if years or sum(len(value["members"]) for value in values) >= 2 * len(values):
            ranks[name] = (not is_timely(name), not years, len(values))
    return sorted(ranks, key=ranks.__getitem__)


def is_timely(field: str) -> bool:
    """Whether the name says that this is when the document itself was written."""
    return _TIMELY.fullmatch(field.strip()) is not None
