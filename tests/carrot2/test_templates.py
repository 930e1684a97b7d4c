import json
import subprocess
import sys

import pytest
from carrot2.calls import (
    ARTICLES,
    KMEANS,
    LINGO,
    STC,
    cluster,
    clusters_in,
    failure,
    groups,
    labels,
    library_groups,
    post,
)
from web.samples import many_texts

import conspectus


def templated(client, id, **body):
    return clusters_in(post(client, {"documents": ARTICLES, **body}, template=id))


@pytest.mark.parametrize(("id", "algorithm"), [("lingo", LINGO), ("stc", STC), ("bkmeans", KMEANS)])
def test_a_template_supplies_the_language_and_algorithm(dcs, id, algorithm):
    assert templated(dcs, id) == cluster(dcs, algorithm, ARTICLES)


def test_the_frontend_template_selects_auto_unless_the_body_chooses(dcs):
    assert groups(templated(dcs, "frontend-default")) == library_groups("auto")
    assert groups(templated(dcs, "frontend-default", algorithm=STC)) == library_groups("stc")
    assert groups(templated(dcs, "frontend-default", algorithm=LINGO)) == library_groups("lingo")
    reply = post(dcs, {"language": "Elvish"}, template="frontend-default")
    assert failure(reply) == (400, "Language not available: Elvish")


def test_auto_takes_the_desired_count_as_a_hint(dcs):
    found = []
    for count, detail in ((4, -3), (30, 0), (100, 2)):
        found.append(templated(dcs, "frontend-default", parameters={"desiredClusterCount": count}))
        assert groups(found[-1]) == library_groups("auto", detail=detail)
    assert len(found[0]) < len(found[-1])


def test_auto_gives_subtopics_as_subclusters(dcs):
    documents = [{"text": text} for text in many_texts(300)]
    concepts = conspectus.cluster(documents, language="en").concepts
    label_of = {concept.id: concept.label for concept in concepts}
    expected = {
        (label_of[concept.parent], concept.label): sorted(map(int, concept.documents))
        for concept in concepts
        if concept.parent
    }
    assert expected
    assert expected == {
        (parent["labels"][0], label): members
        for parent in templated(dcs, "frontend-default", documents=documents)
        for label, members in groups(parent["clusters"]).items()
    }


def test_lingo_is_auto_on_request(serve):
    client = serve("--stateless", "--lingo-is-auto")
    assert groups(cluster(client, LINGO, ARTICLES)) == library_groups("auto")
    assert groups(templated(client, "lingo")) == library_groups("auto") != library_groups("lingo")
    assert groups(cluster(client, STC, ARTICLES)) == library_groups("stc")


def test_a_sites_own_template_lies_under_the_body(dcs, serve, tmp_path):
    first, second = ([{"exact": [label]}] for label in labels(cluster(dcs, LINGO, ARTICLES))[:2])
    words = [{"exact": ["coffee"]}]
    parameters = {"desiredClusterCount": 4, "dictionaries": {"labelFilters": first}}
    template = {"language": "English", "algorithm": LINGO, "parameters": parameters}
    (tmp_path / "05 brief.json").write_text("// Ours.\n" + json.dumps(template), "utf-8-sig")
    (tmp_path / "notes.txt").write_text("Not a template.")
    client = serve("--stateless", "--templates", tmp_path)

    listed = client.get("/service/list").json()["templates"]
    assert (len(listed), listed["brief"]) == (5, {"language": "English", "algorithm": LINGO})
    assert templated(client, "brief") == cluster(dcs, LINGO, ARTICLES, **parameters)
    for added in ({"wordFilters": words}, {"labelFilters": second}):
        merged = {"labelFilters": first} | added
        assert templated(client, "brief", parameters={"dictionaries": added}) == cluster(
            dcs, LINGO, ARTICLES, desiredClusterCount=4, dictionaries=merged
        )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"algorithm": "Lingo3G"}', "Algorithm not available: Lingo3G"),
        ('{"algorithm": "STC", "parameters": {"maxClusters": 0}}', "Value must be >= 1: 0"),
        (None, "Cannot read the templates"),
    ],
)
def test_a_bad_template_stops_the_start(tmp_path, text, cause):
    if text:
        (tmp_path / "own.json").write_text(text)
    folder = tmp_path if text else tmp_path / "missing"
    command = [sys.executable, "-m", "conspectus", "serve", "--port=0", "--templates", folder]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    [line] = done.stderr.splitlines()
    assert done.returncode != 0
    assert str(folder) in line
    assert cause in line
