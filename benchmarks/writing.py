"""Time each writer and each thesaurus reader at its usual size and at ten times that.

python benchmarks/writing.py DOCUMENTS.jsonl.gz [--size 10000] [--terms 5000] [--million]

The first documents are clustered, and repeated to make the larger overviews. The thesauri are made
from their words. Times are processor times.
"""

import argparse
import os
import random
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

import conspectus
from conspectus.writers import FORMATS

type Terms = list[tuple[int, str, str, int, str]]  # number, label, synonym, parent and its label

FAN_OUT = 8
MILLION_FORMATS = ("tree", "json", "csv", "markdown")


def milliseconds(work: Callable[[], object], repeats: int = 2) -> float:
    """The least of the times, which leaves imports out."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times) * 1000


def peak_megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def repeated(overview: conspectus.Overview, size: int) -> conspectus.Overview:
    positions = np.arange(size) % len(overview.ids)
    return replace(
        overview,
        documents=[overview.documents[position] for position in positions.tolist()],
        ids=list(map(str, range(size))),
        memberships=overview.memberships.take(positions),
    )


def writing(overview: conspectus.Overview, format: str, folder: Path) -> Callable[[], object]:
    """Each call starts from a copy, which has worked nothing out yet."""
    if format in FORMATS:
        return lambda: replace(overview).save(folder / "out", format)
    return lambda: getattr(replace(overview), f"to_{format}")()


def time_writers(overview: conspectus.Overview, size: int, folder: Path) -> None:
    usual, tenfold = repeated(overview, size), repeated(overview, 10 * size)
    print(f"| Writer | ms for {size:,} documents | ms for {10 * size:,} |\n| --- | --- | --- |")
    for format in (*FORMATS, "pandas", "polars"):
        small = milliseconds(writing(usual, format, folder))
        large = milliseconds(writing(tenfold, format, folder), 1)
        print(f"| {format} | {small:,.0f} | {large:,.0f} |", flush=True)


def time_a_million(overview: conspectus.Overview, folder: Path) -> None:
    million = repeated(overview, 1_000_000)
    print("\n| Writer | ms for a million documents | Added memory, MB |\n| --- | --- | --- |")
    for format in MILLION_FORMATS:
        work = writing(million, format, folder)
        print(f"| {format} | {milliseconds(work, 1):,.0f} | {peak_megabytes(work):,.0f} |")


def filled(template: str, terms: Terms) -> str:
    return "".join(template.format(*term) for term in terms)


SKOS = "http://www.w3.org/2004/02/skos/core#"
TURTLE = '<t{0}> s:prefLabel "{1}"@en ; s:altLabel "{2}"@en ; s:broader <t{3}> .\n'
RDF_XML = (
    '<s:Concept r:about="t{0}"><s:prefLabel>{1}</s:prefLabel><s:altLabel>{2}</s:altLabel>'
    '<s:broader r:resource="t{3}"/></s:Concept>\n'
)
OBO = '[Term]\nid: T:{0}\nname: {1}\nsynonym: "{2}" EXACT []\nis_a: T:{3}\n\n'
LMF_WORDS = "".join(
    f'<LexicalEntry id="w{at}-{{0}}"><Lemma writtenForm="{{{at}}}" partOfSpeech="n"/>'
    f'<Sense id="s{at}-{{0}}" synset="t{{0}}"/></LexicalEntry>\n'
    for at in (1, 2)
)
LMF_SYNSET = '<Synset id="t{0}"><SynsetRelation relType="hypernym" target="t{3}"/></Synset>\n'
THESAURI: dict[str, Callable[[Terms], str]] = {
    "ttl": lambda terms: f"@prefix s: <{SKOS}> .\n{filled(TURTLE, terms)}",
    "rdf": lambda terms: (
        f'<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="{SKOS}">'
        f"{filled(RDF_XML, terms)}</r:RDF>"
    ),
    "obo": partial(filled, OBO),
    "lmf.xml": lambda terms: (
        f'<LexicalResource><Lexicon language="en">{filled(LMF_WORDS, terms)}'
        f"{filled(LMF_SYNSET, terms)}</Lexicon></LexicalResource>"
    ),
    "csv": lambda terms: "term,synonyms,broader\n" + filled("{1},{2},{4}\n", terms),
    "solr.txt": partial(filled, "{1}, {2}\n"),
}


def made_terms(words: list[str], count: int) -> Terms:
    draw = random.Random(0)
    labels = [" ".join(draw.choices(words, k=2)) for _ in range(2 * count)]
    return [
        (n, labels[n], labels[-n - 1], n // FAN_OUT, labels[n // FAN_OUT]) for n in range(count)
    ]


def time_thesaurus(path: Path, term: str) -> tuple[float, float]:
    """From the file to the first answer, with an empty cache and then with a full one."""

    def ask() -> None:
        assert conspectus.read_thesaurus(path).synonyms(term)

    def ask_afresh() -> None:
        os.environ["CONSPECTUS_CACHE"] = tempfile.mkdtemp(dir=path.parent)
        ask()

    return milliseconds(ask_afresh), milliseconds(ask)


def time_thesauri(words: list[str], count: int, folder: Path) -> None:
    print(f"\n| Thesaurus | ms for {count:,} terms | Again | ms for {10 * count:,} | Again |")
    print("| --- | --- | --- | --- | --- |")
    for name, write in THESAURI.items():
        times: list[float] = []
        for terms in (made_terms(words, count), made_terms(words, 10 * count)):
            (path := folder / f"terms.{name}").write_text(write(terms))
            times += time_thesaurus(path, terms[-1][1])
        print(f"| {name} |", *(f"{each:,.0f} |" for each in times), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents")
    parser.add_argument("--size", type=int, default=10_000, help="the usual number of documents")
    parser.add_argument("--terms", type=int, default=5_000, help="and of a thesaurus's terms")
    parser.add_argument("--million", action="store_true", help="also write a million documents")
    arguments = parser.parse_args()
    documents = list(islice(conspectus.scan(arguments.documents), arguments.size))
    overview = conspectus.cluster(documents)
    words = {word for document in documents for word in document.text.lower().split()}
    with tempfile.TemporaryDirectory() as folder:
        time_writers(overview, arguments.size, Path(folder))
        if arguments.million:
            time_a_million(overview, Path(folder))
        time_thesauri(sorted(filter(str.isalpha, words)), arguments.terms, Path(folder))


if __name__ == "__main__":
    main()
