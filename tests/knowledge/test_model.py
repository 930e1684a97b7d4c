import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from conspectus import ConspectusError
from conspectus.knowledge.model import load_model

TEXTS = ["A cat sleeps.", "The kitten is napping.", "Interest rates rose. " * 300, "", "\ud83d x"]


def test_a_functions_vectors_are_scaled_and_kept_in_order():
    stages = []
    model = load_model(lambda texts: [[len(text), 0] if text else [0, 2] for text in texts])
    vectors = model.embed(["abc", ""] * 200, lambda *stage: stages.append(stage))
    assert vectors.tolist() == [[1, 0], [0, 1]] * 200
    assert stages[-1] == ("embedding", 400, 400)


@pytest.mark.parametrize(
    "answer", [None, [1, 2], [[1, 2]], [[1], [1, 2]], [["a"], ["b"]], [[np.nan], [1]], [[], []]]
)
def test_a_function_that_gives_no_vector_for_each_text_is_refused(answer):
    with pytest.raises(ConspectusError, match="for each text"):
        load_model(lambda texts: answer).embed(["a", "b"])


@pytest.mark.parametrize("model", [3, "", "nothing", "./no/such/folder", "a\0b"])
def test_what_is_no_model_is_refused_with_the_choices(model):
    with pytest.raises(ConspectusError, match="minilm"):
        load_model(model)


def test_a_folder_without_a_usable_model_is_refused(tmp_path):
    with pytest.raises(ConspectusError, match=r"lacks tokenizer\.json"):
        load_model(tmp_path)
    for name in ["tokenizer.json", "model.onnx"]:
        (tmp_path / name).write_text("broken")
    with pytest.raises(ConspectusError, match="cannot be run"):
        load_model(tmp_path)


@pytest.mark.model
def test_like_texts_get_close_vectors():
    vectors = load_model("minilm").embed(TEXTS)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert vectors[0] @ vectors[1] > 0.5 > vectors[0] @ vectors[2]


@pytest.mark.model
def test_a_vector_does_not_depend_on_the_other_texts():
    model = load_model("minilm")
    assert np.array_equal(model.embed(TEXTS), np.vstack([model.embed([text]) for text in TEXTS]))


@pytest.mark.model
def test_a_fetched_model_works_offline_and_as_a_folder():
    expected = load_model("minilm").embed(TEXTS)
    code = (
        "from conspectus.knowledge.model import *; print(load_model('minilm').embed(['a']).shape)"
    )
    offline = os.environ | {"HF_HUB_OFFLINE": "1"}
    assert subprocess.check_output([sys.executable, "-c", code], env=offline).strip() == b"(1, 384)"
    [tokenizer] = Path(os.environ["CONSPECTUS_CACHE"]).glob("models/*Xenova*/*/*/tokenizer.json")
    assert np.array_equal(load_model(tokenizer.parent).embed(TEXTS), expected)


def test_a_model_that_cannot_be_fetched_gets_one_line(tmp_path):
    (tmp_path / "texts.txt").write_text("cats\ndogs\n")
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "CONSPECTUS_CACHE": str(tmp_path)}
    command = ["-m", "conspectus", "cluster", tmp_path / "texts.txt", "--model", "minilm"]
    done = subprocess.run([sys.executable, *command], env=offline, capture_output=True, text=True)
    [line] = done.stderr.splitlines()
    assert done.returncode != 0
    assert "could not be fetched" in line
