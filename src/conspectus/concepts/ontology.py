"""Each concept's place among the senses of the thesauri, and the hierarchy above those places."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

import numpy as np

from conspectus.concepts.flattening import climb, flatten
from conspectus.concepts.heads import head_phrases
from conspectus.knowledge.disambiguation import Mention, choose_senses
from conspectus.knowledge.thesaurus import Sense, Thesaurus
from conspectus.knowledge.wordnet import NOUN, WordNet, as_form, wordnet
from conspectus.result import Node
from conspectus.text.words import stems, terms_in

_LEVELS = 40  # above a concept; real hierarchies end sooner
_REMOTE_LEVELS = 2
_REMOTE_PARENTS = 4  # of one page, which can be in dozens of categories
_FREQUENT = 10  # of each concept's terms
_QUERY_DOUBT = 1.5

# WordNet's nodes of this depth or less say nothing ("entity", "abstraction", "object"), nor do these.
_TOP_DEPTH = 2
_ABSTRACT = """
    whole:2 living_thing:1 organism:1 artifact:1 instrumentality:3 cognition:1 event:1 act:2
    state:2 content:5
"""


@dataclass(frozen=True, slots=True)
class Evidence:
    """What is known of a concept."""

    label: str
    terms: Mapping[str, float]  # its most distinctive stems with their weights, best first
    sense: Sense | None = None  # where the method has chosen it already
    parent: int | None = None  # the position of the concept that it is a subtopic of


@dataclass(frozen=True, slots=True)
class Ontology:
    nodes: list[Node]  # a node comes after its parents
    senses: list[Sense | None]  # of each concept; its `node` is the id of one of the nodes


def build_ontology(
    evidence: Sequence[Evidence], thesauri: Sequence[Thesaurus], language: str, query: str | None
) -> Ontology:
    """Place each concept in the first thesaurus that knows it, and join the paths above them."""
    senses = [concept.sense for concept in evidence]
    for thesaurus in thesauri:
        waiting = [number for number, sense in enumerate(senses) if sense is None]
        found = _place([evidence[number] for number in waiting], thesaurus, language, query)
        for number, sense in zip(waiting, found, strict=True):
            senses[number] = sense

    frequent = {term for concept in evidence for term in islice(concept.terms, _FREQUENT)}
    nodes: dict[str, Node] = {}
    for thesaurus in thesauri:
        placed = {
            sense.node: sense
            for sense in reversed(senses)
            if sense and sense.source == thesaurus.name and sense.node not in nodes
        }
        if placed:
            for node in _hierarchy(list(placed.values())[::-1], thesaurus, language, frequent):
                nodes.setdefault(node.id, node)
    return Ontology(
        list(nodes.values()), [sense if sense and sense.node in nodes else None for sense in senses]
    )


def _place(
    concepts: Sequence[Evidence], thesaurus: Thesaurus, language: str, query: str | None
) -> list[Sense | None]:
    if not concepts or (isinstance(thesaurus, WordNet) and language != "en"):
        return [None] * len(concepts)
    asked = set(terms_in(query or "", language))
    phrases = [head_phrases(concept.label, language) for concept in concepts]
    if isinstance(thesaurus, WordNet):
        rows = iter(thesaurus.find([as_form(text) for each in phrases for text in each]).tolist())
        phrases = [[text for text in each if next(rows) >= 0][:1] for each in phrases]
    mentions = [
        Mention(text, concept.terms, _QUERY_DOUBT * (set(terms_in(text, language)) <= asked))
        for concept, each in zip(concepts, phrases, strict=True)
        for text in each
    ]
    chosen = iter(choose_senses(thesaurus, mentions, language))
    return [next(filter(None, list(islice(chosen, len(each)))), None) for each in phrases]


def _hierarchy(
    placed: list[Sense], thesaurus: Thesaurus, language: str, frequent: set[str]
) -> list[Node]:
    if isinstance(thesaurus, WordNet):
        return _wordnet_hierarchy(placed, thesaurus, frequent)
    known = {sense.node: sense for sense in placed}
    most, levels = (_REMOTE_PARENTS, _REMOTE_LEVELS) if thesaurus.remote else (None, _LEVELS)

    def parents(node: str) -> list[str]:
        found = thesaurus.parents(known[node], language)[:most]
        return [known.setdefault(sense.node, sense).node for sense in found]

    starts = list(known)
    graph = climb(starts, parents, levels)
    named = _named({node: known[node].labels[0] for node in graph}, frequent, language)
    return _nodes(flatten(graph, starts, named), known, thesaurus)


def _wordnet_hierarchy(placed: list[Sense], net: WordNet, frequent: set[str]) -> list[Node]:
    """Walks by numbers, and reads the definitions of only the few nodes that are kept."""
    known = dict(zip(net.synsets(placed), placed, strict=True))
    abstract = _abstract_synsets()

    def parents(synset: int) -> list[int]:
        return [above for above in net.hypernyms(synset) if above not in abstract]

    graph = climb(known, parents, _LEVELS)
    named = _named({synset: net.lemmas(synset)[0] for synset in graph}, frequent, "en")
    flat = flatten(graph, known, named)
    return _nodes(flat, {key: known.get(key) or net.sense(key) for key in flat}, net)


def _named[Key](labels: dict[Key, str], frequent: set[str], language: str) -> set[Key]:
    terms = stems([" ".join(label.split()) for label in labels.values()], language)
    return {key for key, term in zip(labels, terms, strict=True) if term in frequent}


def _nodes[Key](
    graph: dict[Key, list[Key]], senses: dict[Key, Sense], thesaurus: Thesaurus
) -> list[Node]:
    nodes = []
    for key, parents in graph.items():
        sense, above = senses[key], tuple(senses[parent].node for parent in parents)
        label = sense.labels[0]
        if isinstance(thesaurus, WordNet):  # the documents' word, not "motion picture" for "film"
            lemma = sense.key.partition("%")[0].replace("_", " ")
            label = next(each for each in sense.labels if each.lower() == lemma)
        others = tuple(each for each in sense.labels if each != label)
        nodes.append(
            Node(
                sense.node, label, sense.definition, sense.source, above, thesaurus.relation, others
            )
        )
    return nodes


@cache
def _abstract_synsets() -> frozenset[int]:
    net = wordnet()
    lemmas, numbers = zip(*(entry.split(":") for entry in _ABSTRACT.split()), strict=True)
    found = net.meanings(net.find(list(map(as_form, lemmas))), NOUN)
    listed = found.synsets[found.starts[:-1] + np.array(numbers, int) - 1]
    return frozenset(
        [*np.flatnonzero(net.depths[: len(net)] <= _TOP_DEPTH).tolist(), *listed.tolist()]
    )
