"""`conspectus serve`."""

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from urllib.parse import urlsplit

from conspectus.cli.options import add_columns, add_settings, columns_of, settings_of
from conspectus.errors import ConspectusError, needs_extra

_TOKEN = re.compile(r"[\w.~+/=-]{16,}", re.ASCII)
_SOURCE = re.compile(r"(?:([\w .-]+)=)?(https?://\S+)", re.IGNORECASE)
_MOST_WORKERS = 256


def serve_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("collection", nargs="?", type=Path, metavar="COLLECTION", help="to browse and search")
    add("--create", action="store_true", help="make the collection if it is not there")
    add("--port", type=int, default=8080, help="default: 8080; 0 takes any free one")
    add(
        "--host",
        default="127.0.0.1",
        help="the address to listen on; any but loopback needs a token in CONSPECTUS_TOKEN",
    )
    add(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="a name that a proxy in front of the server answers to (repeatable)",
    )
    add("--workers", type=int, default=1, metavar="N", help="processes that cluster (default: 1)")
    add(
        "--source",
        action="append",
        default=[],
        metavar="[NAME=]URL",
        help="a search engine to offer; the columns below are those of its results (repeatable)",
    )
    add("--stateless", action="store_true", help="serve only the Carrot2 endpoints, with no token")
    add("--lingo-is-auto", action="store_true", help="answer Carrot2's Lingo with the auto method")
    add("--templates", type=Path, metavar="FOLDER", help="Carrot2 request templates, as JSON files")
    add_settings(parser, ["thesauri", "model"])
    add_columns(parser)


def serve(arguments: Namespace) -> None:
    if arguments.stateless and (arguments.collection or arguments.source):
        raise ConspectusError(
            "bad_option", "--stateless serves no collection or source. Leave out one or the other."
        )
    if not 1 <= arguments.workers <= _MOST_WORKERS:
        raise ConspectusError("bad_option", f"--workers must be from 1 to {_MOST_WORKERS}.")
    with needs_extra("server", "conspectus serve"):
        from conspectus.web import server
        from conspectus.web.site import Setup

    setup = Setup(
        collection=arguments.collection and arguments.collection.expanduser(),
        create=arguments.create,
        sources=_sources(arguments.source),
        columns=columns_of(arguments),
        workers=arguments.workers,
        token=_token(),
        hosts=arguments.allow_host,
        stateless=arguments.stateless,
        lingo_is_auto=arguments.lingo_is_auto,
        templates=arguments.templates,
        **settings_of(arguments),
    )
    server.serve(setup, arguments.host, arguments.port, _announce)


def _announce(address: str) -> None:
    print(f"Conspectus is at {address} (Ctrl+C stops it)", file=sys.stderr, flush=True)


def _token() -> str | None:
    """From the environment, since other users of the machine can read a command's arguments."""
    token = os.environ.get("CONSPECTUS_TOKEN") or None
    if token and not _TOKEN.fullmatch(token):
        raise ConspectusError(
            "bad_option",
            "CONSPECTUS_TOKEN must be at least 16 letters, digits or - . _ ~ + / =. Make one with: "
            'python -c "import secrets; print(secrets.token_urlsafe())"',
        )
    return token


def _sources(given: list[str]) -> dict[str, str]:
    sources: dict[str, str] = {}
    for source in given:
        if not (parts := _SOURCE.fullmatch(source)):
            raise ConspectusError(
                "bad_option", "--source must be an http or https URL, or NAME=URL."
            )
        try:
            name = parts[1] or urlsplit(parts[2]).hostname or "source"
        except ValueError as error:
            raise ConspectusError("bad_option", f"--source is not a URL: {error}.") from error
        if name in sources:
            raise ConspectusError(
                "bad_option", f"Two sources are called {name}. Name them with --source NAME=URL."
            )
        sources[name] = parts[2]
    return sources
