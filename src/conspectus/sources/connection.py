"""Requests to one search engine, with its credentials, time-out and limits."""

import os
import re
import time
from base64 import b64encode
from typing import Any, NamedTuple

import httpx2

from conspectus.errors import ConspectusError
from conspectus.readers.json_text import decode
from conspectus.readers.replies import complaint_in
from conspectus.readers.streams import MB, Source

LARGEST_REPLY = 256 * MB
_MOST_REQUESTS = 6  # for one reply, with redirects, a sign-in and retries
_MOST_RETRIES = 2
_BUSY = (429, 502, 503)
_ADMIN_PAGE = re.compile(r"/(\w[\w.-]*)")  # Solr's own pages are at /solr/#/NAME/query
_VARIABLE = "CONSPECTUS_SOURCE_{}"
_SIGN_IN = (
    "Set CONSPECTUS_SOURCE_USER and CONSPECTUS_SOURCE_PASSWORD, CONSPECTUS_SOURCE_TOKEN or "
    "CONSPECTUS_SOURCE_API_KEY, and check that they allow searching"
)
_ADVICE = {
    401: _SIGN_IN,
    403: f"For SearXNG, add json to search.formats in its settings.yml. Otherwise: {_SIGN_IN}",
    404: "Check the URL, and the name of the collection or index in it",
    429: "It is limiting requests, so wait and try again",
}


class Reply(NamedTuple):
    status: int
    value: Any  # None, if it is not JSON


class Connection:
    """Credentials go only to this URL's origin, and into no message."""

    def __init__(self, url: str, timeout: float, client: httpx2.Client) -> None:
        given = _parsed(url)
        self.url = given.copy_with(username=None, password=None, fragment=None)
        self.name = str(self.url.copy_with(query=None))  # keys are often passed as parameters
        self._timeout, self._client = timeout, client
        self._secrets = [
            value for name, value in given.params.multi_items() if _sounds_secret(name)
        ]
        self._authorization, self._signed_in = self._credentials(given)

    def ask(self, url: httpx2.URL, body: Any = None) -> Any:
        """The JSON reply to a GET or, with a body, a POST."""
        return self.accepted(self.send(url, body))

    def accepted(self, reply: Reply) -> Any:
        complaint = complaint_in(reply.value)
        if reply.status >= 400 or complaint:
            cause = f"answered {reply.status}" + (f": {complaint}" if complaint else "")
            raise self.error(cause, _ADVICE.get(reply.status, "Check the URL and its server's log"))
        if not isinstance(reply.value, dict):
            raise self.error("did not answer with JSON", "Give the URL of its search API")
        return reply.value

    def error(self, cause: str, fix: str) -> ConspectusError:
        for secret in sorted(filter(None, self._secrets), key=len, reverse=True):
            cause = cause.replace(secret, "***")
        return ConspectusError("remote_error", f"{self.name} {cause[:400].rstrip('.')}. {fix}.")

    def send(self, url: httpx2.URL, body: Any = None) -> Reply:
        deadline, retries = time.monotonic() + self._timeout, 0
        for _ in range(_MOST_REQUESTS):
            response, data = self._exchange(url, body, deadline)
            status, pause = response.status_code, response.headers.get("retry-after", "")
            wait = int(pause) if pause.isdecimal() else 0.25 * 4**retries
            if response.next_request is not None:
                url = self._redirected(url, response.next_request.url)
            elif status == 401 and self._authorization and not self._signed_in:
                self._signed_in = True
            elif status in _BUSY and retries < _MOST_RETRIES and time.monotonic() + wait < deadline:
                retries += 1
                time.sleep(wait)
            else:
                return Reply(status, self._decoded(data))
        raise self.error("redirects too many times", "Give the URL of its search API")

    def _exchange(
        self, url: httpx2.URL, body: Any, deadline: float
    ) -> tuple[httpx2.Response, bytes]:
        headers = {"Accept": "application/json"}
        if self._signed_in:
            headers["Authorization"] = self._authorization
        late = self.error(f"did not answer within {self._timeout:g} s", "Try a longer time-out")
        left = max(0.001, deadline - time.monotonic())
        method, data = "GET" if body is None else "POST", bytearray()
        try:
            with self._client.stream(
                method, url, json=body, headers=headers, timeout=left
            ) as reply:
                for part in reply.iter_bytes():
                    data += part
                    if time.monotonic() > deadline:
                        raise late
                    if len(data) > LARGEST_REPLY:
                        raise ConspectusError(
                            "too_large",
                            f"{self.name} sent over {LARGEST_REPLY // MB} MB in one reply. "
                            "Ask for fewer results, or fewer fields.",
                        )
        except httpx2.TimeoutException:
            raise late from None
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            fix = "Check the URL, and that the server is running"
            raise self.error(f"cannot be reached: {error}", fix) from None
        return reply, bytes(data)

    def _redirected(self, url: httpx2.URL, target: httpx2.URL) -> httpx2.URL:
        """Where to repeat the request as it was: a POST turned into a GET would lose the query."""
        upgrade = (target.scheme, target.host, target.port, url.port) == (
            "https",
            url.host,
            None,
            None,
        )
        if target.origin != url.origin and not upgrade:
            place = target.copy_with(username=None, password=None, query=None, fragment=None)
            raise self.error(f"redirects to another site, {place}", "Give that URL if you trust it")
        return target if target.query else target.copy_with(query=url.query or None)

    def _decoded(self, data: bytes) -> Any:
        try:
            return next(iter(decode(data, Source(self.name))), None)
        except ConspectusError:
            return None

    def _credentials(self, url: httpx2.URL) -> tuple[str, bool]:
        """The Authorization header, and whether to send it before the server asks."""
        user, password, token, key, host = (
            os.environ.get(_VARIABLE.format(name), "")
            for name in ("USER", "PASSWORD", "TOKEN", "API_KEY", "HOST")
        )
        if url.username:
            user, password, token, key, host = url.username, url.password, "", "", url.host
        if host and host.lower() not in (url.host, url.netloc.decode()):
            return "", False
        if token := token.strip() or key.strip():
            if not (token.isascii() and token.isprintable()):
                raise ConspectusError(
                    "bad_option",
                    "The source's token or API key has stray characters. Set it again.",
                )
            scheme = "ApiKey" if token == key.strip() else "Bearer"
        elif user:
            scheme, token = "Basic", b64encode(os.fsencode(f"{user}:{password}")).decode()
        else:
            return "", False
        self._secrets += [token, password]
        return f"{scheme} {token}", bool(host)


def _sounds_secret(name: str) -> bool:
    return any(word in name.lower() for word in ("key", "token", "secret", "pass", "auth", "sig"))


def _parsed(url: str) -> httpx2.URL:
    try:
        parsed = httpx2.URL(url)
    except httpx2.InvalidURL, TypeError, ValueError:
        parsed = httpx2.URL()
    if parsed.scheme not in ("http", "https") or not parsed.host:
        raise ConspectusError(
            "bad_option",
            "The source is not a web address. Give one such as http://localhost:8983/solr/papers.",
        )
    if parsed.path.endswith("/solr/") and (core := _ADMIN_PAGE.match(parsed.fragment)):
        return parsed.copy_with(path=parsed.path + core[1])
    return parsed
