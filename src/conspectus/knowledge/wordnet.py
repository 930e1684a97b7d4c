"""Princeton's WordNet 3.0, as a thesaurus of nouns and as arrays for work in batches.

A *row* is a folded surface form ("mice", "ran", "credit cards"), a *synset* is a meaning, and a
*stem* is a term of the glosses. All three are numbers, and -1 stands for one that is unknown.
"""

import re
import threading
from collections.abc import Sequence
from enum import IntFlag
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from conspectus.arrays import Bools, Floats, Ints, offsets, owners, unit_rows
from conspectus.knowledge.thesaurus import Sense, Thesaurus
from conspectus.knowledge.wordnet_file import PATH, Arrays, map_arrays, positions
from conspectus.text.folding import fold

NOUN, VERB, ADJECTIVE, ADVERB = range(4)
# The lexicographer files of nouns. Verbs have 29 to 43, and modifiers the rest.
(
    TOPS, ACT, ANIMAL, ARTIFACT, ATTRIBUTE, BODY, COGNITION, COMMUNICATION, EVENT, FEELING, FOOD,
    GROUP, LOCATION, MOTIVE, OBJECT, PERSON, PHENOMENON, PLANT, POSSESSION, PROCESS, QUANTITY,
    RELATION, SHAPE, STATE, SUBSTANCE, TIME,
) = range(3, 29)  # fmt: skip

DIMENSIONS = 128  # of a stem's vector
CAPITAL = 0x80  # added to a lemma's place in its synset, where it is written with a capital
NO_STEM = 0xFFFF  # of stop words and punctuation in glosses
LINK_BITS = 20  # of a link hold its synset, and the higher ones its kind
_GLOSS_SPACE = re.compile(r"\n(?<=\w\n)(?=\w)")  # between two words of a gloss, a space is implied
_EXAMPLES = re.compile(r'[;:] *"')
_NODE_PREFIX = "wn:"

_opening = threading.Lock()


class Link(IntFlag):
    """The kinds of link from a synset. Join several with `|`."""

    HYPERNYM = 1  # with the classes of an instance
    HYPONYM = 2
    INSTANCE = 4
    DERIVED = 8  # "teach" and "teacher", "lunar" and "moon", in both directions
    TOPIC = 16  # from "checkmate" to "chess"
    TOPIC_MEMBER = 32  # and back
    WHOLE = 64
    PART = 128
    OTHER = 256  # antonyms, similar adjectives, attributes, entailments, causes
    ANY = 511


class Runs(NamedTuple):
    """A list of numbers for each item asked about."""

    starts: Ints  # items + 1: an entry
    values: Ints  # entries

    @property
    def owners(self) -> Ints:
        """Entries: an item."""
        return owners(self.starts)

    def where(self, kept: Bools) -> Runs:
        return Runs(offsets(kept.view(np.int8))[self.starts], self.values[kept])


class Meanings(NamedTuple):
    """The synsets of each row: nouns, verbs, adjectives, adverbs, each the commonest first."""

    starts: Ints  # rows + 1: an entry
    owners: Ints  # entries: a position among the rows asked about
    synsets: Ints  # entries
    counts: Floats  # entries: uses of this form in this sense in tagged text, smoothed
    places: Ints  # entries: which of the synset's lemmas the form is of
    capitals: Bools  # entries: whether that lemma is written with a capital

    @property
    def priors(self) -> Floats:
        """Entries: the probability of the synset, given the row."""
        shares: Floats = self.counts / np.bincount(self.owners, self.counts)[self.owners]
        return shares

    def take(self, entries: Ints) -> Meanings:
        """Only these entries, which are in order."""
        return Meanings(entries.searchsorted(self.starts), *(each[entries] for each in self[1:]))  # type: ignore[arg-type]


class WordNet(Thesaurus):
    """Get it from `wordnet()`. It never changes, so threads can share it."""

    name = "wordnet"
    relation = "is-a"

    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays
        self._starts = {  # lengths pack into a third of the space
            name.removesuffix("_lengths"): np.cumulative_sum(
                lengths, dtype="i4", include_initial=True
            )
            for name, lengths in arrays.items()
            if name.endswith("_lengths")
        }
        self._views = {  # for one item at a time, these are several times as fast as arrays
            name: (starts.data, arrays[f"{name}s"].data) for name, starts in self._starts.items()
        }
        self.files: Ints = arrays["files"]  # synsets: a lexicographer file
        self.parts: Ints = arrays["parts"]  # synsets: NOUN, VERB, ADJECTIVE or ADVERB; nouns first
        self.depths: Ints = arrays["depths"]  # synsets: the most hypernym links up to a root
        self.instances: Bools = arrays["instances"]  # synsets: one named thing, such as Paris
        self.idf: Floats = arrays["idf"]  # stems: log(synsets / those that have it)

    def __len__(self) -> int:
        return int(self.parts.searchsorted(VERB))

    # Rows

    def find(self, words: Sequence[str]) -> Ints:
        """The row of each folded word, or phrase written with spaces."""
        return positions(words, self._arrays["forms"])

    def find_written(self, terms: Sequence[str]) -> Ints:
        """As `find`, in any case and with or without hyphens: "Child-care" is "childcare"."""
        forms = list(map(as_form, terms))
        rows = self.find(forms)
        if retried := [at for at, form in enumerate(forms) if rows[at] < 0 and not form.isalpha()]:
            plain = [forms[at].removesuffix("'s").strip(".'").replace("-", " ") for at in retried]
            closed = [
                form.replace(" ", "") if "-" in forms[at] else form
                for at, form in zip(retried, plain, strict=True)
            ]
            spaced = self.find(plain)
            rows[retried] = np.where(spaced < 0, self.find(closed), spaced)
        return rows

    def meanings(self, rows: Ints, part: int | None = None) -> Meanings:
        """The rows' synsets, of one part of speech or of all. An unknown row has none."""
        found = self._entries("meaning", rows)
        if part is not None:
            found = found.where(self.parts[self._arrays["meanings"][found.values]] == part)
        places = self._arrays["meaning_places"][found.values]
        return Meanings(
            found.starts,
            found.owners,
            self._arrays["meanings"][found.values],
            self._arrays["meaning_counts"][found.values].astype(np.float32),
            places % CAPITAL,
            places >= CAPITAL,
        )

    def uses(self, rows: Ints) -> Floats:
        """Rows × 4: how often each form is a NOUN, VERB, ADJECTIVE and ADVERB; 0 if never."""
        found = self.meanings(rows)
        cells = found.owners * 4 + self.parts[found.synsets]
        return np.bincount(cells, found.counts, len(rows) * 4).astype(np.float32).reshape(-1, 4)

    def are_names(self, rows: Ints) -> Bools:
        """Rows: whether the form is mostly written with a capital."""
        found = self.meanings(rows)
        votes = np.where(found.capitals, found.counts, -found.counts)
        return np.bincount(found.owners, votes, len(rows)) > 0

    # Synsets

    def links(self, synsets: Ints, kinds: Link) -> Runs:
        """The synsets one step from each."""
        starts, links = self._runs("link", synsets)
        found = Runs(starts, links & (1 << LINK_BITS) - 1)
        return found if kinds is Link.ANY else found.where(links & int(kinds) << LINK_BITS > 0)

    def hypernyms(self, synset: int) -> list[int]:
        """As `links`, for walking up from one synset."""
        links = self._run("link", synset)
        return [link & (1 << LINK_BITS) - 1 for link in links if link >> LINK_BITS & 1]

    def gloss_stems(self, synsets: Ints) -> Runs:
        """The stems of each definition and its examples, in order, without stop words."""
        starts, words = self._runs("token", synsets)
        stems = self._arrays["word_stems"][words]
        return Runs(starts, stems).where(stems != NO_STEM)

    def lemma_stems(self, synsets: Ints) -> Runs:
        """The distinct stems of each synset's lemmas."""
        return self._runs("name", synsets)

    def find_stems(self, terms: Sequence[str]) -> Ints:
        """The number of each folded English Snowball stem."""
        return positions(terms, self._arrays["stems"])

    def vectors(self, stems: Ints) -> Floats:
        """Stems × DIMENSIONS: close for related stems, about equally long, and 0 for rare ones."""
        return self._unpacked("vectors", self._arrays["vector_rows"][stems])

    def directions(self, nouns: Ints) -> Floats:
        """Noun synsets × DIMENSIONS: unit vectors of their extended glosses, as for stems."""
        return unit_rows(self._unpacked("noun_vectors", nouns))

    def lemmas(self, synset: int) -> tuple[str, ...]:
        """Its words and phrases as they are written, the preferred one first."""
        return tuple(lemma for lemma, _ in self._numbered_lemmas(synset))

    def gloss(self, synset: int) -> str:
        """A noun's definition, with its examples in quotation marks."""
        starts, words = self._views["word"]
        lines = b"\n".join(
            [words[starts[word] : starts[word + 1]] for word in self._run("token", synset)]
        )
        return _GLOSS_SPACE.sub(" ", lines.decode()).replace("\n", "")

    def sense(self, synset: int, place: int = 0) -> Sense:
        """A noun synset, as a meaning of the lemma in that place."""
        lemmas = self._numbered_lemmas(synset)
        return Sense(
            self._key(synset, lemmas[place]),
            _NODE_PREFIX + self._key(synset, lemmas[0]),
            tuple(lemma for lemma, _ in lemmas),
            _EXAMPLES.split(self.gloss(synset), maxsplit=1)[0],
            self.name,
        )

    def synset(self, sense: Sense) -> int:
        """The inverse of `sense`; -1 for a sense from elsewhere."""
        return self.synsets([sense])[0]

    def synsets(self, senses: Sequence[Sense]) -> list[int]:
        keys = [sense.node.removeprefix(_NODE_PREFIX) for sense in senses]
        rows = self.find([key.partition("%")[0].replace("_", " ") for key in keys])
        synsets = []
        for key, row in zip(keys, rows.tolist(), strict=True):
            alike = (one for one in self._run("meaning", row) if f":{self.files[one]:02}:" in key)
            synsets.append(
                next(
                    (one for one in alike if self._key(one, self._numbered_lemmas(one)[0]) == key),
                    -1,
                )
            )
        return synsets

    # As a thesaurus

    def senses(self, terms: Sequence[str], language: str | None = None) -> list[tuple[Sense, ...]]:
        if language not in (None, "en"):
            return [()] * len(terms)
        found = self.meanings(self.find_written(terms), NOUN)
        senses = list(map(self.sense, found.synsets.tolist(), found.places.tolist(), strict=True))
        starts = found.starts.tolist()
        return [tuple(senses[start:end]) for start, end in pairwise(starts)]

    def parents(self, sense: Sense, language: str | None = None) -> tuple[Sense, ...]:
        return self._linked(sense, Link.HYPERNYM, language)

    def children(self, sense: Sense, language: str | None = None) -> tuple[Sense, ...]:
        return self._linked(sense, Link.HYPONYM | Link.INSTANCE, language)

    def _linked(self, sense: Sense, kinds: Link, language: str | None) -> tuple[Sense, ...]:
        if language not in (None, "en"):
            return ()
        linked = self.links(np.array([self.synset(sense)]), kinds)
        return tuple(map(self.sense, linked.values.tolist()))

    def _key(self, synset: int, lemma: tuple[str, str]) -> str:
        return f"{lemma[0].lower().replace(' ', '_')}%1:{self.files[synset]:02}:{lemma[1]:0>2}::"

    def _numbered_lemmas(self, synset: int) -> list[tuple[str, str]]:
        """Each lemma, with the number that tells its senses in one lexicographer file apart."""
        lemmas = self._run("lemma", synset).tobytes().decode().split("|")
        return [lemma.partition("%")[::2] for lemma in lemmas]

    def _unpacked(self, name: str, rows: Ints) -> Floats:
        """Four bits hold a component."""
        packed = self._arrays[name].reshape(-1, DIMENSIONS // 2).take(rows, axis=0)
        levels = np.concatenate([packed >> 4, packed & 15], axis=1).view(np.int8)
        levels -= 8
        return levels.astype(np.float32)

    def _run(self, name: str, item: int) -> memoryview:
        starts, values = self._views[name]
        return values[starts[item] : starts[item + 1]]

    def _runs(self, name: str, items: Ints) -> Runs:
        starts, entries = self._entries(name, items)
        return Runs(starts, self._arrays[f"{name}s"][entries])

    def _entries(self, name: str, items: Ints) -> Runs:
        stored = self._starts[name]
        firsts = stored[items]
        lengths = np.maximum(stored[items + 1] - firsts, 0)  # item -1 ends before it starts
        starts = offsets(lengths)
        return Runs(starts, (firsts - starts[:-1]).repeat(lengths) + np.arange(starts[-1]))


def as_form(term: str) -> str:
    """A word or phrase as `find` wants it."""
    return " ".join(fold(term).replace("_", " ").split())


def wordnet() -> WordNet:
    """The WordNet that ships in the package."""
    with _opening:
        return _opened()


@cache
def _opened() -> WordNet:
    return WordNet(map_arrays(PATH))
