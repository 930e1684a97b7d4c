"""Time each feature through the library, the command, HTTP and the page.

python benchmarks/interfaces.py DOCUMENTS.jsonl [DOCUMENTS.jsonl ...]

Each figure is the median of three, in milliseconds. The command's includes starting Python. The
page's runs from the user's action until the result is drawn, in Chromium.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from itertools import count
from pathlib import Path
from statistics import median

import httpx2
from playwright.sync_api import sync_playwright
from serving import server, timed

import conspectus

INTERFACES = ("library", "command", "HTTP", "page")
numbers = count()


def command(*arguments):
    subprocess.run(
        [sys.executable, "-m", "conspectus", *map(str, arguments)], check=True, capture_output=True
    )


def upload(client, path, **form):
    job = client.post("/api/uploads", files={"files": (path.name, path.read_bytes())}, data=form)
    job = client.get(f"/api/jobs/{job.raise_for_status().json()['id']}?wait=60").json()
    if job["state"] != "done":
        raise SystemExit(job)
    return job["overview"]


def clustering(path, folder, client, page):
    """Yields each feature, with a function for each interface that offers it."""

    def drop():
        page.goto(str(client.base_url))
        page.locator("[type=file]").set_input_files(path)
        page.get_by_role("button", name=re.compile(r", [\d,]+ doc")).first.wait_for()

    def library():
        return conspectus.cluster(conspectus.read(path))

    def fetched(format):
        return client.get(
            f"/api/overviews/{upload(client, path)}?format={format}"
        ).raise_for_status()

    for format in ("json", "html", "xlsx"):
        output = folder / f"concepts.{format}"
        yield (
            f"Cluster to {format.upper()}",
            lambda output=output: library().save(output),
            lambda output=output: command("cluster", path, "--output", output),
            lambda format=format: fetched(format),
            drop if format == "html" else None,
        )


def searching(path, folder, collection, client, page):
    documents = conspectus.read(path)
    queries = (" ".join(f"{each.title} {each.text}".split()[:6]) for each in documents)
    id, concept = collection.search(next(queries))[0].id, collection.overview().concepts[0].id

    def fresh():
        return folder / f"{next(numbers)}.db"

    def add():
        with conspectus.Collection(fresh()) as new:
            new.add(conspectus.read(path))

    def post(route, **body):
        client.post(f"/api/{route}", json=body).raise_for_status()

    def ask():
        page.get_by_role("searchbox", name="Search").fill(query := next(queries))
        page.keyboard.press("Enter")
        page.locator(".heading").get_by_text(query).wait_for()

    def note():
        (note := fresh().with_suffix(".txt")).write_text(f"Note {next(numbers)}")
        return note

    def name():
        return f"Name {next(numbers)}"

    yield "Build a collection", add, lambda: command("add", fresh(), path), None, None
    page.goto(str(client.base_url))
    yield (
        "Search",
        lambda: collection.search(next(queries)),
        lambda: command("search", collection.path, "--", next(queries)),
        lambda: post("search", query=next(queries)),
        ask,
    )
    yield (
        "Similar",
        lambda: collection.similar(id),
        lambda: command("similar", collection.path, id),
        lambda: post("similar", id=id),
        None,
    )
    yield (
        "Add one",
        lambda: collection.add(conspectus.read(note())),
        lambda: command("add", collection.path, note()),
        lambda: post("documents", documents=[name()]),
        None,
    )
    yield (
        "Rename",
        lambda: collection.rename(concept, name()),
        lambda: command("rename", collection.path, concept, name()),
        lambda: post(f"concepts/{concept}/rename", label=name()),
        None,
    )


def show(features):
    for name, *functions in features:
        times = (each and median(timed(each) for _ in range(3)) * 1000 for each in functions)
        print(
            f"{name:20}", *(f"{each:9,.1f}" if each else f"{'–':>9}" for each in times), flush=True
        )


def connected(process):
    return httpx2.Client(base_url=f"http://127.0.0.1:{process.port}", timeout=120, trust_env=False)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", type=Path, nargs="+")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for path in parser.parse_args().paths:
            documents = conspectus.read(path)
            print(f"\n{len(documents):9,} documents ", *(f"{each:>9}" for each in INTERFACES))
            with server(1) as process, connected(process) as client:
                show(clustering(path, folder, client, page))
            with conspectus.Collection(folder / f"{next(numbers)}.db") as collection:
                collection.add(documents)
                with server(1, collection.path) as process, connected(process) as client:
                    show(searching(path, folder, collection, client, page))


if __name__ == "__main__":
    main()
