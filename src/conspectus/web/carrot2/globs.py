"""Carrot2's globs, which match a string word by word and never backtrack."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_ONE = "?"
_RUNS = {"*": (0, True), "+": (1, True), "*?": (0, False), "+?": (1, False)}  # fewest words; greedy
_TOKEN = re.compile(
    r"""\s*+(?:
        (?P<wildcard>[*+]\??|\?)
        | "(?P<double>(?:[^"\\]|\\.)*+)" | '(?P<single>(?:[^'\\]|\\.)*+)'
        | (?!["'])(?P<plain>(?:[^\s*\\]|\\.)++)
    )(?!\S)""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


class Word(NamedTuple):
    text: str
    quoted: bool  # otherwise it is in lower case


type Glob = Sequence[Word | str]  # a string is a wildcard


def parse_glob(entry: str) -> Glob | None:
    """None if it is invalid."""
    glob: list[Word | str] = []
    entry, position = entry.rstrip(), 0
    while position < len(entry):
        if not (token := _TOKEN.match(entry, position)):
            return None
        position = token.end()
        if token["wildcard"] in _RUNS and glob and glob[-1] in _RUNS:
            return None
        text = _ESCAPE.sub(r"\1", token[token.lastgroup or 0])
        glob.append(
            token["wildcard"] or Word(text.lower() if token["plain"] else text, not token["plain"])
        )
    return glob if any(isinstance(token, Word) for token in glob) else None


def glob_matches(glob: Glob, words: Sequence[str]) -> bool:
    at = 0
    for token, following in zip(glob, [*glob[1:], None], strict=True):
        if isinstance(token, Word) or token == _ONE:
            if at == len(words) or not _fits(token, words[at]):
                return False
            at += 1
            continue
        fewest, greedy = _RUNS[token]
        if following is None:
            return len(words) - at >= fewest
        places = [each for each in range(at + fewest, len(words)) if _fits(following, words[each])]
        if not places:
            return False
        at = places[-1 if greedy else 0]
    return at == len(words)


def _fits(token: Word | str, word: str) -> bool:
    return isinstance(token, str) or token.text == (word if token.quoted else word.lower())
