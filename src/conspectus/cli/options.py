"""Arguments and output that several subcommands share."""

import sys
from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from conspectus.settings import OPTIONS, Progress, no_progress

_QUIET_SECONDS = 1.0  # work shorter than this needs no progress bar


def add_settings(parser: ArgumentParser, names: Iterable[str] = OPTIONS) -> None:
    """One flag for each of these clustering options."""
    group = parser.add_argument_group("concepts")
    for name in names:
        option = OPTIONS[name]
        flag = option.flag or name.replace("_", "-")
        kinds: dict[str, dict[str, Any]] = {
            "text": {"choices": option.choices or None},
            "number": {"type": int, "metavar": "N"},
            "switch": {"action": BooleanOptionalAction},
            "texts": {"action": "append", "metavar": flag.rpartition("-")[2].upper()},
        }
        note = " (repeatable)" if option.kind == "texts" else ""
        group.add_argument(
            f"--{flag}", dest=name, default=SUPPRESS, help=option.help + note, **kinds[option.kind]
        )


def settings_of(arguments: Namespace) -> dict[str, Any]:
    """The clustering options that the user gave."""
    return {name: value for name, value in vars(arguments).items() if name in OPTIONS}


def add_columns(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("columns (found by name unless given; may be dotted paths)")
    group.add_argument("--title", metavar="COLUMN", help="the title")
    group.add_argument("--text", metavar="COLUMN", action="append", help="the text (repeatable)")
    group.add_argument("--id", metavar="COLUMN", help="the unique id")


def columns_of(arguments: Namespace) -> dict[str, Any]:
    """Keyword arguments for `read` and `scan`."""
    return {"title": arguments.title, "text": arguments.text, "id": arguments.id}


@contextmanager
def shown_progress() -> Iterator[Progress]:
    """A callback that draws a bar on standard error, if that is a terminal and the work is long."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    from tqdm import tqdm

    with tqdm(delay=_QUIET_SECONDS, leave=False, miniters=0, unit="") as bar:

        def show(stage: str, done: int, total: int) -> None:
            bar.desc, bar.total = stage, total or None
            bar.update(done - bar.n)

        yield show
