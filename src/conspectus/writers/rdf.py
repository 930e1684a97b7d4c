"""The ontology with its concepts and documents, as SKOS or as OWL."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, pairwise
from typing import BinaryIO
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from conspectus.result import Node, Result
from conspectus.text.cleaning import plain
from conspectus.writers.shape import headline
from conspectus.writers.values import one_line, web_address

_VOCABULARIES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "dcterms": "http://purl.org/dc/terms/",
    "foaf": "http://xmlns.com/foaf/0.1/",
}
_NODES = "urn:conspectus:node:"  # a sense is the same in every overview
# In OWL these say nothing that a reasoner would act on.
_ANNOTATIONS = """skos:altLabel skos:broader skos:definition dcterms:identifier dcterms:source
    dcterms:subject dcterms:title foaf:page""".split()  # noqa: SIM905

type Triples = Iterator[Triple]


def write_skos(result: Result, stream: BinaryIO, by: str | None = None) -> None:
    graph = _Graph(result)
    graph.write(chain(graph.skos(), graph.documents()), stream, RdfFormat.TURTLE)


def write_owl(result: Result, stream: BinaryIO, by: str | None = None) -> None:
    graph = _Graph(result)
    graph.write(chain(graph.owl(), graph.documents()), stream, RdfFormat.RDF_XML)


@cache
def _term(name: str) -> NamedNode:
    prefix, _, local = name.partition(":")
    return NamedNode(_VOCABULARIES[prefix] + local)


def _say(subject: NamedNode, predicate: str, value: NamedNode | Literal | str) -> Triple:
    return Triple(subject, _term(predicate), _term(value) if isinstance(value, str) else value)


def _named(base: str, id: str) -> NamedNode:
    if not (id.isascii() and id.isalnum()):
        id = quote(id, safe=":/", errors="surrogatepass")
    if id.endswith("."):  # rdflib cannot read that in a prefixed name
        id = f"{id[:-1]}%2E"
    return NamedNode(base + id)


def _address(url: str | None) -> NamedNode | None:
    with suppress(ValueError):
        return NamedNode(address) if (address := web_address(url)) else None
    return None


class _Graph:
    def __init__(self, result: Result) -> None:
        self.result = result
        # Concept c1 of one overview is not c1 of another, even when both are loaded together.
        content = "\n".join(chain((outline.label for outline in result.outlines), result.ids))
        digest = hashlib.sha256(content.encode(errors="replace")).hexdigest()[:16]
        self.name = NamedNode(f"urn:conspectus:{digest}")
        self.bases = {kind: f"{self.name.value}:{kind}:" for kind in ("concept", "document")}
        self.concepts = [_named(self.bases["concept"], outline.id) for outline in result.outlines]

    def write(self, triples: Triples, stream: BinaryIO, format: RdfFormat) -> None:
        own = self.bases | {"node": _NODES} if format == RdfFormat.TURTLE else {}
        serialize(triples, stream, format, prefixes=_VOCABULARIES | own)

    def skos(self) -> Triples:
        yield _say(self.name, "rdf:type", "skos:ConceptScheme")
        yield _say(self.name, "dcterms:title", Literal(headline(self.result), language="en"))
        for node in self.result.ontology:
            name = _named(_NODES, node.id)
            yield from self._in_scheme(name, [_named(_NODES, parent) for parent in node.parents])
            yield from self._described(name, node, "skos:prefLabel")
            if node.id.startswith("http") and (original := _address(node.id)):
                yield _say(name, "skos:exactMatch", original)
        for name, outline in zip(self.concepts, self.result.outlines, strict=True):
            above = [(_NODES, outline.node), (self.bases["concept"], outline.parent)]
            yield from self._in_scheme(name, [_named(base, id) for base, id in above if id])
            yield from self._labels(name, "skos:prefLabel", outline.label, outline.synonyms)

    def owl(self) -> Triples:
        """Only is-a links make classes; a topic or a document is no instance of its subject."""
        yield _say(self.name, "rdf:type", "owl:Ontology")
        yield _say(self.name, "dcterms:title", Literal(headline(self.result), language="en"))
        for name in _ANNOTATIONS:
            yield _say(_term(name), "rdf:type", "owl:AnnotationProperty")
        for name in ("skos:Concept", "foaf:Document"):
            yield _say(_term(name), "rdf:type", "owl:Class")
        kinds = [node for node in self.result.ontology if node.relation == "is-a"]
        classes = {id: _named(_NODES, id) for node in kinds for id in (node.id, *node.parents)}
        for node in self.result.ontology:
            if subject := classes.get(node.id):
                yield _say(subject, "rdf:type", "owl:Class")
                yield from self._described(subject, node, "rdfs:label")
                for parent in node.parents if node.relation == "is-a" else ():
                    yield _say(subject, "rdfs:subClassOf", classes[parent])
        for topic, outline in zip(self.concepts, self.result.outlines, strict=True):
            yield _say(topic, "rdf:type", "skos:Concept")
            yield from self._labels(topic, "rdfs:label", outline.label, outline.synonyms)
            if outline.parent:
                yield _say(topic, "skos:broader", _named(self.bases["concept"], outline.parent))
            if outline.node in classes:
                yield _say(topic, "dcterms:subject", classes[outline.node])

    def documents(self) -> Triples:
        result = self.result
        entries = [self.concepts[concept] for concept in result.memberships.concepts.tolist()]
        spans = pairwise(result.memberships.starts.tolist())
        for id, document, (start, end) in zip(result.ids, result.documents, spans, strict=True):
            name = _named(self.bases["document"], id)
            yield _say(name, "rdf:type", "foaf:Document")
            yield _say(name, "dcterms:identifier", Literal(one_line(id)))
            if title := one_line(plain(document.title)):
                yield _say(name, "dcterms:title", Literal(title))
            if document.url and (page := _address(document.url)):
                yield _say(name, "foaf:page", page)
            for concept in entries[start:end]:
                yield _say(name, "dcterms:subject", concept)

    def _in_scheme(self, name: NamedNode, parents: Sequence[NamedNode]) -> Triples:
        yield _say(name, "rdf:type", "skos:Concept")
        yield _say(name, "skos:inScheme", self.name)
        for parent in parents:
            yield _say(name, "skos:broader", parent)
        if not parents:
            yield _say(name, "skos:topConceptOf", self.name)

    def _described(self, name: NamedNode, node: Node, predicate: str) -> Triples:
        yield from self._labels(name, predicate, node.label, node.synonyms)
        if node.definition:
            yield _say(name, "skos:definition", self._text(node.definition))
        yield _say(name, "dcterms:identifier", Literal(one_line(node.id)))
        yield _say(name, "dcterms:source", Literal(one_line(node.source)))

    def _labels(self, name: NamedNode, predicate: str, label: str, more: Iterable[str]) -> Triples:
        first, *others = dict.fromkeys(map(self._text, [label, *more]))
        yield _say(name, predicate, first)
        for other in others:
            yield _say(name, "skos:altLabel", other)

    def _text(self, text: str) -> Literal:
        return Literal(one_line(text), language=self.result.language)
