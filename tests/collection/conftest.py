from pathlib import Path

import pytest
from collection.checks import TOPICS, about

import conspectus


@pytest.fixture(scope="session")
def articles():
    return conspectus.read(Path(__file__).parents[2] / "examples" / "articles.csv")


@pytest.fixture
def make(tmp_path):
    """Make a collection of a mapping from ids to texts, or of any documents."""
    opened = []

    def make(documents=(), **options):
        opened.append(conspectus.Collection(tmp_path / f"made{len(opened)}.db", **options))
        if isinstance(documents, dict):
            documents = [{"id": id, "text": text} for id, text in documents.items()]
        opened[-1].add(documents)
        return opened[-1]

    yield make
    for collection in opened:
        collection.close()


@pytest.fixture
def news(make, articles):
    return make(articles)


@pytest.fixture
def topics(make):
    return make(about(*TOPICS))
