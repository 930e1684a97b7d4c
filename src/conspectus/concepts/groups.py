"""What a method hands over: groups, without labels or ids."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from conspectus.arrays import Floats, Ints, Sparse
from conspectus.knowledge.thesaurus import Sense
from conspectus.text.space import Space

_WORST = 0.03  # of a part's documents
_UNUSUAL = 0.5  # of their median fit

type Split = Callable[[Ints], Ints]  # gives each of some documents a subtopic, or -1


def _none() -> Ints:
    return np.zeros(0, np.int64)


@dataclass(frozen=True, eq=False)
class Group:
    """Its prototype is the centroid of its core, plus its own weights of some dimensions."""

    core: Ints = field(default_factory=_none)  # documents whose first concept it is
    dimensions: Ints = field(default_factory=_none)
    weights: Floats = field(default_factory=lambda: np.zeros(0))  # of those dimensions
    floor: float = 0.0  # a member's score is above this
    priority: float = 1.0  # multiplies the score where a document's concepts are ranked
    phrase: int | None = None  # the label, where the method chooses it
    label: str | None = None  # or the user does
    sense: Sense | None = None
    subtopics: tuple[Group, ...] = ()


@dataclass(frozen=True, eq=False)
class Grouping:
    space: Space
    vectors: Sparse  # documents × dimensions
    groups: list[Group]
    split: Split | None = None


def cores(parts: Ints) -> list[Ints]:
    """The items of each part, given the part of each item. Part -1 is none."""
    order = np.argsort(parts, kind="stable")
    pieces = np.split(order, np.cumsum(np.bincount(parts + 1))[:-1])[1:]
    return [piece for piece in pieces if len(piece)]


def partitioned(parts: Ints, fits: Floats | float) -> list[Group]:
    """`fits` are the documents' cosines with their parts, or else one floor for all the parts.

    A document that comes later must fit about as well as a part's worst, or it is of another kind.
    """
    if isinstance(fits, float):
        return [Group(core, floor=fits) for core in cores(parts)]
    groups = []
    for core in cores(parts):
        worst, usual = np.sort(fits[core])[[int(_WORST * len(core)), len(core) // 2]].tolist()
        groups.append(Group(core, floor=max(min(worst, _UNUSUAL * usual), 0)))
    return groups


def flattened(groups: list[Group]) -> tuple[list[Group], Ints]:
    """The groups and then all their subtopics, with the position of each one's parent, or -1."""
    parents = [number for number, group in enumerate(groups) for _ in group.subtopics]
    subtopics = [subtopic for group in groups for subtopic in group.subtopics]
    return [*groups, *subtopics], np.array([-1] * len(groups) + parents, np.int64)
