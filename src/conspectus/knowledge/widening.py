"""A concept's synonyms and hyponyms, among the frequent phrases of a corpus."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from conspectus.arrays import Ints
from conspectus.knowledge.disambiguation import choose_senses
from conspectus.knowledge.relations import MOST_REMOTE
from conspectus.knowledge.support import Mention, may_be_name
from conspectus.knowledge.thesaurus import Sense, Thesaurus
from conspectus.knowledge.wordnet import NOUN, WordNet, as_form
from conspectus.text.phrases import Phrases

_LEVELS = 5
_MOST_HYPONYMS = 12  # of one concept
_USUAL = 0.5  # a word is a hyponym only in the sense that it usually has


class Widening(NamedTuple):
    sense: Sense | None
    synonyms: list[int]  # phrases
    hyponyms: dict[int, Sense]


def widen(
    mentions: Sequence[Mention],
    phrases: Phrases,
    frequent: Ints,
    thesauri: Sequence[Thesaurus],
    query: str | None,
    agrees: Callable[[int, int], bool],
) -> list[Widening]:
    """Each mention is widened by the first thesaurus that has a sense to fit its context.

    `agrees(mention, phrase)` says whether the phrase's documents have that context too. It is asked
    of words such as "jaguar", which may be the name of something else.
    """
    language = phrases.corpus.language
    widenings = [Widening(None, [], {})] * len(mentions)
    texts = phrases.examples_written(frequent)
    for thesaurus in thesauri:
        senses = {
            number: sense
            for number, sense in enumerate(choose_senses(thesaurus, mentions, language, query))
            if sense and widenings[number].sense is None
        }
        if not senses:
            continue
        places, key_of, parents, sense_of = _hierarchy(thesaurus, texts, language)
        levels = 1 if thesaurus.remote else _LEVELS  # a second would cost hundreds of requests
        lineages = {place: _ancestors(place, parents, levels) for place in set(places.values())}
        for number, sense in senses.items():
            key = key_of(sense)
            related = {
                text: place
                for text, place in places.items()
                if place == key or key in lineages[place]
                if not (
                    isinstance(thesaurus, WordNet) and may_be_name(texts[text], sense_of(place))
                )
                or agrees(number, int(frequent[text]))
            }
            same = [int(frequent[text]) for text, place in related.items() if place == key]
            below = {place: text for text, place in reversed(related.items()) if place != key}
            best = sorted((text, place) for place, text in below.items())[:_MOST_HYPONYMS]
            hyponyms = {int(frequent[text]): sense_of(place) for text, place in best}
            widenings[number] = Widening(sense, same, hyponyms)
    return widenings


class _Hierarchy[Place](NamedTuple):
    places: dict[int, Place]  # of the texts that it knows
    place_of: Callable[[Sense], Place]
    parents: Callable[[Place], Iterable[Place]]
    sense_of: Callable[[Place], Sense]


def _hierarchy(thesaurus: Thesaurus, texts: list[str], language: str) -> _Hierarchy[Any]:
    if isinstance(thesaurus, WordNet):  # it knows how usual a sense is, and numbers its synsets
        found = thesaurus.meanings(thesaurus.find(list(map(as_form, texts))))
        usual = np.flatnonzero((found.priors > _USUAL) & (thesaurus.parts[found.synsets] == NOUN))
        synsets = dict(
            zip(found.owners[usual].tolist(), found.synsets[usual].tolist(), strict=True)
        )
        return _Hierarchy(synsets, thesaurus.synset, cache(thesaurus.hypernyms), thesaurus.sense)
    known: dict[str, Sense] = {}

    def node(sense: Sense) -> str:
        return known.setdefault(sense.node, sense).node

    asked = texts[:MOST_REMOTE] if thesaurus.remote else texts
    answers = enumerate(thesaurus.senses(asked, language))
    return _Hierarchy(
        {text: node(senses[0]) for text, senses in answers if senses},
        node,
        cache(lambda place: list(map(node, thesaurus.parents(known[place], language)))),
        known.__getitem__,
    )


def _ancestors[Place](
    place: Place, parents: Callable[[Place], Iterable[Place]], levels: int
) -> set[Place]:
    found, level = set[Place](), {place}
    for _ in range(levels):
        level = {parent for each in level for parent in parents(each)} - found
        found |= level
    return found - {place}
