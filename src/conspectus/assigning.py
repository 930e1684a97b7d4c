"""Assign any documents to a scheme's concepts."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from conspectus.arrays import Ints, locate
from conspectus.documents import Document
from conspectus.result import Memberships
from conspectus.sample import digests_of
from conspectus.scheme import Scheme
from conspectus.settings import Progress, no_progress
from conspectus.text.boilerplate import without_boilerplate
from conspectus.text.chunks import analysed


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
    with assigner(documents, rows, scheme.language, parallel=parallel) as assign_to:
        return assign_to(scheme, progress)


@contextmanager
def assigner(
    documents: Sequence[Document], rows: Ints, language: str, *, parallel: bool = True
) -> Iterator[Callable[[Scheme, Progress], Memberships]]:
    """`assign`, for a scheme that is yet to be fitted. Other cores analyse the documents meanwhile.

    `rows` gives each document's place in the scheme's sample, or -1.
    """
    unseen = np.flatnonzero(rows < 0)

    def assign_to(scheme: Scheme, progress: Progress) -> Memberships:
        parts, done = [scheme.memberships], 0
        for corpus in corpora:
            vectors = scheme.space.vectors(without_boilerplate(corpus, scheme.boilerplate))
            parts.append(scheme.rule.apply(vectors))
            progress("assigning", done := done + len(corpus), len(unseen))
        rows[unseen] = len(scheme.digests) + np.arange(len(unseen))
        return Memberships.join(parts).take(rows)

    with analysed(
        [documents[at] for at in unseen.tolist()], language, parallel=parallel
    ) as corpora:
        yield assign_to
