"""Measure the server on loopback: its overhead, its workers, and its behaviour under load.

python benchmarks/serving.py RESULTS.jsonl [--seconds 60] [--clients 32]

Each line of the file is a search: a `query`, and `documents` with a `title` and a `snippet`.
"""

import argparse
import http.client
import json
import signal
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

import psutil

import conspectus

ROUNDS = 5
LINGO = {"method": "lingo", "language": "en"}
MB = 1 << 20


@contextmanager
def server(workers, *arguments):
    command = [sys.executable, "-m", "conspectus", "serve", "--port=0", f"--workers={workers}"]
    with subprocess.Popen([*command, *arguments], stderr=subprocess.PIPE, text=True) as process:
        try:
            process.port = urlsplit(process.stderr.readline().split()[3]).port
            yield process
        finally:
            process.send_signal(signal.SIGINT)


def connect(process):
    return closing(http.client.HTTPConnection("127.0.0.1", process.port, timeout=60))


def post(connection, body, path="/api/cluster"):
    connection.request("POST", path, body, {"Content-Type": "application/json"})
    reply = connection.getresponse()
    return reply.status, reply.read()


def timed(function, *arguments, **options):
    start = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - start


def overhead(process, path, calls, bodies):
    """Print the median times of the library call and of the request, taken in turn."""
    library, served = [], []
    with connect(process) as connection:
        for call, body in zip(calls, bodies, strict=True):  # a warm-up
            conspectus.cluster(**call)
            status, reply = post(connection, body, path)
            assert status == 200, reply
        for call, body in list(zip(calls, bodies, strict=True)) * ROUNDS:
            library.append(timed(conspectus.cluster, **call))
            served.append(timed(post, connection, body, path))
    alone, asked = median(library) * 1000, median(served) * 1000
    print(f"{path}: library {alone:.1f} ms, request {asked:.1f} ms: {asked / alone:.2f}×")


def as_carrot2(search):
    """The request to Carrot2's endpoint, which `LINGO` matches in the library."""
    request = {"language": "English", "algorithm": "Lingo", "documents": search["documents"]}
    return json.dumps(request | {"parameters": {"queryHint": search["query"]}}).encode()


def load(process, bodies, expected, clients, seconds, watch=lambda: None):
    """Counts of (status, whether the answer was as expected), and answers a second."""
    start = time.perf_counter()

    def client(number):
        seen = Counter()
        with connect(process) as connection:
            for body, answer in islice(cycle(zip(bodies, expected, strict=True)), number, None):
                if time.perf_counter() - start > seconds:
                    break
                status, reply = post(connection, body)
                seen[status, reply == answer] += 1
        return seen

    with ThreadPoolExecutor(clients) as threads:
        running = [threads.submit(client, number) for number in range(clients)]
        for _ in range(4):
            time.sleep(seconds / 4)
            watch()
    seen = sum((one.result() for one in running), Counter())
    return seen, seen[200, True] / (time.perf_counter() - start)


def memory(process):
    parent = psutil.Process(process.pid)
    return sum(one.memory_info().rss for one in [parent, *parent.children()]) / MB


def read_searches(path):
    for line in path.read_text("utf-8").splitlines():
        search = json.loads(line)
        documents = [{"title": one["title"], "text": one["snippet"]} for one in search["documents"]]
        yield {"query": search["query"], "documents": documents}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("--seconds", type=float, default=60, help="of the last test")
    parser.add_argument("--clients", type=int, default=32, help="in the last test")
    arguments = parser.parse_args()
    searches = list(read_searches(arguments.results))
    bodies = [json.dumps(search).encode() for search in searches]

    with server(1) as one, server(2) as two:
        overhead(one, "/api/cluster", searches, bodies)
        lingo = [search | LINGO for search in searches]
        overhead(one, "/service/cluster", lingo, list(map(as_carrot2, searches)))
        with connect(one) as connection:
            expected = [post(connection, body)[1] for body in bodies]

        rates = [
            [load(process, bodies, expected, 8, 2)[1] for process in (one, two)]
            for _ in range(ROUNDS + 1)
        ]
        slow, fast = map(median, zip(*rates[1:], strict=True))
        print(f"one worker {slow:.0f} a second, two {fast:.0f}: {fast / slow:.2f}×")

        sizes = [memory(two)]
        seen, rate = load(
            two,
            bodies,
            expected,
            arguments.clients,
            arguments.seconds,
            lambda: sizes.append(memory(two)),
        )
        failed = sum(count for (status, _), count in seen.items() if status != 200)
        print(
            f"{arguments.clients} clients for {arguments.seconds:g} s: {seen.total():,} requests "
            f"({rate:.0f} a second), {failed} not 200, {seen[200, False]} with another answer; "
            f"MB at each quarter: {', '.join(f'{size:.0f}' for size in sizes)}"
        )


if __name__ == "__main__":
    main()
