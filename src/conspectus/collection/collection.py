"""The public face of a collection."""

import operator
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, Unpack
from weakref import WeakSet

import numpy as np

from conspectus.collection import filters, identities, rows, searching, segments, setup
from conspectus.collection.admitting import Added, Admission, offered
from conspectus.collection.hits import Hit, Results
from conspectus.collection.indexing import Indexer, stamp
from conspectus.collection.query import parse
from conspectus.collection.store import FORMAT, Store
from conspectus.collection.view import View
from conspectus.concepts import edits
from conspectus.documents import Document
from conspectus.errors import ConspectusError, warn
from conspectus.result import Outline
from conspectus.settings import Model, Options, Progress, ThesaurusLike, no_progress

if TYPE_CHECKING:
    from conspectus.knowledge.model import SentenceModel
    from conspectus.overview import Overview


class Collection:
    """Documents in one SQLite file, with their index and their concepts.

    An option of None means "as stored". Threads may share one object, and processes one file.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        create: bool = True,
        model: Model | None = None,
        language: str | None = None,
        thesauri: Sequence[ThesaurusLike] | None = None,
        *,
        progress: Progress = no_progress,
    ) -> None:
        if not isinstance(path, str | os.PathLike) or not os.fspath(path) or "\0" in str(path):
            raise ConspectusError("bad_option", f"Cannot open {path!r:.60}. Give a file's path.")
        given = {"model": model, "language": language, "thesauri": thesauri}
        wanted = setup.Setup.of(**{name: v for name, v in given.items() if v is not None})
        self.path = Path(path).expanduser()
        self._store = Store(self.path, create=create)
        self._model = wanted.model
        self._latest: View | None = None
        self._unread: WeakSet[Results] = WeakSet()
        try:
            self._settle(wanted, progress)
        except BaseException:
            self._store.close()
            raise

    def __repr__(self) -> str:
        return f"<Collection {self.path}>"

    def __len__(self) -> int:
        return self._store.read(self._view).size

    def __contains__(self, id: object) -> bool:
        return self._store.read(self._number, id) is not None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._read_hits()
        self._store.close()
        self._latest = None

    # Documents

    def add(
        self,
        documents: Iterable[Any],
        replace: bool = False,
        *,
        merge: bool = False,
        source: str | None = None,
        progress: Progress = no_progress,
    ) -> Added:
        """Store and index the documents, all or none. They may be whatever `cluster` takes.

        With `merge`, a paper that is here already is joined with its new record, and its field
        "source_files" lists the `source` of each.
        """
        documents = offered(documents)
        with self._writing(progress) as view:
            indexer = self._indexer(view, progress)
            last = self._store.value("SELECT seq FROM sqlite_sequence WHERE name = 'documents'")
            source = source and rows.well_formed(source)
            admission = Admission(self._store, replace, merge, source, last or 0)
            outcome = admission.admit(documents, progress)
            segments.bury(self._store, admission.dropped)
            if new := outcome.added + len(admission.dropped):
                indexer.update(admission.last, new)
        return outcome

    def remove(self, ids: Iterable[str]) -> int:
        """Remove those documents, all or none, and say how many they were."""
        if isinstance(ids, str | bytes) or not isinstance(ids, Iterable):
            raise ConspectusError("bad_option", f"ids cannot be {ids!r:.60}. Give a list of ids.")
        wanted = dict.fromkeys(map(str, ids))
        with self._writing():
            numbers = [self._existing(id) for id in wanted]
            self._store.among("DELETE FROM documents WHERE number", numbers)
            segments.bury(self._store, numbers)
            segments.tidy(self._store)
        return len(numbers)

    def get(self, id: str) -> Document:
        def work() -> Document:
            number = self._existing(id)
            return rows.fetch(self._store, [number])[number]

        return self._store.read(work)

    # Search

    def search(
        self,
        query: str,
        limit: int = 10,
        mode: Literal["semantic", "keyword"] = "semantic",
        synonyms: bool = True,
        concept: filters.Concepts | None = None,
        node: str | None = None,
        where: filters.Where | None = None,
    ) -> list[Hit]:
        """The best documents for the query, in which "a phrase" is required and -word excluded.

        `concept` and `node` are ids or labels. `where` maps a field to a value, a list of values,
        or bounds such as {">=": 2020}.
        """
        if mode not in ("semantic", "keyword"):
            raise ConspectusError(
                "bad_option", f"mode cannot be {mode!r:.60}. Give semantic or keyword."
            )
        limit = _checked_limit(limit)

        def work() -> list[Hit]:
            view = self._view()
            parsed = parse(query, view.language)
            allowed = filters.allowed(view, parsed, concept, node, where)
            if not view.size:
                return []
            if mode == "keyword":
                found = searching.by_keyword(view, parsed, allowed)
            else:
                found = searching.by_meaning(view, parsed, allowed, self._model_of(view), synonyms)
            return searching.hits_of(view, found, limit, self._unread.add)

        return self._store.read(work)

    def similar(
        self,
        id: str,
        limit: int = 10,
        concept: filters.Concepts | None = None,
        node: str | None = None,
        where: filters.Where | None = None,
    ) -> list[Hit]:
        """The documents most like that one, which is not among them."""
        limit = _checked_limit(limit)

        def work() -> list[Hit]:
            view, number = self._view(), self._existing(id)
            found = searching.like(view, number, filters.allowed(view, None, concept, node, where))
            return searching.hits_of(view, found, limit, self._unread.add)

        return self._store.read(work)

    def group(
        self, hits: Iterable[Hit | Document], query: str | None = None, **options: Any
    ) -> Overview:
        """Cluster hits, or any documents, with the collection's language and thesauri."""
        from conspectus.pipeline import cluster

        def stored() -> dict[str, Any]:
            view = self._view()
            return {"language": view.language, "thesauri": view.thesauri}

        options = self._store.read(stored) | options
        text = query and parse(query, options["language"]).text.strip()
        documents = [hit.document if isinstance(hit, Hit) else hit for hit in hits]
        return cluster(documents, query=text, **options)

    # Concepts

    def overview(self) -> Overview:
        """Every document, in the order of adding, with the stored concepts as edited."""
        return self._store.read(lambda: self._view().overview())

    def refit(self, *, progress: Progress = no_progress, **options: Unpack[Options]) -> None:
        """Find the concepts afresh. Those that persist keep their ids and their edits.

        The options are `cluster`'s, and are kept for later refits. None restores a default.
        """
        wanted = setup.Setup.of(**options)
        with self._writing(progress):
            wanted.save(self._store)
            self._indexer(View(self._store), progress, wanted.model).rebuild()
        self._model = wanted.model or self._model

    def rename(self, concept: str | Outline, label: str) -> None:
        """A concept may be given by its id or its label, here and in the other edits."""
        with self._writing() as view:
            self._name(view.outlines, concept, label)

    def merge(self, concepts: Sequence[str | Outline], label: str | None = None) -> None:
        """The first of the concepts takes the others' documents and subtopics."""
        with self._writing() as view:
            merged = edits.merged(view.outlines, concepts)
            identities.record_merge(self._store, view.outlines, merged)
            if label is not None:
                self._name(merged[0], edits.find_concept(view.outlines, concepts[0]), label)

    def hide(self, concept: str | Outline) -> None:
        """Show neither the concept nor its subtopics. Its documents stay, and can be found."""
        with self._writing() as view:
            id = edits.find_concept(view.outlines, concept).id
            self._store.run("UPDATE concepts SET hidden = 1 WHERE id = ?", id)

    def unhide(self, concept: str | Outline) -> None:
        """`info()["hidden"]` lists the concepts that are hidden."""
        with self._writing() as view:
            id = edits.find_concept(_hidden(view), concept).id
            self._store.run("UPDATE concepts SET hidden = 0 WHERE id = ?", id)

    def info(self) -> dict[str, Any]:
        """Facts about the collection, ready for JSON. `revision` rises with every change."""

        def work() -> dict[str, Any]:
            view, store = self._view(), self._store
            used = np.unique(
                view.memberships.take(np.flatnonzero(view.index.alive)).concepts
            ).tolist()
            tops = sum(view.outlines[number].parent is None for number in used)
            return {
                "path": str(self.path),
                "format": FORMAT,
                "revision": view.revision,
                "bytes": store.value("PRAGMA page_count") * store.value("PRAGMA page_size"),
                "documents": view.size,
                "language": view.settings.get("language"),
                "model": view.settings.get("model"),
                "thesauri": [name for (name,) in store.run("SELECT name FROM thesauri")],
                "options": dict(view.settings.get("options", {})),
                "fitted_on": view.settings["fitted_on"],
                "concepts": tops,
                "subtopics": len(used) - tops,
                "hidden": [{"id": each.id, "label": each.label} for each in _hidden(view)],
            }

        return self._store.read(work)

    def _settle(self, wanted: setup.Setup, progress: Progress) -> None:
        """Take the options if there are no documents yet, and renew what is stale."""
        store = self._store

        def changes() -> list[str]:
            names = wanted.differences(store)
            if names and store.value("SELECT 1 FROM documents"):
                raise setup.conflict(store, names)
            return names

        if store.read(lambda: changes() or store.settings().get("stamp") != stamp()):
            with store.writing(progress):
                if changes():
                    wanted.save(store)
                self._renew(progress)

    def _renew(self, progress: Progress) -> None:
        settings = self._store.settings()
        if settings.get("stamp") != stamp():
            self._store.run("DELETE FROM segments")
            if settings.get("fitted_on"):
                warn(f"{self.path} was indexed by another release, so it is being indexed again.")
            self._indexer(View(self._store), progress).rebuild()

    @contextmanager
    def _writing(self, progress: Progress = no_progress) -> Iterator[View]:
        self._read_hits()
        with self._store.writing(progress):
            self._renew(progress)
            yield View(self._store)

    def _view(self) -> View:
        view, revision = self._latest, self._store.revision()
        if view is None or view.revision != revision:
            older, view = view, View(self._store, view)
            if view.settings["stamp"] != stamp():
                raise ConspectusError(
                    "conflict", f"Another release has just indexed {self.path}. Open it again."
                )
            if older is None or older.revision < revision:
                self._latest = view
        return view

    def _indexer(
        self, view: View, progress: Progress, model: SentenceModel | None = None
    ) -> Indexer:
        return Indexer(self._store, model or self._model_of(view), view.thesauri, progress)

    def _model_of(self, view: View) -> SentenceModel | None:
        name = view.settings.get("model")
        if name is None:
            return None
        if self._model is None or self._model.name != name:
            if view.settings["model_is_function"]:
                raise ConspectusError(
                    "conflict",
                    f"The model of {self.path} is the function {name}. Pass it as model= "
                    "when you open the collection, or drop it with refit.",
                )
            self._model = setup.open_model(name)
        return self._model

    def _number(self, id: object) -> int | None:
        select = "SELECT number FROM documents WHERE id = ?"
        number: int | None = self._store.value(select, rows.well_formed(str(id)))
        return number

    def _existing(self, id: object) -> int:
        if (number := self._number(id)) is None:
            raise ConspectusError(
                "not_found", f"{self.path} has no document {id!r:.80}. Give an id, as search shows."
            )
        return number

    def _name(self, outlines: Sequence[Outline], concept: str | Outline, label: str) -> None:
        position = outlines.index(edits.find_concept(outlines, concept))
        new = edits.renamed(outlines, concept, label)[0][position]
        update = "UPDATE concepts SET name = ? WHERE id = ?"
        self._store.run(update, rows.well_formed(new.label), new.id)

    def _read_hits(self) -> None:
        """Have the hits that are still in use fetch their documents, while those are there."""
        while True:
            try:
                results = self._unread.pop()
            except KeyError:
                return
            with suppress(ConspectusError):
                _ = results.documents


def _hidden(view: View) -> list[Outline]:
    hidden = (each for each in view.identities if each.hidden and each.position is not None)
    return [Outline(id=each.id, label=each.name or each.label) for each in hidden]


def _checked_limit(limit: Any) -> int:
    if isinstance(limit, bool) or not hasattr(limit, "__index__") or limit < 1:
        raise ConspectusError("bad_option", f"limit cannot be {limit!r:.60}. Give 1 or more.")
    return operator.index(limit)
