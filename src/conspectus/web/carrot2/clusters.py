"""Our concepts as Carrot2's clusters."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, TypedDict

import numpy as np

import conspectus
from conspectus.arrays import Ints, owners
from conspectus.concepts.candidates import capitalised
from conspectus.errors import ConspectusWarning
from conspectus.result import Outline, Result
from conspectus.text.words import terms_in
from conspectus.web.carrot2.options import Occurrences, options_of
from conspectus.web.carrot2.protocol import KMEANS, LINGO
from conspectus.web.carrot2.reading import Request

_LABELS = 3  # Carrot2's default, for STC and k-means
_LEAST_SIZE = 2
_MOST_MEANS = 25  # the default clusterCount
_JOINT = re.compile(" and |, ")  # between the two phrases of a label


class Cluster(TypedDict):
    labels: list[str]
    documents: list[int]
    clusters: list[Cluster]
    score: float | None


def find_clusters(request: Request, defaults: Mapping[str, Any]) -> list[Cluster]:
    occurrences = Occurrences(request.documents, request.language)
    options = {**defaults, **options_of(request, occurrences)}
    if not request.documents:
        return []
    with warnings.catch_warnings(action="ignore", category=ConspectusWarning):
        result = conspectus.cluster(request.documents, **options)
        found = sum(outline.parent is None for outline in result.outlines)
        if request.algorithm == KMEANS and found > options.setdefault("count", _MOST_MEANS):
            result = conspectus.cluster(request.documents, **options)
    return _clusters(result, request, options, occurrences)


def _clusters(
    result: Result, request: Request, options: Mapping[str, Any], occurrences: Occurrences
) -> list[Cluster]:
    entries, given = result.memberships, request.parameters.get
    fits = np.bincount(entries.concepts, entries.scores, len(result.outlines)).tolist()
    members = _sole_members(result) if request.algorithm == KMEANS else result.members
    exact = given("preprocessing.documentAssigner.exactPhraseAssignment")
    least = options["min_size"] or _LEAST_SIZE if exact else 1
    weight = given("scoreWeight") or 0

    def rank(cluster: Cluster) -> tuple[float, list[str]]:
        worth = len(cluster["documents"]) ** (1 - weight) * (cluster["score"] or 0) ** weight
        return -worth, cluster["labels"]

    below: dict[str | None, list[Cluster]] = defaultdict(list)
    allowed: dict[str | None, Ints] = {}
    for outline, own, fit in zip(result.outlines, members, fits, strict=True):
        if outline.parent is not None and request.method != "auto":
            continue
        if exact:
            phrases = [outline.label, *_JOINT.split(outline.label)]
            own = own[np.isin(own, np.concatenate(list(map(occurrences.holders, phrases))))]
            allowed[outline.id] = own = own[np.isin(own, allowed.get(outline.parent, own))]
        if len(own) >= least:
            below[outline.parent].append(
                Cluster(
                    labels=_labels(outline, request, options),
                    documents=sorted(own.tolist()),
                    clusters=below[outline.id],
                    score=None if request.algorithm == KMEANS else round(max(fit, 0.0), 4),
                )
            )
    for siblings in below.values():
        siblings.sort(key=rank)
    return below[None]


def _sole_members(result: Result) -> list[Ints]:
    """Each document only in its best concept."""
    entries = result.memberships
    documents = owners(entries.starts)
    best = entries.starts[documents] == np.arange(len(documents))
    documents, concepts = documents[best], entries.concepts[best]
    return [documents[concepts == concept] for concept in range(len(result.outlines))]


def _labels(outline: Outline, request: Request, options: Mapping[str, Any]) -> list[str]:
    if request.algorithm == LINGO:
        return [outline.label]
    given = request.parameters.get
    if request.algorithm == KMEANS:
        words = [*outline.terms, *outline.label.replace(",", "").split()]
        found = _new(words, "", request, options)
        return list(islice(found, given("labelCount") or _LABELS)) or outline.label.split()[:1]
    more = _new(list(outline.terms), outline.label, request, options)
    return [outline.label, *islice(more, (given("maxPhrasesPerLabel") or _LABELS) - 1)]


def _new(
    words: list[str], label: str, request: Request, options: Mapping[str, Any]
) -> Iterator[str]:
    """Capitalised, the words that say something that neither the label nor an earlier one does."""
    said = set(terms_in(label, request.language))
    is_banned, is_stop_word = options["banned_labels"], options["stop_words"]
    for word in words:
        word = capitalised(word)
        if terms := set(terms_in(word, request.language)) - said:
            said |= terms
            if not (
                (is_banned and is_banned(word)) or (is_stop_word and is_stop_word(word.lower()))
            ):
                yield word
