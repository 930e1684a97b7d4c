"""Worker processes behind the one server process.

Clustering holds the interpreter's lock, so it runs elsewhere and leaves the server free to search.
Work that is cancelled or overruns is stopped by ending its process, whatever it was doing.
"""

import asyncio
import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, Protocol

from conspectus.errors import ConspectusError
from conspectus.settings import Progress, no_progress

_PROGRESS_SECONDS = 0.1  # between reports; work shorter than this sends none


class Run(Protocol):
    """Calls a top-level function in a worker. Raises `busy` when too much is waiting."""

    def __call__[T](self, function: Callable[..., T], /, *arguments: Any) -> Awaitable[T]: ...


class Pool:
    """Workers, and a bounded queue before them. Use it from one event loop."""

    def __init__(self, size: int, *, queue: int, seconds: float) -> None:
        self._workers = [_Worker() for _ in range(size)]
        # The last one used is used next: its caches are warm, and spare workers never start.
        self._idle: asyncio.LifoQueue[_Worker] = asyncio.LifoQueue()
        for worker in self._workers:
            self._idle.put_nowait(worker)
        self._room = size + queue
        self._seconds = seconds

    async def run[T](
        self, function: Callable[..., T], /, *arguments: Any, progress: Progress = no_progress
    ) -> T:
        """The function's result. Cancelling this stops the work."""
        self.check_room()
        self._room -= 1
        try:
            return await self._call(function, arguments, progress)
        finally:
            self._room += 1

    def warm(self, function: Callable[..., object], /, *arguments: Any) -> Awaitable[object]:
        """Start every worker with this call."""
        return asyncio.gather(*(self.run(function, *arguments) for _ in self._workers))

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()

    def check_room(self) -> None:
        if not self._room:
            raise ConspectusError("busy", "The server's queue is full. Try again in a moment.")

    async def _call[T](
        self, function: Callable[..., T], arguments: tuple[Any, ...], progress: Progress
    ) -> T:
        worker = await self._idle.get()
        try:
            async with asyncio.timeout(self._seconds):
                kind, value = await worker.call(function, arguments, progress)
        except BaseException as error:
            worker.stop()
            if isinstance(error, TimeoutError):
                message = f"The work was stopped after {self._seconds:g} seconds. Send less."
                raise ConspectusError("too_large", message) from None
            if isinstance(error, EOFError | ConnectionError):
                message = "The worker ended early, perhaps for lack of memory. Send less."
                raise ConspectusError("io_error", message) from None
            raise
        finally:
            self._idle.put_nowait(worker)
        if kind == "error":
            raise value
        result: T = value
        return result


class _Worker:
    """A process that starts on first use, and again after it was stopped."""

    def __init__(self) -> None:
        self._process: multiprocessing.process.BaseProcess | None = None
        self._thread = ThreadPoolExecutor(1)  # large values take long to send

    async def call(
        self, function: Callable[..., object], arguments: tuple[Any, ...], progress: Progress
    ) -> tuple[str, Any]:
        if self._process is None or not self._process.is_alive():
            context = multiprocessing.get_context("spawn")
            self._pipe, far_end = context.Pipe()
            self._process = context.Process(target=_serve, args=(far_end,))
            self._process.start()
            far_end.close()
        return await asyncio.get_running_loop().run_in_executor(
            self._thread, _exchange, self._pipe, (function, arguments), progress
        )

    def stop(self) -> None:
        if self._process is not None and self._process.is_alive():
            _end_group(self._process.pid or 0)
            self._process.kill()
        self._process = None


def _exchange(pipe: Connection, call: object, progress: Progress) -> tuple[str, Any]:
    pipe.send(call)
    while True:
        kind, value = pipe.recv()
        if kind != "progress":
            return kind, value
        progress(*value)


def _end_group(leader: int) -> None:
    """End a worker along with any processes that it started."""
    with suppress(AttributeError, OSError):  # Windows has no groups, nor has a starting worker
        os.killpg(leader, signal.SIGTERM)


class _Reporter:
    """In a worker, the progress callback that reaches the server."""

    pipe: Connection | None = None
    due = 0.0

    def __init__(self) -> None:
        self._lock = threading.Lock()

    def __call__(self, stage: str, done: int, total: int, *, at_once: bool = False) -> None:
        if self.pipe is not None and (at_once or time.monotonic() >= self.due):
            with self._lock:
                self.due = time.monotonic() + _PROGRESS_SECONDS
                self.pipe.send(("progress", (stage, int(done), int(total))))


report = _Reporter()


def _serve(pipe: Connection) -> None:
    if hasattr(os, "setpgrp"):
        os.setpgrp()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_server, daemon=True).start()
    report.pipe = pipe
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(_answer(pipe))


def _answer(pipe: Connection) -> tuple[str, object]:
    pipe.poll(None)
    report.due = time.monotonic() + _PROGRESS_SECONDS
    try:
        function, arguments = pipe.recv()
        return "result", function(*arguments)
    except Exception as error:
        error.add_note(traceback.format_exc())  # a traceback does not cross the pipe
        return "error", error


def _end_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        _end_group(os.getpid())
        os._exit(1)
