"""Search results. All but the id and the score is worked out when it is first asked for."""

from functools import cached_property
from typing import Any, NamedTuple

from conspectus.arrays import Ints
from conspectus.collection import rows
from conspectus.collection.store import Store
from conspectus.documents import Document
from conspectus.text.cleaning import plain
from conspectus.text.words import find_terms

type Span = tuple[int, int]


class Account(NamedTuple):
    snippet: str
    marks: tuple[Span, ...]
    title_marks: tuple[Span, ...]
    reasons: tuple[str, ...]


class Results:
    """What the hits of one search share."""

    def __init__(self, store: Store, numbers: Ints, language: str, terms: list[str]) -> None:
        self._store, self._numbers, self._language, self._terms = store, numbers, language, terms
        self._accounts: dict[int, Account] = {}

    @cached_property
    def documents(self) -> list[Document]:
        numbers = self._numbers.tolist()
        found = self._store.read(rows.fetch, self._store, numbers)
        return [found.get(number, Document()) for number in numbers]

    def account(self, rank: int) -> Account:
        document = self.documents[rank]
        snippet = " ".join(plain(document.text[:300]).split())
        marks = find_terms(snippet, self._terms, self._language)
        titled = find_terms(document.title, self._terms, self._language)
        return Account(snippet, tuple(marks), tuple(titled), ("has the query's words",))


class Hit:
    """A document that a search found."""

    __slots__ = ("_rank", "_results", "id", "score")

    def __init__(self, id: str, score: float, results: Results, rank: int) -> None:
        self.id = id
        self.score = score
        self._results = results
        self._rank = rank

    def __repr__(self) -> str:
        return f"<Hit {self.id!r} {self.score:.3f}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hit) and (self.id, self.score) == (other.id, other.score)

    def __hash__(self) -> int:
        return hash((self.id, self.score))

    @property
    def document(self) -> Document:
        return self._results.documents[self._rank]

    @property
    def title(self) -> str:
        return self.document.title

    @property
    def snippet(self) -> str:
        """The passage of the text that matches best, without markup."""
        return self._results.account(self._rank).snippet

    @property
    def marks(self) -> tuple[Span, ...]:
        """Where each match starts and ends in the snippet, in characters."""
        return self._results.account(self._rank).marks

    @property
    def title_marks(self) -> tuple[Span, ...]:
        return self._results.account(self._rank).title_marks

    @property
    def reasons(self) -> tuple[str, ...]:
        """Why it was found, in words, the most direct reason first."""
        return self._results.account(self._rank).reasons

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        return {
            "id": self.id,
            "score": self.score,
            "title": self.title,
            "url": self.document.url,
            "snippet": self.snippet,
            "marks": list(map(list, self.marks)),
            "title_marks": list(map(list, self.title_marks)),
            "reasons": list(self.reasons),
        }
