import json
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdflib import DCTERMS, FOAF, OWL, RDF, RDFS, SKOS, Graph
from writers.made import jaguars, made, written

from conspectus import read_thesaurus
from conspectus.documents import Document
from conspectus.result import Node, Outline

SYNTAX = {"skos": "turtle", "owl": "xml"}


def graph(result, format):
    return Graph().parse(data=written(result, format), format=SYNTAX[format])


def links(loaded, predicate, *labels):
    def name(subject):
        return next(str(text) for label in labels for text in loaded.objects(subject, label))

    return {(name(one), name(other)) for one, other in loaded.subject_objects(predicate)}


def all_of(text):
    return made(
        [Document(id=text, title=text, url=f"http://{text}")],
        outlines=[Outline(id="c1", label=text, synonyms=(text,), node=f"t:{text}")],
        ontology=[Node(f"t:{text}", text, text, text, ())],
        query=text,
    )


def test_skos_holds_the_ontology_the_concepts_and_their_documents():
    loaded = graph(jaguars(), "skos")
    assert links(loaded, SKOS.broader, SKOS.prefLabel) == {
        ("big cat", "animal"),
        ("predator", "animal"),
        ("Car", "Transport"),
        ("Big cats", "big cat"),
        ("Cars", "Car"),
        ("Hunting", "predator"),
        ("Hunting", "Big cats"),
    }
    subjects = links(loaded, DCTERMS.subject, SKOS.prefLabel, DCTERMS.title)
    assert len(subjects) == 7
    assert ("The jaguar & its jungle", "Big cats") in subjects
    assert len(set(loaded.subjects(RDF.type, FOAF.Document))) == 5


def test_owl_has_subclasses_only_for_is_a_links():
    loaded = graph(jaguars(), "owl")
    assert links(loaded, RDFS.subClassOf, RDFS.label) == {
        ("big cat", "animal"),
        ("predator", "animal"),
    }
    classes = loaded.subjects(RDF.type, OWL.Class)
    labels = {str(label) for name in classes for label in loaded.objects(name, RDFS.label)}
    assert labels == {"animal", "big cat", "predator"}
    subjects = links(loaded, DCTERMS.subject, RDFS.label, DCTERMS.title)
    assert {("Jaguars hunt at night", "Big cats"), ("Big cats", "big cat")} <= subjects


@pytest.mark.parametrize("format", SYNTAX)
@given(text=st.text(st.characters()) | st.sampled_from(['a"b\\', "<x> & ]]>", "%zz#a#b", "a."]))
def test_any_text_gives_rdf_that_loads(format, text):
    assert len(set(graph(all_of(text), format).subjects(RDF.type, FOAF.Document))) == 1


@pytest.mark.parametrize("format", SYNTAX)
def test_an_export_serves_as_a_thesaurus(format, tmp_path):
    (tmp_path / "export").write_bytes(written(jaguars(), format))
    assert read_thesaurus(tmp_path / "export").broader("predators") == ["animal"]


def test_dot_draws_each_kind_of_link_differently():
    text = written(jaguars(), "dot").decode()
    assert "n1 -> n2 [arrowtail=empty]" in text
    assert "n4 -> n5 [arrowtail=vee, style=dashed]" in text
    assert r'c1 [label="Big cats\n3 documents"' in text


@pytest.mark.servers
def test_graphviz_shows_labels_as_they_are():
    label = r'a "b" \N &lt; <c> \\'
    command = [shutil.which("dot") or "dot", "-Tjson"]
    drawn = subprocess.run(command, input=written(all_of(label), "dot"), capture_output=True)
    objects = json.loads(drawn.stdout)["objects"]
    texts = [step["text"] for item in objects for step in item["_ldraw_"] if "text" in step]
    assert texts == [label, label, "1 document"]


def test_markdown_has_concepts_links_counts_and_the_ontology():
    lines = written(jaguars(), "markdown", "year").decode().splitlines()
    assert {
        "## Big cats (3)",
        "### Hunting (2)",
        "- [Jaguars hunt at night](https://example.org/0)",
        "## Other (1)",
        "| Concept | 2019 | 2020 | 2021 | (none) |",
        "| Cars | 1 | 0 | 1 | 0 |",
        "  - big cat (3) ← **Big cats**",
    } <= set(lines)


def test_markdown_keeps_the_users_text_as_text():
    documents = [
        Document(title="1. ![x](y) <video> *a* | b", url="javascript:alert(1)"),
        Document(title="- b", url="https://example.org/a (b)"),
    ]
    lines = written(made(documents), "markdown").decode().splitlines()
    assert r"- 1\. !\[x\](y) \<video\> \*a\* \| b" in lines
    assert r"- [\- b](https://example.org/a%20%28b%29)" in lines
