"""A query's words, quoted phrases and exclusions. Any text is a query."""

import re
from typing import NamedTuple

from conspectus.collection.rows import well_formed
from conspectus.errors import ConspectusError
from conspectus.text.words import are_stop_words, bare, stems, terms_in, words_in

LONGEST_QUERY = 100_000  # characters

# A minus excludes only at the start of a word, and a quotation mark without a partner is ignored.
_OPERATOR = re.compile(r'(?:(?<!\S)(-))?["“„«]([^"“”„«»]*)["”“»]|(?<!\S)-([^\W\d]\S*)')
_SIGNS = re.compile('[-"“„«]')

type Phrase = tuple[str, ...]  # terms, with those of stop words


class Word(NamedTuple):
    written: str
    form: str  # folded
    term: str
    stop: bool


class Query(NamedTuple):
    text: str  # without operators and what they exclude
    terms: list[str]  # of that text, without stop words
    required: list[Phrase]
    excluded: list[Phrase]
    language: str

    def words(self, most: int) -> list[Word]:
        written = words_in(self.text, self.language)[:most]
        forms = bare(written, self.language)
        stop = are_stop_words(written, forms, self.language)
        return list(map(Word, written, forms, stems(written, self.language), stop))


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
        if words_in(written := word or quoted, language):
            (excluded if minus or word else required).append(phrase_of(written, language))
        return " , " if minus or word else f" {quoted} "

    if _SIGNS.search(text):
        text = _OPERATOR.sub(note, text)
    return Query(text, terms_in(f"{text} ", language), required, excluded, language)


def phrase_of(text: str, language: str) -> Phrase:
    return tuple(terms_in(text, language, stop=True))
