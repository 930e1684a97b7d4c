"""Reading a partition on a worker, with the warnings kept for the client."""

import warnings
from collections.abc import Iterator
from threading import Lock

from conspectus.documents import Document
from conspectus.errors import ConspectusWarning
from conspectus.readers import Partition

_CATCHING = Lock()  # warning filters belong to the whole process


def chunks_of(partition: Partition, notes: list[str]) -> Iterator[list[Document]]:
    chunks = partition.chunks()
    while True:
        with (
            _CATCHING,
            warnings.catch_warnings(
                record=True, action="always", category=ConspectusWarning
            ) as caught,
        ):
            chunk = next(chunks, None)
        notes += [str(each.message) for each in caught if each.category is ConspectusWarning]
        if chunk is None:
            return
        yield chunk
