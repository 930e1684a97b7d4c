"""How each search engine is asked. Each gives its results a page at a time."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import httpx2

from conspectus.errors import ConspectusError, warn
from conspectus.readers.columns import Choice, choose
from conspectus.readers.values import Record, dig, text_of
from conspectus.sources.connection import Connection

PAGE = 500  # results in one request
MOST_PAGES = 50  # of SearXNG, which decides their size itself
_SOLR_SYNTAX = re.compile(r"""[-+!(){}\[\]^"~*?:\\/&|$]|\b(?=(?:AND|OR|NOT)\b)""")
_SOLR_CORE = re.compile(r"/solr/[^/]+/?$")
_SEARXNG_COMMAND = re.compile(r"(?<!\S)[!:<]+")  # they switch engines, or redirect the browser
# The first request to an unknown engine may reach Solr, where these keep the query text.
_SOLR_TEXT = {"defType": "edismax", "uf": "-*", "expandMacros": "false", "wt": "json"}


class Search(NamedTuple):
    connection: Connection
    query: str
    limit: int
    choice: Choice


type Pages = Iterator[list[Record]]


def pages(search: Search) -> Pages:
    """Tell the engine from its URL or, failing that, from its first reply."""
    url = search.connection.url
    path = url.path.rstrip("/")
    if path.endswith("/_search"):
        return _elasticsearch(search)
    if "/solr/" in path or path.endswith("/select"):
        return _solr(search)
    probe = _searxng_url(search, 1).copy_merge_params(_SOLR_TEXT | {"rows": "0"})
    reply = search.connection.send(probe)
    value = reply.value if isinstance(reply.value, dict) else {}
    if isinstance(value.get("results"), list):
        return _searxng(search, value)
    if value.keys() & {"response", "responseHeader"}:
        return _solr(search)
    described = any(isinstance(index, dict) and "mappings" in index for index in value.values())
    if described or value.keys() & {"hits", "tagline"} or dig(value, "error.root_cause"):
        return _elasticsearch(search)
    if not search.query and reply.status < 401:
        raise ConspectusError("bad_option", f"{search.connection.name} needs a query. Give one.")
    search.connection.accepted(reply)
    raise _unknown(search)


def _unknown(search: Search) -> ConspectusError:
    return search.connection.error(
        "did not answer as Solr, Elasticsearch, OpenSearch or SearXNG does",
        "Give a URL such as http://HOST:8983/solr/NAME or http://HOST:9200/INDEX/_search",
    )


def _results(search: Search, reply: Any, path: str) -> list[Record]:
    results = dig(reply, path)
    if not isinstance(results, list) or not all(isinstance(result, dict) for result in results):
        raise _unknown(search)
    return results


def _is_last(seen: int, total: Any, results: list[Record], search: Search) -> bool:
    return not results or seen >= search.limit or (isinstance(total, int) and seen >= total)


def _warn_partial(search: Search) -> None:
    warn(f"{search.connection.name} timed out or lost a shard, so some results may be missing.")


def _solr(search: Search) -> Pages:
    connection = search.connection
    url = connection.url
    if _SOLR_CORE.search(url.path) and not url.path.endswith("/select"):
        url = url.copy_with(path=url.path.rstrip("/") + "/select")
    text = _SOLR_SYNTAX.sub(lambda syntax: "\\" + syntax[0], search.query)
    everything = url.copy_merge_params({"q": "*:*", "wt": "json"})
    url = url.copy_merge_params(_SOLR_TEXT | {"q": text}) if text else everything

    def page(url: httpx2.URL, start: int) -> httpx2.URL:
        return url.copy_merge_params({"start": start, "rows": min(PAGE, search.limit - start)})

    first = connection.send(page(url, 0))
    # A new collection's default field is empty, so search the fields that will be clustered.
    fruitless = first.status <= 400 and not dig(first.value, "response.docs")
    unaimed = text and "qf" not in url.params
    if fruitless and unaimed and (fields := _solr_fields(search, everything)):
        url = url.copy_merge_params({"qf": fields})
        first = connection.send(page(url, 0))
    reply, seen = connection.accepted(first), 0
    while True:
        results = _results(search, reply, "response.docs")
        if dig(reply, "responseHeader.partialResults"):
            _warn_partial(search)
        yield results
        seen += len(results)
        if _is_last(seen, dig(reply, "response.numFound"), results, search):
            return
        reply = connection.ask(page(url, seen))


def _solr_fields(search: Search, everything: httpx2.URL) -> str:
    reply = search.connection.ask(everything.copy_merge_params({"start": 0, "rows": 50}))
    columns = choose(
        _results(search, reply, "response.docs"), search.connection.name, search.choice
    )
    return " ".join(columns.title + columns.text + columns.keywords)


def _elasticsearch(search: Search) -> Pages:
    url = search.connection.url
    for name in ("q", "from", "size"):  # they would outrank the body
        url = url.copy_remove_param(name)
    if not (path := url.path.rstrip("/")).endswith("/_search"):
        url = url.copy_with(path=path + "/_search")
    # Unlike query_string, multi_match has no syntax. It searches the index's default fields.
    text = {"multi_match": {"query": search.query, "lenient": True}}
    query = text if search.query else {"match_all": {}}
    if search.limit > PAGE and "preference" not in url.params:  # replicas order ties differently
        url = url.copy_merge_params({"preference": "conspectus"})
    seen = 0
    while True:
        body = {"query": query, "from": seen, "size": min(PAGE, search.limit - seen)}
        reply = search.connection.ask(url, body)
        results = _results(search, reply, "hits.hits")
        if reply.get("timed_out") or dig(reply, "_shards.failed"):
            _warn_partial(search)
        yield results
        seen += len(results)
        if _is_last(
            seen, dig(reply, "hits.total.value") or dig(reply, "hits.total"), results, search
        ):
            return


def _searxng_url(search: Search, number: int) -> httpx2.URL:
    query = _SEARXNG_COMMAND.sub("", search.query)
    return search.connection.url.copy_merge_params({"q": query, "format": "json", "pageno": number})


def _searxng(search: Search, reply: Any) -> Pages:
    results = _results(search, reply, "results")
    if failed := reply.get("unresponsive_engines"):
        causes = "; ".join(" ".join(text_of(engine).split()) for engine in failed)
        if not results:
            raise search.connection.error(f"got no answer from its engines ({causes})", "Try later")
        warn(f"{search.connection.name} got no answer from some engines ({causes[:200]}).")
    for number in range(2, MOST_PAGES + 2):
        yield results
        try:
            results = _results(
                search, search.connection.ask(_searxng_url(search, number)), "results"
            )
        except ConspectusError as error:  # public instances often cut a reader off
            warn(f"Stopped after page {number - 1}: {error}")
            return
