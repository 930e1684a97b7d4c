import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conspectus.knowledge.categories import categories
from conspectus.knowledge.similarity import wei_similarities
from conspectus.knowledge.wordnet import wordnet
from conspectus.knowledge.wordnet_file import PATH, map_arrays

SOURCE = Path("/usr/share/wordnet")


def first(word):
    return wordnet().senses([word])[0][0]


def test_a_sense_has_its_own_key_and_its_synonyms_node():
    sense = first("automobile")
    assert (sense.key, sense.node) == ("automobile%1:06:00::", "wn:car%1:06:00::")
    assert sense.labels == ("car", "auto", "automobile", "machine", "motorcar")
    assert sense.definition.startswith("a motor vehicle with four wheels; usually")
    assert '"' not in sense.definition


@pytest.mark.parametrize(
    ("written", "lemma"),
    [
        ("Mice", "mouse"),
        ("credit cards", "credit card"),
        ("CAFÉS", "cafe"),
        ("Child-care", "childcare"),
        ("women", "woman"),
        ("analyses", "analysis"),
    ],
)
def test_a_noun_is_found_in_any_case_or_number(written, lemma):
    assert first(written).node == first(lemma).node


def test_unknown_words_verbs_and_other_languages_have_no_senses():
    assert wordnet().senses(["qwzx", "", "enlarge", "猫", "a" * 500]) == [()] * 5
    assert wordnet().senses(["chat"], "fr") == [()]


def test_links_lead_up_and_down_and_to_instances():
    net = wordnet()
    assert net.broader("jaguar") == ["big cat"]
    assert {"lion", "jaguar"} <= set(net.narrower("big cat"))
    assert "national capital" in net.broader("Paris")


@given(st.integers(0, 82_114))
def test_every_noun_synset_is_found_again_from_its_sense(synset):
    assert wordnet().synset(wordnet().sense(synset)) == synset


def test_threads_get_the_same_answers():
    words = ["bank", "cats", "python", "window", "star"] * 20
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda word: wordnet().senses([word])[0], words))
    assert answers == wordnet().senses(words)


def test_the_licence_ships_beside_the_data():
    assert "Princeton University" in (PATH.parent / "LICENSE").read_text()


def test_every_category_is_a_noun_that_wordnet_has():
    from conspectus.knowledge.categories import _KINDS, _TOPS

    entries = (_TOPS + _KINDS).split()
    expected = []
    for entry in entries:
        lemma, _, number = entry.partition(":")
        expected.append(wordnet().senses([lemma])[0][int(number or 1) - 1])
    assert list(categories().places) == wordnet().synsets(expected)


def test_weis_similarity_falls_with_distance():
    net = wordnet()
    others = np.array([net.synset(first(word)) for word in ["lion", "tigress", "dog", "car"]])
    [similarities] = wei_similarities(others[:1], others)
    assert similarities[0] == 1
    assert (np.diff(similarities) < 0).all()


def test_weis_similarity_of_siblings_follows_the_formula():
    net = wordnet()
    lion, jaguar = (np.array([net.synset(first(word))]) for word in ["lion", "jaguar"])
    [[similarity]] = wei_similarities(lion, jaguar)
    # Each is one step from "big cat", at depth 13. Solve for the overlap, which must be a count.
    overlap = np.expm1(2 * similarity / (1 - similarity) - 2 * 13)
    assert overlap >= 3
    assert overlap == pytest.approx(round(overlap), abs=1e-3)


@pytest.mark.servers
def test_the_script_builds_the_shipped_file(tmp_path):
    """Needs Debian's wordnet-base and wordnet-sense-index."""
    script = Path(__file__).parents[2] / "tools" / "build_wordnet.py"
    subprocess.run([sys.executable, script, SOURCE, tmp_path / "built"], check=True)
    built, shipped = map_arrays(tmp_path / "built"), map_arrays(PATH)
    assert built.keys() == shipped.keys()
    for name, array in shipped.items():
        # Another processor may round a vector's component the other way.
        least = 0.99 if name.endswith("vectors") else 1
        assert (built[name] == array).mean() >= least, name
