import pytest
from pipeline.corpora import METHODS, texts

import conspectus


def test_every_method_is_scored_with_and_without_synonyms():
    documents = [{"text": text, "Kind": at // 10} for at, text in enumerate(texts())]
    rows = conspectus.evaluate(documents, "kind", count=4)
    assert [(row.method, row.synonyms) for row in rows] == [
        (method, synonyms) for method in METHODS for synonyms in (True, False)
    ]
    assert {(row.f, row.ari, row.coverage, row.concepts) for row in rows} == {(1, 1, 1, 4)}


def test_the_measures_are_those_worked_out_by_hand():
    documents = ["cat", "cat", "cat", "reef", "reef", "the", "cat"]
    classes = ["a", "a", "b", "b", "b", "b", None]
    [row] = conspectus.evaluate(documents, classes, method="auto", synonyms=True)
    # Class a is best matched by the cats (2/3, 2/2), and class b by the reefs (2/2, 2/4).
    assert row.precision == pytest.approx(2 / 6 * 2 / 3 + 4 / 6)
    assert row.recall == pytest.approx(2 / 6 + 4 / 6 * 2 / 4)
    assert row.f == pytest.approx(2 / 6 * 0.8 + 4 / 6 * 2 / 3)
    assert row.coverage == pytest.approx(5 / 6)
    # Of 15 pairs, 7 share a class, 4 a concept, and 2 both.
    assert row.ari == pytest.approx((2 - 28 / 15) / (5.5 - 28 / 15))


@pytest.mark.parametrize(
    ("label", "cause"), [("topic", "no field topic"), (["a"] * 2, "two or more")]
)
def test_labels_that_cannot_be_scored_are_refused(label, cause):
    with pytest.raises(conspectus.ConspectusError, match=cause):
        conspectus.evaluate([{"text": "cat", "kind": "a"}] * 2, label)
