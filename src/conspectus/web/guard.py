"""The checks that every request passes before any of its body is read."""

import hmac
from collections.abc import Collection
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from conspectus.errors import ConspectusError
from conspectus.web import carrot2, limits
from conspectus.web.refusals import refusal

_BODY_LIMITS = {
    "/api/cluster": limits.REQUEST_BODY,
    "/api/documents": limits.JOB_BODY,
    "/api/overviews": limits.JOB_BODY,
    "/api/uploads": limits.JOB_BODY,
}
_HEADERS = [(b"x-content-type-options", b"nosniff"), (b"referrer-policy", b"no-referrer")]


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host.lower() == "localhost"


class Guard:
    def __init__(
        self, app: ASGIApp, *, token: str | None, hosts: Collection[str], stateless: bool
    ) -> None:
        self._app = app
        self._token = token
        self._hosts = {host.lower() for host in hosts}
        # A site that points its own name at this address has no token, and finds no state.
        self._any_host = stateless or token is not None
        self._in_flight = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers, path = Headers(scope=scope), scope["path"]
        service = path.startswith("/service/")
        limit = limits.REQUEST_BODY if service else _BODY_LIMITS.get(path, limits.SMALL_BODY)
        size = limit if "transfer-encoding" in headers else int(headers.get("content-length", 0))
        status = None
        try:
            self._check_host(headers)
            if path.startswith("/api/"):
                self._check_origin(headers)
            private = path.startswith("/api/") or (service and scope["method"] != "OPTIONS")
            if private and not self._has_token(headers):
                status = 401
                raise ConspectusError(
                    "forbidden", "This server needs its token. Send Authorization: Bearer TOKEN."
                )
            if size > limit:
                raise ConspectusError("too_large", _too_large(limit))
            if size and self._in_flight + size > limits.BODIES_IN_FLIGHT:
                raise ConspectusError("busy", "The server is receiving too much. Try again soon.")
        except ConspectusError as error:
            reply = (carrot2.refusal if service else refusal)(error, status)
            return await reply(scope, receive, send)

        self._in_flight += size
        try:
            await self._app(scope, _counted(receive, limit), _with_headers(send))
        finally:
            self._in_flight -= size

    def _check_host(self, headers: Headers) -> None:
        host = _host_name(f"//{headers.get('host', '')}")
        if not (self._any_host or is_loopback(host) or host in self._hosts):
            raise ConspectusError(
                "forbidden", "The server does not answer to this name. Start it with --allow-host."
            )

    def _check_origin(self, headers: Headers) -> None:
        """Browsers say where a request comes from; other programs say nothing."""
        origin = headers.get("origin")
        foreign = headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
        if origin is not None and origin.partition("://")[2] != headers.get("host"):
            foreign = foreign or _host_name(origin) not in self._hosts  # behind a proxy
        if foreign:
            raise ConspectusError("forbidden", "Other websites may call only /service.")

    def _has_token(self, headers: Headers) -> bool:
        if self._token is None:
            return True
        scheme, _, given = headers.get("authorization", "").partition(" ")
        same = hmac.compare_digest(given.strip().encode("latin-1"), self._token.encode())
        return same and scheme.lower() == "bearer"


def _host_name(url: str) -> str:
    with suppress(ValueError):
        return urlsplit(url).hostname or ""
    return ""


def _too_large(limit: int) -> str:
    return f"The body is over the limit of {limit // limits.MB} MB. Send less at a time."


def _counted(receive: Receive, limit: int) -> Receive:
    """For bodies that come in chunks, without a stated length."""
    received = 0

    async def counted() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > limit:  # FastAPI lets only this exception through as it parses
            raise HTTPException(413, _too_large(limit))
        return message

    return counted


def _with_headers(send: Send) -> Send:
    async def with_headers(message: Message) -> None:
        if message["type"] == "http.response.start":
            message["headers"] = [*message.get("headers", ()), *_HEADERS]
        await send(message)

    return with_headers
