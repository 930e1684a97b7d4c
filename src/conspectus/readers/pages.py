"""HTML and Markdown."""

import re

from conspectus.errors import ConspectusError
from conspectus.readers.columns import Choice
from conspectus.readers.grids import records_in
from conspectus.readers.plain import whole_file
from conspectus.readers.streams import Source, Table

DEEPEST_PAGE = 5000  # open elements; parsing takes time in proportion to depth × length
_NEED_NO_END = (
    "area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr|"
    "path|rect|circle|line|polygon|use|stop|p|li|dd|dt|td|th|tr|option|a"
)
_NESTING_TAG = re.compile(rf"<(/?)(?!(?:{_NEED_NO_END})\b)[a-z]", re.IGNORECASE)
_UNSEEN = ["script", "style", "noscript", "template", "svg", "nav", "footer", "select", "button"]
_BLOCKS = "p,div,li,td,th,h1,h2,h3,h4,h5,h6,br,pre,blockquote,dt,dd,section,figcaption,header"
_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(.{0,10000}?)\n\1 *(?:\n|$)", re.DOTALL)
_HEADING = re.compile(r"\s*+(?:#[ \t\xa0]++(.+)|(.++)\n=++ *$)", re.MULTILINE)
_LINK = re.compile(r"!?\[([^\][\n]{0,500})\](?:\([^()\n]{0,2000}\)|\[\w{0,50}\])")
_MARKS = re.compile(
    r"^ {0,3}(?:```.*|~~~.*|\[[^\]\n]{1,100}\]: .*|[-=|: ]{3,}$|#{1,6} |> ?|[-*+] )"
    r"|\*{1,3}(?=\w)|(?<=[\w.,!?:)])\*{1,3}|`+|\b__?(?=[^\W_])|(?<=[^\W_])__?\b",
    re.MULTILINE,
)


def parse_html(source: Source, choice: Choice) -> Table:
    from selectolax.lexbor import LexborHTMLParser

    markup = source.whole_text()
    _check_depth(markup, source)
    page = LexborHTMLParser(markup)
    if source.suffix in ("xls", "csv"):  # many systems' "export to Excel" is a web page
        tables = [table.css("tr") for table in page.css("table") if len(table.css("table")) < 2]
        if not tables:
            raise source.malformed("is a web page, not a table", "Sign in, and export it again")
        rows = max(tables, key=len)
        cells = [[cell.text().strip() for cell in row.css("td,th")] for row in rows]
        return Table(records_in(cells, source.name))

    def attribute(selector: str, name: str) -> str | None:
        return node.attributes.get(name) if (node := page.css_first(selector)) else None

    heading = page.css_first("head title") or page.css_first("h1")
    title = heading.text() if heading else ""
    url = attribute("link[rel=canonical]", "href")
    keywords = attribute("meta[name=keywords]", "content")
    page.strip_tags(_UNSEEN, recursive=True)
    for block in page.css(_BLOCKS):
        block.insert_before("\0\0")
        block.insert_after("\0\0")
    main = page.css_first("main") or page.body
    blocks = (" ".join(block.split()) for block in (main.text() if main else "").split("\0"))
    return whole_file(source, title, "\n\n".join(filter(None, blocks)), url=url, keywords=keywords)


def _check_depth(markup: str, source: Source) -> None:
    depth = 0
    for closing in _NESTING_TAG.findall(markup):
        depth = max(0, depth - 1) if closing else depth + 1
        if depth > DEEPEST_PAGE:
            raise ConspectusError(
                "too_large", f"{source.name} is nested over {DEEPEST_PAGE:,} deep. Save it as text."
            )


def parse_markdown(source: Source, choice: Choice) -> Table:
    text = source.whole_text().strip()
    about: dict[str, str] = {}
    if front := _FRONT_MATTER.match(text):
        text = text[front.end() :]
        lines = re.sub(r"\n *- ", "; ", front[2])  # a list, one item to a line
        pairs = re.findall(r"^(\w+) *[:=](.*)", lines, re.MULTILINE)
        about = {name.lower(): value.strip(" ;'\"") for name, value in pairs}
    title = about.pop("title", "")
    if not title and (heading := _HEADING.match(text)):
        title, text = _unmarked(heading[1] or heading[2]), text[heading.end() :]
    about["keywords"] = about.get("keywords") or about.pop("tags", "")
    return whole_file(source, title, _unmarked(text), **_free(about))


def _free(about: dict[str, str]) -> dict[str, str]:
    taken = ("source", "path", "folder", "text")
    return {name: value for name, value in about.items() if name not in taken}


def _unmarked(text: str) -> str:
    return _MARKS.sub("", _LINK.sub(r"\1", text))
