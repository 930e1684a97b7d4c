import asyncio
import os
import re
import time

import pytest

from conspectus import ConspectusError
from conspectus.web.workers import Pool


def with_pool(steps, size=1, queue=1, seconds=30):
    async def run():
        pool = Pool(size, queue=queue, seconds=seconds)
        try:
            return await steps(pool)
        finally:
            pool.close()

    return asyncio.run(run())


def test_each_worker_is_a_process_of_its_own():
    ids = with_pool(lambda pool: pool.warm(os.getpid), size=2)
    assert len({*ids, os.getpid()}) == 3


def test_an_error_crosses_over_and_the_worker_goes_on():
    async def steps(pool):
        before = await pool.run(os.getpid)
        with pytest.raises(ValueError, match="many"):
            await pool.run(int, "many")
        assert await pool.run(os.getpid) == before

    with_pool(steps)


def test_a_full_queue_refuses_and_cancelling_makes_room():
    async def steps(pool):
        waiting = [asyncio.create_task(pool.run(time.sleep, 600), eager_start=True) for _ in "ab"]
        with pytest.raises(ConspectusError) as refusal:
            await pool.run(abs, -1)
        assert refusal.value.code == "busy"
        for task in waiting:
            task.cancel()
        await asyncio.wait(waiting)
        assert await pool.run(abs, -1) == 1

    with_pool(steps)


def test_work_that_never_yields_is_stopped_at_the_time_limit():
    async def steps(pool):
        with pytest.raises(ConspectusError, match=r"stopped after 0\.5 seconds"):
            await pool.run(re.match, "(a+)+$", "a" * 60 + "!")

    with_pool(steps, seconds=0.5)


def test_a_worker_that_dies_is_replaced():
    async def steps(pool):
        with pytest.raises(ConspectusError, match="ended early"):
            await pool.run(os._exit, 1)
        assert await pool.run(abs, -1) == 1

    with_pool(steps)
