"""The page as one file that needs no server, and the same inside a notebook."""

import gzip
import json
import re
from base64 import b64encode
from hashlib import sha256
from html import escape
from typing import BinaryIO

from conspectus.result import Result
from conspectus.writers.page import FOLDER, STYLES
from conspectus.writers.page.contents import Budget, contents_of
from conspectus.writers.shape import subtopics
from conspectus.writers.values import counted, one_line

_REPORT = Budget(texts=6_000_000, titles=10_000_000)  # 100,000 abstracts make under 10 MB
_NOTEBOOK = Budget(texts=1_000_000, titles=1_000_000)  # a notebook keeps every cell's output
_NOTEBOOK_HEIGHT = 680  # pixels
_ASSET = re.compile(r'url\("(vendor/[\w-]+\.woff2)"\)')
_START = 'import "page/report.js";'


def write_report(result: Result, stream: BinaryIO, by: str | None = None) -> None:
    stream.write(_page(result, by, _REPORT).encode())


def notebook_html(result: Result) -> str:
    """A frame that shares nothing with the notebook around it."""
    return (
        '<iframe title="Conspectus overview" '
        'sandbox="allow-scripts allow-popups allow-popups-to-escape-sandbox" '
        f'style="width:100%;height:{_NOTEBOOK_HEIGHT}px;border:1px solid #8884;border-radius:8px" '
        f'srcdoc="{escape(_page(result, None, _NOTEBOOK))}"></iframe>'
    )


def _page(result: Result, by: str | None, budget: Budget) -> str:
    query = one_line(result.query or "")
    name = f"“{query}”" if query else f"Concepts in {counted(len(result.ids), 'document')}"
    contents = json.dumps(contents_of(result, name, by, budget), separators=(",", ":"))
    data = b64encode(gzip.compress(contents.encode(), compresslevel=5, mtime=0)).decode()
    style, modules = _style(), _import_map()
    # Nothing but the page's own code may run, and nothing may be fetched.
    policy = (
        f"default-src 'none'; script-src {_digest(modules)} {_digest(_START)} data:; "
        f"style-src {_digest(style)}; font-src data:; img-src data:; "
        "base-uri 'none'; form-action 'none'"
    )
    licences = (FOLDER / "vendor" / "LICENSES.txt").read_text("utf-8")
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{escape(name)} · Conspectus</title>
<link rel="icon" href="{_data_url("image/svg+xml", (FOLDER / "icon.svg").read_bytes())}">
<style>{style}</style>
</head>
<body>
<div id="page"></div>
<div id="outline">
<h1>{escape(name)}</h1>
<p>Open this file in an up-to-date browser to explore it.</p>
{_outline(result, subtopics(result), None)}
</div>
<script type="text/plain" id="data">{data}</script>
<script type="importmap">{modules}</script>
<script type="module">{_START}</script>
<script type="text/plain" id="licences">{licences}</script>
</body>
</html>
"""


def _outline(result: Result, below: dict[str | None, list[int]], parent: str | None) -> str:
    """The concepts as a plain list, for previews that run no script."""
    items = "".join(
        f"<li>{escape(one_line(result.outlines[at].label))} ({len(result.members[at]):,})"
        f"{_outline(result, below, result.outlines[at].id)}</li>"
        for at in below.get(parent, ())
    )
    return items and f"<ul>{items}</ul>"


def _style() -> str:
    def inlined(asset: re.Match[str]) -> str:
        return f"url({_data_url('font/woff2', (FOLDER / asset[1]).read_bytes())})"

    return _ASSET.sub(inlined, "".join((FOLDER / name).read_text("utf-8") for name in STYLES))


def _import_map() -> str:
    """Each module as a URL that holds it. Such a URL has no folder, so "./" becomes a name."""
    imports = {
        f"page/{path.relative_to(FOLDER).as_posix()}": _data_url(
            "text/javascript", path.read_bytes().replace(b' from "./', b' from "page/')
        )
        for path in sorted(FOLDER.rglob("*.js"))
    }
    return json.dumps({"imports": imports})


def _data_url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
