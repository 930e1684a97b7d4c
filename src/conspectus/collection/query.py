"""A query's words, quoted phrases and exclusions. Any text is a query."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from conspectus.collection.rows import well_formed
from conspectus.collection.segments import searchable
from conspectus.errors import ConspectusError
from conspectus.text.words import BREAKS, LINE, are_stop_words, bare, split_words, stems

LONGEST_QUERY = 100_000  # characters

_MOST_PIECES = 20_000
_LONGEST_KEPT = 2_000  # characters of a text whose pieces are kept

# A minus excludes only at the start of a word, and a quotation mark without a partner is ignored.
_OPERATOR = re.compile(r'(?:(?<!\S)(-))?["“„«]([^"“”„«»]*)["”“»]|(?<!\S)-([^\W\d]\S*)')
_SIGNS = re.compile('[-"“„«]')

SYNONYM, FORM, KIND, NARROWER = "a synonym of", "related to", "a kind of", "narrower than"

type Phrase = tuple[str, ...]  # terms, with those of stop words


class Word(msgspec.Struct, frozen=True, gc=False):
    written: str
    form: str  # folded
    term: str
    stop: bool


class Query(NamedTuple):
    text: str  # without operators and what they exclude
    words: list[Word]  # of that text
    terms: list[str]  # of those, without stop words
    required: list[Phrase]
    excluded: list[Phrase]


class Relative(NamedTuple):
    """Another word for a part of a query."""

    key: str  # as BM25's scorer takes it
    weight: float
    relation: str  # to its source
    source: Sequence[Word]  # in the query


_pieces: dict[str, dict[str, list[Word]]] = {}  # by language: what has stood between spaces


def parse(query: str, language: str) -> Query:
    if not isinstance(query, str):
        raise ConspectusError("bad_option", f"A query cannot be {query!r:.60}. Give a string.")
    if len(query) > LONGEST_QUERY:
        raise ConspectusError(
            "too_large", f"The query is over {LONGEST_QUERY:,} characters. Shorten it."
        )
    text = well_formed(query)
    required: list[Phrase] = []
    excluded: list[Phrase] = []

    def note(match: re.Match[str]) -> str:
        minus, quoted, word = match.groups()
        if phrase := phrase_of(word or quoted, language):
            (excluded if minus or word else required).append(phrase)
        return " , " if minus or word else f" {quoted} "

    if _SIGNS.search(text):
        text = _OPERATOR.sub(note, text)
    words = words_of(text, language)
    return Query(text, words, [word.term for word in words if not word.stop], required, excluded)


def phrase_of(text: str, language: str) -> Phrase:
    return tuple(word.term for word in words_of(text, language))


def words_of(text: str, language: str) -> list[Word]:
    """As for documents, the text is split at spaces, and each distinct piece is read once."""
    pieces, known = text.split(), _pieces.get(language)
    if known is None or len(known) > _MOST_PIECES or len(text) > _LONGEST_KEPT:
        known = {}
        if len(text) <= _LONGEST_KEPT:
            _pieces[language] = known
    if missing := [piece for piece in pieces if piece not in known]:
        tokens = split_words(searchable(LINE.join([*missing, ""])), language)
        written = [token for token in tokens if token not in BREAKS]
        forms = bare(written, language)
        stop = are_stop_words(written, forms, language)
        words = map(Word, written, forms, stems(written, language), stop, strict=True)
        waiting, own = iter(missing), []
        for token in tokens:
            if token not in BREAKS:
                own.append(next(words))
            elif token == LINE:
                known[next(waiting)], own = own, []
    return [word for piece in pieces for word in known[piece]]


def spans_of(words: Sequence[Word], longest: int, taken: set[int]) -> list[range]:
    """The runs of words that may be a name, longest first."""
    usable = [not word.stop and at not in taken for at, word in enumerate(words)]
    return [
        range(at, at + length)
        for length in range(longest, 0, -1)
        for at in range(len(words) - length + 1)
        if usable[at] and usable[at + length - 1]
    ]
