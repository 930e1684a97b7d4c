"""Time building, opening, changing and searching a collection, beside bm25s and Tantivy.

python benchmarks/searching.py DOCUMENTS.jsonl.gz [--size 100000] [--queries 500]

The documents need an id, a title and a text. The last ones are held out: their titles are the long
queries, and three words from each are the short ones. Each query is asked once, of each system in
turn, and is timed from its text to the ids of the best ten.
"""

import argparse
import gzip
import json
import re
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import fmean, median, quantiles

import bm25s
import Stemmer
import tantivy

import conspectus

LIMIT = 10
ADDS = 10  # of ten documents each

type Rows = list[dict[str, str]]
type Search = Callable[[str], list[str]]


def timed[T](call: Callable[[], T]) -> tuple[T, float]:
    start = time.perf_counter()
    return call(), time.perf_counter() - start


def build_conspectus(rows: Rows, path: Path) -> None:
    with conspectus.Collection(path) as collection:
        collection.add(rows)


def open_conspectus(path: Path, mode: str) -> Search:
    collection = conspectus.Collection(path, create=False)
    return lambda query: [hit.id for hit in collection.search(query, LIMIT, mode)]


tokenize = partial(
    bm25s.tokenize, stopwords="en", stemmer=Stemmer.Stemmer("english"), show_progress=False
)


def build_bm25s(rows: Rows, path: Path) -> None:
    index = bm25s.BM25()
    index.index(tokenize([f"{row['title']} {row['text']}" for row in rows]), show_progress=False)
    index.save(path, show_progress=False)


def open_bm25s(path: Path, ids: list[str]) -> Search:
    retrieve = partial(bm25s.BM25.load(path).retrieve, k=LIMIT, show_progress=False)
    return lambda query: [ids[at] for at in retrieve(tokenize(query))[0][0]]


def build_tantivy(rows: Rows, path: Path) -> None:
    schema = tantivy.SchemaBuilder()
    schema.add_text_field("id", stored=True, tokenizer_name="raw")
    schema.add_text_field("body", stored=True, tokenizer_name="en_stem")
    path.mkdir()
    writer = tantivy.Index(schema.build(), str(path)).writer()
    for row in rows:
        writer.add_document(tantivy.Document(id=row["id"], body=f"{row['title']} {row['text']}"))
    writer.commit()
    writer.wait_merging_threads()


def open_tantivy(path: Path) -> Search:
    index = tantivy.Index.open(str(path))
    searcher, stop_words = index.searcher(), set(bm25s.stopwords.STOPWORDS_EN)

    def search(query: str) -> list[str]:
        words = " ".join(word for word in query.split() if word not in stop_words)
        hits = searcher.search(index.parse_query(words, ["body"]), LIMIT, count=False).hits
        return [searcher.doc(address)["id"][0] for _, address in hits]

    return search


def queries_from(rows: Rows) -> dict[str, list[str]]:
    titles = [re.findall(r"[a-z]{2,}", row["title"].lower()) for row in rows]
    half = len(titles) // 2
    short = ([word for word in words if len(word) > 4][-3:] for words in titles[half:])
    return {
        "titles": [" ".join(words) for words in titles[:half] if words],
        "three words": [" ".join(words) for words in short if words],
    }


def report_queries(kind: str, queries: list[str], systems: dict[str, Search]) -> None:
    runs = [
        {name: timed(partial(search, query)) for name, search in systems.items()}
        for query in queries
    ]
    print(f"\n{kind:20} median ms   mean ms   95th ms  × bm25s  hits shared with bm25s")
    peer = median(run["bm25s"][1] for run in runs)
    for name in systems:
        times = [run[name][1] for run in runs]
        shared = sum(len({*run[name][0]} & {*run["bm25s"][0]}) for run in runs) / LIMIT / len(runs)
        middle, slow = median(times), quantiles(times, n=20)[-1]
        figures = "".join(f"{each * 1e3:10.2f}" for each in (middle, fmean(times), slow))
        print(f"{name:20}{figures}{middle / peer:9.2f}{shared:8.0%}")


def report_changes(path: Path, rows: Rows, build: float) -> None:
    def add(batch: Rows) -> None:
        build_conspectus(batch, path)

    times = [timed(partial(add, rows[at : at + 10]))[1] for at in range(0, 10 * ADDS, 10)]
    print(
        f"\nopen, add ten and close: median {median(times) * 1e3:.0f} ms "
        f"({median(times) / build:.2%} of the build), slowest {max(times) * 1e3:.0f} ms"
    )
    _, seconds = timed(lambda: len(conspectus.Collection(path, create=False)))
    print(f"open and count: {seconds * 1e3:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=Path)
    parser.add_argument("--size", type=int, default=100_000, help="with those held out")
    parser.add_argument("--queries", type=int, default=500)
    arguments = parser.parse_args()
    with (gzip.open if arguments.documents.suffix == ".gz" else open)(arguments.documents) as lines:
        records = map(json.loads, islice(lines, arguments.size))
        rows = [{name: record[name] for name in ("id", "title", "text")} for record in records]
    held = max(arguments.queries, 10 * ADDS)
    rows, held_out = rows[:-held], rows[-held:]
    ids = [row["id"] for row in rows]

    with tempfile.TemporaryDirectory() as folder:
        paths = {name: Path(folder, name) for name in ("conspectus", "bm25s", "tantivy")}
        builds = {"conspectus": build_conspectus, "bm25s": build_bm25s, "tantivy": build_tantivy}
        print(f"{f'{len(rows):,} documents':20}   build s        MB")
        seconds = {}
        for name, path in paths.items():
            _, seconds[name] = timed(partial(builds[name], rows, path))
            size = sum(each.stat().st_size for each in [path, *path.glob("*")])
            print(f"{name:20}{seconds[name]:10.1f}{size / 1e6:10.0f}", flush=True)

        openers = {
            "bm25s": partial(open_bm25s, paths["bm25s"], ids),
            "tantivy": partial(open_tantivy, paths["tantivy"]),
            "conspectus keyword": partial(open_conspectus, paths["conspectus"], "keyword"),
            "conspectus semantic": partial(open_conspectus, paths["conspectus"], "semantic"),
        }
        print(f"\n{'':20}   open ms  first query ms")
        systems = {}
        for name, opener in openers.items():
            systems[name], opening = timed(opener)
            _, first = timed(partial(systems[name], "first query"))
            print(f"{name:20}{opening * 1e3:10.1f}{first * 1e3:10.1f}")
        for kind, queries in queries_from(held_out).items():
            report_queries(kind, queries, systems)
        report_changes(paths["conspectus"], held_out, seconds["conspectus"])


if __name__ == "__main__":
    main()
