"""How well the methods find classes that are already known."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np

from conspectus.arrays import Floats, Ints, owners, padded
from conspectus.documents import Document
from conspectus.errors import ConspectusError
from conspectus.matrices import tally
from conspectus.pipeline import cluster
from conspectus.readers import as_documents
from conspectus.result import Result
from conspectus.settings import OPTIONS, Options, Progress, Settings, no_progress


@dataclass(frozen=True, slots=True)
class Evaluation:
    """Top-level concepts against classes. Each document counts in its first concept."""

    method: str
    synonyms: bool
    precision: float  # of each class's best concept by F, weighted by class size
    recall: float
    f: float
    ari: float  # the adjusted Rand index; a document without a concept is alone
    coverage: float  # the share of documents that have a concept
    concepts: int
    seconds: float


def evaluate(
    documents: Iterable[Any],
    label: str | Sequence[object],
    *,
    progress: Progress = no_progress,
    **options: Unpack[Options],
) -> list[Evaluation]:
    """Score each method, with and without synonyms, unless the options choose one.

    `label` names the field that has the classes, or lists them. Documents without a class are
    clustered, but not scored.
    """
    Settings.of(**options)
    documents = as_documents(documents)
    classes = _classes(documents, label)
    methods = [method] if (method := options.get("method")) else OPTIONS["method"].choices
    evaluations = []
    for method in methods:
        for synonyms in [options["synonyms"]] if "synonyms" in options else [True, False]:
            start = time.perf_counter()
            chosen: Options = {**options, "method": method, "synonyms": synonyms}
            overview = cluster(documents, progress=progress, **chosen)
            seconds = time.perf_counter() - start
            tops = sum(outline.parent is None for outline in overview.outlines)
            scores = agreement(classes, first_concepts(overview))
            evaluations.append(Evaluation(method, synonyms, *scores, tops, seconds))
    return evaluations


def first_concepts(result: Result) -> Ints:
    """Documents: a position among the concepts, or -1."""
    starts = result.memberships.starts
    return np.where(np.diff(starts) > 0, padded(result.memberships.concepts, -1)[starts[:-1]], -1)


def agreement(classes: Ints, groups: Ints) -> tuple[float, float, float, float, float]:
    """Precision, recall, F, ARI and coverage. A class or group of -1 is none."""
    classes, groups = classes[classes >= 0], groups[classes >= 0]
    grouped = groups >= 0
    table = tally(classes[grouped], groups[grouped], (classes.max() + 1, groups.max() + 2))
    table = table.astype(np.float64)
    class_sizes, group_sizes = np.bincount(classes), table.sum(axis=0)
    rows = owners(table.indptr)
    precision, recall = table.data / group_sizes[table.indices], table.data / class_sizes[rows]
    f = 2 * precision * recall / (precision + recall)
    best = np.lexsort((-f, rows))[table.indptr[:-1][np.diff(table.indptr) > 0]]
    shares = class_sizes[rows[best]] / len(classes)

    both, left, right = map(_pairs, (table.data, class_sizes, group_sizes))
    expected = left * right / max(_pairs(np.array([len(classes)])), 1)
    most = (left + right) / 2
    ari = 1.0 if most == expected else (both - expected) / (most - expected)
    means = [float(shares @ measure[best]) for measure in (precision, recall, f)]
    return means[0], means[1], means[2], ari, float(grouped.mean())


def _pairs(sizes: Ints | Floats) -> float:
    return float((sizes * (sizes - 1.0)).sum() / 2)


def _classes(documents: Sequence[Document], label: str | Sequence[object]) -> Ints:
    if isinstance(label, str):
        names = dict.fromkeys(name for document in documents for name in document.fields)
        alike = [name for name in names if str(name).strip().casefold() == label.casefold()]
        if label not in names and not alike:
            known = ", ".join(map(str, names)) or "none"
            raise ConspectusError(
                "unknown_field", f"There is no field {label}. There are: {known}."
            )
        field = label if label in names else alike[0]
        values: Sequence[object] = [document.fields.get(field) for document in documents]
    elif len(values := list(label)) != len(documents):
        raise ConspectusError("bad_option", "Give one label for each document, or a field's name.")
    numbers = {"": -1}
    texts = (
        "" if each is None or each != each else str(each).strip().casefold() for each in values
    )
    classes = np.array([numbers.setdefault(text, len(numbers) - 1) for text in texts], np.int64)
    if len(numbers) < 3:
        raise ConspectusError("bad_input", "Scoring needs two or more classes. Give another label.")
    return classes
