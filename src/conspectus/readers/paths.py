"""The files that paths, folders, globs and URLs stand for."""

# pathlib is slow to import, and slow on large folders.
# ruff: noqa: PTH100, PTH110, PTH111, PTH112, PTH113, PTH114, PTH118, PTH120, PTH207

import os
import sys
from collections.abc import Iterable, Iterator
from typing import Any

from conspectus.errors import ConspectusError, warn
from conspectus.readers.streams import Source, is_url, missing

type Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

_CLUTTER = ("Thumbs.db", "desktop.ini", "_SUCCESS", "_metadata", "_common_metadata", "__MACOSX")


def sources_of(paths: Paths) -> list[Source]:
    several = isinstance(paths, Iterable) and not isinstance(paths, str | bytes)
    given: list[Any] = list(paths) if several else [paths]  # type: ignore[arg-type]
    if not given or not all(isinstance(path, str | os.PathLike) and path for path in given):
        raise ConspectusError(
            "bad_option", f"The files cannot be {paths!r:.60}. Give a path, or a list of paths."
        )
    sources = [source for path in given for source in _expanded(os.fspath(path))]
    if len(sources) == 1:
        return sources
    return [source._replace(alone=False) for source in sources]


def _expanded(path: str) -> list[Source]:
    if path == "-":
        return [Source("standard input", data=sys.stdin.buffer.read())]
    if is_url(path):
        return _remote(path)
    if os.path.isdir(path):
        return _filled(path, list(_in_folder(path)))
    if os.path.isfile(path):
        return [Source(os.path.normpath(path), os.path.abspath(path))]
    if os.path.exists(path):  # a pipe can be read only once
        with Source(path, path).raw() as stream:
            return [Source(path, data=stream.read())]
    if (home := os.path.expanduser(path)) != path:
        return _expanded(home)
    if not _is_pattern(path):
        raise missing(path)
    import glob

    found = [name for name in sorted(glob.glob(path, recursive=True)) if os.path.isfile(name)]
    return _filled(path, [Source(name, os.path.abspath(name)) for name in found])


def _is_pattern(path: str) -> bool:
    return any(sign in path for sign in "*?[")


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name in _CLUTTER


def _filled(path: str, sources: list[Source]) -> list[Source]:
    if not sources:
        raise ConspectusError("not_found", f"There are no files in {path}. Check the path.")
    return sources


def _in_folder(folder: str) -> Iterator[Source]:
    """Each file is named from the folder's own name down, wherever the folder is."""
    top = os.path.abspath(folder)
    above = os.path.dirname(top)

    def refused(error: OSError) -> None:
        warn(f"Skipped {error.filename}, which cannot be read: {error.strerror}.")

    for parent, folders, files in os.walk(top, onerror=refused):
        folders[:] = sorted(name for name in folders if not _is_clutter(name))
        shown = os.path.relpath(parent, above)
        for name in folders:
            if os.path.islink(os.path.join(parent, name)):
                warn(
                    f"Skipped {os.path.join(shown, name)}, a link to a folder. Name it to read it."
                )
        for name in sorted(name for name in files if not _is_clutter(name)):
            path = os.path.join(parent, name)
            if os.path.isfile(path):
                printable = os.fsencode(os.path.join(shown, name)).decode(errors="backslashreplace")
                yield Source(printable, path, folder=folder, alone=False)
            else:
                warn(f"Skipped {os.path.join(shown, name)}, which is not a regular file.")


def _remote(url: str) -> list[Source]:
    import fsspec

    try:
        system, path = fsspec.url_to_fs(url)
        if url.startswith(("http://", "https://")):
            return [Source(url.partition("?")[0].rpartition("@")[2], url)]
        folder = url if not _is_pattern(path) and system.isdir(path) else None
        found = system.find(path) if folder else system.glob(path)
        names = [name for name in sorted(found) if not _is_clutter(name.rpartition("/")[2])]
        urls = [system.unstrip_protocol(name) for name in names if folder or system.isfile(name)]
    except ImportError as error:
        raise ConspectusError(
            "missing_extra", f"This URL needs another package: {error}"
        ) from error
    except ValueError as error:
        raise ConspectusError("bad_option", f"{error}. Give a path or an fsspec URL.") from error
    except OSError as error:
        raise ConspectusError("io_error", f"{url} cannot be listed: {error}.") from error
    return _filled(url, [Source(name, name, folder=folder, alone=not folder) for name in urls])
