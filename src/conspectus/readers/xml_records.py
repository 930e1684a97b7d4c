"""XML: PubMed, Atom, RSS, Carrot2, Solr, EndNote, and any other list of like elements."""

from collections import Counter
from collections.abc import Iterator

from conspectus.readers import names
from conspectus.readers.catalogues import with_plain_fields
from conspectus.readers.columns import Choice, Columns
from conspectus.readers.safe_xml import Element, elements, local, root_of, text_in
from conspectus.readers.streams import Source, Table
from conspectus.readers.tagged import PUBMED_URL
from conspectus.readers.values import Record, dig

_PUBMED = Columns(("title",), ("abstract",), ("pmid",), ("url",), ("keywords", "mesh"))
_ATOM = Columns(("title",), ("content", "summary"), ("id",), ("url",))
_RSS = Columns(("title",), ("encoded", "description"), ("guid",), ("link",))
_ENDNOTE = Columns(
    ("titles.title",), ("abstract",), (), ("urls.related-urls.url",), ("keywords.keyword",)
)
_MARKUP = frozenset(
    {"b", "i", "u", "em", "strong", "sub", "sup", "p", "br", "div", "span", "style"}
)


def parse(source: Source, choice: Choice) -> Table:
    if b"<Pubmed" in source.head().replace(b"\0", b"")[:4096]:
        return Table(_pubmed(source), _PUBMED)
    root = root_of(source.whole(), source)
    match local(root.tag):
        case "searchresult":
            documents = (_record(item, attributes=False) for item in root.iter("{*}document"))
            return Table(documents, query=text_in(root.find("{*}query")) or None)
        case "feed":
            return Table(map(_atom, root.iterfind("{*}entry")), _ATOM)
        case "rss":
            items = map(_record, root.iter("item"))
            return Table((with_plain_fields(item, ("pubDate", "date"), ()) for item in items), _RSS)
        case "response" | "add" if root.find(".//doc") is not None:
            return Table(map(_solr, root.iter("doc")))
        case "xml" if root.find("records/record/titles") is not None:
            return Table(map(_endnote, root.iterfind("records/record")), _ENDNOTE)
    return Table(map(_record, _repeated(root)))


def _pubmed(source: Source) -> Iterator[Record]:
    with source.open() as stream:
        for article in elements(stream, source, ("PubmedArticle", "PubmedBookArticle")):
            yield _article(article)


def _article(whole: Element) -> Record:
    citation = whole[0] if len(whole) else whole
    article = citation.find("Article")
    article = citation if article is None else article  # a book has no such level

    def first(*paths: str, within: Element = article) -> str:
        return next(filter(None, (text_in(within.find(path)) for path in paths)), "")

    def each(path: str) -> list[str]:
        return list(map(text_in, citation.iterfind(path)))

    sections = article.findall("Abstract/AbstractText") or citation.findall("OtherAbstract/*")
    date = article.find("Journal/JournalIssue/PubDate")
    pmid = first("PMID", within=citation)
    return {
        "pmid": pmid,
        "title": first("ArticleTitle", "VernacularTitle", "Book/BookTitle"),
        "abstract": "\n\n".join(filter(None, map(text_in, sections))),
        "authors": [
            " ".join(text_in(part) for part in author if part.tag.endswith("Name"))
            for author in article.iterfind("AuthorList/Author")
        ],
        "journal": first("Journal/Title", "Book/BookTitle"),
        "year": names.year_in(text_in(date)[:4])
        or names.year_in(first("Journal//MedlineDate", "Book/PubDate/Year"))
        or "",
        "doi": first("*/ArticleIdList/ArticleId[@IdType='doi']", within=whole)
        or first("ELocationID[@EIdType='doi']"),
        "language": first("Language"),
        "types": list(map(text_in, article.iterfind("PublicationTypeList/PublicationType"))),
        "keywords": each("KeywordList/Keyword"),
        "mesh": each("MeshHeadingList/MeshHeading/DescriptorName"),
        "url": PUBMED_URL.format(pmid) if pmid else "",
    }


def _atom(entry: Element) -> Record:
    record = _record(entry)
    links = [link for link in entry.iterfind("{*}link") if link.get("rel") in (None, "alternate")]
    record["url"] = links[0].get("href") if links else ""
    if isinstance(title := record.get("title"), str):
        record["title"] = " ".join(title.split())
    return with_plain_fields(record, ("published", "updated"), ())


def _solr(doc: Element) -> Record:
    record: Record = {}
    for field in doc:
        if name := field.get("name"):
            _put(record, name, list(map(text_in, field)) if field.tag == "arr" else text_in(field))
    return record


def _endnote(element: Element) -> Record:
    record = _record(element)
    record["year"] = dig(record, "dates.year") or ""
    return with_plain_fields(record, (), ("electronic-resource-num",))


def _repeated(root: Element) -> list[Element]:
    """The shallowest elements that repeat or, failing that, the one that has a title or text."""
    level = [root]
    while level:
        children = [child for parent in level for child in parent]
        if any(names.is_wording(local(child.tag)) and not len(child) for child in children):
            once = Counter(child.tag for child in children).most_common(1)[0][1] <= len(level)
            if once:
                return level
        counts = Counter(child.tag for child in children)
        if counts and (common := counts.most_common(1)[0])[1] > 1:
            return [child for child in children if child.tag == common[0]]
        level = children
    return [root]


def _record(element: Element, *, attributes: bool = True) -> Record:
    record: Record = {local(name): cell for name, cell in element.items()} if attributes else {}
    if _is_text(element):
        if text := text_in(element):
            record["text"] = text
        return record
    for child in element:
        if len(child) and not _is_text(child):
            value: object = _record(child)
        else:
            value = text_in(child) or (attributes and _record(child)) or ""
        _put(record, local(child.tag), value)
    return record


def _is_text(element: Element) -> bool:
    return bool((element.text or "").strip()) or all(local(c.tag) in _MARKUP for c in element)


def _put(record: Record, name: str, value: object) -> None:
    if name not in record:
        record[name] = value
    elif isinstance(record[name], list):
        record[name].append(value)
    else:
        record[name] = [record[name], value]
