"""From all that lies above some senses to the few nodes and links worth showing."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence


def climb[Key: Hashable](
    starts: Iterable[Key], parents: Callable[[Key], Sequence[Key]], levels: int
) -> dict[Key, list[Key]]:
    """Each start and ancestor with its parents, which come first. Cycles are cut."""
    found: dict[Key, Sequence[Key]] = {}
    level = list(dict.fromkeys(starts))
    for _ in range(levels):
        found.update((key, parents(key)) for key in level)
        level = list(dict.fromkeys(up for key in level for up in found[key] if up not in found))
    found.update(dict.fromkeys(level, ()))

    graph: dict[Key, list[Key]] = {}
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


def flatten[Key: Hashable](
    graph: dict[Key, list[Key]], placed: Collection[Key], frequent: Collection[Key]
) -> dict[Key, list[Key]]:
    """Keep the placed nodes, those where their paths join, and those named by a frequent term.

    A placed node that this would leave without a parent keeps its first, to say what it is.
    """
    above: dict[Key, set[Key]] = {}
    for key, parents in graph.items():
        above[key] = set(parents).union(*map(above.__getitem__, parents))

    kept = set(placed)
    branches: dict[Key, set[Key]] = {key: set() for key in graph}  # the nearest kept nodes below
    for key in reversed(graph):
        below = branches[key]
        if sum(above[branch].isdisjoint(below) for branch in below) > 1 or key in frequent:
            kept.add(key)
        for parent in graph[key]:
            branches[parent] |= {key} if key in kept else below
    kept.update([graph[key][0] for key in placed if graph[key] and above[key].isdisjoint(kept)])

    flat: dict[Key, list[Key]] = {}
    places: dict[Key, int] = {}
    for key in filter(kept.__contains__, graph):
        ancestors = above[key] & kept
        nearest = ancestors.difference(*map(above.__getitem__, ancestors))
        flat[key], places[key] = sorted(nearest, key=places.__getitem__), len(places)
    return flat
