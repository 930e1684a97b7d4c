"""A Markdown summary, to paste into a wiki, a ticket or a paper's notes."""

import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from conspectus.arrays import Ints
from conspectus.result import Result
from conspectus.writers.breakdown import Breakdown, count_by
from conspectus.writers.shape import OTHER, Branch, Samples, branches, descend, headline, unplaced
from conspectus.writers.values import one_line, web_address

_SAMPLES, _SUBTOPIC_SAMPLES = 5, 2
_LONGEST_CAPTION = 160
_MOST_TERMS = 10
_MARKUP = re.compile(r"[\\`*_\[\]<>|#~$&]|^[-+=]|(?<=\d)[.)](?= |$)")


def write_markdown(result: Result, stream: BinaryIO, by: str | None = None) -> None:
    breakdown = None if by is None else count_by(result, by)
    text = "\n\n".join(filter(None, _blocks(result, breakdown)))
    stream.write(f"{text}\n".encode(errors="replace"))


def _blocks(result: Result, breakdown: Breakdown | None) -> Iterator[str]:
    samples = Samples(result, _LONGEST_CAPTION)
    yield f"# {_text(result.query or '') or 'Overview'}"
    yield f"{_text(headline(result))}."
    for position, depth in descend(result):
        outline, members = result.outlines[position], result.members[position]
        yield f"{'#' * min(depth + 2, 6)} {_text(outline.label)} ({len(members):,})"
        if outline.terms:
            yield f"Terms: {_text(', '.join(outline.terms[:_MOST_TERMS]))}"
        yield _list(samples, members, _SUBTOPIC_SAMPLES if depth else _SAMPLES)
    if len(others := unplaced(result)):
        yield f"## {OTHER} ({len(others):,})"
        yield _list(samples, others, _SAMPLES)
    if breakdown:
        yield f"## Counts by {_text(breakdown.field)}"
        yield "\n".join(_table(result, breakdown))
    if roots := branches(result):
        yield "## Ontology"
        yield "\n".join(line for root in roots for line in _branch(result, root, ""))


def _list(samples: Samples, members: Ints, most: int) -> str:
    return "\n".join(
        f"- [{_text(line)}]({address})" if (address := web_address(url)) else f"- {_text(line)}"
        for line, url in samples.take(members, most)
    )


def _table(result: Result, breakdown: Breakdown) -> Iterator[str]:
    def row(name: str, counts: Iterable[int]) -> str:
        return " | ".join([f"| {name}", *(f"{count:,}" for count in counts)]) + " |"

    yield " | ".join(["| Concept", *map(_text, breakdown.values)]) + " |"
    yield "| --- |" + " ---: |" * len(breakdown.values)
    for position, depth in descend(result):
        outline = result.outlines[position]
        yield row("› " * depth + _text(outline.label), breakdown.concepts[outline.id])
    if any(breakdown.other):
        yield row(OTHER, breakdown.other)
    yield row("**All documents**", breakdown.totals)


def _branch(result: Result, branch: Branch, indent: str) -> Iterator[str]:
    line = f"{indent}- {_text(branch.node.label)} ({branch.size:,})"
    labels = dict.fromkeys(_text(result.outlines[position].label) for position in branch.concepts)
    yield f"{line} ← {', '.join(f'**{label}**' for label in labels)}" if labels else line
    for child in branch.children:
        yield from _branch(result, child, indent + "  ")


def _text(text: str) -> str:
    """The user's text, which must not become markup."""
    return _MARKUP.sub(r"\\\g<0>", one_line(text))
