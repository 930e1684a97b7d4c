"""The JSON of a request or a template, as Carrot2 reads it."""

import json
import re
from typing import Any, NoReturn

_KEYS = {"language": str, "algorithm": str, "parameters": dict, "documents": list}
# An unclosed string or comment runs to the end, so that no text is scanned twice.
_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|//[^\r\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)


def parse(body: bytes) -> dict[str, Any]:
    """Raises ValueError, with the cause."""
    try:
        given = _decoded(body.decode("utf-8-sig"))
    except RecursionError:
        raise ValueError("It is nested too deeply") from None
    if type(given) is not dict:
        raise ValueError("It must be an object")
    for key, value in given.items():
        if key not in _KEYS:
            raise ValueError(f"The key {key!r:.60} is not one of {', '.join(_KEYS)}")
        if value is not None and type(value) is not _KEYS[key]:
            raise ValueError(f"The value of {key} has the wrong type")
    for position, record in enumerate(given.get("documents") or ()):
        if record is not None:
            _check_document(record, position)
    return given


def _decoded(text: str) -> Any:
    """The standard parser, since it takes the half surrogate pair that a cut snippet may end in."""
    try:
        return json.loads(text, parse_constant=_not_json)
    except json.JSONDecodeError:
        return json.loads(_STRING_OR_COMMENT.sub(r"\1 ", text), parse_constant=_not_json)


def _not_json(word: str) -> NoReturn:
    raise ValueError(f"{word} is not JSON")


def _check_document(record: Any, position: int) -> None:
    if type(record) is not dict:
        raise ValueError(f"Document {position} must be an object")
    for name, value in record.items():
        if type(value) is not str and not (
            type(value) is list and all(type(each) is str for each in value)
        ):
            raise ValueError(
                f"In document {position}, {name!r:.60} must be a string or an array of strings"
            )
