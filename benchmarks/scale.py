"""Time `conspectus cluster FILE --format json` from start to exit, at several sizes.

python benchmarks/scale.py DOCUMENTS.jsonl.gz [--peer SCRIPT] [--million] [--model minilm]

The documents need a title, a text and a label. The peer is a Python script that takes the file and
prints a JSON list of group numbers. The largest input is made by recombining sentences within each
class. Memory is the peak of the sum over a command's processes.
"""

import argparse
import gzip
import json
import random
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

from conspectus.evaluation import agreement

CLUSTER = [sys.executable, "-m", "conspectus", "cluster", "--format=json"]


def recombined(rows, count):
    rng, pools = random.Random(0), defaultdict(list)
    for row in rows:
        pools[row["label"]] += row["text"].removesuffix(".").split(". ")
    for number in range(count):
        row = rows[number % len(rows)]
        sentences = rng.choices(pools[row["label"]], k=row["text"].count(". ") + 1)
        yield {"title": row["title"], "text": ". ".join(sentences) + ".", "label": row["label"]}


def written(path, rows):
    classes = []
    with gzip.open(path, "wt", compresslevel=1) as file:
        for row in rows:
            file.write(json.dumps(row) + "\n")
            classes.append(row["label"])
    return path, classes


def measured(command, output):
    """Seconds and megabytes."""
    start, peak = time.perf_counter(), 0
    with output.open("wb") as file, psutil.Popen(command, stdout=file) as process:
        while process.returncode is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.25)
    if process.returncode:
        raise SystemExit(f"{command} failed")
    return time.perf_counter() - start, peak / 1e6


def report(name, command, path, classes, output):
    seconds, megabytes = measured([*command, path], output)
    groups = json.loads(output.read_bytes())
    if isinstance(groups, dict):
        groups = [
            int(each["concepts"][0][1:]) if each["concepts"] else -1 for each in groups["documents"]
        ]
    ari = agreement(np.unique(classes, return_inverse=True)[1], np.array(groups))[3]
    print(
        f"{name:20}{len(classes):10,}{seconds:8.1f} s{megabytes:7,.0f} MB  ari {ari:.3f}",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--peer", type=Path)
    parser.add_argument("--million", action="store_true", help="also ten times as many")
    parser.add_argument("--model")
    parser.add_argument("--method", action="append", default=[], help="time this one too")
    arguments = parser.parse_args()
    with gzip.open(arguments.path) as lines:
        rows = list(map(json.loads, lines))
    whole = arguments.path, [row["label"] for row in rows]
    with tempfile.TemporaryDirectory() as folder:
        made, output = Path(folder, "made.jsonl.gz"), Path(folder, "output.json")
        report("conspectus", CLUSTER, *written(made, rows[::10]), output)
        report("conspectus", CLUSTER, *whole, output)
        if arguments.peer:
            report("peer", [sys.executable, arguments.peer], *whole, output)
        for method in arguments.method:
            report(method, [*CLUSTER, f"--method={method}"], *whole, output)
        if arguments.model:
            report(arguments.model, [*CLUSTER, f"--model={arguments.model}"], *whole, output)
        if arguments.million:
            report("conspectus", CLUSTER, *written(made, recombined(rows, 10 * len(rows))), output)


if __name__ == "__main__":
    main()
