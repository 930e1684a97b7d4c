"""What the language says of each spelling in a corpus, whatever its context."""

from dataclasses import dataclass

import numpy as np

from conspectus.arrays import Bools, Floats, Ints
from conspectus.knowledge.categories import categories
from conspectus.knowledge.wordnet import ADJECTIVE, NOUN, wordnet
from conspectus.text.corpus import PARTICLES, Corpus
from conspectus.text.words import JOINERS

_RARE_NOUNS = 0.7  # about their share of the words that occur once


@dataclass(frozen=True, eq=False)
class Lexicon:
    nouns: Floats  # words: how likely it is a noun; unknown words are taken for names
    adjectives: Floats  # words
    known: Bools  # words: whether WordNet has it
    vague: Bools  # words: whether it says nothing alone, as "system" does
    synsets: Ints  # words: the synset that it nearly always stands for, or -1


def consult_lexicon(corpus: Corpus, least: int) -> Lexicon:
    """WordNet is asked only about the terms that occur so often."""
    size = len(corpus.words)
    synsets, known, vague = np.full(size, -1), np.zeros(size, bool), np.zeros(size, bool)
    if corpus.language != "en":
        nouns = np.ones(size)
        if corpus.language == "de":  # where every noun has a capital
            nouns *= [not word.lstrip(JOINERS).islower() for word in corpus.words]
        return Lexicon(nouns, 1 - nouns, known, vague, synsets)
    uses = np.bincount(corpus.token_terms, minlength=len(corpus.terms))
    asked = (uses[corpus.term_of] >= least).nonzero()[0]
    forms = [corpus.forms[word] for word in asked.tolist()]
    net = wordnet()
    meanings = net.meanings(net.find(forms))
    priors, words = meanings.priors, asked[meanings.owners]
    shares = np.bincount(words * 4 + net.parts[meanings.synsets], priors, size * 4).reshape(size, 4)
    dominant = priors > 0.5
    synsets[words[dominant]], known[words] = meanings.synsets[dominant], True
    vague[asked] = list(map(categories().vague.__contains__, forms))
    nouns = np.full(size, _RARE_NOUNS)
    nouns[asked] = shares[asked, NOUN] + ~known[asked]
    nouns[[corpus.words.index(word) for word in PARTICLES.intersection(corpus.words)]] = 1
    return Lexicon(nouns, shares[:, ADJECTIVE], known, vague, synsets)
