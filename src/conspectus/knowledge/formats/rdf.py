"""SKOS, with SKOS-XL labels, and the named classes of OWL; in Turtle, N-Triples or RDF/XML."""

from collections import defaultdict
from typing import Any

import pyoxigraph
from pyoxigraph import BlankNode, Literal, RdfFormat

from conspectus.knowledge.entries import Content, Entry, Label, Use, language_of, retire, tidied
from conspectus.readers.streams import Source

_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_RDFS = "http://www.w3.org/2000/01/rdf-schema#"
_OWL = "http://www.w3.org/2002/07/owl#"
_SKOS = "http://www.w3.org/2004/02/skos/core#"
_XL = "http://www.w3.org/2008/05/skos-xl#"
_OBO = "http://purl.obolibrary.org/obo/"
_BASE = "file:///thesaurus/"  # of relative IRIs

_ROLES = {
    "type": [f"{_RDF}type"],
    "preferred": [f"{_SKOS}prefLabel", f"{_XL}prefLabel"],
    "name": [f"{_RDFS}label"],
    "other": [
        f"{_SKOS}altLabel",
        f"{_XL}altLabel",
        "http://www.geneontology.org/formats/oboInOwl#hasExactSynonym",
    ],
    "hidden": [f"{_SKOS}hiddenLabel", f"{_XL}hiddenLabel"],
    "form": [f"{_XL}literalForm", f"{_RDF}value"],
    "definition": [f"{_SKOS}definition", f"{_OBO}IAO_0000115"],
    "note": [f"{_SKOS}scopeNote", f"{_RDFS}comment"],
    "broader": [f"{_SKOS}broader"],
    "narrower": [f"{_SKOS}narrower"],
    "superclass": [f"{_RDFS}subClassOf"],
    "obsolete": [f"{_OWL}deprecated"],
    "successor": ["http://purl.org/dc/terms/isReplacedBy", f"{_OBO}IAO_0100001"],
}
_ROLE_OF = {pyoxigraph.NamedNode(iri): role for role, iris in _ROLES.items() for iri in iris}
_LABELS: tuple[tuple[str, int, Use], ...] = (
    ("preferred", 0, "both"),
    ("name", 0, "both"),
    ("other", 1, "both"),
    ("hidden", 2, "match"),
)
_CLASSES = {f"{_OWL}Class", f"{_RDFS}Class"}
_CONTAINERS = {f"{_SKOS}{name}" for name in ("ConceptScheme", "Collection", "OrderedCollection")}

type Facts = dict[str, dict[Any, list[Any]]]  # role, subject: objects


def parse_turtle(source: Source) -> Content:
    return _content(_facts(source.whole_text(), RdfFormat.TURTLE, source))


def parse_xml(source: Source) -> Content:
    """The XML goes through the guarded parser first, so the RDF parser meets no entity."""
    from lxml import etree

    from conspectus.readers.safe_xml import root_of

    root = root_of(source.whole(), source)
    if root.tag != f"{{{_RDF}}}RDF" and _RDF not in root.nsmap.values():
        raise source.malformed("is XML, but neither RDF nor WN-LMF", "Export it as SKOS")
    data = etree.tostring(root, encoding="utf-8")
    del root
    return _content(_facts(data, RdfFormat.RDF_XML, source))


def _facts(data: str | bytes, format: RdfFormat, source: Source) -> Facts:
    facts: Facts = {role: defaultdict(list) for role in _ROLES}
    try:
        # Leniently, since published thesauri have IRIs with spaces in them.
        for quad in pyoxigraph.parse(data, format, base_iri=_BASE, lenient=True):
            if role := _ROLE_OF.get(quad.predicate):
                facts[role][quad.subject].append(quad.object)
    except SyntaxError as error:
        raise source.malformed(f"is not valid {format.name}: {error.msg[:200]}") from error
    return facts


def _content(facts: Facts) -> Content:
    def typed(kinds: set[str]) -> dict[Any, None]:
        types = facts["type"].items()
        return {one: None for one, held in types if any(_value(kind) in kinds for kind in held)}

    classes, containers = typed(_CLASSES), typed(_CONTAINERS)
    labelled = {one: None for one in facts["preferred"] if one not in containers}
    classes_only = classes and labelled.keys() <= classes.keys()
    is_owl = classes_only and not (labelled and (facts["broader"] or facts["narrower"]))
    subjects = classes if is_owl else labelled | typed({f"{_SKOS}Concept"})
    entries = {one: _entry(one, number, facts) for number, one in enumerate(subjects)}
    for one, entry in entries.items():
        above = facts["superclass" if is_owl else "broader"].get(one, ())
        entry.parents += [entries[parent].id for parent in above if parent in entries]
        for child in facts["narrower"].get(one, ()):
            if child in entries and not is_owl:
                entries[child].parents.append(entry.id)
    for one, flags in facts["obsolete"].items():
        if one in entries and _value(flags[0]) in ("true", "1"):
            successors = facts["successor"].get(one, ())
            retire(entries[one], [entries[other] for other in successors if other in entries])
    return tidied("is-a" if is_owl else "broader", entries.values())


def _entry(subject: Any, number: int, facts: Facts) -> Entry:
    anonymous = isinstance(subject, BlankNode)  # its own name changes with every parse
    entry = Entry(str(number) if anonymous else subject.value.removeprefix(_BASE).lstrip("#"))
    for role, rank, use in _LABELS:
        for text in _literals(facts, role, subject):
            entry.labels.append(Label(text.value, rank, language_of(text.language), use))
    for role in ("definition", "note"):
        for text in _literals(facts, role, subject):
            entry.definitions.setdefault(language_of(text.language), " ".join(text.value.split()))
    return entry


def _literals(facts: Facts, role: str, subject: Any) -> list[Literal]:
    """The texts, be they given in place or by way of another resource."""
    return [
        text
        for value in facts[role].get(subject, ())
        for text in ([value] if isinstance(value, Literal) else facts["form"].get(value, ()))
        if isinstance(text, Literal)
    ]


def _value(term: Any) -> str:
    return getattr(term, "value", "")  # a quoted triple has none
