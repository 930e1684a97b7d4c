"""The first pass: workers count their partitions, and draw and merge the sample."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import batched
from operator import attrgetter
from typing import NamedTuple

import pyarrow
from dask.sizeof import sizeof

from conspectus.distributed.connection import Cluster
from conspectus.distributed.identifying import id_table, joined, with_settled_ids
from conspectus.distributed.reading import chunks_of
from conspectus.errors import ConspectusError, warn
from conspectus.readers import Partition
from conspectus.readers.files import report_skipped
from conspectus.sample import Sample, digests_of

_FAN_IN = 4  # samples that a worker holds while it merges them
_MOST_NOTES = 20
_DOCUMENT_BYTES = 300  # beside its text


class Survey(NamedTuple):
    """What the client learns of the documents."""

    sample: Sample
    partitions: list[Partition]  # those that hold documents, with the ids that `read` would give
    counts: list[int]  # of each one's documents


class _Tally(NamedTuple):
    documents: int = 0
    with_id: int = 0
    notes: tuple[str, ...] = ()
    error: ConspectusError | None = None  # of a file in a folder, which is skipped


@dataclass(frozen=True)
class _Reading:
    """It stays among the workers, but for the tallies."""

    sample: Sample
    ids: pyarrow.Table
    tallies: list[_Tally]  # of each partition


def survey_on(cluster: Cluster, partitions: Sequence[Partition]) -> Survey:
    samples, ids, counted = [], [], []
    for batch in cluster.batches(partitions):
        reading = cluster.submit("read", partial(_read, batch))
        samples.append(cluster.submit("sample", attrgetter("sample"), reading, urgent=True))
        ids.append(cluster.submit("ids", attrgetter("ids"), reading, urgent=True))
        counted.append(cluster.submit("count", attrgetter("tallies"), reading, urgent=True))
        del reading  # Dask keeps a result for as long as the client holds its future
    while len(samples) > 1:
        groups = list(batched(samples, _FAN_IN, strict=False))
        samples = [cluster.submit("merge", _merge, *group, urgent=True) for group in groups]
        del groups
    tallies = [tally for batch in cluster.gather("reading", counted) for tally in batch]
    pairs = list(zip(partitions, tallies, strict=True))

    if failed := {partition.file: tally.error for partition, tally in pairs if tally.error}:
        # Other stretches of those files may be in the sample, so it is drawn again.
        sound = [partition for partition in partitions if partition.file not in failed]
        report_skipped(list(failed.values()), bool(sound))
        return survey_on(cluster, sound)
    _report([note for tally in tallies for note in tally.notes])
    pairs = [(partition, tally) for partition, tally in pairs if tally.documents]
    settled = with_settled_ids(
        cluster,
        [partition for partition, _ in pairs],
        ids,
        total=sum(tally.with_id for tally in tallies),
        gapped={partition.file for partition, tally in pairs if tally.with_id < tally.documents},
    )
    [sample] = cluster.gather("sampling", samples)
    return Survey(sample, settled, [tally.documents for _, tally in pairs])


def _report(notes: list[str]) -> None:
    notes = list(dict.fromkeys(notes))
    for note in notes[:_MOST_NOTES]:
        warn(note)
    if rest := notes[_MOST_NOTES:]:
        warn(f"There are {len(rest):,} more notes on the files: {' '.join(rest)}")


def _read(partitions: Sequence[Partition]) -> _Reading:
    sample, ids, tallies = Sample.merge([]), [], []
    for partition in partitions:
        notes: list[str] = []
        before, with_id = sample.total, 0
        try:
            for chunk in chunks_of(partition._replace(has_ids=True), notes):
                sample = Sample.merge([sample, Sample.draw(chunk, digests_of(chunk))])
                ids.append(id_table(chunk, partition.file))
                with_id += len(ids[-1])
        except ConspectusError as error:
            if partition.source.folder is None:
                raise
            tallies.append(_Tally(error=error))
        else:
            tallies.append(_Tally(sample.total - before, with_id, tuple(notes)))
    return _Reading(sample, joined(*ids), tallies)


def _merge(*samples: Sample) -> Sample:
    return Sample.merge(samples)


def _size_of_sample(sample: Sample) -> int:
    return sum(len(each.title) + len(each.text) + _DOCUMENT_BYTES for each in sample.documents)


# Dask places tasks, and spills results, by these sizes.
_register: Callable[..., object] = sizeof.register
_register(Sample, _size_of_sample)
_register(_Reading, lambda reading: _size_of_sample(reading.sample) + reading.ids.nbytes)
