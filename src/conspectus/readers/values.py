"""Cells of any type, as text, ids, keywords and JSON."""

import re
from collections.abc import Mapping
from typing import Any

from conspectus.errors import ConspectusError

type Record = dict[str, Any]

DEEPEST = 100  # levels of nesting
_MISSING_TYPES = ("NAType", "NaTType")  # of pandas


def jsonable(value: Any, depth: int = 0) -> Any:
    """The value in JSON's types. Whatever stands for a missing value becomes None."""
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, float):
        return float(value) if value - value == 0 else None
    if depth > DEEPEST:
        raise ConspectusError(
            "too_large", f"A document is nested over {DEEPEST} levels deep. Flatten it."
        )
    if isinstance(value, Mapping):
        return {str(key): jsonable(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [jsonable(item, depth + 1) for item in value]
    if isinstance(value, set | frozenset):
        return jsonable(sorted(value, key=str), depth + 1)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if type(value).__name__ in _MISSING_TYPES:
        return None
    if hasattr(value, "isoformat"):
        return value.isoformat()
    if hasattr(value, "dtype") and hasattr(value, "tolist"):
        if value.dtype.kind == "M":  # nanoseconds would come out as an integer
            value = value.astype("datetime64[us]")
        return jsonable(value.tolist(), depth + 1)
    return str.__str__(value) if isinstance(value, str) else str(value)


def text_of(value: Any) -> str:
    """A JSON value's text. The items of a list or an object become paragraphs."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, list):
        return "\n\n".join(filter(None, map(text_of, value)))
    if isinstance(value, dict):
        return text_of(list(value.values()))
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def first_of(value: Any) -> str | None:
    """The value, or a list's first item, as an id or a URL."""
    if isinstance(value, list):
        value = value[0] if value else None
    return text_of(value).strip() or None


def keywords_of(value: Any) -> list[str]:
    """The terms of a list, or of a string with semicolons, bars, lines or else commas."""
    if isinstance(value, dict):
        return keywords_of([value.get("name") or value.get("display_name") or value.get("tag")])
    if isinstance(value, list):
        groups = (_terms(item) if isinstance(item, str) else keywords_of(item) for item in value)
        return [term for group in groups for term in group]
    if not isinstance(value, str):
        return []
    if value.startswith("[") and value.endswith("]"):  # a list that was printed into a cell
        return [term for item in value[1:-1].split(",") if (term := item.strip(" '\""))]
    terms = _terms(value)
    return _terms(value.replace(",", ";")) if len(terms) == 1 else terms


def _terms(text: str) -> list[str]:
    return [term for item in re.split(r"[;|\n]", text) if (term := item.strip())]


def dig(value: Any, path: str) -> Any:
    """The value at a dotted path. An array on the way gives a list, unless a number indexes it."""
    if isinstance(value, list):
        step, _, rest = path.partition(".")
        if step.isdecimal():
            item = value[int(step)] if int(step) < len(value) else None
            return dig(item, rest) if rest else item
        return [found for item in value if (found := dig(item, path)) is not None] or None
    if not isinstance(value, dict):
        return None
    if path in value:
        return value[path]
    dot = len(path)
    while (dot := path.rfind(".", 0, dot)) > 0:  # a key may itself hold dots
        if path[:dot] in value:
            return dig(value[path[:dot]], path[dot + 1 :])
    return None
