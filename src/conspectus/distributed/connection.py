"""Reaching a Dask cluster, running tasks on it, and saying plainly what went wrong."""

import math
import pkgutil
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import batched
from typing import Any
from uuid import uuid4
from weakref import WeakSet

import dask.config
from distributed import Client, Future, KilledWorker, get_client

import conspectus
from conspectus.errors import ConspectusError
from conspectus.settings import Progress

_VERSION = "conspectus:__version__"
_CONNECT_SECONDS = 10
_POLL_SECONDS = 0.02
_ROLL_CALL_SECONDS = 1.0  # between counts of the workers
_MOST_TASKS = 1000  # of one stage, so that a million small files don't swamp the scheduler
_TASKS_PER_WORKER = 8  # unless the cluster is so large that it needs more


class Cluster:
    """One run's use of a Dask client."""

    def __init__(self, client: Any, timeout: float, progress: Progress) -> None:
        self._client, self._timeout, self._progress = client, timeout, progress
        self._futures: WeakSet[Future[Any]] = WeakSet()
        self._name = f"the scheduler at {client.scheduler.address}"
        with self._failures():
            self.workers = len(client.nthreads())

    def check_versions(self) -> None:
        """It asks with the standard library alone, since Conspectus may be missing there."""
        with self._failures():
            answers = self._client.run(pkgutil.resolve_name, _VERSION, on_error="return")
            try:
                scheduler = self._client.run_on_scheduler(pkgutil.resolve_name, _VERSION)
            except ImportError as error:
                scheduler = error
        for address, answer in answers.items():
            if not isinstance(answer, OSError):  # one that has just died is the scheduler's affair
                _check_version(f"The worker at {address}", answer, conspectus.__version__)
        _check_version("The scheduler", scheduler, conspectus.__version__)

    def run_everywhere(self, check: Callable[[], None]) -> None:
        with self._failures():
            answers = self._client.run(check, on_error="return")
        for address, answer in answers.items():
            if isinstance(answer, ConspectusError):
                raise ConspectusError(answer.code, f"On the worker at {address}: {answer}")

    def batches[T](self, items: Sequence[T]) -> list[tuple[T, ...]]:
        """The items in order, as many to a task as keeps the number of tasks bounded."""
        most = max(_MOST_TASKS, _TASKS_PER_WORKER * self.workers)
        return list(batched(items, math.ceil(len(items) / most) or 1, strict=False))

    def submit[T](
        self, name: str, task: Callable[..., T], *needs: Future[Any], urgent: bool = False
    ) -> Future[T]:
        """Call the task with the results that it needs. An urgent one frees memory, so goes first.

        The scheduler keeps the task, and runs it again if its result is lost with a worker.
        """
        checked = partial(_run, conspectus.__version__, task)
        key = f"{name}-{uuid4().hex}"  # Dask learns how long the tasks of each name take
        with self._failures():
            future: Future[T] = self._client.submit(checked, *needs, key=key, priority=urgent)
        self._futures.add(future)
        return future

    def gather[T](self, stage: str, futures: Sequence[Future[T]]) -> list[T]:
        """The results, in order. The first failure ends the wait, as does a lack of workers."""
        waiting = list(futures)
        asked = staffed = time.monotonic()
        while waiting:
            self._progress(stage, len(futures) - len(waiting), len(futures))
            time.sleep(_POLL_SECONDS)
            with self._failures():
                for future in waiting:
                    if future.status in ("error", "cancelled"):
                        future.result()
                waiting = [future for future in futures if future.status != "finished"]
                if (now := time.monotonic()) - asked > _ROLL_CALL_SECONDS:
                    asked = now
                    staffed = now if self._client.nthreads() else staffed
            if waiting and asked - staffed > self._timeout:
                raise ConspectusError(
                    "remote_error",
                    f"For {self._timeout:g} seconds {self._name} has had no workers. "
                    "Start some with: dask worker ADDRESS",
                )
        with self._failures():
            results: list[T] = self._client.gather(list(futures))
        return results

    def cancel(self) -> None:
        """Leave none of this run's work on a cluster that others may share."""
        with suppress(Exception):
            if self._client.status == "running":
                self._client.cancel(list(self._futures))

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except ConspectusError:
            raise
        except KilledWorker as error:
            raise ConspectusError(
                "remote_error",
                f"One task brought down {error.allowed_failures + 1} workers in turn. "
                "Give each worker more memory, or split the files.",
            ) from error
        except Exception as error:
            lost = isinstance(error, OSError | CancelledError) or self._client.status != "running"
            raise ConspectusError(
                "remote_error",
                f"The run lost touch with {self._name}. Check that it is up, and run again."
                if lost
                else f"The cluster failed with {error!r:.300}. See the workers' logs.",
            ) from error


@contextmanager
def connected(client: object, timeout: float, progress: Progress) -> Iterator[Cluster]:
    """The cluster, checked. A client that the caller made stays open."""
    if not isinstance(timeout, int | float) or not timeout > 0:
        raise ConspectusError("bad_option", f"timeout cannot be {timeout!r:.60}. Give seconds.")
    with ExitStack() as stack:
        if isinstance(client, str):
            client = stack.enter_context(_connect(client, min(timeout, _CONNECT_SECONDS)))
        elif client is None:
            with suppress(ValueError):
                client = get_client()
        if not isinstance(client, Client) or client.asynchronous or client.status != "running":
            raise ConspectusError(
                "bad_option",
                f"client cannot be {type(client).__name__ if client else None}. "
                "Give a running, synchronous distributed.Client, or a scheduler's address.",
            )
        # The scheme travels in a task, not by `scatter`, so that it outlives any worker.
        stack.enter_context(
            dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 GB"})
        )
        cluster = Cluster(client, timeout, progress)
        stack.callback(cluster.cancel)
        cluster.check_versions()
        yield cluster


def _connect(address: str, timeout: float) -> Any:
    try:
        return Client(address, timeout=timeout, set_as_default=False)  # type: ignore[no-untyped-call]
    except ValueError as error:
        raise ConspectusError(
            "bad_option", f"{address} is not a scheduler's address. Give tcp://HOST:PORT."
        ) from error
    except (OSError, RuntimeError, TypeError) as error:
        raise ConspectusError(
            "remote_error",
            f"No Dask scheduler answers at {address} ({str(error).rstrip('.')}). "
            "Check the address, or start one with: dask scheduler",
        ) from error


def _run[T](version: str, task: Callable[..., T], *results: object) -> T:
    """A worker may have joined since the versions were checked."""
    _check_version("A worker", conspectus.__version__, version)
    return task(*results)


def _check_version(who: str, found: object, wanted: str) -> None:
    if found != wanted:
        has = f"has Conspectus {found}" if isinstance(found, str) else "cannot import Conspectus"
        raise ConspectusError(
            "remote_error",
            f"{who} {has}, and the client has version {wanted}. "
            "Install the same version on every machine, with the dask extra.",
        )
