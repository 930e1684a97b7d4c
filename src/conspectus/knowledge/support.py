"""The WordNet sense that a group of documents supports, if there is one.

WordNet lacks many senses (Jaguar the car maker, Python the language), so the best is not enough:
it must be clearly the best, and fit the documents the better the more reason there is for doubt.
"""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from conspectus.arrays import Floats, Ints, owners, run_starts
from conspectus.knowledge import wordnet as wn
from conspectus.knowledge.categories import categories
from conspectus.knowledge.similarity import Bags, signatures
from conspectus.knowledge.wordnet import NOUN, Link, Meanings, as_form, wordnet
from conspectus.text.words import stems

# A sense's fit is the cosine of its direction with the documents', plus their overlap.
_OVERLAP = 3.0
# Its log odds against the word's other senses:
_PER_FIT, _PER_LOG_PRIOR = 5.0, 0.65
_TANGIBLE = 0.7  # people write more about things than WordNet's counts, from literature, suggest
_ABOVE_QUERY = 1.5  # among results for "jaguar", a cat is a big cat
_TERMS = 32  # of a context; the later ones weigh next to nothing

# The fit that it needs. By chance, a fit is about 0.1 and seldom 0.3.
_NEEDED_IF_USUAL = -0.1  # where the noun has no other sense, the label alone is evidence
_NEEDED_IF_RARE = 0.6
_UNCATEGORISED = 0.4  # more, since abstract senses fit many contexts a little
_CAPITAL = 0.45  # more, where the documents capitalise a common noun
_HEADING = 0.1  # instead, for plurals such as "Books", which are headings sooner than names
_NAME, _PLACE_NAME = 0.55, 0.25  # at least, since many may bear one name
_COMPOUND = 0.3  # less, since a phrase seldom has a sense that WordNet lacks
_CERTAINTY, _UNCATEGORISED_CERTAINTY = 0.55, 0.8  # its least share among the word's senses
_LEAST_NOUN = 0.15  # of a word's uses; below this it is taken for a verb or an adjective

_IS_TANGIBLE = np.isin(
    np.arange(wn.TIME + 1), [wn.ANIMAL, wn.ARTIFACT, wn.BODY, wn.FOOD, wn.OBJECT, wn.PLANT]
)
_QUALITIES = frozenset({wn.TOPS, wn.ATTRIBUTE, wn.QUANTITY, wn.RELATION, wn.STATE, wn.TIME})
_NAMESAKES = frozenset({wn.ANIMAL, wn.PLANT, wn.FOOD, wn.PERSON, wn.OBJECT})  # of teams and bands


class Mention(NamedTuple):
    """A word or phrase, in the case that the documents use, whose sense is wanted."""

    text: str
    context: Mapping[str, float]  # terms, with weights, the best first
    doubt: float = 0  # the further fit needed, where there is a reason to suspect a name
    clipped: bool = False  # it is only the head of a longer phrase


def choose_synsets(
    mentions: Sequence[Mention], query: str | None = None
) -> list[tuple[int, int] | None]:
    """For each mention, a noun synset and the place of the word among its lemmas."""
    net, known = wordnet(), categories()
    forms = [as_form(mention.text) for mention in mentions]
    rows = net.find([*forms, as_form(query or "")])
    rows[[row in known.vague for row in rows.tolist()]] = -1
    found = net.meanings(rows)
    nouns = net.parts[found.synsets] == NOUN
    queried = found.synsets[nouns & (found.owners == len(mentions))]
    kept = np.flatnonzero(nouns & (found.owners < len(mentions)))
    chosen: list[tuple[int, int] | None] = [None] * len(mentions)
    if not len(kept):
        return chosen
    shares = np.bincount(found.owners[kept], found.priors[kept]).tolist()
    found = found.take(kept)
    priors = found.priors

    fits = _fits(found, forms, [mention.context for mention in mentions])
    odds = _PER_FIT * fits + _PER_LOG_PRIOR * np.log(priors)
    odds += _TANGIBLE * _IS_TANGIBLE[net.files[found.synsets]]
    odds += _ABOVE_QUERY * _are_above(found.synsets, queried)
    chances = np.exp(odds)
    chances /= np.bincount(found.owners, chances)[found.owners]
    # Little is lost by taking a sense for another of the same kind, so those count by half.
    kinds = found.owners * len(_IS_TANGIBLE) + net.files[found.synsets]
    certainties = (chances + np.bincount(kinds, chances)[kinds]) / 2
    usual = (priors + np.bincount(kinds, priors)[kinds]) / 2

    bests = np.lexsort((-odds, found.owners))[run_starts(found.owners)[:-1]]
    for best in bests[certainties[bests] >= _CERTAINTY].tolist():
        number, synset = int(found.owners[best]), int(found.synsets[best])
        needed = _needed(mentions[number], synset, float(usual[best]), found.capitals[best])
        if shares[number] < _LEAST_NOUN or fits[best] < needed:
            continue
        if known.covers(synset) or (
            fits[best] >= needed + _UNCATEGORISED
            and certainties[best] >= _UNCATEGORISED_CERTAINTY
            and _is_specific(mentions[number], synset)
        ):
            chosen[number] = synset, int(found.places[best])
    return chosen


def _fits(found: Meanings, forms: list[str], contexts: list[Mapping[str, float]]) -> Floats:
    """Of each sense to its mention's context. A word is no evidence for itself."""
    starts = run_starts(found.owners)
    asked, bag_of = found.owners[starts[:-1]].tolist(), owners(starts)
    words = [forms[number].replace("-", " ").split() for number in asked]
    terms = iter(stems([word for each in words for word in each]))
    names = [{next(terms): 1.0 for _ in each} for each in words]
    others = [
        {term: weight for term, weight in islice(contexts[at].items(), _TERMS) if term not in name}
        for at, name in zip(asked, names, strict=True)
    ]
    bags = Bags.of_terms([*others, *names])
    glosses = signatures(found.synsets).without(bags, bag_of + len(asked))
    closeness: Floats = np.vecdot(wordnet().directions(found.synsets), bags.directions()[bag_of])
    return closeness + _OVERLAP * glosses.overlaps(bags, bag_of)


def _are_above(synsets: Ints, lower: Ints) -> Floats:
    parents = {parent for each in lower.tolist() for parent in wordnet().hypernyms(each)}
    return np.array([synset in parents for synset in synsets.tolist()], float)


def _needed(mention: Mention, synset: int, prior: float, proper: bool) -> float:
    """The fit below which the documents are taken to mean something else."""
    net, words = wordnet(), mention.text.split()
    needed = _NEEDED_IF_RARE - (_NEEDED_IF_RARE - _NEEDED_IF_USUAL) * prior**2
    if net.instances[synset] and mention.clipped:  # "Andy Robinson" is not just any Robinson
        return np.inf
    if proper:
        least = _PLACE_NAME if net.files[synset] == wn.LOCATION else _NAME
        return max(needed, least) + mention.doubt
    if not words[-1].islower():
        heading = words[-1].endswith("s") and net.files[synset] not in _NAMESAKES
        needed += _HEADING if heading else _CAPITAL
    return needed + mention.doubt - _COMPOUND * (len(words) > 1)


def _is_specific(mention: Mention, synset: int) -> bool:
    """Lone abstract words ("accuracy", the "trials" of "clinical trials") name no kind of thing."""
    file = wordnet().files[synset]
    if " " in mention.text or _IS_TANGIBLE[file]:
        return True
    return not mention.clipped and file not in _QUALITIES
