"""Papers that come again from another catalogue, under another id."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from xxhash import xxh3_64_digest

from conspectus.collection import rows
from conspectus.documents import Document
from conspectus.readers import merging, names


class Paper(NamedTuple):
    doi: str | None
    title: bytes | None  # a digest of its title and year


def papers_in(documents: Iterable[Document]) -> Iterator[Paper | None]:
    """What identifies each document that comes from a catalogue of papers."""
    layouts: dict[tuple[str, ...], tuple[tuple[str, ...], tuple[str, ...]] | None] = {}
    for document in documents:
        if (layout := tuple(document.fields)) not in layouts:
            found = names.Names(map(str, layout))
            columns = found.among(names.DOI), found.among(names.YEAR)
            layouts[layout] = columns if found.among(merging.SIGNS_OF_PAPERS) else None
        if (known := layouts[layout]) is None:
            yield None
            continue
        doi = rows.well_formed(merging.normal_doi(merging.field_of(document, known[0])))
        year = names.year_in(merging.field_of(document, known[1]))
        key = year and merging.title_key(document, year)
        title = xxh3_64_digest(" ".join(key).encode()) if key else None
        yield Paper(doi or None, title) if doi or title else None


def sources_of(document: Document, file: str | None) -> list[str]:
    """The files in which it was found, as far as they are known."""
    listed = document.fields.get(merging.SOURCES)
    if isinstance(listed, list):
        return list(map(str, listed))
    return [file] if file else []


def joined(old: Document, new: Document, sources: list[str]) -> Document | None:
    """The fuller of the two records, with its gaps filled; None if the new one adds nothing."""
    whole = merging.joined([old, new], list(dict.fromkeys(sources)))
    if not sources:
        whole = replace(
            whole, fields={n: v for n, v in whole.fields.items() if n != merging.SOURCES}
        )
    same_keywords = set(map(str.casefold, whole.keywords)) == set(map(str.casefold, old.keywords))
    return None if same_keywords and replace(whole, keywords=old.keywords) == old else whole
