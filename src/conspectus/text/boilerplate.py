"""Sentences that many documents repeat word for word: signatures, disclaimers and footers."""

from typing import NamedTuple

import numpy as np

from conspectus.arrays import Bools, Ints, locate, offsets, run_starts, sizes_of
from conspectus.text.corpus import CONTENT, FULL_STOP, TEXT, Corpus

_FEWEST_DOCUMENTS = 3
_LEAST_SHARE = 0.01  # of the documents
_LONG = 12  # words; people don't write so many alike by chance
_LEGAL = frozenset(
    {
        "addressee",
        "confidential",
        "disclaimer",
        "liability",
        "privileged",
        "prohibited",
        "unsubscribe",
    }
)
_OWN_WORDS = 3  # that a document must have left, or the repeated sentences are its subject


class _Sentences(NamedTuple):
    lengths: Ints  # in tokens
    documents: Ints
    codes: Ints
    content: Ints  # the number of content words; 0 outside the text


def find_boilerplate(corpus: Corpus, distinct: Bools) -> Ints:
    """The sorted codes of repeated sentences that are everywhere, legal, or long or last asides."""
    sentences = _sentences(corpus)
    counted = (sentences.content > 0) & distinct[sentences.documents]
    codes, documents = sentences.codes[counted], sentences.documents[counted]
    order = np.argsort(codes, kind="stable")
    starts = run_starts(codes[order])
    firsts, sizes = starts[:-1], sizes_of(starts)
    repeated = sizes >= max(_FEWEST_DOCUMENTS, _LEAST_SHARE * distinct.sum())
    if not repeated.any():
        return codes[:0]
    own = np.flatnonzero(locate(codes, codes[order[firsts[repeated]]]) < 0)
    last_own = np.full(len(corpus), -1)
    last_own[documents[own]] = own
    trailing = np.add.reduceat((np.arange(len(codes)) > last_own[documents])[order] * 1, firsts)
    long = sentences.lengths[counted][order[firsts]] > _LONG
    # A reprinted story or a quoted error message is most of its document, and so its subject.
    content = sentences.content[counted]
    kept = np.bincount(documents[own], content[own], len(corpus))[documents]
    aside = np.add.reduceat(
        (2 * kept >= np.bincount(documents, content)[documents])[order] * 1, firsts
    )
    legal = _are_legal(corpus, sentences)[counted][order[firsts]]
    formulaic = (long | (2 * trailing > sizes)) & (2 * aside > sizes)
    formulaic |= (legal & long) | (2 * sizes > distinct.sum())
    found: Ints = codes[order[firsts[repeated & formulaic]]]
    return found


def without_boilerplate(corpus: Corpus, boilerplate: Ints) -> Corpus:
    if not len(boilerplate):
        return corpus
    sentences = _sentences(corpus)
    dropped = (locate(sentences.codes, boilerplate) >= 0) & (sentences.content > 0)
    left = np.bincount(sentences.documents, sentences.content * ~dropped, len(corpus))
    dropped &= left[sentences.documents] >= _OWN_WORDS
    return corpus.without(np.repeat(dropped, sentences.lengths))


def _are_legal(corpus: Corpus, sentences: _Sentences) -> Bools:
    if _LEGAL.isdisjoint(corpus.forms):
        return np.zeros(len(sentences.lengths), bool)
    legal = np.fromiter(map(_LEGAL.__contains__, corpus.forms), bool, len(corpus.forms))
    found: Bools = np.logical_or.reduceat(legal[corpus.tokens], offsets(sentences.lengths)[:-1])
    return found


def _sentences(corpus: Corpus) -> _Sentences:
    bounds = np.append(0, np.flatnonzero(corpus.tokens == FULL_STOP) + 1)
    starts = bounds[:-1]
    content = np.add.reduceat(corpus.roles == CONTENT, starts, dtype=np.int32)
    return _Sentences(
        sizes_of(bounds),
        corpus.token_documents[starts],
        np.add.reduceat(corpus.codes[corpus.token_terms], starts),
        content * (corpus.token_zones[starts] == TEXT),
    )
