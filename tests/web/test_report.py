import gzip
import io
import json
import re
from base64 import b64decode
from dataclasses import replace

import pytest
from web.samples import animals

from conspectus import ConspectusError, Document
from conspectus.writers.breakdown import count_by
from conspectus.writers.page.contents import Budget, contents_of
from conspectus.writers.page.fields import column_of, comparable_fields
from conspectus.writers.report import write_report


def report(result, by=None):
    stream = io.BytesIO()
    write_report(result, stream, by)
    return stream.getvalue().decode()


def unpacked(page):
    return gzip.decompress(b64decode(re.search(r'id="data">([^<]*)', page)[1])).decode()


def test_a_report_holds_the_year_and_no_other_column():
    page = report(animals())
    assert json.loads(unpacked(page))["view"]["fields"] == ["year"]
    assert not re.search(
        "private-|owner", unpacked(page) + re.sub(r'id="licences".*', "", page, flags=re.S)
    )


def test_it_holds_the_field_that_was_asked_for_instead():
    contents = unpacked(report(animals(), by="Owner"))
    assert "private-1" in contents
    assert "2021" not in contents
    with pytest.raises(ConspectusError, match="no field colour"):
        report(animals(), by="colour")


def test_a_date_of_birth_is_not_taken_for_the_year():
    documents = [
        replace(one, fields={"Birth date": one.fields["year"]}) for one in animals().documents
    ]
    assert "2021" not in unpacked(report(animals(documents=documents)))


def test_the_same_result_gives_the_same_bytes():
    assert report(animals()) == report(animals())


def test_the_concepts_can_be_read_without_scripts():
    assert "<li>Cats (5)<ul><li>Lions (2)</li><li>Tigers (2)</li></ul></li>" in report(animals())


def test_when_not_all_fits_each_concepts_best_documents_do():
    cards = contents_of(animals(), "", None, Budget(texts=150, titles=10))["cards"]
    whole = [title for title, text in zip(cards["titles"], cards["texts"], strict=True) if text]
    assert whole == ["Lions hunt", "Tigers swim", "Dogs bark", "Tax returns"]
    assert len(cards["titles"]) == 5


def test_columns_agree_with_the_counts_of_the_other_formats():
    values = column_of(animals(), "year")["values"]
    counted = count_by(animals(), "year")
    assert [(value["label"], len(value["members"])) for value in values] == list(
        zip(counted.values, counted.totals, strict=True)
    )


@pytest.mark.parametrize(
    ("years", "labels"),
    [
        ([2020, 2022], "2020 2021 2022"),
        ([1910, *range(2001, 2022)], "to_1997 1998–99 2000–01 … 2018–19 2020–21"),
        (range(1900, 2001, 4), "1900–09 1910–19 1920–29 … 1990–99 2000"),
        ([3, 1999, 2020], "3 1999 2020"),
    ],
)
def test_years_become_even_periods_that_lose_no_document(years, labels):
    documents = [Document(fields={"year": year}) for year in years]
    values = column_of(animals(documents=documents), "year")["values"]
    found = [value["label"].replace(" ", "_") for value in values]
    assert " ".join(found if len(found) < 6 else [*found[:3], "…", *found[-2:]]) == labels
    assert [at for value in values for at in value["members"]] == list(range(len(documents)))


def test_only_fields_whose_values_recur_are_offered():
    documents = [
        replace(one, fields={"title": one.title, "same": "x", **one.fields})
        for one in animals().documents
    ]
    assert comparable_fields(documents) == ["year", "owner"]
