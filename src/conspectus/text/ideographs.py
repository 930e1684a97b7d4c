"""An ideograph has a meaning, which the words that hold it share."""

import numpy as np

from conspectus.arrays import Ints
from conspectus.text.corpus import Corpus
from conspectus.text.phrases import lone_terms
from conspectus.text.space import Links
from conspectus.text.words import is_unspaced

_WEIGHT = 0.7  # beside the word's own 1


def ideograph_links(corpus: Corpus, terms: Ints) -> Links:
    pairs = [
        (term, ord(character))
        for term in terms.tolist()
        if is_unspaced(corpus.terms[term])
        for character in dict.fromkeys(corpus.terms[term])
        if character >= "\u3400"
    ]
    holders, characters = np.array(pairs, np.int64).reshape(-1, 2).T
    return Links(lone_terms(corpus, holders), characters, np.full(len(pairs), _WEIGHT))
