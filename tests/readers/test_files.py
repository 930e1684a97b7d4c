import gzip
import io
import json
import pickle
import sys

import fsspec
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from office_files import docx

from conspectus import ConspectusError, ConspectusWarning, read, scan
from conspectus.readers import as_documents, read_bytes


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write


def lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def partitioned(found, size=7):
    copies = pickle.loads(pickle.dumps(found.partitions))
    return [document for part in copies for chunk in part.chunks(size) for document in chunk]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One, two\nThree\n\nFour\n", ["One, two", "Three", "Four"]),
        ("Cats hunt\nat night.\n\nDogs do not.\n", ["Cats hunt\nat night.", "Dogs do not."]),
        ("Note, however, this\nAnd that\nMore\n", ["Note, however, this", "And that", "More"]),
        ("text\nOne\nTwo\n", ["One", "Two"]),
    ],
)
def test_a_lone_text_file_has_a_document_to_a_line_or_paragraph(write, text, expected):
    assert [d.text for d in read(write("a.txt", text))] == expected


def test_several_text_files_are_a_document_each(write):
    found = read([write("a.txt", "\tOne\n\tTwo"), write("b.txt", "")])
    assert [(d.id, d.text) for d in found] == [("a.txt", "One\n\tTwo"), ("b.txt", "")]


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"id;text\n1;a\n")))
    assert [(d.id, d.text) for d in read("-")] == [("1", "a")]


def test_an_upload_s_name_is_never_opened(write):
    assert read_bytes(b"text\nsent\n", write("a.csv", "text\nstored\n"))[0].text == "sent"


def test_a_folder_names_unreadable_files_and_reads_the_rest(write):
    write("box/b/my_notes.txt", "One\nTwo")
    write("box/a.docx", docx("Title", ["Words"]))
    write("box/rows.csv", "id,text\n1,x\n2,y\n")
    write("box/.hidden", "no")
    write("box/bad.pdf", "not one")
    write("box/late.jsonl", '{"text": "some words"}\n' * 30_000 + "{oops")
    for reader in (read, lambda path: list(scan(path))):
        with pytest.warns(ConspectusWarning) as caught:
            found = reader("box")
        assert [d.id for d in found] == ["box/a.docx", "1", "2", "box/b/my_notes.txt"]
        assert (found[-1].title, found[-1].fields["folder"]) == ("my notes", "box/b")
        assert [str(w.message).split()[3] for w in caught] == ["box/bad.pdf", "box/late.jsonl"]


@pytest.mark.parametrize("reader", [read, scan])
@pytest.mark.parametrize(
    ("paths", "code"),
    [
        ("nope.csv", "not_found"),
        ("*.nope", "not_found"),
        ("box", "bad_input"),
        ([], "bad_option"),
        (3, "bad_option"),
        ("nope://x", "bad_option"),
    ],
)
def test_refusals(write, reader, paths, code):
    write("box/empty.csv", "")
    with pytest.raises(ConspectusError) as refusal:
        reader(paths)
    assert refusal.value.code == code


@pytest.mark.parametrize("id", [None, "id"])
def test_ids_that_collide_across_files_take_the_file_s_name(write, id):
    tables = {"a.csv": "1,x\n2,y", "b.csv": "1,z", "c.csv": "9,w"}
    paths = [write(name, f"id,text\n{rows}") for name, rows in tables.items()] + ["b.csv"]
    expected = ["a.csv:1", "a.csv:2", "b.csv:1", "9", "b.csv (2):1"]
    assert [d.id for d in read(paths, id=id)] == [d.id for d in scan(paths, id=id)] == expected


def test_progress_counts_documents_and_can_cancel(write):
    write("box/a.jsonl", lines([{"text": "a"}] * 2500))
    calls = []
    read("box", progress=lambda *call: calls.append(call))
    assert calls == [("reading", 2000, 0), ("reading", 2500, 0)]

    def cancel(*call):
        raise ConspectusError("too_large", "enough")

    write("box/b.txt", "b")
    with pytest.raises(ConspectusError, match="enough"):
        read("box", progress=cancel)


@given(st.lists(st.text(max_size=30), min_size=2, max_size=20), st.integers(1, 200))
def test_byte_ranges_give_each_line_once(tmp_path_factory, texts, size):
    path = tmp_path_factory.getbasetemp() / "ranges.jsonl"
    path.write_text(lines({"id": n, "text": text} for n, text in enumerate(texts)), "utf-8-sig")
    found = scan(path, partition_bytes=max(size, 10))
    assert [d.text for d in partitioned(found)] == texts
    assert list(found) == list(found) == as_documents(found) == read(path)


def test_only_plain_json_lines_and_parquet_are_split(write):
    rows = [{"id": n, "text": f"text {n}"} for n in range(100)]
    write("a.jsonl.gz", gzip.compress(lines(rows).encode()))
    write("b.csv", "id,text\n" + "".join(f"{n},x\n" for n in range(100, 200)))
    table = pa.Table.from_pylist([row | {"id": row["id"] + 200} for row in rows])
    pq.write_table(table, "c.parquet", row_group_size=25)
    found = scan("*.*", partition_bytes=100)
    assert [part.file for part in found.partitions] == [0, 1, 2, 2, 2, 2]
    assert partitioned(found) == read("*.*")
    assert [len(chunk) for chunk in found.partitions[0].chunks(60)] == [60, 40]


def test_partitions_agree_on_guessed_columns(write):
    long, short = "these are quite a few words", "no"
    first = write("a.jsonl", lines([{"p": long, "q": short}] * 2))
    second = write("b.jsonl", lines([{"p": short, "q": long}] * 2))
    assert [d.text for d in partitioned(scan([first, second]))] == [long, long, short, short]
    assert list(scan([first, second])) == read([first, second])


def test_a_guessed_id_that_repeats_late_takes_a_checked_scan(write):
    path = write("a.jsonl", lines({"id": n % 1500, "text": "a"} for n in range(1501)))
    found = scan(path, partition_bytes=20_000)
    assert partitioned(found, 999)[0].id == "0"
    assert partitioned(found.checked(), 999) == list(found) == read(path)
    assert {d.id for d in found} == {None}
    with pytest.raises(ConspectusError, match="repeats"):
        list(scan(path, id="id"))


def test_fsspec_urls():
    system = fsspec.filesystem("memory")
    for part in "ab":
        rows = ({"id": f"{part}{n}", "text": "x"} for n in range(9))
        system.pipe(f"/scan-test/{part}.jsonl", lines(rows).encode())
    try:
        found = scan("memory://scan-test/*.jsonl", partition_bytes=100)
        assert len(found.partitions) == 6
        assert partitioned(found) == read("memory://scan-test")
        assert len(list(found)) == 18
    finally:
        system.rm("/scan-test", recursive=True)
