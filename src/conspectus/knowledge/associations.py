"""What WordNet's glosses and links say of terms: which go together, and which are vague."""

from collections.abc import Sequence

import numpy as np

from conspectus.arrays import Floats, Ints, Sparse, unit_rows
from conspectus.knowledge.lexicon import Lexicon
from conspectus.knowledge.wordnet import wordnet
from conspectus.text.corpus import Corpus
from conspectus.text.phrases import lone_terms
from conspectus.text.space import Links

_SYNONYM_WEIGHT = 0.4  # beside a term's own 1
_SPECIFICITY = 0.25  # the power of a stem's rarity in the glosses
_WELL_KNOWN = 20  # documents; of a term in so many, the corpus knows as much as WordNet does
_FITTING = 0.2  # the cosine with its contexts at which a term surely has WordNet's meaning


def specificities(stems: Sequence[str]) -> Floats:
    """1 for a stem that the glosses lack, and less for one that many of them use."""
    net = wordnet()
    found = net.find_stems(stems)
    shares: Floats = np.where(found < 0, 1, net.idf[found] / net.idf.max()) ** _SPECIFICITY
    return shares


def synonym_links(corpus: Corpus, lexicon: Lexicon, terms: Ints) -> Links:
    """Terms that nearly always stand for the same synset share a dimension."""
    synsets = lexicon.synsets[corpus.usual_words[terms]]
    _, inverse, counts = np.unique(synsets, return_inverse=True, return_counts=True)
    linked = (synsets >= 0) & (counts[inverse] > 1)
    sequences = lone_terms(corpus, terms[linked])
    return Links(sequences, synsets[linked], np.full(len(sequences), _SYNONYM_WEIGHT))


def term_vectors(stems: Sequence[str]) -> Floats:
    """Stems × dimensions: unit rows, close for synonyms and other relatives; 0 where unknown."""
    net = wordnet()
    found = net.find_stems(stems)
    vectors = net.vectors(np.maximum(found, 0))
    vectors *= ((found >= 0) / np.sqrt(np.vecdot(vectors, vectors) + 1e-9))[:, None]
    return vectors


def gists(vectors: Sparse, terms: Floats) -> Floats:
    """Documents × dimensions: unit rows, which say how each differs from the average."""
    sums = unit_rows(vectors @ terms)
    centred: Floats = unit_rows(sums - sums.mean(axis=0)) * sums.any(axis=1)[:, None]
    return centred


def hints(vectors: Sparse, terms: Floats) -> Floats:
    """Documents × dimensions: what their rare terms mean, where the corpus bears that out.

    "Spring" and "Ajax" in questions on programming fit none of their contexts, and so add nothing.
    """
    known, holders = terms.any(axis=1), np.bincount(vectors.indices, minlength=len(terms))
    used = np.flatnonzero(known & (holders > 0))
    if not len(used):
        return np.zeros((vectors.shape[0], terms.shape[1]), np.float32)
    vectors, terms = vectors[:, used], terms[used]
    masses = vectors.sum(axis=0)
    terms = unit_rows(terms - masses @ terms / masses.sum())
    contexts = vectors.T @ (vectors @ terms) - vectors.power(2).sum(axis=0)[:, None] * terms
    fits = np.clip(np.einsum("ij,ij->i", unit_rows(contexts), terms) / _FITTING, 0, 1)
    weights = fits * _WELL_KNOWN / (_WELL_KNOWN + holders[used])
    sums: Floats = vectors @ (terms * weights[:, None].astype(np.float32))
    return sums
