"""From a body to a checked request. The checks come in Carrot2's order."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from conspectus.documents import Document
from conspectus.web import limits
from conspectus.web.carrot2.bodies import parse
from conspectus.web.carrot2.parameters import Parameters
from conspectus.web.carrot2.protocol import LANGUAGES, LINGO, METHODS, Rejection, unhandled
from conspectus.web.carrot2.templates import Template, overlaid

MOST_FIELDS = 128  # names, across the documents
_URL = re.compile(r"https?://\S+")

type Fields = dict[str, str | list[str]]


@dataclass(frozen=True)
class Request:
    algorithm: str
    method: str
    language: str  # its code
    parameters: Parameters
    documents: list[Document]


def read_request(body: bytes, template: Template, lingo_is_auto: bool) -> Request:
    try:
        given = parse(body)
    except ValueError as error:
        raise Rejection("Could not parse request body.", f"{error}.") from error
    algorithm = given.get("algorithm") or template.algorithm
    if not algorithm:
        raise Rejection("Algorithm must not be empty.")
    if algorithm not in METHODS:
        raise Rejection(f"Algorithm not available: {algorithm}")
    parameters = Parameters(overlaid(template.parameters, given.get("parameters") or {}), algorithm)
    language = given.get("language") or template.language
    if not language:
        raise Rejection("Clustering language must not be empty.")
    if language not in LANGUAGES:
        raise Rejection(f"Language not available: {language}")
    if parameters.null:
        raise unhandled(f"{parameters.null} is null. Give it a value, or leave it out.")
    records = given.get("documents", [])
    if records is None or None in records:
        raise unhandled("documents is null, or holds null. Give an array of objects.")
    limits.check_count(records)
    if len(set().union(*records)) > MOST_FIELDS:
        raise unhandled(f"The documents have over {MOST_FIELDS} field names. Send fewer.")

    left_to_us = template.auto and not given.get("algorithm")
    auto = algorithm == LINGO and (lingo_is_auto or left_to_us)
    titles = set(parameters.get("matrixBuilder.boostFields") or ["title"])
    return Request(
        algorithm,
        "auto" if auto else METHODS[algorithm],
        LANGUAGES[language],
        parameters,
        [_document(record, titles) for record in records],
    )


def _document(record: Fields, titles: Collection[str]) -> Document:
    """Every field is clustered: as the title, as the words of an address, or as text."""
    title, text, url = [], [], None
    for name, value in record.items():
        for each in [value] if isinstance(value, str) else value:
            each = each.replace("<", " ")  # Carrot2 keeps what is inside HTML tags
            if name in titles:
                title.append(each)
            elif url is None and _URL.fullmatch(each):
                url = each
            else:
                text.append(each)
    return Document(None, " . ".join(title), "\n\n".join(text), url)
