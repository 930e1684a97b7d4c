"""Keeping all that is derived in step with the documents. It runs in the writer's transaction."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING
from zipfile import BadZipFile

import numpy as np
import Stemmer

from conspectus import scheme as schemes
from conspectus.arrays import Floats, Ints
from conspectus.assigning import assign
from conspectus.collection import rows, segments
from conspectus.collection.identities import pass_on
from conspectus.collection.latent import Axes, fit_axes, quantised
from conspectus.collection.store import Store
from conspectus.errors import ConspectusError, warn
from conspectus.processes import mapped, workers_for
from conspectus.result import Memberships
from conspectus.sample import Sample, digests_of
from conspectus.scheme import Scheme
from conspectus.settings import Progress, Settings
from conspectus.text.cleaning import prose

if TYPE_CHECKING:
    from conspectus.knowledge.model import SentenceModel
    from conspectus.knowledge.thesaurus import Thesaurus

ANALYSIS = 2  # raise it when a text would give other terms, or the index's arrays change

_HANDFUL = 1_000  # documents; concepts fitted on fewer are provisional
_NEW_SUBJECT = 10  # added documents that fit no concept, which may well make one
_OUTGROWN = 5  # times as many documents, at which provisional concepts are fitted again
_EMBEDDING_BATCH = 2_000
_CHUNK = 5_000  # documents, that count as one when workers are hired

type _Batch = list[tuple[int, str, str]]


def stamp() -> str:
    """What made the derived data. Where it differs from the stored stamp, that data is stale."""
    return f"analysis {ANALYSIS}, stemmer {Stemmer.version()}, scheme {schemes.VERSION}"


def fitted[T](store: Store, name: str, decode: Callable[[bytes], T]) -> T | None:
    data = store.value("SELECT data FROM fitted WHERE name = ?", name)
    try:
        return None if data is None else decode(data)
    except (ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
        raise store.damaged_index() from error


def stored_axes(store: Store) -> Axes:
    if (axes := fitted(store, "axes", Axes.from_bytes)) is None:
        raise store.damaged_index()
    return axes


@dataclass
class Indexer:
    store: Store
    model: SentenceModel | None
    thesauri: Sequence[Thesaurus]
    progress: Progress

    def update(self, after: int, added: int) -> None:
        """Index the documents that are numbered after that one."""
        settings = self.store.settings()
        size = sum(map(len, segments.list_segments(self.store))) + added
        scheme = fitted(self.store, "scheme", Scheme.from_bytes) if size > added else None
        basis = settings.get("fitted_on", 0)
        if scheme is None or (not scheme.outlines and size >= min(2 * basis, basis + _HANDFUL)):
            return self.rebuild()
        if basis < _HANDFUL and size >= _OUTGROWN * basis:
            warn(f"The concepts came from {basis:,} documents, so they were refitted on {size:,}.")
            return self.rebuild()
        self._embed(after, added)
        strays = self._index(scheme, after, added)
        if size >= 2 * basis > size - added:
            warn(
                f"The concepts come from {basis:,} of the {size:,} documents. "
                "Run refit to find any new ones."
            )
        elif strays >= max(_NEW_SUBJECT, added / 2):
            warn(f"{strays:,} of the new documents fit no concept. Run refit to find theirs.")
        self._project(afresh=size >= 2 * settings["axes_on"] or size <= added + 50)
        return segments.tidy(self.store)

    def rebuild(self) -> None:
        """Derive everything from the documents, keeping the concepts' ids and edits."""
        store = self.store
        size = store.value("SELECT count(*) FROM documents")
        for table in ("arrays", "segments", "fitted"):
            store.run(f"DELETE FROM {table}")
        store.set(stamp=stamp(), fitted_on=size, axes_on=0, fitted_at=store.revision() + 1)
        if not size:
            store.run("UPDATE concepts SET position = NULL")
            return
        embedded = store.value("SELECT coalesce(max(document), 0) FROM embeddings")
        self._embed(embedded, size - store.value("SELECT count(*) FROM embeddings"))
        scheme = self._fit()
        store.run("INSERT INTO fitted VALUES ('scheme', ?)", scheme.to_bytes())
        store.set(language=scheme.language)
        self._index(scheme, 0, size)
        self._project(afresh=True)
        parts = segments.list_segments(store)
        keys = np.concatenate([part["keys"] for part in parts])
        pass_on(store, scheme.outlines, keys, Memberships.join([p.memberships for p in parts]))

    def _fit(self) -> Scheme:
        from conspectus.pipeline import fit

        sample = Sample.merge([])
        for batch in rows.batches(self.store, 0, segments.MOST_ROWS, segments.MOST_CHARACTERS):
            # The ids are the documents' numbers, by which their stored vectors are found.
            documents = [replace(rows.bare(wording), id=str(n)) for n, _, wording in batch]
            sample = Sample.merge([sample, Sample.draw(documents, digests_of(documents))])
            self.progress("sampling", sample.total, 0)
        options = self.store.settings().get("options", {}) | {"thesauri": self.thesauri}
        model = self.model
        if model and options.get("method") not in ("lingo", "stc"):
            numbers = {prose(d.title, d.text): int(d.id) for d in sample.documents if d.id}

            def stored_vectors(texts: list[str]) -> Floats | Ints:
                if not numbers.keys() >= set(texts):
                    return model.embed(texts)
                return self._embeddings([numbers[text] for text in texts])

            options["model"] = stored_vectors
        scheme = fit(sample, Settings.of(**options), self.progress)
        return replace(scheme, model=model.name) if model and scheme.model else scheme

    def _embed(self, after: int, total: int) -> None:
        if self.model is None:
            return
        done = 0
        for batch in rows.batches(self.store, after, _EMBEDDING_BATCH, segments.MOST_CHARACTERS):
            documents = (rows.bare(wording) for *_, wording in batch)
            vectors = self.model.embed(
                [prose(each.title, each.text) for each in documents],
                lambda stage, part, _, done=done: self.progress(stage, done + part, total),  # type: ignore[misc]
            )
            check_width(self.store, vectors.shape[1])
            pairs = zip([row[0] for row in batch], map(bytes, quantised(vectors)), strict=True)
            self.store.run_many("INSERT INTO embeddings VALUES (?, ?)", pairs)
            done += len(batch)

    def _embeddings(self, numbers: list[int]) -> Ints:
        found = dict(self.store.among("SELECT * FROM embeddings WHERE document", numbers))
        data = b"".join(map(found.__getitem__, numbers))
        return np.frombuffer(data, np.int8).reshape(len(numbers), -1)

    def _index(self, scheme: Scheme, after: int, total: int) -> int:
        """Gives the number of documents that are in no concept."""
        batches = rows.batches(self.store, after, segments.MOST_ROWS, segments.MOST_CHARACTERS)
        done = strays = 0
        self.progress("indexing", done, total)
        with mapped(partial(_segment_of, scheme), batches, workers_for(total // _CHUNK), 0) as made:
            for arrays in made:
                if self.model:
                    arrays["embeddings"] = self._embeddings(arrays["numbers"].tolist())
                segments.save_segment(self.store, arrays)
                self.progress("indexing", done := done + len(arrays["ids"]), total)
                strays += int((np.diff(arrays["concept_starts"]) == 0).sum())
        return strays

    def _project(self, *, afresh: bool) -> None:
        """Place documents on the axes. No user sees those, so they are renewed without asking."""
        store = self.store
        parts = segments.list_segments(store)
        if afresh:
            self.progress("relating words", 0, 0)
            axes = fit_axes(parts, store.settings()["language"])
            store.run("REPLACE INTO fitted VALUES ('axes', ?)", axes.to_bytes())
            store.set(axes_on=sum(map(len, parts)), axes_at=store.revision() + 1)
        else:
            axes = stored_axes(store)
            placed = {n for (n,) in store.run("SELECT segment FROM arrays WHERE name = 'vectors'")}
            parts = [part for part in parts if part.number not in placed]
        for done, part in enumerate(parts, 1):
            segments.save_arrays(store, part.number, {"vectors": axes.project(part)})
            self.progress("relating words", done, len(parts))


def check_width(store: Store, width: int) -> None:
    """Refuse a model whose vectors cannot be those that are stored."""
    stored = store.value("SELECT length(vector) FROM embeddings LIMIT 1")
    if stored not in (None, width):
        raise ConspectusError(
            "conflict",
            f"{store.path} holds vectors of {stored} numbers, and this model gives {width}. "
            "Use the model that made it, or change it with refit.",
        )


def _segment_of(scheme: Scheme, batch: _Batch) -> segments.Arrays:
    numbers, ids, wordings = zip(*batch, strict=True)
    documents = list(map(rows.bare, wordings))
    return (
        segments.analysed(documents, scheme.language)
        | segments.membership_arrays(assign(scheme, documents, parallel=False))
        | {"numbers": np.array(numbers, np.int64), "ids": list(ids), "keys": segments.keys_of(ids)}
    )
