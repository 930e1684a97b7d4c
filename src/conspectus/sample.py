"""The bounded sample that a scheme is fitted on. It depends on content alone, never on order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from xxhash import xxh3_64_intdigest

from conspectus.arrays import Ints
from conspectus.documents import Document
from conspectus.text.cleaning import LONGEST_TEXT
from conspectus.text.languages import detect_language, language_code

MOST_DOCUMENTS = 8_000  # a topic with 0.2% of the documents has 16 here
MOST_CHARACTERS = 10_000_000
_DETECTED = 300  # documents, which are enough to tell the language


@dataclass(frozen=True, eq=False)
class Sample:
    """The distinct documents with the lowest digests."""

    documents: list[Document]
    digests: Ints  # sorted
    copies: Ints  # how often each occurs
    total: int  # of the documents that it was drawn from

    @classmethod
    def draw(cls, documents: Sequence[Document], digests: Ints) -> Sample:
        return _lowest(documents, digests, np.ones(len(digests), np.int64), len(documents))

    @classmethod
    def merge(cls, parts: Iterable[Sample]) -> Sample:
        """The sample that would be drawn from all of the parts' sources together."""
        parts = [cls.draw([], digests_of([])), *parts]
        return _lowest(
            [document for part in parts for document in part.documents],
            np.concatenate([part.digests for part in parts]),
            np.concatenate([part.copies for part in parts]),
            sum(part.total for part in parts),
        )

    def language(self, named: str | None) -> str:
        """The code of the language that the user named, or else of the documents' own."""
        if named:
            return language_code(named)
        return detect_language(each.text or each.title for each in self.documents[:_DETECTED])


def digests_of(documents: Sequence[Document]) -> Ints:
    """A number for all that is analysed of each document."""
    contents = (
        "\0".join((each.title, each.text, each.url or "", *each.keywords)).encode(errors="replace")
        for each in documents
    )
    return np.fromiter(map(xxh3_64_intdigest, contents), np.uint64, len(documents))


def _lowest(documents: Sequence[Document], digests: Ints, copies: Ints, total: int) -> Sample:
    distinct, firsts, inverse = np.unique(digests, return_index=True, return_inverse=True)
    chosen = [documents[first] for first in firsts[:MOST_DOCUMENTS].tolist()]
    lengths = [min(len(each.title) + len(each.text), LONGEST_TEXT) for each in chosen]
    # The document that passes the limit is kept, so that a merge can tell where each part ends.
    size = min(len(chosen), int(np.searchsorted(np.cumsum(lengths), MOST_CHARACTERS)) + 1)
    bare = [
        Document(None, each.title, each.text, each.url, keywords=each.keywords)
        if total > size and each.fields
        else each
        for each in chosen[:size]
    ]
    return Sample(
        bare, distinct[:size], np.bincount(inverse, copies)[:size].astype(np.int64), total
    )
