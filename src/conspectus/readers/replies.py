"""The records in a JSON value: a list, a search engine's reply, or a catalogue's."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from conspectus.readers import names
from conspectus.readers.columns import Columns
from conspectus.readers.grids import distinct, records_in
from conspectus.readers.names import Names
from conspectus.readers.streams import Source, Table
from conspectus.readers.values import Record, dig, first_of, text_of

# Where each keeps its results. Other lists, such as facets, may well be longer.
_HOMES = ("response.docs", "hits.hits", "results", "documents", "message.items", "items", "data")
_OPENALEX = Columns(("title", "display_name"), ("abstract",), ("id",), ("doi", "id"), ("terms",))
_CSL = Columns(("title",), ("abstract",), ("id",), ("URL",), ("keyword",))
_SEARXNG = Columns(("title",), ("content",), (), ("url",), ("tags",))
_GROUP_PATHS = ("groups.doclist.docs", "doclist.docs")
_SEARCH_DEPTH = 4
_TELLING = 50  # records, enough to know a catalogue by


def table_in(value: Any, source: Source) -> Table:
    """The table that a whole file or reply holds."""
    if isinstance(value, list):
        if value and all(isinstance(row, list) for row in value):
            return Table(records_in(value, source.name))
        return table_of(value)
    if not isinstance(value, dict):
        raise source.malformed("holds a single value, not documents", "Give a list of objects")
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        header = distinct(map(text_of, value["columns"]))  # as pandas splits a frame
        if all(isinstance(row, list) and len(row) == len(header) for row in value["data"]):
            return Table([dict(zip(header, row, strict=True)) for row in value["data"]])
    items = _items_in(value)
    if items is None:
        if cause := complaint_in(value):
            raise source.malformed(f"is an error reply: {cause}", "Run the search again")
        items = [value] if value else []
    query = dig(value, "query") or dig(value, "responseHeader.params.q")
    query = query if isinstance(query, str) and ":" not in query else None
    return table_of(items)._replace(query=query)


def complaint_in(reply: Any) -> str:
    """What an error reply says."""
    places = ("error.msg", "error.root_cause.0.reason", "error.reason", "error.message", "error")
    return next(filter(None, (text_of(dig(reply, place)) for place in places)), "")[:300]


def table_of(items: Iterable[Any], first: Iterable[Any] | None = None) -> Table:
    """Records from objects or strings, with plain fields for those that a catalogue encodes.

    The catalogue is known by the `first` items of the file, if these are not they.
    """
    records = (item if type(item) is dict else {"text": item} for item in items)
    head = list(islice(records, _TELLING))
    rest = chain(head, records)
    if first is not None:
        head = [item for item in islice(first, _TELLING) if type(item) is dict]
    keys: set[str] = set().union(*head)
    texts = set(Names(keys).among(names.TEXT))
    if "_id" in keys and keys & {"_source", "_index"}:
        return Table(map(_elasticsearch, rest))
    if texts <= {"abstract"}:
        ids = (str(record.get("id")) for record in head)
        if "abstract_inverted_index" in keys or any("openalex.org/W" in id for id in ids):
            return Table(map(_openalex, rest), _OPENALEX)
        if keys >= {"type", "title"} and keys & {"issued", "container-title", "citation-key"}:
            return Table(map(_csl, rest), _CSL)
    if keys >= {"url", "title"} and keys & {"engine", "engines"} and texts <= {"content"}:
        return Table(rest, _SEARXNG)
    if keys >= {"key", "version", "data"} and not texts:  # Zotero's API
        return Table(_lifted(record, "data") for record in rest)
    if keys >= {"key", "fields"} and not texts:  # Jira's
        return Table(_lifted(record, "fields") for record in rest)
    return Table(rest)


def _items_in(value: Record) -> list[Any] | None:
    found = Names(name for name, item in value.items() if isinstance(item, str))
    titled = found.among(names.TITLE) or found.among(names.HEADING)
    for home in _HOMES:
        items = dig(value, home)
        if isinstance(items, list) and (_are_objects(items) or not (titled or _is_text(found))):
            return items
    if isinstance(groups := value.get("grouped"), dict):  # Solr's, by field
        lists = [dig(groups, f"{field}.{path}") for field in groups for path in _GROUP_PATHS]
        return list(_flattened([items for items in lists if items]))
    if _is_text(found) or (titled and not any(map(_has_documents, _lists(value)))):
        return None
    cells = list(value.values())
    if cells and all(isinstance(cell, dict) for cell in cells) and (rows := _keyed(value)):
        return rows
    if _are_columns(value):
        return [dict(zip(value, row, strict=True)) for row in zip(*cells, strict=True)]
    if lists := list(_lists(value)):
        return max(lists, key=lambda items: (_has_documents(items), len(items)))
    if len(cells) > 2 and all(isinstance(cell, str) and " " in cell for cell in cells):
        return [{"id": key, "text": text} for key, text in value.items()]
    return None


def _flattened(items: list[Any]) -> Iterator[Any]:
    for item in items:
        yield from _flattened(item) if isinstance(item, list) else [item]


def _is_text(found: Names) -> bool:
    return bool(found.among(names.TEXT))


def _are_objects(items: list[Any]) -> bool:
    return bool(items) and isinstance(items[0], dict)


def _has_documents(items: list[Any]) -> bool:
    found = Names(items[0] if _are_objects(items) else ())
    return bool(found.among(names.TITLE) or found.among(names.HEADING)) or _is_text(found)


def _are_columns(value: Record) -> bool:
    cells = list(value.values())
    return (
        bool(cells)
        and all(isinstance(cell, list) and not _are_objects(cell) for cell in cells)
        and len(set(map(len, cells))) == 1
    )


def _lists(value: Record, depth: int = _SEARCH_DEPTH) -> Iterator[list[Any]]:
    for item in value.values():
        if isinstance(item, list) and item and isinstance(item[0], dict | str):
            yield item
        elif isinstance(item, dict) and depth:
            yield from _lists(item, depth - 1)


def _keyed(value: Record) -> list[Record] | None:
    """The records of {id: {column: cell}}, or of pandas' default, {column: {index: cell}}."""
    first = next(iter(value.values()))
    if _has_documents([first]):
        return [record if "id" in record else {"id": key} | record for key, record in value.items()]
    same = all(cells.keys() == first.keys() for cells in value.values())
    if same and (_has_documents([value]) or all(map(str.isdecimal, first))):
        return [{name: cells[index] for name, cells in value.items()} for index in first]
    return None


def _lifted(record: Record, name: str) -> Record:
    inner = record.get(name)
    if not isinstance(inner, dict):
        return record
    return {key: cell for key, cell in record.items() if key != name} | inner


def _elasticsearch(hit: Record) -> Record:
    content = hit.get("_source") or hit.get("fields")
    rest = {key: hit[key] for key in ("_index", "_score", "highlight") if key in hit}
    return {"_id": hit.get("_id")} | (content if isinstance(content, dict) else {}) | rest


def _openalex(work: Record) -> Record:
    if isinstance(index := work.pop("abstract_inverted_index", None), dict):
        places = {
            place: word
            for word, where in index.items()
            for place in (where if isinstance(where, list) else ())
            if isinstance(place, int)
        }
        work["abstract"] = " ".join(map(places.__getitem__, sorted(places)))
    work.setdefault("abstract", "")
    work.setdefault("year", work.get("publication_year"))
    paths = ("keywords.display_name", "keywords.keyword", "mesh.descriptor_name")
    terms = [text_of(term) for path in paths for term in _flattened([dig(work, path) or []])]
    work["terms"] = list(dict.fromkeys(terms))
    return work


def _csl(item: Record) -> Record:
    issued = item.get("issued")
    year = first_of(dig(issued, "date-parts.0")) or names.year_in(text_of(issued))
    if year:
        item.setdefault("year", year)
    if "DOI" in item:
        item.setdefault("doi", item["DOI"])
    return item
