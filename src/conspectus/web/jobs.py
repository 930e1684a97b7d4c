"""Work that goes on after its request is answered, with progress, and a way to cancel it."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from typing import Any

from conspectus.errors import ConspectusError
from conspectus.web import limits
from conspectus.web.bodies import Job
from conspectus.web.refusals import problem
from conspectus.web.tasks import noting
from conspectus.web.workers import Pool, Run

type Steps = Callable[[Run], Awaitable[str]]  # gives the id of the overview that it made


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[str, tuple[Job, asyncio.Task[None]]] = {}

    def start(self, pool: Pool, steps: Steps) -> Job:
        """Refuse the job at once, or begin it."""
        pool.check_room()
        if len(self._jobs) >= limits.KEPT_JOBS:
            oldest = next((id for id, (_, task) in self._jobs.items() if task.done()), None)
            if oldest is None:
                raise ConspectusError("busy", "Too many jobs are running. Try again in a moment.")
            del self._jobs[oldest]
        job = Job(id=secrets.token_urlsafe(12))
        self._jobs[job.id] = job, asyncio.create_task(_do(job, pool, steps), eager_start=True)
        return job

    async def get(self, id: str, wait: float = 0) -> Job:
        """The job, once it has ended or the seconds have passed."""
        job, task = self._find(id)
        await asyncio.wait([task], timeout=wait)
        return job

    async def cancel(self, id: str) -> Job:
        job, task = self._find(id)
        task.cancel()
        await asyncio.wait([task])
        return job

    def _find(self, id: str) -> tuple[Job, asyncio.Task[None]]:
        if id not in self._jobs:
            raise ConspectusError("not_found", "The server no longer has this job. Start it again.")
        return self._jobs[id]


async def _do(job: Job, pool: Pool, steps: Steps) -> None:
    def progress(stage: str, done: int, total: int) -> None:
        job.stage, job.done, job.total = stage, done, total

    async def run[T](function: Callable[..., T], /, *arguments: Any) -> T:
        result, notes = await pool.run(noting, function, *arguments, progress=progress)
        job.warnings += notes
        value: T = result
        return value

    try:
        job.overview = await steps(run)
        job.state = "done"
    except asyncio.CancelledError:
        job.state = "cancelled"
    except Exception as error:
        if not isinstance(error, ConspectusError):
            logging.getLogger("uvicorn.error").exception("A job failed")
        job.state, job.error = "failed", problem(error)
