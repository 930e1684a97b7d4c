"""Papers that recur across files."""

import re
import unicodedata
from collections.abc import Sequence
from html import unescape
from typing import NamedTuple
from urllib.parse import unquote

from conspectus.documents import Document
from conspectus.errors import warn
from conspectus.readers import names
from conspectus.readers.names import Names
from conspectus.readers.values import first_of

SOURCES = "source_files"  # the field that lists where each document was found
_DOI = re.compile(r"10\.\d{4,9}/\S+")
_NOISE = re.compile(r"</?\w+>|[\W_]")
_DISTINCTIVE = 20  # bytes of a title; many papers are called "Editorial" or "Introduction"
SIGNS_OF_PAPERS = {"doi": 0, "abstract": 1, "journal": 2, "sourcetitle": 3, "issn": 4}


class _Record(NamedTuple):
    file: int
    position: int
    doi: str
    document: Document


def merge_papers(files: Sequence[tuple[str, list[Document]]]) -> None:
    """Leave in the lists one document for each paper, where it first occurs."""
    columns = [Names(set().union(*(d.fields for d in documents))) for _, documents in files]
    catalogues = [at for at, found in enumerate(columns) if found.among(SIGNS_OF_PAPERS)]
    if len(catalogues) < 2:
        return
    papers: list[list[_Record]] = []
    by_doi: dict[str, list[_Record]] = {}
    by_title: dict[tuple[str, str], list[list[_Record]]] = {}
    for file in catalogues:
        dois, years = columns[file].among(names.DOI), columns[file].among(names.YEAR)
        for position, document in enumerate(files[file][1]):
            record = _Record(file, position, normal_doi(field_of(document, dois)), document)
            key = title_key(document, names.year_in(field_of(document, years)))
            namesakes = by_title.setdefault(key, []) if key else []
            paper = by_doi.get(record.doi) or next(
                (paper for paper in namesakes[:100] if _may_join(record, paper)), None
            )
            if paper is None or all(other.file == file for other in paper):
                papers.append(paper := [])
            paper.append(record)
            if record.doi:
                by_doi.setdefault(record.doi, paper)
            if not any(other is paper for other in namesakes[:100]):
                namesakes.append(paper)
    kept: dict[int, list[Document]] = {file: [] for file in catalogues}
    for paper in papers:
        found_in = list(dict.fromkeys(files[record.file][0] for record in paper))
        kept[paper[0].file].append(joined([record.document for record in paper], found_in))
    for file, documents in kept.items():
        files[file][1][:] = documents
    if count := sum(len(paper) > 1 for paper in papers):
        warn(
            f"Merged {count:,} paper{'s' * (count > 1)} found in more than one file, "
            f'by DOI or by title and year. The field "{SOURCES}" lists the files.'
        )


def field_of(document: Document, columns: Sequence[str]) -> str:
    return next(filter(None, (first_of(document.fields.get(name)) for name in columns)), "")


def normal_doi(text: str) -> str:
    found = _DOI.search(unquote(text).replace("\\", "").lower())
    return found[0].rstrip(".,;") if found else ""


def title_key(document: Document, year: str | None) -> tuple[str, str] | None:
    title = _squeezed(document.title)
    if len(title.encode()) < _DISTINCTIVE:
        title = title and document.text and title + _squeezed(document.text[:200])
    return (title, year) if title and year else None


def _squeezed(text: str) -> str:
    return _NOISE.sub("", unicodedata.normalize("NFKD", unescape(text)).casefold())


def _may_join(record: _Record, paper: list[_Record]) -> bool:
    """Two DOIs are two papers, and so are two records of one file."""
    return not any(other.file == record.file or (record.doi and other.doi) for other in paper)


def joined(documents: list[Document], found_in: list[str]) -> Document:
    """The fullest record, whichever file came first, with its gaps filled from the others."""
    first = documents[0]
    ranked = sorted(documents, key=lambda d: (len(d.text), d.text, d.title), reverse=True)
    fields = dict(first.fields)
    for document in documents[1:]:
        gaps = {name for name in document.fields if fields.get(name) in (None, "")}
        fields |= {name: cell for name, cell in document.fields.items() if name in gaps}
    keywords = {term.casefold(): term for d in reversed(ranked) for term in d.keywords}
    return Document(
        id=first.id,
        title=next((document.title for document in ranked if document.title), ""),
        text=ranked[0].text,
        url=next((document.url for document in ranked if document.url), None),
        fields=fields | {SOURCES: found_in},
        keywords=first.keywords if len(documents) == 1 else tuple(keywords.values()),
    )
