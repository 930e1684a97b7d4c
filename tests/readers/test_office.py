import datetime
import decimal
import io
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from office_files import docx, odf, ods, pdf, xlsx, zipped

from conspectus import ConspectusError, ConspectusWarning
from conspectus.readers import read_bytes

TABLE = [["id", "text"], [1, "Café"], [2, "b"]]


def parquet(columns):
    stream = io.BytesIO()
    pq.write_table(pa.table(columns), stream)
    return stream.getvalue()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("data", "name"),
    [
        (xlsx(One=TABLE), "upload"),
        (xlsx(One=[["Report"], [], *([None, *row] for row in TABLE)]), "t.csv"),
        (xlsx(One=TABLE[:2], Empty=[], Two=[TABLE[0], TABLE[2]]), "t.xlsx"),
        (ods(TABLE), "upload"),
        (parquet({"id": [1, 2], "text": ["Café", "b"]}), "upload"),
        ("<table><tr><th>id<th>text<tr><td>1<td>Café<tr><td>2<td>b".encode(), "t.xls"),
    ],
    ids=lambda value: "",
)
def test_tables(data, name):
    assert [(d.id, d.text) for d in read_bytes(data, name)] == [("1", "Café"), ("2", "b")]


def test_cells_keep_their_types_as_json():
    day = datetime.date(2024, 5, 1)
    [row] = read_bytes(xlsx(One=[["text", "year", "x", "day"], ["a", 2020, 0.5, day]]), "t")
    assert repr(row.fields) == repr({"text": "a", "year": 2020, "x": 0.5, "day": "2024-05-01"})
    columns = {"text": [None], "x": [float("nan")], "n": [decimal.Decimal("1.50")], "l": [[day]]}
    [row] = read_bytes(parquet(columns | {"at": pa.array([1], pa.timestamp("ns"))}), "t")
    assert list(row.fields.values()) == [None, None, "1.50", ["2024-05-01"], "1970-01-01T00:00:00"]


def test_sheets_that_are_not_read_are_named():
    data = xlsx(Cover=[["Made by", "Team"], ["us", "all of the long-named team"]], Data=TABLE)
    with pytest.warns(ConspectusWarning, match="sheet Data, and not from Cover"):
        assert len(read_bytes(data, "t.xlsx")) == 2
    with pytest.warns(ConspectusWarning, match="sheet Cover"):
        assert read_bytes(data, "t.xlsx", text="Made by")[0].text == "us"


@pytest.mark.parametrize(
    "data",
    [
        docx("Big cats", ["They hunt", "at night"]),
        odf("text", "<text:h>Big cats</text:h><text:p>They<text:s/>hunt at night</text:p>"),
        pdf(["They hunt at ni-", "ght"]),
        b"<html><title>Big cats</title><nav>Home</nav><script>x</script>"
        b"<p>They <b>hu</b>nt<p>at<br>night<footer>Terms</footer>",
    ],
    ids=["docx", "odt", "pdf", "html"],
)
def test_a_page_is_one_document(data):
    [document] = read_bytes(data, "Big_cats")
    assert (document.title, document.text.split()) == ("Big cats", ["They", "hunt", "at", "night"])


def test_markdown_loses_its_marks():
    text = "--- \ntags:\n  - a\n  - b\nyear: 2020\n---\n"
    text += "# Big *cats*\n\n- See [snake_case](http://x) `now`"
    [document] = read_bytes(text.encode(), "n.md")
    assert (document.title, document.text) == ("Big cats", "See snake_case now")
    assert (document.keywords, document.fields["year"]) == (("a", "b"), "2020")
    assert read_bytes("#\xa0Big cats\n\nThey purr".encode(), "n.md")[0].title == "Big cats"


def test_a_pdf_without_text_is_reported():
    with pytest.warns(ConspectusWarning, match="OCR"):
        assert read_bytes(pdf([]), "scan.pdf")[0].title == "scan"


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda: xlsx(One=TABLE)[:900], "bad_input"),
        (lambda: zipped({"xl/workbook.xml": "<"}), "bad_input"),
        (lambda: zipped({"a.txt": "a"}), "bad_input"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "bad_input"),
        (lambda: b"%PDF-1.4 nothing", "bad_input"),
        (lambda: b"PAR1 nothing", "bad_input"),
        (lambda: zipped({"word/document.xml": bytes(70 << 20)}), "too_large"),
        (lambda: xlsx(One={0: ["text"], 1_000_000: [None] * 16_000 + ["x"]}), "too_large"),
        (lambda: xlsx(One=[["x" * 32_000] * 20] * 2000), "too_large"),
        (
            lambda: ods(
                [["a"]], 'table:number-rows-repeated="999999"', 'table:number-columns-repeated="99"'
            ),
            "too_large",
        ),
        (lambda: b"<html>" + b"<div>" * 50_000, "too_large"),
        (lambda: b"<html>" + b"<em><dl><dd>" * 30_000, "too_large"),
    ],
)
def test_damaged_and_oversized_files_are_refused(make, code):
    with pytest.raises(ConspectusError, match="upload") as refusal:
        read_bytes(make(), "upload")
    assert refusal.value.code == code


def test_parquet_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(ConspectusError, match="parquet extra"):
        read_bytes(b"PAR1", "t.parquet")
