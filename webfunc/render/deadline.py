"""The one time limit of a target, enforced from outside whatever the page does."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager


class Deadline:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._now = asyncio.get_running_loop().time
        self._end = self._now() + seconds
        self._timeout: asyncio.Timeout | None = None
        self._pauses = 0
        self._paused_at = 0.0

    @property
    def left(self) -> float:
        return max(self._end - self._clock(), 0.0)

    @property
    def spent(self) -> float:
        return self.seconds - self.left

    def renew(self) -> None:
        self._end = self._clock() + self.seconds
        self._reschedule()

    @asynccontextmanager
    async def enforced(self) -> AsyncIterator[None]:
        """Cancels its block, and raises TimeoutError, when the time is up."""
        try:
            async with asyncio.timeout_at(self._due()) as self._timeout:
                yield
        finally:
            self._timeout = None

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stops the clock, for waits that are ours and not the site's, such as for a free tab."""
        self._paused_at = self._clock()
        self._pauses += 1
        self._reschedule()
        try:
            yield
        finally:
            self._pauses -= 1
            if not self._pauses:
                self._end += self._now() - self._paused_at
            self._reschedule()

    def _clock(self) -> float:
        return self._paused_at if self._pauses else self._now()

    def _due(self) -> float | None:
        return None if self._pauses else self._end

    def _reschedule(self) -> None:
        if self._timeout and not self._timeout.expired():
            self._timeout.reschedule(self._due())
