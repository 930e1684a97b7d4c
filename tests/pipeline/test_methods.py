"""One contract for all four methods."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pipeline.corpora import METHODS, TOPICS, by_content, check_contract, labels, texts, tops

import conspectus

pytestmark = pytest.mark.parametrize("method", METHODS)


@pytest.mark.parametrize("each", [4, 15, 80])
def test_each_topic_is_a_concept_named_after_it(method, each):
    overview = conspectus.cluster(texts(each), method=method, count=4)
    check_contract(overview, 4 * each)
    found = {one.label.lower(): sorted(map(int, one.documents)) for one in tops(overview)}
    assert found == {
        topic: list(range(at * each, (at + 1) * each)) for at, topic in enumerate(TOPICS)
    }


def test_the_topics_are_found_without_a_count(method):
    found = labels(conspectus.cluster(texts(15), method=method))
    assert {topic.capitalize() for topic in TOPICS} <= set(found)


@pytest.mark.parametrize("count", [1, 2, 3])
@pytest.mark.parametrize("each", [4, 15])
def test_a_count_is_kept_to(method, count, each):
    assert len(tops(conspectus.cluster(texts(each), method=method, count=count))) == count


@pytest.mark.parametrize("each", [5, 40])
def test_the_order_of_the_documents_changes_nothing(method, each):
    documents = texts(each) + texts(2)
    shuffled = random.Random(1).sample(documents, len(documents))
    one, other = (conspectus.cluster(given, method=method) for given in (documents, shuffled))
    assert by_content(one) == by_content(other)


def test_threads_get_the_same_answer(method):
    def run(_):
        return conspectus.cluster(texts(20), method=method).to_dict()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(run, range(4))) == [run(0)] * 4


AWKWARD = {
    "none": [],
    "one": ["A lone cat"],
    "blank": ["", " ", "\n"],
    "stop words": ["the of and", "it is", "to be or not to be"] * 12,
    "punctuation": ["...", "?!", "- - -", "42", "3.14"],
    "all different": [f"word{chr(97 + at // 26)}{chr(97 + at % 26)}x" for at in range(60)],
    "missing cells": [{"title": None, "text": float("nan")}, {"title": "Cat", "text": None}] * 2,
    "lone surrogate": ["cat \ud83d food", "cat \ud83d food bowl"],
    "one shared word": [f"cat word{chr(97 + at // 26)}{chr(97 + at % 26)}x" for at in range(60)],
}


@pytest.mark.parametrize("options", [{}, {"count": 3}, {"detail": 2}, {"query": "cat"}])
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_input_gives_an_overview(method, name, options):
    documents = AWKWARD[name]
    check_contract(conspectus.cluster(documents, method=method, **options), len(documents))


@pytest.mark.parametrize("name", ["blank", "stop words", "punctuation", "all different"])
def test_documents_with_nothing_in_common_are_in_no_concept(method, name):
    assert conspectus.cluster(AWKWARD[name], method=method).concepts == []


@pytest.mark.parametrize("copies", [2, 500])
def test_identical_documents_are_one_concept(method, copies):
    [concept] = conspectus.cluster(["Coral reefs"] * copies, method=method).concepts
    assert (concept.label, concept.size) == ("Coral reefs", copies)


def test_one_word_documents_group_by_their_term(method):
    overview = conspectus.cluster(["Café", "cafe", "café", "cat", "cats", "cats"], method=method)
    assert {one.label: one.size for one in overview.concepts} == {"Café": 3, "Cats": 3}


@pytest.mark.parametrize("each", [3, 60])
def test_a_blank_document_among_others_is_in_no_concept(method, each):
    overview = conspectus.cluster([*texts(each), ""], method=method)
    assert overview.to_dict()["documents"][-1]["concepts"] == []


def test_a_document_about_two_topics_is_in_both(method):
    both = "The coral reef has algae and divers. The electric car has a battery and a motor."
    overview = conspectus.cluster([both, *texts(15)], method=method, count=4)
    assert sorted(one.label for one in tops(overview) if "0" in one.documents) == [
        "Coral reef",
        "Electric car",
    ]


WORDS = st.sampled_from(
    [
        "cat",
        "cats",
        "dog",
        "the",
        "of",
        "reef",
        "coral",
        "Café",
        ".",
        ",",
        "<b>",
        "&amp;",
        "42",
        "x",
        "北京",
        "über",
    ]
)
TEXTS = st.lists(WORDS, max_size=8).map(" ".join) | st.text(max_size=20)


@given(
    st.lists(TEXTS, max_size=40),
    st.fixed_dictionaries(
        {},
        optional={
            "count": st.integers(1, 50),
            "detail": st.integers(-3, 3),
            "query": TEXTS,
            "min_size": st.integers(1, 5),
            "synonyms": st.booleans(),
            "weighting": st.sampled_from(["tfidf", "tf", "binary"]),
        },
    ),
)
def test_any_texts_keep_the_contract_in_any_order(method, documents, options):
    overview = conspectus.cluster(documents, method=method, **options)
    check_contract(overview, len(documents))
    assert by_content(overview) == by_content(
        conspectus.cluster(documents[::-1], method=method, **options)
    )
