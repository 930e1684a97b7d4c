"""The output folder. Workers write into a hidden draft, which is published once it is whole."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import IO, Any

import fsspec
from fsspec.implementations.local import LocalFileSystem

from conspectus.errors import ConspectusError

SUMMARY = "_concepts.json"  # readers of Parquet folders pass over a name with an underscore
_PART = re.compile(r"part-\d{5,}\.parquet")
_DRAFT = ".conspectus-"
_MARKER = "marker"


@dataclass(frozen=True)
class Draft:
    system: Any  # of fsspec
    folder: str
    path: str  # of the draft, within the folder
    shown: str  # the folder, as the user named it

    def check_shared(self) -> None:
        """A worker that sees another disk under this name would write where nobody looks."""
        with _reported(self.shown):
            if not self.system.exists(f"{self.path}/{_MARKER}"):
                raise ConspectusError(
                    "io_error",
                    f"{self.shown} is not the client's folder. Write to storage that every machine "
                    "reaches by the same path or URL.",
                )

    @contextmanager
    def new_file(self) -> Iterator[tuple[str, IO[bytes]]]:
        """Each attempt at a task has its own name, so a dead worker's file is never used."""
        self.check_shared()
        name = os.urandom(8).hex()
        with _reported(self.shown), self.system.open(f"{self.path}/{name}", "wb") as stream:
            yield name, stream

    def publish(self, parts: list[str], summary: bytes) -> None:
        """Replace an earlier run's files. The summary goes first and comes last."""
        with _reported(self.shown), ExitStack() as undo:
            self.system.pipe_file(f"{self.path}/{SUMMARY}", summary)
            moves = [
                (f"{self.folder}/{name}", f"{self.path}/old-{name}") for name in self.earlier()
            ]
            moves += [
                (f"{self.path}/{name}", f"{self.folder}/part-{number:05}.parquet")
                for number, name in enumerate(parts)
            ]
            moves.append((f"{self.path}/{SUMMARY}", f"{self.folder}/{SUMMARY}"))
            for source, target in moves:
                undo.callback(self._move_back, source, target)
                self.system.mv(source, target)
            undo.pop_all()

    def _move_back(self, source: str, target: str) -> None:
        if not self.system.exists(source):
            self.system.mv(target, source)

    def earlier(self) -> list[str]:
        """The names of an earlier run's files. A folder with anything else in it is refused."""
        self.system.invalidate_cache()
        paths = self.system.ls(self.folder, detail=False) if self.system.exists(self.folder) else []
        names = sorted(path.rstrip("/").rpartition("/")[2] for path in paths)
        names = [name for name in names if not name.startswith(".")]
        if names and (SUMMARY not in names or len(names) - 1 > sum(map(_is_part, names))):
            raise ConspectusError(
                "conflict", f"{self.shown} holds other files. Name a new or an empty folder."
            )
        return names


@contextmanager
def drafted(output: str | os.PathLike[str], inputs: Iterable[str]) -> Iterator[Draft]:
    """Whatever is not published by the end of the block is removed."""
    shown = os.fspath(output) if isinstance(output, os.PathLike) else output
    if not isinstance(shown, str) or not shown:
        raise ConspectusError("bad_option", f"output cannot be {output!r:.60}. Name a folder.")
    system, folder = _located(shown)
    draft = Draft(system, folder, f"{folder}/{_DRAFT}{os.urandom(6).hex()}.tmp", shown)
    with _reported(shown):
        if system.isfile(folder):
            raise ConspectusError("conflict", f"{shown} is a file. Name a folder for the Parquet.")
        existed = system.exists(folder)
        if draft.earlier() and any(_located(path)[1].startswith(f"{folder}/") for path in inputs):
            raise ConspectusError(
                "conflict", f"Writing {shown} would overwrite input. Choose another folder."
            )
    try:
        with _reported(shown):
            system.makedirs(draft.path, exist_ok=True)
            system.pipe_file(f"{draft.path}/{_MARKER}", b"")
        yield draft
    finally:
        with suppress(OSError):
            system.invalidate_cache()
            system.rm(f"{draft.path}/{_MARKER}")  # a task that starts now writes nothing
            system.rm(draft.path, recursive=True)
            if not existed and not system.ls(folder):
                system.rmdir(folder)


def _is_part(name: str) -> bool:
    return bool(_PART.fullmatch(name))


def _located(url: str) -> tuple[Any, str]:
    try:
        system, path = fsspec.url_to_fs(url)
    except ImportError as error:
        raise ConspectusError("missing_extra", f"{url} needs another package: {error}") from error
    except ValueError as error:
        raise ConspectusError("bad_option", f"{error}. Give a path or an fsspec URL.") from error
    if isinstance(system, LocalFileSystem):
        path = os.path.realpath(path).replace(os.sep, "/")
    return system, path.rstrip("/")


@contextmanager
def _reported(shown: str) -> Iterator[None]:
    try:
        yield
    except (OSError, NotImplementedError) as error:
        cause = getattr(error, "strerror", None) or str(error) or "it is read-only"
        raise ConspectusError(
            "io_error", f"Cannot write {shown}: {cause}. Nothing there was changed."
        ) from error
