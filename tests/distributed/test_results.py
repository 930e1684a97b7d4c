"""A cluster gives what one machine gives."""

import json

import pandas
import polars
import pyarrow.parquet
import pytest
from dask_processes import Relay

import conspectus
from conspectus import ConspectusError, ConspectusWarning, cluster_files
from conspectus.cli import main
from conspectus.distributed import connection, identifying
from conspectus.sample import MOST_DOCUMENTS

pytestmark = pytest.mark.servers

BEYOND_THE_SAMPLE = MOST_DOCUMENTS + 3000


def assert_same(summary, paths, **options):
    alone = conspectus.cluster(conspectus.read(paths), **options).to_dict()
    documents = alone.pop("documents")
    shared = summary.to_dict()
    assert alone["concepts"]
    for concept in alone["concepts"]:
        del concept["documents"]
    for concept in shared["concepts"]:
        del concept["examples"]
    assert {key: shared[key] for key in alone} == alone
    assert summary.total == len(documents)
    assert summary.other == sum(not document["concepts"] for document in documents)
    table = pyarrow.parquet.read_table(summary.output)
    assert table.select(["id", "title", "concepts"]).to_pylist() == documents
    assert table["position"].to_pylist() == list(range(len(documents)))


def test_files_of_each_format_give_the_concepts_of_one_machine(dask, make_rows, save, tmp_path):
    rows = make_rows(BEYOND_THE_SAMPLE)
    rows += [row | {"id": f"again-{row['id']}"} for row in rows[:700]]
    rows += [{"id": f"stray-{n}", "title": "", "text": "zq" * n} for n in range(30)]
    save("a.jsonl", rows[:5000])
    save("b.csv", rows[5000:7000])
    save("c.parquet", rows[7000:])
    paths = f"file://{tmp_path}/in/*"
    output = tmp_path / "out"
    summary = cluster_files(paths, output=output, client=dask.client, partition_bytes=200_000)
    assert_same(summary, paths)
    assert summary.other
    assert len(list(output.glob("part-*.parquet"))) > 5
    assert json.loads((output / "_concepts.json").read_text()) == summary.to_dict()
    assert len(pandas.read_parquet(output)) == len(rows)
    assert len(polars.read_parquet(output / "*.parquet")) == len(rows)


@pytest.mark.parametrize("method", ["lingo", "kmeans", "stc"])
def test_every_method_runs_there(dask, make_rows, save, tmp_path, monkeypatch, method):
    path = save("a.jsonl", make_rows(300))
    options = {"method": method, "count": 4}
    monkeypatch.setattr(connection, "_MOST_TASKS", 1)  # several partitions to a task
    summary = cluster_files(
        path, output=tmp_path / "out", client=dask.client, partition_bytes=999, **options
    )
    assert_same(summary, path, **options)


def test_a_lone_csv_file_is_shared_out(dask, make_rows, save, tmp_path):
    path = save("a.csv", [{"text": row["text"] + "\nMore"} for row in make_rows(21_001)])
    summary = cluster_files(path, output=tmp_path / "out", client=dask.client)
    assert_same(summary, path)
    assert len(list((tmp_path / "out").glob("*.parquet"))) == 2


@pytest.mark.parametrize("stage", ["reading", "grouping", "assigning"])
def test_killing_a_worker_changes_nothing(dask, make_rows, save, tmp_path, stage):
    path = save("a.jsonl", make_rows(BEYOND_THE_SAMPLE))

    def kill(now, done, total):
        if now == stage and (0 < done < total or not total) and len(dask.workers) == 2:
            dask.kill_worker()

    summary = cluster_files(
        path, output=tmp_path / "out", client=dask.client, partition_bytes=40_000, progress=kill
    )
    assert len(dask.workers) == 1
    assert_same(summary, path)
    assert not list((tmp_path / "out").glob(".*"))


@pytest.mark.parametrize(
    "changes",
    [
        {1100: "d5"},  # a late repeat: the first file has no ids
        {1100: None},  # nor has it with a late gap
        {1300: "d5"},  # the first two files share an id
        {1100: "d5", 1300: "d6"},  # with a file that has none, nothing is shared
    ],
)
def test_ids_follow_the_rules_of_one_machine(dask, make_rows, save, tmp_path, monkeypatch, changes):
    monkeypatch.setattr(identifying, "_BUCKET", 600)
    rows = [row | {"id": changes.get(n, row["id"])} for n, row in enumerate(make_rows(1500))]
    paths = [save("a.jsonl", rows[:1200]), save("b.csv", rows[1200:1400])]
    paths.append(save("c.jsonl", rows[1400:]))
    cluster_files(paths, output=tmp_path / "out", client=dask.client, partition_bytes=100_000)
    expected = [each.id or f"#{n}" for n, each in enumerate(conspectus.read(paths))]
    assert pyarrow.parquet.read_table(tmp_path / "out")["id"].to_pylist() == expected


def test_a_repeat_in_a_named_id_column_is_refused(dask, make_rows, save, tmp_path):
    rows = make_rows(1500)
    path = save("a.jsonl", [*rows, rows[7]])
    with pytest.raises(ConspectusError, match=r"'d7' repeats in .*a\.jsonl") as caught:
        cluster_files(path, id="id", client=dask.client, partition_bytes=100_000)
    assert caught.value.code == "duplicate_id"


def test_faults_in_a_folder_are_reported_and_the_rest_is_read(dask, make_rows, save, tmp_path):
    rows = make_rows(5300)
    with save("a.csv", rows[:300]).open("a") as file:
        file.write("short,row\n")
    with save("b.jsonl", rows[300:]).open("a") as file:
        file.write('{"cut\n')
    folder = tmp_path / "in"
    (folder / "c.parquet").write_text("not Parquet")
    with pytest.warns(ConspectusWarning) as caught:
        summary = cluster_files(
            folder, output=tmp_path / "out", client=dask.client, partition_bytes=200_000
        )
    notes = " ".join(str(each.message) for each in caught)
    assert all(part in notes for part in ("1 ragged row", "b.jsonl is not", "c.parquet is not"))
    with pytest.warns(ConspectusWarning):
        assert_same(summary, folder)


def test_papers_are_said_not_to_be_merged(dask, save):
    paths = [save(name, [{"doi": "10.1000/1", "abstract": "Reefs"}]) for name in ("a.csv", "b.csv")]
    with pytest.warns(ConspectusWarning, match="not merged"):
        assert cluster_files(paths, client=dask.client).total == 2


def test_what_reaches_the_client_does_not_grow_with_the_input(dask, make_rows, save):
    received = []
    for count in (BEYOND_THE_SAMPLE, 4 * BEYOND_THE_SAMPLE):
        with Relay(dask.address) as relay:
            cluster_files(save("a.jsonl", make_rows(count)), client=relay.address)
        received.append(relay.received)
    assert received[0] > MOST_DOCUMENTS * 100  # the sample came this way
    assert received[1] < 1.1 * received[0]


def test_the_command_prints_the_concepts(dask, make_rows, save, tmp_path, capfd, monkeypatch):
    save("a.jsonl", make_rows(300))
    monkeypatch.chdir(tmp_path)  # the workers are in another folder
    command = ["cluster", "in/*.jsonl", "--scheduler", dask.address, "--count", "3"]
    assert main([*command, "--format", "json"]) == 0
    concepts = json.loads(capfd.readouterr().out)["concepts"]
    assert sum(concept["parent"] is None for concept in concepts) == 3
    assert main([*command, "--output", "out"]) == 0
    tree, errors = capfd.readouterr()
    assert tree.startswith("300 documents in 3 concepts")
    assert f"{concepts[0]['label']} ({concepts[0]['size']})" in tree
    assert not errors
    assert len(pyarrow.parquet.read_table("out")) == 300
