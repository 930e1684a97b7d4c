import tempfile
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest
from collection.checks import ids, plain_bm25, scored
from hypothesis import given
from hypothesis import strategies as st

from conspectus import Collection
from conspectus.collection import bm25

pytestmark = pytest.mark.filterwarnings("ignore::conspectus.ConspectusWarning")

WORDS = ["cat", "dog", "fox", "owl", "elk", "yak", "zork"]
texts = st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join)
batches = st.dictionaries(st.sampled_from("abcdefghijklmnop"), texts, min_size=1, max_size=10)
removals = st.sets(st.sampled_from("abcdefghijklmnop"), max_size=8)


def as_documents(texts):
    return [{"id": id, "text": text} for id, text in texts.items()]


@given(st.lists(batches | removals, min_size=1, max_size=6), texts)
def test_keyword_search_is_plain_bm25_after_any_changes(changes, query):
    held = {}
    with tempfile.TemporaryDirectory() as folder, Collection(Path(folder, "c"), language="en") as c:
        for change in changes:
            if isinstance(change, dict):
                c.add(as_documents(change), replace=True)
                held |= change
            else:
                c.remove(change & held.keys())
                held = {id: text for id, text in held.items() if id not in change}
            expected = plain_bm25(held, query)
            assert len(c) == len(held)
            assert dict(scored(c.search(query, 99, "keyword"))) == pytest.approx(expected, rel=1e-5)
            assert expected.keys() <= set(ids(c.search(query, 99))) <= held.keys()
            phrase = " ".join(query.split()[:2]) or "cat"
            having = {id for id, text in held.items() if phrase in text}
            assert set(ids(c.search(f'"{phrase}"', 99))) == having


@pytest.mark.parametrize("per_query", [1, 10**9], ids=["term by term", "all terms at once"])
def test_many_segments_give_what_one_does_ties_included(make, monkeypatch, per_query):
    monkeypatch.setattr(bm25, "_PER_QUERY", per_query)
    random = Random(0)
    held = {str(n): " ".join(random.choices(WORDS, k=random.randint(1, 4))) for n in range(13_000)}
    documents = as_documents(held)
    whole, pieces = make(documents), make()
    random.shuffle(documents)
    for start, end in pairwise([0, 11_000, 12_500, 12_900, 13_000]):
        pieces.add(documents[start:end])
    for query in ["cat", "dog fox fox", '"owl elk" -yak']:
        for limit in (1, 10, 2000):
            hits = whole.search(query, limit, "keyword")
            assert scored(pieces.search(query, limit, "keyword")) == scored(hits)
            assert hits == whole.search(query, 10**6, "keyword")[:limit]
    best = sorted(plain_bm25(held, "cat owl").values(), reverse=True)[:10]
    assert [hit.score for hit in pieces.search("cat owl", 10, "keyword")] == pytest.approx(best)


@pytest.mark.parametrize("seed", range(3))
def test_after_a_refit_nothing_depends_on_the_order_of_adds(make, news, articles, seed):
    shuffled, other = Random(seed).sample(articles, len(articles)), make(["Soon to be gone"])
    for start in range(0, 45, 15):
        other.add(shuffled[start : start + 15])
    other.remove(ids(other.search("gone", mode="keyword")))
    other.refit()
    for query in ["big cats", "automobile range", "night"]:
        assert scored(other.search(query, 45)) == scored(news.search(query, 45))
    assert scored(other.similar("a7")) == scored(news.similar("a7"))
    groups = [
        {(c.label, frozenset(c.documents)) for c in x.overview().concepts} for x in (news, other)
    ]
    assert groups[0] == groups[1]


@pytest.fixture(scope="module")
def lasting(tmp_path_factory, articles):
    with Collection(tmp_path_factory.mktemp("queries") / "news.db") as collection:
        collection.add(articles)
        yield collection


signs = ['"', "-", " ", "“", "*", "(", " OR ", "'", "\\", "\0", "\n", "%", "\ud800", "\u0301", "_"]
queries = st.lists(st.sampled_from([*signs, "cat", "the", "coral reef"]) | st.text(max_size=5))


@given(queries.map("".join), st.sampled_from(["semantic", "keyword"]))
def test_any_text_is_a_query_and_every_hit_has_a_reason(lasting, query, mode):
    hits = lasting.search(query, mode=mode)
    assert len(set(ids(hits))) == len(hits)
    for hit in hits:
        assert hit.score > 0
        assert hit.reasons
        assert all(0 <= start < end <= len(hit.snippet) for start, end in hit.marks)


@given(st.lists(st.text(max_size=30), min_size=1, max_size=5))
def test_any_texts_are_stored_as_they_are_and_can_be_sought(texts):
    with tempfile.TemporaryDirectory() as folder, Collection(Path(folder, "c")) as collection:
        collection.add(as_documents(dict(enumerate(texts))))
        for id, text in enumerate(texts):
            assert collection.get(str(id)).fields["text"] == text
            for hit in collection.search(text) + collection.similar(str(id)):
                assert hit.to_dict()["reasons"]
