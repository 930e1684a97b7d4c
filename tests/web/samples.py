"""Small inputs whose concepts can be checked by eye, and helpers for jobs."""

import csv
import io
import random

import numpy as np

from conspectus.documents import Document
from conspectus.result import Memberships, Node, Outline, Result

_TOPICS = {
    "violin": "bow strings concerto orchestra sonata rosin",
    "glacier": "ice meltwater moraine crevasse valley snow",
    "bread": "dough yeast flour oven crust sourdough",
}
DOCUMENTS = [
    {
        "id": f"{topic}-{number}",
        "title": f"The {topic} and its {words[number]}",
        "text": f"Notes on the {topic}, with {words[number - 1]}, with {words[number - 2]} "
        f"and with {words[number]}.",
        "year": 2020 + number % 3,
        "owner": f"private-{number % 2}",
    }
    for topic, listed in _TOPICS.items()
    for words in [listed.split()]
    for number in range(6)
]


def as_csv(rows):
    stream = io.StringIO()
    writer = csv.DictWriter(stream, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return stream.getvalue().encode()


def many_texts(count):
    """Enough work to be caught in the middle of."""
    chance = random.Random(1)
    words = ["".join(chance.choices("bcdfglmnprstaeiou", k=7)) for _ in range(5000)]
    return [
        " ".join(chance.choices(words[at % 20 * 200 :][:900], k=60)) + "." for at in range(count)
    ]


def finished(client, reply):
    """The job that the reply began, once it has ended."""
    assert reply.status_code == 202, reply.text
    return client.get(f"/api/jobs/{reply.json()['id']}", params={"wait": 50}).json()


def made(client, reply):
    """The path of the overview that the reply's job makes."""
    job = finished(client, reply)
    assert job["state"] == "done", job
    return f"/api/overviews/{job['overview']}"


def refused(reply):
    return reply.status_code, reply.json()["error"]["code"]


def animals(**changes):
    """Cats (with lions and tigers), dogs, and one document in no concept."""
    rows = [
        ("Lions hunt", "A pride of lions hunted at dusk, like most cats.", 2020, [0, 2]),
        ("Lion cubs", "The cubs of this feline stay in the pride.", 2021, [0, 2]),
        ("Tigers swim", "Few cats swim, but the tiger does.", 2021, [0, 3]),
        ("Tiger stripes", "Each tiger has its own stripes.", 2021, [0, 3]),
        ("Dogs bark", "A dog barks at cats.", 2020, [1, 0]),
        ("Puppies", "Young dogs chew everything.", 2022, [1]),
        ("Tax returns", "Due in April.", 2022, []),
    ]
    entries = [concept for *_, own in rows for concept in own]
    parts = {
        "documents": [
            Document(None, title, text, None, {"year": year, "owner": f"private-{at % 2}"})
            for at, (title, text, year, _) in enumerate(rows)
        ],
        "ids": [str(at) for at in range(len(rows))],
        "outlines": [
            Outline(id="c1", label="Cats", terms=("hunting",), synonyms=("feline",), node="cat"),
            Outline(id="c2", label="Dogs", terms=("bark",), node="dog"),
            Outline(id="c3", label="Lions", parent="c1", terms=("pride",)),
            Outline(id="c4", label="Tigers", parent="c1", terms=("stripes",)),
        ],
        "memberships": Memberships(
            np.cumsum([0, *(len(own) for *_, own in rows)]),
            np.array(entries),
            -np.arange(len(entries), dtype=np.float32),
        ),
        "ontology": [
            Node("carnivore", "carnivore", "an animal that eats meat", "wordnet", ()),
            Node("cat", "cat", "a hunter with soft paws", "wordnet", ("carnivore",)),
            Node("dog", "dog", "a hunter that runs in packs", "wordnet", ("carnivore",)),
        ],
    }
    return Result(**parts | changes)
