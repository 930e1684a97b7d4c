"""The collection at one revision."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from conspectus.arrays import Bools, Ints, owners, padded, run_starts
from conspectus.collection import rows
from conspectus.collection.identities import Identity, as_edited, load_identities
from conspectus.collection.index import Index
from conspectus.collection.indexing import fitted, stored_axes
from conspectus.collection.latent import Axes
from conspectus.collection.segments import list_segments
from conspectus.collection.store import Store
from conspectus.concepts import edits
from conspectus.documents import Document
from conspectus.result import Memberships, Node, Outline
from conspectus.scheme import Scheme
from conspectus.text.words import terms_in

if TYPE_CHECKING:
    from conspectus.knowledge.thesaurus import Thesaurus
    from conspectus.overview import Overview

# Each of these properties stays valid for as long as that setting does.
_LASTING = {"scheme": "fitted_at", "axes": "axes_at", "thesauri": "thesauri_at"}


class View:
    """Each part is read when it is first needed, in a transaction that sees this revision."""

    def __init__(self, store: Store, older: View | None = None) -> None:
        self.store = store
        self.settings = store.settings()
        self.revision: int = self.settings["revision"]
        self.language: str = self.settings.get("language", "en")
        segments = list_segments(store, older.index.segments if older else ())
        same = older and older.index.segments == segments
        self.index: Index = older.index if older and same else Index(segments)
        self.size = self.index.size
        for name, setting in _LASTING.items():
            kept = older and older.settings.get(setting) == self.settings.get(setting)
            if kept and name in vars(older):
                setattr(self, name, getattr(older, name))

    @cached_property
    def axes(self) -> Axes:
        return stored_axes(self.store)

    @cached_property
    def thesauri(self) -> list[Thesaurus]:
        from conspectus.knowledge.loading import restore_thesaurus

        stored = self.store.run("SELECT data FROM thesauri ORDER BY position").fetchall()
        return [restore_thesaurus(data) for (data,) in stored]

    @cached_property
    def scheme(self) -> Scheme:
        if scheme := fitted(self.store, "scheme", Scheme.from_bytes):
            return scheme
        from conspectus.pipeline import fit
        from conspectus.sample import Sample
        from conspectus.settings import Settings

        return fit(Sample.merge([]), Settings(language=self.language))

    @cached_property
    def identities(self) -> list[Identity]:
        return load_identities(self.store)

    @cached_property
    def edited(self) -> edits.Edited:
        return as_edited(self.scheme.outlines, self.identities)

    @property
    def outlines(self) -> list[Outline]:
        return self.edited[0]

    @cached_property
    def named(self) -> dict[frozenset[str], list[int]]:
        """The concepts whose label has just those terms."""
        named: dict[frozenset[str], list[int]] = {}
        for position, outline in enumerate(self.outlines):
            named.setdefault(frozenset(terms_in(outline.label, self.language)), []).append(position)
        return named

    @cached_property
    def ontology(self) -> list[Node]:
        return edits.pruned(self.scheme.ontology, self.outlines)

    @cached_property
    def memberships(self) -> Memberships:
        """Of every position, in the edited concepts."""
        parts = [segment.memberships for segment in self.index.segments]
        return edits.moved(Memberships.join(parts), self.edited[1])

    @cached_property
    def homes(self) -> Ints:
        """Positions × 2: its best concept and its best subtopic, or -1 for none."""
        entries, documents = self.memberships.concepts, owners(self.memberships.starts)
        levels = np.array([each.parent is not None for each in self.outlines], np.int8)[entries]
        firsts = run_starts(documents * 2 + levels)[:-1]
        homes = np.full((self.index.width, 2), -1, np.int32)
        homes[documents[firsts], levels[firsts]] = entries[firsts]
        return homes

    @cached_property
    def leaves(self) -> Bools:
        """Concepts: whether it has no subtopics."""
        parents = {outline.parent for outline in self.outlines}
        return np.array([outline.id not in parents for outline in self.outlines], bool)

    @cached_property
    def by_concept(self) -> list[Ints]:
        """Concepts: the positions of its documents, with the dead."""
        concepts, documents = self.memberships.concepts, owners(self.memberships.starts)
        ends = np.bincount(concepts, minlength=len(self.outlines)).cumsum()
        return np.split(documents[concepts.argsort()], ends)[:-1]

    def members(self, concepts: Iterable[int]) -> Bools:
        """Positions: whether it is in one of the concepts at those places among the outlines."""
        members = np.zeros(self.index.width, bool)
        for concept in concepts:
            members[self.by_concept[concept]] = True
        return members & self.index.alive

    def overview(self) -> Overview:
        from conspectus.overview import Overview

        outlines, targets = self.edited
        shown = Overview.of(
            replace(self.scheme, outlines=outlines, ontology=self.ontology),
            self.index.kept(_documents, self.store),
            self.memberships.take(np.flatnonzero(self.index.alive)),
        )
        return replace(shown, scheme=self.scheme, targets=padded(shown.targets, -1)[targets])


def _documents(_: Index, store: Store) -> list[Document]:
    """Kept with the index, so that an edit of the concepts does not read them all again."""
    return list(rows.every_document(store))
