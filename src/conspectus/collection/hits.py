"""Search results. All but the id and the score is worked out when it is first asked for."""

from functools import cached_property
from typing import Any

import msgspec

from conspectus.arrays import Ints
from conspectus.collection import rows
from conspectus.collection.accounts import Account, Evidence, Span, account_for
from conspectus.collection.store import Store
from conspectus.documents import Document


class Results:
    """What the hits of one search share."""

    def __init__(self, store: Store, numbers: Ints, ids: list[str], evidence: Evidence) -> None:
        self._store, self._numbers, self._ids, self._evidence = store, numbers, ids, evidence
        self._accounts: dict[int, Account] = {}

    @cached_property
    def documents(self) -> list[Document | None]:
        """None for one that another process has removed or replaced since the search."""
        numbers = self._numbers.tolist()
        return list(map(self._store.read(rows.fetch, self._store, numbers).get, numbers))

    def document(self, rank: int) -> Document:
        return self.documents[rank] or Document(self._ids[rank])

    def account(self, rank: int) -> Account:
        if (document := self.documents[rank]) is None:
            return Account("", (), (), ("has been removed or replaced since the search",))
        if rank not in self._accounts:
            self._accounts[rank] = account_for(document, self._evidence, rank)
        return self._accounts[rank]


class Hit(msgspec.Struct, frozen=True, eq=False, gc=False):
    """A document that a search found."""

    id: str
    score: float
    _results: Results
    _rank: int

    def __repr__(self) -> str:
        return f"<Hit {self.id!r} {self.score:.3f}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hit) and (self.id, self.score) == (other.id, other.score)

    def __hash__(self) -> int:
        return hash((self.id, self.score))

    @property
    def document(self) -> Document:
        return self._results.document(self._rank)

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
