"""Crashes, full disks and rivals, with real processes."""

import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from random import Random

import pytest
from collection.checks import ids, refused

from conspectus import Collection
from conspectus.collection import rows, store

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits"),
    pytest.mark.filterwarnings("ignore::conspectus.ConspectusWarning"),
]

PRELUDE = """
import itertools, os, resource, signal, sys, warnings
import conspectus
warnings.simplefilter("ignore")
collection = conspectus.Collection(sys.argv[1])

def batch(name, size=10):
    return [{"id": f"{name}-{n}", "text": f"marker cats word{n} {name}"} for n in range(size)]

def say(line):
    os.write(1, f"{line}\\n".encode())

def pause_at(wanted):
    def progress(stage, done, total):
        if stage == wanted:
            say("paused")
            sys.stdin.read()
    return progress
"""


@pytest.fixture
def start():
    started = []

    def start(path, script):
        command = [sys.executable, "-c", PRELUDE + script, path]
        pipe = subprocess.PIPE
        started.append(subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


def markers(path):
    """The ids that the script added, on which the documents, index and concepts must agree."""
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    with Collection(path, create=False) as collection:
        held = collection.overview().ids
        assert len(collection) == len(held)
        added = {id for id in held if "-" in id}
        assert set(ids(collection.search("marker", 10**6, "keyword"))) == added
        assert set(ids(collection.search('"marker cats"', 10**6))) == added
    return added


def batch_ids(*names, size=10):
    return {f"{name}-{n}" for name in names for n in range(size)}


@pytest.mark.parametrize("stage", ["storing", "relating words"])
def test_a_writer_killed_inside_an_add_leaves_none_of_it(news, start, stage):
    news.close()
    writer = start(
        news.path,
        f"collection.add(batch('kept'))\n"
        f"collection.add(batch('lost', 3000), progress=pause_at({stage!r}))",
    )
    assert writer.stdout.readline() == "paused\n"
    writer.kill()
    writer.wait()
    assert markers(news.path) == batch_ids("kept")


@pytest.mark.parametrize("seed", range(4))
def test_a_writer_killed_at_any_moment_loses_nothing_acknowledged(news, start, seed):
    news.close()
    writer = start(
        news.path,
        """
for n in itertools.count():
    collection.add(batch(n)); say(n)
    collection.remove(f"{n}-{k}" for k in range(5, 10)); say(n)
""",
    )
    writer.stdout.readline()
    time.sleep(Random(seed).uniform(0, 0.3))
    writer.kill()
    acknowledged = 1 + len(writer.stdout.readlines())
    writer.wait()

    def after(steps):
        rounds, half = divmod(steps, 2)
        return batch_ids(*range(rounds), size=5) | batch_ids(*[rounds] * half)

    assert markers(news.path) in (after(acknowledged), after(acknowledged + 1))


def test_a_killed_writer_leaves_no_worker_behind(news, start):
    writer = start(
        news.path,
        """
conspectus.collection.indexing._CHUNK = 1
def progress(stage, done, total):
    if stage == "indexing" and done:
        os.kill(os.getpid(), signal.SIGKILL)
collection.add(batch("lost"), progress=progress)
""",
    )
    writer.communicate(timeout=60)  # its output ends only when its workers have
    assert (writer.returncode, markers(news.path)) == (-signal.SIGKILL, set())


@pytest.mark.parametrize("room", [0, 100_000, 600_000])
def test_a_full_disk_changes_nothing_and_the_add_can_be_repeated(news, start, room):
    """The limit on a file's size fails writes as a full disk does, and needs no privilege."""
    news.close()
    writer = start(
        news.path,
        f"""
collection.add(batch("kept"))
len(collection)
resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, resource.RLIM_INFINITY))
try:
    collection.add(batch("big", 4000))
except conspectus.ConspectusError as error:
    hits = conspectus.Collection(sys.argv[1]).search("marker", 99, "keyword")
    say(f"{{error.code}} {{len(hits)}}")
sys.stdin.readline()
resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
collection.add(batch("later"))
""",
    )
    assert writer.stdout.readline() == "io_error 10\n"
    assert markers(news.path) == batch_ids("kept")
    writer.communicate("\n")
    assert markers(news.path) == batch_ids("kept", "later")


def test_during_a_write_readers_work_and_a_second_writer_waits(news, start, monkeypatch):
    writer = start(news.path, "collection.add(batch('first'), progress=pause_at('relating words'))")
    assert writer.stdout.readline() == "paused\n"
    assert (markers(news.path), ids(news.search("tiger", 1))) == (set(), ["a1"])
    second = [{"id": "second-0", "text": "marker cats"}]
    with monkeypatch.context() as patch, refused("busy", "Another writer"):
        patch.setattr(store, "PATIENCE", 0.1)
        news.add(second)
    monkeypatch.setattr(store, "PATIENCE", 60)
    news.add(second, progress=lambda *_: writer.stdin.close())  # first called while it waits
    assert markers(news.path) == batch_ids("first") | {"second-0"}


def test_two_writers_may_create_and_fill_one_file(tmp_path, start):
    path = tmp_path / "new.db"
    script = "store = conspectus.collection.store; store.PATIENCE = 60\n"
    script += "for n in range(4): collection.add(batch(f'{name}{n}'))"
    writers = [start(path, f"name = {name!r}\n{script}") for name in "xy"]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert markers(path) == batch_ids(*(f"{name}{n}" for name in "xy" for n in range(4)))


def test_ctrl_c_undoes_an_add_and_the_collection_goes_on(news, start):
    writer = start(
        news.path,
        """
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    collection.add(batch("lost"), progress=pause_at("relating words"))
except KeyboardInterrupt:
    collection.add(batch("later"))
""",
    )
    assert writer.stdout.readline() == "paused\n"
    writer.send_signal(signal.SIGINT)
    assert writer.wait() == 0
    assert markers(news.path) == batch_ids("later")


def interrupt(*_):
    raise KeyboardInterrupt


@pytest.mark.parametrize(("method", "step"), [("overview", "unpacked"), ("refit", "len")])
def test_a_notebook_that_keeps_the_traceback_of_ctrl_c_holds_nothing_up(
    news, monkeypatch, method, step
):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt) as kept:
        patch.setattr(rows, step, interrupt, raising=False)  # while rows are being read
        getattr(news, method)()
    monkeypatch.setattr(store, "PATIENCE", 0.1)
    with Collection(news.path) as other:
        other.add([{"id": "new", "text": "zeppelin"}])
    assert ids(news.search("zeppelin", mode="keyword")) == ["new"]
    assert kept.tb


def test_threads_that_share_a_collection_see_whole_changes(news):
    def write():
        for n in range(12):
            news.add([{"id": f"{n}-{k}", "text": "marker cats"} for k in range(3)])

    def read():
        while not writing.done():
            hits = news.search('"marker cats"', 100)
            assert len(hits) % 3 == 0
            assert all(hit.snippet == "marker cats" for hit in hits[:2])
            time.sleep(0.002)

    with ThreadPoolExecutor(4) as pool:
        writing = pool.submit(write)
        for each in [writing, *(pool.submit(read) for _ in range(3))]:
            each.result()
    assert len(news) == 45 + 36
