import asyncio

import pytest

from webfunc.render.deadline import Deadline


def test_the_clock_stands_still_until_the_last_pause_ends():
    async def run():
        deadline = Deadline(0.05)
        with deadline.paused():
            before = deadline.left
            async with deadline.enforced():
                with deadline.paused():
                    await asyncio.sleep(0.06)
                await asyncio.sleep(0.06)
            assert deadline.left == before
        with pytest.raises(TimeoutError):
            async with deadline.enforced():
                await asyncio.Event().wait()

    asyncio.run(run())
