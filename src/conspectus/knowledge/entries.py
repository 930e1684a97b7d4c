"""What a thesaurus file says, whatever its format, and the lasting form in which that is stored."""

import re
import zlib
from collections.abc import Iterable
from typing import Literal

import msgspec

from conspectus.errors import ConspectusError
from conspectus.result import Relation

FORMAT = 1  # of stored thesauri; a later release must still read this one

# A misspelling is matched and never shown; a one-way expansion is shown and never matched.
type Use = Literal["both", "match", "show"]

_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\0-\x1f\x7f]")
_QUALIFIED = re.compile(r"(.{2,}) \(([^()]+)\)")
_ABBREVIATION = re.compile(r"[A-Z][A-Z\d]{1,7}s?")


class Label(msgspec.Struct, array_like=True, omit_defaults=True, frozen=True, gc=False):
    text: str
    rank: int = 0  # among the senses of the same word, the lowest comes first
    language: str = ""  # "" where none is stated
    use: Use = "both"


class Entry(msgspec.Struct, array_like=True, omit_defaults=True, gc=False):
    """A concept, term or synset. One without labels only passes its parents on."""

    id: str
    labels: list[Label] = []  # the preferred one first
    parents: list[str] = []
    definitions: dict[str, str] = {}  # by language


class Content(msgspec.Struct, tag="file", tag_field="kind"):
    relation: Relation
    entries: list[Entry]


class Site(msgspec.Struct, tag="wiki", tag_field="kind"):
    url: str


class _Stored(msgspec.Struct):
    format: int
    name: str
    body: msgspec.Raw


def pack(name: str, body: Content | Site) -> bytes:
    """JSON, compressed by zlib, whose checksum shows up any damage."""
    stored = _Stored(FORMAT, name, msgspec.Raw(msgspec.json.encode(body)))
    return zlib.compress(msgspec.json.encode(stored), 1)


def unpack(data: bytes) -> tuple[str, Content | Site]:
    try:
        stored = msgspec.json.decode(zlib.decompress(data), type=_Stored)
        if stored.format <= FORMAT:
            return stored.name, msgspec.json.decode(stored.body, type=Content | Site)
    except (zlib.error, msgspec.MsgspecError, UnicodeError) as error:
        raise ConspectusError(
            "bad_collection", "A stored thesaurus is damaged. Restore the file from a backup."
        ) from error
    raise ConspectusError(
        "bad_collection", f"The thesaurus {stored.name} is from a newer Conspectus. Upgrade."
    )


def language_of(tag: str | None) -> str:
    """The two letters of a language tag such as "en-GB", or "" if it names no language."""
    code = (tag or "").strip().lower().replace("_", "-").partition("-")[0]
    return {"nb": "no", "nn": "no", "cmn": "zh", "und": "", "zxx": "", "mul": ""}.get(code, code)


def retire(entry: Entry, successors: Iterable[Entry]) -> None:
    """Take an obsolete entry out of use. Its words lead to what replaced it."""
    for successor in successors:
        successor.labels += [
            Label(label.text.removeprefix("obsolete "), 3, label.language, "match")
            for label in entry.labels
        ]
    entry.labels = []


def tidied(relation: Relation, entries: Iterable[Entry]) -> Content:
    """The entries without blank or repeated labels, or links to themselves or to nothing."""
    known = {entry.id: entry for entry in entries}
    for entry in known.values():
        labels: dict[tuple[str, str], Label] = {}
        for label in entry.labels:
            text = label.text if label.text.isprintable() else _CONTROL.sub(" ", label.text)
            if (text := " ".join(text.split())) != label.text:
                label = msgspec.structs.replace(label, text=text)
            if text:
                labels.setdefault((text, label.language), label)
        for label in [label for label in labels.values() if label.text.endswith(")")]:
            for part in _parts(label):
                labels.setdefault((part.text, part.language), part)
        shown = any(label.use != "match" for label in labels.values())
        entry.labels = list(labels.values()) if shown else []
        entry.parents = [
            id for id in dict.fromkeys(entry.parents) if id in known and id != entry.id
        ]
    return Content(relation, list(known.values()))


def _parts(label: Label) -> list[Label]:
    """Texts say "Mercury" for "Mercury (planet)", and "MRI" for "Magnetic … imaging (MRI)"."""
    if label.use == "show" or not (found := _QUALIFIED.fullmatch(label.text)):
        return []
    head, qualifier = found.groups()
    short = _ABBREVIATION.fullmatch(qualifier) and " " in head and head[0].upper() == qualifier[0]
    texts = [head, qualifier] if short else [head]
    return [Label(text, label.rank + 1, label.language, "match") for text in texts]
