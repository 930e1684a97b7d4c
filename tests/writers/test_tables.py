import csv
import datetime
import io
import sys
from collections.abc import Sequence
from dataclasses import replace

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from writers.made import jaguars, made, with_fields, written

from conspectus import ConspectusError, ConspectusWarning
from conspectus.documents import Document
from conspectus.readers import read_bytes, read_uploads
from conspectus.writers import FORMATS, workbook
from conspectus.writers.frames import to_pandas, to_polars

ADDED = ["concept", "subtopic", "other_concepts"]
FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@A1", " =1", "\t=1", "{=1+1}"]


def rows(result, format="csv"):
    text = io.StringIO(written(result, format).decode("utf-8-sig"), newline="")
    return list(csv.reader(text, delimiter="," if format == "csv" else "\t"))


def book(result, by=None):
    return openpyxl.load_workbook(io.BytesIO(written(result, "xlsx", by)))


@pytest.mark.parametrize("format", ["csv", "tsv"])
def test_each_input_row_keeps_its_columns_and_gains_its_concepts(format):
    assert rows(jaguars(), format) == [
        ["url", "Title", "Year", *ADDED],
        ["https://example.org/0", "Jaguars hunt at night", "2020", "Big cats", "Hunting", ""],
        ["https://example.org/1", "The <b>jaguar</b> &amp; its jungle", "2021", "Big cats", "", ""],
        ["https://example.org/2", "A car named for a cat", "2021", "Cars", "", "Big cats"],
        ["https://example.org/3", "New engines", "2019", "Cars", "", ""],
        ["https://example.org/4", "Football scores", "", "Other", "", ""],
    ]


def test_documents_without_fields_are_written_from_their_attributes():
    documents = [Document(text="one"), Document("x", "Two"), Document(fields={"text": "three"})]
    assert [row[:3] for row in rows(made(documents))] == [
        ["id", "title", "text"],
        ["", "", "one"],
        ["x", "Two", ""],
        ["", "", "three"],
    ]


def test_the_users_own_concept_column_is_left_alone():
    header, row = rows(with_fields({"Concept": "mine", "conspectus_concept": "old"}))
    assert header[:4] == [
        "Concept",
        "conspectus_concept",
        "conspectus_concept_2",
        "conspectus_subtopic",
    ]
    assert row[:3] == ["mine", "old", "Big cats"]


def test_columns_of_all_records_are_gathered_and_nested_values_stay_readable():
    table = rows(with_fields({"tags": ["a", "b"]}, {"by": {"name": "Zoë"}, 7: float("nan")}))
    assert [row[:3] for row in table] == [
        ["tags", "by", "7"],
        ["a; b", "", ""],
        ["", '{"name": "Zoë"}', ""],
    ]


@pytest.mark.parametrize("text", FORMULAS[:-1])
def test_csv_disarms_formulas_in_cells_and_headings(text):
    assert [row[0] for row in rows(with_fields({text: text}))] == [f"'{text}"] * 2


@pytest.mark.parametrize("value", ["-5", "+1.5", "-1e-3", -5, "-", "a=b"])
def test_csv_leaves_numbers_and_plain_text_alone(value):
    assert rows(with_fields({"x": value}))[1][0] == str(value)


@given(st.lists(st.text(), min_size=1, max_size=5))
def test_any_text_comes_back_from_csv(texts):
    cells = [row[0] for row in rows(with_fields(*({"x": text} for text in texts)))[1:]]
    assert all(cell in (text, f"'{text}") for cell, text in zip(cells, texts, strict=True))


def test_the_summary_adds_up_although_concepts_overlap():
    sheets = book(jaguars(), by="year")
    assert sheets.sheetnames == ["Documents", "Summary", "Subtopics", "Counts"]
    assert [row[:3] for row in sheets["Summary"].values] == [
        ("Concept", "Documents", "With overlaps"),
        ("Big cats", 2, 3),
        ("Cars", 2, 2),
        ("Other", 1, None),
        ("Total", 5, None),
    ]
    assert list(sheets["Subtopics"].values)[1][:4] == ("Big cats", "Hunting", 1, 2)
    assert list(sheets["Counts"].values)[-1] == ("All documents", None, 1, 1, 2, 1)


def test_a_workbook_keeps_formulas_as_text():
    sheet = book(with_fields(*({"x": text} for text in FORMULAS)))["Documents"]
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [(f, "s") for f in FORMULAS]


@pytest.mark.parametrize(
    ("value", "cell"),
    [
        ("2021", 2021),
        ("007", "007"),
        ("1.10", "1.10"),
        (12345678901234567890, "12345678901234567890"),
        (1.5, 1.5),
        (True, True),
        (float("nan"), None),
        (float("inf"), "inf"),
        (datetime.date(2021, 3, 4), datetime.datetime(2021, 3, 4)),
        (datetime.date(1850, 3, 4), "1850-03-04"),
        (datetime.datetime(2021, 3, 4, tzinfo=datetime.UTC), "2021-03-04 00:00:00+00:00"),
        (datetime.datetime(2021, 3, 4, 5, 6, 7), datetime.datetime(2021, 3, 4, 5, 6, 7)),
        (1e-30, 1e-30),
        (" a & b\n", " a & b\n"),
        ("\ud800", "\ufffd"),
        ("<r>not rich</r>", "<r>not rich</r>"),
    ],
)
def test_a_workbook_keeps_each_value_exact(value, cell):
    assert book(with_fields({"x": value}))["Documents"]["A2"].value == cell


def test_cut_cells_are_reported_and_listed():
    with pytest.warns(ConspectusWarning, match=r"1 cell cut short \(first: A3\)"):
        sheets = book(with_fields({"x": "y" * 32_767}, {"x": "y" * 40_000}))
    assert len(sheets["Documents"]["A3"].value) == 32_767
    assert list(sheets["Cut cells"].values)[1:] == [("Documents", "A3", 40_000)]


def test_rows_beyond_a_sheet_go_on_to_the_next(monkeypatch):
    monkeypatch.setattr(workbook, "MOST_ROWS", 5)
    with pytest.warns(ConspectusWarning, match="Documents runs over 2 sheets"):
        sheets = book(with_fields(*({"x": n} for n in range(6))))
    assert [cell.value for cell in sheets["Documents"]["A"]] == ["x", 0, 1, 2, 3]
    assert [cell.value for cell in sheets["Documents 2"]["A"]] == ["x", 4, 5]


def test_too_many_columns_for_a_sheet_are_refused():
    with pytest.raises(ConspectusError, match="16,384 columns"):
        written(with_fields(dict.fromkeys(range(16_382), 1)), "xlsx")


def test_frames_hold_the_same_rows_with_their_types():
    pandas, polars = to_pandas(jaguars()), to_polars(jaguars())
    assert list(pandas.columns) == polars.columns == ["url", "Title", "Year", *ADDED]
    assert (str(pandas["Year"].dtype), str(polars["Year"].dtype)) == ("Int64", "Int64")
    assert pandas["concept"].tolist() == ["Big cats", "Big cats", "Cars", "Cars", "Other"]
    assert pandas["other_concepts"][2] == ["Big cats"]
    assert polars.row(2)[-3:] == ("Cars", None, ["Big cats"])


def test_polars_loses_nothing_from_columns_of_mixed_types():
    first = {"a": 1, "b": 1, "c": {"x": 1}, "d": [], "e": [1], "f": 2**200}
    second = {"a": "two", "b": 2.5, "c": {"y": 2}, "d": ["t"], "e": ["u"], "f": 1}
    assert [row[:6] for row in to_polars(with_fields(first, second)).rows()] == [
        ("1", 1.0, '{"x": 1}', [], "1", str(2**200)),
        ("two", 2.5, '{"y": 2}', ["t"], "u", "1"),
    ]


def test_frames_of_nothing_have_their_columns():
    assert list(to_pandas(made([])).columns) == to_polars(made([])).columns == ADDED


def test_a_missing_frame_library_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "polars", None)
    with pytest.raises(ConspectusError, match="pip install polars"):
        to_polars(jaguars())


class Lazy(Sequence):
    """Documents that are cheap to go through and dear to pick from."""

    picks = 0

    def __len__(self):
        return 1000

    def __iter__(self):
        return (Document(title=f"t{n}", fields={"n": n % 3}) for n in range(1000))

    def __getitem__(self, position):
        self.picks += 1
        return Document(title=f"t{position}")


@pytest.mark.parametrize("format", sorted(FORMATS.keys() - {"html"}))
def test_lazy_documents_are_not_picked_one_by_one(format):
    result = replace(made(list(Lazy())), documents=Lazy())
    assert written(result, format, "n" if FORMATS[format].counts else None)
    assert result.documents.picks < 10


@pytest.mark.filterwarnings("ignore:t.xlsx is read from the sheet")
@given(st.text(st.sampled_from("_x0041<&]>\t\r\n\0\x1b é😀")))
def test_any_text_comes_back_from_a_workbook(text):
    data = written(with_fields({"text": f"a{text}z"}), "xlsx")
    assert read_bytes(data, "t.xlsx", text="text")[0].text == f"a{text}z"


def test_a_cell_is_cut_where_excel_counts_an_emoji_twice():
    with pytest.warns(ConspectusWarning, match="1 cell cut short"):
        assert book(with_fields({"x": "😀" * 20_000}))["Documents"]["A2"].value == "😀" * 16_383


def test_a_wide_sheet_has_a_fixed_header_with_filters():
    result = with_fields({f"c{n}": n for n in range(702)})
    sheet = book(result)["Documents"]
    assert [sheet[cell].value for cell in ("Z2", "AA2", "ZZ2", "AAA1")] == [25, 26, 701, "concept"]
    assert (sheet.freeze_panes, sheet.auto_filter.ref, sheet["A1"].font.b) == (
        "A2",
        "A1:AAC2",
        True,
    )


def test_unlike_exports_share_their_first_columns():
    table = b"Document Title,Publication Year,Abstract,DOI\nLions,2020,They hunt.,10.1000/a\n"
    tagged = b"TY  - JOUR\nTI  - Vans\nAB  - They carry.\nPY  - 2021\nKW  - road\nER  - \n"
    result = made(read_uploads([("a.csv", table), ("b.ris", tagged)]), [[0, 2], [1, 0]])
    header, *body = rows(result)
    assert header[:9] == ["title", *ADDED, "year", "doi", "url", "keywords", "text"]
    assert [row[:9] for row in body] == [
        ["Lions", "Big cats", "Hunting", "", "2020", "10.1000/a", "", "", "They hunt."],
        ["Vans", "Cars", "", "Big cats", "2021", "", "", "road", "They carry."],
    ]
    assert {"Document Title", "Publication Year", "TI", "KW"} < set(header)
    assert list(to_pandas(result).columns) == header
    assert to_polars(result).row(1)[:4] == ("Vans", "Cars", None, ["Big cats"])


def test_records_that_only_lack_a_column_are_not_unlike():
    documents = read_bytes(b'[{"title": "Lions", "n": 1}, {"title": "Vans"}]', "a.json")
    assert rows(made(documents))[0] == ["title", "n", *ADDED]
