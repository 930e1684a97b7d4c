from concurrent.futures import ThreadPoolExecutor

import pytest
from carrot2.calls import (
    ALGORITHMS,
    KMEANS,
    LINGO,
    NOTES,
    STC,
    cluster,
    failure,
    groups,
    labels,
    post,
    request,
)
from hypothesis import given
from hypothesis import strategies as st

LABEL = "Snow leopard cubs"
DOCUMENTS = [{"text": f"{word}: the snow leopard cubs"} for word in ("Seen", "Found", "Fed")]
SLOW = {"wordFilters": [{"regexp": ["(a|aa)+$"]}]}


def is_stopped(dcs, kind, *entries):
    dictionaries = {"labelFilters": [{kind: entries}]}
    return LABEL not in labels(cluster(dcs, LINGO, DOCUMENTS, dictionaries=dictionaries))


@pytest.mark.parametrize(
    ("kind", "entry"),
    [
        ("exact", "Snow leopard cubs"),
        ("exact", "Snow Leopard Cubs"),  # as Carrot2 writes it
        *(
            ("glob", entry)
            for entry in [
                "SNOW leopard cubs",
                "* cubs",
                "* snow leopard cubs *",
                "+ leopard +",
                "? ? cubs",
                "snow * ?",
                "*? leopard ?",
                "\"Snow\" 'leopard' *",
                r"sn\ow *",
            ]
        ),
        *(
            ("regexp", entry)
            for entry in [
                "opar",
                "(?i)^SNOW",
                r"^\p{Upper}\p{Lower}+\h",
                r"\Qleopard\E cubs\z",
                r"[a-z&&[^a-t]]bs",
                r"(?x) S n o w  # spaced out",
                r"(?<vowel>o).*\k<vowel>",
                r"\x{53}\u006e\0157",
            ]
        ),
    ],
)
def test_a_matching_label_filter_stops_the_label(dcs, kind, entry):
    assert is_stopped(dcs, kind, entry)


@pytest.mark.parametrize(
    ("kind", "entries"),
    [
        ("exact", ["snow leopard cubs", "Snow leopard", ""]),
        ("glob", ["leopard", "snow leopard", "+ snow *", "? cubs", '"snow" *', "snow *? ?"]),
        ("glob", ["*", "+", "? ? ?", "sno* *", "snow * *", '"Snow *', "", "snow \\"]),  # invalid
        ("regexp", ["SNOW", "^leopard", r"\Q.\E", r"\d", "(?i)tiger", "CUBS"]),
    ],
)
def test_other_label_filters_leave_it(dcs, kind, entries):
    assert not is_stopped(dcs, kind, *entries)


def test_each_regexp_numbers_its_own_groups(dcs):
    assert is_stopped(dcs, "regexp", r"(x)\1", r"(o)w le\1")


def test_a_glob_never_backtracks(dcs):
    def remains(entry):
        documents = [{"text": f"{word}: bed and breakfast and spa"} for word in ("Seen", "Found")]
        found = cluster(dcs, LINGO, documents, dictionaries={"labelFilters": [{"glob": [entry]}]})
        return "Bed and breakfast and spa" in labels(found)

    assert [remains(f"{run} and spa") for run in ("*", "*?")] == [False, True]
    assert [remains(f"{run} and breakfast *") for run in ("*", "*?")] == [True, False]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_only_k_means_ignores_label_filters(dcs, algorithm):
    dictionaries = {"labelFilters": [{"exact": ["Glacier"]}, {"regexp": ["(?i)violin"]}]}
    found = " ".join(labels(cluster(dcs, algorithm, dictionaries=dictionaries))).lower()
    assert "bread" in found
    assert ("violin" in found) == (algorithm == KMEANS)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("entry", [{"exact": ["zebra"]}, {"glob": ["ZEBRA"]}, {"regexp": ["^zeb"]}])
def test_a_filtered_word_groups_nothing(dcs, algorithm, entry):
    documents = [*NOTES, {"text": "Zebra, stripe"}, {"text": "ZEBRA, foal"}]
    assert [18, 19] in groups(cluster(dcs, algorithm, documents)).values()
    found = cluster(dcs, algorithm, documents, dictionaries={"wordFilters": [entry]})
    assert not any(18 in each["documents"] for each in found)


def test_word_filters_see_lower_case(dcs):
    dictionaries = {"wordFilters": [{"exact": ["Violin"], "regexp": ["[A-Z]"]}]}
    assert cluster(dcs, STC, dictionaries=dictionaries) == cluster(dcs, STC)


def test_a_filtered_word_can_stand_inside_a_label(dcs):
    documents = [{"text": f"{word}: the Tour de France"} for word in ("Seen", "Won")]
    dictionaries = {"wordFilters": [{"exact": ["de"]}]}
    assert labels(cluster(dcs, LINGO, documents, dictionaries=dictionaries)) == ["Tour de France"]


def test_a_slow_regexp_is_stopped_and_the_server_goes_on(dcs):
    body = request(documents=[{"text": "a" * 55 + "b"}] * 2, dictionaries=SLOW)
    with ThreadPoolExecutor() as threads:
        slow = threads.submit(post, dcs, body)
        assert cluster(dcs)
    status, message = failure(slow.result())
    assert status == 400
    assert "dictionaries were stopped" in message


@pytest.mark.parametrize(
    ("entries", "limit"),
    [
        ({"regexp": ["(((a{100}){100}){100}){100}"]}, "50,000 parts"),
        ({"regexp": ["()" * 40_000]}, "50,000 parts"),
        ({"regexp": [r"\R" * 40_000]}, "50,000 parts"),
        ({"glob": ["a " * 200_000]}, "250,000 characters"),
    ],
)
def test_patterns_that_would_take_long_to_compile_are_refused(dcs, entries, limit):
    status, message = failure(post(dcs, request(dictionaries={"labelFilters": [entries]})))
    assert status == 400
    assert limit in message


@given(st.text("ab ()[]{}12,*+?|^$.\\\"'-&<=!:ipQE", max_size=8))
def test_any_pattern_is_used_or_called_invalid(dcs, entry):
    filters = [{"glob": [entry], "regexp": [entry]}]
    reply = post(dcs, request(documents=DOCUMENTS, dictionaries={"labelFilters": filters}))
    assert reply.is_success or "not valid" in reply.json()["stacktrace"]
