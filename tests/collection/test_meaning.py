"""Finding documents that share no word with the query."""

import json
import runpy
from collections import defaultdict
from statistics import fmean

import pytest
from collection.checks import BREAD, CATS, concept_of, group, ids, marked, refused

from conspectus import Collection
from conspectus.collection import ranking

ODDS = {
    "doctor": "The physician came at noon.",
    "dog": "A poodle sat on the porch.",
    "pressure": "Salt makes hypertension worse.",
    "sausage": "He sold a frankfurter with mustard.",
    "money": "She joined the credit union.",
    "shore": "Reeds grow on the riverside.",
    "moon": "The lunar surface is dusty.",
}


@pytest.mark.parametrize(
    ("query", "id", "reason"),
    [
        ("doctors", "doctor", "has “physician”, a synonym of “doctors”"),
        ("dog", "dog", "has “poodle”, a kind of “dog”"),
        (
            "high blood pressure",
            "pressure",
            "has “hypertension”, a synonym of “high blood pressure”",
        ),
        ("moon", "moon", "has “lunar”, related to “moon”"),
    ],
)
def test_wordnet_finds_other_words(make, query, id, reason):
    collection = make(ODDS)
    hit = collection.search(query)[0]
    assert (hit.id, hit.reasons[0]) == (id, reason)
    assert marked(hit) == [reason.split("”")[0].removeprefix("has “")]
    assert collection.search(query, synonyms=False) == []
    assert collection.search(query, mode="keyword") == []


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("mortgage from a bank", ["money"]),
        ("bank of a muddy stream", ["shore"]),
        ("hot dog", ["sausage"]),
    ],
)
def test_the_other_words_choose_the_sense(make, query, expected):
    assert ids(make(ODDS).search(query)) == expected


def test_a_word_that_only_shares_a_stem_with_a_hyponym_is_no_match(make):
    assert make({"1": "The menu changes weekly.", "2": "Owls hoot."}).search("river") == []


def test_the_word_itself_comes_before_its_synonym_and_that_before_a_hyponym(make):
    texts = {"kind": "a red limousine", "synonym": "a red automobile", "own": "a red car"}
    assert ids(make(texts | ODDS).search("car")) == ["own", "synonym", "kind"]


def test_a_broad_word_finds_kinds_far_below_it(news):
    assert set(ids(news.search("feline"))) == CATS


def test_neighbours_of_the_best_hits_are_found_and_strangers_are_not(news):
    first, *others = news.search("sourdough starter", 45, synonyms=False)
    wordless = [hit for hit in others if not hit.marks and not hit.title_marks]
    assert first.id == "a37"
    assert wordless
    assert set(ids(others)) <= BREAD
    assert all("resembles the best hits" in hit.reasons for hit in wordless)


def test_a_concept_is_found_by_the_name_that_the_user_gave_it(topics):
    topics.rename(concept_of(topics, "violin0"), "Zymurgy")
    hits = topics.search("zymurgy")
    assert set(ids(hits)) == group("violin")
    assert "is in the concept “Zymurgy”" in hits[0].reasons


def test_a_large_collection_finds_neighbours_in_the_concept_of_its_best_hits(topics, monkeypatch):
    expected = topics.search("lava", synonyms=False)
    monkeypatch.setattr(ranking, "_ALL_COMPARED", 10)
    monkeypatch.setattr(ranking, "_CANDIDATES", 2)
    assert topics.search("lava", synonyms=False) == expected
    assert set(ids(expected)) == group("volcano") > set(ids(topics.search("lava", mode="keyword")))


def test_a_stored_thesaurus_outranks_wordnet_and_outlives_its_file(make, tmp_path):
    thesaurus = tmp_path / "terms.csv"
    thesaurus.write_text("term,synonyms,broader\ndog,canine clamp,\nzorb,,dog\n")
    texts = ODDS | {"tool": "Tighten the canine clamps.", "part": "One zorb is loose."}
    path = make(texts, thesauri=[thesaurus]).path
    thesaurus.unlink()
    with Collection(path) as collection:
        hits = collection.search("dogs")
        assert ids(hits) == ["tool", "part"]
        assert marked(hits[0]) == ["canine clamps"]
        assert collection.search("dogs", synonyms=False) == []


def test_a_label_that_has_the_querys_words_does_not_count_them_twice(make, tmp_path):
    thesaurus = tmp_path / "terms.csv"
    thesaurus.write_text("term,synonyms,broader\nzorb valve,,\nsmall zorb valve,,zorb valve\n")
    texts = ODDS | {"short": "A zorb valve.", "long": "A small zorb valve sat in the mud for days."}
    collection = make(texts, thesauri=[thesaurus])
    hits = collection.search("zorb valve", 2)
    assert ids(hits) == ["short", "long"]
    assert [hit.reasons[0] for hit in hits] == ["has “zorb”, “valve”"] * 2


def test_similar_documents(news):
    hits = news.similar("a37", 4)
    assert set(ids(hits)) == BREAD - {"a37"}
    assert all(hit.reasons[0].startswith("has “") for hit in hits)
    assert ids(news.similar("a37", 1, where={"year": 2024})) == ["a15"]
    with refused("not_found"):
        news.similar("nobody")


def moods(texts):
    """A model with an axis for each of three moods, and one for all else."""
    axes = [("glad", "chuffed"), ("gloomy", "gutted"), ("cross", "miffed")]
    rows = [[sum(word in text for word in axis) for axis in axes] for text in texts]
    return [[*row, not any(row)] for row in rows]


def test_a_model_finds_what_no_word_does(make):
    collection = make({"1": "so glad", "2": "so gloomy", "3": "so cross"}, model=moods)
    collection.add([{"id": "4", "text": "all gutted"}])
    assert set(ids(collection.search("miffed"))) == {"3"}
    assert "sentence model" in collection.search("miffed")[0].reasons[-1]
    assert ids(collection.similar("2")) == ["4"]
    assert collection.search("xyzzy") == collection.search("miffed", mode="keyword") == []


def test_a_model_that_is_a_function_must_be_given_again_or_dropped(make):
    path = make({"1": "so glad"}, model=moods).path
    with Collection(path) as collection:
        assert ids(collection.search("glad", mode="keyword")) == ["1"]
        with refused("conflict", "model="):
            collection.search("glad")
        collection.refit(model=None)
        assert ids(collection.search("glad")) == ["1"]


@pytest.mark.model
def test_minilm_is_stored_and_understands_a_question(make, articles):
    with Collection(make(articles, model="minilm").path) as collection:
        assert collection.search("jabs against illness", 1, synonyms=False)[0].id in {
            *("a3", "a16", "a23", "a32", "a34")
        }
        assert collection.search("xyzzy qwfpgj") == []


@pytest.mark.shared
def test_meaning_beats_keywords_on_judged_queries(make, shared):
    score = runpy.run_path(str(shared.parent / "judge.py"))["score_ranking"]
    folder = shared / "retrieval" / "cranfield"
    collection = make(list(map(json.loads, (folder / "corpus.jsonl").read_bytes().splitlines())))
    gains = defaultdict(dict)
    for line in (folder / "qrels.tsv").read_text().splitlines()[1:]:
        query, document, gain = line.split("\t")
        gains[query][document] = int(gain)
    queries = list(map(json.loads, (folder / "queries.jsonl").read_bytes().splitlines()))

    def means(mode):
        runs = [
            score(ids(collection.search(q["text"], 100, mode)), gains[q["id"]]) for q in queries
        ]
        return [fmean(run[name] for run in runs) for name in ("ndcg10", "recall100")]

    (keyword_ndcg, keyword_recall), (ndcg, recall) = means("keyword"), means("semantic")
    assert keyword_ndcg > 0.375
    assert ndcg > keyword_ndcg + 0.05
    assert recall > keyword_recall + 0.06
