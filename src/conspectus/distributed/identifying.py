"""`read`'s rules for ids, applied without any one machine holding them all."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
import pyarrow
from distributed import Future
from pyarrow import Table
from xxhash import xxh3_64_intdigest

from conspectus.distributed.connection import Cluster
from conspectus.documents import Document
from conspectus.readers import Partition
from conspectus.readers.files import prefixes_for, repeated_choice

_BUCKET = 2_000_000  # ids that one task compares; equal ids fall into the same bucket
_SCHEMA = pyarrow.schema(
    [("id", pyarrow.large_string()), ("file", pyarrow.int32()), ("hash", pyarrow.uint32())]
)


def id_table(documents: Sequence[Document], file: int) -> Table:
    ids = [document.id for document in documents if document.id is not None]
    hashes = np.fromiter((xxh3_64_intdigest(id.encode()) for id in ids), np.uint64, len(ids))
    files = np.full(len(ids), file, np.int32)
    return pyarrow.table([ids, files, hashes.astype(np.uint32)], schema=_SCHEMA)


def joined(*tables: Table) -> Table:
    return pyarrow.concat_tables([_SCHEMA.empty_table(), *tables]).combine_chunks()


def with_settled_ids(
    cluster: Cluster,
    partitions: list[Partition],
    tables: list[Future[Table]],
    total: int,
    gapped: set[int],
) -> list[Partition]:
    """The partitions, told whether their file's ids are real, and what to put before them.

    The tables hold `total` ids. In the `gapped` files, some documents have none.
    """
    if not total:
        return [partition._replace(has_ids=False) for partition in partitions]
    sources = {partition.file: partition.source for partition in partitions}
    choice = partitions[0].choice
    count = math.ceil(total / _BUCKET)
    buckets = [_bucket(cluster, tables, number, count) for number in range(count)]
    found = cluster.gather(
        "checking ids", [cluster.submit("repeats", _repeats, b) for b in buckets]
    )
    repeats = sorted(repeat for each in found for repeat in each)
    if repeats and choice.id:
        file, id = repeats[0]
        raise repeated_choice(id, sources[file].name, choice)
    real = sources.keys() - {file for file, _ in repeats} - (set() if choice.id else gapped)
    sharing: set[int] = set()
    if len(real) > 1:
        tasks = [cluster.submit("sharing", partial(_sharing, sorted(real)), b) for b in buckets]
        sharing.update(*cluster.gather("checking ids", tasks))
    prefixes = prefixes_for(list(sources.values()), [file in sharing for file in sources])
    prefix_of = dict(zip(sources, prefixes, strict=True))
    return [
        partition._replace(has_ids=partition.file in real, prefix=prefix_of[partition.file])
        for partition in partitions
    ]


def _bucket(
    cluster: Cluster, tables: list[Future[Table]], number: int, count: int
) -> Future[Table]:
    if count > 1:
        tables = [cluster.submit("split", partial(_share, number, count), t) for t in tables]
    return cluster.submit("bucket", joined, *tables, urgent=True)


def _share(number: int, count: int, ids: Table) -> Table:
    return ids.filter(ids["hash"].to_numpy() % count == number)


def _repeats(ids: Table) -> list[tuple[int, str]]:
    """The files in which an id repeats, each with the least such id."""
    ids = _suspects(ids)
    counts = ids.group_by(["file", "id"], use_threads=False).aggregate([([], "count_all")])
    twice = counts.filter(counts["count_all"].to_numpy() > 1)
    least = twice.group_by("file", use_threads=False).aggregate([("id", "min")])
    return list(zip(least["file"].to_pylist(), least["id_min"].to_pylist(), strict=True))


def _sharing(files: list[int], ids: Table) -> list[int]:
    """Those of these files that have an id in common with another of them."""
    ids = _suspects(ids.filter(np.isin(ids["file"].to_numpy(), files)))
    codes = ids["id"].combine_chunks().dictionary_encode().indices.to_numpy()
    sharing: list[int] = np.unique(ids["file"].to_numpy()[np.bincount(codes)[codes] > 1]).tolist()
    return sharing


def _suspects(ids: Table) -> Table:
    """The rows whose hash recurs. They are usually few, and strings are costly to compare."""
    hashes = ids["hash"].to_numpy()
    ordered = np.sort(hashes)
    return ids.filter(np.isin(hashes, ordered[1:][ordered[1:] == ordered[:-1]]))
