"""Requests as Carrot2's clients make them."""

from pathlib import Path

from web import samples

import conspectus

LINGO, STC, KMEANS = ALGORITHMS = "Lingo", "STC", "Bisecting K-Means"
# Six each on violins, glaciers and bread.
NOTES = [{"title": one["title"], "text": one["text"]} for one in samples.DOCUMENTS]
ARTICLES = [
    {"title": one.title, "text": one.text}
    for one in conspectus.read(Path(__file__).parents[2] / "examples" / "articles.csv")
]


def request(algorithm=LINGO, documents=NOTES, language="English", **parameters):
    return {
        "language": language,
        "algorithm": algorithm,
        "parameters": parameters,
        "documents": documents,
    }


def post(client, body, **query):
    return client.post("/service/cluster", json=body, params=query)


def clusters_in(reply):
    assert reply.status_code == 200, reply.text
    return reply.json()["clusters"]


def cluster(client, *arguments, **parameters):
    return clusters_in(post(client, request(*arguments, **parameters)))


def labels(clusters):
    return [label for each in clusters for label in each["labels"]]


def groups(clusters):
    return {each["labels"][0]: each["documents"] for each in clusters}


def library_groups(method, **options):
    concepts = conspectus.cluster(ARTICLES, method=method, language="en", **options).concepts
    return {one.label: sorted(map(int, one.documents)) for one in concepts if not one.parent}


def failure(reply):
    error = reply.json()
    assert error["type"] == ("BAD_REQUEST" if reply.status_code < 500 else "UNHANDLED_ERROR")
    assert reply.text.startswith('{\n  "type"')
    assert reply.headers["Access-Control-Allow-Origin"] == "*"
    return reply.status_code, error["message"]
