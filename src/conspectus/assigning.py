"""Assign any documents to a scheme's concepts, in chunks, on all cores if there are many."""

import os
import signal
from collections import deque
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from itertools import islice, pairwise

import numpy as np

from conspectus.arrays import Ints, locate
from conspectus.documents import Document
from conspectus.result import Memberships
from conspectus.sample import digests_of
from conspectus.scheme import Scheme
from conspectus.settings import Progress, no_progress
from conspectus.text.boilerplate import without_boilerplate
from conspectus.text.cleaning import LONGEST_TEXT
from conspectus.text.corpus import Corpus, analyse

_CHUNK = 4_000_000  # characters
_PER_DOCUMENT = 200  # characters that cost as much as a document's row of scores
_CHUNKS_PER_WORKER = 3  # fewer don't repay starting a process
_MOST_WORKERS = 8  # one reader cannot feed more

type _Texts = list[tuple[str, str, str | None, tuple[str, ...]]]

_schemes: list[Scheme] = []  # a worker process's own


def assign(
    scheme: Scheme,
    documents: Sequence[Document],
    progress: Progress = no_progress,
    *,
    digests: Ints | None = None,
    parallel: bool = True,
) -> Memberships:
    """Each document's concepts, as positions among the scheme's outlines.

    A document's answer depends on nothing but itself and the scheme.
    """
    rows = locate(digests_of(documents) if digests is None else digests, scheme.digests)
    unseen = np.flatnonzero(rows < 0)
    rows[unseen] = len(scheme.digests) + np.arange(len(unseen))
    chunks = _chunks([documents[position] for position in unseen.tolist()])
    workers = min(os.process_cpu_count() or 1, _MOST_WORKERS, len(chunks) // _CHUNKS_PER_WORKER)
    if parallel and workers > 1:
        answers = _in_workers(scheme, chunks, workers)
    else:
        answers = (_assign_chunk(scheme, chunk) for chunk in chunks)
    parts, done = [scheme.memberships], 0
    with closing(answers):
        for chunk, answer in zip(chunks, answers, strict=True):
            parts.append(answer)
            progress("assigning", done := done + len(chunk), len(unseen))
    return Memberships.join(parts).take(rows)


def analyse_for(scheme: Scheme, documents: Iterable[Document]) -> Corpus:
    """The documents as the scheme sees them."""
    return without_boilerplate(analyse(documents, scheme.language), scheme.boilerplate)


def _assign_chunk(scheme: Scheme, documents: Iterable[Document]) -> Memberships:
    return scheme.rule.apply(scheme.space.vectors(analyse_for(scheme, documents)))


def _chunks(documents: list[Document]) -> list[list[Document]]:
    costs = [min(len(document.text), LONGEST_TEXT) + _PER_DOCUMENT for document in documents]
    bounds = np.flatnonzero(np.diff(np.cumsum(costs) // _CHUNK, prepend=-1)).tolist()
    return [documents[start:end] for start, end in pairwise([*bounds, len(documents)])]


def _in_workers(
    scheme: Scheme, chunks: list[list[Document]], workers: int
) -> Generator[Memberships]:
    # Unlike multiprocessing, loky does not run the caller's script again in each worker.
    from multiprocessing import current_process

    from loky import ProcessPoolExecutor

    if current_process().daemon:  # it may not have children
        yield from (_assign_chunk(scheme, chunk) for chunk in chunks)
        return
    pool = ProcessPoolExecutor(
        workers, initializer=_start_worker, initargs=(scheme,), env={"OPENBLAS_NUM_THREADS": "1"}
    )
    try:
        texts = (
            [(each.title, each.text, each.url, each.keywords) for each in chunk] for chunk in chunks
        )
        waiting = deque(pool.submit(_work, each) for each in islice(texts, 2 * workers))
        while waiting:
            yield waiting.popleft().result()
            waiting.extend(pool.submit(_work, each) for each in islice(texts, 1))
    finally:
        pool.shutdown(kill_workers=True)


def _start_worker(scheme: Scheme) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the caller's to handle
    _schemes.append(scheme)


def _work(texts: _Texts) -> Memberships:
    documents = (
        Document(None, title, text, url, keywords=tags) for title, text, url, tags in texts
    )
    return _assign_chunk(_schemes[0], documents)
