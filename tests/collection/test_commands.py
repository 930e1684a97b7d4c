import json
from pathlib import Path

import pytest
from collection.checks import BREAD, group

from conspectus.cli import main

ARTICLES = str(Path(__file__).parents[2] / "examples" / "articles.csv")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run the command in a scratch folder. It gives the output, or the errors of a failure."""
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        assert main(list(map(str, words))) == status
        output, errors = capsys.readouterr()
        return errors if status else json.loads(output) if "json" in words else output

    return run


@pytest.fixture
def db(run):
    assert run("add", "news.db", ARTICLES) == "Added 45 documents. news.db has 45.\n"
    return "news.db"


def found(answer):
    return [hit["id"] for hit in answer["hits"]]


def test_add_again_remove_and_info(run, db):
    assert "Added 0 documents; 45 there already" in run("add", db, ARTICLES)
    assert run("remove", db, "a1", "a2") == "Removed 2 documents. news.db has 43.\n"
    assert run("info", db, "--format", "json")["documents"] == 43
    assert "documents  43\n" in run("info", db)


def test_a_second_sheet_needs_replace_or_a_prefix(run):
    Path("one.csv").write_text("id,text\n1,red apples\n2,green pears\n")
    Path("two.csv").write_text("id,text\n1,ripe figs\n2,green pears\n")
    run("add", "c.db", "one.csv")
    assert "--replace" in run("add", "c.db", "two.csv", status=1)
    assert "has 4" in run("add", "c.db", "two.csv", "--prefix", "two-")
    assert "replaced 1; 1 there already" in run("add", "c.db", "two.csv", "--replace")
    assert set(found(run("search", "c.db", "figs", "--format", "json"))) == {"1", "two-1"}


def test_search_shows_marks_and_reasons(run, db):
    title, snippet, reasons, *_ = run("search", db, "census").splitlines()
    assert title == " 1. Tiger numbers rise after poaching ban  [a1]"
    assert snippet.startswith("    A *census* with camera traps")
    assert reasons.startswith("    has “census”")


def test_search_options(run, db):
    def search(*words):
        return found(run("search", db, *words, "--format", "json"))

    assert search("automobile", "--mode", "keyword") == ["a10"]
    assert len(search("feline", "--limit", 3)) == 3
    assert search("feline", "--no-synonyms") == []
    assert search('"big cats" -cheetah', "--where", "year>=2025") == ["a35"]
    assert set(search('"big cats"', "--where", "year=2021", "--where", "year=2022")) == {
        "a27",
        "a33",
    }
    assert set(found(run("similar", db, "a37", "--limit", 4, "--format", "json"))) <= BREAD
    assert "FIELD=VALUE" in run("search", db, "cats", "--where", "year", status=2)


def test_search_groups_its_hits(run, topics):
    words = ["search", topics.path, "claws cubs prey lava ash vent", "--group"]
    answer = run(*words, "--format", "json")
    assert {each["id"] for each in answer["documents"]} == set(found(answer))
    assert group("tiger") in [set(concept["documents"]) for concept in answer["concepts"]]
    assert answer["concepts"][0]["label"] in run(*words)


def test_cluster_shows_the_stored_concepts_as_edited(run, topics):
    def homes():
        shown = run("cluster", db, "--format", "json")
        labels = {concept["id"]: concept["label"] for concept in shown["concepts"]}
        return {d["title"]: labels[d["concepts"][0]] for d in shown["documents"] if d["concepts"]}

    db = topics.path
    before = homes()
    run("rename", db, before["tiger"], "Hunters")
    run("merge", db, before["violin"], before["football"], "--label", "Play")
    run("hide", db, before["volcano"])
    assert run("refit", db) == "Found 3 concepts in 40 documents.\n"
    assert list(map(homes().get, ["tiger", "football", "volcano"])) == ["Hunters", "Play", None]
    run("hide", db, before["volcano"], "--undo")
    assert homes()["volcano"] == before["volcano"]
    assert "refit" in run("cluster", db, "--count", 3, status=2)


@pytest.mark.parametrize(
    "words",
    [
        ["search", "typo.db", "cats"],
        ["similar", "typo.db", "a1"],
        ["remove", "typo.db", "a1"],
        ["refit", "typo.db"],
        ["info", "typo.db"],
        ["add", "new.db", "typo.csv"],
    ],
)
def test_a_mistyped_path_is_an_error_and_makes_no_file(run, words):
    assert "typo" in run(*words, status=1)
    assert list(Path().iterdir()) == []


def test_a_document_cannot_steer_the_terminal(run):
    Path("one.jsonl").write_text(json.dumps({"title": "\x1b[2J cats", "text": "\x1b]0;x\x07 cats"}))
    run("add", "c.db", "one.jsonl")
    assert "\x1b" not in run("search", "c.db", "cats")


@pytest.mark.shared
def test_papers_merge_whether_the_files_come_together_or_in_turn(run, shared):
    scopus, wos = (shared / "exports" / name for name in ("scopus.bib", "wos.bib"))
    run("add", "together.db", scopus, wos)
    run("add", "turn.db", scopus)
    assert "merged 18" in run("add", "turn.db", wos)  # 17 by DOI, and one by title and year
    for db in ("together.db", "turn.db"):
        for files in ([scopus], [wos], [wos, scopus]):
            assert run("add", db, *files).startswith("Added 0 documents")
    sizes = [run("info", db, "--format", "json")["documents"] for db in ("together.db", "turn.db")]
    assert sizes[0] == sizes[1]
