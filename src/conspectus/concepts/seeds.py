"""The concepts that the user asks for, planted among those that a method found."""

from dataclasses import replace

import numpy as np

from conspectus.arrays import Ints
from conspectus.concepts.groups import Group, Grouping
from conspectus.concepts.study import Seed, Study
from conspectus.errors import warn
from conspectus.text.phrases import sequences_of
from conspectus.text.space import Space

_SURE = 200.0  # a weight so high that one mention of a seed's term outscores any cosine


def with_seeds(grouping: Grouping, study: Study) -> Grouping:
    """A seed takes the documents that mention it, and whole groups where most documents do."""
    if not study.seeds:
        return grouping
    dimensions = [_dimensions(seed, grouping.space, study) for seed in study.seeds]
    mentions = np.column_stack([grouping.vectors[:, each].sum(axis=1) for each in dimensions])
    homes = np.where(mentions.any(axis=1), mentions.argmax(axis=1), -1)
    others = []
    for group in grouping.groups:
        if not len(group.core):
            if not any(np.isin(group.dimensions, each).all() for each in dimensions):
                others.append(group)
            continue
        votes = np.bincount(homes[group.core] + 1, minlength=2)
        free = group.core[homes[group.core] < 0]
        if 2 * votes[1:].max() > len(group.core):
            homes[free] = votes[1:].argmax()
        elif len(free):
            others.append(replace(group, core=free))
    planted = []
    for number, seed in enumerate(study.seeds):
        if not mentions[:, number].any():
            warn(f'No document mentions the seed "{seed.label}". Add terms: "{seed.label}: a, b".')
            continue
        core = np.flatnonzero(homes == number)
        weights = np.full(len(dimensions[number]), _SURE)
        floor = 0.0 if grouping.split else 0.99  # its centroid needs rivals to keep it in bounds
        planted.append(Group(core, dimensions[number], weights, floor, _SURE, label=seed.label))
    if study.settings.count:
        others.sort(key=lambda group: -len(group.core))
        others = others[: max(0, study.settings.count - len(planted))]
    return replace(grouping, groups=planted + others)


def _dimensions(seed: Seed, space: Space, study: Study) -> Ints:
    language, terms = study.corpus.language, list(seed.terms)
    for thesaurus in study.own_thesauri if study.settings.synonyms else ():
        answers = thesaurus.senses(seed.terms, language)
        terms += [label for senses in answers for sense in senses[:1] for label in sense.labels]
    features = space.dimensions(sequences_of(terms, language))
    return np.unique(features[features >= 0])
