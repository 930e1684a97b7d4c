"""BibTeX."""

import logging
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from bibtexparser import model
from bibtexparser.entrypoint import parse_string

from conspectus.errors import warn
from conspectus.readers.catalogues import with_plain_fields
from conspectus.readers.columns import Choice, Columns
from conspectus.readers.streams import Source, Table
from conspectus.readers.values import Record

_COLUMNS = Columns(
    ("title", "booktitle"), ("abstract",), ("ID",), ("url",), ("author_keywords", "keywords")
)
_VERBATIM = ("url", "doi", "file")
_MARKUP = re.compile(
    r"""\\[&%$#_{} ,;]|[{}]|\\[`'^"~=.] ?(?:\{\\?[a-zA-Z]\}|\\[ij]\b|[a-zA-Z])"""
    r"|\\[cvuHkrdb](?: [a-zA-Z]|\{\\?[a-zA-Z]\})|\\[a-zA-Z]+ ?"
)
_STYLE = re.compile(r"\\(?:text(?:it|bf|sc|rm|tt|sf|su\w+script)|math[a-z]+|emph|url|href|mbox) ?")
_ENTRY_START = re.compile(r"^[ \t]*@\w+ *\{ *+[^\s,]*+ *,", re.MULTILINE)

logging.getLogger("bibtexparser").addHandler(logging.NullHandler())  # we report what it logs


def parse(source: Source, choice: Choice) -> Table:
    return Table(_records(source), _COLUMNS)


def _records(source: Source) -> Iterator[Record]:
    decode = cache(_decoded)  # for this file only
    for block in parse_string(source.whole_text()).blocks:
        entry: Any = block
        while isinstance(entry, model.ParsingFailedBlock):
            entry = entry.ignore_error_block  # a repeated key or field leaves the entry whole
        if entry is None:
            raise source.malformed(
                f"has a broken entry at line {(block.start_line or 0) + 1:,}",
                "Check its braces and commas",
            )
        if isinstance(entry, model.Entry):
            record = {"ID": entry.key.strip(), "ENTRYTYPE": entry.entry_type}
            for field in entry.fields:
                name = field.key.lower()
                value = _plain(str(field.value), name, decode, enclosed=entry is not block)
                record[name] = f"{record[name]}; {value}" if name in record else value
            yield with_plain_fields(record, ("date",), ())
        elif isinstance(entry, model.ImplicitComment) and _ENTRY_START.search(entry.comment):
            warn(f"{source.name} has an entry that cannot be read, after line {entry.start_line}.")


def _plain(value: str, name: str, decode: Callable[[str], str], *, enclosed: bool) -> str:
    if enclosed and value.startswith('"') and value.endswith('"'):
        value = value[1:-1]
    if name in _VERBATIM:
        return re.sub(r"\\(?=[&%#_])|[{}]", "", value).strip()
    if "\\" in value or "{" in value:
        value = _MARKUP.sub(lambda markup: decode(markup[0]), value)
    return " ".join(value.split()) if "\n" in value else value.strip()


def _decoded(markup: str) -> str:
    """Piece by piece, since a LaTeX parser would take an abstract's bare % for a comment."""
    if len(markup) == 1 or _STYLE.fullmatch(markup):
        return ""
    if len(markup) == 2 and not markup[1].isalpha():
        return " " if markup[1] in ",;" else markup[1]
    from pylatexenc.latex2text import LatexNodes2Text  # type: ignore[import-untyped]

    try:
        text: str = LatexNodes2Text().latex_to_text(markup.rstrip())
    except Exception:  # a macro without its arguments fails in many ways
        return " "
    letter = text.isalpha() and text < "\u0370"  # \ss and \o sit inside words; \alpha does not
    return ("" if "%s" in text else text) + " " * (markup.endswith(" ") and not letter)
