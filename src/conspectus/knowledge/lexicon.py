"""What the language says of each spelling in a corpus, whatever its context."""

from dataclasses import dataclass

import numpy as np

from conspectus.arrays import Bools, Floats, Ints
from conspectus.knowledge.categories import categories
from conspectus.knowledge.wordnet import ADJECTIVE, NOUN, wordnet
from conspectus.text.corpus import PARTICLES, Corpus
from conspectus.text.words import JOINERS


@dataclass(frozen=True, eq=False)
class Lexicon:
    nouns: Floats  # words: how likely it is a noun; unknown words are taken for names
    adjectives: Floats  # words
    known: Bools  # words: whether WordNet has it
    vague: Bools  # words: whether it says nothing alone, as "system" does
    synsets: Ints  # words: the synset that it nearly always stands for, or -1


def consult_lexicon(corpus: Corpus) -> Lexicon:
    size = len(corpus.words)
    synsets = np.full(size, -1)
    if corpus.language != "en":
        nouns = np.ones(size)
        if corpus.language == "de":  # where every noun has a capital
            nouns *= [not word.lstrip(JOINERS).islower() for word in corpus.words]
        return Lexicon(nouns, 1 - nouns, synsets >= 0, synsets >= 0, synsets)
    net = wordnet()
    meanings = net.meanings(net.find(corpus.forms))
    priors = meanings.priors
    cells = meanings.owners * 4 + net.parts[meanings.synsets]
    shares = np.bincount(cells, priors, size * 4).reshape(size, 4)
    dominant = priors > 0.5
    synsets[meanings.owners[dominant]] = meanings.synsets[dominant]
    unknown = np.diff(meanings.starts) == 0
    vague = np.fromiter(map(categories().vague.__contains__, corpus.forms), bool, size)
    shares[[corpus.words.index(word) for word in PARTICLES.intersection(corpus.words)], NOUN] = 1
    return Lexicon(shares[:, NOUN] + unknown, shares[:, ADJECTIVE], ~unknown, vague, synsets)
