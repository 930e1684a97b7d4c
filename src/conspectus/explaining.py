"""What a document is about, and why it is in a concept."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from conspectus.arrays import Floats, Ints, Sparse, best_first
from conspectus.documents import Document
from conspectus.matrices import row_lengths
from conspectus.result import Outline
from conspectus.scheme import Scheme
from conspectus.text.boilerplate import without_boilerplate
from conspectus.text.corpus import analyse
from conspectus.text.space import SUMMARY_TERMS
from conspectus.text.words import join_words, terms_in

_MOST_TERMS = 6
_NEGLIGIBLE = 0.1  # of the largest share of the score


@dataclass(frozen=True, slots=True)
class Reason:
    """The document's words that count most for a concept, as it spells them."""

    concept: str  # an id
    label: str
    terms: tuple[str, ...]  # that the concept has itself
    synonyms: tuple[str, ...]  # that a thesaurus ties to the concept's terms


def summarise(scheme: Scheme, document: Document) -> tuple[str, ...]:
    """Its frequent, distinctive terms, the best first."""
    written, frequencies, mapping = _features(scheme, document)
    best = best_first(frequencies * row_lengths(mapping), SUMMARY_TERMS)
    return tuple(written[feature] for feature in best.tolist())


def explain(scheme: Scheme, document: Document, concepts: Mapping[Outline, Ints]) -> list[Reason]:
    """A reason for each concept, which is given with its rows in the scheme's rule."""
    written, frequencies, mapping = _features(scheme, document)
    reasons = []
    for outline, rows in concepts.items():
        prototype: Floats = scheme.rule.prototypes[rows].sum(axis=0)
        shares = frequencies * (mapping @ prototype)
        prototype[len(scheme.space.codes) :] = 0
        direct = frequencies * (mapping @ prototype)
        best = best_first(shares * (shares >= _NEGLIGIBLE * shares.max(initial=0)), _MOST_TERMS)
        named = {tuple(terms_in(synonym, scheme.language)) for synonym in outline.synonyms}
        label = set(terms_in(outline.label, scheme.language))
        terms: list[str] = []
        synonyms: list[str] = []
        for feature in best.tolist():
            own = terms_in(written[feature], scheme.language)
            related = 2 * direct[feature] < shares[feature] and not label.issuperset(own)
            (synonyms if related or tuple(own) in named else terms).append(written[feature])
        reasons.append(Reason(outline.id, outline.label, tuple(terms), tuple(synonyms)))
    return reasons


def _features(scheme: Scheme, document: Document) -> tuple[list[str], Floats, Sparse]:
    """The document's terms and phrases: their spellings, frequencies and dimensions."""
    corpus = without_boilerplate(analyse([document], scheme.language), scheme.boilerplate)
    space = scheme.space
    found = space.occurrences(corpus)
    features, firsts = np.unique(found.features, return_index=True)
    spans = zip(found.positions[firsts].tolist(), found.lengths[firsts].tolist(), strict=True)
    written = [join_words(corpus.written(*span)) for span in spans]
    return written, space.frequencies(corpus).data, space.mapping[features]
