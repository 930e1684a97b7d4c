import gzip
import json

import pytest

from conspectus import ConspectusError
from conspectus.readers import read_bytes

ROWS = [{"title": "A", "text": "é"}, {"title": "B", "text": "b"}]
LINES = "\n".join(json.dumps(row, ensure_ascii=False) for row in ROWS)


def read(value, name="t.json", **columns):
    if not isinstance(value, str | bytes):
        value = json.dumps(value)
    return read_bytes(value if isinstance(value, bytes) else value.encode(), name, **columns)


@pytest.mark.parametrize("name", ["t.json", "t.jsonl", "upload"])
@pytest.mark.parametrize(
    "value",
    [
        ROWS,
        LINES,
        LINES.encode("utf-16"),
        LINES.encode("utf-8-sig"),
        LINES.replace("\n", "\r\n\r\n"),
        "\n".join(json.dumps(row, indent=1) for row in ROWS),
        {"title": "Export", "facets": [{"n": 1}] * 9, "found": {"papers": ROWS}},
        {"response": {"docs": ROWS}},
        {"grouped": {"f": {"groups": [{"doclist": {"docs": [row]}} for row in ROWS]}}},
        {"hits": {"hits": [{"_id": n, "_source": row} for n, row in enumerate(ROWS)]}},
        {"issues": [{"key": n, "fields": row} for n, row in enumerate(ROWS)]},
        {"x": ROWS[0], "y": ROWS[1]},
        {"title": ["A", "B"], "text": ["é", "b"]},
        {"title": {"0": "A", "1": "B"}, "text": {"0": "é", "1": "b"}},
        {"columns": ["title", "text"], "data": [["A", "é"], ["B", "b"]]},
        [["title", "text"], ["A", "é"], ["B", "b"]],
    ],
    ids=lambda value: "",
)
def test_records_are_found_in_each_layout(value, name):
    assert [{"title": d.title, "text": d.text} for d in read(value, name)] == ROWS


def test_one_object_is_one_document_whatever_lists_it_holds():
    [document] = read({"title": "A", "text": "a", "authors": [{"name": "x"}, {"name": "y"}]})
    assert document.text == "a"


def test_what_python_writes_is_accepted():
    documents = read('{"text": NaN}\n{"text": "half \\ud83d"}\nnull\n"bare"', "t.jsonl")
    assert [d.text for d in documents] == ["", "half \ufffd", "", "bare"]


def test_dotted_paths_go_through_arrays_and_dotted_keys():
    record = {"m": {"a.b": "T", "n": 4}, "posts": [{"body": "x"}, {}, {"body": ["y", "z"]}]}
    [document] = read([record], title="m.a.b", text="posts.body", id="m.n")
    assert (document.id, document.title, document.text) == ("4", "T", "x\n\ny\n\nz")
    assert read([record], text="posts.0.body")[0].text == "x"


def test_a_column_that_first_appears_late_is_used():
    documents = read([{"title": "a"}] * 3000 + [{"title": "b", "abstract": "late"}])
    assert documents[-1].text == "late"


def test_openalex_abstracts_are_rebuilt():
    work = {
        "id": "https://openalex.org/W1",
        "title": "T",
        "publication_year": 2020,
        "abstract_inverted_index": {"the": [0, 2], "cat": [1], "end": [10**12]},
        "keywords": [{"display_name": "pets"}],
        "mesh": [{"descriptor_name": "Cats"}] * 2,
    }
    [document] = read({"results": [work]})
    assert (document.text, document.keywords) == ("the cat the end", ("pets", "Cats"))
    assert document.fields["year"] == 2020


def test_csl_gets_a_year_and_a_doi_and_its_note_is_no_text():
    item = {"type": "book", "title": "T", "note": "n", "DOI": "10.1/x"}
    [document] = read([item | {"issued": {"date-parts": [[2001, 5]]}}])
    assert (document.text, document.fields["year"], document.fields["doi"]) == (
        "",
        "2001",
        "10.1/x",
    )


def test_records_that_only_resemble_a_catalogue_keep_their_text():
    assert read([{"type": "fine", "title": "T", "issued": "2020", "body": "b"}])[0].text == "b"


@pytest.mark.parametrize(
    ("value", "code", "message"),
    [
        ("[]", "bad_input", "is empty"),
        ("{}", "bad_input", "is empty"),
        ('[{"text": "a"},\n{"text": }]', "bad_input", "line 2"),
        ('{"text": "some words"}\n' * 40_000 + '{"text"\n', "bad_input", "line 40,00"),
        ({"error": {"msg": "no such core"}}, "bad_input", "error reply: no such core"),
        ('[{"text": "é"}]'.encode("cp1252"), "bad_input", "UTF-8"),
        ("[" * 200 + "]" * 200, "too_large", "nested"),
        ("[" * 500_000, "too_large", "nested"),
        (gzip.compress(b"[" + b" " * (80 << 20), 6), "too_large", "expands"),
    ],
    ids=lambda value: "",
)
def test_refusals_name_the_cause(value, code, message):
    with pytest.raises(ConspectusError, match=message) as refusal:
        read(value)
    assert refusal.value.code == code
