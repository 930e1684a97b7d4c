"""The app, put together, and the server that runs it."""

import asyncio
import mimetypes
import socket
from collections.abc import Callable
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import APIRouter, FastAPI
from fastapi.responses import FileResponse, Response
from fastapi.staticfiles import StaticFiles

from conspectus import __version__
from conspectus.errors import ConspectusError
from conspectus.settings import OPTIONS
from conspectus.web import carrot2, clustering, collecting, exploring, limits, searching
from conspectus.web.bodies import Refusal
from conspectus.web.guard import Guard, is_loopback
from conspectus.web.refusals import answer_errors
from conspectus.web.site import AtSite, Setup, Site
from conspectus.writers import FORMATS, page

_APP = Path(__file__).parent / "app"
_PAGE_POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
_PARTING_SECONDS = 3  # for requests to finish once the server is told to stop


def serve(setup: Setup, host: str, port: int, announce: Callable[[str], object]) -> None:
    """Serve until interrupted. `announce` is given the address once requests are answered."""
    if not (is_loopback(host) or setup.token or setup.stateless):
        raise ConspectusError(
            "bad_option",
            f"Other machines could reach {host or 'this address'}, so it needs a token. Set "
            "CONSPECTUS_TOKEN, or serve only the Carrot2 endpoints with --stateless.",
        )
    with _listener(host, port) as listener:
        asyncio.run(_serve(setup, listener, announce))


async def _serve(setup: Setup, listener: socket.socket, announce: Callable[[str], object]) -> None:
    async with Site(setup) as site:
        config = uvicorn.Config(
            create_app(site),
            log_level="warning",
            access_log=False,
            server_header=False,
            proxy_headers=False,
            ws="none",
            lifespan="off",
            timeout_graceful_shutdown=_PARTING_SECONDS,
        )
        host, port = listener.getsockname()[:2]
        announce(f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}")
        await uvicorn.Server(config).serve([listener])


def _listener(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        message = f"Cannot listen on {host} port {port}: {cause}. Choose another --host or --port."
        raise ConspectusError("io_error", message) from error
    # Connections inherit this. Without it, each reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def create_app(site: Site) -> FastAPI:
    setup = site.setup
    app = FastAPI(
        title="Conspectus",
        version=__version__,
        openapi_url=None if setup.stateless else "/openapi.json",
        docs_url=None,  # these two pages load their code from another host
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False},
        form_limits={"max_files": limits.FILES},
        generate_unique_id_function=lambda route: "_".join(map(str, [*route.tags, route.name])),
    )
    app.state.site = site
    answer_errors(app)
    app.add_middleware(Guard, token=setup.token, hosts=setup.hosts, stateless=setup.stateless)
    app.include_router(
        carrot2.router(
            site.run,
            lingo_is_auto=setup.lingo_is_auto,
            defaults=site.defaults,
            templates=setup.templates,
        )
    )
    if not setup.stateless:
        refusals: dict[int | str, dict[str, Any]] = {"4XX": {"model": Refusal}}
        routers = [part.router for part in (clustering, exploring, searching, collecting)]
        for router in (*routers, _about):
            app.include_router(router, prefix="/api", responses=refusals)
        app.add_api_route("/", _index, include_in_schema=False)
        mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise
        app.mount("/static/app", _Assets(directory=_APP))
        app.mount("/static/page", _Assets(directory=page.FOLDER))
    return app


class _Assets(StaticFiles):
    def file_response(self, *arguments: Any, **options: Any) -> Response:
        reply = super().file_response(*arguments, **options)
        reply.headers["Cache-Control"] = "no-cache"  # or an upgrade would mix old and new modules
        reply.headers["Content-Security-Policy"] = _PAGE_POLICY
        return reply


async def _index() -> Response:
    return FileResponse(_APP / "index.html", headers={"Content-Security-Policy": _PAGE_POLICY})


_about = APIRouter(tags=["server"])


@_about.get("/info")
def info(site: AtSite) -> dict[str, Any]:
    """What this server offers."""
    collection = site.setup.collection
    return {
        "version": __version__,
        "collection": collection and {"name": collection.name, "documents": len(site.collection)},
        "sources": list(site.setup.sources),
        "methods": OPTIONS["method"].choices,
        "details": OPTIONS["detail"].bounds,
        "formats": [
            {"name": name, "extension": kind.extensions[0], "counts": kind.counts}
            for name, kind in FORMATS.items()
        ],
    }
