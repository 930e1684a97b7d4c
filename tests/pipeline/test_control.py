"""The options that steer clustering, and the explanations and edits of an overview."""

import numpy as np
import pytest
from pipeline.corpora import METHODS, TOPICS, about, check_contract, groups, labels, texts, tops

import conspectus

each_method = pytest.mark.parametrize("method", METHODS)


@pytest.mark.parametrize("method", ["auto", "kmeans"])
@pytest.mark.parametrize("options", [{}, {"query": "some"}])
def test_detail_gives_fewer_or_more_concepts(method, options):
    coarse, usual, fine = (
        len(tops(conspectus.cluster(texts(25), method=method, detail=detail, **options)))
        for detail in (-1, 0, 1)
    )
    assert coarse < usual == 4 < fine


@each_method
def test_a_stop_word_is_in_no_label_or_term(method):
    overview = conspectus.cluster(texts(), method=method, stop_words=["REEFS"], count=4)
    assert "Coral" in labels(overview)
    assert not [one for one in overview.concepts if "reef" in f"{one.label} {one.terms}"]


@each_method
def test_a_stop_word_inside_the_only_phrase_leaves_the_rest(method):
    documents = [f"{verb}: the snow leopard cubs" for verb in ("Seen", "Found", "Fed")]
    overview = conspectus.cluster(documents, method=method, stop_words=["leopard"])
    assert {one.size for one in overview.concepts} == {3}


@each_method
def test_a_banned_label_is_not_used_in_any_case_or_number(method):
    overview = conspectus.cluster(texts(), method=method, banned_labels=["coral REEFS"])
    assert "Electric car" in labels(overview)
    assert "Coral reef" not in [one.label for one in overview.concepts]


@each_method
def test_a_vocabulary_admits_only_its_terms(method):
    overview = conspectus.cluster(texts(), method=method, vocabulary=["reef", "bread"])
    assert labels(overview) == ["Bread", "Reef"]


@each_method
def test_a_seed_is_a_concept_with_the_documents_that_mention_it(method):
    overview = conspectus.cluster(texts(), method=method, seeds=["Outdoors: reef, galaxy"])
    [seed] = [one for one in tops(overview) if one.label == "Outdoors"]
    assert sorted(map(int, seed.documents)) == [*range(10), *range(30, 40)]


def test_seeds_with_one_label_are_one_concept():
    overview = conspectus.cluster(texts(), seeds=["Outdoors: reef", "outdoors: galaxy"])
    assert [one.size for one in tops(overview) if one.label.lower() == "outdoors"] == [20]


def test_a_seed_needs_no_admitted_term():
    overview = conspectus.cluster(texts(), vocabulary=["reef"], seeds=["Cars: electric car"])
    assert labels(overview) == ["Cars", "Reef"]


def test_many_copies_of_a_stray_row_join_no_topic():
    found = {one.label: one.size for one in tops(conspectus.cluster(texts() + ["asdf"] * 50))}
    assert found == {"Asdf": 50} | {topic.capitalize(): 10 for topic in TOPICS}


def test_a_seed_that_nothing_mentions_is_reported():
    with pytest.warns(conspectus.ConspectusWarning, match="Volcano"):
        assert "Volcano" not in labels(conspectus.cluster(texts(), seeds=["Volcano"]))


@each_method
def test_no_concept_is_smaller_than_min_size(method):
    documents = texts(12) + about("lava flow", "magma crater ash basalt vent", 4)
    overview = conspectus.cluster(documents, method=method, min_size=8)
    assert min(one.size for one in overview.concepts) >= 8


JAGUAR = {
    "Jaguar car": "engine sedan dealer coupe luxury wheels",
    "wild jaguar": "prey rainforest cubs hunting habitat leopards",
}


@each_method
def test_the_query_is_never_a_label_by_itself(method):
    documents = [*texts(10, JAGUAR), "Jaguar home page", "Jaguar - Home Page", "Jaguar Home Page"]
    overview = conspectus.cluster(documents, method=method, query="jaguars")
    assert "Jaguar car" in labels(overview)
    found = {one.label.lower() for one in overview.concepts}
    assert not found & {"jaguar", "home page", "jaguar home page"}


def test_lingo_widens_by_hyponyms_but_not_by_their_namesakes():
    topics = {
        "big cats": "prey rainforest habitat hunting spotted claws",
        "jaguars": "prey rainforest habitat hunting spotted claws",
        "Jaguar": "engine sedan dealer coupe luxury wheels",
    }
    overview = conspectus.cluster(texts(10, topics), method="lingo")
    [cats] = [one for one in overview.concepts if one.label == "Big cats"]
    assert max(map(int, cats.documents)) < 20


def test_lingo_gathers_hyponyms_only_with_synonyms():
    words = "melody concert orchestra tune rehearsal musician"
    documents = about("musical instrument", words, 8) + about("violin", words, 4) + texts(8)

    def sizes(synonyms):
        overview = conspectus.cluster(documents, method="lingo", synonyms=synonyms)
        return {one.label: one.size for one in tops(overview)}

    assert sizes(True)["Musical instrument"] == 12
    assert sizes(False)["Musical instrument"] == 8


@pytest.mark.parametrize("method", ["auto", "kmeans"])
@pytest.mark.parametrize("size", [6, 30])
def test_a_model_groups_documents_that_share_no_word(method, size):
    documents = [
        f"{kind}{chr(97 + at // 26)}{chr(97 + at % 26)}"
        for kind in ("xx", "yy")
        for at in range(size)
    ]

    def model(given):
        return np.array([[text[0] == "x", text[0] == "y"] for text in given], float)

    overview = conspectus.cluster(documents, method=method, model=model, count=2)
    assert groups(overview) == [list(range(size)), list(range(size, 2 * size))]


@pytest.mark.model
def test_minilm_groups_by_meaning():
    pets = ["My kitten purrs", "The puppy barks", "Feeding a hamster", "Dogs need walks"]
    money = ["Mortgage rates rose", "Inflation eats savings", "Bank loans", "Interest on debt"]
    overview = conspectus.cluster(pets + money, model="minilm", count=2)
    assert (overview.model, groups(overview)) == ("minilm", [[0, 1, 2, 3], [4, 5, 6, 7]])


def test_a_document_has_a_summary_and_a_reason():
    overview = conspectus.cluster(["Algae, algae and a coral reef in the snow", *texts()])
    assert set(overview.summary("0")) == {"Algae", "coral", "reef", "snow"}
    reason = overview.explain("0")[0]
    assert (reason.label, set(reason.terms)) == ("Coral reef", {"Algae", "coral", "reef"})


def test_edits_give_a_new_overview():
    overview = conspectus.cluster(texts(6))
    edited = overview.merge(["Coral reef", "Spiral galaxy"], "Nature").hide("Electric car")
    edited = edited.rename("Sourdough bread", "Baking")
    check_contract(edited, 24)
    assert [(one.label, one.size) for one in tops(edited)] == [("Nature", 12), ("Baking", 6)]
    assert edited.explain("23")[0].label == "Nature"
    assert len(tops(overview)) == len(TOPICS)


def test_progress_can_cancel():
    def stop(stage, done, total):
        if stage == "labelling":
            raise TimeoutError

    with pytest.raises(TimeoutError):
        conspectus.cluster(texts(), progress=stop)


@pytest.mark.parametrize(
    "options",
    [
        {"method": "lda"},
        {"count": 0},
        {"count": "3"},
        {"count": True},
        {"detail": 9},
        {"language": "xx"},
        {"stop_words": "cat"},
        {"synonyms": "no"},
        {"colour": "red"},
    ],
)
def test_a_bad_option_is_refused_by_name(options):
    with pytest.raises(conspectus.ConspectusError, match=next(iter(options))) as caught:
        conspectus.cluster(texts(2), **options)
    assert caught.value.code == "bad_option"


def test_a_bare_string_is_refused():
    with pytest.raises(conspectus.ConspectusError):
        conspectus.cluster("one text")
