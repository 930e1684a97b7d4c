"""Which documents a search may return."""

import operator
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from conspectus.arrays import Bools, Ints
from conspectus.collection import rows
from conspectus.collection.index import Index
from conspectus.collection.query import Phrase, Query
from conspectus.collection.segments import Segment, code_of
from conspectus.collection.view import View
from conspectus.concepts.edits import find_concept
from conspectus.errors import ConspectusError
from conspectus.readers.names import year_in
from conspectus.readers.values import dig, jsonable, text_of
from conspectus.result import Outline
from conspectus.text.folding import fold

_COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_NUMBER = re.compile(r"-?\d{1,15}(?:\.\d+)?")

type Concepts = str | Outline | list[str | Outline] | tuple[str | Outline, ...]
type Where = Mapping[str, Any]


def allowed(
    view: View, query: Query | None, concept: Concepts | None, node: str | None, where: Where | None
) -> Bools | None:
    """Positions: whether it passes every test. None if there are no tests."""
    tests = []
    if query and (query.required or query.excluded):
        tests.append(passed := view.index.alive.copy())
        for phrase in set(query.required):
            if passed.any():
                passed &= _with_phrase(view.index, phrase)
        for phrase in set(query.excluded):
            passed &= ~_with_phrase(view.index, phrase)
    if concept is not None:
        named = concept if isinstance(concept, list | tuple) else [concept]
        tests.append(_members(view, {find_concept(view.outlines, each).id for each in named}))
    if node is not None:
        tests.append(_members(view, _concepts_under(view, str(node))))
    if where is not None:
        if not isinstance(where, Mapping):
            raise ConspectusError(
                "bad_option", f'where cannot be {where!r:.60}. Give a mapping: {{"year": 2024}}.'
            )
        tests += [_having(view, str(field), wanted) for field, wanted in where.items()]
    return np.logical_and.reduce([view.index.alive, *tests]) if tests else None


def _with_phrase(index: Index, phrase: Phrase) -> Bools:
    marks = np.zeros(index.width, bool)
    marks[index.with_phrase(list(map(code_of, phrase)))] = True
    return marks


def _members(view: View, ids: set[str]) -> Bools:
    return view.members(at for at, outline in enumerate(view.outlines) if outline.id in ids)


def _concepts_under(view: View, name: str) -> set[str]:
    nodes = {node.id for node in view.ontology if node.id == name} or {
        node.id for node in view.ontology if fold(node.label) == fold(name.strip())
    }
    if not nodes:
        raise ConspectusError(
            "not_found", f"The ontology has no node {name!r:.80}. Give a node's id or label."
        )
    for node in view.ontology:  # each comes after its parents
        if not nodes.isdisjoint(node.parents):
            nodes.add(node.id)
    return {outline.id for outline in view.outlines if outline.node in nodes}


def _having(view: View, field: str, wanted: Any) -> Bools:
    test = _test(field, jsonable(list(wanted) if isinstance(wanted, range) else wanted))
    index = view.index
    marks, known = np.zeros(index.width, bool), not view.size
    for segment, first in zip(index.segments, index.firsts, strict=True):
        column = segment.kept(("field", field), _column, segment, field)
        if column is None:
            segment.forget(("field", field))
            marks[first : first + segment.size] = test("")
            continue
        values, holders, which = column
        marks[first + holders[np.fromiter(map(test, values), bool, len(values))[which]]] = True
        known = True
    if not known:
        numbers = [segment["numbers"][segment.living[-1]].item() for segment in index.segments]
        names = dict.fromkeys(
            name for each in rows.fetch_fields(view.store, numbers) for name in each
        )
        fix = f"Choose from {', '.join(list(names)[:60])}." if names else "They have no fields."
        raise ConspectusError("unknown_field", f"No document has a field {field!r:.80}. {fix}")
    return marks


def _column(segment: Segment, field: str) -> tuple[list[str], Ints, Ints] | None:
    """The field's distinct values, and a row and a value for each use. None if no row has it."""
    living, loose = segment.living, field.strip().casefold()
    values: dict[str, int] = {}
    holders, which, known = [], [], False
    records = rows.fetch_fields(segment.store, segment["numbers"][living].tolist())
    for row, fields in zip(living.tolist(), records, strict=True):
        if field not in fields:
            fields = {name.strip().casefold(): value for name, value in fields.items()} | fields
        name = field if field in fields or dig(fields, field) is not None else loose
        value = dig(fields, name)
        known = known or value is not None or name in fields
        for text in _texts(value):
            holders.append(row)
            which.append(values.setdefault(text, len(values)))
    return (list(values), np.array(holders), np.array(which)) if known else None


def _texts(value: Any) -> Iterator[str]:
    """A cell as it is compared: whole, and then each item if it is a list."""
    if isinstance(value, list) and value:
        for item in value:
            yield from _texts(item)
        return
    yield (text := _normal(value))
    if ";" in text:
        yield from filter(None, map(str.strip, text.split(";")))


def _normal(value: Any) -> str:
    text = fold(text_of(value or "" if isinstance(value, list) else value)).strip()
    return text.removesuffix(".0") if _NUMBER.fullmatch(text) else text


def _test(field: str, wanted: Any) -> Callable[[str], bool]:
    if not isinstance(wanted, dict):
        return set(map(_normal, wanted if isinstance(wanted, list) else [wanted])).__contains__
    if not wanted or wanted.keys() - _COMPARISONS.keys():
        raise ConspectusError(
            "bad_option",
            f"{field} cannot be tested with {wanted!r:.60}. Give a value, a list of values, "
            'or bounds such as {">=": 2020, "<": 2025}.',
        )
    bounds = [(_COMPARISONS[sign], _normal(bound)) for sign, bound in wanted.items()]
    return lambda value: all(_within(value, compare, bound) for compare, bound in bounds)


def _within(value: str, compare: Callable[[Any, Any], bool], bound: str) -> bool:
    """Numbers compare as numbers, a date as its year beside a year, and the rest as text."""
    if not _NUMBER.fullmatch(bound):
        return bool(value) and compare(value[: len(bound)], bound)
    number = value if _NUMBER.fullmatch(value) else year_in(value)
    return number is not None and compare(float(number), float(bound))
