"""The result of clustering, with its explanations, its edits and its ways out."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from conspectus import writers
from conspectus.arrays import Ints, padded
from conspectus.concepts import edits
from conspectus.documents import Document
from conspectus.errors import ConspectusError
from conspectus.explaining import Reason, explain, summarise
from conspectus.result import Memberships, Outline, Result
from conspectus.scheme import Scheme

if TYPE_CHECKING:
    from conspectus.writers.breakdown import Breakdown


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Overview(Result):
    """It never changes: an edit gives a new overview."""

    scheme: Scheme
    targets: Ints  # the scheme's concepts: its position among the outlines, or -1

    @classmethod
    def of(
        cls,
        scheme: Scheme,
        documents: Sequence[Document],
        memberships: Memberships,
        ids: Sequence[str] | None = None,
    ) -> Self:
        """The overview of documents that were assigned to the scheme."""
        unordered = cls(
            documents=documents,
            ids=_ids(documents) if ids is None else ids,
            outlines=scheme.outlines,
            memberships=memberships,
            ontology=scheme.ontology,
            query=scheme.query,
            language=scheme.language,
            method=scheme.method,
            model=scheme.model,
            scheme=scheme,
            targets=np.arange(len(scheme.outlines)),
        )
        return unordered._by_size()

    def __repr__(self) -> str:
        tops = sum(outline.parent is None for outline in self.outlines)
        return f"<Overview of {len(self.ids):,} documents in {tops} concepts>"

    def _repr_html_(self) -> str:
        from conspectus.writers.report import notebook_html

        return notebook_html(self)

    def summary(self, document: str) -> tuple[str, ...]:
        """The frequent, distinctive terms of the document with this id."""
        return summarise(self.scheme, self.documents[self._position(document)])

    def explain(self, document: str, concept: str | Outline | None = None) -> list[Reason]:
        """Why the document with this id is in each of its concepts, or in that one."""
        position = self._position(document)
        own = self.memberships.take(np.array([position])).concepts.tolist()
        if concept is not None:
            wanted = edits.find_concept(self.outlines, concept)
            own = [number for number in own if self.outlines[number] is wanted]
        asked = {self.outlines[number]: np.flatnonzero(self.targets == number) for number in own}
        return explain(self.scheme, self.documents[position], asked)

    def rename(self, concept: str | Outline, label: str) -> Self:
        """A concept may be given by its id or its label, here and in the other edits."""
        return self._edited(edits.renamed(self.outlines, concept, label))

    def merge(self, concepts: Sequence[str | Outline], label: str | None = None) -> Self:
        """The first of the concepts takes the others' documents and subtopics."""
        merged = self._edited(edits.merged(self.outlines, concepts))._by_size()
        first = edits.find_concept(self.outlines, concepts[0])
        return merged if label is None else merged.rename(first, label)

    def hide(self, concept: str | Outline) -> Self:
        """Without the concept and its subtopics. Its documents stay."""
        return self._edited(edits.hidden(self.outlines, concept))

    def by(self, field: str) -> Breakdown:
        """The concepts, counted by the values of a field."""
        from conspectus.writers.breakdown import count_by

        return count_by(self, field)

    def save(
        self, path: str | os.PathLike[str], format: str | None = None, by: str | None = None
    ) -> None:
        """Write a file in the format that its extension names."""
        writers.save(self, path, format, by)

    def to_pandas(self) -> Any:
        """A row for each document, with its own fields and its concepts."""
        from conspectus.writers.frames import to_pandas

        return to_pandas(self)

    def to_polars(self) -> Any:
        """A row for each document, with its own fields and its concepts."""
        from conspectus.writers.frames import to_polars

        return to_polars(self)

    def _position(self, document: str) -> int:
        if (position := self._positions.get(str(document))) is None:
            raise ConspectusError("not_found", f"There is no document {document!r}. Give its id.")
        return position

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {id: position for position, id in enumerate(self.ids)}

    def _by_size(self) -> Self:
        sizes = np.bincount(self.memberships.concepts, minlength=len(self.outlines))
        return self._edited(edits.by_size(self.outlines, sizes))

    def _edited(self, edited: edits.Edited) -> Self:
        outlines, targets = edited
        return replace(
            self,
            outlines=outlines,
            memberships=edits.moved(self.memberships, targets),
            ontology=edits.pruned(self.ontology, outlines),
            targets=padded(targets, -1)[self.targets],
        )


def _ids(documents: Sequence[Document]) -> list[str]:
    """Each document's own id, or else its position, marked if another document has that as id."""
    given = [document.id for document in documents]
    taken = set(given)
    ids = []
    for position, id in enumerate(given):
        if id is None:
            id = str(position)
            while id in taken:
                id = f"#{id}"
        ids.append(id)
    return ids
