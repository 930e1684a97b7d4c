"""WN-LMF, the XML in which the Global WordNet Association's wordnets are published."""

from collections import defaultdict

from conspectus.knowledge.entries import Content, Entry, Label, language_of, tidied
from conspectus.readers.safe_xml import Element, elements, text_in
from conspectus.readers.streams import Source

_UP, _DOWN = ("hypernym", "instance_hypernym"), ("hyponym", "instance_hyponym")
_AFTER_NOUNS = 1000  # added to the rank of other parts of speech


def parse(source: Source) -> Content:
    wordnets = _Wordnets()
    with source.open() as stream:
        for element in elements(stream, source, ("LexicalEntry", "Synset")):
            language = language_of(element.getparent().get("language"))
            add = wordnets.add_synset if element.tag == "Synset" else wordnets.add_word
            add(element, language)
    wordnets.borrow_parents()
    return tidied("is-a", wordnets.entries.values())


class _Wordnets:
    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self._members: dict[str, list[tuple[str, str]]] = defaultdict(list)  # word and sense ids
        self._forms: dict[str, list[Label]] = defaultdict(list)
        self._meanings: dict[str, tuple[str, str]] = {}  # a synset's language and interlingual id

    def _entry(self, id: str) -> Entry:
        if id not in self.entries:
            self.entries[id] = Entry(id)
        return self.entries[id]

    def add_word(self, word: Element, language: str) -> None:
        if (lemma := next(word.iterchildren("Lemma"), None)) is None:
            return
        forms = [form.get("writtenForm", "") for form in word.iterchildren("Form")]
        text = lemma.get("writtenForm", "").replace("_", " ")
        first = 0 if lemma.get("partOfSpeech", "n") == "n" else _AFTER_NOUNS
        for rank, sense in enumerate(word.iterchildren("Sense"), first):
            if id := sense.get("synset"):
                self._entry(id).labels.append(Label(text, rank, language))
                self._members[id].append((word.get("id"), sense.get("id")))
                self._forms[id] += [Label(form, rank, language, "match") for form in forms]

    def add_synset(self, synset: Element, language: str) -> None:
        entry = self._entry(synset.get("id", ""))
        members = self._members.pop(entry.id, [])
        places = {id: place for place, id in enumerate(synset.get("members", "").split())}
        if places and len(members) == len(entry.labels):  # they put the preferred word first
            order = [places.get(sense, places.get(word, len(places))) for word, sense in members]
            ranked = sorted(zip(order, entry.labels, strict=True), key=lambda pair: pair[0])
            entry.labels = [label for _, label in ranked]
        entry.labels += self._forms.pop(entry.id, [])
        if synset.get("ili", "") not in ("", "in"):  # "in" only proposes a new id
            self._meanings[entry.id] = (language, synset.get("ili"))
        for child in synset:
            if child.tag == "Definition":
                entry.definitions.setdefault(language, text_in(child))
            elif child.get("relType") in _UP:
                entry.parents.append(child.get("target", ""))
            elif child.get("relType") in _DOWN:
                self._entry(child.get("target", "")).parents.append(entry.id)

    def borrow_parents(self) -> None:
        """A wordnet without links takes them from one in the file that shares its meanings."""
        synsets = {meaning: id for id, meaning in self._meanings.items()}
        lenders = {ili: id for (_, ili), id in synsets.items() if self.entries[id].parents}
        linked = {language for (language, _), id in synsets.items() if self.entries[id].parents}
        for (language, ili), id in synsets.items():
            if language in linked or ili not in lenders:
                continue
            above = list(self.entries[lenders[ili]].parents)
            for parent in above:
                if own := synsets.get((language, self._meanings.get(parent, ("", ""))[1])):
                    self.entries[id].parents.append(own)
                elif parent in self.entries:
                    above += [more for more in self.entries[parent].parents if more not in above]
