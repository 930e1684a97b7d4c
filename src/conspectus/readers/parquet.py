"""Parquet."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from conspectus.errors import needs_extra
from conspectus.readers.columns import Choice
from conspectus.readers.grids import distinct
from conspectus.readers.streams import Source, Table, check_expansion
from conspectus.readers.values import Record, jsonable

_BATCH = 1000  # rows
_PLAIN_TYPES = ("string", "large_string", "string_view", "bool", "null", "int", "uint")


def parse(source: Source, choice: Choice, span: tuple[int, int] | None = None) -> Table:
    """With a span, only those row groups."""
    return Table(_records(source, span))


def spans(source: Source, step: int) -> list[tuple[int, int]]:
    """Runs of row groups of about so many bytes."""
    with _opened(source) as file:
        sizes = _sizes(file)
    found, start, total = [], 0, 0
    for end, size in enumerate(sizes, 1):
        total += size
        if total >= step or end == len(sizes):
            found.append((start, end))
            start, total = end, 0
    return found


@contextmanager
def _opened(source: Source) -> Iterator[Any]:
    with needs_extra("parquet", "Reading Parquet"):
        import pyarrow
        import pyarrow.parquet

    with source.seekable() as stream:
        try:
            yield pyarrow.parquet.ParquetFile(stream, pre_buffer=False, buffer_size=1 << 20)
        except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
            raise source.malformed(f"is not valid Parquet: {error}") from error


def _sizes(file: Any) -> list[int]:
    return [file.metadata.row_group(at).total_byte_size for at in range(file.num_row_groups)]


def _records(source: Source, span: tuple[int, int] | None) -> Iterator[Record]:
    with _opened(source) as file:
        packed, read = source.size(), 0
        check_expansion(sum(_sizes(file)), packed, source.name)
        groups = range(*span) if span else None
        for batch in file.iter_batches(_BATCH, row_groups=groups, use_threads=False):
            read += batch.nbytes
            check_expansion(read, packed, source.name)
            header = distinct(batch.schema.names)
            for row in zip(*map(_cells, batch.columns), strict=True):
                yield dict(zip(header, row, strict=True))


def _cells(column: Any) -> list[Any]:
    kind = str(column.type)
    if kind.startswith("timestamp[ns"):  # Python's own times stop at microseconds
        import pyarrow

        column = column.cast(pyarrow.timestamp("us", column.type.tz), safe=False)
    cells: list[Any] = column.to_pylist()
    return cells if kind.startswith(_PLAIN_TYPES) else list(map(jsonable, cells))
