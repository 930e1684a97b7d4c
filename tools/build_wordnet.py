"""Build the package's WordNet file from Debian's wordnet-base and wordnet-sense-index.

    python tools/build_wordnet.py [/usr/share/wordnet [OUTPUT]]

The same input and libraries give the same bytes.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
from stem_vectors import noun_vectors, stem_vectors

from conspectus.knowledge import wordnet as wn
from conspectus.knowledge.wordnet import ADJECTIVE, ADVERB, NOUN, VERB, Link
from conspectus.knowledge.wordnet_file import PATH, Arrays, digests, write_arrays
from conspectus.text.stop_words import stop_words
from conspectus.text.words import stems

FILE_NAMES = {NOUN: "noun", VERB: "verb", ADJECTIVE: "adj", ADVERB: "adv"}
PARTS = dict(zip("nvars12345", [NOUN, VERB, ADJECTIVE, ADVERB, ADJECTIVE] * 2, strict=True))
POINTERS = {
    Link.HYPERNYM: "@ @i",
    Link.HYPONYM: "~",
    Link.INSTANCE: "~i",
    Link.DERIVED: "+ \\ <",
    Link.TOPIC: ";c",
    Link.TOPIC_MEMBER: "-c",
    Link.WHOLE: "#m #p #s",
    Link.PART: "%m %p %s",
    Link.OTHER: "! & = * > ^ $",
}
KINDS = {symbol: kind for kind, symbols in POINTERS.items() for symbol in symbols.split()}
# WordNet counts lemmas, not forms. These are rough shares of a lemma's uses that each form takes.
LEMMA_SHARE = {NOUN: 0.75, VERB: 0.35, ADJECTIVE: 1.0, ADVERB: 1.0}
PLURAL, THIRD_PERSON, PAST, GERUND, COMPARED = 0.3, 0.07, 0.35, 0.15, 0.05
TOKEN = re.compile(r"\w+|(?! \w)\W+|(?<!\w) ")  # all but a lone space between two words
WORD = re.compile(r"\w+")


@dataclass
class Synset:
    part: int
    offset: str
    file: int
    lemmas: list[tuple[str, int]]  # with spaces, and with the number in its sense key
    pointers: list[tuple[str, int, str]]  # symbol, part, offset
    gloss: str


@dataclass
class Meaning:
    synset: int
    place: int
    count: float


type Lemmas = dict[tuple[int, str], list[Meaning]]  # by part and lemma, in WordNet's order


def read_synsets(folder: Path) -> Iterator[Synset]:
    for part, name in FILE_NAMES.items():
        for line in (folder / f"data.{name}").read_text().splitlines():
            if line.startswith(" "):  # the licence
                continue
            head, _, gloss = line.partition(" | ")
            offset, file, _, size, *fields = head.split()
            words, (count, *rest) = fields[: 2 * int(size, 16)], fields[2 * int(size, 16) :]
            lemmas = [
                (re.sub(r"\(\w+\)$", "", word).replace("_", " "), int(number, 16))
                for word, number in zip(words[::2], words[1::2], strict=True)
            ]
            pointers = [
                (rest[at], PARTS[rest[at + 2]], rest[at + 1]) for at in range(0, 4 * int(count), 4)
            ]
            yield Synset(part, offset, int(file), lemmas, pointers, gloss.strip())


def read_lemmas(folder: Path, synsets: list[Synset], numbers: dict[tuple[int, str], int]) -> Lemmas:
    ranked = defaultdict(dict)
    for line in (folder / "index.sense").read_text().splitlines():
        key, offset, rank, count = line.split()
        lemma, _, code = key.replace("_", " ").partition("%")
        synset = numbers[PARTS[code[0]], offset]
        spellings = [word for word, _ in synsets[synset].lemmas]
        place = [word.lower() for word in spellings].index(lemma)
        if lemma not in spellings and lemma[0].isalpha():
            place += wn.CAPITAL
        smoothed = int(count) + int(rank) ** -0.5  # the order says something where counts do not
        ranked[PARTS[code[0]], lemma][int(rank)] = Meaning(synset, place, smoothed)
    return {key: [found[rank] for rank in sorted(found)] for key, found in sorted(ranked.items())}


def read_irregular_forms(folder: Path) -> dict[tuple[int, str], list[str]]:
    forms = defaultdict(list)
    for part, name in FILE_NAMES.items():
        for line in (folder / f"{name}.exc").read_text().splitlines():
            form, *lemmas = (word.replace("_", " ") for word in line.split())
            for lemma in lemmas:
                forms[part, lemma].append(form)
    return forms


def with_s(word: str) -> str:
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")


def plurals(lemma: str, irregular: dict[tuple[int, str], list[str]]) -> Iterator[str]:
    yield from irregular.get((NOUN, lemma), ())
    before, head, after = re.fullmatch(r"(.*?)([^ -]*)((?: of .*)?)", lemma).groups()
    if not head.isalpha() or len(head) < 2:
        return
    forms = list(irregular.get((NOUN, head), ()))
    if head.endswith("man"):
        forms.append(head[:-3] + "men")
    if head.endswith("sis"):
        forms.append(head[:-2] + "es")
    elif not re.search("(?:[^asu]s|ness)$", head):  # most such nouns are plural already
        forms.append(with_s(head))
    if re.search("(?:[aeo]|ar)ch$", head):
        forms.append(head + "s")  # stomachs, monarchs
    yield from (before + form + after for form in forms)


def inflections(
    part: int, lemma: str, irregular: dict[tuple[int, str], list[str]], attested: set[str]
) -> dict[str, float]:
    """The other forms of a lemma, with their shares of its uses."""
    listed = irregular.get((part, lemma), [])
    if part == NOUN:
        return dict.fromkeys(plurals(lemma, irregular), PLURAL)
    if not lemma.isalpha():
        return {}
    root = lemma.removesuffix("e")
    if part != VERB:
        regular = [root + "er", root + "est"] if part == ADJECTIVE else []
        return dict.fromkeys([*listed, *filter(attested.__contains__, regular)], COMPARED)
    forms = {with_s(lemma) if lemma[-2:] not in ("go", "do") else lemma + "es": THIRD_PERSON}
    for form in listed:
        forms[form] = GERUND if form.endswith("ing") else THIRD_PERSON if form[-1] == "s" else PAST
    gerund = lemma if lemma == "be" or lemma.endswith(("ee", "oe", "ye")) else root
    # "Modeled" stands beside "modelled", but "hoped" is no form of "hop".
    for form, share in ((root + "ed", PAST), (gerund + "ing", GERUND)):
        if share not in forms.values() or (form in attested and len(lemma) > 4):
            forms[form] = share
    return forms


def surface_forms(
    lemmas: Lemmas, irregular: dict[tuple[int, str], list[str]], synsets: list[Synset]
) -> dict[str, list[Meaning]]:
    attested = {word for synset in synsets for word in WORD.findall(synset.gloss)}
    forms: dict[str, dict[int, Meaning]] = defaultdict(dict)

    def add(form: str, meanings: Iterable[Meaning], share: float) -> None:
        for meaning in meanings:
            scaled = Meaning(meaning.synset, meaning.place, meaning.count * share)
            forms[form].setdefault(meaning.synset, scaled)

    for (part, lemma), meanings in lemmas.items():
        add(lemma, meanings, LEMMA_SHARE[part])
    for (part, lemma), meanings in lemmas.items():
        countable = [meaning for meaning in meanings if is_countable(synsets, meaning)]
        for form, share in inflections(part, lemma, irregular, attested).items():
            add(form, meanings if form in attested and not countable else countable, share)
    for form, found in list(forms.items()):
        if (plain := form.replace("-", " ").replace(".", "").strip()) not in forms:
            add(plain, found.values(), 1)
    return {
        form: sorted(found.values(), key=lambda meaning: synsets[meaning.synset].part)
        for form, found in forms.items()
        if found
    }


def is_countable(synsets: list[Synset], meaning: Meaning) -> bool:
    """Names of individuals, genera and species have no plural."""
    synset = synsets[meaning.synset]
    lemma = synset.lemmas[meaning.place % wn.CAPITAL][0]
    latin = synset.file in (wn.ANIMAL, wn.PLANT) and (
        lemma.startswith(("genus ", "family ", "order "))
        or (meaning.place > wn.CAPITAL and synset.lemmas[0][0].islower())
    )
    return not latin and not is_instance(synset)


def is_instance(synset: Synset) -> bool:
    return any(symbol == "@i" for symbol, _, _ in synset.pointers)


def runs(name: str, lists: Sequence[Sequence[int]], dtype: str) -> Arrays:
    lengths = [len(items) for items in lists]
    return {
        f"{name}_lengths": np.array(lengths, "u1" if max(lengths) < 256 else "<u2"),
        f"{name}s": np.array(list(chain.from_iterable(lists)), dtype),
    }


def by_digest(strings: Iterable[str]) -> tuple[list[str], np.ndarray]:
    listed = list(strings)
    table, order = np.unique(digests(listed), return_index=True)
    if len(table) < len(listed):
        raise SystemExit("Two strings share a digest: keep more of its bits.")
    return [listed[position] for position in order], table.astype("<u8")


def form_arrays(forms: dict[str, list[Meaning]]) -> Arrays:
    rows, table = by_digest(forms)
    meanings = [meaning for form in rows for meaning in forms[form]]
    return {
        "forms": table,
        **runs("meaning", [[meaning.synset for meaning in forms[form]] for form in rows], "<i4"),
        "meaning_places": np.array([meaning.place for meaning in meanings], "u1"),
        "meaning_counts": np.array([meaning.count for meaning in meanings], "<f2"),
    }


def synset_arrays(synsets: list[Synset], numbers: dict[tuple[int, str], int]) -> Arrays:
    links = [defaultdict(int) for _ in synsets]
    for source, synset in enumerate(synsets):
        for symbol, part, offset in synset.pointers:
            if symbol in KINDS and (target := numbers[part, offset]) != source:
                links[source][target] |= KINDS[symbol]
                if KINDS[symbol] == Link.DERIVED:
                    links[target][source] |= Link.DERIVED

    @cache
    def depth(synset: int) -> int:
        if synsets[synset].part != NOUN:  # verbs have a cycle
            return 0
        above = [target for target, kinds in links[synset].items() if kinds & Link.HYPERNYM]
        return 1 + max(map(depth, above), default=-1)

    lemmas = [
        "|".join(f"{lemma}%{number}" if number else lemma for lemma, number in synset.lemmas)
        for synset in synsets
    ]
    packed = [[int(kinds) << wn.LINK_BITS | to for to, kinds in found.items()] for found in links]
    return {
        "files": np.array([synset.file for synset in synsets], "u1"),
        "parts": np.array([synset.part for synset in synsets], "u1"),
        "depths": np.array([depth(synset) for synset in range(len(synsets))], "u1"),
        "instances": np.array([is_instance(synset) for synset in synsets]),
        **runs("link", packed, "<i4"),
        **runs("lemma", [text.encode() for text in lemmas], "u1"),
    }


def gloss_arrays(synsets: list[Synset]) -> Arrays:
    """Glosses as numbered words, which give both the definitions and their stems."""

    @cache
    def stem(word: str) -> str:
        empty = len(word) < 2 or not WORD.match(word) or word.lower() in stop_words("en")
        return "" if empty else stems([word])[0]

    glosses = [  # only nouns' are ever shown
        [word for word in TOKEN.findall(synset.gloss) if synset.part == NOUN or stem(word)]
        for synset in synsets
    ]
    names = [
        {stem(word) for lemma, _ in synset.lemmas for word in WORD.findall(lemma)} - {""}
        for synset in synsets
    ]
    frequency = Counter(
        term
        for gloss, name in zip(glosses, names, strict=True)
        for term in name.union(map(stem, gloss)) - {""}
    )
    words = [word for word, _ in Counter(chain.from_iterable(glosses)).most_common()]
    # Sixteen bits hold all but the stems that occur only in the names of animals and plants.
    kept = set(map(stem, words)).union(
        *(
            name
            for name, synset in zip(names, synsets, strict=True)
            if synset.file not in (wn.ANIMAL, wn.PLANT)
        )
    )
    terms, table = by_digest(sorted(kept - {""}))
    term_numbers = {term: number for number, term in enumerate(terms)}
    word_numbers = {word: number for number, word in enumerate(words)}
    return {
        "stems": table,
        "idf": np.log([len(synsets) / frequency[term] for term in terms]).round(2).astype("<f4"),
        "word_stems": np.array([term_numbers.get(stem(word), wn.NO_STEM) for word in words], "<u2"),
        **runs("word", [word.encode() for word in words], "u1"),
        **runs("token", [[word_numbers[word] for word in gloss] for gloss in glosses], "<u2"),
        **runs("name", [sorted(map(term_numbers.get, name & kept)) for name in names], "<u2"),
    }


def build(folder: Path) -> Arrays:
    synsets = list(read_synsets(folder))
    numbers = {(synset.part, synset.offset): number for number, synset in enumerate(synsets)}
    lemmas = read_lemmas(folder, synsets, numbers)
    forms = surface_forms(lemmas, read_irregular_forms(folder), synsets)
    arrays = {**form_arrays(forms), **synset_arrays(synsets, numbers), **gloss_arrays(synsets)}
    arrays |= stem_vectors(wn.WordNet(arrays))
    return {**arrays, **noun_vectors(wn.WordNet(arrays))}


if __name__ == "__main__":
    source = Path(sys.argv[1] if sys.argv[1:] else "/usr/share/wordnet")
    write_arrays(Path(sys.argv[2]) if sys.argv[2:] else PATH, build(source))
