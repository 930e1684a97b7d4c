"""Documents as integer arrays. This is the only place that walks through their text."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, count, repeat
from operator import not_

import numpy as np
from xxhash import xxh3_64_intdigest

from conspectus.arrays import Bools, Ints, offsets, owners, ranges, sizes_of
from conspectus.documents import Document
from conspectus.text.cleaning import LONGEST_TEXT, excerpt, plain
from conspectus.text.languages import LANGUAGES, stop_word_languages
from conspectus.text.notices import without_mail, without_notices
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
_URL_WORD = re.compile(  # what the group misses is noise
    r"^\w+://(?:www\d?\.)?|\.(?:com|org|net|[sx]?html?|php|aspx?)\b|([^\W\d_]{3,})|[?#].*"
)
PARTICLES = frozenset({"-up", "-off", "-out", "-down"})  # so that a phrase may end in "top-up"
_UNITS = frozenset({"st", "nd", "rd", "th", "s", "ms", "m", "h", "k", "x", "am", "pm", "bn"})
_FIRST_IDEOGRAPH = 0x2E80  # from here on, one character can be a word
_TINY_WORD = 3  # letters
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
            np.tile(np.arange(ZONES, dtype=np.int8), len(self)), sizes_of(self.zone_starts)
        )

    @cached_property
    def running(self) -> Bools:
        """Tokens: whether it is inside a sentence of the text, where a capital means a name."""
        inside: Bools = self.token_zones == TEXT
        inside[1:] &= self.roles[:-1] != BREAK
        return inside

    @cached_property
    def codes(self) -> Ints:
        """Terms: a number that is the same in every corpus."""
        return term_codes(self.terms)

    @cached_property
    def usual_words(self) -> Ints:
        """Terms: its commonest spelling, in running text if it is used there."""
        uses = np.bincount(self.tokens, self.running + 0.1, len(self.words))
        order = uses.argsort(kind="stable")
        ranks = np.zeros(len(self.terms), np.int64)
        np.maximum.at(ranks, self.term_of[order], np.arange(len(order)))
        return order[ranks]

    @cached_property
    def shapes(self) -> tuple[Bools, Bools]:
        """Words: whether it is tied to the one before, as "-up" is, and whether it is a letter."""
        characters, starts = _characters(self.words)
        firsts, lone = characters[starts[:-1], None], sizes_of(starts) == 2
        return (firsts == list(map(ord, JOINERS))).any(axis=1) & ~lone, lone

    def without(self, dropped: Bools) -> Corpus:
        """The corpus with breaks in place of those tokens."""
        return replace(self, tokens=self.tokens * ~dropped, roles=self.roles * ~dropped)

    def written(self, start: int, length: int) -> list[str]:
        """The words from that token on."""
        return [self.words[word] for word in self.tokens[start : start + length].tolist()]


def term_codes(terms: Sequence[str]) -> Ints:
    return np.fromiter(map(xxh3_64_intdigest, map(str.encode, terms)), np.uint64, len(terms))


def analyse(documents: Iterable[Document], language: str, *, whole: bool = False) -> Corpus:
    """Clean, split, fold and stem.

    Unless `whole`, an excerpt stands for a very long text, and a message loses what it quotes.
    """
    pieces, piece_tokens, zone_starts = _split_at_spaces(documents, whole)
    words, word_tokens, piece_starts, piece_lengths = _split_pieces(pieces, language)
    lengths = piece_lengths[piece_tokens]
    tokens = word_tokens[ranges(piece_starts[piece_tokens], lengths)]
    zone_starts = offsets(lengths)[zone_starts]

    breaks = [""] * len(_BREAK_WORDS)
    forms = bare(words[len(breaks) :], language)
    forms, stemmed = breaks + forms, breaks + stems(words[len(breaks) :], language, forms)
    terms = sorted(set(stemmed))
    number = dict(zip(terms, count(), strict=False))
    term_of = np.fromiter(map(number.__getitem__, stemmed), np.int32, len(words))

    roles = _word_roles(words, forms, language)[tokens]
    roles[_foreign_stop_words(forms, tokens, roles, zone_starts[::ZONES])] = STOP
    return Corpus(language, words, forms, terms, term_of, tokens, roles, zone_starts)


def _zones(document: Document, whole: bool) -> tuple[str, str, str, str]:
    title, text, url = document.title, document.text, document.url
    if not whole and len(title) + len(text) > LONGEST_TEXT:
        title, text = excerpt(title), excerpt(text)
    text = plain(text)
    text = without_notices(text if whole else without_mail(text)).replace("\n\n", " . ")
    address = " , ".join(filter(None, _URL_WORD.findall(url))) if url else ""
    return plain(title), text, " . ".join(document.keywords), address


def _split_at_spaces(documents: Iterable[Document], whole: bool) -> tuple[list[str], Ints, Ints]:
    """Splitting at spaces is cheap, and leaves the costly work to be done once a distinct piece."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    number, full_stop = numbers.__getitem__, numbers["."]
    tokens, starts = array("i"), [0]
    for document in documents:
        for zone in _zones(document, whole):
            if zone:
                tokens.fromlist(list(map(number, zone.replace(", ", " , ").split())))
                tokens.append(full_stop)
            starts.append(len(tokens))
    return list(numbers), np.frombuffer(tokens, np.int32), np.array(starts)


def _split_pieces(pieces: list[str], language: str) -> tuple[list[str], Ints, Ints, Ints]:
    """The distinct words, the pieces' words in a row, and each piece's start and length there."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    *_, line = (numbers[word] for word in _BREAK_WORDS)
    numbers.update(dict.fromkeys(SENTENCE_ENDS, FULL_STOP))
    whole = [piece.isalpha() and piece.isascii() for piece in pieces]  # a word as it stands
    found = split_words(LINE.join([*compress(pieces, map(not_, whole)), ""]), language)
    first_whole = len(found)
    found += compress(pieces, whole)
    tokens = np.fromiter(map(numbers.__getitem__, found), np.int32, len(found))
    bounds = np.append(0, (tokens == line).nonzero()[0] + 1)
    others = ~np.array(whole, bool)
    starts, lengths = first_whole - 1 + (~others).cumsum(), np.ones(len(pieces), np.int32)
    starts[others], lengths[others] = bounds[:-1], sizes_of(bounds) - 1
    words = [word for word in numbers if word == "." or word not in SENTENCE_ENDS]
    return words, tokens, starts, lengths


def _characters(words: list[str]) -> tuple[Ints, Ints]:
    """The code points of the words, each followed by a space, and where each word starts."""
    starts = offsets(np.fromiter(map(len, words), np.int32, len(words)) + 1)
    text = " ".join([*words, ""]).encode("utf-32-le", "surrogatepass")
    return np.frombuffer(text, np.uint32), starts


def _word_roles(words: list[str], forms: list[str], language: str) -> Ints:
    characters, starts = _characters(forms)
    firsts, lengths = characters[starts[:-1]], sizes_of(starts) - 1
    numeric = (firsts >= ord("0")) & (firsts <= ord("9"))
    roles = np.full(len(forms), CONTENT, np.int8)
    roles[numeric | ((lengths < 2) & (firsts < _FIRST_IDEOGRAPH))] = WEAK
    for word in (numeric & (lengths > 1)).nonzero()[0].tolist():  # "3D", but not "3rd" or "3s"
        if forms[word][1:].isalpha() and words[word][1:] not in _UNITS:
            roles[word] = CONTENT
    roles[are_stop_words(words, forms, language)] = STOP
    if language == "en":
        roles[[words.index(word) for word in PARTICLES.intersection(words)]] = WEAK
    roles[: len(_BREAK_WORDS)] = BREAK
    return roles


def _foreign_stop_words(forms: list[str], tokens: Ints, roles: Ints, starts: Ints) -> Ints:
    """The tokens that are stop words in their own document's language, where it is another."""
    bits = np.fromiter(map(stop_word_languages().get, forms, repeat(0)), np.uint64, len(forms))
    suspects = np.flatnonzero((bits > 0)[tokens] & (roles == CONTENT))
    documents = np.searchsorted(starts, suspects, side="right") - 1

    def per_document(flags: Ints | Bools) -> Ints:
        return np.diff(np.searchsorted(np.flatnonzero(flags), starts))

    needed = np.maximum(_FOREIGN_SHARE * per_document(roles), per_document(roles == STOP) + 1.0)
    likely = (np.diff(np.searchsorted(suspects, starts)) >= needed)[documents]
    suspects, documents = suspects[likely], documents[likely]
    if not len(suspects):
        return suspects
    listed = (bits[tokens[suspects], None] >> np.arange(len(LANGUAGES), dtype=np.uint64)) & 1
    held, firsts, rows = np.unique(documents, return_index=True, return_inverse=True)
    hits = np.add.reduceat(listed, firsts)  # suspect documents × languages
    # Two hits are enough only if they are tiny: "drug" and "primer" are stop words in Slovene.
    tiny = np.array([len(forms[word]) <= _TINY_WORD for word in tokens[suspects].tolist()])
    tiny_hits = np.add.reduceat(listed * tiny[:, None], firsts)
    sure = (hits > 2) | (tiny_hits > 1)
    hits *= sure
    foreign = hits.max(axis=1) >= needed[held]
    chosen: Ints = suspects[
        foreign[rows] & (listed[np.arange(len(rows)), hits.argmax(axis=1)[rows]] > 0)
    ]
    return chosen
