import datetime
import json
import subprocess
import sys
from pathlib import Path
from types import MappingProxyType

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conspectus import ConspectusError, Document
from conspectus.readers import as_documents


def test_each_kind_of_item_gives_one_document_in_order():
    mapping = MappingProxyType({"Headline": "h", "body": "b", "link": "u", "tags": "x; y"})
    items = ["one", None, float("nan"), pd.NA, mapping, Document(id=7, title=None), np.int64(3)]
    documents = as_documents(iter(items))
    assert [d.text for d in documents] == ["one", "", "", "", "b", "", "3"]
    assert documents[4] == Document(None, "h", "b", "u", dict(mapping), ("x", "y"))
    assert documents[5] == Document(id="7")


@pytest.mark.parametrize(
    "wrong", ["text", b"text", Path("a.csv"), {"text": "a"}, Document(), 3, None, [["a"]], [Path()]]
)
def test_what_is_not_a_series_of_documents_is_refused(wrong):
    with pytest.raises(ConspectusError) as refusal:
        as_documents(wrong)
    assert refusal.value.code == "bad_input"


def test_given_ids_become_strings():
    ids = [1.0, 2, "x", None, np.int64(5), 0]
    documents = as_documents([{"id": id, "text": "a"} for id in ids])
    assert [d.id for d in documents] == ["1", "2", "x", None, "5", "0"]


@pytest.mark.parametrize("second", [{"id": "1", "text": "b"}, Document(id="1"), {"id": 1.0}])
def test_a_given_id_may_not_repeat(second):
    with pytest.raises(ConspectusError, match="'1' repeats") as refusal:
        as_documents([{"id": 1, "text": "a"}, second])
    assert refusal.value.code == "duplicate_id"


def test_a_guessed_id_that_repeats_is_no_id():
    assert [d.id for d in as_documents([{"key": "k", "text": "a"}] * 2)] == [None, None]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pl.LazyFrame])
def test_frames_keep_their_columns_as_json(frame):
    day = datetime.date(2024, 5, 1)
    columns = {"id": [1, 2], "text": ["a", None], "day": [day, None], "x": [float("nan"), 0.5]}
    documents = as_documents(frame(columns))
    assert [(d.id, d.text) for d in documents] == [("1", "a"), ("2", "")]
    assert (
        json.dumps(documents[0].fields) == '{"id": 1, "text": "a", "day": "2024-05-01", "x": null}'
    )


@pytest.mark.parametrize("series", [pd.Series, pl.Series, np.array])
def test_series(series):
    assert [d.text for d in as_documents(series(["a", None]))] == ["a", ""]


def test_a_named_index_is_a_column():
    frame = pd.DataFrame({"id": ["a", "b"], "text": ["x", "y"]}).set_index("id")
    assert [d.id for d in as_documents(frame)] == ["a", "b"]


def test_mappings_may_differ_and_are_not_shared():
    rows = [{"title": "t"}, {"abstract": "a"}, {"body": "b"}, {}]
    documents = as_documents(rows)
    rows[0]["title"] = "changed"
    assert [d.title + d.text for d in documents] == ["t", "a", "b", ""]
    assert documents[0].fields == {"title": "t"}


@pytest.mark.parametrize("name", ["label", "Class", "category", "Sub-category", "topic"])
def test_a_label_is_never_text_or_keywords(name):
    [document] = as_documents([{"title": "t", name: "a label of very many words indeed"}])
    assert (document.text, document.keywords) == ("", ())


def test_a_subject_of_a_few_values_is_a_category():
    rows = [{"subject": "maths", "text": f"text {n}"} for n in range(10)]
    assert {d.title for d in as_documents(rows)} == {""}


@given(st.lists(st.none() | st.text() | st.fixed_dictionaries({"text": st.none() | st.text()})))
def test_nothing_is_dropped_or_changed(items):
    texts = [(item["text"] if isinstance(item, dict) else item) or "" for item in items]
    assert [d.text for d in as_documents(items)] == texts


@pytest.mark.parametrize(("name", "content"), [("a.csv", "text\né\n"), ("a.jsonl", '{"text":"é"}')])
def test_common_files_need_no_heavy_library(tmp_path, name, content):
    (tmp_path / name).write_text(content, "utf-8")
    program = f"import sys, conspectus; conspectus.read({name!r}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert "conspectus.readers" in loaded.split()
    assert not {"numpy", "lxml", "fsspec", "httpx2", "pyarrow"} & set(loaded.split())
