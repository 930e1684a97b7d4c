"""Requests to a MediaWiki site: finding its API, batches, continuation and back-off."""

import html
import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple, Self
from urllib.parse import quote, urljoin, urlsplit

import httpx2
import msgspec

from conspectus import __version__
from conspectus.errors import ConspectusError, warn

MOST_TITLES = 50  # in a request
_LONGEST_TITLES = 6000  # encoded; servers refuse request lines over about 8,000 bytes
_MOST_REPLIES = 200  # to one query
_LARGEST_REPLY = 32 << 20
_TIMEOUT = 30  # seconds
_MOST_RETRIES = 3
_SHORTEST_WAIT, _LONGEST_WAIT = 5, 120  # seconds; the first is what MediaWiki asks of its clients
_BUSY_STATUSES, _BUSY_CODES = (429, 502, 503, 504), ("maxlag", "ratelimited")
_ALWAYS = {"action": "query", "format": "json", "formatversion": "2", "maxlag": "5"}
_API_LINK = re.compile(r'<link rel="EditURI"[^<>]*? href="([^"?]*api\.php)')
_CONTACT = "Set CONSPECTUS_CONTACT to your email address, which some wikis require"

type Json = dict[str, Any]


class _Reply(NamedTuple):
    response: httpx2.Response
    body: bytes
    value: Json  # empty unless the body is a JSON object


class Answer(NamedTuple):
    """All the replies to one query, merged."""

    pages: dict[str, Json]  # by title
    moves: dict[str, Json]  # by the title that was normalised or redirected
    members: list[Json]


class Client:
    """One request at a time, over one connection."""

    def __init__(self, name: str) -> None:
        self._name = name
        agent = f"Conspectus/{__version__}"
        if contact := os.environ.get("CONSPECTUS_CONTACT", "").strip():
            agent += f" ({quote(contact, safe='@:/+;, ')})"
        self._client = httpx2.Client(
            headers={"User-Agent": agent}, timeout=_TIMEOUT, follow_redirects=True
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def find_api(self, url: str) -> Json:
        """The address of the API behind any of a wiki's URLs, and its number of articles."""
        about = _ALWAYS | {"meta": "siteinfo", "siprop": "statistics"}
        refusal = None
        for candidate in self._candidates(url):
            reply = self._get(candidate, about)
            if reply.value.keys() & {"query", "batchcomplete", "error"}:
                statistics = self._accepted(reply).get("query", {}).get("statistics", {})
                api = str(reply.response.url.copy_with(query=None))
                return {"api": api, "articles": int(statistics.get("articles", 0))}
            if reply.response.status_code in (401, 403):
                refusal = reply
        if refusal:
            self._accepted(refusal)
        raise self._error(
            "is not a MediaWiki site, or hides its API", "Give the URL of its api.php"
        )

    def _candidates(self, url: str) -> Iterator[str]:
        path = urlsplit(url).path
        if script := re.match(r"(.*/)(?:api|index)\.php(?:/|$)", path):
            yield urljoin(url, f"{script[1]}api.php")
            return
        page = self._get(url, None)
        if link := _API_LINK.search(page.body.decode("latin-1")):
            # Only its path: a page must not send the user's terms to another site.
            yield urljoin(str(page.response.url), urlsplit(html.unescape(link[1])).path)
        root = path.partition("/wiki/")[0].rstrip("/")
        for folder in dict.fromkeys([f"{root}/w", root, "/w", ""]):
            yield urljoin(url, f"{folder}/api.php")

    def query(self, api: str, parameters: dict[str, str], most: int | None = None) -> Answer:
        """Follow the continuations to the end, or else through at `most` so many replies."""
        answer = Answer({}, {}, [])
        onward: Json = {"continue": ""}
        tokens: list[Json] = []
        answered = False
        while onward and len(tokens) != most:
            if onward in tokens or len(tokens) > _MOST_REPLIES:
                raise self._error("never finishes its answer", "Try again later")
            tokens.append(onward)
            value = self._accepted(self._get(api, _ALWAYS | parameters | onward))
            answered |= "query" in value
            try:
                _merge(answer, value.get("query") or {})
                onward = dict(value.get("continue", {}))
            except (AttributeError, KeyError, TypeError, ValueError) as error:
                raise self._error("sent an answer of the wrong shape", "Check the URL") from error
        if not answered:
            raise self._error("sent an empty answer", "Try again later")
        return answer

    def _accepted(self, reply: _Reply) -> Json:
        status = reply.response.status_code
        if error := reply.value.get("error"):
            cause = error.get("info") or error.get("code") if isinstance(error, dict) else error
            raise self._error(f"refused: {cause!s:.200}", "It must be readable without a login")
        if status >= 400:
            fix = _CONTACT if status == 403 else "Check the URL, or try again later"
            raise self._error(f"answered {status}", fix)
        if not reply.value:
            raise self._error("did not answer with JSON", "Give the URL of its api.php")
        if re.search(r"Unrecognized value.*prop\W.*redirects", str(reply.value.get("warnings"))):
            warn(f"{self._name} is older than MediaWiki 1.24, so it cannot list synonyms.")
        return reply.value

    def _get(self, url: str, parameters: Json | None) -> _Reply:
        for retry in range(_MOST_RETRIES + 1):
            reply = self._exchange(url, parameters)
            error = reply.value.get("error")
            lagging = isinstance(error, dict) and error.get("code") in _BUSY_CODES
            if not lagging and reply.response.status_code not in _BUSY_STATUSES:
                return reply
            asked = reply.response.headers.get("retry-after", "")
            wait = max(_SHORTEST_WAIT * 2**retry, int(asked) if asked.isdecimal() else 0)
            if wait > _LONGEST_WAIT or retry == _MOST_RETRIES:
                break
            time.sleep(wait)
        raise self._error("is too busy to answer", "Try again later; its answers so far are kept")

    def _exchange(self, url: str, parameters: Json | None) -> _Reply:
        body, deadline = bytearray(), time.monotonic() + 2 * _TIMEOUT
        try:
            with self._client.stream("GET", url, params=parameters) as response:
                for part in response.iter_bytes():
                    body += part
                    if len(body) > _LARGEST_REPLY or time.monotonic() > deadline:
                        raise self._error("sends a reply without end", "Check the URL")
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            cause = f"cannot be reached: {str(error) or type(error).__name__}"
            raise self._error(cause, "Check the URL and the network") from error
        value: Json = {}
        with suppress(msgspec.MsgspecError, UnicodeError, RecursionError):
            value = msgspec.json.decode(body.removeprefix(b"\xef\xbb\xbf"), type=dict)
        return _Reply(response, bytes(body), value)

    def _error(self, cause: str, fix: str) -> ConspectusError:
        return ConspectusError("remote_error", f"{self._name} {cause.rstrip('.')}. {fix}.")


def _merge(answer: Answer, query: Json) -> None:
    pages = query.get("pages", [])
    for page in pages.values() if isinstance(pages, dict) else pages:  # a mapping before 1.25
        merged = answer.pages.setdefault(page["title"], {"redirects": [], "categories": []})
        lists = {name: merged[name] + page.get(name, []) for name in ("redirects", "categories")}
        merged |= page | lists
    for kind in ("normalized", "converted", "redirects"):
        answer.moves.update({move["from"]: move for move in query.get(kind, [])})
    answer.members.extend(query.get("categorymembers", []))


def batches(titles: Iterable[str]) -> Iterator[list[str]]:
    """The titles in groups that one request can hold."""
    batch: list[str] = []
    length = 0
    for title in titles:
        size = len(quote(f"{title}|", safe=""))
        if len(batch) == MOST_TITLES or length + size > _LONGEST_TITLES:
            yield batch
            batch, length = [], 0
        batch.append(title)
        length += size
    if batch:
        yield batch
