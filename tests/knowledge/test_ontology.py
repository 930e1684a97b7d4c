import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import conspectus
from conspectus.concepts.flattening import climb, flatten
from conspectus.concepts.heads import head_phrases
from conspectus.concepts.ontology import Evidence, build_ontology
from conspectus.knowledge.wordnet import wordnet
from conspectus.text.words import terms_in

CARS = "dealer sedan engine luxury drive coupe wheels"
CATS = "prey rainforest spotted leopard hunt habitat"
CODE = "programming script function library syntax interpreter module"
SNAKES = "snake venom cobra prey eggs"
PAPERS = "neural training benchmark dataset adversarial defense security"


def concept(label, words, **more):
    return Evidence(label, dict.fromkeys(terms_in(words), 1.0), **more)


def path(nodes, node):
    """The labels from a root down to the node."""
    found = next((each for each in nodes if each.id == node), None)
    return [*path(nodes, (*found.parents, None)[0]), found.label] if found else []


def paths(*concepts, query=None, thesauri=(), language="en"):
    ontology = build_ontology(concepts, [*thesauri, wordnet()], language, query)
    return [" > ".join(path(ontology.nodes, sense and sense.node)) for sense in ontology.senses]


@pytest.mark.parametrize(
    ("label", "words", "expected"),
    [
        ("Jaguar cars", CARS, "motor vehicle > car"),
        ("jaguars", CATS, "big cat > jaguar"),
        ("Jaguar", CATS, "big cat > jaguar"),
        ("pythons", SNAKES, "snake > python"),
        ("films", "actor director scene comedy", "show > film"),
        ("robots", "sensor arm motion", "device > robot"),
        ("Chicago", "city Illinois restaurants", "city > Chicago"),
        ("cards", "computer slot board video motherboard", "device > card"),
    ],
)
def test_a_concept_is_filed_under_an_everyday_category(label, words, expected):
    [found] = paths(concept(label, words))
    assert found == expected


@pytest.mark.parametrize("query", [None, "jaguar", "python"])
@pytest.mark.parametrize(
    ("label", "words"),
    [
        ("Jaguar", CARS),
        ("jaguar", CARS),
        ("used Jaguars", CARS),
        ("big cat", CARS),
        ("Python", CODE),
        ("python", CODE),
        ("Monty Python", "comedy sketch circus"),
        ("Penguins", "hockey playoffs goal"),
        ("General Motors", CARS),
        ("coach Andy Robinson", "neural training"),
        ("language models", PAPERS),
        ("attacks", PAPERS),
        ("accuracy", PAPERS),
        ("LLMs", "language scaling laws reasoning"),
        ("cars and trucks", CARS),
        ("declined", "payment card"),
    ],
)
def test_a_doubtful_or_empty_link_is_left_out(label, words, query):
    assert paths(concept(label, words), query=query) == [""]


def test_among_results_for_jaguar_a_cat_is_a_big_cat():
    assert paths(concept("cat", "wild America prey"), query="jaguar")[0].endswith("big cat")


def test_paths_join_where_they_meet():
    found = paths(concept("trucks", CARS), concept("cars", CARS), concept("ships", "sea cargo"))
    assert found == [
        "vehicle > motor vehicle > truck",
        "vehicle > motor vehicle > car",
        "vehicle > ship",
    ]


def test_a_subtopic_borrows_its_parents_subject():
    alone = concept("cards", "cheap brand")
    hardware = concept("hardware", "computer circuit slot board motherboard")
    assert paths(alone) == [""]
    assert paths(hardware, concept("cards", "cheap brand", parent=0))[1].endswith("card")


def test_a_hyponym_that_is_a_namesake_is_not_placed():
    [jaguar] = wordnet().senses(["jaguar"])[0]
    children = (concept("jaguar", words, sense=jaguar, parent=0) for words in (CARS, CATS))
    _, car, cat = paths(concept("big cats", CATS), *children)
    assert not car
    assert cat.endswith("big cat > jaguar")


def test_a_group_that_mixes_snakes_with_code_is_no_snake():
    snakes = [concept("python", SNAKES + " " + CODE), concept("ball python", SNAKES, parent=0)]
    assert paths(*snakes) == ["snake > python"] * 2
    assert paths(*snakes, concept("scripts", CODE, parent=0))[:2] == ["", "snake > python"]


def test_wordnet_is_for_english_only():
    assert paths(concept("robots", "robots"), language="de") == [""]


@pytest.fixture
def fleet(tmp_path):
    (tmp_path / "fleet.ttl").write_text("""
        @prefix s: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://example.org/> .
        :fleet a s:Concept; s:prefLabel "Fleet"@en .
        :car a s:Concept; s:prefLabel "Cars"@en; s:broader :fleet .
        :game a s:Concept; s:prefLabel "Computer games"@en; s:altLabel "games"@en .
        :hole a s:Concept; s:prefLabel "Holes"@en; s:broader :fleet .
    """)
    return conspectus.read_thesaurus(tmp_path / "fleet.ttl")


def test_the_users_thesaurus_outranks_wordnet_and_its_links_stay_broader(fleet):
    concepts = [concept("sports cars", CARS), concept("trucks", CARS)]
    assert paths(*concepts, thesauri=[fleet]) == ["Fleet > Cars", "motor vehicle > truck"]
    nodes = build_ontology(concepts, [fleet, wordnet()], "en", None).nodes
    assert [node.relation for node in nodes] == ["broader", "broader", "is-a", "is-a"]


def test_a_shortened_label_of_the_users_needs_evidence(fleet):
    concepts = [concept("games", "equilibrium payoff"), concept("games", "computer console")]
    theory, consoles = paths(*concepts, thesauri=[fleet])
    assert theory != consoles == "Computer games"


def test_an_idiom_is_not_filed_under_its_last_word(fleet):
    [found] = paths(concept("black holes", "gravity star collapse space"), thesauri=[fleet])
    assert found.endswith("black hole")


@pytest.mark.parametrize(
    ("label", "language", "head"),
    [
        ("used Jaguar cars", "en", "cars"),
        ("birds of the coast", "en", "birds"),
        ("cells (biology)", "en", "cells"),
        ("coach Ann Lee", "en", "coach"),
        ("cats and dogs", "en", "cats and dogs"),
        ("carte bancaire perdue", "fr", "carte"),
    ],
)
def test_a_label_is_shortened_to_its_head(label, language, head):
    assert head_phrases(label, language)[-1] == head


@given(st.lists(st.text(max_size=20), max_size=4), st.sampled_from(["en", "fr", "zh"]))
def test_any_labels_get_an_answer(labels, language):
    concepts = [concept(label, label) for label in labels]
    assert len(paths(*concepts, language=language)) == len(labels)


@given(
    st.lists(st.lists(st.integers(0, 11), max_size=2), min_size=12, max_size=12),
    st.sets(st.integers(0, 11), min_size=1),
    st.sets(st.integers(0, 11), max_size=2),
)
def test_flattening_cuts_cycles_and_merges_only_children(parents, placed, frequent):
    graph = climb(sorted(placed), parents.__getitem__, 20)
    frequent &= graph.keys()
    flat = flatten(graph, placed, frequent)
    assert placed | frequent <= flat.keys()
    order, sizes = list(flat), Counter(up for ups in flat.values() for up in ups)
    for node, ups in flat.items():
        assert all(order.index(up) < order.index(node) for up in ups)
        assert node in placed | frequent or not ups or any(sizes[up] > 1 for up in ups)


def test_lingo_names_a_node_by_its_synonyms_and_makes_hyponyms_children():
    texts = [
        *(f"{kind} cars. Drive the cars." for kind in ["Red", "Fast", "Cheap", "Hybrid", "Diesel"]),
        *(f"Drive the automobile. Check its {part}." for part in ["wheels", "engine"]),
        *(f"Of all cars, the sedan is {quality}." for quality in ["roomy", "quiet", "safe"]),
        *(f"Bread. Bake the bread with {kind}." for kind in ["rye", "yeast", "oats", "flour"]),
    ]
    overview = conspectus.cluster(texts, method="lingo", count=2)
    nodes = {node.label: node for node in overview.ontology}
    assert "automobile" in nodes["car"].synonyms
    assert nodes["sedan"].parents == (nodes["car"].id,)
    [sedans] = [each for each in overview.concepts if each.node == nodes["sedan"].id]
    assert set(sedans.documents) == {"7", "8", "9"}


@pytest.mark.shared
@pytest.mark.parametrize("method", ["auto", "lingo", "kmeans", "stc"])
def test_jaguar_cars_are_not_filed_under_animals(shared, method):
    rows = map(json.loads, (shared / "results" / "ambient.jsonl").read_bytes().splitlines())
    row = next(row for row in rows if row["query"] == "Jaguar")
    documents = [{"title": each["title"], "text": each["snippet"]} for each in row["documents"]]
    overview = conspectus.cluster(documents, query="Jaguar", method=method)
    makers = {key for key, name in row["subtopics"].items() if "car manufacturer" in name}
    assert makers
    for each in overview.concepts:
        if {"animal", "mammal", "big cat"} & set(path(overview.ontology, each.node)):
            cars = [makers & set(row["documents"][int(id)]["subtopics"]) for id in each.documents]
            assert sum(map(bool, cars)) < each.size / 2, each.label
