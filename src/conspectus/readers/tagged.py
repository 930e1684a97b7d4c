"""Formats with a tag on each line: RIS, Web of Science, PubMed and EndNote.

One tokenizer serves all four. rispy drops a record that lacks its end tag, without a word.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from conspectus.errors import warn
from conspectus.readers.catalogues import WEB_OF_SCIENCE, with_plain_fields
from conspectus.readers.columns import Choice, Columns
from conspectus.readers.streams import Source, Table, lines_of
from conspectus.readers.values import Record, text_of


class _Syntax(NamedTuple):
    line: re.Pattern[str]  # a tag, and what follows it
    start: str
    end: str | None
    listed: tuple[str, ...]  # tags whose further lines are further items, not a wrapped one
    outside: tuple[str, ...] = ()  # tags that belong to the file


_RIS = _Syntax(re.compile(r" ?([A-Z][A-Z\d])(?:  -| - | -$)(.*)"), "TY", "ER", ("KW", "UR", "AU"))
_WOS = _Syntax(
    re.compile(r"([A-Z][A-Z\d])(?: |$)(.*)"),
    "PT",
    "ER",
    ("AU", "AF", "BA", "BF", "BE", "CA", "GP", "C1", "CR"),
    ("FN", "VR", "EF"),
)
_MEDLINE = _Syntax(re.compile(r"(?=.{2,4}-(?: |$))([A-Z][A-Z\d]+) *-(.*)"), "PMID", None, ())
_ENDNOTE = _Syntax(re.compile(r"(%\S) (.*)"), "%0", None, ("%K",))

_RIS_COLUMNS = Columns(("TI", "T1", "CT", "BT"), ("AB", "N2"), ("ID",), ("UR", "L2"), ("KW",))
_ENDNOTE_COLUMNS = Columns(("%T",), ("%X",), (), ("%U",), ("%K",))
_MEDLINE_COLUMNS = Columns(("TI", "BTI", "TT"), ("AB", "OAB"), ("PMID",), ("url",), ("keywords",))
PUBMED_URL = "https://pubmed.ncbi.nlm.nih.gov/{}/"


def parse_ris(source: Source, choice: Choice) -> Table:
    dates = ("PY", "Y1", "DA")
    records = (with_plain_fields(record, dates, ("DO", "DI")) for record in _records(source, _RIS))
    return Table(records, _RIS_COLUMNS)


def parse_web_of_science(source: Source, choice: Choice) -> Table:
    records = (
        with_plain_fields(record, ("PY", "EA"), ("DI",)) for record in _records(source, _WOS)
    )
    return Table(records, WEB_OF_SCIENCE)


def parse_endnote(source: Source, choice: Choice) -> Table:
    records = (with_plain_fields(record, ("%D",), ("%R",)) for record in _records(source, _ENDNOTE))
    return Table(records, _ENDNOTE_COLUMNS)


def parse_medline(source: Source, choice: Choice) -> Table:
    return Table(map(_medline, _records(source, _MEDLINE)), _MEDLINE_COLUMNS)


def _medline(record: Record) -> Record:
    def items(*tags: str) -> list[str]:
        return [item for tag in tags for item in text_of(record.get(tag)).split("\n\n") if item]

    dois = (item.removesuffix(" [doi]") for item in items("LID", "AID") if item.endswith("[doi]"))
    record["doi"] = next(dois, "")
    record["url"] = PUBMED_URL.format(record["PMID"]) if "PMID" in record else ""
    headings = [heading.partition("/")[0] for heading in items("MH")]  # without their qualifiers
    record["keywords"] = [term.lstrip("*") for term in items("OT") + headings]
    return with_plain_fields(record, ("DP", "DEP"), ())


def _records(source: Source, syntax: _Syntax) -> Iterator[Record]:
    """Each tag's value, or its list of values where it has several."""
    tagged, start, end = syntax.line.match, syntax.start, syntax.end
    record: dict[str, list[str]] = {}
    values: list[str] = []
    tag, unended = "", 0
    with source.text(source.encoding()) as stream:
        for line in lines_of(stream, source):
            line = line if line.isascii() else _retyped(line)
            if found := tagged(line):
                tag, value = found.groups()
                if tag == end or tag in syntax.outside or (tag == start and start in record):
                    unended += bool(record and end and tag != end)
                    if record:
                        yield _finished(record)
                    record = {}
                    if tag != start:
                        continue
                values = record.setdefault(tag, [])
                values.append(value.strip())
            elif record and (line := line.strip()):
                values.append(line if tag in syntax.listed else f"\n{line}")
    if record:
        unended += bool(end)
        yield _finished(record)
    if unended:
        warn(
            f"{source.name} lacks the {end} tag after {unended:,} of its records. Is it cut short?"
        )


def _retyped(line: str) -> str:
    """With its tag's spaces and dash as they were before a word processor or a web page."""
    line = line.lstrip("\ufeff")  # joined files keep their byte order marks
    return line[:6].replace("\xa0", " ").replace("–", "-") + line[6:]


def _finished(record: dict[str, list[str]]) -> Record:
    finished: Record = {}
    for tag, lines in record.items():
        if len(lines) > 1:  # a leading line feed marks a line that carries on the one before
            lines = "\0".join(lines).replace("\0\n", " ").strip().split("\0")
        finished[tag] = lines if len(lines) > 1 else lines[0]
    return finished
