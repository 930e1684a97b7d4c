"""The files that this process has read as input, so that no output replaces one of them."""

import os

_read: set[tuple[int, int, int]] = set()


def note_input(descriptor: int) -> None:
    _read.add(_identity(os.fstat(descriptor)))


def is_input(path: os.PathLike[str]) -> bool:
    """Whether the file, under any name, has been read and has not changed since."""
    return _identity(os.stat(path)) in _read  # noqa: PTH116


def _identity(status: os.stat_result) -> tuple[int, int, int]:
    return status.st_dev, status.st_ino, status.st_mtime_ns
