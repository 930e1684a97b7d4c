"""Many documents analysed a chunk at a time, on all cores. Its workers need no SciPy."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from conspectus.documents import Document
from conspectus.processes import mapped, workers_for
from conspectus.text.cleaning import LONGEST_TEXT
from conspectus.text.corpus import Corpus, analyse

_CHUNK = 7_000_000  # characters
_PER_DOCUMENT = 200  # characters that cost as much as a document's row of scores
_AHEAD = 7  # chunks: about as many as can be analysed while a scheme is fitted

type _Texts = list[tuple[str, str, str | None, tuple[str, ...]]]


def analysed(
    documents: Sequence[Document], language: str, *, parallel: bool = True
) -> AbstractContextManager[Iterator[Corpus]]:
    """Each chunk's corpus, without its `words` and `forms`."""
    costs = [min(len(document.text), LONGEST_TEXT) + _PER_DOCUMENT for document in documents]
    starts = np.flatnonzero(np.diff(np.cumsum(costs) // _CHUNK, prepend=-1)).tolist()
    chunks = (
        [(each.title, each.text, each.url, each.keywords) for each in documents[start:end]]
        for start, end in pairwise([*starts, len(documents)])
    )
    workers = workers_for(len(starts)) if parallel else 1
    return mapped(partial(_analyse, language), chunks, workers, _AHEAD)


def _analyse(language: str, texts: _Texts) -> Corpus:
    documents = (
        Document(None, title, text, url, keywords=tags) for title, text, url, tags in texts
    )
    # Assigning needs no spellings, and they are slow to send.
    return replace(analyse(documents, language), words=[], forms=[])
