"""Views of a result that several writers share."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from conspectus.arrays import Ints
from conspectus.result import Node, Result
from conspectus.text.languages import LANGUAGES
from conspectus.writers.values import caption, counted, cut, one_line

OTHER = "Other"  # where documents in no concept are shown
_TRIED = 20  # of the best members, for a concept's samples


def unplaced(result: Result) -> Ints:
    """The positions of the documents in no concept."""
    return np.flatnonzero(np.diff(result.memberships.starts) == 0)


def subtopics(result: Result) -> dict[str | None, list[int]]:
    """For each concept's id, the positions of its subtopics; for None, the top-level concepts."""
    below: dict[str | None, list[int]] = defaultdict(list)
    for position, outline in enumerate(result.outlines):
        below[outline.parent].append(position)
    return below


def descend(result: Result) -> Iterator[tuple[int, int]]:
    """Each concept's position and depth, with its subtopics straight after it."""
    below = subtopics(result)
    waiting = [(position, 0) for position in reversed(below[None])]
    while waiting:
        position, depth = waiting.pop()
        yield position, depth
        waiting += [(child, depth + 1) for child in reversed(below[result.outlines[position].id])]


def headline(result: Result) -> str:
    """As in "120 documents for "jaguar" in 6 concepts and 14 subtopics (English, auto)"."""
    top = sum(outline.parent is None for outline in result.outlines)
    line = counted(len(result.ids), "document")
    if result.query:
        line += f' for "{cut(one_line(result.query), 40)}"'
    line += f" in {counted(top, 'concept')}" if top else ", with no concepts"
    if lower := len(result.outlines) - top:
        line += f" and {counted(lower, 'subtopic')}"
    language = LANGUAGES.get(result.language, result.language).capitalize()
    return f"{line} ({', '.join(filter(None, [language, result.method, result.model]))})"


class Samples:
    """Picks documents to stand for each concept, never showing the same line twice."""

    def __init__(self, result: Result, width: int) -> None:
        self._documents = result.documents
        self._width = width
        self._shown = {""}

    def take(self, members: Ints, most: int) -> list[tuple[str, str | None]]:
        """The captions and URLs of the best members that have not been shown yet."""
        taken: list[tuple[str, str | None]] = []
        # Then by ever longer steps, to get past a text that recurs thousands of times.
        further = np.geomspace(_TRIED, max(len(members), _TRIED), _TRIED).astype(int)
        tried = np.union1d(np.arange(_TRIED), further)
        for position in members[tried[tried < len(members)]].tolist():
            if len(taken) == most:
                break
            document = self._documents[position]
            line = cut(caption(document), self._width)
            if line.casefold() not in self._shown:
                self._shown.add(line.casefold())
                taken.append((line, document.url))
        return taken


@dataclass(frozen=True, slots=True)
class Branch:
    """A node of the ontology, drawn once: under its first parent."""

    node: Node
    concepts: list[int]  # the positions of the concepts that hang on it
    size: int  # the documents at or below it, each counted once
    children: list[Branch]  # the largest first


def branches(result: Result, concepts: Sequence[int] | None = None) -> list[Branch]:
    """The ontology as trees; with `concepts`, only the parts that lead to those."""
    hanging: dict[str | None, list[int]] = defaultdict(list)
    for position in range(len(result.outlines)) if concepts is None else concepts:
        hanging[result.outlines[position].node].append(position)
    under: dict[str, set[int]] = defaultdict(set)
    children: dict[str | None, list[Branch]] = defaultdict(list)
    for node in reversed(result.ontology):
        reached = under[node.id] | set(hanging[node.id])
        for parent in node.parents:
            under[parent] |= reached
        if concepts is None or hanging[node.id] or children[node.id]:
            below = _largest_first(children[node.id])
            branch = Branch(node, hanging[node.id], _documents_in(result, reached), below)
            children[node.parents[0] if node.parents else None].append(branch)
    return _largest_first(children[None])


def _largest_first(found: list[Branch]) -> list[Branch]:
    return sorted(found, key=lambda branch: (-branch.size, branch.node.label, branch.node.id))


def _documents_in(result: Result, concepts: set[int]) -> int:
    if len(concepts) < 2:
        return sum(len(result.members[position]) for position in concepts)
    seen = np.zeros(len(result.ids), bool)
    for position in concepts:
        seen[result.members[position]] = True
    return int(np.count_nonzero(seen))
