"""`conspectus lookup`."""

import json
import sys
import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict

from conspectus.errors import ConspectusError
from conspectus.knowledge import loading
from conspectus.settings import OPTIONS

_WIDTH = 100
_MOST_LISTED = 30  # terms of one kind; JSON has them all


def lookup_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("term", nargs="+", metavar="TERM", help="a word or phrase")
    parser.add_argument(
        "--thesaurus", action="append", default=[], help=f"{OPTIONS['thesauri'].help} (repeatable)"
    )
    parser.add_argument("--language", help="an ISO 639-1 code (default: any)")
    parser.add_argument("--format", choices=("text", "json"), default="text")


def lookup(arguments: Namespace) -> None:
    term = " ".join(arguments.term)
    meanings = loading.lookup(term, thesauri=arguments.thesaurus, language=arguments.language)
    if arguments.format == "json":
        text = json.dumps({"term": term, "senses": list(map(asdict, meanings))}, ensure_ascii=False)
    elif meanings:
        text = "\n\n".join("\n".join(_lines(*numbered)) for numbered in enumerate(meanings, 1))
    else:
        where = "your thesauri or " if arguments.thesaurus else ""
        raise ConspectusError(
            "not_found",
            f"{term!r:.80} is not in {where}WordNet's English nouns. Check the spelling, or name "
            "a thesaurus that has it with --thesaurus.",
        )
    sys.stdout.buffer.write(f"{text}\n".encode(errors="replace"))


def _lines(number: int, meaning: loading.Meaning) -> Iterator[str]:
    from conspectus.writers.values import one_line

    def wrapped(text: str, indent: int) -> list[str]:
        return textwrap.wrap(
            one_line(text), _WIDTH, initial_indent="   ", subsequent_indent=" " * indent
        )

    yield one_line(f"{number}. {meaning.label} ({meaning.source})")
    yield from wrapped(meaning.definition, 3)
    lists = {
        "synonyms": [synonym for synonym in meaning.synonyms if synonym != meaning.label],
        "broader": meaning.broader,
        "narrower": meaning.narrower,
    }
    for name, terms in lists.items():
        if terms:
            more = f", and {len(terms) - _MOST_LISTED:,} more" * (len(terms) > _MOST_LISTED)
            yield from wrapped(f"{name}: {', '.join(terms[:_MOST_LISTED])}{more}", 5)
