"""From all that lies above some senses to the few nodes and links worth showing."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence

type Graph[Key] = dict[Key, list[Key]]  # each node with its parents, which come before it


def climb[Key: Hashable](
    starts: Iterable[Key], parents: Callable[[Key], Sequence[Key]], levels: int
) -> Graph[Key]:
    """Each start and ancestor with its parents, which come first. Cycles are cut."""
    found: dict[Key, Sequence[Key]] = {}
    level = list(dict.fromkeys(starts))
    for _ in range(levels):
        if not level:
            break
        found.update((key, parents(key)) for key in level)
        level = list(dict.fromkeys(up for key in level for up in found[key] if up not in found))
    found.update(dict.fromkeys(level, ()))

    graph: Graph[Key] = {}
    entered: set[Key] = set()
    stack = [(key, False) for key in reversed(found)]
    while stack:
        key, leaving = stack.pop()
        if leaving:  # a parent that is not yet done is on the way here
            graph[key] = [up for up in dict.fromkeys(found[key]) if up in graph]
        elif key not in entered:
            entered.add(key)
            stack.append((key, True))
            stack.extend((up, False) for up in reversed(found[key]) if up not in entered)
    return graph


def restrict[Key: Hashable](graph: Graph[Key], kept: Collection[Key]) -> Graph[Key]:
    """Only those nodes, each linked to the nearest ones above it, in the order of its paths."""
    nearest: Graph[Key] = {}
    above: dict[Key, set[Key]] = {}  # kept nodes only
    for key, parents in graph.items():
        found = [each for up in parents for each in ([up] if up in kept else nearest[up])]
        if len(found) > 1:
            implied = set().union(*map(above.__getitem__, found))
            found = [each for each in dict.fromkeys(found) if each not in implied]
        nearest[key] = found
        if key in kept:
            above[key] = set(found).union(*map(above.__getitem__, found))
    return {key: parents for key, parents in nearest.items() if key in kept}


def flatten[Key: Hashable](
    graph: Graph[Key], placed: Collection[Key], frequent: Collection[Key]
) -> Graph[Key]:
    """Keep the placed nodes, those where their paths join, and those named by a frequent term.

    A placed node that this would leave without a parent keeps its first, to say what it is.
    An only child is merged into its parent, unless it is placed or frequent.
    """
    above: dict[Key, set[Key]] = {}
    for key, parents in graph.items():
        above[key] = set(parents).union(*map(above.__getitem__, parents))

    wanted = {*placed, *frequent}
    kept = set(wanted)
    branches: dict[Key, set[Key]] = {key: set() for key in graph}  # the nearest kept nodes below
    for key in reversed(graph):
        below = branches[key]
        if len(below) > 1 and sum(above[branch].isdisjoint(below) for branch in below) > 1:
            kept.add(key)
        for parent in graph[key]:
            branches[parent] |= {key} if key in kept else below
    kept.update([graph[key][0] for key in placed if graph[key] and above[key].isdisjoint(kept)])

    flat = restrict(graph, kept)
    while only := _only_children(flat) - wanted:
        flat = restrict(flat, flat.keys() - only)
    return flat


def _only_children[Key: Hashable](graph: Graph[Key]) -> set[Key]:
    sizes = Counter(parent for parents in graph.values() for parent in parents)
    return {key for key, ups in graph.items() if ups and all(sizes[up] == 1 for up in ups)}
