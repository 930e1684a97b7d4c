"""Text files, and the record that stands for a whole file."""

import os
import re

from conspectus.readers.columns import Choice, Columns
from conspectus.readers.streams import Source, Table

_WHOLE = Columns(("title",), ("text",), ("path",), ("url",), ("keywords",))
_BLANK_LINES = re.compile(r"\n\s*\n")
_SHORT_PARAGRAPH = 6  # lines
_WRAPPED = 0.3  # of a wrapped text's lines, at least, carry on a sentence


def parse(source: Source, choice: Choice) -> Table:
    """Among other files it is one document. Alone, each line or paragraph is."""
    text = source.whole_text().strip()
    if not source.alone:
        return whole_file(source, "", text)
    paragraphs = [block.split("\n") for block in _BLANK_LINES.split(text)]
    if _are_documents(paragraphs):
        texts = ["\n".join(map(str.strip, lines)) for lines in paragraphs]
    else:
        texts = [line.strip() for lines in paragraphs for line in lines]
    return Table([{"text": text} for text in texts if text])


def _are_documents(paragraphs: list[list[str]]) -> bool:
    """Whether blank lines divide the documents, and are not just strays in a list."""
    later = [line.lstrip() for lines in paragraphs for line in lines[1:]]
    if len(paragraphs) < 2 or not later:
        return False
    capitals = sum(lines[0].lstrip()[:1].isupper() for lines in paragraphs)
    carried = sum(line[:1].islower() for line in later)
    if carried >= _WRAPPED * len(later) and capitals * 2 > len(paragraphs):
        return True
    regular = len({len(lines) for lines in paragraphs}) == 1
    return regular and len(paragraphs) > 2 and len(paragraphs[0]) <= _SHORT_PARAGRAPH


def whole_file(source: Source, title: str, text: str, **more: object) -> Table:
    """One document, whose id is its path and whose title, if it has none, is its name."""
    path = source.name.replace(os.sep, "/")
    folder, _, name = path.rpartition("/")
    if not title.strip():
        title = re.sub(r"(?:\.[A-Za-z][A-Za-z\d]{0,7})+$", "", name).replace("_", " ")
    record = {
        "path": path,
        "folder": folder,
        "title": " ".join(title.split()),
        "text": text.strip(),
    }
    return Table([record | {name: cell for name, cell in more.items() if cell}], _WHOLE)
