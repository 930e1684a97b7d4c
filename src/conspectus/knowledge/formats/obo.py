"""OBO 1.0 to 1.4, the flat format of the life sciences' ontologies."""

import re

from conspectus.knowledge.entries import Content, Entry, Label, Use, retire, tidied
from conspectus.readers.streams import Source

_STANZA = re.compile(r"^[ \t]*\[(\w+)\][ \t]*$", re.MULTILINE)
_LINE = re.compile(
    r"^[ \t]*(id|name|def|is_a|is_obsolete|replaced_by|(?:[a-z]+_)?synonym)[ \t]*:[ \t]*(.*)",
    re.MULTILINE,
)
_QUOTED = re.compile(r'"((?:[^"\\]++|\\.)*+)"\s*([A-Z]*)')
_TRAILER = re.compile(r"\s(?:!|\{[^{}=]+=).*")  # a comment or modifiers
_ESCAPE = re.compile(r"\\(.)")
# A text that uses a narrower or related term is about this one; with a broader term it may not be.
_SCOPES: dict[str, Use] = {"": "both", "EXACT": "both", "NARROW": "match", "RELATED": "match"}


def parse(source: Source) -> Content:
    entries: dict[str, Entry] = {}
    obsolete: dict[str, list[str]] = {}
    parts = _STANZA.split(source.whole_text())
    for number, (kind, body) in enumerate(zip(parts[1::2], parts[2::2], strict=True), 1):
        if kind != "Term":
            continue
        lines = _LINE.findall(body)
        if not (id := next((_bare(value) for tag, value in lines if tag == "id"), "")):
            raise source.malformed(f"has a term without an id, in stanza {number:,}")
        entry = entries.setdefault(id, Entry(id))  # a term may be spread over several stanzas
        for tag, value in lines:
            _add(entry, tag, value)
            if tag == "is_obsolete" and _bare(value).lower() == "true":
                obsolete[id] = [_bare(value) for tag, value in lines if tag == "replaced_by"]
    for id, successors in obsolete.items():
        retire(entries[id], [entries[one] for one in successors if one in entries])
    return tidied("is-a", entries.values())


def _add(entry: Entry, tag: str, value: str) -> None:
    if tag == "name":
        entry.labels.insert(0, Label(_bare(value)))
    elif tag == "is_a":
        entry.parents.append(_bare(value))
    elif quoted := _QUOTED.match(value):
        if tag == "def":
            entry.definitions[""] = _unescaped(quoted[1])
        elif use := _SCOPES.get(tag.rpartition("_")[0].upper() or quoted[2]):
            entry.labels.append(Label(_unescaped(quoted[1]), 1 if use == "both" else 2, "", use))


def _bare(value: str) -> str:
    return _unescaped(_TRAILER.sub("", value)).strip()


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: " " if escape[1] in "nWt" else escape[1], text)
