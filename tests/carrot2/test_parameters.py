from pathlib import Path

import pytest
from carrot2.calls import (
    ALGORITHMS,
    ARTICLES,
    KMEANS,
    LINGO,
    NOTES,
    STC,
    cluster,
    groups,
    labels,
)

from conspectus.web.carrot2.parameters import SHAPES

MATRIX = {
    "matrixBuilder": {
        "boostedFieldWeight": 3,
        "maxWordDf": 0.5,
        "maximumMatrixSize": 5000,
        "termWeighting": {"@type": "LinearTfIdfTermWeighting"},
    },
    "matrixReducer": {
        "factorizationFactory": {
            "@type": "KMeansMatrixFactorizationFactory",
            "factorizationQuality": "LOW",
        }
    },
}
OFF = {"enabled": False}
WITHOUT_EFFECT = {
    LINGO: {
        **MATRIX,
        "clusterBuilder": {
            "clusterMergingThreshold": 0.1,
            "phraseLabelBoost": 9,
            "phraseLengthPenaltyStart": 2,
            "phraseLengthPenaltyStop": 3,
            "labelAssigner": {"@type": "SimpleLabelAssigner"},
        },
        "preprocessing": {
            "@type": "CompletePreprocessingPipeline",
            "labelFilters": {
                "completeLabelFilter": {**OFF, "labelOverrideThreshold": 0.1},
                "genitiveLabelFilter": OFF,
                "minLengthLabelFilter": {**OFF, "minLength": 9},
                "numericLabelFilter": OFF,
                "queryLabelFilter": OFF,
                "stopLabelFilter": OFF,
                "stopWordLabelFilter": OFF,
            },
        },
    },
    STC: {
        "documentCountBoost": 2,
        "ignoreWordIfInHigherDocsPercent": 0.1,
        "maxBaseClusters": 2,
        "maxPhraseOverlap": 0.1,
        "mergeStemEquivalentBaseClusters": False,
        "mergeThreshold": 0.1,
        "minBaseClusterScore": 9,
        "mostGeneralPhraseCoverage": 0.1,
        "optimalPhraseLength": 1,
        "optimalPhraseLengthDev": 0.5,
        "singleTermBoost": 9,
    },
    KMEANS: {
        **MATRIX,
        "maxIterations": 1,
        "partitionCount": 9,
        "useDimensionalityReduction": False,
    },
}


def texts(*given):
    return [{"text": text} for text in given]


def names_in(shape):
    for name, inner in shape.items():
        yield name
        if isinstance(inner, dict):
            yield from names_in(inner)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_rarer_parameters_are_accepted_and_change_nothing(dcs, algorithm):
    tuned = cluster(dcs, algorithm, ARTICLES, **WITHOUT_EFFECT[algorithm])
    assert tuned == cluster(dcs, algorithm, ARTICLES)


def test_the_manual_names_every_parameter():
    manual = (Path(__file__).parents[2] / "docs" / "carrot2.md").read_text("utf-8")
    assert [
        name for shape in SHAPES.values() for name in names_in(shape) if name not in manual
    ] == []


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_query_alone_is_no_label(dcs, algorithm):
    assert "Violin" in labels(cluster(dcs, algorithm))
    assert "Violin" not in labels(cluster(dcs, algorithm, queryHint="violins"))


@pytest.mark.parametrize(
    ("algorithm", "name"),
    [(LINGO, "desiredClusterCount"), (STC, "maxClusters"), (KMEANS, "clusterCount")],
)
def test_the_count_follows_its_parameter_and_never_passes_it(dcs, algorithm, name):
    few, some, many = (len(cluster(dcs, algorithm, ARTICLES, **{name: n})) for n in (2, 5.0, 100))
    assert 0 < few <= 2 < some <= 5 < many


@pytest.mark.parametrize("algorithm", [STC, KMEANS])
def test_the_default_limits_hold(dcs, algorithm):
    documents = texts(*(f"alpha{n % 40} beta{n % 40}, gamma{n}" for n in range(400)))
    assert 1 < len(cluster(dcs, algorithm, documents)) <= {STC: 15, KMEANS: 25}[algorithm]


@pytest.mark.parametrize("algorithm", [LINGO, STC])
@pytest.mark.parametrize("weight", [0.5, 1])
def test_the_score_weight_changes_only_the_order(dcs, algorithm, weight):
    usual = cluster(dcs, algorithm, ARTICLES)
    weighted = cluster(dcs, algorithm, ARTICLES, scoreWeight=weight)
    worth = [len(each["documents"]) ** (1 - weight) * each["score"] ** weight for each in weighted]
    assert worth == sorted(worth, reverse=True)
    assert weighted != usual
    assert groups(weighted) == groups(usual)


@pytest.mark.parametrize(
    ("algorithm", "parameters"),
    [
        (LINGO, {"preprocessing": {"documentAssigner": {"minClusterSize": 3}}}),
        (STC, {"minBaseClusterSize": 3}),
        *((each, {"preprocessing": {"wordDfThreshold": 3}}) for each in ALGORITHMS),
    ],
)
def test_what_too_few_documents_have_makes_no_cluster(dcs, algorithm, parameters):
    documents = NOTES + texts("A leopard, a leopard", "Leopards")
    assert [18, 19] in groups(cluster(dcs, algorithm, documents)).values()
    found = cluster(dcs, algorithm, documents, **parameters)
    assert found
    assert [18, 19] not in groups(found).values()


def test_a_rare_phrase_is_no_label(dcs):
    documents = NOTES + texts("The snow leopards", "Snow leopards")
    found = cluster(dcs, LINGO, documents, preprocessing={"phraseDfThreshold": 2})
    assert "Snow leopards" in labels(found)
    found = cluster(dcs, LINGO, documents, preprocessing={"phraseDfThreshold": 3})
    assert "Snow leopards" not in labels(found)


def test_exact_assignment_keeps_only_documents_with_the_label(dcs):
    documents = NOTES + texts("Cars", "A car", "Fast cars", "An automobile", "Old automobiles")
    exact = {"documentAssigner": {"exactPhraseAssignment": True}}
    assert groups(cluster(dcs, LINGO, documents))["Cars"] == [18, 19, 20, 21, 22]
    assert groups(cluster(dcs, LINGO, documents, preprocessing=exact))["Cars"] == [18, 19, 20]


@pytest.mark.parametrize(
    ("algorithm", "name"), [(STC, "maxPhrasesPerLabel"), (KMEANS, "labelCount")]
)
@pytest.mark.parametrize("count", [1, 4])
def test_the_number_of_labels(dcs, algorithm, name, count):
    found = cluster(dcs, algorithm, ARTICLES, **{name: count})
    assert max(len(each["labels"]) for each in found) == count


@pytest.mark.parametrize("count", [1, 2])
def test_the_words_in_a_label(dcs, count):
    found = cluster(dcs, STC, ARTICLES, maxWordsPerLabel=count)
    assert max(len(label.split()) for label in labels(found)) == count


def test_boosted_fields_count_as_titles(dcs):
    renamed = [{"name": each["title"], "text": each["text"]} for each in ARTICLES]
    boosted = cluster(dcs, LINGO, renamed, matrixBuilder={"boostFields": ["name"]})
    assert boosted == cluster(dcs, LINGO, ARTICLES) != cluster(dcs, LINGO, renamed)


def test_plain_term_frequency_can_be_chosen(dcs):
    plain = {"termWeighting": {"@type": "TfTermWeighting"}}
    assert cluster(dcs, LINGO, ARTICLES, matrixBuilder=plain) != cluster(dcs, LINGO, ARTICLES)
