"""Which sense a word has in its context."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from conspectus.knowledge.similarity import Bags, extended_glosses
from conspectus.knowledge.thesaurus import Sense, Thesaurus
from conspectus.knowledge.wordnet import NOUN, WordNet, as_form, wordnet
from conspectus.text.words import terms_in

# The log odds of a sense are the sum of these, each times its measure.
_PRIOR = 0.65
_OVERLAP = 18.0
_CLOSENESS = 4.5


class Mention(NamedTuple):
    """A word or phrase whose sense is wanted, if the thesaurus has it."""

    text: str
    context: Mapping[str, float]  # terms, with weights
    doubt: float = 0  # log odds that it is a name, or for another reason not what it seems


def choose_sense(
    candidates: Sequence[Sense], context: Mapping[str, float], language: str = "en"
) -> Sense | None:
    """Of one word's senses, the one that fits these weighted terms; None if none clearly does."""
    if not candidates or candidates[0].source != WordNet.name:
        return _by_definition(candidates, Mention("", context), language)
    lemma = candidates[0].key.partition("%")[0]
    [chosen] = choose_senses(wordnet(), [Mention(lemma, context)], "en")
    return next((sense for sense in candidates if chosen and sense.node == chosen.node), None)


def choose_senses(
    thesaurus: Thesaurus, mentions: Sequence[Mention], language: str
) -> list[Sense | None]:
    """`choose_sense` for many words, with one look-up."""
    if isinstance(thesaurus, WordNet):
        chosen = choose_synsets(mentions) if language == "en" else [None] * len(mentions)
        return [each and thesaurus.sense(*each) for each in chosen]
    found = thesaurus.senses([mention.text for mention in mentions], language)
    return [
        _by_definition(candidates, mention, language)
        for candidates, mention in zip(found, mentions, strict=True)
    ]


def choose_synsets(mentions: Sequence[Mention]) -> list[tuple[int, int] | None]:
    net = wordnet()
    found = net.meanings(net.find([as_form(mention.text) for mention in mentions]), NOUN)
    own = Bags.of_terms([dict.fromkeys(terms_in(mention.text), 1) for mention in mentions])
    contexts = Bags.of_terms([mention.context for mention in mentions])
    contexts = contexts.without(own, np.arange(len(mentions)))
    glosses = extended_glosses(found.synsets, most=4).without(own, found.owners)
    overlaps = glosses.overlaps(contexts, found.owners)
    closeness = np.einsum("ij,ij->i", glosses.directions(), contexts.directions()[found.owners])
    odds = _PRIOR * np.log(found.priors) + _OVERLAP * overlaps + _CLOSENESS * closeness
    chosen = []
    for mention, (start, end) in zip(mentions, pairwise(found.starts.tolist()), strict=True):
        best = start + int(odds[start:end].argmax()) if end > start else -1
        sure = best >= 0 and odds[best] > 1 + mention.doubt
        chosen.append((int(found.synsets[best]), int(found.places[best])) if sure else None)
    return chosen


def _by_definition(candidates: Sequence[Sense], mention: Mention, language: str) -> Sense | None:
    """The user chose the thesaurus for these documents, so only doubt calls for evidence."""
    if len(candidates) < 2 and mention.doubt <= 0:
        return candidates[0] if candidates else None
    described = [
        set(terms_in(" . ".join([*sense.labels, sense.definition]), language))
        for sense in candidates
    ]
    common = set.intersection(*described) if len(described) > 1 else set()
    telling = mention.context.keys() - common - set(terms_in(mention.text, language))
    support = [
        sum(mention.context[term] for term in sorted(terms & telling)) for terms in described
    ]
    if not candidates or (mention.doubt > 0 and not any(support)):
        return None
    return candidates[support.index(max(support))]
