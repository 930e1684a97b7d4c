"""Users' values as text that is safe to show."""

import datetime
import re
import unicodedata
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

import numpy as np

from conspectus.documents import Document
from conspectus.text.cleaning import plain

_TERMINAL_CODE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)")
# Control characters, overrides of the writing direction, and what UTF-8 or XML cannot hold.
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_WEB = re.compile(r"https?://\w", re.IGNORECASE)
_START = 1000  # characters of a text: enough for a line, even through markup


def one_line(text: str) -> str:
    """The text without line breaks, or anything that a terminal would obey."""
    if not text.isprintable():
        text = _UNPRINTABLE.sub(" ", _TERMINAL_CODE.sub("", text))
    return " ".join(text.split())


def caption(document: Document) -> str:
    """The title, or else the start of the text, as one plain line."""
    return one_line(plain(document.title[:_START])) or one_line(plain(document.text[:_START]))


def web_address(url: str | None) -> str | None:
    """The URL with awkward characters escaped, or None unless it is one for the web."""
    if not url or not _WEB.match(url := url.strip()):
        return None
    return quote(url, safe="%/:?#@!$&'*+,;=~", errors="replace")


def width_of(text: str) -> int:
    """The columns that it takes on a terminal."""
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return len(text) + wide - sum(unicodedata.combining(letter) > 0 for letter in text)


def cut(text: str, width: int) -> str:
    """The text within so many columns, ending at a word's end where one is near."""
    if len(text) <= width and width_of(text) <= width:
        return text
    text = text[:width]
    while width_of(text) >= width and text:
        text = text[:-1]
    words = text.rpartition(" ")[0]
    return (words if len(words) > 0.75 * len(text) else text).rstrip(" ,;:") + "…"


def counted(number: int, noun: str) -> str:
    """As in "1 concept" and "1,200 documents"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def is_missing(value: Any) -> bool:
    """None, or the NaN, NaT or NA of a data frame."""
    if isinstance(value, float | np.floating | np.datetime64 | datetime.date):
        return bool(value != value)
    return value is None or type(value).__name__ == "NAType"


def as_text(value: Any) -> str:
    """A field's value as one cell's text. A list becomes "one; two", and a mapping JSON."""
    if isinstance(value, str):
        return value
    if is_missing(value):
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))  # spreadsheets and data frames hold years as 2021.0
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    listed = isinstance(value, list | tuple | np.ndarray)
    if listed and not any(isinstance(item, Mapping | list | tuple) for item in value):
        return "; ".join(filter(None, map(as_text, value)))
    if listed or isinstance(value, Mapping):
        import json

        return json.dumps(value, ensure_ascii=False, default=_for_json, skipkeys=True)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return str(value)


def _for_json(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return dict(value) if isinstance(value, Mapping) else as_text(value)
