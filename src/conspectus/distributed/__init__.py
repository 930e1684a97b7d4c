"""The pipeline's stages on a Dask cluster, for more documents than one machine holds."""

import os
from contextlib import nullcontext
from typing import TYPE_CHECKING, Unpack

from conspectus.distributed.summary import CountedConcept, Summary
from conspectus.errors import ConspectusError, needs_extra, warn
from conspectus.pipeline import fit
from conspectus.readers.files import Texts
from conspectus.readers.merging import SIGNS_OF_PAPERS
from conspectus.readers.names import Names
from conspectus.readers.paths import Paths
from conspectus.readers.scanning import PARTITION_BYTES, Partition, scan
from conspectus.settings import Options, Progress, Settings, no_progress

if TYPE_CHECKING:
    from distributed import Client

__all__ = ["CountedConcept", "Summary", "cluster_files"]


def cluster_files(
    paths: Paths,
    *,
    output: str | os.PathLike[str] | None = None,
    client: Client | str | None = None,
    title: str | None = None,
    text: Texts = None,
    id: str | None = None,
    partition_bytes: int = PARTITION_BYTES,
    timeout: float = 60,
    progress: Progress = no_progress,
    **options: Unpack[Options],
) -> Summary:
    """Find the concepts that `cluster` would, with the documents left to a cluster's workers.

    They write each document's concepts as Parquet into the folder `output`, if one is given.
    `client` is a Dask client or a scheduler's address; None is the current client. The run fails
    once the cluster has been without workers for `timeout` seconds. The other options are those of
    `scan` and `cluster`.
    """
    settings = Settings.of(**options)
    with needs_extra("dask", "Running on a cluster"):
        from conspectus.distributed.assigning import assign_on
        from conspectus.distributed.connection import connected
        from conspectus.distributed.folder import drafted
        from conspectus.distributed.surveying import survey_on

    partitions = scan(
        paths, title=title, text=text, id=id, partition_bytes=partition_bytes
    ).partitions
    _check_inputs(partitions)
    inputs = {partition.source.path or "" for partition in partitions}
    with (
        nullcontext() if output is None else drafted(output, inputs) as draft,
        connected(client, timeout, progress) as cluster,
    ):
        if draft:
            cluster.run_everywhere(draft.check_shared)
        survey = survey_on(cluster, partitions)
        scheme = fit(survey.sample, settings, progress)
        files, sizes, other = assign_on(cluster, scheme, survey, draft)
        summary = Summary.of(scheme, survey.sample, sizes, other, draft.shown if draft else None)
        if draft:
            draft.publish(files, summary.to_json())
    return summary


def _check_inputs(partitions: tuple[Partition, ...]) -> None:
    for partition in partitions:
        if partition.source.path is None:
            raise ConspectusError(
                "bad_option", f"Workers cannot read {partition.source.name}. Save it as a file."
            )
    first, last = partitions[0], partitions[-1]
    if last.file != first.file and first.like and Names(first.like.seen).among(SIGNS_OF_PAPERS):
        warn("On a cluster, a paper that is in several files is not merged. Each record counts.")
