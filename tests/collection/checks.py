"""What the tests of collections share."""

import math
from collections import Counter
from contextlib import contextmanager
from random import Random

import pytest

from conspectus import ConspectusError

CATS = {"a1", "a5", "a21", "a27", "a33", "a35", "a43"}  # in examples/articles.csv
BREAD = {"a6", "a15", "a19", "a37", "a39"}
COFFEE = {"a4", "a13", "a29", "a38", "a40"}
TOPICS = {
    "tiger": "prey forest stripes claws poachers cubs jungle",
    "violin": "strings bow concerto orchestra sonata melody rosin",
    "volcano": "lava magma crater eruption ash basalt vent",
    "mortgage": "loan interest lender repayment deposit credit arrears",
    "football": "goal striker referee penalty league stadium offside",
}


def about(*topics, numbers=range(8)):
    """Documents whose concepts are beyond doubt, with ids such as "tiger3"."""
    return [
        {"id": f"{topic}{n}", "title": topic, "text": ", ".join(Random(n).sample(words, 5))}
        for topic in topics
        for words in [TOPICS[topic].split()]
        for n in numbers
    ]


def group(*topics, numbers=range(8)):
    return {each["id"] for each in about(*topics, numbers=numbers)}


def ids(hits):
    return [hit.id for hit in hits]


def scored(hits):
    return [(hit.id, hit.score) for hit in hits]


def marked(hit):
    return [hit.snippet[start:end] for start, end in hit.marks]


def concept_of(collection, id):
    """The first top-level concept of that document."""
    overview = collection.overview()
    [own] = [each["concepts"] for each in overview.to_dict()["documents"] if each["id"] == id]
    return next((concept for concept in overview.concepts if own and concept.id == own[0]), None)


@contextmanager
def refused(code, message=""):
    with pytest.raises(ConspectusError, match=message or None) as raised:
        yield
    assert raised.value.code == code


def plain_bm25(texts, query):
    """Lucene's formula, for texts whose words are their own stems."""
    bags = {id: Counter(text.split()) for id, text in texts.items()}
    mean = sum(bag.total() for bag in bags.values()) / max(len(bags), 1)
    scores = Counter()
    for word in query.split():
        holders = [id for id, bag in bags.items() if word in bag]
        rarity = math.log(1 + (len(bags) - len(holders) + 0.5) / (len(holders) + 0.5))
        for id in holders:
            count, length = bags[id][word], bags[id].total()
            scores[id] += rarity * count / (count + 1.5 * (0.25 + 0.75 * length / mean))
    return dict(scores)
