"""A hit's snippet, its marked matches, and the reasons why it was found."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from conspectus.arrays import Floats
from conspectus.collection.query import Phrase, Relative
from conspectus.collection.segments import searchable
from conspectus.documents import Document
from conspectus.text.cleaning import plain
from conspectus.text.folding import fold
from conspectus.text.words import (
    JOINERS,
    LINE,
    are_stop_words,
    bare,
    join_words,
    stems,
    words_in,
)

_SNIPPET = 240  # characters
_LEAD = 60  # of them, at most, before the first match
_PASSAGE = 5_000  # characters of a long text that are read word by word
_MOST_SOUGHT = 40  # terms, by which that passage is chosen
_MOST_COMPARED = 4  # passages with matches
_MOST_NAMED = 6  # words in a reason, and reasons that name a relative
_CLOSE = 0.25  # the cosine from which a likeness is worth a mention
_SENTENCE_END = re.compile(r"[.!?] |[。！？]")

type Span = tuple[int, int]


class Account(NamedTuple):
    snippet: str
    marks: tuple[Span, ...]
    title_marks: tuple[Span, ...]
    reasons: tuple[str, ...]


class Evidence(NamedTuple):
    """What a search went by."""

    language: str
    terms: Sequence[str]
    phrases: Sequence[Phrase] = ()
    relatives: Sequence[Relative] = ()
    concept: Callable[[int], str | None] | None = None  # the label of a hit's, if it counted
    model: Floats | None = None  # hits
    likeness: str = "the best hits"


class _Match(NamedTuple):
    start: int
    end: int
    phrase: Phrase


type _Sought = Mapping[Phrase, Relative | None]  # None: the query has it itself


def account_for(document: Document, evidence: Evidence, rank: int) -> Account:
    sought: dict[Phrase, Relative | None] = {
        tuple(filter(None, relative.key.split(LINE))): relative for relative in evidence.relatives
    }
    sought |= dict.fromkeys([*evidence.phrases, *((term,) for term in evidence.terms)])
    passage, cut_before, cut_after = _passage(document.text, sought, evidence)
    texts = document.title[:_PASSAGE], passage, " . ".join(document.keywords)[:_PASSAGE]
    found = [list(_matches(text, sought, evidence)) for text in texts]
    start, end = _window(passage, found[1], sought)
    opening = "… " * (cut_before or start > 0)
    shift = len(opening) - start
    marks = [(a + shift, b + shift) for a, b, _ in found[1] if start <= a and b <= end]
    snippet = opening + passage[start:end] + " …" * (cut_after or end < len(passage))
    written: dict[Phrase, str] = {}
    for text, matches in zip(texts, found, strict=True):
        for a, b, phrase in matches:
            written.setdefault(phrase, text[a:b])
    reasons = tuple(_reasons(written, sought, evidence, rank))
    title_marks = tuple((a, b) for a, b, _ in found[0])
    return Account(snippet, tuple(marks), title_marks, reasons or ("has the query's words",))


def _passage(text: str, sought: _Sought, evidence: Evidence) -> tuple[str, bool, bool]:
    """The part of the text with most matches, and whether more is on each side."""
    text = " ".join(plain(text).split())
    if len(text) <= _PASSAGE:
        return text, False, False
    # A stem's last letter may not be the word's: "studi", "study".
    signs = [
        (max(phrase, key=len), _worth(relative)) for phrase, relative in reversed([*sought.items()])
    ]
    signs = [(term[: max(len(term) - 1, 3)], worth) for term, worth in signs[:_MOST_SOUGHT]]

    def promise(span: Span) -> float:
        """A quick guess, which takes "location" for "cat", but less readily than "cats"."""
        part = fold(text[slice(*span)])
        return sum(worth * (1 + (f" {sign}" in part)) for sign, worth in signs if sign in part)

    def merit(span: Span) -> float:
        matches = list(_matches(text[slice(*span)], sought, evidence))
        if evidence.phrases and not any(each.phrase in evidence.phrases for each in matches):
            return 0
        return _total(matches, sought)

    starts = range(0, len(text), _PASSAGE - _SNIPPET)
    spans = [_whole_words(text, start, start + _PASSAGE) for start in starts]
    guesses = {span: guess for span in spans if (guess := promise(span))}
    likely = sorted(guesses, key=guesses.__getitem__, reverse=True)
    merits = dict(islice(((span, m) for span in likely if (m := merit(span))), _MOST_COMPARED))
    first, last = max(merits, key=merits.__getitem__, default=(likely or spans)[0])
    return text[first:last], first > 0, last < len(text)


def _whole_words(text: str, start: int, end: int) -> Span:
    if start and text[start - 1] != " ":
        start = text.find(" ", start, start + 30) + 1 or start
    if end < len(text):
        end = max(text.rfind(" ", end - 30, end + 1), 0) or end
    return start, min(end, len(text))


def _worth(relative: Relative | None) -> float:
    return relative.weight if relative else 1


def _total(matches: Iterable[_Match], sought: _Sought) -> float:
    distinct = dict.fromkeys(each.phrase for each in matches)
    return sum(len(phrase) * _worth(sought[phrase]) for phrase in distinct)


def _matches(text: str, sought: _Sought, evidence: Evidence) -> Iterator[_Match]:
    """In order, and not overlapping. The longest wins."""
    words, language = words_in(searchable(text), evidence.language), evidence.language
    terms = stems(words, language)
    stop = are_stop_words(words, bare(words, language), language)
    openings = {phrase[0] for phrase in sought}
    lengths = sorted(set(map(len, sought)), reverse=True)
    spans, end = [], 0
    for word in words:
        start = text.find(written := word.lstrip(JOINERS), end)
        spans.append((start, end := start + len(written)) if start >= 0 else (end, end))
    free = 0
    for at, term in enumerate(terms):
        for length in lengths if at >= free and term in openings else ():
            phrase = tuple(terms[at : at + length])
            if phrase in sought and (len(phrase) > 1 or not stop[at] or phrase in evidence.phrases):
                free = at + len(phrase)
                if spans[at][0] < spans[free - 1][1]:
                    yield _Match(spans[at][0], spans[free - 1][1], phrase)
                break


def _window(text: str, matches: list[_Match], sought: _Sought) -> Span:
    """The stretch with the most distinct matches, from the start of a sentence if one is near."""

    def worth(at: int) -> float:
        last = matches[at].start + _SNIPPET - _LEAD
        return _total((each for each in matches[at : at + 30] if each.end <= last), sought)

    start = 0
    if matches and len(text) > _SNIPPET:
        first = matches[max(range(len(matches)), key=worth)].start
        start = max(first - _LEAD, 0)
        if start and (ends := list(_SENTENCE_END.finditer(text, start, first))):
            start = ends[-1].end()
    return _whole_words(text, start, start + _SNIPPET)


def _reasons(
    written: Mapping[Phrase, str], sought: _Sought, evidence: Evidence, rank: int
) -> Iterator[str]:
    if own := [f"“{text}”" for phrase, text in written.items() if sought[phrase] is None]:
        rest = len(own) - _MOST_NAMED
        yield f"has {', '.join(own[:_MOST_NAMED])}" + f" and {rest} more" * (rest > 0)
    related = [(text, relative) for phrase, text in written.items() if (relative := sought[phrase])]
    for text, relative in sorted(related, key=lambda pair: -pair[1].weight)[:_MOST_NAMED]:
        source = join_words([word.written for word in relative.source])
        yield f"has “{text}”, {relative.relation} “{source}”"
    if label := evidence.concept and evidence.concept(rank):
        yield f"is in the concept “{label}”"
    by_model = evidence.model is not None and evidence.model[rank] >= _CLOSE
    if by_model:
        yield "is close in meaning, by the sentence model"
    if evidence.concept and not (written or by_model):
        yield f"resembles {evidence.likeness}"
