"""XML parsing that fetches nothing and expands no external entity."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from lxml import etree

from conspectus.errors import ConspectusError
from conspectus.readers.streams import Source

type Element = Any

# Without huge_tree, libxml2 limits depth, the length of a text and the growth of entities.
_OPTIONS: dict[str, Any] = {
    "resolve_entities": "internal",
    "load_dtd": False,
    "no_network": True,
    "huge_tree": False,
    "remove_comments": True,
    "remove_pis": True,
}
_LIMITS = ("depth", "amplification", "too long", "huge", "resource limit")


def root_of(data: bytes, source: Source) -> Element:
    with _refusals(source):
        return etree.fromstring(data.lstrip(), etree.XMLParser(**_OPTIONS))


def elements(stream: IO[bytes], source: Source, tags: tuple[str, ...]) -> Iterator[Element]:
    """Each of these elements in turn. It is emptied when the next is asked for."""
    with _refusals(source):
        for _, element in etree.iterparse(stream, tag=tags, **_OPTIONS):
            yield element
            element.clear()


def local(name: str) -> str:
    return name.rpartition("}")[2]


def text_in(element: Element | None) -> str:
    if element is None:
        return ""
    return ("".join(element.itertext()) if len(element) else element.text or "").strip()


@contextmanager
def _refusals(source: Source) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        if any(sign in error.msg.lower() for sign in _LIMITS):
            raise ConspectusError(
                "too_large",
                f"{source.name} is past a limit of XML: 256 levels, 10 MB in one text, or the "
                "growth of entities. Flatten it, or save it as JSON Lines.",
            ) from error
        raise source.malformed(f"is not valid XML: {error.msg}") from error
