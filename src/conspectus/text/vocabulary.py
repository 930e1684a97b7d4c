"""Vocabulary control: which terms may shape groups and labels."""

from dataclasses import dataclass, replace

import numpy as np

from conspectus.arrays import Bools, Ints
from conspectus.settings import Settings
from conspectus.text.corpus import CONTENT, STOP, WEAK, Corpus
from conspectus.text.generic import generic_terms
from conspectus.text.words import JOINERS, terms_in


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """What is known of each term of a corpus."""

    counts: Ints  # its uses as a content word
    queried: Bools  # every search result has it, so it tells nothing
    generic: Bools


def controlled(corpus: Corpus, settings: Settings) -> Corpus:
    """The corpus, with all that the user has banned, or has not admitted, as stop words."""
    if not (settings.stop_words or settings.vocabulary):
        return corpus
    if callable(settings.stop_words):
        written = (word.lstrip(JOINERS).lower() for word in corpus.words)
        banned = np.array([bool(word and settings.stop_words(word)) for word in written])
    else:
        banned = _among(corpus, " , ".join(settings.stop_words))[corpus.term_of]
    if settings.vocabulary:
        banned |= ~_among(corpus, " , ".join(settings.vocabulary))[corpus.term_of]
    roles = np.where(banned[corpus.tokens], np.minimum(corpus.roles, STOP), corpus.roles)
    return replace(corpus, roles=roles)


def survey(corpus: Corpus, query: str | None, snippets: bool) -> Vocabulary:
    counts = np.bincount(corpus.token_terms[corpus.roles == CONTENT], minlength=len(corpus.terms))
    weak = np.bincount(corpus.token_terms[corpus.roles == WEAK], minlength=len(counts))
    counts[counts < weak] = 0  # one "n's" makes no topic of "n"
    generic = generic_terms(corpus.language, snippets)
    flags = np.fromiter(map(generic.__contains__, corpus.terms), bool, len(corpus.terms))
    return Vocabulary(counts, _among(corpus, query or ""), flags)


def _among(corpus: Corpus, text: str) -> Bools:
    wanted = set(terms_in(text, corpus.language, stop=True))
    return np.fromiter(map(wanted.__contains__, corpus.terms), bool, len(corpus.terms))
