"""Concepts' lasting ids and the user's edits, and how both pass to the concepts of a refit.

A concept is recognised by its *witnesses*: the keys of some of the documents that it had when it
was fitted. They are plain numbers, so they outlive any change to the scheme or the index.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from conspectus.arrays import Floats, Ints, locate, offsets, owners, padded
from conspectus.collection.store import Store
from conspectus.concepts import edits
from conspectus.errors import warn
from conspectus.matrices import tally
from conspectus.result import Memberships, Outline

_WITNESSES = 20_000  # documents, for all the concepts together
_SAME = 0.5  # the F-measure from which a new concept is an old one
_SAME_LABEL = 0.1  # added to it among rivals; little, or a subtopic may take its parent's place
_PIECE = 0.75  # of a new concept's witnesses, to be a piece of a hidden or merged one


@dataclass(frozen=True, eq=False)
class Identity:
    id: str
    position: int | None  # among the scheme's outlines; None while no concept matches it
    label: str  # as fitted
    name: str | None  # as the user wants it
    merged_into: str | None
    hidden: bool
    witnesses: Ints

    @property
    def edited(self) -> bool:
        return bool(self.name or self.merged_into or self.hidden)


def load_identities(store: Store) -> list[Identity]:
    return [
        Identity(id, position, label, name, into, bool(hidden), np.frombuffer(witnesses, "<u8"))
        for id, position, label, name, into, hidden, witnesses in store.run(
            "SELECT * FROM concepts ORDER BY position IS NULL, position, id"
        )
    ]


def _save(store: Store, identities: Iterable[Identity]) -> None:
    store.run("DELETE FROM concepts")
    store.run_many(
        "INSERT INTO concepts VALUES (?, ?, ?, ?, ?, ?, ?)",
        (
            (i.id, i.position, i.label, i.name, i.merged_into, i.hidden, i.witnesses.tobytes())
            for i in identities
        ),
    )


def as_edited(fitted: Sequence[Outline], identities: Sequence[Identity]) -> edits.Edited:
    """The scheme's outlines under their lasting ids, with the user's edits made."""
    present = [each for each in identities if each.position is not None]
    ids = {outline.id: each.id for outline, each in zip(fitted, present, strict=True)}
    # Until the edits are made each label is the id, so that no two merge for being namesakes.
    outlines = [
        replace(outline, id=each.id, label=each.id, parent=outline.parent and ids[outline.parent])
        for outline, each in zip(fitted, present, strict=True)
    ]
    targets: Ints = np.arange(len(outlines))
    for each in (each for each in present if each.merged_into):  # parents come first
        parents = {outline.id: outline.parent for outline in outlines}
        if each.merged_into in parents and parents[each.merged_into] == parents[each.id]:
            outlines, moves = edits.merged(outlines, [each.merged_into, each.id])
            targets = padded(moves, -1)[targets]
    for each in present:
        if each.hidden and any(outline.id == each.id for outline in outlines):
            outlines, moves = edits.hidden(outlines, each.id)
            targets = padded(moves, -1)[targets]
    return _labelled(outlines, {each.id: each for each in present}), targets


def _labelled(outlines: list[Outline], identities: dict[str, Identity]) -> list[Outline]:
    """Where siblings would share a label, the user's keeps it."""
    labels, taken = {}, set()
    for outline in sorted(outlines, key=lambda outline: not identities[outline.id].name):
        label = wanted = identities[outline.id].name or identities[outline.id].label
        numbers = count(2)
        while (outline.parent, label.casefold()) in taken:
            label = f"{wanted} ({next(numbers)})"
        taken.add((outline.parent, label.casefold()))
        labels[outline.id] = label
    return [replace(outline, label=labels[outline.id]) for outline in outlines]


def record_merge(store: Store, before: Sequence[Outline], edited: edits.Edited) -> None:
    after, targets = edited
    for outline, target in zip(before, targets.tolist(), strict=True):
        if after[target].id != outline.id:
            store.run(
                "UPDATE concepts SET merged_into = ? WHERE ? IN (id, merged_into)",
                *(after[target].id, outline.id),
            )


def pass_on(store: Store, fitted: Sequence[Outline], keys: Ints, memberships: Memberships) -> None:
    """Give each new concept the identity of the old one that it continues, or a new one.

    `keys` and `memberships` are those of all the documents, under the new scheme.
    """
    old = load_identities(store)
    heirs, pieces = _heirs(old, fitted, keys, memberships)
    by_id = {each.id: each for each in old}
    lowest = np.argsort(keys, kind="stable")[:_WITNESSES]
    seen = memberships.take(lowest)
    seen_keys = keys[lowest][owners(seen.starts)].astype("<u8")

    last = store.settings().get("last_concept", 0)
    new = []
    for position, outline in enumerate(fitted):
        witnesses = seen_keys[seen.concepts == position]
        if position in heirs:
            identity = heirs[position]
        else:
            identity = Identity(f"c{(last := last + 1)}", None, "", None, None, False, witnesses)
            if whole := pieces.get(position):
                root = by_id.get(whole.merged_into or whole.id, whole)
                into = None if root.hidden else root.id
                identity = replace(identity, hidden=root.hidden, merged_into=into)
        new.append(replace(identity, position=position, label=outline.label, witnesses=witnesses))
    store.set(last_concept=last)

    continued = {each.id for each in new}
    roots = {each.merged_into for each in old}
    waiting = [
        replace(each, position=None)
        for each in old
        if each.id not in continued and (each.edited or each.id in roots)
    ]
    lost = [each.name for each in old if each.name and not (each.merged_into or each.hidden)
            and each.position is not None and each.id not in continued]  # fmt: skip
    if lost:
        warn(
            f"No concept now matches {', '.join(map(repr, lost))}. The name is kept, "
            "and returns if a later refit finds that concept again."
        )
    _save(store, new + waiting)


def _heirs(
    old: list[Identity], fitted: Sequence[Outline], keys: Ints, memberships: Memberships
) -> tuple[dict[int, Identity], dict[int, Identity]]:
    """For new concepts, the old one that each continues; and the edited one that it is part of."""
    if not old or not fitted:
        return {}, {}
    families: dict[str, list[Identity]] = defaultdict(list)
    for each in old:
        families[each.merged_into or each.id].append(each)
    # A merged concept may come back in its parts, or whole.
    claims = [(each, each.witnesses) for each in old] + [
        (each, np.unique(np.concatenate([part.witnesses for part in families[each.id]])))
        for each in old
        if len(families[each.id]) > 1
    ]
    shared, old_sizes, new_sizes, coverage = _overlaps(
        [witnesses for _, witnesses in claims], keys, memberships, len(fitted)
    )
    scores = 2 * shared / np.maximum(old_sizes[:, None] + new_sizes, 1)
    namesakes = np.equal.outer([each.label for each, _ in claims], [o.label for o in fitted])
    namesakes &= (shared > 0) | (old_sizes[:, None] == 0)
    same = (scores >= _SAME) | namesakes
    merits = (scores + _SAME_LABEL * namesakes)[same]
    heirs: dict[int, Identity] = {}
    taken = set()
    for claim, position in np.argwhere(same)[np.argsort(-merits, kind="stable")].tolist():
        identity = claims[claim][0]
        if position not in heirs and identity.id not in taken:
            heirs[position] = identity
            taken.add(identity.id)
    by_id = {each.id: each for each in old}
    for position, identity in heirs.items():  # a part stands in for a whole that has no heir
        if identity.merged_into in by_id and identity.merged_into not in taken:
            heirs[position] = by_id[identity.merged_into]
            taken.add(identity.merged_into)

    pieces = {}
    inside = (shared >= _PIECE * new_sizes) & (shared > 0) & (coverage >= 0.5)
    for claim, position in np.argwhere(inside).tolist():
        identity = claims[claim][0]
        if identity.hidden or identity.merged_into or len(families[identity.id]) > 1:
            pieces[position] = identity
    # A subtopic follows its parent, and must not stay hidden or merged on its own account.
    tops = {p: each for p, each in pieces.items() if fitted[p].parent is None}
    return heirs, tops


def _overlaps(
    witnesses: list[Ints], keys: Ints, memberships: Memberships, width: int
) -> tuple[Floats, Ints, Ints, Floats]:
    """Among the witnesses that are still here: those shared by each old and new concept, those
    of each old and each new one, and how well they cover each new one, where 1 is as usual.
    """
    order = np.argsort(keys, kind="stable")
    places = locate(np.concatenate(witnesses), keys[order])
    claims = owners(offsets(np.array([len(each) for each in witnesses])))[places >= 0]
    present, columns = np.unique(places[places >= 0], return_inverse=True)
    then = tally(claims, columns, (len(witnesses), len(present)))
    seen = memberships.take(order[present])
    now = tally(owners(seen.starts), seen.concepts, (len(present), width))
    new_sizes = now.sum(axis=0)
    expected = np.bincount(memberships.concepts, minlength=width) * len(present) / len(keys)
    return (then @ now).toarray(), then.sum(axis=1), new_sizes, new_sizes / (expected + 1e-9)
