"""Refusals and warnings."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

type Code = Literal[
    "bad_option",  # an option's value or type is wrong
    "bad_input",  # a file or document is empty, malformed or ambiguous
    "unknown_field",  # a named column is not there
    "duplicate_id",
    "not_found",  # a file, collection, document or concept is not there
    "too_large",  # past a stated limit
    "conflict",  # it would overwrite or contradict something stored
    "bad_collection",  # a foreign, newer or damaged file
    "busy",  # another writer holds the collection, or the queue is full
    "io_error",  # the system refused to read or write
    "remote_error",  # a wiki, search engine, model hub or scheduler failed
    "missing_extra",
    "forbidden",
]


class ConspectusError(Exception):
    """A refusal. The message is one line with the input, the cause and the fix."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = " ".join(message.splitlines())

    def __str__(self) -> str:
        return self.message


class ConspectusWarning(UserWarning):
    """Something the user should know about work that still succeeded."""


def warn(message: str) -> None:
    """Report it. The command prints each warning as one line on standard error."""
    warnings.warn(message, ConspectusWarning, stacklevel=2)


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import in the block into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ConspectusError(
            "missing_extra",
            f"{purpose} needs the {extra} extra ({error.name} is missing). In the Conspectus "
            f'folder, run: pip install ".[{extra}]" or uv sync --extra {extra}',
        ) from error
