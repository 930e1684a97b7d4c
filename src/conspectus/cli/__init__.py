"""The `conspectus` command. Each subcommand's module is imported only when it is run."""

import argparse
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from conspectus import __version__
from conspectus.errors import ConspectusError, ConspectusWarning

# name: (module, help). The module has `name_arguments(parser)` and `name(arguments)`.
COMMANDS = {
    "cluster": ("clustering", "show what files, search results or a collection are about"),
    "evaluate": ("evaluating", "score the methods against a column of known classes"),
    "lookup": ("looking_up", "show a term's senses, synonyms, and broader and narrower terms"),
    "add": ("collecting", "add files to a collection, creating it if need be"),
    "remove": ("collecting", "remove documents from a collection"),
    "search": ("searching", "search a collection by meaning"),
    "similar": ("searching", "find the documents most like a given one"),
    "refit": ("collecting", "find a collection's concepts afresh"),
    "rename": ("collecting", "rename a concept of a collection"),
    "merge": ("collecting", "merge concepts of a collection"),
    "hide": ("collecting", "hide a concept of a collection"),
    "info": ("collecting", "describe a collection"),
    "serve": ("serving", "start the web app and the HTTP API"),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ConspectusError("bad_option", f"{message}. See {self.prog} --help.")


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    with warnings.catch_warnings(action="always", category=ConspectusWarning):
        warnings.showwarning = lambda message, *_, **__: _say(f"note: {message}")
        try:
            _run(words)
            sys.stdout.flush()
        except ConspectusError as error:
            _say(str(error))
            return 2 if error.code == "bad_option" else 1
        except KeyboardInterrupt:
            return 130
        except BrokenPipeError:  # as in `conspectus … | head`; spare Python's last flush too
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 141
    return 0


def _run(words: list[str]) -> None:
    if not words or words[0] not in COMMANDS:
        parser = _Parser(prog="conspectus", description="See what a pile of texts is about.")
        parser.add_argument("--version", action="version", version=__version__)
        commands = parser.add_subparsers(metavar="COMMAND", required=True)
        for name, (_, summary) in COMMANDS.items():
            commands.add_parser(name, help=summary)
        parser.parse_args(words or ["--help"])
        return
    name = words[0]
    home, summary = COMMANDS[name]
    module = import_module(f"{__name__}.{home}")
    parser = _Parser(prog=f"conspectus {name}", description=f"{summary.capitalize()}.")
    getattr(module, f"{name}_arguments")(parser)
    getattr(module, name)(parser.parse_intermixed_args(words[1:]))


def _say(message: str) -> None:
    print(f"conspectus: {message}", file=sys.stderr)
