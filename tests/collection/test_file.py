"""Which files open, and which are refused untouched."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from collection.checks import concept_of, group, ids, refused

from conspectus import Collection, ConspectusWarning, Document

pytestmark = pytest.mark.filterwarnings("ignore:.*indexed by another release")


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def version1(tmp_path):
    """Made by tools/make_version_1.py."""
    return Path(__file__).with_name("version1.db").copy_into(tmp_path)


def check_whole(collection):
    facts = collection.info()
    assert (facts["documents"], facts["language"]) == (40, "en")
    assert (facts["thesauri"], facts["options"]) == (["terms.csv"], {"stop_words": ["seldom"]})
    assert "mortgage7" not in collection
    abstract = "The lender’s loan, the deposit and the repayment of credit: a fuller abstract."
    assert collection.get("p1") == Document(
        "p1",
        "Interest on a mortgage in arrears",
        abstract,
        "https://example.org/p1",
        {
            "abstract": abstract,
            "doi": "10.1000/example",
            "more": {"pages": [1, 2.5, None]},
            "source_files": ["first.bib", "second.bib"],
        },
        ("debt",),
    )
    assert set(ids(collection.search("tiger", 99, "keyword"))) == group("tiger")
    assert ids(collection.search('"fuller abstract"')) == ["p1"]
    assert "has “violin”, a synonym of “zorb”" in collection.search("zorb")[0].reasons
    assert set(ids(collection.similar("tiger0", 3))) < group("tiger")
    hunters, play = concept_of(collection, "tiger0"), concept_of(collection, "football0")
    assert (hunters.label, set(hunters.documents)) == ("Hunters", group("tiger"))
    assert (play.label, set(play.documents)) == ("Play", group("violin", "football"))
    assert (len(facts["hidden"]), concept_of(collection, "volcano0")) == (1, None)
    assert collection.overview().ontology


def test_a_version_1_file_opens_whole_and_can_be_changed(version1):
    with Collection(version1, create=False) as collection:
        check_whole(collection)
        assert collection.add([collection.get("tiger0")]).unchanged == 1
        paper = {"doi": "10.1000/example", "abstract": "Loans."}
        assert (
            collection.add([Document("again", text="Loans.", fields=paper)], merge=True).unchanged
            == 1
        )
        collection.refit()
        check_whole(collection)


def test_what_another_release_derived_is_rebuilt_without_being_read(version1):
    with closing(sqlite3.connect(version1)) as connection:
        [(id,)] = connection.execute("SELECT id FROM concepts WHERE name = 'Hunters'")
    run_sql(
        version1,
        """UPDATE settings SET value = '"another"' WHERE name = 'stamp';
        UPDATE fitted SET data = x'c1'; UPDATE arrays SET type = 'new', data = x'00'""",
    )
    with pytest.warns(ConspectusWarning, match="indexed again"):
        collection = Collection(version1, create=False)
    with collection:
        check_whole(collection)
        assert concept_of(collection, "tiger0").id == id


def test_a_refit_mends_a_damaged_index(version1):
    Collection(version1).close()
    run_sql(version1, "UPDATE fitted SET data = x'c1'; DELETE FROM arrays")
    with Collection(version1) as collection:
        with refused("bad_collection", "refit"):
            collection.search("tiger")
        collection.refit()
        check_whole(collection)


def newer(path):
    Collection(path).close()
    run_sql(path, "PRAGMA user_version = 2")


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (newer, "Upgrade"),
        (lambda path: run_sql(path, "CREATE TABLE documents (id)"), "not a Conspectus"),
        (lambda path: run_sql(path, "PRAGMA journal_mode = WAL; CREATE TABLE t (a)"), "not a"),
        (lambda path: path.write_text("id,text\n1,the arguments were swapped\n"), "not a"),
        (lambda path: path.write_text("x"), "not a"),
    ],
)
def test_a_newer_or_foreign_file_is_refused_untouched(tmp_path, write, message):
    write(tmp_path / "file")
    before = contents(tmp_path)
    with refused("bad_collection", message):
        Collection(tmp_path / "file")
    assert contents(tmp_path) == before


def test_a_file_that_was_cut_short_is_reported(version1):
    version1.write_bytes(version1.read_bytes()[:100_000])
    with refused("bad_collection", "damaged"), Collection(version1) as collection:
        collection.search("tiger")


def test_a_mistyped_path_makes_no_file(tmp_path):
    with refused("not_found"):
        Collection(tmp_path / "typo.db", create=False)
    with refused("not_found"):
        Collection(tmp_path / "typo" / "new.db")
    with refused("bad_collection", "folder"):
        Collection(tmp_path)
    assert contents(tmp_path) == {}


def test_a_closed_collection_is_one_file_whatever_its_name(tmp_path):
    with Collection(tmp_path / "my 100% #1?.db") as collection:
        collection.add(["Some text"])
        assert len(collection.search("text")) == 1
    assert list(contents(tmp_path)) == ["my 100% #1?.db"]
    with refused("bad_option", "closed"):
        len(collection)
