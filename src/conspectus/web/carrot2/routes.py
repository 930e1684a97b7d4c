"""The HTTP side. Bodies are parsed and replies are encoded in a worker."""

import logging
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fastapi import APIRouter
from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import request_response

from conspectus.errors import ConspectusError
from conspectus.web.carrot2.answering import Call, answer
from conspectus.web.carrot2.protocol import (
    LANGUAGES,
    METHODS,
    Rejection,
    Reply,
    unhandled,
)
from conspectus.web.carrot2.templates import Template, load_templates
from conspectus.web.refusals import STATUS
from conspectus.web.workers import Run

_VERBS = {"cluster": ("POST",), "list": ("GET", "HEAD")}
_ON = ("", "true", "yes", "on", "enabled")
_CORS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Headers": "Origin, X-Requested-With, Content-Type, Accept",
    "Access-Control-Allow-Methods": "GET, POST",
}
_STATUS_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}
_GZIP_FROM = 1024  # bytes


def router(
    run: Run, *, lingo_is_auto: bool, defaults: Mapping[str, Any], templates: Path | None = None
) -> APIRouter:
    """The paths under /service. `defaults` are the options that the server was started with."""
    by_id = load_templates(templates)
    listing = {
        "algorithms": {name: list(LANGUAGES) for name in METHODS},
        "templates": {
            id: {"language": template.language, "algorithm": template.algorithm}
            for id, template in by_id.items()
        },
    }

    async def reply_to(request: Request, endpoint: str) -> Reply:
        indent = _is_on(request, "indent")
        if endpoint == "list":
            return Reply.of(listing, indent=indent)
        received = time.monotonic() if _is_on(request, "serviceInfo") else None
        id = _first(request, "template")
        if id is not None and id not in by_id:
            raise Rejection(f"Template not available: {id}")
        call = Call(Template() if id is None else by_id[id], lingo_is_auto, indent, received)
        return await run(answer, await request.body(), call, defaults)

    async def serve(request: Request) -> Response:
        endpoint = request.path_params["path"].partition("/")[0]
        if request.method == "OPTIONS":
            return _preflight(request)
        try:
            if endpoint not in _VERBS:
                raise Rejection("Use POST /service/cluster or GET /service/list.", status=404)
            if request.method not in (verbs := _VERBS[endpoint]):
                wrong = Rejection(f"Use {verbs[0]} for /service/{endpoint}.", status=405)
                return _response(wrong.reply(), Allow=", ".join([*verbs, "OPTIONS"]))
            return _response(await reply_to(request, endpoint))
        except Exception as error:
            return refusal(error)

    routes = APIRouter()
    app: Any = GZipMiddleware(request_response(serve), _GZIP_FROM, compresslevel=1)
    routes.add_route("/service/{path:path}", app, include_in_schema=False)
    return routes


def refusal(error: Exception, status: int | None = None) -> Response:
    """Any failure, in the shape that Carrot2's clients read."""
    match error:
        case Rejection():
            rejection = error
        case ConspectusError():
            rejection = Rejection(error.message, status=status or STATUS[error.code])
        case HTTPException():
            rejection = Rejection(error.detail, status=error.status_code)
        case ClientDisconnect():
            rejection = Rejection("Could not parse request body.")
        case _:
            logging.getLogger("uvicorn.error").error("A Carrot2 request failed", exc_info=error)
            rejection = unhandled("The server's log has the details.")
    return _response(rejection.reply())


def _preflight(request: Request) -> Response:
    reply = Response(headers=_CORS)
    if "authorization" in request.headers.get("access-control-request-headers", "").lower():
        reply.headers["Access-Control-Allow-Headers"] += ", Authorization"  # our token
    return reply


def _response(reply: Reply, **headers: str) -> Response:
    headers |= _CORS | _STATUS_HEADERS.get(reply.status, {})
    return Response(reply.body, reply.status, headers, "application/json; charset=UTF-8")


def _first(request: Request, name: str) -> str | None:
    return next(iter(request.query_params.getlist(name)), None)


def _is_on(request: Request, name: str) -> bool:
    value = _first(request, name)
    return value is not None and value.lower() in _ON
