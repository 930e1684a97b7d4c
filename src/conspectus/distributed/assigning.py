"""The second pass: workers assign their documents to the scheme, and write them as Parquet."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import batched, chain, islice, pairwise
from typing import NamedTuple

import numpy as np
import pyarrow
import pyarrow.parquet

from conspectus.arrays import Ints
from conspectus.assigning import assign
from conspectus.distributed.connection import Cluster
from conspectus.distributed.folder import Draft
from conspectus.distributed.reading import chunks_of
from conspectus.distributed.surveying import Survey
from conspectus.documents import Document
from conspectus.errors import ConspectusError
from conspectus.readers import Partition
from conspectus.result import Memberships, Result
from conspectus.scheme import Scheme
from conspectus.writers.table import placements

_LEAST_STRETCH = 10_000  # documents; fewer don't repay reading past those before them
_MOST_STRETCHES = 8  # of one partition; beyond that, reading past is most of the work
_CHUNK = 5000  # documents; each chunk pays for stemming its vocabulary
_ROW_GROUP = 16  # chunks

_TEXT = pyarrow.string()
_SCHEMA = pyarrow.schema(
    {
        "position": pyarrow.int64(),
        "file": _TEXT,
        "id": _TEXT,
        "title": _TEXT,
        "concept": _TEXT,
        "subtopic": _TEXT,
        "concepts": pyarrow.list_(_TEXT),
        "scores": pyarrow.list_(pyarrow.float32()),
    }
)


class Written(NamedTuple):
    files: list[str]  # in the draft, in the documents' order
    sizes: Ints  # the scheme's concepts: how many documents each has
    other: int  # documents in no concept


class _Stretch(NamedTuple):
    """Some of a partition's documents."""

    partition: Partition
    start: int
    stop: int
    position: int  # of the partition's first document, among all
    mark: str  # before a position that stands for an id, where it could be another's own id


def assign_on(cluster: Cluster, scheme: Scheme, survey: Survey, draft: Draft | None) -> Written:
    shared = cluster.submit("scheme", partial(Scheme.from_bytes, scheme.to_bytes()))
    tasks = [
        cluster.submit("assign", partial(_write, batch, draft), shared)
        for batch in cluster.batches(list(_stretches(survey, cluster.workers)))
    ]
    parts = cluster.gather("assigning", tasks)
    return Written(
        [file for part in parts for file in part.files],
        sum((part.sizes for part in parts), np.zeros(len(scheme.outlines), np.int64)),
        sum(part.other for part in parts),
    )


def _stretches(survey: Survey, workers: int) -> Iterator[_Stretch]:
    """A partition with more than one worker's share, such as a lone CSV file, is shared out."""
    share = max(survey.sample.total / max(workers, 1), _LEAST_STRETCH)
    mark = "#" if any(partition.has_ids for partition in survey.partitions) else ""
    position = 0
    for partition, count in zip(survey.partitions, survey.counts, strict=True):
        parts = min(max(round(count / share), 1), _MOST_STRETCHES)
        for start, stop in pairwise([*range(0, count, math.ceil(count / parts)), count]):
            yield _Stretch(partition, start, stop, position, mark)
        position += count


def _write(stretches: Sequence[_Stretch], draft: Draft | None, scheme: Scheme) -> Written:
    sizes, other = np.zeros(len(scheme.outlines), np.int64), 0

    def tables() -> Iterator[pyarrow.Table]:
        nonlocal sizes, other
        for stretch in stretches:
            for first, documents in _chunks(stretch):
                memberships = assign(scheme, documents, parallel=False)
                sizes += np.bincount(memberships.concepts, minlength=len(sizes))
                other += int(np.count_nonzero(np.diff(memberships.starts) == 0))
                yield _table(stretch, first, documents, memberships, scheme)

    if draft is None:
        deque(tables(), maxlen=0)
        return Written([], sizes, other)
    with (
        draft.new_file() as (name, stream),
        pyarrow.parquet.ParquetWriter(stream, _SCHEMA, compression="zstd") as writer,
    ):
        for group in batched(tables(), _ROW_GROUP, strict=False):
            writer.write_table(pyarrow.concat_tables(group))
    return Written([name], sizes, other)


def _chunks(stretch: _Stretch) -> Iterator[tuple[int, tuple[Document, ...]]]:
    """Its documents, with the position of each chunk's first."""
    documents = chain.from_iterable(chunks_of(stretch.partition, []))
    done = stretch.start
    for chunk in batched(islice(documents, stretch.start, stretch.stop), _CHUNK, strict=False):
        yield stretch.position + done, chunk
        done += len(chunk)
    if done < stretch.stop:
        raise ConspectusError(
            "conflict", f"{stretch.partition.source.name} changed while it was read. Run again."
        )


def _table(
    stretch: _Stretch,
    first: int,
    documents: Sequence[Document],
    memberships: Memberships,
    scheme: Scheme,
) -> pyarrow.Table:
    positions = range(first, first + len(documents))
    ids = [each.id or f"{stretch.mark}{at}" for each, at in zip(documents, positions, strict=True)]
    result = Result(
        documents=documents, ids=ids, outlines=scheme.outlines, memberships=memberships, ontology=()
    )
    concepts, subtopics, _ = zip(*(place.labels for place in placements(result)), strict=True)
    names = pyarrow.array([outline.id for outline in scheme.outlines], _TEXT)
    starts = memberships.starts.astype(np.int32)
    columns = [
        np.arange(positions.start, positions.stop),
        pyarrow.repeat(stretch.partition.source.name, len(documents)),
        ids,
        [document.title for document in documents],
        concepts,
        subtopics,
        pyarrow.ListArray.from_arrays(starts, names.take(memberships.concepts)),
        pyarrow.ListArray.from_arrays(starts, memberships.scores),
    ]
    return pyarrow.table(columns, schema=_SCHEMA)
