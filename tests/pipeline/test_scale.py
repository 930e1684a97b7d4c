"""More documents than the sample holds, and very long ones."""

import random
import string

import pytest
from pipeline.corpora import METHODS, about, by_content, check_contract, labels, texts, tops

import conspectus


def made_up(count, seed):
    rng = random.Random(seed)
    return ["".join(rng.choices(string.ascii_lowercase, k=8)) for _ in range(count)]


@pytest.fixture(scope="module")
def many():
    """Four topics of 3,000 documents, with 150 words each, and some words in common."""
    rng, common = random.Random(0), made_up(100, "common")
    return [
        " ".join(rng.sample(words, 12) + rng.sample(common, 6))
        for words in (made_up(150, topic) for topic in range(4))
        for _ in range(3000)
    ]


def test_documents_outside_the_sample_are_assigned_in_any_order(many):
    overview = conspectus.cluster(many)
    check_contract(overview, len(many))
    firsts = [each["concepts"][0] for each in overview.to_dict()["documents"]]
    assert [len(set(firsts[at : at + 3000])) for at in range(0, 12000, 3000)] == [1] * 4
    assert len(set(firsts)) == 4
    assert by_content(conspectus.cluster(many[::-1])) == by_content(overview)


@pytest.mark.parametrize("method", ["auto", "kmeans"])
def test_a_later_document_with_one_word_in_common_joins_no_concept(tmp_path, method):
    with conspectus.Collection(tmp_path / "notes.db") as collection:
        collection.add(texts())
        collection.refit(method=method)
        stray = "Dust and the reef, a loaf, a plug, stars, a tide, an oven and a motor"
        [fitting] = about("coral reef", "divers lagoon algae tide atoll", 1, seed=9)
        collection.add([{"id": "stray", "text": stray}, {"id": "fitting", "text": fitting}])
        found = {
            each["id"]: each["concepts"] for each in collection.overview().to_dict()["documents"]
        }
    assert (bool(found["stray"]), bool(found["fitting"])) == (False, True)


def test_later_documents_on_a_new_subject_prompt_a_refit(tmp_path):
    with conspectus.Collection(tmp_path / "notes.db") as collection:
        collection.add(texts())
        with pytest.warns(conspectus.ConspectusWarning, match="12 of the new documents fit no"):
            collection.add(about("lava flow", "magma crater ash basalt vent dust", 12))


@pytest.mark.parametrize("count", [None, 4])
def test_a_topic_with_one_document_in_500_appears(many, count):
    rare = about("lava flow", "magma crater ash basalt vent plume caldera pumice", 24)
    overview = conspectus.cluster(rare + many, count=count)
    [concept] = [one for one in overview.concepts if one.label == "Lava flow"]
    assert len(set(concept.documents) & set(map(str, range(24)))) >= 20
    assert concept.size < 30


@pytest.mark.parametrize("method", METHODS)
def test_a_huge_text_does_not_dominate(method):
    huge = " ".join(random.Random(0).choices(made_up(3000, 1), k=1_200_000))
    assert len(huge) > 10_000_000
    overview = conspectus.cluster([huge, *texts()], method=method, count=4)
    assert labels(overview) == labels(conspectus.cluster(texts(), method=method, count=4))
    assert max(one.size for one in tops(overview)) <= 11


def test_workers_assign_as_one_process_does(many, monkeypatch):
    alone = conspectus.cluster(many).to_dict()
    monkeypatch.setattr("conspectus.text.chunks._CHUNK", 100_000)
    monkeypatch.setattr("os.process_cpu_count", lambda: 2)
    assert conspectus.cluster(many).to_dict() == alone
