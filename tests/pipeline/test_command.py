"""`conspectus cluster` and `evaluate`, as real processes."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from pipeline.corpora import texts

import conspectus

ARTICLES = Path(__file__).parents[2] / "examples" / "articles.csv"
COMMAND = [sys.executable, "-m", "conspectus"]


def run(*arguments, input="", cwd=None, **environment):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=input,
        capture_output=True,
        text=True,
        cwd=cwd,
        env=os.environ | environment,
    )


def test_the_example_is_shown_as_a_tree_and_nothing_else_is_said():
    done = run("cluster", ARTICLES)
    assert (done.returncode, done.stderr) == (0, "")
    assert "Big cats (7)" in done.stdout
    assert "big cat (7) ← Big cats" in done.stdout


@pytest.mark.parametrize("seed", ["1", "2"])
def test_json_is_the_librarys_answer_whatever_the_hash_seed_or_threads(seed):
    options = [
        "--format=json",
        "--method=kmeans",
        "--count=5",
        "--stop-word=coffee",
        "--no-synonyms",
    ]
    done = run("cluster", ARTICLES, *options, PYTHONHASHSEED=seed, OPENBLAS_NUM_THREADS=seed)
    overview = conspectus.cluster(
        conspectus.read(ARTICLES), method="kmeans", count=5, stop_words=["coffee"], synonyms=False
    )
    assert json.loads(done.stdout) == overview.to_dict()


def test_standard_input_is_read():
    done = run("cluster", "--format", "json", input="\n".join(texts(5)))
    assert len(json.loads(done.stdout)["concepts"]) == 4


def test_a_document_is_explained():
    assert "in Big cats: poaching" in run("cluster", ARTICLES, "--explain", "a1").stdout
    done = run("cluster", ARTICLES, "--explain", "a1", "--format", "json")
    [document] = json.loads(done.stdout)["documents"]
    assert "poaching" in document["summary"]
    assert document["reasons"][0]["label"] == "Big cats"


def test_evaluate_prints_a_row_for_each_method_with_and_without_synonyms():
    lines = run("evaluate", ARTICLES, "--label", "section").stdout.splitlines()
    assert " ".join(lines[0].split()).startswith("method synonyms precision recall f ari coverage")
    assert len(lines) == 9


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["cluster", "missing.csv"], "missing.csv"),
        (["cluster", "empty.csv"], "empty"),
        (["cluster", "broken.json"], "broken.json"),
        (["cluster", "twice.csv", "--id", "key"], "k1"),
        (["cluster", ARTICLES, "--text", "body"], "body"),
        (["cluster", ARTICLES, "--count", "many"], "--count"),
        (["cluster", ARTICLES, "--count", "0"], "count"),
        (["cluster", ARTICLES, "--colour"], "--colour"),
        (["cluster", ARTICLES, "--explain", "z9"], "z9"),
        (["cluster", ARTICLES, "--explain", "a1", "--output", "out.csv"], "--explain"),
        (["evaluate", ARTICLES, "--label", "kind"], "kind"),
        (["clutser"], "clutser"),
    ],
)
def test_a_mistake_gets_one_line_with_its_cause(tmp_path, arguments, cause):
    (tmp_path / "empty.csv").touch()
    (tmp_path / "broken.json").write_text('[{"text": "cat"}, {"text": ')
    (tmp_path / "twice.csv").write_text("key,text\nk1,a cat\nk1,a dog\n")
    done = run(*arguments, cwd=tmp_path)
    [line] = done.stderr.splitlines()
    assert cause in line
    assert (done.returncode > 0, done.stdout) == (True, "")


@pytest.mark.skipif(os.name != "posix", reason="needs a named pipe")
def test_ctrl_c_leaves_the_old_output_whole(tmp_path):
    pipe, output = tmp_path / "texts.txt", tmp_path / "out.json"
    os.mkfifo(pipe)
    output.write_text("old")
    command = [*COMMAND, "cluster", pipe, "--output", output]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        pipe.write_text("\n".join(texts(10_000)))  # returns once the command has read it
        process.send_signal(signal.SIGINT)
        assert (process.wait(20), process.stderr.read()) == (130, b"")
    assert (output.read_text(), sorted(tmp_path.iterdir())) == ("old", [output, pipe])
