"""What clustering found, as plain values. Writers take a `Result`; `Overview` extends it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from conspectus.arrays import Floats, Ints, offsets, owners, ranges
from conspectus.documents import Document

FORMAT = 1  # of `to_dict`

type Relation = Literal["is-a", "broader"]


@dataclass(frozen=True, slots=True)
class Node:
    """A place in the ontology."""

    id: str
    label: str
    definition: str
    source: str  # "wordnet", or the name of a thesaurus
    parents: tuple[str, ...]
    relation: Relation = "is-a"  # what the links to its parents mean
    synonyms: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Outline:
    """A concept without its members."""

    id: str
    label: str
    parent: str | None = None  # "is a subtopic of"
    terms: tuple[str, ...] = ()  # frequent and distinctive, best first
    synonyms: tuple[str, ...] = ()  # other words of the documents for the label
    node: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Concept(Outline):
    """A labelled group of documents."""

    documents: tuple[str, ...] = ()  # ids, best first, with those of its subtopics

    @property
    def size(self) -> int:
        return len(self.documents)


@dataclass(frozen=True)
class Memberships:
    """Each document's concepts, best first: top-level ones, then subtopics."""

    starts: Ints  # documents + 1: where each document's entries begin
    concepts: Ints  # entries: a position among the outlines
    scores: Floats  # entries: how well the document fits; comparable within a concept

    @classmethod
    def join(cls, parts: Sequence[Memberships]) -> Memberships:
        """The parts' documents, one after another."""
        none = np.zeros(0, np.int32)
        return cls(
            offsets(np.concatenate([none, *(np.diff(part.starts) for part in parts)])),
            np.concatenate([none, *(part.concepts for part in parts)]),
            np.concatenate([np.zeros(0, np.float32), *(part.scores for part in parts)]),
        )

    def take(self, documents: Ints) -> Memberships:
        """Those of the documents at these positions."""
        lengths = self.starts[documents + 1] - self.starts[documents]
        entries = ranges(self.starts[documents], lengths)
        return Memberships(offsets(lengths), self.concepts[entries], self.scores[entries])


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Result:
    """The documents, their concepts and the ontology."""

    documents: Sequence[Document]  # in input order, as given
    ids: Sequence[str]  # of each document: its own, or else its position
    outlines: Sequence[Outline]  # a parent comes before its subtopics
    memberships: Memberships
    ontology: Sequence[Node]  # a node comes after its parents
    query: str | None = None
    language: str = "en"
    method: str = "auto"
    model: str | None = None

    @cached_property
    def members(self) -> list[Ints]:
        """For each concept, the positions of its documents, best first."""
        entries = self.memberships
        order = np.lexsort((-entries.scores, entries.concepts))
        sizes = np.bincount(entries.concepts, minlength=len(self.outlines))
        return np.split(owners(entries.starts)[order], np.cumsum(sizes))[:-1]

    @cached_property
    def concepts(self) -> list[Concept]:
        return [
            Concept(
                id=outline.id,
                label=outline.label,
                parent=outline.parent,
                terms=outline.terms,
                synonyms=outline.synonyms,
                node=outline.node,
                documents=tuple(map(self.ids.__getitem__, members.tolist())),
            )
            for outline, members in zip(self.outlines, self.members, strict=True)
        ]

    def to_dict(self) -> dict[str, Any]:
        """Everything but the documents' text and fields, ready for JSON."""
        names = [outline.id for outline in self.outlines]
        entries = [names[concept] for concept in self.memberships.concepts.tolist()]
        starts = self.memberships.starts.tolist()
        return {
            "format": FORMAT,
            "query": self.query,
            "language": self.language,
            "method": self.method,
            "model": self.model,
            "documents": [
                {"id": id, "title": document.title, "concepts": entries[start:end]}
                for id, document, start, end in zip(
                    self.ids, self.documents, starts, starts[1:], strict=False
                )
            ],
            "concepts": [
                {
                    "id": concept.id,
                    "label": concept.label,
                    "parent": concept.parent,
                    "documents": list(concept.documents),
                    "terms": list(concept.terms),
                    "synonyms": list(concept.synonyms),
                    "size": concept.size,
                    "node": concept.node,
                }
                for concept in self.concepts
            ],
            "ontology": [
                {
                    "id": node.id,
                    "label": node.label,
                    "definition": node.definition,
                    "source": node.source,
                    "parents": list(node.parents),
                    "relation": node.relation,
                    "synonyms": list(node.synonyms),
                }
                for node in self.ontology
            ],
        }
