"""A table of terms, synonyms and broader terms, from a CSV file or a workbook."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from conspectus.errors import ConspectusError
from conspectus.knowledge.entries import Content, Entry, Label, language_of, tidied
from conspectus.readers.columns import Choice
from conspectus.readers.formats import detect, reader
from conspectus.readers.streams import Source
from conspectus.readers.values import Record, text_of
from conspectus.text.languages import language_code

_HEADINGS = {  # the plainest first; a plural or a number may follow
    "term": "term, preferred term, preferred label, pref label, descriptor, label, concept, "
    "name, word, keyword",
    "synonyms": "synonym, alt label, alternative label, alternative term, alias, variant, "
    "used for, use for, uf, abbreviation, acronym",
    "broader": "broader, broader term, bt, parent, parent term, parent id, category",
    "is-a": "is a, hypernym",
    "narrower": "narrower, narrower term, nt, child, children",
    "definition": "definition, description, scope note",
    "language": "language, lang",
    "id": "id",
}
_NAMES = [(role, name) for role, names in _HEADINGS.items() for name in names.split(", ")]
_ROLES = {
    name.replace(" ", "") + ending: (role, place)
    for place, (role, name) in enumerate(_NAMES)
    for ending in ("", "s", "es")
}
_DECORATION = re.compile(r"^skos:|\(.*\)|[\W\d_]")
_APART = re.compile(r"[;|\n]")
_UNHEADED = re.compile(r"column \d+")  # as the readers name the cells beyond the header
_HEADER = "Start it with the row: term,synonyms,broader"

type Row = dict[str, list[str]]  # the cells that are not blank, by role


def has_header(start: str) -> bool:
    """Whether one of the first lines names the term's column and one of its links."""
    for line in re.split(r"\n+", start, maxsplit=5)[:5]:
        roles = {_role(cell)[0] for cell in re.split(r"[,;\t|]", line)}
        if "term" in roles and roles & {"synonyms", "broader", "is-a"} and line[0] != "#":
            return True
    return False


def _role(heading: str) -> tuple[str, int]:
    return _ROLES.get(_DECORATION.sub("", heading.strip().lower()), ("", 0))


def parse(source: Source) -> Content:
    format = detect(source)
    wanted = Choice(text=tuple(name + ending for _, name in _NAMES for ending in ("", "s")))
    records = reader("csv" if format == "text" else format)(source, wanted).records
    rows = _rows(records, source)
    # Commas divide synonyms, unless the file shows that it uses something else.
    commas = not any(_APART.search(cell) for row in rows for cell in row["synonyms"])
    terms = _Terms()
    entries = [terms.add(row, _language(row, source), commas=commas) for row in rows]
    for row, entry in zip(rows, entries, strict=True):
        language = entry.labels[0].language
        for parent in terms.named(row["broader"] + row["is-a"], language):
            entry.parents.append(parent.id)
        for child in terms.named(row["narrower"], language):
            child.parents.append(entry.id)
    is_a = any(row["is-a"] for row in rows) and not any(row["broader"] for row in rows)
    return tidied("is-a" if is_a else "broader", terms.entries.values())


def _rows(records: Iterable[Record], source: Source) -> list[Row]:
    @lru_cache(maxsize=64)
    def columns(headings: tuple[str, ...]) -> list[tuple[str, str]]:
        ranked = sorted(headings, key=lambda heading: _role(heading)[1])
        roles = [(heading, role) for heading in ranked if (role := _role(heading)[0])]
        if not roles or roles[0][1] != "term":
            raise source.malformed(
                f"has no column of terms among {', '.join(headings[:8])}", _HEADER
            )
        return roles

    rows = []
    for number, record in enumerate(records, 1):
        if any(_UNHEADED.fullmatch(key) and text_of(record[key]).strip() for key in record):
            raise source.malformed(
                f"has a cell without a heading in record {number:,}",
                "Quote a cell that holds commas, or put semicolons between its terms",
            )
        row: Row = defaultdict(list)
        for heading, role in columns(tuple(record)):
            cell = record[heading]
            text = "; ".join(map(text_of, cell)) if isinstance(cell, list) else text_of(cell)
            if text := text.strip():
                row[role].append(text)
        if row and not row["term"]:
            raise source.malformed(f"has no term in record {number:,}", "Fill it in on every row")
        if row:
            rows.append(row)
    return rows


def _language(row: Row, source: Source) -> str:
    if not row["language"] or len(code := language_of(row["language"][0])) <= 2:
        return code if row["language"] else ""
    try:
        return language_code(code)
    except ConspectusError:
        raise source.malformed(f"names the language {code}", "Use codes such as en") from None


class _Terms:
    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self._terms: dict[str, Entry] = {}
        self._synonyms: dict[str, Entry] = {}

    def add(self, row: Row, language: str, *, commas: bool) -> Entry:
        """Rows with the same id, or else the same term, describe one entry."""
        term = row["term"][0]
        entry = self._entry(next(iter(row["id"]), None), term, language)
        for cell in row["synonyms"]:
            for synonym in cell.split(",") if commas else _APART.split(cell):
                entry.labels.append(Label(synonym, 1, language))
                self._synonyms.setdefault(_loose(synonym), entry)
        if row["definition"]:
            entry.definitions.setdefault(language, " ".join(row["definition"][0].split()))
        return entry

    def named(self, cells: list[str], language: str) -> list[Entry]:
        """The entries that the cells name. One that has no row of its own is made."""
        entries = []
        for name in (name for cell in cells for name in _APART.split(cell) if name.strip()):
            parts = [part for part in name.split(",") if part.strip()]
            listed = not self._find(name) and any(map(self._find, parts))
            for part in parts if listed else [name]:
                entries.append(self._find(part) or self._entry(None, part, language))
        return entries

    def _find(self, name: str) -> Entry | None:
        key = _loose(name)
        return self._terms.get(key) or self.entries.get(name.strip()) or self._synonyms.get(key)

    def _entry(self, id: str | None, term: str, language: str) -> Entry:
        id = id or _loose(term)
        entry = self.entries.setdefault(id, Entry(id))
        if all(
            _loose(old.text) != _loose(term) or old.language != language for old in entry.labels
        ):
            entry.labels.append(Label(term, 0, language))
        self._terms.setdefault(_loose(term), entry)
        return entry


def _loose(term: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", term).casefold().split()).removesuffix(".")
