import csv
import json
import random
from pathlib import Path

import pytest
from dask_processes import Dask

ARTICLES = Path(__file__).parents[2] / "examples" / "articles.csv"


@pytest.fixture(scope="session")
def running(tmp_path_factory):
    with Dask(tmp_path_factory.mktemp("dask"), workers=2) as cluster:
        yield cluster


@pytest.fixture
def dask(running):
    """A scheduler and two workers, whatever an earlier test did to them."""
    running.add_workers(2 - len(running.workers))
    return running


@pytest.fixture(scope="session")
def make_rows():
    """Rows that mix the words of the example articles within each section."""
    words = {}
    with ARTICLES.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            words.setdefault(row["section"], []).extend(row["text"].split())

    def make(count):
        chance = random.Random(count)
        pools = chance.choices(list(words.values()), k=count)
        texts = (" ".join(chance.choices(pool, k=16)) for pool in pools)
        return [{"id": f"d{n}", "title": text[:30], "text": text} for n, text in enumerate(texts)]

    return make


@pytest.fixture
def save(tmp_path):
    """Write rows to a file of that name in the folder `in`."""

    def write(name, rows):
        path = tmp_path / "in" / name
        path.parent.mkdir(exist_ok=True)
        if path.suffix == ".parquet":
            import pyarrow.parquet

            pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), path, row_group_size=500)
        elif path.suffix == ".csv":
            with path.open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
        else:
            path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path

    return write
