"""Where output may go, and replacing a file all at once."""

import glob
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from conspectus.errors import ConspectusError
from conspectus.inputs import is_input

type Inputs = Iterable[str | os.PathLike[str]]

_SQLITE = b"SQLite format 3\0"


def check_destination(path: Path, inputs: Inputs) -> None:
    """Refuse a folder, a place that does not exist, a database, and any of the inputs."""
    with _reported(path):
        if path.is_dir():
            raise ConspectusError("bad_option", f"{path} is a folder. Name a file to write.")
        if not path.resolve().parent.is_dir():
            raise ConspectusError(
                "not_found", f"Cannot write {path}: its folder does not exist. Create it first."
            )
        if not path.is_file():
            if not path.exists() and not os.access(path.resolve().parent, os.W_OK):
                raise PermissionError(0, "its folder is read-only")
            return
        for source in inputs:
            if _is_read_from(path, Path(source).expanduser()):
                raise ConspectusError(
                    "conflict",
                    f"Writing {path} would overwrite input from {source}. Choose another name.",
                )
        if is_input(path):
            raise ConspectusError(
                "conflict", f"{path} was read as input, so it is kept. Choose another name."
            )
        if not os.access(path, os.W_OK):
            raise PermissionError(0, "it is read-only")
        with path.open("rb") as old:
            if old.read(len(_SQLITE)) == _SQLITE:
                raise ConspectusError(
                    "conflict", f"{path} is a collection or another database. Choose another name."
                )


def _is_read_from(path: Path, source: Path) -> bool:
    """Whether, by any link, the path is the source, is within it or matches its pattern."""
    inside = (Path(folder, name) for folder, _, names in os.walk(source) for name in names)
    matching = map(Path, glob.iglob(str(source), recursive=True))  # noqa: PTH207
    for file in inside if source.is_dir() else chain([source], matching):
        with suppress(OSError, ValueError):  # a URL or a broken link
            if path.samefile(file):
                return True
    return False


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose bytes become the file, but only if the block ends well."""
    with _reported(path):
        if path.exists() and not path.is_file():  # a pipe or a device holds nothing to lose
            with path.open("wb") as stream:
                yield stream
            return
        final = path.resolve()  # write through a link, not over it
        draft = final.with_name(f".conspectus-{os.urandom(6).hex()}.tmp")
        try:
            with draft.open("xb") as stream:
                with suppress(OSError):  # no old file, or a disk without permissions
                    shutil.copymode(final, draft)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(final)
        finally:
            with suppress(OSError):
                draft.unlink()


@contextmanager
def _reported(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = error.strerror or error
        raise ConspectusError(
            "io_error", f"Cannot write {path}: {cause}. Nothing there was changed."
        ) from error
