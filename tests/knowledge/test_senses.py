import json
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import conspectus


def sense_of(word, text, **options):
    start = text.index(word)
    return conspectus.senses(text, [(start, start + len(word))], **options)[0]


@pytest.mark.parametrize(
    ("word", "text", "defined"),
    [
        ("bank", "The bank lends money and pays interest on a deposit.", "financial institution"),
        ("bank", "We sat on the bank of the river and watched the water.", "sloping land"),
        ("mouse", "Move the cursor on the computer screen with the mouse.", "electronic device"),
        ("mice", "Cats hunt rats, mice and other small rodents.", "small rodents"),
        ("plants", "Trees and other plants grow leaves and flowers in soil.", "living organism"),
    ],
)
def test_the_context_chooses_the_sense(word, text, defined):
    assert defined in sense_of(word, text).definition


def test_the_key_is_that_of_the_word_itself():
    assert sense_of("automobiles", "They sell automobiles.").key == "automobile%1:06:00::"


def test_answers_follow_the_spans_with_none_for_unknown_words():
    found = conspectus.senses("qwzx robot", [(5, 10), (0, 4), (5, 10)])
    assert [sense and sense.key for sense in found] == ["robot%1:06:00::", None, "robot%1:06:00::"]
    assert conspectus.senses("", []) == []


def test_each_part_of_a_long_text_has_its_own_subject():
    river = "We sat on the bank of the river and watched the water. " * 600
    text = river + "The bank lends money and pays interest on a deposit. " * 600
    starts = [text.index("bank"), text.rindex("bank")]
    slope, lender = conspectus.senses(text, [(start, start + 4) for start in starts])
    assert (slope.key, lender.key) == ("bank%1:17:01::", "bank%1:14:00::")


@pytest.mark.parametrize(
    "spans", [[(2, 1)], [(0, 99)], [(-1, 2)], [(0.0, 2)], (0, 2), None, ["ab"]]
)
def test_what_is_no_span_is_refused(spans):
    with pytest.raises(conspectus.ConspectusError, match="no span"):
        conspectus.senses("a cat", spans)


@given(st.text(max_size=40), st.data())
def test_any_span_of_any_text_gets_an_answer(text, data):
    text += " cat"
    start = data.draw(st.integers(0, len(text) - 1))
    found = conspectus.senses(text, [(start, len(text)), (len(text) - 3, len(text))])
    assert len(found) == 2
    assert found[1].key.startswith("cat%1:")


def test_a_model_has_a_say():
    def model(texts):
        return np.array([[1, 0] if "sloping" in t or "qwzx" in t else [-1, 0] for t in texts])

    text = "qwzx bank loan"
    assert "financial" in sense_of("bank", text).definition
    assert "sloping" in sense_of("bank", text, model=model).definition


@pytest.mark.shared
def test_accuracy_is_well_above_that_of_the_first_sense(shared):
    right = []
    for path in (shared / "senses").glob("*.jsonl"):
        for document in map(json.loads, path.read_bytes().splitlines()):
            targets = document["targets"]
            found = conspectus.senses(document["text"], [(t["start"], t["end"]) for t in targets])
            right += [bool(s and s.key in t["senses"]) for s, t in zip(found, targets, strict=True)]
    assert fmean(right) >= 0.72
