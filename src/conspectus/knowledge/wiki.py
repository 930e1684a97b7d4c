"""A MediaWiki site as a thesaurus: redirects are synonyms, and categories are broader terms."""

import re
import threading
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from conspectus.errors import ConspectusError
from conspectus.knowledge.matching import singulars
from conspectus.knowledge.thesaurus import Sense, Thesaurus
from conspectus.knowledge.wiki_store import Answers

if TYPE_CHECKING:
    from conspectus.knowledge.wiki_api import Answer, Client

DEPTH = 3  # of categories above or below a page; further on they drift off the topic
_MEMBER_REPLIES = 4  # of up to 500 narrower terms each
_PREFETCHED = 500  # waiting categories that are considered for filling up a request
_ARTICLE, _CATEGORY = 0, 14  # namespaces
_NO_TITLE = re.compile(r"[#<>\[\]|{}\0-\x1f\x7f\ud800-\udfff]|&#?\w+;")  # "C#" would find "C"
_LONGEST_TITLE = 255  # bytes
_CATEGORIES = {"prop": "categories", "clshow": "!hidden", "cllimit": "max"}
_PAGES = _CATEGORIES | {
    "prop": "redirects|categories|pageprops",
    "redirects": "1",
    "ppprop": "disambiguation",
    "rdprop": "title|fragment",
    "rdnamespace": "0",
    "rdlimit": "max",
}
_MEMBERS = {"list": "categorymembers", "cmnamespace": "0|14", "cmlimit": "max"}

type Ask = Callable[[Client, str, list[str]], Mapping[str, Any]]


class Wiki(Thesaurus):
    """A sense's key ends in its kind and its distance from the page that was looked up."""

    relation = "broader"
    remote = True

    def __init__(self, url: str) -> None:
        self.url, self.name = _checked(url)
        self._answers = Answers()
        self._lock = threading.RLock()  # one request at a time
        self._waiting: dict[str, None] = {}  # categories likely to be asked about, the latest last

    def __repr__(self) -> str:
        return f"<Thesaurus {self.url}>"

    def __reduce__(self) -> tuple[type[Wiki], tuple[str]]:
        return Wiki, (self.url,)

    def __len__(self) -> int:
        return int(self.site()["articles"])

    def __bool__(self) -> bool:
        return True

    def site(self) -> Mapping[str, Any]:
        """Where its API is. The first call checks that it is a wiki."""
        with self._lock:
            if self.url not in (known := self._answers.get("", "site", [self.url])):
                from conspectus.knowledge.wiki_api import Client

                with Client(self.url) as client:
                    self._answers.put("", "site", {self.url: client.find_api(self.url)})
            site: Mapping[str, Any] = known[self.url]
            return site

    def senses(self, terms: Sequence[str], language: str | None = None) -> list[tuple[Sense, ...]]:
        spellings = [_spellings(term, language) for term in terms]
        with self._lock:
            pages = self._known("page", [titles[0] for titles in spellings if titles], _pages)
            absent = [titles for titles in spellings if titles and pages[titles[0]] is None]
            pages = self._known("page", [title for titles in absent for title in titles], _pages)
            found = [
                next((pages[title] for title in titles if pages[title] is not None), None)
                for titles in spellings
            ]
            self._expect(name for page in found if page for name in page["categories"])
        return [(self._page_sense(page),) if page else () for page in found]

    def parents(self, sense: Sense, language: str | None = None) -> tuple[Sense, ...]:
        kind, distance = self._place(sense)
        title = sense.labels[0]
        if not kind or distance >= DEPTH:
            return ()
        with self._lock:
            if kind == "category":
                names = self._above(title)
            else:
                page = self._known("page", [title], _pages)[title]
                names = list(page["categories"]) if page else []
                if own := _own_category(title, names):  # "Cat" is no kind of "Cats"
                    names = [name for name in names + self._above(own) if name != own]
            if distance + 1 < DEPTH:
                self._expect(names)
        names = [name for name in dict.fromkeys(names) if name != title]
        return tuple(self._sense([name], "category", distance + 1) for name in names)

    def children(self, sense: Sense, language: str | None = None) -> tuple[Sense, ...]:
        kind, distance = self._place(sense)
        category = title = sense.labels[0]
        if not kind or distance <= -DEPTH or (kind == "page" and distance):
            return ()
        with self._lock:
            if kind == "page" and (page := self._known("page", [title], _pages)[title]):
                category = _own_category(title, page["categories"]) or title
            members = self._known("members", [category], _members)[category]
        return tuple(
            self._sense([name], member_kind, min(distance, 0) - 1)
            for name, member_kind in members.items()
            if name != title
        )

    def _page_sense(self, page: Mapping[str, Any]) -> Sense:
        """The page "Cat" and its category "Cats" are one node, so that a Manx is under both."""
        labels = page["labels"]
        return self._sense(labels, "page", 0, _own_category(labels[0], page["categories"]))

    def _sense(self, labels: list[str], kind: str, distance: int, id: str | None = None) -> Sense:
        node = f"{self.name}:{id or labels[0]}"
        return Sense(f"{node}|{kind}|{distance}", node, tuple(labels), "", self.name)

    def _place(self, sense: Sense) -> tuple[str, int]:
        if sense.source != self.name:
            return "", 0
        _, kind, distance = sense.key.rsplit("|", 2)
        return kind, int(distance)

    def _expect(self, categories: Iterable[str]) -> None:
        for name in categories:
            self._waiting.pop(name, None)
            self._waiting[name] = None

    def _above(self, category: str) -> list[str]:
        """A request that is needed anyway is filled up with the categories that are waiting."""
        api = self.site()["api"]
        if category not in (known := self._answers.get(api, "category", [category])):
            from conspectus.knowledge.wiki_api import batches

            latest = list(islice(reversed(self._waiting), _PREFETCHED))
            self._answers.get(api, "category", latest)
            unknown = [name for name in dict.fromkeys([category, *latest]) if name not in known]
            self._known("category", next(batches(unknown)), _categories)
            self._waiting = {name: None for name in self._waiting if name not in known}
        return list(known[category])

    def _known(self, kind: str, questions: list[str], ask: Ask) -> Mapping[str, Any]:
        """Stored answers, after asking for those that are lacking. A failure is never stored."""
        api = self.site()["api"]
        known = self._answers.get(api, kind, questions)
        if lacking := [question for question in dict.fromkeys(questions) if question not in known]:
            from conspectus.knowledge.wiki_api import Client, batches

            with Client(self.url) as client:
                for batch in batches(lacking):
                    self._answers.put(api, kind, ask(client, api, batch))
        return known


def _checked(url: str) -> tuple[str, str]:
    """The URL to keep, and the site's name."""
    try:
        parts = urlsplit(url.strip())
        named = parts.hostname and parts.port != 0
    except ValueError:
        named = None
    if not named:
        raise ConspectusError(
            "bad_option", "A wiki's URL is broken. Give one such as https://en.wikipedia.org."
        )
    if parts.username is not None:
        raise ConspectusError(
            "bad_option",
            f"The URL of {parts.hostname} holds a login, which would be stored with the answers. "
            "Name a wiki that can be read without one.",
        )
    return parts._replace(query="", fragment="").geturl(), parts.netloc.lower()


def _spellings(term: str, language: str | None) -> list[str]:
    """The titles to try, in order. A wiki ignores only the case of the first letter."""
    term = " ".join(unicodedata.normalize("NFC", term).replace("_", " ").split())
    if not term or _NO_TITLE.search(term) or len(term.encode()) > _LONGEST_TITLE:
        return []
    cases = [term]
    if not (term.isupper() and len(term) <= 5):  # an acronym is not the word that it spells
        cases += [term.lower(), " ".join(word.capitalize() for word in term.split())]
    if language in (None, "en"):
        cases += [base for case in cases[:2] for base in singulars(case)]
    first: dict[str, str] = {}
    for case in cases:
        first.setdefault(case[0].upper() + case[1:], case)
    return list(first.values())


def _own_category(title: str, categories: list[str]) -> str | None:
    return next((name for name in categories if title in (name, *singulars(name))), None)


def _pages(client: Client, api: str, titles: list[str]) -> dict[str, Any]:
    """Also under its own title, by which a page that a redirect led to will be asked for."""
    answer = client.query(api, _PAGES | {"titles": "|".join(titles)})
    pages = {title: _page(answer, title) for title in titles}
    return {page["labels"][0]: page for page in pages.values() if page} | pages


def _page(answer: Answer, title: str) -> dict[str, Any] | None:
    """None where there is no such page, and nothing where it stands for no one thing."""
    passed = [title]
    while move := answer.moves.get(passed[-1]):
        if move.get("tofragment") or move["to"] in passed:  # a section is a subtopic
            return {}
        passed.append(move["to"])
    page = answer.pages.get(passed[-1], {})
    if page.get("ns") != _ARTICLE or page.keys() & {"missing", "invalid"}:
        return None
    if "disambiguation" in page.get("pageprops", ()) or _is_ambiguous(page["title"]):
        return {}
    others = [link["title"] for link in page["redirects"] if not link.get("fragment")]
    labels = [page["title"], *(other for other in others if not _is_ambiguous(other))]
    return {"labels": list(dict.fromkeys(labels)), "categories": _names(page)}


def _is_ambiguous(title: str) -> bool:
    return title.endswith("(disambiguation)")  # all that shows without the Disambiguator extension


def _categories(client: Client, api: str, names: list[str]) -> dict[str, Any]:
    titles = "|".join(f"Category:{name}" for name in names)  # every language knows this prefix
    pages = client.query(api, _CATEGORIES | {"titles": titles}).pages
    above = {_unprefixed(title): _names(page) for title, page in pages.items()}
    return {name: above.get(name, []) for name in names}


def _members(client: Client, api: str, names: list[str]) -> dict[str, Any]:
    (name,) = names
    answer = client.query(api, _MEMBERS | {"cmtitle": f"Category:{name}"}, _MEMBER_REPLIES)
    pages = {one["title"]: "page" for one in answer.members if one["ns"] == _ARTICLE}
    below = [_unprefixed(one["title"]) for one in answer.members if one["ns"] == _CATEGORY]
    return {name: pages | dict.fromkeys(below, "category")}


def _names(page: Mapping[str, Any]) -> list[str]:
    return list(dict.fromkeys(_unprefixed(category["title"]) for category in page["categories"]))


def _unprefixed(title: str) -> str:
    return title.partition(":")[2]
