import json

import pytest
from carrot2.calls import ALGORITHMS, KMEANS, STC, clusters_in, failure, post, request
from hypothesis import given
from hypothesis import strategies as st

from conspectus.web.carrot2.parameters import SHAPES

UNKNOWN = "Unrecognized extra attributes with keys: "
UNHANDLED = 500, "Unhandled internal exception."


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b"null",
        b"\xff\xfe{",
        b'{"query": "jaguar"}',
        b'{"documents": {}}',
        b'{"documents": ["text"]}',
        b'{"parameters": {"scoreWeight": NaN}}',
        *(b'{"documents": [{"a": %b}]}' % value for value in b"1 true null {} [1] [[]]".split()),
        pytest.param(b"[" * 1_000_000, id="nested"),
        pytest.param(b'"\\' * 500_000, id="unclosed strings"),
        pytest.param(b"/* " * 500_000, id="unclosed comments"),
    ],
)
def test_an_unparsable_body(dcs, body):
    reply = dcs.post("/service/cluster", content=body)
    assert failure(reply) == (400, "Could not parse request body.")


def test_the_trace_names_the_cause_and_is_absent_without_one(dcs):
    error = post(dcs, request(documents=[{}, {"year": 2020}])).json()
    assert list(error) == ["type", "message", "exception", "stacktrace"]
    assert "document 1, 'year' must be a string" in error["stacktrace"]
    assert list(post(dcs, {}).json()) == ["type", "message"]


def test_comments_are_skipped_but_not_inside_strings(dcs):
    body = """{ // the language is the template's
        "documents": /* two */ [{"a": "x // big cats"}, {"a": "y /* big cats */"}]}"""
    [found] = clusters_in(dcs.post("/service/cluster?template=lingo", content=body))
    assert found["labels"] == ["Big cats"]


def test_the_first_failing_check_decides(dcs):
    reply = dcs.post("/service/cluster?template=no+such%21", content="{")
    assert failure(reply) == (400, "Template not available: no such!")
    body = {"documents": None, "parameters": {"desiredClusterCount": 1, "queryHint": 5, "x": 1}}
    parameters = body["parameters"]

    def message():
        status, text = failure(post(dcs, body))
        assert status == 400
        return text

    assert message() == "Algorithm must not be empty."
    body["algorithm"] = "lingo"
    assert message() == "Algorithm not available: lingo"
    body["algorithm"] = "Lingo"
    assert message() == UNKNOWN + "x"
    del parameters["x"]
    assert message().startswith("Value at key 'queryHint' should be an")
    parameters["queryHint"] = None
    assert message() == "Value must be >= 2: 1"
    parameters["desiredClusterCount"] = 5.0
    assert message() == "Clustering language must not be empty."
    body["language"] = "english"
    assert message() == "Language not available: english"
    body["language"] = "English"
    assert failure(post(dcs, body)) == UNHANDLED
    del body["documents"]
    assert post(dcs, body).json() == {"clusters": []}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (request(maxClusters=5), UNKNOWN + "maxClusters"),
        (request(STC, preprocessing={"phraseDfThreshold": 1}), UNKNOWN + "phraseDfThreshold"),
        (request(KMEANS, scoreWeight=0), UNKNOWN + "scoreWeight"),
        (request(**{"preprocessing.wordDfThreshold": 1}), UNKNOWN + "preprocessing.wordDf"),
        (request(**{"@type": "Lingo"}), UNKNOWN + "@type"),
        (request(dictionaries={"wordFilters": [{"words": []}]}), UNKNOWN + "words"),
        (request(model="minilm"), UNKNOWN + "model"),
        *(
            (request(STC, maxClusters=value), "Value at key 'maxClusters' should be an")
            for value in ("5", 5.5, True, [5], 2**31, 10**400)
        ),
        (request(preprocessing=1), "Value at key 'preprocessing' should be an"),
        (request(dictionaries={"wordFilters": [{"exact": "a"}]}), "Value at key 'exact' should"),
        (request(dictionaries={"wordFilters": [None]}), "Value at key 'wordFilters' should"),
        (request(desiredClusterCount=101), "Value must be <= 100: 101"),
        (request(scoreWeight=2), "Value must be <= 1.0: 2.0"),
        (request(KMEANS, partitionCount=1), "Value must be >= 2: 1"),
    ],
)
def test_a_bad_parameter(dcs, body, message):
    status, found = failure(post(dcs, body))
    assert (status, found[: len(message)]) == (400, message)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (request(documents=[None]), "null"),
        (request(desiredClusterCount=None), "desiredClusterCount is null"),
        (request(documents=[{str(name): ""} for name in range(129)]), "128 field names"),
        (request(dictionaries={"labelFilters": [{"regexp": ["(a"]}]}), "'(a' is not valid"),
        (request(dictionaries={"wordFilters": [{"regexp": [r"\p{No such}"]}]}), "not valid"),
    ],
)
def test_what_carrot2_does_not_check_is_a_500_with_its_cause(dcs, body, cause):
    reply = post(dcs, body)
    assert failure(reply) == UNHANDLED
    assert cause in reply.json()["stacktrace"]


KEYS = st.sampled_from(sorted({key for shape in SHAPES.values() for key in shape} | {"@type"}))
VALUES = st.recursive(
    st.booleans() | st.integers(-1, 6) | st.floats(0, 3) | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=2),
)


@given(st.sampled_from(ALGORITHMS), st.dictionaries(KEYS, VALUES, max_size=2))
def test_any_parameters_get_clusters_or_a_refusal(dcs, algorithm, parameters):
    reply = dcs.post("/service/cluster", content=json.dumps(request(algorithm, **parameters)))
    assert "clusters" in reply.json() or failure(reply)[0] == 400
