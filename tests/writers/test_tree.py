import json
import unicodedata

from hypothesis import given
from hypothesis import strategies as st
from writers.made import jaguars, made, written

from conspectus.documents import Document
from conspectus.result import Node, Outline


def tree(result, by=None):
    return written(result, "tree", by).decode()


def test_the_tree_shows_concepts_samples_other_and_the_ontology():
    assert tree(jaguars()).splitlines() == [
        '5 documents for "jaguar" in 2 concepts and 1 subtopic (English, auto)',
        "",
        "Big cats (3) – prey, jungle",
        "  │ · Jaguars hunt at night",
        "  │ · The jaguar & its jungle",
        "  │ · A car named for a cat",
        "  └─ Hunting (2)",
        "",
        "Cars (2) – engine",
        "    · New engines",
        "",
        "Other (1)",
        "    · Football scores",
        "",
        "Ontology (documents) ← concepts",
        "  animal (3)",
        "  ├─ big cat (3) ← Big cats",
        "  └─ predator (2) ← Hunting",
        "  Transport › Car (2) ← Cars",
    ]


def test_counts_by_a_field_stand_under_each_concept():
    assert "  │ by Year – 2020: 1, 2021: 2\n" in tree(jaguars(), "year")


def test_an_untitled_document_shows_its_start_and_repeats_are_skipped():
    documents = [Document(text="Printer\njam"), Document(text="printer jam"), Document(text="Ink")]
    assert [line for line in tree(made(documents)).splitlines() if "·" in line] == [
        "  │ · Printer jam",
        "  │ · Ink",
    ]


def test_terminal_codes_are_removed_even_when_written_as_entities():
    title = "\x1b[31mred\x1b[0m \x1b]0;title\x07alert&#x202e;now"
    assert "· red alert now\n" in tree(made([Document(title=title)]))


@given(st.text(st.characters(), max_size=300), st.sampled_from([1, 40]))
def test_any_text_gives_printable_lines_of_bounded_width(text, times):
    outlines = [Outline(id="c1", label=text)]
    result = made([Document(title=text * times)], outlines=outlines, ontology=[])
    for line in tree(result).split("\n"):
        assert not any(unicodedata.category(letter) == "Cc" for letter in line)
        wide = [unicodedata.east_asian_width(letter) in "WF" for letter in line]
        assert sum(wide) + sum(not unicodedata.combining(letter) for letter in line) <= 100


def test_a_large_overview_stays_short_and_names_every_subtopic():
    nodes = [Node("root", "root", "", "t", ())]
    nodes += [Node(f"n{n}", f"node {n}", "", "t", ("root",)) for n in range(480)]
    outlines = [Outline(id=f"c{n}", label=f"Concept {n}", node=f"n{n}") for n in range(80)]
    outlines += [
        Outline(id=f"c{n}", label=f"Subtopic {n}", parent=f"c{n % 80}", node=f"n{n}")
        for n in range(80, 480)
    ]
    documents = [Document(title=f"Title {n}") for n in range(80, 480)]
    text = tree(made(documents, [[n % 80, n] for n in range(80, 480)], outlines, nodes))
    assert len(text.splitlines()) < 6 * 80
    assert all(f"Subtopic {n} (1)" in text for n in range(80, 480))
    assert "  root (400)\n" in text


def test_json_is_the_result_as_a_dictionary():
    assert json.loads(written(jaguars(), "json")) == jaguars().to_dict()
    assert json.loads(written(jaguars(), "json", "year"))["by"]["concepts"]["c2"] == [1, 0, 1, 0]


def test_json_stays_whole_across_the_pieces_that_it_is_written_in():
    documents = [Document(title=f"Title {n}") for n in range(4500)]
    result = made(documents, [[[0, 2], [1], []][n % 3] for n in range(4500)])
    assert json.loads(written(result, "json")) == result.to_dict()


def test_samples_reach_past_a_text_that_recurs():
    documents = [Document(title=title) for title in ("Jam", "Ink", "Toner") for _ in range(500)]
    assert tree(made(documents)).count("·") == 3


def test_words_are_counted_commonest_first_in_each_concept():
    documents = [Document(fields={"desk": desk}) for desk in "aaaabb" + "abb"]
    assert "    by desk – b: 2, a: 1\n" in tree(made(documents, [[0]] * 6 + [[1]] * 3), "desk")
