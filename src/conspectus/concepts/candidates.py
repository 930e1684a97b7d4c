"""How well each phrase would do as a label, whatever it labels, and how to spell it."""

from collections import defaultdict

import numpy as np

from conspectus.arrays import Floats, Ints, best_first, ranges, sizes_of
from conspectus.concepts.study import Study
from conspectus.text.corpus import CONTENT, FULL_STOP, KEYWORDS, STOP, TITLE, WEAK
from conspectus.text.phrases import LONGEST_PHRASE, Phrases
from conspectus.text.words import join_words

_BY_LENGTH = np.array([0, 0.62, 1, 1, 0.75, 0.5])  # by the number of words
_LINKING = frozenset({"of", "and", "for", "the", "in", "on", "to", "de", "la", "up"})
_KNOWN = 2.0  # for a term of the user's thesaurus
_LONGEST_ACRONYM = 5
_PASSABLE = 0.15
_ENOUGH = 60  # occurrences, to tell how a phrase is used and spelt


def merits(study: Study) -> Floats:
    """Phrases: about 1 for a complete, topical noun phrase, and 0 for what is no label."""
    phrases, corpus = study.phrases, study.corpus
    if not len(phrases):
        return np.zeros(0)
    sizes = np.minimum(sizes_of(phrases.starts), _ENOUGH)
    occurrences = _spread(phrases, np.arange(len(phrases)), sizes)
    owner = np.repeat(np.arange(len(phrases)), sizes)
    uses = _fitness_of_uses(study, occurrences, occurrences + phrases.lengths[owner] - 1)
    merit = np.bincount(owner, uses) / sizes

    steps = np.arange(LONGEST_PHRASE)
    places = np.minimum(phrases.examples[:, None] + steps, len(corpus.tokens) - 1)
    roles = corpus.roles[places] * (steps < phrases.lengths[:, None])
    terms = phrases.terms
    merit *= (study.topical[terms] & (roles == CONTENT)).any(axis=1)
    merit *= _BY_LENGTH[phrases.lengths]
    merit *= 0.55 ** study.vocabulary.generic[terms].sum(axis=1)
    merit *= np.where(
        study.lexicon.vague[corpus.tokens[places[:, 0]]] & (phrases.lengths == 1), 0.6, 1
    )
    merit *= np.where(roles[:, 0] == WEAK, 0.5, 1)
    merit *= np.where((terms[:, 1:] == terms[:, :1]).any(axis=1), 0.2, 1)
    inner = np.nonzero(roles == STOP)
    linking = np.array(
        [corpus.forms[word] in _LINKING for word in corpus.tokens[places[inner]].tolist()], bool
    )
    np.multiply.at(merit, inner[0], np.where(linking, 0.7, 0.1 if corpus.language == "en" else 0.5))
    merit *= np.clip(3 - 2.85 * phrases.contained, 0, 1)  # "large language" is no phrase by itself
    known = list(study.senses)
    merit[known] = np.maximum(merit[known], 0.5) * _KNOWN
    return merit


def label_candidates(study: Study, most: int) -> tuple[Ints, Floats]:
    """The commonest good labels that enough documents have, best first, and their merits."""
    merit, sizes = merits(study), sizes_of(study.phrases.documents.indptr)
    merit *= sizes >= study.least
    best = best_first(
        merit * sizes * (merit >= _PASSABLE * min(float(merit.max(initial=0)), 1)), most
    )
    if study.settings.banned_labels:
        allowed = [not study.bans(capitalised(spelling(study, each))) for each in best.tolist()]
        best = best[np.array(allowed, bool)]
    return best, merit[best]


def _fitness_of_uses(study: Study, firsts: Ints, lasts: Ints) -> Floats:
    """For each occurrence, how much it looks like a whole noun phrase."""
    corpus, lexicon = study.corpus, study.lexicon
    joined, lone = corpus.shapes
    first, last, following = corpus.tokens[firsts], corpus.tokens[lasts], corpus.tokens[lasts + 1]
    nouns, modifiers = lexicon.nouns, np.minimum(1, lexicon.nouns + lexicon.adjectives)
    fitness = 0.05 + 0.95 * np.minimum(1, 1.6 * nouns[last])
    fitness *= np.where(firsts == lasts, 1, 0.35 + 0.65 * np.minimum(1, 2 * modifiers[first]))
    fitness *= np.where(joined[first] | joined[following], 0.1, 1)  # half of "state-of-the-art"
    goes_on = (corpus.roles[lasts + 1] == CONTENT) * nouns[following]
    fitness *= 1 - 0.45 * goes_on
    if corpus.language in ("zh", "ja"):
        fitness *= np.where(lone[first] | lone[last], 0.3, 1)
    else:  # the initial of "James M. Cain"
        fitness *= np.where(lone[last] & (following == FULL_STOP), 0.2, 1)
    zones = corpus.token_zones[firsts]
    return fitness * np.where((zones == TITLE) | (zones == KEYWORDS), 1.3, 1)


def _spread(phrases: Phrases, chosen: Ints, sizes: Ints) -> Ints:
    """So many occurrences of each chosen phrase."""
    return phrases.positions[ranges(phrases.starts[chosen], sizes)]


def spelling(study: Study, phrase: int) -> str:
    """The phrase as the documents write it in running text, as a noun if they do."""
    phrases, corpus = study.phrases, study.corpus
    length = int(phrases.lengths[phrase])
    positions = phrases.positions[phrases.starts[phrase] : phrases.starts[phrase + 1]][:_ENOUGH]
    rows = corpus.tokens[positions[:, None] + np.arange(length)].tolist()
    tally: defaultdict[tuple[int, ...], float] = defaultdict(float)
    for row, running in zip(map(tuple, rows), corpus.running[positions].tolist(), strict=True):
        tally[row] += 1 if running else 0.2
    nouns = study.lexicon.nouns
    best = max(
        tally, key=lambda row: tally[row] * (0.05 + nouns[row[-1]]) * _appeal(corpus.words[row[-1]])
    )
    words = [corpus.words[word] for word in best]
    shouted = all(word.isupper() for word in words) and max(map(len, words)) > _LONGEST_ACRONYM
    if shouted and study.lexicon.known[list(best)].all():
        words = [word.lower() for word in words]
    return join_words(words)


def _appeal(head: str) -> float:
    if head.endswith(("'s", "’s")):
        return 0.05
    if head.isupper() and len(head) > _LONGEST_ACRONYM:
        return 0.2
    plural = 2.5 if head.endswith("s") else 1  # a group is named in the plural
    lower = 2 if head.islower() and len(head) > 3 else 1  # many texts capitalise what is no name
    return plural * lower


def capitalised(label: str) -> str:
    """With a capital, unless the first word has its own, as "iPhone" does."""
    return label[0].title() + label[1:] if label.split()[0].islower() else label
