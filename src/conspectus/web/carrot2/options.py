"""Carrot2's parameters as our options."""

from collections.abc import Callable, Sequence
from functools import cached_property
from math import log2
from typing import Any

import numpy as np

from conspectus.arrays import Ints
from conspectus.concepts.candidates import capitalised
from conspectus.documents import Document
from conspectus.settings import OPTIONS
from conspectus.text.corpus import Corpus, analyse
from conspectus.text.stop_words import stop_words
from conspectus.text.words import JOINERS, terms_in, words_in
from conspectus.web.carrot2.dictionaries import Allowance, Dictionary
from conspectus.web.carrot2.protocol import KMEANS
from conspectus.web.carrot2.reading import Request

type Test = Callable[[str], bool]

_USUAL_COUNT = 30  # the default desiredClusterCount, which stands for our usual detail


class Occurrences:
    """Which documents have a word or a phrase, in any inflection. Only a few parameters ask."""

    def __init__(self, documents: Sequence[Document], language: str) -> None:
        self._documents, self._language = documents, language

    @cached_property
    def _corpus(self) -> Corpus:
        return analyse(self._documents, self._language)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(self._corpus.terms)}

    def rare_words(self, least: int) -> set[str]:
        """In lower case, those in fewer than so many documents."""
        corpus, terms = self._corpus, len(self._corpus.terms)
        pairs = np.unique(corpus.token_documents.astype(np.int64) * terms + corpus.token_terms)
        rare = np.bincount(pairs % terms, minlength=terms)[corpus.term_of] < least
        return {corpus.words[word].lstrip(JOINERS).lower() for word in np.flatnonzero(rare)}

    def holders(self, phrase: str) -> Ints:
        tokens = self._corpus.token_terms
        terms = [
            self._numbers.get(term, -1) for term in terms_in(phrase, self._language, stop=True)
        ]
        places = np.flatnonzero(tokens == (terms[0] if terms else -1))
        for term in terms[1:]:  # every text ends in a break, so no phrase runs past the last token
            places = places[tokens[places + 1] == term] + 1
        return np.unique(self._corpus.token_documents[places])


def options_of(request: Request, occurrences: Occurrences) -> dict[str, Any]:
    """Only what the request states: the rest is left to our own defaults."""
    given, allowance = request.parameters.get, Allowance(len(request.documents))
    words: list[Test] = [Dictionary(given("dictionaries.wordFilters") or (), allowance)]
    if (word_least := given("preprocessing.wordDfThreshold") or 1) > 1:
        words.append(occurrences.rare_words(word_least).__contains__)
    labels: list[Test] = []
    if banned := Dictionary(given("dictionaries.labelFilters") or (), allowance):
        labels.append(lambda label: any(map(banned, {label, _headline(label, request.language)})))
    if (least := given("preprocessing.phraseDfThreshold") or 1) > 1:
        # A label of two phrases occurs nowhere, and each of them is asked about by itself.
        labels.append(lambda label: " " in label and 0 < len(occurrences.holders(label)) < least)
    if longest := given("maxWordsPerLabel"):
        labels.append(lambda label: len(words_in(label, request.language)) > longest)
    weighting = given("matrixBuilder.termWeighting.@type")
    return _extent(request) | {
        "method": request.method,
        "language": request.language,
        "query": given("queryHint") or None,
        "min_size": given("preprocessing.documentAssigner.minClusterSize")
        or given("minBaseClusterSize"),
        "weighting": "tf" if weighting == "TfTermWeighting" else None,
        "stop_words": _either(words),
        "banned_labels": None if request.algorithm == KMEANS else _either(labels),
    }


def _extent(request: Request) -> dict[str, Any]:
    given = request.parameters.get
    count = given("desiredClusterCount") or given("maxClusters") or given("clusterCount")
    if not count:
        return {}
    if request.method == "auto":  # our count would be exact, and Carrot2's is a hint
        coarsest, finest = OPTIONS["detail"].bounds
        return {"detail": min(max(round(log2(count / _USUAL_COUNT)), coarsest), finest)}
    return {"count": min(count, OPTIONS["count"].bounds[1])}


def _headline(label: str, language: str) -> str:
    """As Carrot2 would show it. Filters that were written for "Home Page" must stop "Home page"."""
    minor = stop_words(language)
    return " ".join(word if word in minor else capitalised(word) for word in label.split())


def _either(tests: list[Test]) -> Test | None:
    tests = list(filter(None, tests))
    return (lambda text: any(test(text) for test in tests)) if tests else None
