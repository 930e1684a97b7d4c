import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import httpx2
import msgspec
import pytest
from web.samples import DOCUMENTS

import conspectus


@contextmanager
def running(*arguments, **environment):
    """A client of a real `conspectus serve` on a free port of loopback."""
    command = [sys.executable, "-m", "conspectus", "serve", "--port", "0", *map(str, arguments)]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env=os.environ | environment
    ) as process:
        try:
            line = process.stderr.readline()
            assert line.startswith("Conspectus is at "), line + process.stderr.read()
            threading.Thread(target=sys.stderr.writelines, args=[process.stderr]).start()
            with httpx2.Client(base_url=line.split()[3], timeout=60, trust_env=False) as client:
                client.process = process
                yield client
        finally:
            process.send_signal(signal.SIGINT)
            process.wait(20)


@pytest.fixture
def serve():
    """Starts a server with these arguments and environment, for one test."""
    with ExitStack() as stack:
        yield lambda *arguments, **more: stack.enter_context(running(*arguments, **more))


@pytest.fixture(scope="package")
def engine():
    """A stand-in for Solr that matches one word. `asked` lists the paths that it was sent."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            query = {name: given[0] for name, given in parse_qs(urlsplit(self.path).query).items()}
            word = query.get("q", "").lower()
            if word == "slow":
                server.answering.wait(60)
            found = [one for one in DOCUMENTS if word in one["text"].lower()]
            page = {"numFound": len(found), "docs": found[int(query.get("start", 0)) :]}
            self.send_response(500 if word == "fail" else 200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(msgspec.json.encode({"response": page}))

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        server.url = f"http://127.0.0.1:{server.server_port}/solr/notes/select"
        server.asked = asked
        server.answering = threading.Event()  # a search for "slow" waits for it
        yield server
        server.shutdown()


@pytest.fixture(scope="package")
def api(engine):
    """A server with a search engine and no collection."""
    with running("--source", f"notes={engine.url}", "--allow-host", "proxy.test") as client:
        yield client


@contextmanager
def _with_collection(folder):
    path = folder / "notes.db"
    with conspectus.Collection(path) as collection:
        collection.add(DOCUMENTS)
        with running(path) as client:
            client.collection = collection
            yield client


@pytest.fixture(scope="package")
def library(tmp_path_factory):
    """A server of the sample documents' collection, which `.collection` opens too. Only read it."""
    with _with_collection(tmp_path_factory.mktemp("served")) as client:
        yield client


@pytest.fixture
def own_library(tmp_path):
    """The same, to change."""
    with _with_collection(tmp_path) as client:
        yield client


@pytest.fixture(scope="module")  # while Playwright is open, no other event loop can run
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    """A tab. The test fails if a script throws, opens a dialog or breaks the page's policy."""
    faults = []
    with browser.new_context(viewport={"width": 1360, "height": 860}) as context:
        context.set_default_timeout(20_000)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda note: "Security Policy" in note.text and faults.append(note.text))
        yield page
    assert faults == []
