"""A real Dask scheduler and workers on loopback, for tests and benchmarks."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from distributed import Client

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Dask:
    def __init__(self, folder: Path, workers: int):
        self.folder, self._starting, self._processes = folder, workers, []
        self.workers, self.client = [], None

    def __enter__(self):
        try:
            file = self.folder / "scheduler.json"
            self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
            self._until(lambda: file.exists() and file.read_text().endswith("}"))
            self.address = json.loads(file.read_text())["address"]
            self.client = Client(self.address, set_as_default=False)
            self.add_workers(self._starting)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if self.client:
            self.client.close()
        for process in self._processes:
            process.kill()
            process.wait()

    def add_workers(self, count):
        options = ["--no-nanny", "--nthreads", "1", "--local-directory", self.folder]
        self.workers += [self._start("worker", self.address, *options) for _ in range(count)]
        self._until(lambda: len(self.client.nthreads()) == len(self.workers))

    def kill_worker(self):
        worker = self.workers.pop(0)
        worker.kill()
        worker.wait()
        self._until(lambda: len(self.client.nthreads()) == len(self.workers))

    def _start(self, *words):
        command = [sys.executable, "-m", "dask", *words, *LOOPBACK]
        with (self.folder / "log").open("a") as log:
            environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
            process = subprocess.Popen(
                command, stdout=log, stderr=log, cwd=self.folder, env=environment
            )
        self._processes.append(process)
        return process

    def _until(self, ready):
        deadline = time.monotonic() + 120
        while not ready():
            assert time.monotonic() < deadline, (self.folder / "log").read_text()
            time.sleep(0.05)


class Relay:
    """An address for a scheduler that counts the bytes it sends to its clients."""

    def __init__(self, address: str):
        self._target = ("127.0.0.1", int(address.rpartition(":")[2]))
        self._server = socket.create_server(("127.0.0.1", 0))
        self.address = f"tcp://127.0.0.1:{self._server.getsockname()[1]}"
        self._sizes = []

    @property
    def received(self):
        return sum(self._sizes)

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        with suppress(OSError):
            self._server.shutdown(socket.SHUT_RDWR)
        self._server.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._server.accept()
                threading.Thread(target=self._join, args=[near], daemon=True).start()

    def _join(self, near):
        with near, socket.create_connection(self._target) as far:
            upward = threading.Thread(target=self._pump, args=[near, far, []], daemon=True)
            upward.start()
            self._pump(far, near, self._sizes)
            upward.join()

    @staticmethod
    def _pump(source, target, sizes):
        with suppress(OSError):
            target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while block := source.recv(1 << 20):
                sizes.append(len(block))
                target.sendall(block)
            target.shutdown(socket.SHUT_WR)
