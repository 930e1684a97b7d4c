"""Opening, storing and consulting thesauri. Importing this module costs nothing."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from conspectus.errors import ConspectusError

if TYPE_CHECKING:
    from conspectus.knowledge.thesaurus import Sense, Thesaurus
    from conspectus.settings import ThesaurusLike

_WEB = re.compile(r"\s*https?://", re.IGNORECASE)
_DOWNLOAD = re.compile(r"\.(?:ttl|nt|rdf|owl|obo|xml|csv|tsv|xlsx|txt|gz|zip)$", re.IGNORECASE)
_HOST = re.compile(r"(?:[\w-]+\.)+(?:org|com|net|wiki)(?:/|$)")


@dataclass(frozen=True, slots=True)
class Meaning:
    """One sense of a term, with its neighbours' labels."""

    key: str
    node: str
    label: str  # the preferred one
    synonyms: tuple[str, ...]  # all but the term itself
    definition: str
    source: str
    broader: tuple[str, ...]
    narrower: tuple[str, ...]


def read_thesaurus(source: str | os.PathLike[str]) -> Thesaurus:
    """The thesaurus in a SKOS, OWL, OBO, WN-LMF, Solr or table file, or the wiki at a URL."""
    if not isinstance(source, str | os.PathLike) or not str(source).strip():
        raise ConspectusError(
            "bad_option", f"A thesaurus cannot be {source!r:.60}. Give a path or a wiki's URL."
        )
    name = os.fspath(source)
    return _wiki(name) if _WEB.match(name) else _file(name)


def _wiki(url: str) -> Thesaurus:
    from conspectus.knowledge.wiki import Wiki

    wiki = Wiki(url)
    if _DOWNLOAD.search(wiki.url) and "/wiki/" not in wiki.url:
        raise ConspectusError(
            "bad_option", f"{wiki.url} is a file, not a wiki. Download it, and give its path."
        )
    wiki.site()
    return wiki


def _file(name: str) -> Thesaurus:
    from conspectus.knowledge import formats
    from conspectus.knowledge.caching import parsed_once
    from conspectus.knowledge.vocabulary import Vocabulary
    from conspectus.readers.streams import LARGEST_WHOLE, MB, Source

    path = Path(name).expanduser()
    if path.is_dir():
        raise ConspectusError("bad_input", f"{name} is a folder. Name a thesaurus file in it.")
    if not path.exists() and _HOST.match(name):
        raise ConspectusError(
            "not_found", f"{name} does not exist. For a wiki, put https:// first."
        )
    with Source(name, str(path)).raw() as stream:
        if os.fstat(stream.fileno()).st_size > LARGEST_WHOLE:
            raise ConspectusError(
                "too_large", f"{name} is over {LARGEST_WHOLE // MB:,} MB. Use a part of it."
            )
        source = Source(name, data=stream.read(LARGEST_WHOLE))
    content = parsed_once(source.data, source.suffix, lambda: formats.parse(source))
    return Vocabulary(path.name.encode(errors="replace").decode(), content)


def open_thesauri(items: Iterable[ThesaurusLike]) -> tuple[Thesaurus, ...]:
    """The user's thesauri, in order: each path or wiki URL read, and each `Thesaurus` as it is."""
    if isinstance(items, str | bytes | os.PathLike) or not isinstance(items, Iterable):
        raise ConspectusError("bad_option", f"thesauri cannot be {items!r:.60}. Give a list.")
    opened: list[Thesaurus] = []
    for item in items:
        from conspectus.knowledge.thesaurus import Thesaurus

        if not isinstance(item, Thesaurus):
            item = read_thesaurus(item)
            if any(other.name == item.name for other in opened):  # names tell their nodes apart
                item.name += f" ({len(opened) + 1})"
        opened.append(item)
    return tuple(opened)


def dump_thesaurus(thesaurus: Thesaurus) -> bytes:
    """A lasting form, for a collection to hold: all of a file's content, or a wiki's URL."""
    from conspectus.knowledge.entries import Site, pack
    from conspectus.knowledge.vocabulary import Vocabulary
    from conspectus.knowledge.wiki import Wiki

    if type(thesaurus) is Vocabulary:
        return pack(thesaurus.name, thesaurus.content)
    if type(thesaurus) is Wiki:
        return pack(thesaurus.name, Site(thesaurus.url))
    raise ConspectusError(
        "bad_option",
        f"A collection cannot store the thesaurus {type(thesaurus).__name__}, which is code. "
        "Write its terms to a CSV or SKOS file, and give that.",
    )


def restore_thesaurus(data: bytes) -> Thesaurus:
    """The inverse of `dump_thesaurus`. It needs neither the original file nor the network."""
    from conspectus.knowledge.entries import Content, unpack
    from conspectus.knowledge.vocabulary import Vocabulary
    from conspectus.knowledge.wiki import Wiki

    name, body = unpack(data)
    thesaurus = Vocabulary(name, body) if isinstance(body, Content) else Wiki(body.url)
    thesaurus.name = name
    return thesaurus


def lookup(
    term: str, *, thesauri: Iterable[ThesaurusLike] = (), language: str | None = None
) -> list[Meaning]:
    """The term's senses in each of the thesauri, and then in WordNet."""
    from conspectus.knowledge.wordnet import wordnet
    from conspectus.text.languages import language_code

    if not isinstance(term, str) or not term.strip():
        raise ConspectusError("bad_option", f"Cannot look up {term!r:.60}. Give a word or phrase.")
    code = None if language is None else language_code(str(language))
    return [
        _meaning(term, sense, thesaurus, code)
        for thesaurus in (*open_thesauri(thesauri), wordnet())
        for sense in thesaurus.senses([term], code)[0]
    ]


def _meaning(term: str, sense: Sense, thesaurus: Thesaurus, language: str | None) -> Meaning:
    from conspectus.text.folding import fold

    def labels(senses: Iterable[Sense]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(linked.labels[0] for linked in senses))

    return Meaning(
        key=sense.key,
        node=sense.node,
        label=sense.labels[0],
        synonyms=tuple(label for label in sense.labels if fold(label) != fold(term.strip())),
        definition=sense.definition,
        source=sense.source,
        broader=labels(thesaurus.parents(sense, language)),
        narrower=labels(thesaurus.children(sense, language)),
    )
