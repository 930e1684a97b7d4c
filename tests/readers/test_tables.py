import csv
import gzip
import io
from compression import bz2, lzma, zstd

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conspectus import ConspectusError, ConspectusWarning
from conspectus.readers import read_bytes

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = 'id,title,text\n1,Café,"The crème brûlée costs £5, not £4."\n2,Login,It fails\n'
ROWS = [("1", "Café", "The crème brûlée costs £5, not £4."), ("2", "Login", "It fails")]
TABS = "id\ttitle\ttext\n" + "".join("\t".join(row) + "\n" for row in ROWS)


def rows(table, name="t.csv", **columns):
    data = table if isinstance(table, bytes) else table.encode()
    return [(d.id, d.title, d.text) for d in read_bytes(data, name, **columns)]


@pytest.mark.parametrize("name", ["t.csv", "t.txt", "upload"])
@pytest.mark.parametrize(
    "variant",
    [
        CLEAN,
        TABS,
        TABS.replace("\t", ";"),
        TABS.replace("\t", " | ").replace(" |", "|"),
        "sep=;\n" + TABS.replace("\t", ";"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("id,title,text", " ID ,Title,TEXT"),
        "Ticket report\nMade on Monday\n\n" + CLEAN,
        "Title:,Ticket report,\n,,\n" + CLEAN,
        CLEAN + "id,title,text\n",
        CLEAN.rstrip(),
        f"```csv\n{CLEAN}```\n",
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        *(module.compress(CLEAN.encode()) for module in (gzip, bz2, lzma, zstd)),
    ],
    ids=lambda variant: "",
)
def test_a_table_reads_the_same_however_it_was_saved(variant, name):
    assert rows(variant, name) == ROWS


def test_an_accent_far_into_the_file_is_decoded():
    text = "id,text\n" + "1,plain words\n" * 90_000 + "2,Le café est très bon à Noël\n"
    for encoding in ("utf-8", "cp1252"):
        assert rows(text.encode(encoding))[-1][2] == "Le café est très bon à Noël"


def test_an_accent_on_the_edge_of_a_block_is_decoded():
    start = "text\n" + "a b\n" * 262_142
    assert len(start + "ab") == 2**20 - 1
    assert rows(start + "abé\n")[-1][2] == "abé"


def test_fields_hold_every_column_in_order():
    [document] = read_bytes(b",b,text,b\n0,x,<p>Hi</p>,y\n", "t.csv")
    assert list(document.fields.items()) == [
        ("column 1", "0"),
        ("b", "x"),
        ("text", "<p>Hi</p>"),
        ("b 2", "y"),
    ]


def test_in_a_lone_column_commas_are_text():
    texts = [text for _, _, text in rows('text\nYes, it is\n"No, not"\n""\n \nA, b\n')]
    assert texts == ["Yes, it is", "No, not", "", "A, b"]
    assert [text for _, _, text in rows("Said\nYes, it is\nNo, not\n")] == ["Yes, it is", "No, not"]


@pytest.mark.parametrize(
    "first",
    [
        "1,The first one is here",
        "spam,Win a big prize now",
        "ham,See you at six.",
        "d1,So it goes on",
    ],
)
def test_a_first_row_that_is_data_is_kept(first):
    with pytest.warns(ConspectusWarning, match="no header"):
        found = rows(f"{first}\nspam,Claim your free gift today\n")
    assert [text for _, _, text in found] == [first.split(",")[1], "Claim your free gift today"]


def test_ragged_rows_are_kept_and_reported():
    with pytest.warns(ConspectusWarning, match=r"2 ragged rows.*record 2"):
        documents = read_bytes(b"id,text\n1,a\n2,b,extra\n3\n4,d\n", "t.csv")
    assert [d.text for d in documents] == ["a", "b", "", "d"]
    assert documents[1].fields["column 3"] == "extra"


@pytest.mark.parametrize(
    ("row", "title", "text"),
    [
        ('"1","On "Tools", again","b, c"', 'On "Tools", again', "b, c"),
        ('1,"Hello" she said,b', '"Hello" she said', "b"),
        (r'1,"say \"hi\", ok",b', 'say "hi", ok', "b"),
    ],
)
def test_unescaped_quotation_marks_are_text(row, title, text):
    assert rows(f"id,title,text\n{row}\n2,x,y\n") == [("1", title, text), ("2", "x", "y")]


def test_an_unclosed_quotation_mark_swallows_no_rows():
    with pytest.warns(ConspectusWarning, match="line 2"):
        assert [id for id, _, _ in rows('id,text\n1,"open\n2,b\n3,c\n')] == ["1", "2", "3"]
    with pytest.raises(ConspectusError, match=r"quotation mark.*line 3"):
        rows('id,text\n1,a\n2,"open, and more\n3,c\n')


@pytest.mark.parametrize(
    ("variant", "notice"),
    [
        (CLEAN + "Total,,2\n", "totals"),
        (CLEAN.replace("text\n", "text\n(no.),,[words]\n"), "further headings"),
        (CLEAN.replace("text\n", 'text\nA,B,C\n{"ImportId":1},,\n'), "further headings"),
    ],
)
def test_rows_that_are_not_data_are_reported(variant, notice):
    with pytest.warns(ConspectusWarning, match=notice):
        assert rows(variant) == ROWS


def test_columns_are_found_by_their_content():
    table = "Nr,Name,Notes,Verbatim\n1,Ann Lee,ok,The parcel came late and was open\n"
    assert rows(table) == [(None, "", "The parcel came late and was open")]


def test_a_paper_without_an_abstract_has_no_text():
    table = "Title,DOI,Notes,Place\nCats,10.1/x,read it again next week,Dept of Cats in the West\n"
    assert rows(table) == [(None, "Cats", "")]


def test_named_columns_override_and_join():
    table = "id,Q1,Q2,title\n1,a,b,t\n1,c,,u\n"
    assert rows(table, text=["q1", "Q2"], id="title") == [("t", "t", "a\n\nb"), ("u", "u", "c")]
    assert rows(table, text="title") == [(None, "", "t"), (None, "", "u")]


@pytest.mark.parametrize(
    ("table", "columns", "code", "message"),
    [
        ("", {}, "bad_input", "t.csv is empty"),
        ("id,text\n", {}, "bad_input", "t.csv is empty"),
        (CLEAN, {"text": "nope"}, "unknown_field", "no column nope. Choose from id, title, text"),
        (CLEAN, {"text": 3}, "bad_option", "as a string"),
        ("n,text\n1,a\n1,b\n", {"id": "n"}, "duplicate_id", "'1' repeats in t.csv, column n"),
        ("a,b\n1,2\n", {}, "unknown_field", "no column of text"),
        ("Q1,Q2\nit was very good,it was too slow\n", {}, "bad_input", r"\(Q1, Q2\).*--text Q1"),
        (gzip.compress(CLEAN.encode())[:-12], {}, "bad_input", "cut short"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", {}, "bad_input", "no format"),
    ],
)
def test_refusals_name_the_cause(table, columns, code, message):
    with pytest.raises(ConspectusError, match=message) as refusal:
        rows(table, **columns)
    assert refusal.value.code == code


CELLS = st.text(st.sampled_from('ab é,;|\t"\n\\'), max_size=12)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_what_csv_writes_is_read_back(cells, delimiter):
    expected = [(str(n), title, text) for n, (title, text) in enumerate(cells)]
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerows([("id", "title", "text"), *expected])
    assert rows(stream.getvalue()) == expected


@pytest.mark.parametrize("heading", ["Ticket #", "Case#", "Ticket No."])
def test_a_tickets_number_is_its_id(heading):
    assert rows(f"{heading},Message\nT1,It fails\n") == [("T1", "", "It fails")]


def test_a_last_byte_that_could_begin_utf8_is_not_taken_for_it():
    assert rows("id,text\n1,Nous avons pris un caf\xe9".encode("cp1252"))[0][2].endswith("café")


def test_a_table_of_papers_gets_a_year_whatever_it_calls_it():
    def fields(header):
        return read_bytes(f"{header}\nCats,2021,10.1000/1\n".encode(), "t.csv")[0].fields

    assert fields("Title,Publication Year,DOI")["year"] == "2021"
    assert list(fields("Title,Year,DOI")) == ["Title", "Year", "DOI"]
    assert list(fields("Title,Publication Year,Shelf")) == ["Title", "Publication Year", "Shelf"]
