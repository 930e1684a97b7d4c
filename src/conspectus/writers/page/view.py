"""A result as the page takes it. The page knows a document by its position."""

from dataclasses import asdict
from typing import Any

from conspectus.documents import Document
from conspectus.result import Result
from conspectus.text.cleaning import plain
from conspectus.writers.values import one_line, web_address

_LONGEST_TITLE = 400  # characters


def view_of(result: Result, name: str, fields: list[str]) -> dict[str, Any]:
    """Everything but the documents themselves."""
    return {
        "name": name,
        "query": result.query,
        "language": result.language,
        "method": result.method,
        "count": len(result.ids),
        "concepts": [
            asdict(outline) | {"members": members.tolist()}
            for outline, members in zip(result.outlines, result.members, strict=True)
        ],
        "ontology": [asdict(node) for node in result.ontology],
        "fields": fields,
    }


def card_of(document: Document, longest: int) -> dict[str, Any]:
    """What the page shows of a document, with up to `longest` characters of its text."""
    return {
        "id": document.id,
        "title": _within(one_line(plain(document.title)), _LONGEST_TITLE),
        "text": _within(plain(document.text[:longest]).strip(), longest, len(document.text)),
        "url": web_address(document.url),
        "partial": len(document.text) > longest,
    }


def _within(text: str, longest: int, whole: int = 0) -> str:
    return f"{text[:longest]}…" if longest and max(len(text), whole) > longest else text
