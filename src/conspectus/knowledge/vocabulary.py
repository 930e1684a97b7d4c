"""A thesaurus held in memory, whatever file it came from."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from conspectus.knowledge.entries import Content, Entry, Label, language_of
from conspectus.knowledge.matching import closeness, forms_of, keys_of
from conspectus.knowledge.thesaurus import Sense, Thesaurus

_DEFAULT_LANGUAGE = "en"  # of labels that state none, when the caller names none either


class _Index(NamedTuple):
    """The labels that can match in one language. Those with the same key form a chain."""

    labels: list[Label]
    owners: list[Entry]
    forms: list[str]
    last: dict[str, int]  # by key
    previous: list[int]  # -1 at the chain's end
    acronyms: bool  # capitals mean something: they are not simply how all labels are written


class _Match(NamedTuple):
    order: tuple[int, bool, int, int]  # closeness, other letter case, rank, place in the file
    entry: Entry
    label: Label


class Vocabulary(Thesaurus):
    """Threads may build an index twice, but never see half of one."""

    def __init__(self, name: str, content: Content) -> None:
        self.name = name
        self.relation = content.relation
        self.content = content
        self._indexes: dict[str, _Index] = {}

    def __repr__(self) -> str:
        return f"<Thesaurus {self.name}: {len(self):,} senses>"

    def __len__(self) -> int:
        return self._size

    @cached_property
    def _size(self) -> int:
        return sum(bool(entry.labels) for entry in self.content.entries)

    @cached_property
    def _entries(self) -> dict[str, Entry]:
        return {entry.id: entry for entry in self.content.entries}

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        children = defaultdict(list)
        for entry in self.content.entries:
            for parent in entry.parents:
                children[parent].append(entry.id)
        return dict(children)

    @cached_property
    def _languages(self) -> list[str]:
        stated = {label.language for entry in self.content.entries for label in entry.labels}
        codes = {code or _DEFAULT_LANGUAGE for code in stated}
        return sorted(codes, key=lambda code: (code != _DEFAULT_LANGUAGE, code))

    def senses(self, terms: Sequence[str], language: str | None = None) -> list[tuple[Sense, ...]]:
        forms = forms_of(terms)
        found: dict[int, list[_Match]] = defaultdict(list)
        for code in [language_of(language)] if language else self._languages:
            index = self._index(code)
            for position, key in enumerate(keys_of(forms, code)):
                if key in index.last and forms[position]:
                    found[position] += _matches(index, key, terms[position], forms[position], code)
        senses: list[tuple[Sense, ...]] = [()] * len(terms)
        for position, matches in found.items():
            senses[position] = self._best(matches, language_of(language))
        return senses

    def parents(self, sense: Sense, language: str | None = None) -> tuple[Sense, ...]:
        return self._linked(sense, language, lambda entry: entry.parents)

    def children(self, sense: Sense, language: str | None = None) -> tuple[Sense, ...]:
        return self._linked(sense, language, lambda entry: self._children.get(entry.id, ()))

    def _index(self, language: str) -> _Index:
        if language not in self._indexes:
            self._indexes[language] = _indexed(self.content.entries, language)
        return self._indexes[language]

    def _best(self, matches: list[_Match], language: str) -> tuple[Sense, ...]:
        """Inflections count only where nothing matches exactly: "glasses" is not "glass"."""
        matches.sort(key=lambda match: match.order)
        senses: dict[str, Sense] = {}
        for order, entry, label in matches:
            if order[0] > matches[0].order[0] or entry.id in senses:
                continue
            if sense := self._sense(entry, language or label.language, not language, label):
                senses[entry.id] = sense
        return tuple(senses.values())

    def _sense(
        self, entry: Entry, language: str, any_will_do: bool, word: Label | None = None
    ) -> Sense | None:
        shown = [label for label in entry.labels if label.use != "match"]
        wanted = (language or _DEFAULT_LANGUAGE, "")
        labels = [label.text for label in shown if label.language in wanted]
        if not labels and shown and any_will_do:
            return self._sense(entry, shown[0].language, False, word)
        if not labels:
            return None
        node = entry.id if "://" in entry.id else f"{self.name}:{entry.id}"
        definition = entry.definitions.get(wanted[0]) or entry.definitions.get("", "")
        key = f"{node}%{word.text if word else labels[0]}@{wanted[0]}"
        return Sense(key, node, tuple(dict.fromkeys(labels)), definition, self.name)

    def _linked(
        self, sense: Sense, language: str | None, step: Callable[[Entry], Iterable[str]]
    ) -> tuple[Sense, ...]:
        """The nearest senses, through entries that are obsolete or lack the language."""
        start = self._entries.get(sense.node.removeprefix(f"{self.name}:"))
        if start is None:
            return ()
        code = language_of(language) or sense.key.rpartition("@")[2]
        seen, passed, senses = {start.id}, [start], []
        for entry in passed:
            for id in step(entry):
                if id not in seen:
                    seen.add(id)
                    if linked := self._sense(self._entries[id], code, not language):
                        senses.append(linked)
                    else:
                        passed.append(self._entries[id])
        return tuple(senses)


def _indexed(entries: list[Entry], language: str) -> _Index:
    labels, owners = [], []
    for entry in entries:
        for label in entry.labels:
            if label.language in (language, "") and label.use != "show":
                labels.append(label)
                owners.append(entry)
    texts = [label.text for label in labels]
    forms = forms_of(texts)
    last: dict[str, int] = {}
    previous = []
    for position, key in enumerate(keys_of(forms, language)):
        previous.append(last.get(key, -1))
        last[key] = position
    long = [text.isupper() for text in texts if len(text) > 6]
    return _Index(labels, owners, forms, last, previous, sum(long) <= len(long) / 2)


def _matches(index: _Index, key: str, term: str, form: str, language: str) -> list[_Match]:
    matches = []
    at = index.last[key]
    while at >= 0:
        label = index.labels[at]
        pair = (label.text, index.forms[at])
        near = closeness((term.strip(), form), pair, language, acronyms=index.acronyms)
        if near is not None:
            order = (near, label.text[1:] != term[1:], label.rank, at)
            matches.append(_Match(order, index.owners[at], label))
        at = index.previous[at]
    return matches
