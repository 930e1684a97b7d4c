"""Each concept's place among the senses of the thesauri, and the hierarchy above those places."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from conspectus.concepts.flattening import Graph, climb, flatten, restrict
from conspectus.concepts.heads import head_phrases
from conspectus.knowledge.categories import categories
from conspectus.knowledge.disambiguation import Mention, choose_senses
from conspectus.knowledge.similarity import ancestors
from conspectus.knowledge.support import has_strangers, may_be_name
from conspectus.knowledge.thesaurus import Sense, Thesaurus
from conspectus.knowledge.wordnet import NOUN, WordNet, as_form, wordnet
from conspectus.result import Node
from conspectus.text.words import stems

_LEVELS = 40  # above a concept; real hierarchies end sooner
_REMOTE_LEVELS = 2
_REMOTE_PARENTS = 4  # of one page, which can be in dozens of categories
_FREQUENT = 10  # of each concept's terms
_INHERITED = 0.5  # the weight of a concept's terms among those of its subtopics
_OWN_TERMS, _INHERITED_TERMS = 20, 12
_QUERY_DOUBT = 0.3  # a query is in all its results, whatever they mean by it
_NAME_DOUBT = 0.15  # "Scorpion King" is no king
_TOP_DEPTH = 5  # WordNet's nodes of this depth or less say little, unless they are categories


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
    senses: list[Sense | None] = [None] * len(evidence)
    concepts = [
        Evidence(each.label, _context(each, evidence), each.sense, each.parent) for each in evidence
    ]
    for thesaurus in thesauri:
        for number, concept in enumerate(concepts):
            if senses[number] is None and _is_settled(concept, thesaurus):
                senses[number] = concept.sense
        waiting = [number for number, sense in enumerate(senses) if sense is None]
        found = _place([concepts[number] for number in waiting], thesaurus, language, query)
        for number, sense in zip(waiting, found, strict=True):
            senses[number] = sense

    for number, sense in enumerate(senses):
        if sense and sense.source == WordNet.name and _is_mixed(number, sense, evidence):
            senses[number] = None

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


def _context(concept: Evidence, evidence: Sequence[Evidence]) -> Mapping[str, float]:
    """A subtopic's terms set it apart from its parent, so they leave out its subject.

    A hyponym is a subtopic for its word alone, so its parent is no evidence for it.
    """
    if concept.sense or concept.parent is None or not (inherited := evidence[concept.parent].terms):
        return concept.terms
    scale = _INHERITED * max(concept.terms.values(), default=1) / max(inherited.values())
    own = dict(islice(concept.terms.items(), _OWN_TERMS))
    above = islice(inherited.items(), _INHERITED_TERMS)
    return own | {term: scale * weight for term, weight in above if term not in own}


def _is_mixed(number: int, sense: Sense, evidence: Sequence[Evidence]) -> bool:
    """Whether a subtopic uses the concept's one word, "python", for something else."""
    label = evidence[number].label
    if " " in label or label.endswith("s"):
        return False
    parts = [each.terms for each in evidence if each.parent == number and not each.sense]
    return has_strangers(sense, parts)


def _is_settled(concept: Evidence, thesaurus: Thesaurus) -> bool:
    """The method's sense stands, unless the label may be a name that WordNet lacks."""
    if concept.sense is None or concept.sense.source != thesaurus.name:
        return False
    return not (isinstance(thesaurus, WordNet) and may_be_name(concept.label, concept.sense))


def _place(
    concepts: Sequence[Evidence], thesaurus: Thesaurus, language: str, query: str | None
) -> list[Sense | None]:
    if not concepts or (isinstance(thesaurus, WordNet) and language != "en"):
        return [None] * len(concepts)
    phrases = [head_phrases(concept.label, language) for concept in concepts]
    if language == "en":
        phrases = _down_to_a_noun(phrases, only=isinstance(thesaurus, WordNet))
    asked = {word.removesuffix("s") for word in as_form(query or "").split()}
    mentions = [
        _mention(text, concept, asked)
        for concept, each in zip(concepts, phrases, strict=True)
        for text in each
    ]
    chosen = iter(choose_senses(thesaurus, mentions, language, query))
    return [next(filter(None, list(islice(chosen, len(each)))), None) for each in phrases]


def _down_to_a_noun(phrases: list[list[str]], *, only: bool) -> list[list[str]]:
    """Each list up to the first phrase that WordNet knows, or only that: a hot dog is no dog."""
    net = wordnet()
    rows = iter(net.find([as_form(text) for each in phrases for text in each]).tolist())
    kept = []
    for each in phrases:
        known = [place for place in range(len(each)) if next(rows) >= 0]
        if only:
            kept.append([each[place] for place in known[:1]])
        elif known and not _is_kind_of_head(each[known[0]]):
            kept.append(each[: known[0] + 1])
        else:
            kept.append(each)
    return kept


def _is_kind_of_head(phrase: str) -> bool:
    """Whether WordNet has it under its last word, as it has "sports car" under "car"."""
    net, form = wordnet(), as_form(phrase)
    found = net.meanings(net.find([form, form.rpartition(" ")[2]]), NOUN)
    above = set().union(*map(ancestors, found.synsets[found.owners == 0].tolist()))
    return not above or not above.isdisjoint(found.synsets[found.owners == 1].tolist())


def _mention(text: str, concept: Evidence, asked: set[str]) -> Mention:
    clipped = text != concept.label
    doubt = _QUERY_DOUBT * asked.issuperset(
        word.removesuffix("s") for word in as_form(text).split()
    )
    if clipped and text.istitle() and not text.endswith("s") and text.isascii():
        doubt += _NAME_DOUBT
    return Mention(text, concept.terms, doubt, clipped)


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
    listed = categories()
    graph = climb(known, listed.parents, _LEVELS)
    covered: set[int] = set()
    for synset, parents in graph.items():
        if synset in listed.places or not covered.isdisjoint(parents):
            covered.add(synset)
    named = _named_synsets(sorted(covered - known.keys()), frequent)
    # What no category covers is explained by its own parent, if that says anything.
    explaining = (
        parent
        for synset in known.keys() - covered
        for parent in graph[synset][:1]
        if net.depths[parent] > _TOP_DEPTH and net.lemmas(parent)[0] not in listed.vague
    )
    shown = {*known, *named, *explaining, *(covered & listed.places.keys())}
    flat = flatten(restrict(graph, shown), known, named)
    senses = {key: known.get(key) or net.sense(key, listed.places.get(key, 0)) for key in flat}
    return _nodes(flat, senses, net)


def _named_synsets(synsets: list[int], frequent: set[str]) -> set[int]:
    """Categories, and single words in their first sense: "United" says nothing of army units."""
    net, listed = wordnet(), categories()
    labels = {each: net.lemmas(each)[listed.places.get(each, 0)] for each in synsets}
    named = _named(labels, frequent, "en")
    others = [each for each in sorted(named - listed.places.keys()) if labels[each].isalpha()]
    named &= listed.places.keys()
    if others := [each for each in others if labels[each] not in listed.vague]:
        found = net.meanings(net.find([labels[each].lower() for each in others]), NOUN)
        named.update(set(others).intersection(found.synsets[found.starts[:-1]].tolist()))
    return named


def _named[Key](labels: dict[Key, str], frequent: set[str], language: str) -> set[Key]:
    """Those whose words are all frequent terms."""
    words = [label.split() for label in labels.values()]
    terms = iter(stems([word for each in words for word in each], language))
    return {
        key
        for key, each in zip(labels, words, strict=True)
        if frequent.issuperset(list(islice(terms, len(each))))
    }


def _nodes[Key](graph: Graph[Key], senses: dict[Key, Sense], thesaurus: Thesaurus) -> list[Node]:
    nodes = []
    for key, parents in graph.items():
        sense, above = senses[key], tuple(senses[parent].node for parent in parents)
        label = _own_word(sense) if isinstance(thesaurus, WordNet) else sense.labels[0]
        others = tuple(each for each in sense.labels if each != label)
        nodes.append(
            Node(
                sense.node, label, sense.definition, sense.source, above, thesaurus.relation, others
            )
        )
    return nodes


def _own_word(sense: Sense) -> str:
    """The documents' "film", not "movie"; but "big cat" for their "cat", and "lens" for "lense"."""
    lemma, first = sense.key.partition("%")[0].replace("_", " "), sense.labels[0]
    if first.endswith(f" {lemma}") or lemma == f"{first}e":
        return first
    return next(label for label in sense.labels if label.lower() == lemma)
