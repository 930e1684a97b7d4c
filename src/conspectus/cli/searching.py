"""`conspectus search` and `conspectus similar`."""

import os
import re
import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from conspectus.cli.collecting import add_collection, opened, show, show_json
from conspectus.errors import ConspectusError, warn

if TYPE_CHECKING:
    from conspectus.collection import Hit
    from conspectus.overview import Overview

_LIMIT, _GROUPED_LIMIT = 10, 100
_TEST = re.compile(r"([^<>=]+)([<>]=?|=)(.*)", re.DOTALL)
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")  # a document must not steer the terminal


def search_arguments(parser: ArgumentParser) -> None:
    add_collection(parser)
    add = parser.add_argument
    add("words", metavar="QUERY", nargs="+", help="in one argument: 'heat \"thin wall\" -steel'")
    add("--mode", choices=("semantic", "keyword"), default="semantic", help="keyword is BM25")
    add("--synonyms", action=BooleanOptionalAction, default=True, help="use the thesauri")
    add("--group", action="store_true", help=f"cluster the hits, by default {_GROUPED_LIMIT}")
    _add_shared(parser)


def search(arguments: Namespace) -> None:
    query = " ".join(arguments.words)
    options = _shared(arguments, _GROUPED_LIMIT if arguments.group else _LIMIT)
    with opened(arguments) as (collection, _):
        hits = collection.search(query, mode=arguments.mode, synonyms=arguments.synonyms, **options)
        groups = None
        if arguments.group:
            groups = collection.group(hits, query, synonyms=arguments.synonyms)
    _present({"query": query}, hits, groups, arguments.format)


def similar_arguments(parser: ArgumentParser) -> None:
    add_collection(parser)
    parser.add_argument("id", metavar="ID", help="of a document")
    _add_shared(parser)


def similar(arguments: Namespace) -> None:
    options = _shared(arguments, _LIMIT)
    with opened(arguments) as (collection, _):
        hits = collection.similar(arguments.id, **options)
    _present({"id": arguments.id}, hits, None, arguments.format)


def _add_shared(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--limit", type=int, metavar="N", help=f"the most hits (default: {_LIMIT})")
    add("--concept", action="append", help="only its documents; an id or a label (repeatable)")
    add("--node", help="only documents at or below this node of the ontology")
    add(
        "--where",
        action="append",
        default=[],
        metavar="FIELD=VALUE",
        help="or with <, <=, > or >= (repeatable; several values of one field are alternatives)",
    )
    add("--format", choices=("text", "json"), default="text")


def _shared(arguments: Namespace, limit: int) -> dict[str, Any]:
    return {
        "limit": limit if arguments.limit is None else arguments.limit,
        "concept": arguments.concept,
        "node": arguments.node,
        "where": _where(arguments.where),
    }


def _where(tests: list[str]) -> dict[str, Any]:
    where: dict[str, Any] = {}
    for test in tests:
        if not (parts := _TEST.fullmatch(test)) or parts[1].endswith("!"):
            raise ConspectusError(
                "bad_option", f"--where cannot be {test!r}. Give FIELD=VALUE, or 'year>=2020'."
            )
        field, sign, value = map(str.strip, parts.groups())
        held = where.setdefault(field, [] if sign == "=" else {})
        if isinstance(held, list) != (sign == "="):
            raise ConspectusError("bad_option", f"Give {field} either values or bounds, not both.")
        if sign == "=":
            held.append(value)
        else:
            held[sign] = value
    return where


def _present(asked: dict[str, str], hits: list[Hit], groups: Overview | None, format: str) -> None:
    if format == "json":
        grouped = groups.to_dict() if groups else {}
        show_json(grouped | asked | {"hits": [hit.to_dict() for hit in hits]})
    elif not hits:
        warn("Nothing was found.")
    elif groups:
        from conspectus.writers import write

        write(groups, sys.stdout.buffer, "tree")
    else:
        for rank, hit in enumerate(hits, 1):
            title = _marked(hit.title, hit.title_marks)
            show(f"{rank:2}. {title}{'  ' * bool(title)}[{_marked(hit.id, ())}]")
            for line in (_marked(hit.snippet, hit.marks), _marked("; ".join(hit.reasons), ())):
                if line:
                    show(f"    {line}")
            show("")


def _marked(text: str, marks: Sequence[tuple[int, int]]) -> str:
    styled = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    on, off = ("\x1b[1m", "\x1b[0m") if styled else ("*", "*")
    text = _CONTROLS.sub(" ", text)
    for start, end in reversed(marks):
        text = f"{text[:start]}{on}{text[start:end]}{off}{text[end:]}"
    return text
