import http.client
import json

import pytest
from carrot2.calls import ALGORITHMS, ARTICLES, clusters_in, failure, post, request

from conspectus.web import limits

CORS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Headers": "Origin, X-Requested-With, Content-Type, Accept",
    "Access-Control-Allow-Methods": "GET, POST",
}
TOKEN = "a-token-for-these-tests"


def test_the_list_has_the_three_algorithms_and_four_templates(dcs):
    reply = dcs.get("/service/list")
    assert reply.headers["Content-Type"] == "application/json; charset=UTF-8"
    listed = reply.json()
    assert list(listed["algorithms"]) == ["Bisecting K-Means", "Lingo", "STC"]
    assert all("French" in languages for languages in listed["algorithms"].values())
    assert listed["templates"] == {
        "frontend-default": {"language": "English", "algorithm": "Lingo"},
        "lingo": {"language": "English", "algorithm": "Lingo"},
        "stc": {"language": "English", "algorithm": "STC"},
        "bkmeans": {"language": "English", "algorithm": "Bisecting K-Means"},
    }


@pytest.mark.parametrize("ending", ["/", "/any/path", "?unknown=1"])
def test_what_follows_an_endpoint_is_ignored(dcs, ending):
    assert dcs.get(f"/service/list{ending}").text == dcs.get("/service/list").text
    assert clusters_in(dcs.post(f"/service/cluster{ending}", json=request()))


def test_a_wrong_verb_or_path_is_refused(dcs):
    assert failure(dcs.get("/service/cluster"))[0] == 405
    assert failure(dcs.post("/service/list"))[0] == 405
    assert failure(dcs.get("/service/clusters"))[0] == 404


@pytest.mark.parametrize("kind", ["text/json", "application/x-www-form-urlencoded", None])
def test_the_content_type_is_not_checked(dcs, kind):
    headers = {"Content-Type": kind} if kind else {}
    assert clusters_in(dcs.post("/service/cluster", content=json.dumps(request()), headers=headers))


@pytest.mark.parametrize("value", ["", "=", "=true", "=YES", "=On", "=enabled", "=1", "=false"])
def test_switches_are_on_for_carrot2s_words_only(dcs, value):
    on = value not in ("=1", "=false")
    assert ("\n" in dcs.get(f"/service/list?indent{value}").text) == on
    reply = dcs.post(f"/service/cluster?indent{value}&serviceInfo{value}", json=request())
    assert ("\n" in reply.text) == ("serviceInfo" in reply.json()) == on


def test_service_info_has_two_whole_timings(dcs):
    timings = post(dcs, request(), serviceInfo="").json()["serviceInfo"]
    assert list(timings) == ["clusteringTimeMillis", "requestHandlingTimeMillis"]
    clustering, handling = timings.values()
    assert type(clustering) is type(handling) is int
    assert 0 <= clustering <= handling


def test_only_large_replies_are_gzipped_and_only_on_request(dcs):
    def encoding(body, accepted):
        headers = {"Accept-Encoding": accepted}
        reply = dcs.post("/service/cluster?indent", json=body, headers=headers)
        assert "clusters" in reply.json()
        return reply.headers.get("Content-Encoding")

    assert encoding(request(documents=ARTICLES), "gzip") == "gzip"
    assert encoding(request(documents=ARTICLES), "identity") is None
    assert encoding(request(documents=[]), "gzip") is None


def test_every_reply_allows_other_origins(dcs):
    for reply in (
        dcs.options("/service/cluster"),
        dcs.get("/service/list"),
        post(dcs, request()),
        post(dcs, {}),
    ):
        assert {name: reply.headers[name] for name in CORS} == CORS
    assert dcs.options("/service/cluster").is_success


@pytest.mark.servers
def test_a_page_on_another_port_can_cluster_and_read_errors(dcs, serve, page):
    page.goto(str(serve("--stateless").base_url.join("/service/list")))
    script = """async ([url, body]) => {
        const headers = {"Content-Type": "text/json"};
        return (await fetch(url, {method: "POST", headers, body: JSON.stringify(body)})).json();
    }"""
    url = str(dcs.base_url.join("/service/cluster"))
    assert page.evaluate(script, [url, request()]) == post(dcs, request()).json()
    assert page.evaluate(script, [url, {}])["message"] == "Algorithm must not be empty."


def test_a_stateless_server_serves_nothing_else(dcs):
    for path in ("/", "/api/info", "/openapi.json", "/static/app/index.html"):
        assert dcs.get(path).status_code == 404
    assert dcs.post("/api/cluster", json={"documents": ["a"]}).status_code == 404


def test_a_token_guards_all_but_the_preflight(dcs, serve):
    client = serve(CONSPECTUS_TOKEN=TOKEN)
    status, message = failure(post(client, request()))
    assert status == 401
    assert "token" in message
    asking = {"Origin": "http://app.test", "Access-Control-Request-Headers": "authorization"}
    allowed = client.options("/service/cluster", headers=asking)
    assert "Authorization" in allowed.headers["Access-Control-Allow-Headers"]
    client.headers.update({"Authorization": f"Bearer {TOKEN}", "Origin": "http://app.test"})
    for algorithm in ALGORITHMS:
        assert post(client, request(algorithm)).text == post(dcs, request(algorithm)).text


def test_a_large_body_is_refused_before_it_is_sent(dcs):
    connection = http.client.HTTPConnection(dcs.base_url.host, dcs.base_url.port, timeout=10)
    length = str(limits.REQUEST_BODY + 1)
    connection.request("POST", "/service/cluster", headers={"Content-Length": length})
    reply = connection.getresponse()
    assert reply.status == 413
    assert "32 MB" in json.load(reply)["message"]
    connection.close()


def test_too_many_documents_are_refused(dcs):
    status, message = failure(post(dcs, request(documents=[{}] * (limits.REQUEST_DOCUMENTS + 1))))
    assert status == 413
    assert "50,000" in message
