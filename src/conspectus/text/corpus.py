"""Documents as integer arrays. This is the only place that walks through their text."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, repeat

import numpy as np
from xxhash import xxh3_64_intdigest

from conspectus.arrays import Bools, Ints, offsets, owners, ranges
from conspectus.documents import Document
from conspectus.text.cleaning import excerpt, plain, without_notices
from conspectus.text.languages import LANGUAGES, stop_word_languages
from conspectus.text.words import (
    JOINERS,
    LINE,
    SENTENCE_ENDS,
    are_stop_words,
    bare,
    split_words,
    stems,
)

# A token's role. Weak ones are numbers and single letters: they can be searched for and can
# stand in a phrase, but are no topic by themselves.
BREAK, STOP, WEAK, CONTENT = range(4)
# The zones of a document.
TITLE, TEXT, KEYWORDS, URL = range(4)
ZONES = 4

FULL_STOP = 1  # the word that every sentence and every zone ends with; 0 is any lesser break
_BREAK_WORDS = ("", ".", LINE)
_URL_NOISE = re.compile(r"^\w+://(?:www\d?\.)?|[?#].*|\.(?:com|org|net|[sx]?html?|php|aspx?)\b")
_URL_WORD = re.compile(r"[^\W\d_]{3,}")
_PARTICLES = frozenset({"-up", "-off", "-out", "-down"})  # so that a phrase may end in "top-up"
_FOREIGN_SHARE = 0.2  # of a document's words that must be another language's stop words


@dataclass(frozen=True, eq=False)
class Corpus:
    language: str
    words: list[str]  # the distinct spellings, breaks first
    forms: list[str]  # words: folded
    terms: list[str]  # the distinct stems, sorted; the first is "", for breaks
    term_of: Ints  # words: a term
    tokens: Ints  # tokens: a word
    roles: Ints  # tokens
    zone_starts: Ints  # documents × ZONES + 1: a token

    def __len__(self) -> int:
        return len(self.zone_starts) // ZONES

    @cached_property
    def starts(self) -> Ints:
        """Documents + 1: a token."""
        return self.zone_starts[::ZONES]

    @cached_property
    def token_terms(self) -> Ints:
        return self.term_of[self.tokens]

    @cached_property
    def token_documents(self) -> Ints:
        return owners(self.starts)

    @cached_property
    def token_zones(self) -> Ints:
        return np.repeat(
            np.tile(np.arange(ZONES, dtype=np.int8), len(self)), np.diff(self.zone_starts)
        )

    @cached_property
    def codes(self) -> Ints:
        """Terms: a number that is the same in every corpus."""
        return term_codes(self.terms)

    @cached_property
    def usual_words(self) -> Ints:
        """Terms: its commonest spelling."""
        order = np.argsort(np.bincount(self.tokens, minlength=len(self.words)), kind="stable")
        ranks = np.zeros(len(self.terms), np.int64)
        np.maximum.at(ranks, self.term_of[order], np.arange(len(order)))
        return order[ranks]

    @cached_property
    def joined(self) -> Bools:
        """Words: whether it is tied to the word before, as the last in "top-up" is."""
        return _are_joined(self.words)

    def without(self, dropped: Bools) -> Corpus:
        """The corpus with breaks in place of those tokens."""
        return replace(self, tokens=self.tokens * ~dropped, roles=self.roles * ~dropped)

    def written(self, start: int, length: int) -> list[str]:
        """The words from that token on."""
        return [self.words[word] for word in self.tokens[start : start + length].tolist()]


def term_codes(terms: Sequence[str]) -> Ints:
    return np.fromiter(map(xxh3_64_intdigest, map(str.encode, terms)), np.uint64, len(terms))


def analyse(documents: Iterable[Document], language: str, *, whole: bool = False) -> Corpus:
    """Clean, split, fold and stem. Unless `whole`, an excerpt stands for a very long text."""
    pieces, piece_tokens, zone_starts = _split_at_spaces(documents, whole)
    words, word_tokens, piece_starts = _split_pieces(pieces, language)
    lengths = np.diff(piece_starts)[piece_tokens]
    tokens = word_tokens[ranges(piece_starts[piece_tokens], lengths)]
    zone_starts = offsets(lengths)[zone_starts]

    breaks = [""] * len(_BREAK_WORDS)
    forms = breaks + bare(words[len(breaks) :], language)
    stemmed = breaks + stems(words[len(breaks) :], language)
    terms = sorted(set(stemmed))
    number = dict(zip(terms, count(), strict=False))
    term_of = np.fromiter(map(number.__getitem__, stemmed), np.int32, len(words))

    roles = _word_roles(words, forms, language)[tokens]
    roles[_foreign_stop_words(forms, tokens, roles, zone_starts[::ZONES])] = STOP
    return Corpus(language, words, forms, terms, term_of, tokens, roles, zone_starts)


def _zones(document: Document, whole: bool) -> tuple[str, str, str, str]:
    title, text, url = document.title, document.text, document.url
    if not whole:
        title, text = excerpt(title), excerpt(text)
    text = without_notices(plain(text))
    if "\n" in text:
        text = text.replace("\r", "").replace("\n\n", " . ")
    return (
        plain(title),
        text,
        " . ".join(document.keywords),
        " , ".join(_URL_WORD.findall(_URL_NOISE.sub(" ", url))) if url else "",
    )


def _split_at_spaces(documents: Iterable[Document], whole: bool) -> tuple[list[str], Ints, Ints]:
    """Splitting at spaces is cheap, and leaves the costly work to be done once a distinct piece."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    number, full_stop = numbers.__getitem__, numbers["."]
    tokens, starts = array("i"), [0]
    for document in documents:
        for zone in _zones(document, whole):
            if zone:
                tokens.extend(map(number, zone.split()))
                tokens.append(full_stop)
            starts.append(len(tokens))
    return list(numbers), np.frombuffer(tokens, np.int32), np.array(starts)


def _split_pieces(pieces: list[str], language: str) -> tuple[list[str], Ints, Ints]:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    *_, line = (numbers[word] for word in _BREAK_WORDS)
    numbers.update(dict.fromkeys(SENTENCE_ENDS, FULL_STOP))
    found = split_words(LINE.join([*pieces, ""]), language)
    tokens = np.fromiter(map(numbers.__getitem__, found), np.int32, len(found))
    ends = np.flatnonzero(tokens == line)
    words = [word for word in numbers if word == "." or word not in SENTENCE_ENDS]
    return words, tokens[tokens != line], np.append(0, ends - np.arange(len(ends)))


def _are_joined(words: list[str]) -> Bools:
    joined = np.array(words, "U1").view(np.int32)
    return np.isin(joined, list(map(ord, JOINERS))) & (np.arange(len(words)) >= len(_BREAK_WORDS))


def _word_roles(words: list[str], forms: list[str], language: str) -> Ints:
    roles = np.array(
        [
            CONTENT
            if form[-1:] > "\u2e7f" or (len(form) > 1 and not form[0].isdigit())
            else CONTENT
            if form[1:].isalpha() and form[1:] not in ("st", "nd", "rd", "th")
            else WEAK
            for form in forms
        ],
        np.int8,
    )
    roles[np.array(are_stop_words(words, forms, language))] = STOP
    roles[np.fromiter(map(_PARTICLES.__contains__, words), bool, len(words))] = WEAK
    roles[: len(_BREAK_WORDS)] = BREAK
    return roles


def _foreign_stop_words(forms: list[str], tokens: Ints, roles: Ints, starts: Ints) -> Ints:
    """The tokens that are stop words in their own document's language, where it is another."""
    bits = np.fromiter(map(stop_word_languages().get, forms, repeat(0)), np.uint64, len(forms))
    suspects = np.flatnonzero((bits > 0)[tokens] & (roles == CONTENT))
    documents = np.searchsorted(starts, suspects, side="right") - 1

    def per_document(flags: Ints) -> Ints:
        return np.diff(np.searchsorted(np.flatnonzero(flags), starts))

    needed = np.maximum(_FOREIGN_SHARE * per_document(roles), per_document(roles == STOP) + 1)
    likely = (np.diff(np.searchsorted(suspects, starts)) >= needed)[documents]
    suspects, documents = suspects[likely], documents[likely]
    if not len(suspects):
        return suspects
    listed = (bits[tokens[suspects], None] >> np.arange(len(LANGUAGES), dtype=np.uint64)) & 1
    held, firsts, rows = np.unique(documents, return_index=True, return_inverse=True)
    hits = np.add.reduceat(listed, firsts)  # suspect documents × languages
    foreign = hits.max(axis=1) >= np.maximum(needed[held], 2)
    chosen: Ints = suspects[
        foreign[rows] & (listed[np.arange(len(rows)), hits.argmax(axis=1)[rows]] > 0)
    ]
    return chosen
