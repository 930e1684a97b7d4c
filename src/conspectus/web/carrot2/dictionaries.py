"""A request's word and label filters, which share one allowance of processor time."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import regex

from conspectus.web.carrot2.globs import Glob, Word, glob_matches, parse_glob
from conspectus.web.carrot2.protocol import Rejection, unhandled
from conspectus.web.carrot2.regexps import rewrite

MOST_PATTERNS = 250_000  # characters in all the globs and regexps of a list of filters
MOST_PARTS = 50_000  # in all of its regexps, once repeats are unrolled
_BASE_SECONDS, _DOCUMENT_SECONDS, _MOST_SECONDS = 1.0, 0.002, 10.0

type Entries = Sequence[Mapping[str, Sequence[str] | None]]


class Allowance:
    def __init__(self, documents: int) -> None:
        self._whole = self._left = min(_BASE_SECONDS + _DOCUMENT_SECONDS * documents, _MOST_SECONDS)
        self._end = 0.0

    @contextmanager
    def spending(self) -> Iterator[None]:
        self._end = time.process_time() + self._left
        try:
            yield
            self._left = self.left()
        except TimeoutError, MemoryError:
            raise Rejection(
                f"The dictionaries were stopped after {self._whole:.1f} seconds. Simplify the "
                "regexp entries, or use exact or glob ones."
            ) from None

    def left(self) -> float:
        if (seconds := self._end - time.process_time()) <= 0:
            raise TimeoutError
        return seconds


class Dictionary:
    """Call it with a word or a label, to ask whether any entry matches."""

    def __init__(self, entries: Entries, allowance: Allowance) -> None:
        exact, globs, regexps = (
            dict.fromkeys(each for entry in entries for each in entry.get(kind) or ())
            for kind in ("exact", "glob", "regexp")
        )
        if sum(map(len, [*globs, *regexps])) > MOST_PATTERNS:
            raise Rejection(f"A dictionary has over {MOST_PATTERNS:,} characters of patterns.")
        self._exact, self._allowance = exact, allowance
        self._globs: dict[str, list[Glob]] = defaultdict(list)  # by a word that each needs
        for glob in filter(None, map(parse_glob, globs)):
            needed = next(token for token in glob if isinstance(token, Word))
            self._globs[needed.text.lower()].append(glob)
        with allowance.spending():
            self._regexp = _any_of(regexps, allowance) if regexps else None

    def __bool__(self) -> bool:
        return bool(self._exact or self._globs or self._regexp)

    def __call__(self, text: str) -> bool:
        if text in self._exact:
            return True
        globs = [glob for word in text.lower().split() for glob in self._globs.get(word, ())]
        if not (globs or self._regexp):
            return False
        with self._allowance.spending():
            words = text.split()
            return any(glob_matches(glob, words) for glob in globs) or bool(
                self._regexp and self._regexp.search(text, timeout=self._allowance.left())
            )


def _any_of(entries: Iterable[str], allowance: Allowance) -> regex.Pattern[str]:
    """One pattern for all the entries, in which each keeps its own flags and group numbers."""
    branches, room = [], MOST_PARTS
    for entry in entries:
        try:
            pattern, size = rewrite(entry)
        except ValueError as error:
            raise unhandled(f"The regexp {entry!r:.60} is not valid: {error}.") from error
        if (room := room - size) < 0:
            raise Rejection(
                f"The regexp {entry!r:.60} takes its dictionary over {MOST_PARTS:,} parts, "
                "counting repeats and groups. Use fewer, or exact or glob entries."
            )
        branches.append(f"(?:{pattern})")
    try:
        union = f"(?|{'|'.join(branches)})"
        return regex.compile(union, regex.VERSION1, cache_pattern=False, timeout=allowance.left())
    except regex.error as error:
        cause = str(error).partition(" at position")[0]  # which is one in the union
        raise unhandled(f"A regexp is not valid: {cause}.") from error
