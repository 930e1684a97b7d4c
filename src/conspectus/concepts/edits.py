"""Changes to finished concepts: their order, and the user's renaming, merging and hiding."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from conspectus.arrays import Ints, offsets, owners
from conspectus.errors import ConspectusError
from conspectus.result import Memberships, Node, Outline

_LONGEST_LABEL = 200

type Edited = tuple[list[Outline], Ints]  # the new outlines, and each old one's new position or -1


def find_concept(outlines: Sequence[Outline], concept: str | Outline) -> Outline:
    """The concept with that id or, failing that, that label."""
    name = concept.id if isinstance(concept, Outline) else str(concept)
    found = [outline for outline in outlines if outline.id == name] or [
        outline for outline in outlines if outline.label.casefold() == name.strip().casefold()
    ]
    if not found:
        raise ConspectusError("not_found", f"There is no concept {name!r}. Give its id or label.")
    if len(found) > 1:
        ids = ", ".join(outline.id for outline in found)
        raise ConspectusError("bad_option", f"Several concepts are {name!r}. Give an id: {ids}.")
    return found[0]


def by_size(outlines: Sequence[Outline], sizes: Ints) -> Edited:
    """Top-level concepts, largest first, and then their subtopics likewise. None is empty."""
    ranked = [outlines[old] for old in np.argsort(-sizes, kind="stable").tolist() if sizes[old]]
    tops = {outline.id: place for place, outline in enumerate(ranked) if outline.parent is None}
    ranked.sort(key=lambda outline: -1 if outline.parent is None else tops[outline.parent])
    return _edited(outlines, ranked, {})


def renamed(outlines: Sequence[Outline], concept: str | Outline, label: str) -> Edited:
    old = find_concept(outlines, concept)
    if not isinstance(label, str) or not 0 < len(label.strip()) <= _LONGEST_LABEL:
        raise ConspectusError(
            "bad_option", f"A label must have from 1 to {_LONGEST_LABEL} characters."
        )
    new = replace(old, label=" ".join(label.split()))
    for other in outlines:
        if other is not old and _place(other) == _place(new):
            raise ConspectusError(
                "conflict", f"{other.id} is already {other.label!r}. Merge them, or reword it."
            )
    return _edited(outlines, [new if outline is old else outline for outline in outlines], {})


def merged(outlines: Sequence[Outline], concepts: Sequence[str | Outline]) -> Edited:
    """The first concept takes the others' documents and subtopics."""
    named = () if isinstance(concepts, str) else concepts
    parts = list(dict.fromkeys(find_concept(outlines, concept) for concept in named))
    if len(parts) < 2:
        raise ConspectusError("bad_option", "Give a list of two or more concepts to merge.")
    if len({part.parent for part in parts}) > 1:
        raise ConspectusError(
            "bad_option", "Merge either top-level concepts, or subtopics of one concept."
        )
    first = parts[0]
    into = {part.id: first.id for part in parts[1:]}
    terms = dict.fromkeys(term for part in parts for term in part.terms)
    kept: dict[tuple[str | None, str], Outline] = {}
    for outline in outlines:
        if outline.id not in into:
            moved = replace(outline, parent=into.get(outline.parent or "", outline.parent))
            moved = replace(first, terms=tuple(terms)) if outline is first else moved
            into[outline.id] = kept.setdefault(_place(moved), moved).id  # namesakes merge too
    return _edited(outlines, list(kept.values()), into)


def hidden(outlines: Sequence[Outline], concept: str | Outline) -> Edited:
    gone = find_concept(outlines, concept).id
    return _edited(outlines, [each for each in outlines if gone not in (each.id, each.parent)], {})


def moved(memberships: Memberships, targets: Ints) -> Memberships:
    """The memberships after an edit. Of two that become one, the earlier stays."""
    concepts, documents = targets[memberships.concepts], owners(memberships.starts)
    kept = concepts >= 0
    if np.bincount(targets[targets >= 0]).max(initial=0) > 1:
        keys = documents.astype(np.int64) * (len(targets) + 1) + concepts
        firsts = np.zeros(len(keys), bool)
        firsts[np.unique(keys, return_index=True)[1]] = True
        kept &= firsts
    return Memberships(offsets(kept)[memberships.starts], concepts[kept], memberships.scores[kept])


def pruned(ontology: Sequence[Node], outlines: Sequence[Outline]) -> list[Node]:
    """The nodes that still have a concept at or below them."""
    needed = {outline.node for outline in outlines}
    for node in reversed(ontology):
        if node.id in needed:
            needed.update(node.parents)
    return [node for node in ontology if node.id in needed]


def _place(outline: Outline) -> tuple[str | None, str]:
    return outline.parent, outline.label.casefold()


def _edited(old: Sequence[Outline], new: list[Outline], into: dict[str, str]) -> Edited:
    positions = {outline.id: position for position, outline in enumerate(new)}
    targets = [positions.get(into.get(outline.id, outline.id), -1) for outline in old]
    return new, np.array(targets, np.int32)
