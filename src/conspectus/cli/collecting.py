"""The commands that change or describe a collection."""

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from conspectus.cli.options import (
    add_columns,
    add_settings,
    columns_of,
    settings_of,
    shown_progress,
)
from conspectus.errors import ConspectusError, warn
from conspectus.settings import OPTIONS, Progress

if TYPE_CHECKING:
    from conspectus.collection import Collection
    from conspectus.documents import Document
    from conspectus.overview import Overview

# Bytes from which files are not read into memory at once. Several must be, to be compared.
_STREAMED, _STREAMED_SEVERAL = 100 * 2**20, 600 * 2**20


def add_collection(parser: ArgumentParser) -> None:
    parser.add_argument("collection", metavar="COLLECTION", help="the collection's file")


@contextmanager
def opened(arguments: Namespace) -> Iterator[tuple[Collection, Progress]]:
    from conspectus.collection import Collection

    with (
        shown_progress() as progress,
        Collection(arguments.collection, create=False, progress=progress) as collection,
    ):
        yield collection, progress


def show(text: str) -> None:
    """Print a line in UTF-8, whatever the terminal's encoding."""
    sys.stdout.buffer.write(f"{text}\n".encode(errors="replace"))


def show_json(value: Any) -> None:
    show(json.dumps(value, ensure_ascii=False))


def add_arguments(parser: ArgumentParser) -> None:
    add_collection(parser)
    parser.add_argument("files", metavar="FILE", nargs="+", help="files, folders, or - for a pipe")
    parser.add_argument("--replace", action="store_true", help="overwrite documents that differ")
    parser.add_argument("--prefix", metavar="TEXT", help="put this before each of the files' ids")
    add_columns(parser)
    add_settings(parser, ["language", "thesauri", "model"])


def add(arguments: Namespace) -> None:
    from conspectus.collection import Collection

    path = Path(arguments.collection).expanduser()
    is_new = not path.exists()
    source = os.path.normpath(arguments.files[0]) if len(arguments.files) == 1 else None
    with shown_progress() as progress:
        documents = _documents(arguments, progress)
        with Collection(path, progress=progress, **settings_of(arguments)) as collection:
            try:
                outcome = collection.add(
                    documents, arguments.replace, merge=True, source=source, progress=progress
                )
            except BaseException as error:
                if is_new and getattr(error, "code", None) != "busy":
                    _discard(collection)
                raise
            size = len(collection)
    parts = [f"Added {_counted(outcome.added, 'document')}"]
    parts += [f"replaced {outcome.replaced:,}"] * bool(outcome.replaced)
    parts += [f"merged {outcome.merged:,}"] * bool(outcome.merged)
    parts += [f"{outcome.unchanged:,} there already"] * bool(outcome.unchanged)
    show(f"{'; '.join(parts)}. {arguments.collection} has {size:,}.")


def _documents(arguments: Namespace, progress: Progress) -> Iterable[Document]:
    from conspectus import readers

    files, columns, prefix = arguments.files, columns_of(arguments), arguments.prefix
    documents: Iterable[Document]
    if "-" not in files and sum(map(_bytes_in, files)) > (
        _STREAMED_SEVERAL if files[1:] else _STREAMED
    ):
        documents = readers.scan(files, **columns)
        if len(files) > 1:
            warn("These files are too large to compare, so papers that they share are not merged.")
    else:
        documents = readers.read(files, merge=True, progress=progress, **columns)
    if prefix:
        return (replace(each, id=each.id and prefix + each.id) for each in documents)
    return documents


def _bytes_in(name: str) -> int:
    """About how much text a file holds. The readers say what is wrong with one that is missing."""
    with suppress(OSError):
        return Path(name).stat().st_size * (4 if name.endswith((".gz", ".zst", ".xz")) else 1)
    return 0


def _discard(collection: Collection) -> None:
    """Remove the empty file that a failed first `add` would leave."""
    with suppress(ConspectusError, OSError):
        if not len(collection):
            collection.close()
            if not Path(f"{collection.path}-wal").exists():  # or another process has it open
                collection.path.unlink()


def remove_arguments(parser: ArgumentParser) -> None:
    add_collection(parser)
    parser.add_argument("ids", metavar="ID", nargs="+", help="of the documents")


def remove(arguments: Namespace) -> None:
    with opened(arguments) as (collection, _):
        removed, size = collection.remove(arguments.ids), len(collection)
    show(f"Removed {_counted(removed, 'document')}. {arguments.collection} has {size:,}.")


def refit_arguments(parser: ArgumentParser) -> None:
    add_collection(parser)
    parser.add_argument(
        "--reset",
        action="append",
        default=[],
        choices=list(_flags()),
        metavar="OPTION",
        help="give a stored option, such as count or model, its default again (repeatable)",
    )
    add_settings(parser)


def refit(arguments: Namespace) -> None:
    options: dict[str, Any] = dict.fromkeys(map(_flags().__getitem__, arguments.reset))
    options |= settings_of(arguments)
    with opened(arguments) as (collection, progress):
        collection.refit(progress=progress, **options)
        facts = collection.info()
    concepts, documents = facts["concepts"], facts["documents"]
    show(f"Found {_counted(concepts, 'concept')} in {_counted(documents, 'document')}.")


def rename_arguments(parser: ArgumentParser) -> None:
    add_collection(parser)
    parser.add_argument("concept", metavar="CONCEPT", help="its id or its label")
    parser.add_argument("label", metavar="LABEL", help="the new label")


def rename(arguments: Namespace) -> None:
    with opened(arguments) as (collection, _):
        collection.rename(arguments.concept, arguments.label)
    show(f"Renamed {arguments.concept} to {arguments.label}.")


def merge_arguments(parser: ArgumentParser) -> None:
    add_collection(parser)
    parser.add_argument("concepts", metavar="CONCEPT", nargs="+", help="two or more ids or labels")
    parser.add_argument("--label", help="default: that of the first")


def merge(arguments: Namespace) -> None:
    with opened(arguments) as (collection, _):
        collection.merge(arguments.concepts, arguments.label)
    first, *others = arguments.concepts
    show(f"Merged {', '.join(others)} into {first}.")


def hide_arguments(parser: ArgumentParser) -> None:
    add_collection(parser)
    parser.add_argument("concept", metavar="CONCEPT", help="its id or its label")
    parser.add_argument("--undo", action="store_true", help="show it again; info lists the hidden")


def hide(arguments: Namespace) -> None:
    with opened(arguments) as (collection, _):
        (collection.unhide if arguments.undo else collection.hide)(arguments.concept)
    show(f"{arguments.concept} is {'shown again' if arguments.undo else 'hidden'}.")


def info_arguments(parser: ArgumentParser) -> None:
    add_collection(parser)
    parser.add_argument("--format", choices=("text", "json"), default="text")


def info(arguments: Namespace) -> None:
    with opened(arguments) as (collection, _):
        facts = collection.info()
    if arguments.format == "json":
        return show_json(facts)
    facts["hidden"] = [f"{each['label']} ({each['id']})" for each in facts["hidden"]]
    facts["options"] = [f"{name} {json.dumps(value)}" for name, value in facts["options"].items()]
    for name, value in facts.items():
        if isinstance(value, list):
            value = ", ".join(value)
        shown = f"{value:,}" if isinstance(value, int) else value or "none"
        show(f"{name.replace('_', ' '):11}{shown}")
    return None


def stored_overview(path: str, options: dict[str, Any], progress: Progress) -> Overview:
    """The stored, edited concepts, which no option can change."""
    from conspectus.collection import Collection

    with Collection(path, create=False, progress=progress) as collection:
        facts = collection.info()
        stored = {name: facts[name] for name in ("language", "model")} | facts["options"]
        for flag, name in _flags().items():
            if name in options and options[name] != stored.get(name, _default(name)):
                raise ConspectusError(
                    "bad_option",
                    f"{path} is a collection, whose stored concepts are shown as they are. "
                    f"To change them, give --{flag} to: conspectus refit {path}",
                )
        progress("reading", 0, 0)
        return collection.overview()


def _flags() -> dict[str, str]:
    """Each option's name, by its flag."""
    return {option.flag or name.replace("_", "-"): name for name, option in OPTIONS.items()}


def _default(name: str) -> Any:
    from conspectus.settings import Settings

    return getattr(Settings(), name)


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
