"""What a report holds: the view, and as much of the documents as keeps it small enough to send."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from conspectus.arrays import Ints
from conspectus.result import Result
from conspectus.text.words import JOINERS, is_unspaced, stems, words_in
from conspectus.writers.page.fields import column_of, comparable_fields, is_timely
from conspectus.writers.page.view import card_of, view_of
from conspectus.writers.shape import unplaced

_LONGEST_TEXT = 5000  # characters
_UNTITLED_TEXT = 140  # characters that stand in for a title
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Budget:
    """Characters, before compression."""

    texts: int
    titles: int  # of the documents whose texts did not fit, with their ids and URLs


def contents_of(result: Result, name: str, by: str | None, budget: Budget) -> dict[str, Any]:
    """Of the documents' fields, this holds only `by`, or else their year."""
    if by is None:
        timely = filter(is_timely, comparable_fields(result.documents))
        columns = [column_of(result, field) for field in list(timely)[:1]]
    else:
        columns = [column_of(result, by)]
    cards = _cards(result, budget)
    keys = {"ids": "id", "titles": "title", "texts": "text", "urls": "url", "partial": "partial"}
    lists = {name: [card[key] for card in cards.values()] for name, key in keys.items()}
    return {
        "view": view_of(result, name, [column["name"] for column in columns]),
        "columns": columns,
        "cards": {"positions": list(cards), **lists},  # like beside like compresses best
        "spellings": _spellings(result, lists["titles"] + lists["texts"]),
    }


def _cards(result: Result, budget: Budget) -> dict[int, dict[str, Any]]:
    cards = {}
    texts, titles = budget.texts, budget.titles
    for position in _best_first(result).tolist():
        document = result.documents[position]
        if texts > 0:
            card = card_of(document, _LONGEST_TEXT)
            texts -= _length(card)
        elif titles > 0:
            card = card_of(document, 0 if document.title else _UNTITLED_TEXT)
            titles -= _length(card)
        else:
            break
        cards[position] = card
    return dict(sorted(cards.items()))


def _length(card: dict[str, Any]) -> int:
    return 1 + sum(len(value) for value in card.values() if isinstance(value, str))


def _best_first(result: Result) -> Ints:
    """All documents, by their best place in any of the page's lists."""
    places = np.arange(len(result.ids))
    for members in [*result.members, unplaced(result)]:
        places[members] = np.minimum(places[members], np.arange(len(members)))
    return np.argsort(places, kind="stable")


def _spellings(result: Result, texts: Iterable[str]) -> dict[str, list[list[list[list[str]]]]]:
    """For each concept's terms and its synonyms, how the texts spell each of their words."""
    pieces = set(" ".join(texts).lower().split())
    words = sorted({word for piece in pieces for word in _WORD.findall(piece)})
    forms = defaultdict(list)
    for word, term in zip(words, stems(words, result.language), strict=True):
        forms[term].append(word)

    def spelled(phrase: str) -> list[list[str]]:
        own = [word.lstrip(JOINERS).lower() for word in words_in(phrase, result.language)]
        return [
            [word] if is_unspaced(word) else sorted({word, *forms.get(term, ())})
            for word, term in zip(own, stems(own, result.language), strict=True)
        ]

    return {
        outline.id: [
            list(map(spelled, (outline.label, *outline.terms))),
            list(map(spelled, outline.synonyms)),
        ]
        for outline in result.outlines
    }
