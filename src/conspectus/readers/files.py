"""From files to documents."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched, chain, islice
from typing import TYPE_CHECKING, NamedTuple

from conspectus.documents import Document
from conspectus.errors import ConspectusError, warn
from conspectus.readers import formats
from conspectus.readers.building import build, duplicate, repeated, set_ids
from conspectus.readers.catalogues import recognised
from conspectus.readers.columns import SAMPLE, Choice, Columns, choose
from conspectus.readers.paths import Paths, sources_of
from conspectus.readers.streams import Source, Table
from conspectus.readers.values import Record

if TYPE_CHECKING:
    from conspectus.settings import Progress

type Texts = str | Sequence[str] | None

CHUNK = 2000  # records
_NAMED_SKIPS = 20


class Loaded(NamedTuple):
    source: Source
    documents: list[Document]


def read(
    paths: Paths,
    *,
    title: str | None = None,
    text: Texts = None,
    id: str | None = None,
    merge: bool = False,
    progress: Progress | None = None,
) -> list[Document]:
    """Every record of these files, folders or globs ("-" is standard input), in order.

    `title`, `text` and `id` name columns, or dotted paths into them; otherwise they are found.
    With `merge`, a paper that recurs across the files becomes one document.
    """
    return read_sources(sources_of(paths), Choice.of(title, text, id), merge, progress)


def read_bytes(
    data: bytes,
    name: str,
    *,
    title: str | None = None,
    text: Texts = None,
    id: str | None = None,
    progress: Progress | None = None,
) -> list[Document]:
    """The records of an upload. Its name only hints at the format, and is never opened."""
    return read_uploads([(name, data)], title=title, text=text, id=id, progress=progress)


def read_uploads(
    uploads: Iterable[tuple[str, bytes]],
    *,
    title: str | None = None,
    text: Texts = None,
    id: str | None = None,
    merge: bool = False,
    progress: Progress | None = None,
) -> list[Document]:
    """As `read`, for several pairs of a name and its bytes."""
    pairs = list(uploads)
    sources = [Source(name, data=bytes(data), alone=len(pairs) == 1) for name, data in pairs]
    return read_sources(sources, Choice.of(title, text, id), merge, progress)


def query_of(paths: Paths) -> str | None:
    """The query that a lone, small XML or JSON file says that its results answer."""
    import os

    given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if len(given) != 1 or not os.path.isfile(path := os.fspath(given[0])):  # noqa: PTH113
        return None
    return _query_in(Source(path, path))


def query_of_uploads(uploads: Sequence[tuple[str, bytes]]) -> str | None:
    """As `query_of`, for pairs of a name and its bytes."""
    return _query_in(Source(uploads[0][0], data=uploads[0][1])) if len(uploads) == 1 else None


def _query_in(source: Source) -> str | None:
    try:
        head = source.head()
        stated = any(sign in head for sign in (b"<query", b'"query"', b'"q"'))
        if stated and (format := formats.detect(source)) in ("xml", "json"):
            return formats.reader(format)(source, Choice()).query
    except ConspectusError:
        pass  # `read` reports it
    return None


def opened(
    source: Source, choice: Choice, like: Columns | None
) -> tuple[Columns, Iterator[Record]]:
    """A file's columns, chosen from its first records, and all of its records."""
    table = formats.reader(formats.detect(source))(source, choice)
    columns, records = sampled(table, source.name, choice, like)
    if columns is None:
        raise source.empty()
    return columns, records


def sampled(
    table: Table, name: str, choice: Choice, like: Columns | None = None
) -> tuple[Columns | None, Iterator[Record]]:
    table = recognised(table)
    records = iter(table.records)
    sample = list(islice(records, SAMPLE))
    columns = choose(sample, name, choice, table.usual, like=like) if sample else None
    return columns, chain(sample, records)


def read_sources(
    sources: Sequence[Source], choice: Choice, merge: bool = False, progress: Progress | None = None
) -> list[Document]:
    files: list[Loaded] = []
    skipped: list[ConspectusError] = []
    like, done, cancelling = None, 0, False
    for source in sources:
        documents: list[Document] = []
        try:
            columns, records = opened(source, choice, like)
            like = like or columns
            for chunk in batched(records, CHUNK, strict=False):
                documents += build(chunk, columns)
                if progress:
                    cancelling = True
                    progress("reading", done + len(documents), 0)
                    cancelling = False
        except ConspectusError as error:
            if source.folder is None or cancelling:
                raise
            skipped.append(error)
            continue
        if not keeps_ids([document.id for document in documents], source.name, choice):
            set_ids(documents, [None] * len(documents))
        files.append(Loaded(source, documents))
        done += len(documents)
    report_skipped(skipped, bool(files))
    if len(files) == 1:
        return files[0].documents
    if merge:
        from conspectus.readers.merging import merge_papers

        merge_papers([(file.source.name, file.documents) for file in files])
    ids = [[document.id for document in file.documents] for file in files]
    for file, own, prefix in zip(files, ids, prefixes([f.source for f in files], ids), strict=True):
        if prefix:
            set_ids(file.documents, [id and prefix + id for id in own])
    return [document for file in files for document in file.documents]


def keeps_ids(ids: Sequence[str | None], name: str, choice: Choice) -> bool:
    """Whether a file's ids are real. A guessed column with a gap or a repeat holds none."""
    if not choice.id:
        return None not in ids and not repeated(ids)
    if id := repeated(ids):
        raise repeated_choice(id, name, choice)
    return True


def repeated_choice(id: str, name: str, choice: Choice) -> ConspectusError:
    return duplicate(id, f"{name}, column {choice.id}", "Choose another --id, or leave it out")


def prefixes(sources: Sequence[Source], ids: Sequence[Sequence[str | None]]) -> list[str]:
    """For each file, what to put before its ids: its name, if another file has one of them."""
    counts = Counter(chain.from_iterable(ids))
    shared = {id for id, count in counts.items() if count > 1 and id is not None}
    return prefixes_for(sources, [not shared.isdisjoint(own) for own in ids])


def prefixes_for(sources: Sequence[Source], sharing: Sequence[bool]) -> list[str]:
    uses: Counter[str] = Counter()
    found = []
    for source, shares in zip(sources, sharing, strict=True):
        uses[source.name] += 1
        name = source.name if uses[source.name] == 1 else f"{source.name} ({uses[source.name]})"
        found.append(f"{name}:" if shares else "")
    return found


def report_skipped(errors: Sequence[ConspectusError], others_read: bool) -> None:
    if errors and not others_read:
        raise errors[0]
    for error in errors[:_NAMED_SKIPS]:
        warn(f"Skipped a file: {error}")
    if rest := errors[_NAMED_SKIPS:]:
        warn(f"Skipped {len(rest):,} more: {' '.join(map(str, rest))}")
