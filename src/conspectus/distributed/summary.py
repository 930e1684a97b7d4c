"""What a run on a cluster gives back: the concepts, without their members."""

from dataclasses import asdict, dataclass
from typing import Any, Self

import msgspec

from conspectus.arrays import Ints
from conspectus.concepts import edits
from conspectus.result import FORMAT, Node, Outline, Result
from conspectus.sample import Sample
from conspectus.scheme import Scheme
from conspectus.writers.shape import Samples

_EXAMPLES = 3
_EXAMPLE_WIDTH = 94  # characters, to fit a terminal


@dataclass(frozen=True, slots=True, kw_only=True)
class CountedConcept(Outline):
    """A concept whose members are in the output folder."""

    size: int
    examples: tuple[str, ...]  # the titles of its best documents in the sample


@dataclass(frozen=True, kw_only=True, repr=False)
class Summary:
    """The concepts and the ontology, in the order that an `Overview` has them."""

    query: str | None
    language: str
    method: str
    model: str | None
    output: str | None  # the folder of Parquet files
    total: int  # documents
    other: int  # documents in no concept
    concepts: list[CountedConcept]
    ontology: list[Node]

    @classmethod
    def of(
        cls, scheme: Scheme, sample: Sample, sizes: Ints, other: int, output: str | None
    ) -> Self:
        """`sizes` has the number of documents in each of the scheme's concepts."""
        sampled = Result(
            documents=sample.documents,
            ids=(),
            outlines=scheme.outlines,
            memberships=scheme.memberships,
            ontology=(),
        )
        examples = Samples(sampled, _EXAMPLE_WIDTH)
        positions = {outline.id: position for position, outline in enumerate(scheme.outlines)}
        outlines, _ = edits.by_size(scheme.outlines, sizes)
        concepts = []
        for outline in outlines:
            position = positions[outline.id]
            shown = tuple(line for line, _ in examples.take(sampled.members[position], _EXAMPLES))
            size = int(sizes[position])
            concepts.append(CountedConcept(**asdict(outline), size=size, examples=shown))
        return cls(
            query=scheme.query,
            language=scheme.language,
            method=scheme.method,
            model=scheme.model,
            output=output,
            total=sample.total,
            other=other,
            concepts=concepts,
            ontology=edits.pruned(scheme.ontology, outlines),
        )

    def __repr__(self) -> str:
        tops = sum(concept.parent is None for concept in self.concepts)
        return f"<Summary of {self.total:,} documents in {tops} concepts>"

    def to_dict(self) -> dict[str, Any]:
        """As `Overview.to_dict`, with counts in place of the lists of documents."""
        content: dict[str, Any] = msgspec.json.decode(self.to_json())
        return content

    def to_json(self) -> bytes:
        return msgspec.json.encode({"format": FORMAT} | asdict(self)) + b"\n"
