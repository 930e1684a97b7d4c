"""The API of a served collection, held against the library on the same file."""

import json
import time

import pytest
from web.samples import DOCUMENTS, as_csv, finished, made, many_texts, refused

import conspectus


def labels(client):
    return {one["id"]: one["label"] for one in client.get("/api/concepts").json()["concepts"]}


def groups(client, path):
    return {(one["label"], *one["documents"]) for one in client.get(path).json()["concepts"]}


@pytest.mark.parametrize("options", [{}, {"mode": "keyword", "limit": 3, "synonyms": False}])
def test_a_search_is_the_librarys(library, options):
    hits = [hit.to_dict() for hit in library.collection.search("yeast dough", **options)]
    asked = {"query": "yeast dough", **options}
    assert hits[0]["id"].startswith("bread")
    assert library.get("/api/search", params=asked).json() == {"query": "yeast dough", "hits": hits}
    assert library.post("/api/search", json=asked).json()["hits"] == hits


def test_a_search_keeps_to_a_concept_and_to_fields(library):
    concept = library.collection.overview().concepts[0]
    asked = {"query": "violin glacier bread", "limit": 50, "concept": concept.label}
    for reply in (
        library.get("/api/search", params=asked),
        library.post("/api/search", json=asked),
    ):
        assert {hit["id"] for hit in reply.json()["hits"]} == set(concept.documents)
    asked = {"query": "violin", "mode": "keyword", "where": {"year": {">": 2021}}}
    hits = library.post("/api/search", json=asked).json()["hits"]
    assert {hit["id"] for hit in hits} == {"violin-2", "violin-5"}


def test_similar_documents_are_the_librarys(library):
    hits = library.post("/api/similar", json={"id": "bread-0", "limit": 3}).json()["hits"]
    assert hits == [hit.to_dict() for hit in library.collection.similar("bread-0", 3)]


@pytest.mark.parametrize(
    ("path", "body", "refusal"),
    [
        ("search", {}, (400, "bad_option")),
        ("search", {"query": "a", "limit": 0}, (400, "bad_option")),
        ("search", {"query": "a", "mode": "magic"}, (400, "bad_option")),
        ("search", {"query": "a", "where": {"colour": "red"}}, (400, "unknown_field")),
        ("search", {"query": "a", "concept": "none such"}, (404, "not_found")),
        ("search/overview", {}, (400, "bad_option")),
        ("search/overview", {"query": "a", "model": "minilm"}, (403, "forbidden")),
        ("similar", {"id": "none such"}, (404, "not_found")),
        ("refit", {"thesauri": ["terms.csv"]}, (403, "forbidden")),
        ("refit", {"count": 0}, (400, "bad_option")),
        ("documents", {"documents": "notes.csv"}, (400, "bad_input")),
        ("documents/remove", {"ids": ["violin-0", "none such"]}, (404, "not_found")),
        ("concepts/merge", {"concepts": []}, (400, "bad_option")),
        ("concepts/none such/hide", None, (404, "not_found")),
        ("overviews/collection/concepts/c1/hide", None, (400, "bad_option")),
    ],
)
def test_a_bad_request_is_refused_and_changes_nothing(library, path, body, refusal):
    before = library.collection.info()["revision"]
    assert refused(library.post(f"/api/{path}", json=body)) == refusal
    assert library.collection.info()["revision"] == before


def test_another_website_can_neither_read_nor_change_it(library):
    for headers in ({"Origin": "https://other.test"}, {"Host": "other.test"}):
        for method in ("GET", "DELETE"):
            reply = library.request(method, "/api/documents/violin-0", headers=headers)
            assert refused(reply) == (403, "forbidden")
    assert "violin-0" in library.collection


def test_documents_come_in_pages(library):
    page = library.get("/api/documents", params={"offset": 16}).json()
    assert page["total"] == 18
    assert [one["fields"] for one in page["documents"]] == DOCUMENTS[16:]
    concept = library.collection.overview().concepts[1]
    page = library.get("/api/documents", params={"concept": concept.id, "limit": 2}).json()
    assert [one["id"] for one in page["documents"]] == list(concept.documents[:2])
    assert page["total"] == concept.size


def test_the_hits_of_a_search_become_an_overview(library):
    asked = {"query": "violin glacier", "mode": "keyword"}
    hits = library.collection.search(**asked, limit=100)
    found = library.get(made(library, library.post("/api/search/overview", json=asked))).json()
    assert found == library.collection.group(hits, asked["query"]).to_dict()


def test_documents_are_added_replaced_and_removed(own_library):
    client, new = own_library, {"id": "10.1/a b?c", "text": "A violin made of quartz."}

    def found():
        reply = client.get("/api/search", params={"query": "quartz", "mode": "keyword"})
        return [hit["id"] for hit in reply.json()["hits"]]

    added = client.post("/api/documents", json={"documents": [new, DOCUMENTS[0]]}).json()
    assert (added["added"], added["unchanged"], found()) == (1, 1, [new["id"]])
    assert client.get("/api/documents/10.1/a%20b%3Fc").json()["text"] == new["text"]
    changed = {"documents": [new | {"text": "Another."}]}
    assert client.post("/api/documents", json=changed).is_client_error
    assert client.post("/api/documents", json=changed | {"replace": True}).json()["replaced"] == 1
    assert found() == []
    assert client.delete("/api/documents/10.1/a%20b%3Fc").status_code == 204
    assert client.post("/api/documents/remove", json={"ids": ["bread-0"]}).json() == {"removed": 1}
    assert client.get("/api/collection").json()["documents"] == len(client.collection) == 17


def test_edits_are_stored_and_outlast_a_refit(own_library):
    client = own_library
    first, second, third = before = labels(client)
    client.post(f"/api/concepts/{before[first]}/rename", json={"label": "Mine/yours"})
    client.post(f"/api/concepts/{third}/hide")
    assert finished(client, client.post("/api/refit", json={}))["state"] == "done"
    assert labels(client) == {first: "Mine/yours", second: before[second]}
    client.post(f"/api/concepts/{third}/unhide")
    client.post("/api/concepts/Mine/yours/rename", json={"label": "Mine"})
    reply = client.post("/api/concepts/merge", json={"concepts": [third, second], "label": "Both"})
    assert reply.json() == {"overview": "collection", "concept": third}
    stored = {one.label: one.size for one in client.collection.overview().concepts}
    assert stored == {"Mine": 6, "Both": 12}


def test_a_trial_changes_nothing_until_a_refit_stores_the_same(own_library):
    client, whole, options = own_library, "/api/overviews/collection", {"stop_words": ["violin"]}
    trial = groups(client, made(client, client.post(f"{whole}/recluster", json=options)))
    assert groups(client, whole) != trial
    assert groups(client, made(client, client.post("/api/refit", json=options))) == trial
    made(client, client.post("/api/refit", json={"stop_words": None}))
    assert client.collection.info()["options"] == {}


def test_the_page_goes_on_reading_the_state_that_it_was_shown(own_library):
    client, wanted = own_library, {"documents": [{"position": 0}]}

    def shown():
        return f"/api/overviews/{client.get('/api/overviews/collection/view').json()['id']}/cards"

    old = shown()
    client.collection.remove(["violin-0"])
    assert client.post(shown(), json=wanted).json()[0]["id"] == "violin-1"
    assert client.post(old, json=wanted).json()[0]["id"] == "violin-0"
    client.collection.remove(["violin-1"])
    assert shown() != old
    assert refused(client.post(old, json=wanted)) == (409, "conflict")


def test_a_long_add_blocks_no_search_and_leaves_nothing_when_cancelled(own_library):
    client = own_library
    file = as_csv([{"text": text} for text in many_texts(30_000)])
    job = client.post("/api/uploads", files={"files": ("a.csv", file)}, data={"add": "1"}).json()
    path = f"/api/jobs/{job['id']}"
    while client.get(path).json()["stage"] in ("waiting", "reading"):
        time.sleep(0.02)
    assert client.get("/api/search", params={"query": "violin"}).json()["hits"]
    assert client.delete(path).json()["state"] == "cancelled"
    assert len(client.collection) == 18
    assert client.post("/api/documents", json={"documents": ["More."]}).json()["added"] == 1


def test_a_new_collection_takes_the_servers_thesaurus(serve, tmp_path):
    thesaurus = tmp_path / "terms.csv"
    thesaurus.write_text("term,synonyms\nviolin,zorblat\n")
    client = serve(tmp_path / "new.db", "--create", "--thesaurus", thesaurus)
    assert client.get("/api/overviews/collection").json()["documents"] == []
    assert client.post("/api/documents", content=json.dumps({"documents": DOCUMENTS})).is_success
    with conspectus.Collection(tmp_path / "new.db") as collection:
        assert len(collection.info()["thesauri"]) == 1
    hits = client.get("/api/search", params={"query": "zorblat"}).json()["hits"]
    assert hits[0]["id"].startswith("violin")


def test_an_uploaded_paper_is_counted_and_knows_its_file(own_library):
    def add(name):
        file = as_csv([{"id": name, "title": "Quartz violins", "doi": "10.1000/q"}])
        reply = own_library.post("/api/uploads", files={"files": (name, file)}, data={"add": "1"})
        return finished(own_library, reply)["warnings"][-1]

    assert add("may.csv") == "Added 1 document."
    assert add("june.csv") == "Added 0 documents; 1 there already."
    assert own_library.collection.get("may.csv").fields["source_files"] == ["may.csv", "june.csv"]
