"""Spellings that differ only by case or accent become one."""

import re
import unicodedata

_ACCENTS = re.compile(
    "[\u0300-\u036f]"
)  # Latin, Greek and Cyrillic; other scripts need their marks
_UNDECOMPOSED = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"}


def fold(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    for letter, replacement in _UNDECOMPOSED.items():
        text = text.replace(letter, replacement)
    return unicodedata.normalize("NFC", text)
