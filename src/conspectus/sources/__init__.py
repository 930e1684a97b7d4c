"""Documents from search engines."""

from conspectus.documents import Document
from conspectus.errors import ConspectusError
from conspectus.readers.building import build, set_ids
from conspectus.readers.columns import Choice
from conspectus.readers.files import Texts, keeps_ids, sampled
from conspectus.readers.replies import table_of
from conspectus.readers.values import Record

__all__ = ["MOST_RESULTS", "fetch"]

MOST_RESULTS = 10_000  # as far as Elasticsearch pages by default


def fetch(
    url: str,
    query: str | None,
    *,
    limit: int = 100,
    title: str | None = None,
    text: Texts = None,
    id: str | None = None,
    timeout: float = 30.0,
) -> list[Document]:
    """The best results of Solr, Elasticsearch, OpenSearch or SearXNG, in rank order.

    The query is plain words, never the engine's syntax; a blank one matches everything.
    `timeout` is in seconds, for each page of results.
    """
    import httpx2

    from conspectus.sources.connection import Connection
    from conspectus.sources.engines import Search, pages

    _check(query, limit, timeout)
    choice = Choice.of(title, text, id)
    results: dict[str, Record] = {}
    with httpx2.Client() as client:
        connection = Connection(url, timeout, client)
        for page in pages(Search(connection, " ".join((query or "").split()), limit, choice)):
            before = len(results)
            for position, result in enumerate(page):  # pages overlap when rankings shift
                results.setdefault(_identity(result) or f"{before + position}", result)
            if len(results) >= limit or len(results) == before:
                break
    table = table_of(list(results.values())[:limit])
    columns, records = sampled(table, connection.name, choice)
    documents = build(list(records), columns) if columns else []
    if not keeps_ids([document.id for document in documents], connection.name, choice):
        set_ids(documents, [None] * len(documents))
    return documents


def _identity(result: Record) -> str | None:
    keys = ("_index", "_id", "id") if result.keys() & {"_id", "id"} else ("url",)
    parts = [result.get(key) for key in keys]
    return repr(parts) if any(parts) else None


def _check(query: object, limit: object, timeout: object) -> None:
    if not isinstance(query, str | None):
        problem = f"query cannot be {query!r:.60}. Give a string."
    elif type(limit) is not int or not 1 <= limit <= MOST_RESULTS:
        problem = f"limit cannot be {limit!r:.60}. Give a whole number from 1 to {MOST_RESULTS:,}."
    elif not isinstance(timeout, int | float) or not 0 < timeout <= 86_400:
        problem = f"timeout cannot be {timeout!r:.60}. Give seconds, above 0 and up to a day."
    else:
        return
    raise ConspectusError("bad_option", problem)
