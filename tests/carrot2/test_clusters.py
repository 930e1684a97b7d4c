import json

import pytest
from carrot2.calls import (
    ALGORITHMS,
    ARTICLES,
    KMEANS,
    LINGO,
    NOTES,
    STC,
    cluster,
    clusters_in,
    groups,
    labels,
    library_groups,
    request,
)

import conspectus


@pytest.mark.parametrize(("algorithm", "method"), [(LINGO, "lingo"), (STC, "stc")])
def test_an_algorithm_gives_its_methods_concepts(dcs, algorithm, method):
    assert groups(cluster(dcs, algorithm, ARTICLES)) == library_groups(method)


def test_k_means_puts_each_document_in_its_best_concept_only(dcs):
    best = {}
    overview = conspectus.cluster(ARTICLES, method="kmeans", language="en", count=5)
    for position, document in enumerate(overview.to_dict()["documents"]):
        for concept in document["concepts"][:1]:
            best.setdefault(concept, []).append(position)
    found = cluster(dcs, KMEANS, ARTICLES, clusterCount=5)
    assert sorted(each["documents"] for each in found) == sorted(best.values())


@pytest.mark.parametrize(("algorithm", "most_labels"), [(LINGO, 1), (STC, 3), (KMEANS, 3)])
def test_clusters_have_carrot2s_shape_and_order(dcs, algorithm, most_labels):
    found = cluster(dcs, algorithm, ARTICLES)
    assert max(len(each["labels"]) for each in found) == most_labels
    assert found == sorted(found, key=lambda each: (-len(each["documents"]), each["labels"]))
    for each in found:
        assert list(each) == ["labels", "documents", "clusters", "score"]
        assert each["labels"]
        assert each["clusters"] == []
        assert set(each["documents"]) < set(range(len(ARTICLES)))
        if algorithm == KMEANS:
            assert each["score"] is None
            assert not any(" " in label for label in each["labels"])
        else:
            assert each["score"] > 0


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_documents_without_words_keep_their_places_and_join_nothing(dcs, algorithm):
    empty = [{}, {"title": ""}, {"tags": []}, {"text": "?!"}]
    assert cluster(dcs, algorithm, []) == cluster(dcs, algorithm, empty) == []
    found = cluster(dcs, algorithm, empty + NOTES)
    assert {at for each in found for at in each["documents"]} == set(range(4, 4 + len(NOTES)))


@pytest.mark.parametrize(
    "document",
    [
        {"id": "snow leopards"},
        {"url": "snow leopards"},
        {"url": "https://zoo.test/leopards"},
        {"tags": ["a", "snow leopards"]},
        {"text": '<img alt="leopards">'},
        {"text": "snow leopards \ud83d"},  # cut in the middle of an emoji
    ],
)
def test_every_field_is_text(dcs, document):
    body = json.dumps(request(documents=[document, {"a": "leopards"}, {"a": "a leopard"}, *NOTES]))
    found = clusters_in(dcs.post("/service/cluster", content=body))
    assert [0, 1, 2] in groups(found).values()


def test_the_language_is_the_one_asked_for(dcs):
    documents = [{"text": "les chevaux"}, {"text": "un cheval"}, {"text": "les voitures"}]
    assert list(groups(cluster(dcs, LINGO, documents, "French")).values()) == [[0, 1]]
    assert [0, 1] not in groups(cluster(dcs, LINGO, documents, "English")).values()


def test_every_listed_language_works(dcs):
    languages = dcs.get("/service/list").json()["algorithms"][LINGO]
    assert len(languages) == 35
    documents = [{"text": text} for text in ("Violin, sonata", "Rosin, violin", "Glacier")]
    for language in languages:
        assert labels(cluster(dcs, LINGO, documents, language)) == ["Violin"], language
