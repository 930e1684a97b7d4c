"""Made-up documents whose topics can be checked by eye."""

import random

METHODS = ["auto", "lingo", "kmeans", "stc"]

TOPICS = {
    "coral reef": "bleaching divers lagoon parrotfish algae snorkel atoll tide",
    "electric car": "battery charger motor mileage sedan dealer plug highway",
    "sourdough bread": "flour oven crust yeast baker loaf dough crumb",
    "spiral galaxy": "telescope astronomers stars nebula orbit quasar redshift dust",
}


def about(topic, words, count, seed=0):
    """Texts that name the topic, and use a few of its words."""
    choose = random.Random(f"{topic}{seed}").sample
    return [
        "The {} has {} and {}, with some {} or {}.".format(topic, *choose(words.split(), 4))
        for _ in range(count)
    ]


def texts(each=10, topics=TOPICS):
    return [text for topic, words in topics.items() for text in about(topic, words, each)]


def tops(overview):
    return [concept for concept in overview.concepts if concept.parent is None]


def labels(overview):
    return sorted(concept.label for concept in tops(overview))


def groups(overview):
    """The top-level concepts, as sorted lists of positions."""
    return sorted(sorted(map(int, concept.documents)) for concept in tops(overview))


def by_content(overview):
    """All that was found, with texts in place of ids, so that orders of input can be compared."""
    text = {id: each.text for id, each in zip(overview.ids, overview.documents, strict=True)}
    return [
        (
            each.id,
            each.label,
            each.parent,
            each.terms,
            each.node,
            sorted(map(text.get, each.documents)),
        )
        for each in overview.concepts
    ], overview.ontology


def check_contract(overview, size):
    """What holds of every overview."""
    found = overview.to_dict()
    assert len(found["documents"]) == size
    concepts = {concept["id"]: concept for concept in found["concepts"]}
    pairs = {(id, member) for id, concept in concepts.items() for member in concept["documents"]}
    assert pairs == {(id, each["id"]) for each in found["documents"] for id in each["concepts"]}
    named = [(each["parent"], each["label"].casefold()) for each in concepts.values()]
    assert len(set(named)) == len(named)
    nodes = set()
    for node in found["ontology"]:
        assert nodes.issuperset(node["parents"])
        nodes.add(node["id"])
    for concept in concepts.values():
        assert concept["label"].strip()
        assert concept["size"] == len(set(concept["documents"])) > 0
        assert concept["node"] is None or concept["node"] in nodes
        if concept["parent"]:
            assert set(concept["documents"]) <= set(concepts[concept["parent"]]["documents"])
