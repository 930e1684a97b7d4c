"""The ways out. Each format's module is imported only when it is used."""

import os
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from conspectus.errors import ConspectusError, warn
from conspectus.writers.targets import Inputs, check_destination, replacing

if TYPE_CHECKING:
    from conspectus.result import Result


@dataclass(frozen=True, slots=True)
class Format:
    """A kind of output. What is not binary is UTF-8."""

    extensions: tuple[str, ...]  # the usual one first
    media_type: str
    writer: str  # "module.function", which takes a result, a binary stream and a field or None
    binary: bool = False
    counts: bool = False  # it has a place for counts by a field


_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

FORMATS = {
    "tree": Format((".txt",), "text/plain", "tree.write_tree", counts=True),
    "json": Format((".json",), "application/json", "json.write_json", counts=True),
    "html": Format((".html", ".htm"), "text/html", "report.write_report", counts=True),
    "csv": Format((".csv",), "text/csv", "delimited.write_csv"),
    "tsv": Format((".tsv",), "text/tab-separated-values", "delimited.write_tsv"),
    "xlsx": Format((".xlsx",), _WORKBOOK, "workbook.write_workbook", binary=True, counts=True),
    "markdown": Format(
        (".md", ".markdown"), "text/markdown", "markdown.write_markdown", counts=True
    ),
    "skos": Format((".ttl",), "text/turtle", "rdf.write_skos"),
    "owl": Format((".owl",), "application/rdf+xml", "rdf.write_owl"),
    "dot": Format((".dot", ".gv"), "text/vnd.graphviz", "dot.write_dot"),
}
_BY_EXTENSION = {ending: name for name, kind in FORMATS.items() for ending in kind.extensions}


def format_of(path: str | os.PathLike[str]) -> str:
    """The name of the format that the path's extension stands for."""
    if name := _BY_EXTENSION.get(Path(path).suffix.lower()):
        return name
    endings = ", ".join(kind.extensions[0] for kind in FORMATS.values())
    raise ConspectusError(
        "bad_option",
        f"The name {path} does not say what to write. End it in one of {endings}, "
        "or name the format.",
    )


def write(result: Result, stream: BinaryIO, format: str, by: str | None = None) -> None:
    """Write the result to a binary stream, with its concepts counted `by` a field if given."""
    kind = _named(format)
    if by is not None and not kind.counts:
        others = ", ".join(name for name, other in FORMATS.items() if other.counts)
        warn(f"The {format} format has no place for counts by {by}. These have: {others}.")
    module, function = kind.writer.split(".")
    getattr(import_module(f"{__name__}.{module}"), function)(result, stream, by)


def save(
    result: Result, path: str | os.PathLike[str], format: str | None = None, by: str | None = None
) -> None:
    """Write the result to a file. If anything fails, what was there before stays whole."""
    format = check_target(path, format)
    with replacing(Path(path).expanduser()) as stream:
        write(result, stream, format, by)


def check_target(
    path: str | os.PathLike[str], format: str | None = None, inputs: Inputs = ()
) -> str:
    """Refuse, before any work, a path that cannot or must not be written. Gives its format."""
    if not isinstance(path, str | os.PathLike):
        raise ConspectusError("bad_option", f"Cannot save to {path!r:.60}. Give a file's path.")
    check_destination(Path(path).expanduser(), inputs)
    if format is None:
        return format_of(path)
    _named(format)
    return format


def _named(format: str) -> Format:
    if not isinstance(format, str) or format not in FORMATS:
        raise ConspectusError(
            "bad_option", f"format cannot be {format!r:.60}. Give one of {', '.join(FORMATS)}."
        )
    return FORMATS[format]
