"""Time one Dask worker against two, and count the bytes that reach the client.

python benchmarks/distributing.py DOCUMENTS.jsonl.gz [--sizes 30000 100000 400000]

The input is the file's documents over and over, each made distinct by a number in its title, as
JSON Lines. The scheduler and the workers are processes on this machine, one thread each.
"""

import argparse
import json
import sys
import tempfile
import time
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

import psutil

import conspectus
from conspectus.distributed import Summary

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from dask_processes import Dask, Relay

MB = 1e6
PARTITIONS = 8  # at least, so that two workers get equal shares of a small input
ON_WORKERS = ("reading", "checking ids", "sampling", "assigning")


def write_input(path: Path, documents: list[conspectus.Document], count: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        for number, each in enumerate(islice(cycle(documents), count)):
            row = {"id": f"d{number}", "title": f"{each.title} {number}", "text": each.text}
            file.write(json.dumps(row) + "\n")


def peak_memory() -> int:
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def worker_seconds(dask: Dask) -> float:
    return sum(sum(psutil.Process(worker.pid).cpu_times()[:2]) for worker in dask.workers)


def measure(dask: Dask, path: Path, output: Path) -> tuple[Summary, list[str]]:
    stages: Counter[str] = Counter()
    current, since = "starting", time.perf_counter()

    def progress(stage: str, done: int, total: int) -> None:
        nonlocal current, since
        now = time.perf_counter()
        stages[current] += now - since
        current, since = stage, now

    before, size = worker_seconds(dask), path.stat().st_size
    step = min(size // PARTITIONS + 1, 32 << 20)
    with Relay(dask.address) as relay:
        summary = conspectus.cluster_files(
            path, output=output, client=relay.address, partition_bytes=step, progress=progress
        )
    progress("", 0, 0)
    return summary, [
        f"{summary.total:,}",
        f"{size / MB:.0f}",
        str(len(dask.workers)),
        f"{stages.total():.1f}",
        f"{sum(stages[stage] for stage in ON_WORKERS):.1f}",
        f"{worker_seconds(dask) - before:.1f}",
        f"{relay.received / MB:.2f}",
        f"{sum(file.stat().st_size for file in output.iterdir()) / MB:.1f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents")
    parser.add_argument("--sizes", type=int, nargs="+", default=[30_000, 100_000, 400_000])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, Dask(folder := Path(name), workers=0) as dask:
        documents = conspectus.read(arguments.documents)
        for count in (1000, *arguments.sizes):
            write_input(folder / f"{count}.jsonl", documents, count)
        del documents
        print(
            "| Documents | Input MB | Workers | Seconds | In the two passes | Workers' CPU seconds "
            "| MB to the client | Output MB |\n" + "| --- " * 8 + "|"
        )
        concepts = {}
        for _ in range(2):
            dask.add_workers(1)
            measure(dask, folder / "1000.jsonl", folder / "out")  # imports are not timed
            for count in arguments.sizes:
                summary, cells = measure(dask, folder / f"{count}.jsonl", folder / "out")
                assert concepts.setdefault(count, summary.concepts) == summary.concepts
                print(f"| {' | '.join(cells)} |", flush=True)
        peak = max(dask.client.run(peak_memory).values())
        print(f"\nA worker's peak memory: {peak / MB:.0f} MB")


if __name__ == "__main__":
    main()
