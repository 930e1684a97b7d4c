"""The work that is done in worker processes."""

import io
import pickle
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

import conspectus
from conspectus import writers
from conspectus.documents import Document
from conspectus.errors import ConspectusWarning, warn
from conspectus.readers import as_documents, query_of_uploads, read_uploads
from conspectus.web import limits
from conspectus.web.bodies import AddRequest, ClusterRequest, OverviewRequest
from conspectus.web.workers import report
from conspectus.writers.values import counted

if TYPE_CHECKING:
    from conspectus.collection import Collection
    from conspectus.collection.admitting import Added
    from conspectus.knowledge.thesaurus import Thesaurus
    from conspectus.overview import Overview
    from conspectus.result import Result

type Defaults = Mapping[str, Any]
type Uploads = Sequence[tuple[str, bytes]]

_WEIGHED = 100  # documents, from which the memory of all is estimated
_OVERHEAD = 2  # Python's objects take about this many times their pickled size


@dataclass(frozen=True)
class ThesaurusAt:
    """Stands for a thesaurus, and becomes it on arrival in a worker, which reads it only once."""

    source: str

    def __reduce__(self) -> tuple[Any, ...]:
        return _thesaurus, (self.source,)


@cache
def _thesaurus(source: str) -> Thesaurus:
    return conspectus.read_thesaurus(source)


@dataclass(frozen=True)
class Home:
    """The collection that documents came from. Its language, thesauri and model apply to them."""

    path: Path
    model: str | None


@cache
def _collection(path: Path) -> Collection:
    return conspectus.Collection(path, create=False)


@dataclass(frozen=True)
class Entry:
    """An overview, and what the server keeps with it."""

    overview: Overview
    name: str
    options: dict[str, Any]  # those of the request
    size: int = 0  # bytes, roughly, of its documents
    scheme_size: int = 0
    home: Home | None = None
    stored: bool = False  # these are the collection's own concepts
    trial: bool = False  # other concepts for the whole collection, which a refit would store
    hits: Mapping[str, dict[str, Any]] = field(default_factory=dict)  # why a search found each


def noting[T](function: Callable[..., T], *arguments: Any) -> tuple[T, list[str]]:
    """The function's result, and its warnings."""
    with warnings.catch_warnings(record=True, action="always", category=ConspectusWarning) as seen:
        result = function(*arguments)
    return result, [str(note.message) for note in seen if note.category is ConspectusWarning]


def warm_up(defaults: Defaults) -> None:
    """Load what a request will need, and fail now if a thesaurus or the model is missing."""
    conspectus.cluster(["Big cats hunt.", "Big cats sleep.", "Red cars", "Old cars"], **defaults)


def cluster_to_json(body: bytes, defaults: Defaults) -> bytes:
    request = ClusterRequest.parse(body)
    limits.check_count(request.documents)
    options = {**defaults, **request.options()}
    overview, notes = noting(lambda: conspectus.cluster(request.documents, **options))
    return msgspec.json.encode(overview.to_dict() | ({"warnings": notes} if notes else {}))


def cluster_body(body: bytes, defaults: Defaults) -> Entry:
    request = OverviewRequest.parse(body)
    limits.check_count(request.documents, limits.JOB_DOCUMENTS)
    documents = as_documents(request.documents)
    return cluster_documents(documents, request.name or "Documents", request.options(), defaults)


def cluster_uploads(
    uploads: Uploads, reading: dict[str, Any], options: dict[str, Any], defaults: Defaults
) -> Entry:
    name = uploads[0][0] + (f" and {len(uploads) - 1} more" if len(uploads) > 1 else "")
    documents = _read(uploads, reading)
    if "query" not in options and (query := query_of_uploads(uploads)):
        options = options | {"query": query}
    return cluster_documents(documents, name, options, defaults)


def cluster_results(
    name: str, url: str, asking: dict[str, Any], options: dict[str, Any], defaults: Defaults
) -> Entry:
    query = options["query"]
    report("searching", 0, 0, at_once=True)
    documents = conspectus.fetch(url, query, **asking)
    return cluster_documents(documents, f"“{query}” in {name}", options, defaults)


def cluster_documents(
    documents: Sequence[Document], name: str, options: dict[str, Any], basis: Defaults | Home
) -> Entry:
    report("analysing", 0, 0)
    if isinstance(basis, Home):
        home, group = basis, _collection(basis.path).group
        overview = group(documents, progress=report, model=basis.model, **options)
    else:
        home, overview = None, conspectus.cluster(documents, progress=report, **basis, **options)
    sample = documents[:: max(1, len(documents) // _WEIGHED)]
    size = _OVERHEAD * len(pickle.dumps(sample)) * len(documents) // max(1, len(sample))
    scheme_size = _OVERHEAD * len(pickle.dumps(overview.scheme))
    return Entry(overview, name, options, size, scheme_size, home)


def cluster_again(*arguments: Any) -> Entry:
    """As `cluster_documents`, without sending back the documents, which the server has."""
    entry = cluster_documents(*arguments)
    return replace(entry, overview=replace(entry.overview, documents=()))


def export(result: Result, format: str, by: str | None) -> bytes:
    stream = io.BytesIO()
    noting(writers.write, result, stream, format, by)
    return stream.getvalue()


def add_body(path: Path, body: bytes) -> Added:
    request = AddRequest.parse(body)
    limits.check_count(request.documents, limits.JOB_DOCUMENTS)
    return _collection(path).add(request.documents, request.replace, merge=request.merge)


def add_uploads(path: Path, uploads: Uploads, reading: dict[str, Any]) -> None:
    documents, source = _read(uploads, reading), uploads[0][0] if len(uploads) == 1 else None
    outcome = _collection(path).add(
        documents, merge=reading["merge"], source=source, progress=report
    )
    known = outcome.unchanged + outcome.merged
    warn(f"Added {counted(outcome.added, 'document')}{f'; {known:,} there already' * bool(known)}.")


def refit(path: Path, options: dict[str, Any]) -> None:
    _collection(path).refit(progress=report, **options)


def change(path: Path, method: str, *arguments: Any) -> Any:
    return getattr(_collection(path), method)(*arguments)


def _read(uploads: Uploads, reading: dict[str, Any]) -> list[Document]:
    def progress(stage: str, done: int, total: int) -> None:
        limits.check_count(range(done), limits.JOB_DOCUMENTS)
        report(stage, done, total)

    report("reading", 0, 0)
    return read_uploads(uploads, progress=progress, **reading)
