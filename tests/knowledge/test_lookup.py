import json

import pytest
from knowledge.helpdesk import GERMAN, as_turtle

import conspectus
from conspectus.cli import main


@pytest.fixture
def pets(tmp_path):
    path = tmp_path / "pets.csv"
    path.write_text(
        "term,synonyms,broader,definition\nHouse cat,moggy;puss,Pet,Purrs.\nManx,,puss,"
    )
    return str(path)


def test_the_users_senses_come_before_wordnets(pets, capfd):
    assert main(["lookup", "house", "cats", "--thesaurus", pets]) == 0
    own, wordnets = capfd.readouterr().out.split("\n\n")
    assert own.splitlines() == [
        "1. House cat (pets.csv)",
        "   Purrs.",
        "   synonyms: moggy, puss",
        "   broader: Pet",
        "   narrower: Manx",
    ]
    assert wordnets.startswith("2. domestic cat (wordnet)")


def test_json_has_what_the_library_gives(pets, capfd):
    assert main(["lookup", "moggy", "--thesaurus", pets, "--format", "json"]) == 0
    [shown], [meaning] = (
        json.loads(capfd.readouterr().out)["senses"],
        conspectus.lookup("moggy", thesauri=[pets]),
    )
    assert shown["synonyms"] == list(meaning.synonyms) == ["House cat", "puss"]
    assert shown["node"] == meaning.node


def test_a_language_leaves_out_english_wordnet(tmp_path):
    (tmp_path / "t.ttl").write_text(as_turtle(GERMAN))
    [meaning] = conspectus.lookup("Kopiergeräte", thesauri=[tmp_path / "t.ttl"], language="de")
    assert (meaning.label, meaning.broader) == ("Drucker", ("Zubehör",))
    assert conspectus.lookup("Gift", language="de") == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["zorbnet"], "not in WordNet"),
        (["cat", "--thesaurus", "none.ttl"], "none.ttl does not exist"),
        (["cat", "--thesaurus", "example.org/wiki"], "put https:// first"),
        (["cat", "--thesaurus", "."], "is a folder"),
        ([" "], "Give a word"),
    ],
)
def test_a_refusal_is_one_line(arguments, cause, capfd):
    assert main(["lookup", *arguments]) != 0
    [line] = capfd.readouterr().err.splitlines()
    assert cause in line
