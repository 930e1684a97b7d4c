"""From groups to outlines: ids, labels, terms, synonyms and places in the ontology."""

import numpy as np

from conspectus.concepts.groups import Grouping, flattened
from conspectus.concepts.labels import Labeller
from conspectus.concepts.ontology import Evidence, build_ontology
from conspectus.concepts.study import Study
from conspectus.knowledge.thesaurus import Sense
from conspectus.result import Memberships, Node, Outline


def describe(
    grouping: Grouping, memberships: Memberships, study: Study
) -> tuple[list[Outline], list[Node]]:
    groups, parents = flattened(grouping.groups)
    if not groups:
        return [], []
    labeller = Labeller(study, memberships, parents)
    # The user's labels come first, and then the larger groups have the pick.
    sizes = np.bincount(memberships.concepts, minlength=len(groups))
    order = np.lexsort((-sizes, [not group.label for group in groups], parents >= 0)).tolist()
    namings = {number: labeller.name(number, groups[number]) for number in order}
    above = [parent if parent >= 0 else None for parent in parents.tolist()]

    evidence = [
        Evidence(namings[number].head, namings[number].context, group.sense, above[number])
        for number, group in enumerate(groups)
    ]
    ontology = build_ontology(evidence, study.thesauri, study.corpus.language, study.settings.query)
    synonyms = _synonyms(ontology.senses, [each.label for each in evidence], labeller, study)

    ids = {number: f"c{place}" for place, number in enumerate(order, 1)}
    outlines = [
        Outline(
            id=ids[number],
            label=namings[number].label,
            parent=None if parent is None else ids[parent],
            terms=namings[number].terms,
            synonyms=synonyms[number],
            node=sense.node if sense else None,
        )
        for number, (parent, sense) in enumerate(zip(above, ontology.senses, strict=True))
    ]
    return outlines, ontology.nodes


def _synonyms(
    senses: list[Sense | None], heads: list[str], labeller: Labeller, study: Study
) -> list[tuple[str, ...]]:
    """For each concept, the other labels of its sense that its documents use."""
    labels = [sense.labels if sense and len(sense.labels) > 1 else () for sense in senses]
    if not any(labels):
        return labels
    phrases = study.phrases.find([*heads, *(label for each in labels for label in each)])
    synonyms, start = [], len(heads)
    for number, each in enumerate(labels):
        found: dict[int, str] = {}
        if each:
            own = phrases[start : start + len(each)]
            start += len(each)
            for label, phrase, used in zip(each, own, labeller.uses(number, own), strict=True):
                if (
                    used
                    and phrase != phrases[number]
                    and label.lower() not in heads[number].lower()
                ):
                    found.setdefault(phrase, label)
        synonyms.append(tuple(found.values()))
    return synonyms
