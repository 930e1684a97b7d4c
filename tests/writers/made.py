"""Results made by hand, so that each writer's output can be checked by eye."""

import io

import numpy as np

from conspectus import writers
from conspectus.arrays import offsets
from conspectus.documents import Document
from conspectus.result import Memberships, Node, Outline, Result

OUTLINES = [
    Outline(id="c1", label="Big cats", terms=("prey", "jungle"), synonyms=("cat",), node="wn:cat"),
    Outline(id="c2", label="Cars", terms=("engine",), node="t:car"),
    Outline(id="c3", label="Hunting", parent="c1", node="wn:predator"),
]
ONTOLOGY = [
    Node("wn:animal", "animal", "a living thing", "wordnet", ()),
    Node("wn:cat", "big cat", "a large feline", "wordnet", ("wn:animal",), synonyms=("cat",)),
    Node("wn:predator", "predator", "", "wordnet", ("wn:animal",)),
    Node("t:transport", "Transport", "", "t", (), relation="broader"),
    Node("t:car", "Car", "", "t", ("t:transport",), relation="broader"),
]


def made(documents, concepts=None, outlines=OUTLINES, ontology=ONTOLOGY, **details):
    """`concepts` holds each document's positions among the outlines, best first."""
    concepts = [[0]] * len(documents) if concepts is None else concepts
    flat = [concept for entry in concepts for concept in entry]
    return Result(
        documents=documents,
        ids=[document.id or str(position) for position, document in enumerate(documents)],
        outlines=outlines,
        memberships=Memberships(
            offsets(np.array([len(entry) for entry in concepts], int)),
            np.array(flat, np.int32),
            np.linspace(1, 0.5, len(flat), dtype=np.float32),
        ),
        ontology=ontology,
        **details,
    )


def with_fields(*rows):
    return made([Document(fields=row) for row in rows])


def jaguars():
    rows = [
        ("Jaguars hunt at night", 2020, [0, 2]),
        ("The <b>jaguar</b> &amp; its jungle", 2021, [0]),
        ("A car named for a cat", 2021, [1, 0, 2]),
        ("New engines", 2019, [1]),
        ("Football scores", None, []),
    ]
    documents = [
        Document(
            title=title, url=f"https://example.org/{at}", fields={"Title": title, "Year": year}
        )
        for at, (title, year, _) in enumerate(rows)
    ]
    return made(documents, [concepts for *_, concepts in rows], query="jaguar")


def written(result, format, by=None):
    stream = io.BytesIO()
    writers.write(result, stream, format, by)
    return stream.getvalue()
