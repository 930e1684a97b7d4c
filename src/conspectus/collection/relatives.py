"""Other words for what a query names: its synonyms and narrower terms in the thesauri."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from conspectus.collection.bm25 import key_of
from conspectus.collection.index import Index
from conspectus.collection.query import (
    KIND,
    NARROWER,
    SYNONYM,
    Query,
    Relative,
    Word,
    spans_of,
    words_of,
)
from conspectus.collection.synsets import InWordNet
from conspectus.errors import ConspectusError, warn
from conspectus.knowledge.thesaurus import Sense, Thesaurus
from conspectus.text.words import join_words, terms_in

# What a relative counts for, where the query's own word counts 1. The user chose these thesauri
# for these texts, so they count for more than WordNet. In a long query they count for less: its
# words are seldom all meant as the thesaurus's terms.
_OWN_SYNONYM, _OWN_NARROWER, _PER_LEVEL = 0.9, 0.5, 0.85

_MOST_WORDS = 40  # of a query, that are looked up
_LONGEST_NAME = 6  # words
_SHORT_QUERY = 3  # terms; in a longer one, narrower terms are mostly noise
_LEVELS = 6
_MOST_NARROWER = 300  # senses below one


def relatives_of(
    query: Query, index: Index, thesauri: Sequence[Thesaurus], language: str
) -> list[Relative]:
    """The weightiest first. A word that a thesaurus of the user's knows is left to it."""
    words = query.words[:_MOST_WORDS]
    found: list[Relative] = []
    taken: set[int] = set()
    for thesaurus in thesauri:
        try:
            found += _in_thesaurus(thesaurus, words, taken, language)
        except ConspectusError as error:
            if not thesaurus.remote:
                raise
            warn(f"The search went on without {thesaurus.name}. {error}")
    if language == "en":
        found += index.kept(InWordNet).relatives(words, taken)
    own = set(query.terms)
    kept: dict[str, Relative] = {}
    for relative in sorted(found, key=lambda relative: -relative.weight):
        if relative.key not in own:
            kept.setdefault(relative.key, relative)
    return list(kept.values())


def _in_thesaurus(
    thesaurus: Thesaurus, words: Sequence[Word], taken: set[int], language: str
) -> Iterator[Relative]:
    spans = spans_of(words, _LONGEST_NAME, taken)
    names = [join_words([words[at].written for at in span]) for span in spans]
    brevity = min(_SHORT_QUERY / max(sum(not word.stop for word in words), 1), 1)
    for span, senses in zip(spans, thesaurus.senses(names, language), strict=True):
        if not senses or not taken.isdisjoint(span):
            continue
        taken.update(span)
        source = words[span.start : span.stop]
        sense = _fitting(senses, {word.term for word in words} - {w.term for w in source}, language)
        labels = [(label, _OWN_SYNONYM * brevity**0.5, SYNONYM) for label in sense.labels]
        levels = _LEVELS if brevity == 1 and not thesaurus.remote else 1  # each sense is a request
        relation = KIND if thesaurus.relation == "is-a" else NARROWER
        for level, below in islice(_below(thesaurus, sense, levels, language), _MOST_NARROWER):
            weight = _OWN_NARROWER * _PER_LEVEL**level * brevity**2
            labels += [(label, weight, relation) for label in below.labels]
        yield from _present(labels, source, language)


def _fitting(senses: Sequence[Sense], context: set[str], language: str) -> Sense:
    """The first of those whose labels and definition have most of the query's other words."""

    def support(sense: Sense) -> int:
        return len(context & set(terms_in(" . ".join([*sense.labels, sense.definition]), language)))

    return max(senses, key=support) if len(senses) > 1 else senses[0]


def _below(
    thesaurus: Thesaurus, sense: Sense, levels: int, language: str
) -> Iterator[tuple[int, Sense]]:
    seen, waiting = {sense.node}, [(0, sense)]
    for level, parent in waiting:
        for child in thesaurus.children(parent, language) if level < levels else ():
            if child.node not in seen:
                seen.add(child.node)
                waiting.append((level + 1, child))
                yield level, child


def _present(
    labels: Iterable[tuple[str, float, str]], source: Sequence[Word], language: str
) -> Iterator[Relative]:
    own = {word.term for word in source if not word.stop}
    for label, weight, relation in labels:
        words = words_of(label, language)
        if own <= {word.term for word in words}:  # it is found anyway, and must not count twice
            continue
        if len(words) > 1:
            yield Relative(key_of(word.term for word in words), weight, relation, source)
        elif words and not words[0].stop:
            yield Relative(words[0].term, weight, relation, source)
