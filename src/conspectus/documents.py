"""The document, as readers give it and every later stage takes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Document:
    """One record. Its title, text, keywords and URL are analysed; `fields` only travels along."""

    id: str | None = None
    title: str = ""
    text: str = ""
    url: str | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)  # every column of the source, in order
    keywords: tuple[str, ...] = ()  # author keywords, MeSH terms, tags
