"""Which format a file is in, by its content and then by its name."""

import re
from collections.abc import Callable
from importlib import import_module

from conspectus.readers.columns import Choice
from conspectus.readers.streams import HEAD, Source, Table

# Each reader's module and function. A module is imported when its format turns up.
_READERS = {
    "csv": "delimited.parse",
    "json": "json_text.parse",
    "jsonl": "json_text.parse_lines",
    "text": "plain.parse",
    "ris": "tagged.parse_ris",
    "wos": "tagged.parse_web_of_science",
    "medline": "tagged.parse_medline",
    "endnote": "tagged.parse_endnote",
    "bibtex": "bibtex.parse",
    "xml": "xml_records.parse",
    "sheet": "sheets.parse",
    "zip": "office.parse",
    "parquet": "parquet.parse",
    "pdf": "pdf.parse",
    "html": "pages.parse_html",
    "markdown": "pages.parse_markdown",
}
_MAGIC = {b"%PDF-": "pdf", b"PK\x03\x04": "zip", b"PAR1": "parquet", b"\xd0\xcf\x11\xe0": "sheet"}
_SUFFIXES = {
    "csv": "csv tsv tab psv",
    "json": "json",
    "jsonl": "jsonl ndjson",
    "ris": "ris",
    "medline": "nbib",
    "endnote": "enw",
    "bibtex": "bib bibtex",
    "xml": "xml atom rss",
    "html": "html htm xhtml",
    "markdown": "md markdown",
}
_BY_SUFFIX = {suffix: name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_BINARY_SUFFIXES = ("pdf", "docx", "xlsx", "xlsm", "ods", "odt", "parquet")
_FIRST_LINES = r"(?:.*\n){0,12}?"  # exports often open with a few lines about themselves
_SIGNS = {
    "html": r"(?i)(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)*<(?:!doctype html|html|head|body|table)\b",
    "xml": r"<\?xml|<!DOCTYPE|<(?:searchresult|feed|rss|PubmedArticle\w*|response|xml)\b",
    "wos": r"FN .*\s+VR |PT [A-Z]\s*\n[A-Z][A-Z\d] ",
    "medline": r"PMID- *\d",
    "endnote": r"%0 \w.*\n%",
    "ris": _FIRST_LINES + r"TY {1,2}- ",
    "bibtex": r"(?:(?:%.*)?\n)*+" + _FIRST_LINES + r"@[A-Za-z]+ *\{\s*[^\s,=]*\s*[,=]\s*[\w{\"]",
}
_JSON = r'\{\s*["}]|\[\s*[{["\]]'


def detect(source: Source) -> str:
    head = source.head()
    suffix = source.suffix
    for magic, name in _MAGIC.items():
        if head.startswith(magic):
            return name
    if suffix == "pdf" and b"%PDF-" in head[:1024]:
        return "pdf"
    # Every sign is ASCII, so this serves for UTF-16 and the legacy encodings alike.
    start = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").decode("latin-1")
    if not start:
        if suffix in _BINARY_SUFFIXES or _BY_SUFFIX.get(suffix, "markdown") != "markdown":
            raise source.empty()
        return "text"
    if suffix in _BINARY_SUFFIXES:
        raise source.malformed(f"is not a {suffix.upper()} file", "Check its name, or get it again")
    named = _BY_SUFFIX.get(suffix)
    if named in ("html", "markdown"):
        return named
    if re.match(_JSON, start) or (named in ("json", "jsonl") and start[0] in '{["'):
        return "jsonl" if _is_json_lines(start, named) else "json"
    if named == "csv" and not start.startswith(("<", "TY ", "PMID-", "FN ")):
        return named
    opening = start[:8192].replace("\r\n", "\n").replace("\r", "\n")
    for name, sign in _SIGNS.items():
        if re.match(sign, opening):
            return name
    if named:
        return named
    from conspectus.readers.delimited import is_table

    with source.text(source.encoding()) as stream:
        return "csv" if is_table(stream.read(HEAD // 4), source.alone) else "text"


def _is_json_lines(start: str, named: str | None) -> bool:
    first, _, rest = start.partition("\n")
    first = first.strip()
    if first.startswith("[") or first == "{":
        return False
    if not rest.strip():
        return named == "jsonl" and len(start) > HEAD // 2
    return named == "jsonl" or (first.endswith("}") and rest.lstrip().startswith("{"))


def reader(format: str) -> Callable[[Source, Choice], Table]:
    module, function = _READERS[format].split(".")
    home = import_module(f"{__package__}.{module}")
    parse: Callable[[Source, Choice], Table] = getattr(home, function)
    return parse
