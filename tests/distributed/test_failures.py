"""What goes wrong is said in one line, and leaves the output as it was."""

import socket
import subprocess
import sys
import time

import pytest
from dask_processes import Dask
from fsspec.implementations.local import LocalFileSystem

from conspectus import ConspectusError, __version__, cluster_files
from conspectus.cli import main


@pytest.fixture
def path(make_rows, save):
    return save("a.jsonl", make_rows(300))


def contents(folder):
    return {file.name: file.is_file() and file.read_bytes() for file in folder.iterdir()}


def refusal(*arguments, **options):
    with pytest.raises(ConspectusError) as caught:
        cluster_files(*arguments, **options)
    return f"{caught.value.code}: {caught.value}"


def test_an_unreachable_scheduler_is_named(path, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        said = refusal(path, output=tmp_path / "out", client=address, timeout=0.3)
    assert said.startswith(f"remote_error: No Dask scheduler answers at {address}")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("client", [None, 8786, "carrier-pigeon://127.0.0.1:1"])
def test_what_is_no_client_is_refused(path, client):
    assert refusal(path, client=client).startswith("bad_option")


def test_other_files_are_never_overwritten(path):
    assert "is a file" in refusal(path, output=path)
    assert "holds other files" in refusal(path, output=path.parent)


@pytest.mark.parametrize(
    "words", [["--output", "out.csv"], ["--format", "xlsx"], ["--by", "year"], ["--source", "x"]]
)
def test_the_command_refuses_what_needs_all_the_documents(path, words, capsys):
    assert main(["cluster", str(path), "--scheduler", "unused://", *words]) == 2
    assert capsys.readouterr().err.startswith("conspectus: --scheduler")


@pytest.mark.servers
def test_a_worker_with_another_version_is_named(dask, path):
    def claim(version):
        import conspectus

        conspectus.__version__ = version

    worker = min(dask.client.nthreads())

    def change_midway(stage, done, total):
        if stage == "grouping":
            dask.client.run(claim, "0.0.9")

    try:
        dask.client.run(claim, "0.0.9", workers=[worker])
        command = [sys.executable, "-m", "conspectus", "cluster", path, "--scheduler", dask.address]
        ended = subprocess.run(command, capture_output=True, text=True)
        assert ended.returncode == 1
        [line] = ended.stderr.splitlines()
        assert f"{worker} has Conspectus 0.0.9, and the client has version {__version__}" in line
        dask.client.run(claim, __version__)
        assert "has Conspectus 0.0.9" in refusal(path, client=dask.client, progress=change_midway)
    finally:
        dask.client.run(claim, __version__)


@pytest.mark.servers
def test_a_cluster_without_workers_and_a_lost_scheduler_end_the_run(path, tmp_path):
    with Dask(tmp_path, workers=0) as dask:
        assert "has had no workers" in refusal(path, client=dask.client, timeout=0.5)
        dask.client.close()
        said = refusal(
            path, client=dask.address, timeout=2, progress=lambda *_: dask.scheduler.kill()
        )
    assert said.startswith("remote_error: The run lost touch")


@pytest.mark.servers
def test_a_fault_that_a_worker_finds_keeps_its_message(dask, make_rows, save, tmp_path):
    path = save("a.jsonl", make_rows(6000))
    with path.open("a") as file:
        file.write('{"cut\n')
    said = refusal(path, output=tmp_path / "out", client=dask.client)
    assert said.startswith(f"bad_input: {path} is not valid JSON at line 6,00")
    assert not (tmp_path / "out").exists()


@pytest.mark.servers
def test_a_file_that_shrinks_between_the_passes_is_noticed(dask, path, make_rows, save):
    def shrink(stage, done, total):
        if stage == "grouping":
            save(path.name, make_rows(200))

    assert "changed while it was read" in refusal(path, client=dask.client, progress=shrink)


@pytest.mark.servers
def test_a_folder_that_the_workers_cannot_see_is_refused(dask, path):
    assert "is not the client's folder" in refusal(path, output="memory://o", client=dask.client)


@pytest.mark.servers
def test_only_a_whole_run_replaces_an_earlier_one(dask, path, tmp_path, monkeypatch):
    output = tmp_path / "out"
    options = {"output": output, "client": dask.client}
    cluster_files(path, partition_bytes=10_000, **options)
    before = contents(output)
    assert len(before) > 3
    assert "would overwrite input" in refusal(output, **options)

    def interrupt(stage, done, total):
        if stage == "assigning" and done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cluster_files(path, partition_bytes=500, progress=interrupt, **options)
    deadline = time.monotonic() + 30
    while dask.client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)):
        assert time.monotonic() < deadline
    assert contents(output) == before

    move, failed = LocalFileSystem.mv, []

    def fail_once(self, source, target):
        if target == str(output / "_concepts.json") and not failed:
            failed.append(target)
            raise OSError(28, "No space left on device")
        move(self, source, target)

    monkeypatch.setattr(LocalFileSystem, "mv", fail_once)
    assert "No space left" in refusal(path, **options)
    assert contents(output) == before

    cluster_files(path, **options)
    assert contents(output).keys() == {"part-00000.parquet", "_concepts.json"}
