"""Against a real MediaWiki."""

import json

import pytest
from knowledge.helpdesk import ENGLISH, GERMAN, as_wiki_pages
from knowledge.wikis import MediaWiki

import conspectus
from conspectus.cli import main

pytestmark = pytest.mark.servers

GADGETS = [f"Gadget{letter}{other}" for letter in "abcdefghij" for other in "klmnopqr"]
PAGES = {
    "Cat": "[[Category:Cats]] [[Category:Pets]] [[Category:Pages to tidy]]",
    "House cat": "#REDIRECT [[Cat]]",
    "Moggy": "#REDIRECT [[House cat]]",
    "Purring": "#REDIRECT [[Cat#Sounds]]",
    "Manx": "[[Category:Cats]]",
    "Category:Cats": "[[Category:Felines]]",
    "Category:Felines": "[[Category:Cats]]",
    "Category:Pages to tidy": "__HIDDENCAT__",
    "Ping": "#REDIRECT [[Pong]]",
    "Pong": "#REDIRECT [[Ping]]",
    "Mercury": "A planet or a metal. [[Category:Names]]",
    "C": "[[Category:Letters]]",
    "Milky Way": "[[Category:Galaxies]]",
    "Crème brûlée": "[[Category:Desserts]]",
    "Busy": " ".join(f"[[Category:Kind {number}]]" for number in range(520)),
    **{f"{name} device": f"[[Category:{name} makers]]" for name in GADGETS},
    **{name: f"#REDIRECT [[{name} device]]" for name in GADGETS},
    **as_wiki_pages(ENGLISH),
}


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    return MediaWiki(tmp_path_factory.mktemp("wiki"), PAGES, disambiguations=["Mercury"])


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    return MediaWiki(tmp_path_factory.mktemp("wiki"), as_wiki_pages(GERMAN), "de")


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CONSPECTUS_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def site(english):
    with english.serving():
        yield english


@pytest.fixture
def wiki(site):
    return conspectus.read_thesaurus(site.url)


@pytest.mark.parametrize(
    "path", ["", "/wiki/Cat", "/wiki/No_such_page", "/w/api.php", "/w/index.php?title=Cat"]
)
def test_any_address_of_the_wiki_will_do(site, path):
    assert conspectus.read_thesaurus(site.url + path).synonyms("cat") == ["House cat"]


def test_redirects_are_synonyms_and_visible_categories_are_broader(wiki):
    assert wiki.synonyms("house cats") == ["Cat", "House cat"]
    assert wiki.senses(["moggy"])[0][0].labels[0] == "Cat"
    assert wiki.broader("cat") == ["Pets", "Felines"]
    assert wiki.narrower("cat") == ["Manx", "Felines"]


def test_titles_are_found_in_their_own_case_and_alphabet(wiki):
    assert wiki.broader("milky way") == ["Galaxies"]
    assert wiki.broader("cre\u0300me brûlée") == ["Desserts"]


def test_sections_loops_disambiguations_and_bad_titles_are_no_senses(wiki):
    terms = ["purring", "ping", "mercury", "C#", "cat|C", "%27", "Category:Cats", "unicorn", ""]
    assert wiki.senses(terms) == [()] * len(terms)


def test_a_page_stands_above_the_members_of_its_own_category(site):
    words = [word for word in ("cat", "Manx", "Zorbnet") for _ in range(6)]
    texts = [f"{word}, {filler}" for word, filler in zip(words, ENGLISH.fillers, strict=True)]
    nodes = {
        node.label: node
        for node in conspectus.cluster(texts, thesauri=[site.url], synonyms=False).ontology
    }
    assert nodes["Manx"].parents == (nodes["Cat"].id,)


def test_a_long_answer_is_followed_to_its_end(wiki):
    assert len(wiki.broader("busy")) == 520


def test_climbing_a_cycle_of_categories_ends(wiki):
    level, steps = wiki.senses(["manx"])[0], 0
    while level := [parent for sense in level for parent in wiki.parents(sense)]:
        steps += 1
    assert steps == 3


def test_terms_and_their_categories_are_asked_for_in_batches(site, wiki):
    before = len(site.requests)
    senses = [found[0] for found in wiki.senses(GADGETS)]
    parents = [parent for sense in senses for parent in wiki.parents(sense)]
    assert [parent.labels[0] for parent in parents] == [f"{name} makers" for name in GADGETS]
    assert not any(map(wiki.parents, parents))
    sizes = [len(request["titles"].split("|")) for request in site.requests[before:]]
    assert sizes == [50, 30, 50, 30]


@pytest.mark.parametrize("method", ["auto", "kmeans", "lingo"])
@pytest.mark.parametrize("name", ["english", "german"])
def test_a_wiki_shapes_the_overview_and_a_second_run_needs_no_network(name, method, request):
    site, desk = request.getfixturevalue(name), {"english": ENGLISH, "german": GERMAN}[name]
    options = {"thesauri": [site.url], "language": desk.language, "method": method}
    with site.serving():
        first = conspectus.cluster(desk.texts(), **options)
    groups = {frozenset(map(int, c.documents)) for c in first.concepts if c.parent is None}
    assert groups == {frozenset(range(start, start + 6)) for start in (0, 6, 12)}
    nodes = {node.label: node for node in first.ontology}
    assert nodes.keys() >= {desk.top, *(term.label for term in desk.terms)}
    assert {node.relation for node in nodes.values()} == {"broader"}
    assert conspectus.cluster(desk.texts(), **options).to_dict() == first.to_dict()


def test_a_collection_searches_through_its_wiki_and_repeats_that_offline(english, tmp_path):
    with english.serving(), conspectus.Collection(tmp_path / "c.db", thesauri=[english.url]) as new:
        new.add([{"id": str(at), "text": text} for at, text in enumerate(ENGLISH.texts()[3:])])
        hits = [hit.id for hit in new.search("Zorbnet", limit=3)]
    assert sorted(hits) == ["0", "1", "2"]
    with conspectus.Collection(tmp_path / "c.db") as reopened:
        assert [hit.id for hit in reopened.search("Zorbnet", limit=3)] == hits


def test_the_command_looks_a_term_up(site, capfd):
    assert main(["lookup", "house cat", "--thesaurus", site.url, "--format", "json"]) == 0
    sense = json.loads(capfd.readouterr().out)["senses"][0]
    assert (sense["label"], sense["broader"]) == ("Cat", ["Pets", "Felines"])
