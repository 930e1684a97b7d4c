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
from conspectus.knowledge.thesaurus import Sense
from conspectus.knowledge.wordnet import NOUN, Meanings, as_form, wordnet
from conspectus.text.words import stems

# A sense's fit is the cosine of its direction with the documents', plus their overlap.
_OVERLAP = 3.0
_TERMS = 32  # of a context; the later ones weigh next to nothing
_ABOVE_QUERY = 0.25  # more: among results for "jaguar", a cat is a big cat
# Its log odds against the word's other senses:
_PER_FIT, _PER_LOG_PRIOR = 5.0, 0.65
_TANGIBLE = 0.7  # people write more about things than WordNet's counts, from literature, suggest

# The fit that it needs. By chance, a fit is about 0.1 and seldom 0.3.
_NEEDED_IF_USUAL, _NEEDED_IF_RARE = -0.1, 0.5  # for a noun's usual sense, the label is evidence
_USUAL, _RARE = 0.88, 0.35  # shares of the noun's uses
_UNCATEGORISED = 0.45  # more, since abstract senses fit many contexts a little
_CAPITAL = 0.45  # more, where the documents capitalise a common noun
_HEADING = 0.1  # instead, for plurals such as "Books", which are headings sooner than names
_NAME, _PLACE_OR_ACRONYM = 0.55, 0.28  # at least, since many may bear one name
_COMPOUND = 0.3  # less, since a phrase seldom has a sense that WordNet lacks
_CERTAINTY, _UNCATEGORISED_CERTAINTY = 0.55, 0.8  # its least share among the word's senses
_FOREIGN = 0.1  # a fit no better than chance
_LEAST_NOUN = 0.15  # of a word's uses; below this it is taken for a verb or an adjective

_IS_TANGIBLE = np.isin(
    np.arange(wn.TIME + 1), [wn.ANIMAL, wn.ARTIFACT, wn.BODY, wn.FOOD, wn.OBJECT, wn.PLANT]
)
_QUALITIES = frozenset({wn.TOPS, wn.ATTRIBUTE, wn.QUANTITY, wn.RELATION, wn.STATE, wn.TIME})
# Products, teams and languages are named after these, so they need a fit in any case or number.
_LEAST_FITS = {wn.ANIMAL: 0.33, wn.PLANT: 0.33, wn.FOOD: 0.25, wn.OBJECT: 0.25, wn.PERSON: 0.15}
# And seldom after these, such as "Music".
_SUBJECTS = frozenset({wn.ACT, wn.COGNITION, wn.COMMUNICATION, wn.STATE})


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
    asked = ["" if form in known.vague else form for form in forms]
    found = net.meanings(net.find([*asked, as_form(query or "")]))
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
    hinted = fits + _ABOVE_QUERY * _are_above(found.synsets, queried)
    odds = _PER_FIT * hinted + _PER_LOG_PRIOR * np.log(priors)
    odds += _TANGIBLE * _IS_TANGIBLE[net.files[found.synsets]]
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
        least = _least_fit(mentions[number].text, synset)
        if shares[number] < _LEAST_NOUN or hinted[best] < needed or fits[best] < least:
            continue
        if known.covers(synset) or (
            fits[best] >= needed + _UNCATEGORISED
            and certainties[best] >= _UNCATEGORISED_CERTAINTY
            and _is_specific(mentions[number], synset, float(priors[best]))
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
    rarity = min(max((_USUAL - prior) / (_USUAL - _RARE), 0), 1)
    needed = _NEEDED_IF_USUAL + rarity * (_NEEDED_IF_RARE - _NEEDED_IF_USUAL)
    if net.instances[synset] and mention.clipped:  # "Andy Robinson" is not just any Robinson
        return np.inf
    if proper:
        if net.files[synset] == wn.LOCATION or mention.text.isupper():
            return max(needed, _PLACE_OR_ACRONYM / len(words) ** 2) + mention.doubt
        full_name = net.files[synset] == wn.PERSON and len(words) > 1
        return max(needed, _NAME / 2 if full_name else _NAME) + mention.doubt
    if not words[-1].islower():
        file = int(net.files[synset])
        if words[-1].endswith("s") and file not in _LEAST_FITS:
            needed += _HEADING
        else:
            needed += _CAPITAL / 2 if file in _SUBJECTS else _CAPITAL
    return needed + mention.doubt - _COMPOUND * (len(words) > 1)


def _least_fit(text: str, synset: int) -> float:
    """A phrase or a plural is less often a name than a lone word in the singular."""
    least = _LEAST_FITS.get(int(wordnet().files[synset]), 0)
    return least / 2 if " " in text or text.endswith("s") else least


def _is_specific(mention: Mention, synset: int, prior: float) -> bool:
    """Lone abstract words are qualities ("accuracy") or metaphors ("attacks" on a network)."""
    file = wordnet().files[synset]
    if " " in mention.text or _IS_TANGIBLE[file]:
        return True
    if mention.text[:2].isupper():  # an LLM is a Master of Laws, and much else
        return False
    return not mention.clipped and file not in _QUALITIES and prior >= _USUAL


def may_be_name(text: str, sense: Sense) -> bool:
    """Whether a word's usual sense needs evidence, as that of "jaguar" or "Windows" does."""
    return not text.islower() or int(sense.key.split(":")[1]) in _LEAST_FITS


def has_strangers(sense: Sense, parts: Sequence[Mapping[str, float]]) -> bool:
    """Whether an animal, plant or food is foreign to the terms of any part of a group.

    Documents about pythons and about Python may be one group for that word alone.
    """
    net = wordnet()
    if int(sense.key.split(":")[1]) not in (wn.ANIMAL, wn.PLANT, wn.FOOD) or not parts:
        return False
    lemma = sense.key.partition("%")[0].replace("_", " ")
    found = net.meanings(net.find([lemma] * len(parts)), NOUN)
    found = found.take(np.flatnonzero(found.synsets == net.synset(sense)))
    return bool(_fits(found, [lemma] * len(parts), list(parts)).min() < _FOREIGN)
