"""Wikis on loopback: a real MediaWiki, and a stand-in that gives scripted replies."""

import json
import os
import socket
import sqlite3
import subprocess
import threading
import time
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape

HOME = Path(os.environ.get("MEDIAWIKI_HOME", "/usr/share/mediawiki"))

# Laid out as Wikipedia is, with the scripts in /w and the articles in /wiki.
ROUTER = """<?php
$path = parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH);
file_put_contents(__DIR__ . '/requests.log', $_SERVER['REQUEST_URI'] . "\\n", FILE_APPEND);
if (!preg_match('#^/($|wiki/|w/(api|index)\\.php$)#', $path)) {
    http_response_code(404);
    return;
}
require getenv('MW_INSTALL_PATH') . ($path === '/w/api.php' ? '/api.php' : '/index.php');
"""
SETTINGS = """
$wgArticlePath = '/wiki/$1';
$wgJobRunRate = 0;
$wgPingback = false;
$wgCacheDirectory = __DIR__ . '/cache';
"""


class MediaWiki:
    """`pages` maps titles to wikitext."""

    def __init__(self, folder, pages, language="en", disambiguations=()):
        assert HOME.is_dir(), "Install Debian's mediawiki, php-cli and php-sqlite3."
        self.folder = folder
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self._environment = os.environ | {"MW_INSTALL_PATH": str(HOME)}
        settings = folder / "LocalSettings.php"
        self._environment["MW_CONFIG_FILE"] = str(settings)
        self._run(
            "install",
            *("--dbtype=sqlite", f"--dbpath={folder}", "--dbname=wiki", f"--confpath={folder}"),
            *(f"--server={self.url}", "--scriptpath=/w", f"--lang={language}"),
            *(f"--pass={os.urandom(12).hex()}", "Test", "Admin"),
        )
        settings.write_text(settings.read_text() + SETTINGS)
        (folder / "router.php").write_text(ROUTER)
        (folder / "requests.log").touch()
        (folder / "pages.xml").write_text(_dump(pages))
        self._run("importDump", str(folder / "pages.xml"))
        # What the Disambiguator extension, which Debian lacks, would record.
        with closing(sqlite3.connect(folder / "wiki.sqlite")) as database, database:
            database.executemany(
                "insert into page_props (pp_page, pp_propname, pp_value) "
                "select page_id, 'disambiguation', '' from page where page_title = ?",
                [(title,) for title in disambiguations],
            )

    def _run(self, script, *arguments):
        command = ["php", str(HOME / "maintenance" / f"{script}.php"), *arguments]
        done = subprocess.run(command, env=self._environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    @property
    def requests(self):
        lines = (self.folder / "requests.log").read_text().splitlines()
        return [dict(parse_qsl(urlsplit(line).query)) for line in lines]

    @contextmanager
    def serving(self):
        server = subprocess.Popen(
            ["php", "-S", f"127.0.0.1:{self.port}", "router.php"],
            cwd=self.folder,
            env=self._environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            while server.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
                    break
                time.sleep(0.05)
            assert server.poll() is None, "PHP's server did not start."
            yield self
        finally:
            server.terminate()
            server.wait()


def _dump(pages):
    body = "".join(
        f"<page><title>{escape(title)}</title><revision><timestamp>2020-01-01T00:00:00Z</timestamp>"
        f"<contributor><username>Admin</username></contributor><text>{escape(text)}</text>"
        "</revision></page>"
        for title, text in pages.items()
    )
    return f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">{body}</mediawiki>'


@contextmanager
def scripted(answer):
    """A wiki whose `answer(parameters)` gives a JSON value, or a status, headers and a body."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked = dict(parse_qsl(urlsplit(self.path).query, keep_blank_values=True))
            if asked.get("meta") == "siteinfo":
                reply = {"query": {"statistics": {"articles": 7}}}
            else:
                server.requests.append(asked)
                server.agent = self.headers["User-Agent"]
                reply = answer(asked)
            status, headers, body = reply if isinstance(reply, tuple) else (200, {}, reply)
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.requests = f"http://127.0.0.1:{server.server_port}/api.php", []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
