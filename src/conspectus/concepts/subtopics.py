"""Large concepts are split into subtopics."""

from dataclasses import replace

from conspectus.concepts.groups import Group, Grouping, cores

_LARGE = 10  # documents; fewer can be read at a glance
_SMALLEST = 3
_MOST = 0.8  # of a concept; one of two subtopics that has more is the concept over again


def with_subtopics(grouping: Grouping, least: int) -> Grouping:
    if grouping.split is None:
        return grouping
    groups = []
    for group in grouping.groups:
        parts = cores(grouping.split(group.core)) if len(group.core) >= _LARGE else []
        found = [Group(group.core[part]) for part in parts if len(part) >= max(least, _SMALLEST)]
        lopsided = len(found) == 2 and max(map(len, parts)) > _MOST * len(group.core)
        splits = len(found) > 1 and not lopsided
        groups.append(replace(group, subtopics=tuple(found)) if splits else group)
    return replace(grouping, groups=groups)
