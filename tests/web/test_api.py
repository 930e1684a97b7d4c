import csv
import io
import json
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from web.samples import DOCUMENTS, as_csv, finished, made, many_texts, refused

import conspectus
from conspectus.settings import OPTIONS
from conspectus.web import limits, tasks
from conspectus.web.kept import Kept
from conspectus.writers import FORMATS


@pytest.fixture(scope="module")
def overview(api):
    return made(api, api.post("/api/overviews", json={"documents": DOCUMENTS}))


def labels(api, path):
    return {concept["id"]: concept["label"] for concept in api.get(path).json()["concepts"]}


@pytest.mark.parametrize("options", [{}, {"method": "kmeans", "count": 2, "stop_words": ["ice"]}])
def test_the_answer_is_the_librarys(api, options):
    reply = api.post("/api/cluster", json={"documents": DOCUMENTS, **options})
    assert reply.json() == conspectus.cluster(DOCUMENTS, **options).to_dict()


@pytest.mark.parametrize("options", [{"count": 0}, {"method": "magic"}, {"seeds": "one"}])
def test_a_bad_option_gets_the_librarys_error(api, options):
    with pytest.raises(conspectus.ConspectusError) as expected:
        conspectus.cluster([], **options)
    reply = api.post("/api/cluster", json={"documents": [], **options})
    assert reply.status_code == 400
    assert reply.json() == {"error": {"code": "bad_option", "message": expected.value.message}}


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (b"", "bad_input"),
        (b"[]", "bad_input"),
        (b"\xff{", "bad_input"),
        (b'{"documents": "one text"}', "bad_input"),
        (b'{"documents": %s}' % (b"[" * 5000 + b"]" * 5000), "bad_input"),
        (b'{"documents": [], "clusters": 3}', "bad_option"),
        (b'{"documents": [{"id": 1, "text": "a"}, {"id": 1, "text": "b"}]}', "duplicate_id"),
    ],
    ids=range(7),
)
def test_a_bad_body_is_refused(api, body, code):
    assert refused(api.post("/api/cluster", content=body)) == (400, code)


_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["id", "text", "title", "url"]), inner)
    ),
    max_leaves=8,
)


@given(
    st.lists(_VALUES, max_size=4),
    st.dictionaries(st.sampled_from(list(OPTIONS)), _VALUES, max_size=1),
)
def test_no_json_is_a_server_error(api, documents, options):
    reply = api.post("/api/cluster", content=json.dumps({"documents": documents, **options}))
    assert reply.status_code in (200, 400, 403)


def test_openapi_has_the_librarys_options_but_those_that_open_things(api):
    paths = api.get("/openapi.json").json()["paths"]
    schema = paths["/api/cluster"]["post"]["requestBody"]["content"]["application/json"]["schema"]
    assert set(schema["properties"]) == {"documents", *OPTIONS} - {"thesauri", "model"}


def test_several_files_become_one_overview(api):
    files = [
        ("files", ("a.csv", as_csv(DOCUMENTS[:9]))),
        ("files", ("b.csv", as_csv(DOCUMENTS[9:]))),
    ]
    path = made(api, api.post("/api/uploads", files=files, data={"options": '{"count": 3}'}))
    found = api.get(path).json()
    groups = {frozenset(id.split("-")[0] for id in c["documents"]) for c in found["concepts"]}
    assert groups == {frozenset([topic]) for topic in ("violin", "glacier", "bread")}


def test_a_failed_job_carries_the_librarys_error(api):
    reply = api.post(
        "/api/uploads", files={"files": ("a.csv", as_csv(DOCUMENTS))}, data={"text": "x"}
    )
    job = finished(api, reply)
    assert (job["state"], job["error"]["code"]) == ("failed", "unknown_field")


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_is_exported_as_a_download(api, overview, format):
    reply = api.get(overview, params={"format": format})
    assert reply.headers["content-type"].startswith(FORMATS[format].media_type)
    assert reply.headers["content-disposition"].startswith("attachment")
    assert reply.content.startswith(b"PK") if format == "xlsx" else "violin" in reply.text.lower()


def test_an_edit_makes_a_new_overview_and_leaves_the_old(api, overview):
    before = labels(api, overview)
    first, second, third = before

    def edited(path, **body):
        reply = api.post(f"{overview}/concepts/{path}", json=body)
        return labels(api, f"/api/overviews/{reply.json()['overview']}")

    assert edited(f"{first}/rename", label="Mine") == before | {first: "Mine"}
    assert edited("merge", concepts=[first, second], label="Both") == {
        first: "Both",
        third: before[third],
    }
    assert list(edited(f"{first}/hide")) == [second, third]
    assert labels(api, overview) == before
    clash = api.post(f"{overview}/concepts/{first}/rename", json={"label": before[second]})
    assert refused(clash) == (409, "conflict")


def test_one_concept_is_clustered_again_with_its_ids(api):
    texts = [one["text"] for one in DOCUMENTS]
    whole = made(api, api.post("/api/overviews", json={"documents": texts, "method": "kmeans"}))
    concept = api.get(whole).json()["concepts"][-1]
    part = made(api, api.post(f"{whole}/recluster", json={"concept": concept["id"]}))
    found = api.get(part).json()
    assert {one["id"] for one in found["documents"]} == set(concept["documents"])
    assert found["method"] == "kmeans"
    rows = list(csv.reader(io.StringIO(api.get(part, params={"format": "csv"}).text)))
    assert {texts[int(id)] for id in concept["documents"]} <= {cell for row in rows for cell in row}


def test_a_document_is_explained(api, overview):
    reasons = api.get(f"{overview}/explain", params={"document": "violin-0"}).json()["reasons"]
    assert "violin" in reasons[0]["terms"]


def test_a_search_engine_is_asked_by_name(api):
    found = api.get(made(api, api.post("/api/sources/notes", json={"query": "violin"}))).json()
    assert (found["query"], len(found["documents"])) == ("violin", 6)
    job = finished(api, api.post("/api/sources/notes", json={"query": "fail"}))
    assert job["error"]["code"] == "remote_error"


def test_a_slow_search_engine_holds_up_no_clustering(api, engine):
    slow = api.post("/api/sources/notes", json={"query": "slow"})
    job = f"/api/jobs/{slow.json()['id']}"
    while api.get(job).json()["stage"] == "waiting":
        time.sleep(0.02)
    assert api.post("/api/cluster", json={"documents": DOCUMENTS}).status_code == 200
    assert api.get(job).json()["state"] == "running"
    engine.answering.set()
    assert finished(api, slow)["state"] == "done"


@pytest.mark.parametrize(
    "path", ["jobs/x", "overviews/x", "overviews/collection", "search?query=a", "x"]
)
def test_what_is_not_there_is_not_found(api, path):
    assert refused(api.get(f"/api/{path}")) == (404, "not_found")


def test_long_work_shows_progress_blocks_nothing_and_can_be_cancelled(api):
    body = json.dumps({"documents": many_texts(20_000)})
    replies = [api.post("/api/overviews", content=body) for _ in range(limits.QUEUED_LONG + 2)]
    assert refused(replies.pop()) == (429, "busy")
    first, *waiting = [f"/api/jobs/{reply.json()['id']}" for reply in replies]
    assert api.post("/api/cluster", json={"documents": DOCUMENTS}).status_code == 200
    assert [api.delete(job).json()["state"] for job in waiting] == ["cancelled"] * len(waiting)
    while api.get(first).json()["stage"] == "waiting":
        time.sleep(0.02)
    assert api.delete(first).json()["state"] == "cancelled"


def test_the_least_recently_used_overview_goes_first():
    entry = tasks.cluster_documents(["one"], "", {}, {})
    kept = Kept(most=2)
    first, second = kept.put(entry), kept.put(entry)
    kept.get(first)
    kept.put(entry)
    assert kept.get(first) is entry
    with pytest.raises(conspectus.ConspectusError, match="no longer"):
        kept.get(second)


def test_kept_overviews_stay_within_their_memory():
    one, two = (tasks.cluster_documents([word * 50_000], "", {}, {}) for word in ("one ", "two "))
    kept = Kept(size=one.size * 3 // 2)
    first = kept.put(one)
    kept.put(one)  # the same documents count once
    assert kept.get(first) is one
    kept.put(two)
    with pytest.raises(conspectus.ConspectusError, match="no longer"):
        kept.get(first)
    with pytest.raises(conspectus.ConspectusError, match="memory"):
        Kept(size=1000).put(one)


@pytest.mark.parametrize(("options", "query"), [("{}", "violin"), ('{"query": "ice"}', "ice")])
def test_an_uploaded_reply_brings_its_query(api, options, query):
    reply = {"responseHeader": {"params": {"q": "violin"}}, "response": {"docs": DOCUMENTS}}
    files = {"files": ("solr.json", json.dumps(reply))}
    path = made(api, api.post("/api/uploads", files=files, data={"options": options}))
    assert api.get(path).json()["query"] == query


def test_unlike_files_are_first_compared_by_the_year_that_all_have(api):
    first = [
        {"text": one["text"], "Publication Year": 2020 + n % 2, "DOI": ""}
        for n, one in enumerate(DOCUMENTS[:6])
    ]
    second = [{"text": one["text"], "Year": 2010 + n % 4} for n, one in enumerate(DOCUMENTS[6:])]
    files = [("files", ("a.csv", as_csv(first))), ("files", ("b.csv", as_csv(second)))]
    path = made(api, api.post("/api/uploads", files=files))
    assert api.get(f"{path}/view").json()["fields"][:2] == ["Year", "Publication Year"]
    assert "(none)" not in api.get(path, params={"by": "year"}).json()["by"]["values"]
