"""Operators, filters and hits, which are the same in both modes."""

import json

import pytest
from collection.checks import concept_of, group, ids, marked, refused

from conspectus import Collection, Document

both_modes = pytest.mark.parametrize("mode", ["semantic", "keyword"])

WALLS = {
    "thin": "Heat flows through a thin wall.",
    "apart": "The wall is thin, and heat escapes.",
    "steel": "A thin wall of steel holds the heat.",
    "hamlet": "To be, or not to be.",
}


@both_modes
@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('"thin wall"', {"thin", "steel"}),
        ("“Thin walls”", {"thin", "steel"}),
        ('heat "wall of steel"', {"steel"}),
        ('"wall in steel"', set()),
        ('"thin wall" "heat flows"', {"thin"}),
        ("heat -steel", {"thin", "apart"}),
        ('heat -"thin wall"', {"apart"}),
        ("thin-wall", {"thin", "apart", "steel"}),
        ('"thin wall', {"thin", "apart", "steel"}),
        ('"to be or not to be"', {"hamlet"}),
        ("-steel", set()),
        ("the of", set()),
        ("", set()),
        ("xyzzy", set()),
    ],
)
def test_phrases_are_required_and_words_excluded(make, mode, query, expected):
    assert set(ids(make(WALLS).search(query, mode=mode))) == expected


def test_a_phrase_spans_neither_title_and_text_nor_two_documents(make):
    documents = [Document("1", "Very thin", "Wall paint is red"), Document("2", "", "ink dries")]
    collection = make(documents)
    assert collection.search('"thin wall"') == collection.search('"red ink"') == []


@both_modes
def test_case_accents_and_endings_do_not_matter(news, mode):
    assert set(ids(news.search("CAFES", 2, mode))) == {"a29", "a38"}


@pytest.mark.parametrize("query", ['"ann@example.org"', "https://www.example.com/faq", "die die"])
def test_addresses_and_what_looks_like_foreign_stop_words_can_be_found(make, query):
    text = query.strip('"')
    collection = make({"1": text, "2": "Ann reads an example."}, language="en")
    hit = collection.search(query, mode="keyword")[0]
    assert hit.id == "1"
    assert marked(hit)


@both_modes
def test_an_empty_collection_finds_nothing(make, mode):
    assert make().search('big "cats" -dog', mode=mode, where={"year": 2020}) == []


@both_modes
def test_a_smaller_limit_gives_the_start_of_a_larger(news, mode):
    every = news.search("electric train battery", 10**12, mode)
    assert news.search("electric train battery", 3, mode) == every[:3]
    assert [hit.score for hit in every] == sorted((hit.score for hit in every), reverse=True)


@pytest.mark.parametrize(
    "options", [{"limit": 0}, {"limit": 2.5}, {"mode": "fuzzy"}, {"where": "year"}, {"query": None}]
)
def test_bad_options_are_refused(news, options):
    with refused("bad_option"):
        news.search(**{"query": "cats"} | options)


def test_an_enormous_query_is_refused(news):
    with refused("too_large", "100,000"):
        news.search("cat " * 30_000)


@both_modes
@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ({"year": 2025}, {"a5", "a35"}),
        ({"Year": ["2021", 2022]}, {"a27", "a33"}),
        ({"year": {">": 2023, "<=": 2024}}, {"a21", "a43"}),
        ({"year": 2025, "section": "Food"}, set()),
    ],
)
def test_filters_by_field(news, mode, where, expected):
    assert set(ids(news.search('"big cats"', mode=mode, where=where))) == expected


def test_filters_see_into_lists_paths_and_dates(make):
    collection = make(
        [
            {
                "id": "1",
                "text": "tea",
                "tags": ["x", "y"],
                "by": {"name": "Ann"},
                "on": "2024-03-09",
            },
            {"id": "2", "text": "tea", "tags": "y; z", "by": {"name": "Bo"}, "on": "2023-12-01"},
        ]
    )
    for where, expected in [
        ({"tags": "y"}, {"1", "2"}),
        ({"tags": "z"}, {"2"}),
        ({"by.name": "ann"}, {"1"}),
        ({"on": {">=": 2024}}, {"1"}),
        ({"on": {"<=": "2023-12"}}, {"2"}),
    ]:
        assert set(ids(collection.search("tea", where=where))) == expected


def test_an_unknown_field_names_the_known_ones(news):
    with refused("unknown_field", "section"):
        news.search("cats", where={"yaer": 2024})


@both_modes
def test_filters_by_concept_and_by_node(topics, mode):
    def found(**filters):
        return set(ids(topics.search("tiger violin volcano", 99, mode, **filters)))

    tiger, violin = concept_of(topics, "tiger0"), concept_of(topics, "violin0")
    assert found(concept=violin.id) == found(concept=violin.label.upper()) == group("violin")
    assert found(concept=[tiger, violin]) == group("tiger", "violin")
    [node] = [node for node in topics.overview().ontology if node.id == violin.node]
    for name in (node.id, node.label, *node.parents):
        assert found(node=name) == group("violin")
    for unknown in ("concept", "node"):
        with refused("not_found"):
            found(**{unknown: "No such thing"})


@both_modes
def test_a_hit_marks_its_matches_and_says_why(news, mode):
    hit = news.search("poached tiger", mode=mode)[0]
    assert (hit.id, marked(hit)) == ("a1", ["tigers", "poaching"])
    assert [hit.title[start:end] for start, end in hit.title_marks] == ["Tiger", "poaching"]
    assert hit.reasons[0] == "has “Tiger”, “poaching”"
    assert hit.document.fields["section"] == "wildlife"
    assert json.loads(json.dumps(hit.to_dict()))["marks"] == [list(mark) for mark in hit.marks]


def test_the_snippet_is_the_passage_with_most_matches_and_has_no_markup(make):
    filler = "Nothing much happens here. " * 30
    text = f"An otter. {filler}<p>The <b>otter</b> ate a crab &amp; left.</p> {filler}"
    [hit] = make({"1": text}).search("otter crab")
    assert hit.snippet.startswith("… The otter ate a crab & left.")
    assert hit.snippet.endswith(" …")
    assert marked(hit) == ["otter", "crab"]


def test_the_end_of_a_very_long_text_is_found_and_shown(make):
    text = "Plain words fill these pages. " * 20_000 + "At last the zeppelins land."
    [hit] = make({"long": text, "short": "Plain words."}).search('"zeppelin lands"')
    assert (hit.id, marked(hit)) == ("long", ["zeppelins land"])


@pytest.mark.parametrize("mode", ["keyword", "semantic"])
@pytest.mark.parametrize(("query", "match"), [("cat", "cats"), ('"thin wall"', "thin walls")])
def test_a_long_texts_snippet_is_not_drawn_to_a_lookalike(make, mode, query, match):
    text = "Each wall has a thin category and a location. " * 1_000 + "Two cats like thin walls."
    [hit] = make({"long": text}).search(query, mode=mode)
    assert marked(hit)[-1] == match
    assert f"“{match}”" in hit.reasons[0]


def test_hits_outlive_a_removal_and_the_collection(news):
    first, second = news.search("tiger"), news.search("sourdough")
    news.remove(["a1"])
    news.close()
    assert "Tiger" in first[0].title
    assert "ourdough" in second[0].title + second[0].snippet


def test_a_hit_that_another_writer_removed_says_so(news):
    hit = news.search("tiger")[0]
    with Collection(news.path) as other:
        other.remove(["a1"])
    assert (hit.document.id, hit.snippet) == ("a1", "")
    assert "removed" in hit.reasons[0]


def test_hits_can_be_grouped(topics):
    hits = topics.search("claws cubs prey lava ash vent", 99)
    tops = [each for each in topics.group(hits).concepts if each.parent is None]
    assert sorted(map(sorted, (each.documents for each in tops))) == [
        sorted(group("tiger")),
        sorted(group("volcano")),
    ]


@both_modes
@pytest.mark.parametrize(
    ("language", "texts", "query", "mark"),
    [
        (
            "de",
            ["Die alten Häuser sind sehr schön und groß.", "Der Zug ist zu spät."],
            "Haus",
            "Häuser",
        ),
        ("zh", ["我们喜欢学习数学", "今天的天气很好"], "数学", "数学"),
    ],
)
def test_other_languages_are_detected_and_searched(make, mode, language, texts, query, mark):
    collection = make(dict(zip("12", texts, strict=True)))
    [hit] = collection.search(query, mode=mode)
    assert (collection.info()["language"], hit.id, marked(hit)) == (language, "1", [mark])
