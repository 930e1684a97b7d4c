"""What every thesaurus offers, be it WordNet, a file or a wiki."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from conspectus.result import Relation
from conspectus.text.folding import fold


@dataclass(frozen=True, slots=True)
class Sense:
    """One meaning of a term."""

    key: str  # of this meaning of this very word
    node: str  # its id in an ontology, which synonyms share
    labels: tuple[str, ...]  # all its synonyms, the preferred one first
    definition: str
    source: str  # the name of its thesaurus


class Thesaurus(ABC):
    """Senses, and the links between them. Safe to share between threads."""

    name: str
    relation: Relation  # what a link to a parent means
    remote: bool = False  # a look-up may cost a request, so ask for few terms, and all at once

    @abstractmethod
    def __len__(self) -> int:
        """The number of senses in use."""

    @abstractmethod
    def senses(self, terms: Sequence[str], language: str | None = None) -> list[tuple[Sense, ...]]:
        """For each word or phrase, in any case or number, its senses, the commonest first.

        With a language, only labels in that language, or in no stated one, match and are given.
        """

    @abstractmethod
    def parents(self, sense: Sense, language: str | None = None) -> tuple[Sense, ...]:
        """The senses one step broader. Following them may lead round a cycle."""

    @abstractmethod
    def children(self, sense: Sense, language: str | None = None) -> tuple[Sense, ...]:
        """The senses one step narrower."""

    def synonyms(self, term: str) -> list[str]:
        """The other labels of all the term's senses."""
        labels = (label for sense in self.senses([term])[0] for label in sense.labels)
        return [label for label in dict.fromkeys(labels) if fold(label) != fold(term)]

    def broader(self, term: str) -> list[str]:
        """The labels one step above any sense of the term."""
        return _preferred(self.parents(sense) for sense in self.senses([term])[0])

    def narrower(self, term: str) -> list[str]:
        """The labels one step below any sense of the term."""
        return _preferred(self.children(sense) for sense in self.senses([term])[0])


def _preferred(groups: Iterable[tuple[Sense, ...]]) -> list[str]:
    return list(dict.fromkeys(sense.labels[0] for group in groups for sense in group))
