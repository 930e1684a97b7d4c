import http.client
import json
import socket

import psutil
import pytest
from web.samples import DOCUMENTS, finished, refused

from conspectus.cli import main
from conspectus.web import limits

TOKEN = "a-token-of-some-length"


def test_it_listens_on_loopback(api):
    assert api.base_url.host == "127.0.0.1"


@pytest.mark.parametrize(
    ("arguments", "token", "advice"),
    [
        (["--host", "0.0.0.0"], "", "needs a token"),
        (["--host", ""], "", "needs a token"),
        ([], "short", "at least 16"),
        (["--stateless", "notes.db"], "", "no collection"),
        (["--workers", "0"], "", "--workers"),
        (["--source", "notes.csv"], "", "http or https"),
    ],
)
def test_an_unsafe_or_muddled_start_is_refused(arguments, token, advice, monkeypatch, capsys):
    monkeypatch.setenv("CONSPECTUS_TOKEN", token)
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("it listened"))
    assert main(["serve", *arguments]) == 2
    assert advice in capsys.readouterr().err


def test_a_port_in_use_is_one_line(api, capsys):
    assert main(["serve", "--port", str(api.base_url.port)]) == 1
    assert capsys.readouterr().err.endswith("Choose another --host or --port.\n")


def test_a_missing_thesaurus_stops_the_start(tmp_path, capsys):
    assert main(["serve", "--port", "0", "--thesaurus", str(tmp_path / "gone.ttl")]) == 1
    assert "gone.ttl" in capsys.readouterr().err


def test_a_token_guards_the_api_and_the_carrot2_endpoints(serve):
    client = serve(CONSPECTUS_TOKEN=TOKEN)
    for path in ("/api/info", "/service/list"):
        for wrong in ({}, {"Authorization": f"Bearer {TOKEN}x"}, {"Authorization": b"Bearer \xe9"}):
            assert client.get(path, headers=wrong).status_code == 401
        assert client.get(path, headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200
    assert client.get("/").status_code == 200  # the page asks for the token


def test_stateless_serves_only_the_carrot2_endpoints_and_leaves_no_worker(serve):
    client = serve("--stateless")
    assert client.get("/service/list", headers={"Host": "container.test"}).status_code == 200
    assert {client.get(path).status_code for path in ("/", "/api/info", "/openapi.json")} == {404}
    workers = psutil.Process(client.process.pid).children()
    client.process.kill()
    _, alive = psutil.wait_procs(workers, timeout=5)
    assert workers
    assert [worker for worker in alive if worker.status() != psutil.STATUS_ZOMBIE] == []


@pytest.mark.parametrize("host", ["other.test", "localhost.other.test", "127.0.0.1.test", "[", ""])
def test_another_name_for_this_address_is_refused(api, host):
    for path in ("/", "/api/info"):
        assert refused(api.get(path, headers={"Host": host})) == (403, "forbidden")


@pytest.mark.parametrize("host", ["localhost:8080", "[::1]:80", "Proxy.test"])
def test_its_own_names_are_accepted(api, host):
    headers = {"Host": host, "Origin": f"http://{host}", "Sec-Fetch-Site": "same-origin"}
    assert api.get("/api/info", headers=headers).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_websites_can_call_only_the_carrot2_endpoints(api, headers):
    for method, path in [("GET", "info"), ("POST", "cluster"), ("OPTIONS", "cluster")]:
        reply = api.request(method, f"/api/{path}", headers=headers)
        assert refused(reply) == (403, "forbidden")
        assert "access-control-allow-origin" not in reply.headers
    allowed = api.get("/service/list", headers=headers)
    assert (allowed.status_code, allowed.headers["access-control-allow-origin"]) == (200, "*")


def test_a_request_cannot_name_anything_to_open(api, engine, tmp_path):
    before = len(engine.asked)
    file = tmp_path / "mine.csv"
    file.write_text("text\nkept from the server\n")
    for option in ({"thesauri": [engine.url]}, {"model": str(tmp_path)}):
        assert refused(api.post("/api/cluster", json={"documents": [], **option})) == (
            403,
            "forbidden",
        )
        assert refused(api.post("/api/sources/notes", json={"query": "a", **option}))[0] == 403
        upload = api.post(
            "/api/uploads", files={"files": b"a"}, data={"options": json.dumps(option)}
        )
        assert refused(upload)[0] == 403
    assert refused(api.post("/api/sources/notes", json={"query": "a", "url": engine.url}))[0] == 400
    assert refused(api.post("/api/sources/other", json={"query": "a"})) == (404, "not_found")
    assert refused(api.post("/api/cluster", json={"documents": str(file)}))[0] == 400
    job = finished(api, api.post("/api/uploads", files={"files": (str(file), b"")}))
    assert "empty" in job["error"]["message"]
    assert len(engine.asked) == before


@pytest.mark.parametrize(
    ("path", "limit"),
    [
        ("/api/cluster", limits.REQUEST_BODY),
        ("/api/documents", limits.JOB_BODY),
        ("/api/uploads", limits.JOB_BODY),
        ("/api/search", limits.SMALL_BODY),
    ],
)
def test_a_large_body_is_refused_before_it_is_sent(api, path, limit):
    connection = http.client.HTTPConnection(api.base_url.host, api.base_url.port, timeout=10)
    connection.request("POST", path, headers={"Content-Length": str(limit + 1)})
    reply = connection.getresponse()
    assert (reply.status, json.load(reply)["error"]["code"]) == (413, "too_large")
    connection.close()


def test_a_body_in_chunks_has_the_same_limit(api):
    reply = api.post("/api/sources/notes", content=iter([b" " * limits.SMALL_BODY, b"{}"]))
    assert refused(reply) == (413, "too_large")


def test_too_many_documents_are_refused(api):
    reply = api.post("/api/cluster", json={"documents": [""] * (limits.REQUEST_DOCUMENTS + 1)})
    assert refused(reply) == (413, "too_large")
    assert api.post("/api/cluster", json={"documents": DOCUMENTS}).status_code == 200


def test_the_page_may_load_only_from_its_own_server(api):
    policy = api.get("/").headers["content-security-policy"]
    assert "default-src 'self'" in policy
    assert "frame-ancestors 'none'" in policy
