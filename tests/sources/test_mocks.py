"""The three engines, played by a server on loopback."""

import base64
import json
import os
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest

from conspectus import ConspectusError, ConspectusWarning, fetch

ROWS = [{"id": str(n), "title": f"Title {n}", "body": f"Body {n}"} for n in range(1200)]


@pytest.fixture(autouse=True)
def no_credentials(monkeypatch):
    for name in [name for name in os.environ if name.startswith("CONSPECTUS_SOURCE_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def serve():
    """Start a server whose function gives a reply, or a status, a reply and headers."""
    servers = []

    def serve(answer):
        requests = []

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                url = urlsplit(self.path)
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                request = SimpleNamespace(
                    path=url.path,
                    params=dict(parse_qsl(url.query)),
                    body=json.loads(body or "null"),
                    authorization=self.headers.get("Authorization"),
                )
                requests.append(request)
                reply = answer(request)
                status, value, headers = reply if isinstance(reply, tuple) else (200, reply, {})
                self.send_response(status)
                for name, content in headers.items():
                    self.send_header(name, content)
                self.end_headers()
                self.wfile.write(value if isinstance(value, bytes) else json.dumps(value).encode())

            do_POST = do_GET

            def log_message(self, *arguments):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.handle_error = lambda *arguments: None  # a client that timed out has left
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return f"http://127.0.0.1:{server.server_port}", requests

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


def solr(request):
    start, rows = int(request.params.get("start", 0)), int(request.params["rows"])
    return {"response": {"numFound": len(ROWS), "docs": ROWS[start : start + rows]}}


def elasticsearch(request):
    if request.body is None:
        return 400, {"error": {"root_cause": [{"reason": "unrecognized parameters"}]}}, {}
    assert request.path.endswith("/_search")
    rows = ROWS[request.body["from"] :][: request.body["size"]]
    hits = [{"_index": "i", "_id": row["id"], "_source": row} for row in rows]
    return {"hits": {"total": {"value": len(ROWS)}, "hits": hits}}


def searxng(request):
    start = (int(request.params["pageno"]) - 1) * 25  # pages overlap, and end
    rows = ROWS[start : min(start + 30, 80)]
    keys = ("url", "title", "content")
    return {"results": [dict(zip(keys, row.values(), strict=True), engine="e") for row in rows]}


@pytest.mark.parametrize(
    ("engine", "path", "limit", "count", "requests"),
    [
        (solr, "/solr/papers", 100, 100, 1),
        (solr, "/solr/papers/select", 5000, 1200, 3),
        (solr, "/search", 600, 600, 3),
        (elasticsearch, "/papers/_search", 600, 600, 2),
        (elasticsearch, "/papers", 5000, 1200, 4),
        (searxng, "/search", 40, 40, 2),
        (searxng, "/", 100, 80, 4),
    ],
)
def test_results_are_paged_in_rank_order(serve, engine, path, limit, count, requests):
    url, seen = serve(engine)
    found = fetch(url + path, "cats", limit=limit)
    assert [(d.title, d.text) for d in found] == [(r["title"], r["body"]) for r in ROWS[:count]]
    assert len(seen) == requests


def test_the_query_stays_text(serve):
    query = '!!g "a" &rows=1 :fr'
    url, seen = serve(elasticsearch)
    fetch(url + "/i/_search?q=other", query)
    assert (seen[0].body["query"]["multi_match"]["query"], seen[0].params) == (query, {})
    url, seen = serve(searxng)
    fetch(url + "/search?language=de", query, limit=1)
    assert (seen[0].params["q"], seen[0].params["language"]) == ('g "a" &rows=1 fr', "de")


@pytest.mark.parametrize(
    ("variables", "header"),
    [
        ({"USER": "u", "PASSWORD": "sesame"}, "Basic " + base64.b64encode(b"u:sesame").decode()),
        ({"TOKEN": "sesame"}, "Bearer sesame"),
        ({"API_KEY": "sesame"}, "ApiKey sesame"),
    ],
)
def test_credentials_are_sent_when_asked_for_and_never_shown(serve, monkeypatch, variables, header):
    for name, value in variables.items():
        monkeypatch.setenv(f"CONSPECTUS_SOURCE_{name}", value)
    url, seen = serve(lambda r: solr(r) if r.authorization == header else (401, b"", {}))
    assert len(fetch(url + "/solr/p", "q", limit=600)) == 600
    assert [request.authorization for request in seen] == [None, header, header]

    url, _ = serve(lambda r: (401, {"error": f"bad {r.authorization} sesame"}, {}))
    with pytest.raises(ConspectusError, match=r"401.*CONSPECTUS_SOURCE_USER") as refusal:
        fetch(url + "/solr/p", "q")
    assert "sesame" not in str(refusal.value)
    assert header not in str(refusal.value)


def test_credentials_can_be_tied_to_one_host(serve, monkeypatch):
    own, own_seen = serve(solr)
    other, other_seen = serve(lambda r: (401, b"", {}))
    monkeypatch.setenv("CONSPECTUS_SOURCE_TOKEN", "t")
    monkeypatch.setenv("CONSPECTUS_SOURCE_HOST", own.removeprefix("http://"))
    fetch(own + "/solr/p", "q")
    with pytest.raises(ConspectusError, match="401"):
        fetch(other + "/solr/p", "q")
    assert [request.authorization for request in own_seen + other_seen] == ["Bearer t", None]


def test_secrets_in_the_url_are_not_shown(serve):
    url, seen = serve(lambda r: (500, {"error": {"msg": f"failed on {r.params}"}}, {}))
    with pytest.raises(ConspectusError, match="500: failed on") as refusal:
        fetch(url.replace("//", "//u:sesame@") + "/solr/p?api_key=hidden", "q")
    assert seen[0].authorization.startswith("Basic ")
    assert "sesame" not in str(refusal.value)
    assert "hidden" not in str(refusal.value)


def test_a_redirect_is_followed_only_within_the_site(serve):
    url, _ = serve(
        lambda r: elasticsearch(r) if "new" in r.path else (302, b"", {"Location": "/new/_search"})
    )
    assert len(fetch(url + "/old/_search", "q")) == 100
    other, seen = serve(solr)
    url, _ = serve(lambda r: (307, b"", {"Location": other + "/solr/p"}))
    with pytest.raises(ConspectusError, match="another site"):
        fetch(url.replace("//", "//u:p@") + "/solr/p", "q")
    assert seen == []


def test_a_busy_server_is_asked_again(serve):
    url, seen = serve(lambda r: solr(r) if len(seen) > 1 else (429, b"", {"Retry-After": "0"}))
    assert len(fetch(url + "/solr/p", "q")) == 100


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((403, b"<html>", {}), "search.formats"),
        ((404, b"<html>", {}), "404. Check the URL"),
        ((429, b"", {"Retry-After": "900"}), "limiting requests"),
        ((302, b"", {"Location": "/again"}), "redirects too many"),
        (b"<html>", "not answer with JSON"),
        ({"hello": 1}, "not answer as Solr"),
        ({"results": [], "unresponsive_engines": [["bing", "CAPTCHA"]]}, "bing CAPTCHA"),
    ],
)
def test_failures_name_the_cause(serve, reply, message):
    url, _ = serve(lambda request: reply)
    with pytest.raises(ConspectusError, match=message) as refusal:
        fetch(url, "q")
    assert refusal.value.code == "remote_error"


def test_a_slow_server_times_out(serve):
    url, _ = serve(lambda request: time.sleep(0.5))
    with pytest.raises(ConspectusError, match=r"within 0\.1 s"):
        fetch(url, "q", timeout=0.1)


def test_partial_and_empty_results(serve):
    url, _ = serve(lambda request: {"timed_out": True, "hits": {"total": 0, "hits": []}})
    with pytest.warns(ConspectusWarning, match="may be missing"):
        assert fetch(url + "/_search", "q") == []


@pytest.mark.parametrize(
    "options",
    [{"url": "papers.csv"}, {"limit": 0}, {"limit": 10_001}, {"timeout": 0}, {"query": 3}],
)
def test_bad_options_send_nothing(serve, options):
    url, seen = serve(solr)
    with pytest.raises(ConspectusError) as refusal:
        fetch(**{"url": url, "query": "q"} | options)
    assert (refusal.value.code, seen) == ("bad_option", [])


@pytest.mark.shared
@pytest.mark.parametrize(
    "name", ["solr.json", "elasticsearch.json", "elasticsearch-complaints.json", "searxng.json"]
)
def test_recorded_replies(serve, shared, name):
    expected = json.loads((shared / "exports/expected.json").read_text())[name]
    url, _ = serve(lambda request: (shared / "exports" / name).read_bytes())
    found = fetch(url, "q")
    assert len(found) == expected["records"]
    assert sum(bool(d.text) for d in found) == expected["with_abstract"]
    assert found[0].title == (expected["first_title"] or "")


def test_an_address_copied_from_solrs_own_page_names_its_collection(serve):
    url, requests = serve(solr)
    assert len(fetch(f"{url}/solr/#/papers/query?q=*:*&rows=3", "body")) == 100
    assert [request.path for request in requests] == ["/solr/papers/select"]
