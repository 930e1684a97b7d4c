"""A function mapped over chunks of work, in other processes."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice

_MOST_WORKERS = 8  # one process cannot feed more
_CHUNKS_PER_WORKER = 2  # fewer don't repay starting a process


def workers_for(chunks: int) -> int:
    return max(1, min(os.process_cpu_count() or 1, _MOST_WORKERS, chunks // _CHUNKS_PER_WORKER))


@contextmanager
def mapped[Chunk, Answer](
    function: Callable[[Chunk], Answer], chunks: Iterable[Chunk], workers: int, ahead: int
) -> Iterator[Iterator[Answer]]:
    """The answers in order. Work starts at once, and runs so many chunks ahead of the reader."""
    if workers < 2 or _is_daemon():
        yield map(function, chunks)
        return
    # Unlike multiprocessing, loky does not run the caller's script again in each worker.
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(
        workers, initializer=_serve, initargs=(os.getpid(),), env={"OPENBLAS_NUM_THREADS": "1"}
    )
    try:
        jobs = (pool.submit(function, chunk) for chunk in chunks)
        waiting = deque(islice(jobs, max(ahead, workers + 1)))

        def answers() -> Iterator[Answer]:
            while waiting:
                yield waiting.popleft().result()
                waiting.extend(islice(jobs, 1))

        yield answers()
    finally:
        pool.shutdown(kill_workers=True)


def _is_daemon() -> bool:
    """A daemon may not have children."""
    from multiprocessing import current_process

    return current_process().daemon


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # on Windows a launcher may stand between the two
        threading.Thread(target=watch, daemon=True).start()
