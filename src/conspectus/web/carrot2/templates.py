"""Templates: requests without documents, which supply what a body leaves out."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from conspectus.errors import ConspectusError
from conspectus.web.carrot2.bodies import parse
from conspectus.web.carrot2.parameters import Parameters
from conspectus.web.carrot2.protocol import KMEANS, LANGUAGES, LINGO, METHODS, STC, Rejection

_AUTO = "frontend-default"
_STOCK = {_AUTO: LINGO, "lingo": LINGO, "stc": STC, "bkmeans": KMEANS}
_LEADING_NUMBER = re.compile(r"^\d+\s*")


class Template(NamedTuple):
    language: str | None = None
    algorithm: str | None = None
    parameters: Mapping[str, Any] = {}
    auto: bool = False  # its own Lingo stands for our default method


def load_templates(folder: Path | None) -> dict[str, Template]:
    """By id, Carrot2's four and those in the folder, which may replace them."""
    found = {id: Template("English", algorithm) for id, algorithm in _STOCK.items()}
    try:
        for path in sorted(folder.expanduser().iterdir()) if folder else ():
            if path.suffix.lower() == ".json" and not path.name.startswith("."):
                found[_LEADING_NUMBER.sub("", path.stem) or path.stem] = _read(path)
    except OSError as error:
        message = f"Cannot read the templates at {error.filename}: {error.strerror}."
        raise ConspectusError("io_error", f"{message} Give a folder of JSON files.") from error
    return found | {_AUTO: found[_AUTO]._replace(auto=True)}


def _read(path: Path) -> Template:
    try:
        given = parse(path.read_bytes())
        template = Template(
            given.get("language"), given.get("algorithm"), given.get("parameters") or {}
        )
        if template.language not in (None, *LANGUAGES):
            raise ValueError(f"Language not available: {template.language}")
        if template.algorithm not in (None, *METHODS):
            raise ValueError(f"Algorithm not available: {template.algorithm}")
        if template.algorithm:
            Parameters(template.parameters, template.algorithm)
    except (ValueError, Rejection) as error:
        message = f"{path} is not a Carrot2 template. {error}. Correct it, or move it away."
        raise ConspectusError("bad_input", message) from error
    return template


def overlaid(under: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    """Objects are merged at every depth, and all else is replaced."""
    both = [key for key in under if type(under[key]) is type(over.get(key)) is dict]
    return {**under, **over, **{key: overlaid(under[key], over[key]) for key in both}}
