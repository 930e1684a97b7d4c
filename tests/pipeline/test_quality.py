"""The figures that must not slip, on labelled data."""

import json
from statistics import fmean

import pytest

import conspectus

pytestmark = pytest.mark.shared

ENGLISH = ["abstracts-300", "arxiv-fields", "banking77", "bbc", "newsgroups", "stackoverflow"]


def scored(shared, name, method="auto", **options):
    path = shared / "collections" / f"{name}.jsonl"
    rows = [json.loads(line) for line in path.read_bytes().splitlines()]
    documents = [{"title": row.get("title"), "text": row.get("text")} for row in rows]
    classes = [row["label"] for row in rows]
    return conspectus.evaluate(documents, classes, method=method, synonyms=True, **options)[0]


def queries(shared, name):
    for line in (shared / "results" / f"{name}.jsonl").read_bytes().splitlines():
        row = json.loads(line)
        documents = [
            {"title": each["title"], "text": each["snippet"], "url": each["url"]}
            for each in row["documents"]
        ]
        yield (
            row["query"],
            documents,
            [min(each["subtopics"], default=None) for each in row["documents"]],
        )


def test_english_collections(shared):
    rows = [scored(shared, name) for name in ENGLISH]
    assert fmean(row.ari for row in rows) >= 0.58
    assert min(row.coverage for row in rows) >= 0.95


def test_chinese_titles(shared):
    assert scored(shared, "chinese-titles").ari >= 0.25


def test_kmeans_with_the_true_count(shared):
    assert scored(shared, "abstracts-300", "kmeans", count=6).f >= 0.85


@pytest.mark.parametrize(("method", "least"), [("auto", 0.6), ("lingo", 0.344)])
def test_search_results(shared, method, least):
    rows = [
        conspectus.evaluate(documents, classes, query=query, method=method, synonyms=True)[0]
        for query, documents, classes in queries(shared, "ambient")
        if len(set(classes) - {None}) > 1
    ]
    assert fmean(row.ari for row in rows) >= least


@pytest.mark.parametrize("name", ["ieee.csv", "pubmed.nbib"])
def test_an_export_on_one_subject_has_several_concepts(shared, name):
    overview = conspectus.cluster(conspectus.read(shared / "exports" / name))
    assert sum(concept.parent is None for concept in overview.concepts) >= 3
