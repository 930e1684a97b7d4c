"""The readable tree that the command prints."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

from conspectus.arrays import Ints
from conspectus.result import Result
from conspectus.writers.breakdown import count_by
from conspectus.writers.shape import OTHER, Branch, Samples, branches, headline, subtopics, unplaced
from conspectus.writers.values import cut, one_line, width_of

WIDTH = 100
_LONGEST_LABEL = 60
_FEW_CONCEPTS, _MANY_CONCEPTS = 10, 30  # up to these, three samples and two; beyond, one
_ROOMY = 40  # subtopics that may each have a line; more are run together
_WHOLE_ONTOLOGY = 60  # nodes; a larger one is shown only as far as the top-level concepts
_MOST_TERMS = 5
_SAME_START = 5  # letters, by which a term is taken for a word of the label
_MOST_NUMBERS, _MOST_VALUES = 24, 8  # of the field, for each concept; years stay in their order


def write_tree(result: Result, stream: BinaryIO, by: str | None = None) -> None:
    lines = _Tree(result, by).lines()
    stream.write("".join(f"{line.rstrip()}\n" for line in lines).encode(errors="replace"))


class _Tree:
    def __init__(self, result: Result, by: str | None) -> None:
        self.result = result
        self.breakdown = None if by is None else count_by(result, by)
        self.below = subtopics(result)
        self.top = self.below[None]
        self.roomy = len(result.outlines) - len(self.top) <= _ROOMY
        self.samples = Samples(result, WIDTH - 6)
        self.sample_count = 3 - (len(self.top) > _FEW_CONCEPTS) - (len(self.top) > _MANY_CONCEPTS)

    def lines(self) -> Iterator[str]:
        yield headline(self.result)
        if self.breakdown:
            yield from self._counts(self.breakdown.totals, "")
        for position in self.top:
            outline = self.result.outlines[position]
            counts = self.breakdown.concepts[outline.id] if self.breakdown else ()
            yield ""
            yield self._heading(position)
            stem = "  │ " if self.below[outline.id] else "    "
            yield from self._details(self.result.members[position], counts, stem)
            yield from self._subtopics(outline.id, "  ")
        if len(others := unplaced(self.result)):
            yield ""
            yield f"{OTHER} ({len(others):,})"
            yield from self._details(others, self.breakdown.other if self.breakdown else (), "    ")
        yield from self._ontology()

    def _heading(self, position: int) -> str:
        """Its name, and as many of the terms that the label lacks as the line holds."""
        outline, line = self.result.outlines[position], self._name(position)
        said = {word[:_SAME_START] for word in re.findall(r"\w+", outline.label.casefold())}
        terms = [term for term in outline.terms if term.casefold()[:_SAME_START] not in said]
        for number, term in enumerate(terms[:_MOST_TERMS]):
            longer = f"{line}{',' if number else ' –'} {_label(term)}"
            if width_of(longer) > WIDTH:
                break
            line = longer
        return line

    def _name(self, position: int) -> str:
        label = _label(self.result.outlines[position].label)
        return f"{label} ({len(self.result.members[position]):,})"

    def _details(self, members: Ints, counts: Sequence[int], indent: str) -> Iterator[str]:
        for line, _ in self.samples.take(members, self.sample_count):
            yield f"{indent}· {line}"
        yield from self._counts(counts, indent)

    def _counts(self, counts: Sequence[int], indent: str) -> Iterator[str]:
        if not self.breakdown:
            return
        filled = [place for place, count in enumerate(counts) if count]
        commonest = sorted(filled, key=lambda place: -counts[place])
        numeric = bool(filled) and self.breakdown.values[0].lstrip("-")[:1].isdecimal()
        shown = sorted(commonest[:_MOST_NUMBERS]) if numeric else commonest[:_MOST_VALUES]
        items = [f"{_label(self.breakdown.values[place])}: {counts[place]:,}" for place in shown]
        if len(filled) > len(shown):
            items.append(f"and {len(filled) - len(shown)} more")
        lead = f"{indent}by {_label(self.breakdown.field)} – "
        yield from _run_together(items, lead, indent + "   ")

    def _subtopics(self, parent: str, indent: str) -> Iterator[str]:
        children = self.below[parent]
        ids = [self.result.outlines[child].id for child in children]
        if not self.roomy and not any(self.below[id] for id in ids):
            yield from _run_together(map(self._name, children), f"{indent}└─ ", f"{indent}   ")
            return
        for child, id in zip(children, ids, strict=True):
            fork, stem = _forks(child == children[-1])
            yield f"{indent}{fork}{self._name(child)}"
            yield from self._subtopics(id, indent + stem)

    def _ontology(self) -> Iterator[str]:
        whole = len(self.result.ontology) <= _WHOLE_ONTOLOGY
        roots = branches(self.result, None if whole else self.top)
        if not roots:
            return
        yield ""
        yield f"Ontology (documents) ← {'concepts' if whole else 'top-level concepts'}"
        for root in roots:
            yield from self._branch(root, "  ", "  ")

    def _branch(self, branch: Branch, lead: str, indent: str) -> Iterator[str]:
        path = _label(branch.node.label)
        while len(branch.children) == 1 and not branch.concepts:  # a bare chain needs one line
            child = branch.children[0]
            longer = f"{path} › {_label(child.node.label)}"
            if child.size != branch.size or width_of(lead + longer) > 0.7 * WIDTH:
                break
            path, branch = longer, child
        line = f"{lead}{path} ({branch.size:,})" if branch.size else lead + path
        labels = dict.fromkeys(_label(self.result.outlines[at].label) for at in branch.concepts)
        if labels:
            onward = indent + ("│    " if branch.children else "     ")
            yield from _run_together(labels, f"{line} ← ", onward)
        else:
            yield line
        for child in branch.children:
            fork, stem = _forks(child is branch.children[-1])
            yield from self._branch(child, indent + fork, indent + stem)


def _label(text: str) -> str:
    return cut(one_line(text), _LONGEST_LABEL)


def _forks(last: bool) -> tuple[str, str]:
    """What comes before a child, and before the lines under it."""
    return ("└─ ", "   ") if last else ("├─ ", "│  ")


def _run_together(items: Iterable[str], lead: str, indent: str) -> Iterator[str]:
    """The items with commas between them, on as few lines as hold them whole."""
    line = ""
    for item in items:
        if not line:
            line = lead + item
        elif width_of(f"{line}, {item},") <= WIDTH:
            line += f", {item}"
        else:
            yield f"{line},"
            line = indent + item
    if line:
        yield line
