"""Semantic Lingo (Churi and Kolhe, after Osiński and Weiss): find labels, then their documents.

Vocabulary control and phrases, its first two steps, and the ontology, its last, are shared.
"""

from dataclasses import replace

import numpy as np

from conspectus.arrays import Floats, Ints, Sparse, best_first, locate
from conspectus.concepts.candidates import label_candidates, spelling
from conspectus.concepts.groups import Group, Grouping
from conspectus.concepts.study import Study
from conspectus.knowledge.support import Mention
from conspectus.knowledge.widening import Widening, widen
from conspectus.matrices import normalised, principal_axes, tally
from conspectus.text.phrases import LONGEST_PHRASE
from conspectus.text.space import Space

_KEPT_NORM = 0.775  # of the matrix's Frobenius norm
_USUAL_RANK = 20  # that norm alone would keep over a hundred dimensions of 300 abstracts
_MOST_CANDIDATES = 3000
_LABEL_SIMILARITY = 0.3  # labels more alike than this are near-duplicates
_MATCH = 0.225  # of the cosine of the label's best document, which a member must pass
_CONTEXT_TERMS = 40
_AGREEING = 0.75  # of a doubtful word's documents, which must have some of the concept's terms


def find_groups(study: Study) -> Grouping:
    candidates, merits = label_candidates(study, _MOST_CANDIDATES)
    space, vectors = study.weigh(related=False)
    if not (len(candidates) and vectors.nnz):
        return Grouping(space, vectors, [])
    # Among snippets, each pair of near-duplicates is an abstract concept, and would name itself.
    shares = np.diff(study.phrases.documents.indptr)[candidates] / len(study)
    # And in long texts, what most of them mention is no topic.
    appeal = merits**0.7 * shares**0.5 * (1.01 - shares) ** (2 if study.long else 0)
    abstract = _abstract_concepts(vectors, study)
    keys = _key_concepts(abstract, _label_vectors(candidates, space, study), appeal)
    phrases = candidates[list(keys)]
    widenings = _widenings(phrases, candidates, space, vectors, study)

    relatives = [phrase for each in widenings for phrase in (*each.synonyms, *each.hyponyms)]
    space, vectors = study.weigh(np.array([*phrases, *relatives], np.int64), related=False)
    groups = [
        _group(phrase, score, widening, space, vectors, study)
        for phrase, score, widening in zip(phrases.tolist(), keys.values(), widenings, strict=True)
    ]
    groups.sort(key=lambda group: -group.priority)
    return Grouping(space, vectors, groups[: study.settings.count])


def _abstract_concepts(vectors: Sparse, study: Study) -> Floats:
    """Terms × concepts: the term-document matrix's leading left singular vectors."""
    if count := study.settings.count:
        return principal_axes(vectors, 2 * count)[0]  # some will share a label
    axes, values = principal_axes(vectors, study.at_detail(_USUAL_RANK))
    kept = np.sqrt(np.cumsum(values**2) / (vectors.data**2).sum())
    return axes[:, : study.at_detail(int(np.searchsorted(kept, _KEPT_NORM)) + 1)]


def _label_vectors(candidates: Ints, space: Space, study: Study) -> Sparse:
    """Candidates × terms: each as a tiny document."""
    features = locate(study.phrases.sequences[candidates].ravel(), space.codes)
    rows = np.flatnonzero(features >= 0)
    counts = tally(rows // LONGEST_PHRASE, features[rows], (len(candidates), len(space.codes)))
    return normalised(counts @ space.mapping)


def _key_concepts(abstract: Floats, labels: Sparse, appeal: Floats) -> dict[int, float]:
    """The candidate nearest to each abstract concept, with its score; none is like another."""
    scores = np.abs(labels @ abstract) * appeal[:, None]
    keys: dict[int, float] = {}
    for column in scores.T:
        if column[best := int(column.argmax())] > 0:
            keys[best] = float(column[best])
            scores[labels @ labels[[best]].toarray()[0] > _LABEL_SIMILARITY] = 0
    return keys


def _widenings(
    phrases: Ints, frequent: Ints, space: Space, vectors: Sparse, study: Study
) -> list[Widening]:
    """Each key concept's sense is chosen by the terms of the documents that name it."""
    if not study.settings.synonyms:
        return [Widening(None, [], {})] * len(phrases)
    terms, holders = study.terms_of(space), study.phrases.documents
    mentions, contexts = [], []
    for phrase, weights in zip(
        phrases.tolist(), (holders[phrases] @ vectors).toarray(), strict=True
    ):
        contexts.append(best := best_first(weights, _CONTEXT_TERMS))
        stems = [study.corpus.terms[term] for term in terms[best].tolist()]
        context = dict(zip(stems, weights[best].tolist(), strict=True))
        mentions.append(Mention(spelling(study, phrase), context))

    def agrees(number: int, phrase: int) -> bool:
        others = contexts[number][~np.isin(terms[contexts[number]], study.phrases.terms[phrase])]
        sharing = np.diff(vectors[holders[[phrase]].indices][:, others].indptr) > 0
        return bool(sharing.mean() >= _AGREEING)

    return widen(mentions, study.phrases, frequent, study.thesauri, study.settings.query, agrees)


def _group(
    phrase: int, score: float, widening: Widening, space: Space, vectors: Sparse, study: Study
) -> Group:
    def matching(phrases: list[int]) -> Group:
        dimensions = np.unique(space.dimensions(study.phrases.sequences[phrases]))
        return Group(dimensions=dimensions, weights=np.ones(len(dimensions)), phrase=phrases[0])

    group = matching([phrase, *widening.synonyms, *widening.hyponyms])
    terms = np.zeros(vectors.shape[1], np.float32)
    terms[group.dimensions] = 1
    cosines = vectors @ terms
    floor = _MATCH * float(cosines.max())
    children = (replace(matching([each]), sense=sense) for each, sense in widening.hyponyms.items())
    return replace(
        group,
        floor=floor,
        priority=score * int((cosines > floor).sum()),
        sense=widening.sense,
        subtopics=tuple(children),
    )
