"""What a real wiki cannot be made to say on demand: errors, old shapes and recorded replies."""

import json
import pickle

import pytest
from knowledge.helpdesk import ENGLISH
from knowledge.wikis import scripted

import conspectus
from conspectus import ConspectusError, ConspectusWarning

CAT = {"query": {"pages": [{"ns": 0, "title": "Cat", "redirects": [{"title": "Moggy"}]}]}}
LAG = {"error": {"code": "maxlag", "info": "Waiting for a database server"}}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CONSPECTUS_CACHE", str(tmp_path))
    return tmp_path


@pytest.fixture
def waits(monkeypatch):
    slept = []
    monkeypatch.setattr("conspectus.knowledge.wiki_api.time.sleep", slept.append)
    return slept


def in_turn(*replies):
    """The replies one by one, and then the last for ever."""
    left = list(replies)
    return scripted(lambda _: left.pop(0) if len(left) > 1 else left[0])


def synonyms(server, term="Cat"):
    return conspectus.read_thesaurus(server.url).synonyms(term)


def test_only_the_latest_continuation_is_sent_and_lists_are_merged():
    more = {"query": {"pages": [{"ns": 0, "title": "Cat", "redirects": [{"title": "Puss"}]}]}}
    with in_turn(
        CAT | {"continue": {"rdcontinue": "1", "continue": "||"}},
        {"continue": {"clcontinue": "2", "continue": "||redirects"}},
        more,
    ) as server:
        assert synonyms(server) == ["Moggy", "Puss"]
    first, _, last = server.requests
    assert first["continue"] == ""
    assert last == first | {"clcontinue": "2", "continue": "||redirects"}


@pytest.mark.parametrize(
    ("refusal", "wait"),
    [
        (LAG, 5),
        ((200, {"Retry-After": "9"}, LAG), 9),
        ({"error": {"code": "ratelimited"}}, 5),
        ((429, {"Retry-After": "Wed, 21 Oct 2026 07:28:00 GMT"}, "<html>"), 5),
        ((503, {}, "<html>"), 5),
    ],
)
def test_a_busy_wiki_is_given_time(refusal, wait, waits):
    with in_turn(refusal, CAT) as server:
        assert synonyms(server) == ["Moggy"]
    assert waits == [wait]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (LAG, "too busy"),
        ((429, {"Retry-After": "3600"}, ""), "too busy"),
        ({"error": {"code": "readapidenied", "info": "You need read permission."}}, "permission"),
        ((403, {}, "<html>"), "CONSPECTUS_CONTACT"),
        ((500, {}, "<html>"), "answered 500"),
        ("<html>", "JSON"),
        ({"batchcomplete": True}, "empty answer"),
        ({"query": {"pages": [1]}}, "wrong shape"),
        (CAT | {"continue": {"rdcontinue": "1"}}, "never finishes"),
    ],
)
def test_a_failure_is_explained_and_not_remembered(reply, cause, waits):
    replies = [reply]
    with scripted(lambda _: replies[-1]) as server:
        with pytest.raises(ConspectusError, match=cause) as refusal:
            synonyms(server)
        assert refusal.value.code == "remote_error"
        assert sum(waits) <= 35
        replies.append(CAT)
        assert synonyms(server) == ["Moggy"]


def test_answers_and_absences_are_kept_for_the_next_run():
    with in_turn(CAT) as server:
        assert [synonyms(server), synonyms(server, "Unicorn")] == [["Moggy"], []]
    assert [synonyms(server), synonyms(server, "Unicorn")] == [["Moggy"], []]
    with pytest.raises(ConspectusError, match="cannot be reached"):
        synonyms(server, "Dog")


def test_a_damaged_cache_is_started_afresh(cache):
    (cache / "wikis.sqlite").write_bytes(b"rubbish" * 100)
    with in_turn(CAT) as server:
        assert synonyms(server) == ["Moggy"]
    assert synonyms(server) == ["Moggy"]


def test_a_wiki_can_be_sent_to_a_worker():
    with in_turn(CAT) as server:
        wiki = pickle.loads(pickle.dumps(conspectus.read_thesaurus(server.url)))
        assert (len(wiki), wiki.synonyms("Cat")) == (7, ["Moggy"])


def test_the_user_agent_names_whoever_runs_it(monkeypatch):
    monkeypatch.setenv("CONSPECTUS_CONTACT", "me@example.org")
    with in_turn(CAT) as server:
        synonyms(server)
    assert server.agent == f"Conspectus/{conspectus.__version__} (me@example.org)"


def test_a_wiki_too_old_to_list_redirects_says_so():
    warnings = {"query": {"*": "Unrecognized value for parameter 'prop': redirects"}}
    old = {"warnings": warnings, "query": {"pages": {"1": {"ns": 0, "title": "Cat"}}}}
    with in_turn(old) as server, pytest.warns(ConspectusWarning, match="1.24"):
        assert synonyms(server) == []


def test_the_wiki_is_sent_terms_and_never_a_sentence():
    texts = [f"{text}. My own private password is swordfish today." for text in ENGLISH.texts()]
    with in_turn({"query": {"pages": []}}) as server:
        conspectus.cluster(texts, thesauri=[server.url])
    titles = [title for request in server.requests for title in request["titles"].split("|")]
    assert {"Zorbnet", "remote gateway"} <= set(titles)
    assert max(len(title.split()) for title in titles) <= 5


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("http://", "broken"),
        ("http://me:secret@127.0.0.1:{port}/", "holds a login"),
        ("http://127.0.0.1:{port}/physh.ttl", "a file, not a wiki"),
    ],
)
def test_a_wrong_address_is_refused_unasked(url, cause):
    with in_turn(CAT) as server, pytest.raises(ConspectusError, match=cause) as refusal:
        conspectus.read_thesaurus(url.format(port=server.server_port))
    assert "secret" not in str(refusal.value)
    assert not server.requests


@pytest.fixture
def recorded(shared):
    def replay(*names):
        files = (shared / "thesauri" / "mediawiki" / f"{name}.json" for name in names)
        return in_turn(*(json.loads(file.read_text()) for file in files))

    return replay


@pytest.mark.shared
@pytest.mark.parametrize(
    ("name", "term", "ask", "expected"),
    [
        ("v1-redirects", "Arya Stark", "synonyms", "Cat of the Canals"),
        ("v1-normalized-redirect", "arya", "synonyms", "Arya Stark"),
        ("v1-categories", "Arya Stark", "broader", "House Stark"),
        ("v2-redirects", "Adams, Douglas", "synonyms", "Douglas Noel Adams"),
        ("v2-categories", "Douglas Adams", "broader", "English atheists"),
    ],
)
def test_recorded_pages(name, term, ask, expected, recorded):
    # These recordings go on to lists that are never asked for here.
    with recorded(name, "v1-missing") as server:
        assert expected in getattr(conspectus.read_thesaurus(server.url), ask)(term)


@pytest.mark.shared
@pytest.mark.parametrize(
    ("name", "term"),
    [
        ("v1-disambiguation", "castor"),
        ("v2-disambiguation", "Douglas Adams (disambiguation)"),
        ("v1-fragment", "P = BPP problem"),
        ("v1-missing", "Why I am still trying this kind of stuff, huh?"),
        ("v1-invalid", "It%27s not"),
    ],
)
def test_recorded_replies_that_give_no_sense(name, term, recorded):
    with recorded(name, "v1-missing") as server:
        assert conspectus.read_thesaurus(server.url).senses([term]) == [()]
    assert server.requests[0]["titles"] == term


@pytest.mark.shared
def test_a_recorded_continuation(recorded, shared):
    names = [f"v1-continue-{number}" for number in (1, 2, 3)]
    last = json.loads((shared / "thesauri" / "mediawiki" / f"{names[-1]}.json").read_text())
    with recorded("v1-redirects", *names) as server:
        narrower = conspectus.read_thesaurus(server.url).narrower("Arya Stark")
    assert len(narrower) > 1000
    assert f"Category:{narrower[-1]}" == last["query"]["categorymembers"][-1]["title"]
    assert server.requests[-1]["cmcontinue"] == "subcat|4b273d4d430109018f08|51152859"
