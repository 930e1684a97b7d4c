"""Java's regular expressions, rewritten for the regex package, whose searches can be timed out.

Compiling cannot be timed out once it unrolls counted repeats, so their size is found first. Every
literal is escaped on the way, so that regex sees nothing but what was measured.
"""

import re
from typing import NamedTuple

MOST_NESTING = 50
_GROUP_PARTS = 20  # compiling is quadratic in the number of groups
_GROUPS = (r"\R", r"\X", r"\Z")  # each becomes one

_SHARED = r"""
    \\Q(?P<quoted>.*?)(?:\\E|\Z)
    | \\x\{(?P<hex>[0-9a-fA-F]{1,6})\} | \\0(?P<octal>[0-3]?[0-7]{1,2}) | \\c(?P<control>[@-_])
    | \\u(?P<pair>[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2})
    | \\k<(?P<reference>\w+)>
    | (?P<escape>\\[pPN]\{[\w =-]+\} | \\[pP][A-Z] | \\[1-9aefnrtuxdDsSwWhHvVRXbBAGZz])
    | (?P<stray>\\(?:[a-zA-Z0]|\Z)) | \\(?P<escaped>.)
    | (?P<open_set>\[\^?)
"""
_IN_SET = re.compile(
    rf"{_SHARED} | (?P<close_set>\]) | (?P<sign>&&|(?<!-)-) | (?P<literal>.)", re.X | re.S | re.A
)
_OUTSIDE = re.compile(
    _SHARED
    + r"""
    | \(\?(?P<flags>[idmsuxU]*(?:-[idmsuxU]*)?[:)])
    | (?P<open>\((?:\?(?:[=!>]|<[=!]|<[a-zA-Z]\w*>))?) | (?P<close>\))
    | (?P<repeat>(?:[*+?]|\{\d{1,9}(?:,\d{0,9})?\})[?+]?)
    | (?P<brace>\{) | (?P<sign>[.^$|]) | (?P<literal>.)
    """,
    re.X | re.S | re.A,
)
_COMMENT = re.compile(r"\s+|#[^\n]*", re.ASCII)
_DIGITS = re.compile(r"\d+")

# Unless a pattern has (?U), these classes hold only ASCII.
_ASCII = {
    "d": "0-9",
    "w": "0-9A-Z_a-z",
    "s": r"\t-\r\x20",
    "Lower": "a-z",
    "Upper": "A-Z",
    "Alpha": "A-Za-z",
    "Digit": "0-9",
    "Alnum": "0-9A-Za-z",
    "Punct": r"\x21-\x2f\x3a-\x40\x5b-\x60\x7b-\x7e",
}
_ALWAYS = {
    "h": r"\t\p{Zs}",
    "v": r"\n-\r\x85\u2028\u2029",
    "javaLowerCase": r"\p{Lowercase}",
    "javaUpperCase": r"\p{Uppercase}",
    "javaLetter": r"\p{L}",
    "javaDigit": r"\p{Nd}",
    "javaLetterOrDigit": r"\p{L}\p{Nd}",
    "javaWhitespace": r"\p{White_Space}",
}
_SPELLINGS = {r"\e": r"\x1b", r"\Z": r"(?=\n?\Z)", r"\z": r"\Z"}


class Rewritten(NamedTuple):
    pattern: str  # for regex.V1
    size: int  # its parts, once repeats are unrolled


def rewrite(java: str) -> Rewritten:
    """Raises ValueError for what Java would refuse; compiling finds the rest."""
    parts: list[str] = []
    outer: list[tuple[int, set[str]]] = []  # the size and flags around each open group
    flags: set[str] = set()
    size = last = sets = position = 0
    kind = None
    while position < len(java):
        if "x" in flags and (skipped := _COMMENT.match(java, position)):
            position = skipped.end()
            continue
        token = (_IN_SET if sets else _OUTSIDE).match(java, position)
        assert token and token.lastgroup
        before, kind, text, position = kind, token.lastgroup, token[token.lastgroup], token.end()
        if kind == "close_set" and before == "open_set":
            kind = "literal"
        if kind in ("stray", "brace") or (kind == "repeat" and not last):
            raise ValueError(f"{text} is out of place at position {token.start()}")
        if len(outer) + sets > MOST_NESTING:
            raise ValueError(f"it is nested over {MOST_NESTING} deep")
        parts.append(_rewritten(kind, text, flags))
        if kind == "repeat":
            fewest = int(found[0]) if (found := _DIGITS.search(text)) else text[0] == "+"
            size, last = size + last * fewest, 0
        elif kind in ("open", "flags"):
            if text[-1] != ")":
                outer.append((size + _GROUP_PARTS, flags))
                size = 0
            if kind == "flags":
                on, _, off = text.partition("-")
                flags = (flags | set(on)) - set(off)
            last = 0
        elif kind == "close":
            if not outer:
                raise ValueError(f") closes nothing at position {token.start()}")
            (around, flags), last = outer.pop(), size + _GROUP_PARTS
            size += around
        else:
            added = len(text) if kind == "quoted" else _GROUP_PARTS if text in _GROUPS else 1
            size, last = size + added, (last if sets else 0) + added or last
            sets += (kind == "open_set") - (kind == "close_set")
    if outer or sets:
        raise ValueError("a group or a character class is not closed")
    return Rewritten("".join(parts), size)


def _rewritten(kind: str, text: str, flags: set[str]) -> str:
    match kind:
        case "literal" | "escaped" | "quoted":
            return _literal(text)
        case "hex" | "octal":
            return _literal(chr(int(text, 16 if kind == "hex" else 8)))
        case "pair":
            return _literal(bytes.fromhex(text.replace("\\u", "")).decode("utf-16-be"))
        case "control":
            return _literal(chr(ord(text) ^ 64))
        case "reference":
            return rf"\g<{text}>"
        case "flags":
            kept = re.sub("[duxU]", "", text[:-1]).removesuffix("-")
            return f"(?{kept}{text[-1]}" if kept or text[-1] == ":" else ""
        case "escape":
            name = text[3:-1] if "{" in text else text[1].lower()
            if members := _ALWAYS.get(name) or ("U" not in flags and _ASCII.get(name)):
                return f"[{'^' * text[1].isupper()}{members}]"
            return _SPELLINGS.get(text, text)
    return text


def _literal(text: str) -> str:
    return re.sub(r"[^\w\x80-\U0010ffff]", lambda sign: rf"\x{ord(sign[0]):02x}", text)
