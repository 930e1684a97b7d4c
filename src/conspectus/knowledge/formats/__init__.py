"""Thesaurus files, told apart by their content."""

import re
from importlib import import_module

from conspectus.knowledge.entries import Content
from conspectus.readers.streams import Source

_FORMATS = "Give SKOS, OWL, OBO, WN-LMF, Solr synonyms, or a table of term, synonyms and broader"
_COMMENTS = r"(?:\s*+#.*+)*+\s*+"
# Each format's module and function, and how its files start.
_SIGNS = {
    "rdf.parse_turtle": _COMMENTS
    + r"(?:@prefix|@base|(?i:prefix\s+\S*:|base)\s*<|(?:<\w+:[^\s>]*>|_:\w+)\s+(?:<\w+:|a\s))",
    "lmf.parse": r"(?s)(?=<).*?<LexicalResource\b",
    "rdf.parse_xml": r"<[?!A-Za-z]",
    "obo.parse": r"(?:!.*\s*)*+format-version:|(?ms:.*?^\[Term\]\s*$)",
}
_BY_SUFFIX = {"ttl": "rdf.parse_turtle", "nt": "rdf.parse_turtle", "obo": "obo.parse"}
_TABLES = ("csv", "tsv", "tab", "xlsx", "xls", "ods", "json", "jsonl", "parquet")


def parse(source: Source) -> Content:
    module, function = _format_of(source).split(".")
    content: Content = getattr(import_module(f"{__name__}.{module}"), function)(source)
    if not any(entry.labels for entry in content.entries):
        raise source.malformed("holds no terms", _FORMATS)
    return content


def _format_of(source: Source) -> str:
    head = source.head()[:65536]
    # Every sign is ASCII, so this serves for UTF-16 and the legacy encodings alike.
    start = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").decode("latin-1")
    start = start.replace("\r", "\n")
    if not start:
        raise source.malformed("is empty", _FORMATS)
    if head.startswith(b"%PDF-"):
        raise source.malformed("is a PDF file", _FORMATS)
    if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "table.parse"
    for name, sign in _SIGNS.items():
        if re.match(sign, start):
            return name
    from conspectus.knowledge.formats.table import has_header

    usual = "table.parse" if source.suffix in _TABLES or has_header(start) else "solr.parse"
    return _BY_SUFFIX.get(source.suffix, usual)
