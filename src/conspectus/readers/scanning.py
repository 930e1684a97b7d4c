"""Files as partitions that are read on demand, here or by other processes."""

import io
import warnings
from collections.abc import Iterator, Sequence
from itertools import batched, chain, groupby, islice
from typing import TYPE_CHECKING, NamedTuple

from conspectus.documents import Document
from conspectus.errors import ConspectusError, ConspectusWarning
from conspectus.readers import formats
from conspectus.readers.building import build, set_ids
from conspectus.readers.columns import SAMPLE, Choice, Columns
from conspectus.readers.files import (
    CHUNK,
    Texts,
    keeps_ids,
    opened,
    prefixes,
    read_sources,
    report_skipped,
)
from conspectus.readers.paths import Paths, sources_of
from conspectus.readers.streams import MB, Source, compression_of
from conspectus.readers.values import Record

if TYPE_CHECKING:
    from conspectus.settings import Progress

PARTITION_BYTES = 32 * MB


class Partition(NamedTuple):
    """A file, or a stretch of one. It is small, and can be pickled."""

    source: Source
    choice: Choice
    like: Columns | None  # the first file's columns, which files with the same names share
    file: int  # its file's position in the scan
    span: tuple[int, int] | None = None  # bytes of JSON Lines, or row groups of Parquet
    has_ids: bool | None = None  # None: judge a guessed column by the file's first records
    prefix: str = ""

    def chunks(self, size: int = CHUNK) -> Iterator[list[Document]]:
        """Its documents, so many at a time."""
        if not isinstance(size, int) or size < 1:
            raise ConspectusError("bad_option", f"size cannot be {size!r}. Give 1 or more.")
        try:
            columns, records = self._opened()
        except ConspectusError as error:
            if self.source.folder is None:
                raise
            report_skipped([error], others_read=True)
            return
        yield from self._built(columns, records, size)

    def _built(
        self, columns: Columns, records: Iterator[Record], size: int
    ) -> Iterator[list[Document]]:
        for chunk in batched(records, size, strict=False):
            documents = build(chunk, columns)
            if self.prefix:
                set_ids(documents, [d.id and self.prefix + d.id for d in documents])
            yield documents

    def _opened(self) -> tuple[Columns, Iterator[Record]]:
        """Every partition of a file chooses columns from that file's start, so all agree."""
        columns, records = opened(self.source, self.choice, self.like)
        sample = list(islice(records, SAMPLE))
        has_ids = self.has_ids
        if has_ids is None:
            ids = [document.id for document in build(sample, columns)]
            has_ids = keeps_ids(ids, self.source.name, self.choice)
        if not has_ids:
            columns = columns._replace(id=())
        if self.span:
            return columns, _records_in(self.source, self.span)
        return columns, chain(sample, records)


class Scan:
    """Documents that stay in their files. Iterating gives what `read` would, each time."""

    def __init__(self, partitions: tuple[Partition, ...]) -> None:
        self.partitions = partitions

    def __repr__(self) -> str:
        return f"<Scan of {len(self.partitions):,} partitions>"

    def __iter__(self) -> Iterator[Document]:
        for partition in self.checked().partitions:
            for chunk in partition.chunks():
                yield from chunk

    def read(self, progress: Progress | None = None) -> list[Document]:
        """All the documents at once, in one pass."""
        sources = list({part.file: part.source for part in self.partitions}.values())
        return read_sources(sources, self.partitions[0].choice, progress=progress)

    def checked(self) -> Scan:
        """The scan whose partitions have exactly `read`'s ids. It takes a pass over the files."""
        first = self.partitions[0]
        lone = self.partitions[-1].file == first.file and first.source.folder is None
        if first.has_ids is not None or (lone and first.like and not first.like.id):
            return self
        files: list[list[Partition]] = []
        all_ids: list[list[str | None]] = []
        skipped: list[ConspectusError] = []
        for _, group in groupby(self.partitions, lambda partition: partition.file):
            parts = list(group)
            try:
                ids = _ids_in(parts[0])
            except ConspectusError as error:
                if parts[0].source.folder is None:
                    raise
                skipped.append(error)
                continue
            files.append(parts)
            all_ids.append(ids if keeps_ids(ids, parts[0].source.name, first.choice) else [])
        report_skipped(skipped, bool(files))
        found = prefixes([parts[0].source for parts in files], all_ids)
        return Scan(
            tuple(
                part._replace(has_ids=bool(ids), prefix=prefix)
                for parts, ids, prefix in zip(files, all_ids, found, strict=True)
                for part in parts
            )
        )


def scan(
    paths: Paths,
    *,
    title: str | None = None,
    text: Texts = None,
    id: str | None = None,
    partition_bytes: int = PARTITION_BYTES,
) -> Scan:
    """The lazy form of `read`, for paths, folders, globs and fsspec URLs."""
    if not isinstance(partition_bytes, int) or partition_bytes < 1:
        raise ConspectusError(
            "bad_option", f"partition_bytes cannot be {partition_bytes!r}. Give 1 or more."
        )
    choice = Choice.of(title, text, id)
    sources = sources_of(paths)
    like = _first_columns(sources, choice)
    return Scan(
        tuple(
            Partition(source, choice, like, file, span)
            for file, source in enumerate(sources)
            for span in _spans(source, partition_bytes)
        )
    )


def _first_columns(sources: list[Source], choice: Choice) -> Columns:
    errors = []
    for source in sources:
        try:
            with warnings.catch_warnings(action="ignore", category=ConspectusWarning):
                return opened(source, choice, None)[0]
        except ConspectusError as error:
            if source.folder is None:
                raise
            errors.append(error)
    raise errors[0]


def _ids_in(partition: Partition) -> list[str | None]:
    with warnings.catch_warnings(action="ignore", category=ConspectusWarning):
        columns, records = opened(partition.source, partition.choice, partition.like)
        chunks = partition._built(columns, records, CHUNK)
        return [document.id for chunk in chunks for document in chunk]


def _spans(source: Source, step: int) -> Sequence[tuple[int, int] | None]:
    """How to split a file, if it is large and its format allows."""
    try:
        with source.raw() as stream:
            if compression_of(stream) or (size := stream.seek(0, io.SEEK_END)) <= step:
                return [None]
        format = formats.detect(source)
        if format == "parquet":
            from conspectus.readers.parquet import spans

            return spans(source, step) or [None]
        if format == "jsonl":
            from conspectus.readers.json_text import is_splittable

            if is_splittable(source.head()):
                return [(start, min(size, start + step)) for start in range(0, size, step)]
    except ConspectusError:
        if source.folder is None:  # in a folder, it is named when it is read
            raise
    return [None]


def _records_in(source: Source, span: tuple[int, int]) -> Iterator[Record]:
    """Lazily, so that a fault here is never taken for a file that all its partitions skip."""
    from conspectus.readers import json_text, parquet
    from conspectus.readers.catalogues import recognised

    parse = parquet.parse if formats.detect(source) == "parquet" else json_text.parse_lines
    yield from recognised(parse(source, Choice(), span)).records
