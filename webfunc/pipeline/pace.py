"""When a worker's next live visit may start: as soon as its processor and the network link can carry one more.

The processor sets a rate, which is about one visit for each visit's worth of CPU time. The link sets a window, the
number of visits at once, which grows while pages arrive quickly and shrinks when most are slow, as TCP's does.
"""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager

from webfunc.render.deadline import Deadline

FIRST_WINDOW = 16
USUAL_WINDOW = 8  # slow pages alone shrink it no further, since the sites themselves may be slow
GROWTH = 2  # for each quick page, so that the window triples in the time of one
# Shares of --timeout within which a page is quick, and after which it is slow.
QUICK, SLOW = 1 / 6, 1 / 3
MIN_SLOW_PAGES = 3  # fewer say nothing about the link

_FIRST_COST = 0.02  # CPU seconds for a visit, until they are measured
_SMOOTHING = 0.05
_HEADROOM = 0.6  # of a visit's cost between two starts, so that the processor never runs dry
_MAX_GAP = 0.1  # seconds; the costs of a few huge pages must not hold up the rest
_MAX_BACKLOG = 0.05  # CPU seconds of other visits' work that may be due before a start waits for the loop to catch up
_MAX_CATCH_UPS = 3  # so that a steady stream of work never stops the starts


class Turn:
    """One visit's time under a Pace, which learns from how its page arrives."""

    def __init__(self, pace: "Pace") -> None:
        self._pace = pace
        self._before = pace.quick, pace.slow
        self._cuts, self._window = pace.cuts, pace.window
        self._is_noted = self._was_arriving = False

    @contextmanager
    def loading(self, deadline: Deadline, last_data: Callable[[], float]) -> Iterator[None]:
        """Around the wait for the page. `last_data` gives the `time.monotonic()` at which the visit last got a byte."""
        slow_after, call_later = SLOW * self._pace.timeout, asyncio.get_running_loop().call_later
        timer: asyncio.TimerHandle

        def check() -> None:
            nonlocal timer
            if deadline.spent < slow_after:  # it has queued for a tab, which says nothing of the link
                timer = call_later(max(slow_after - deadline.spent, _MAX_GAP), check)
            elif time.monotonic() - last_data() < slow_after / 2:  # silence may be the site's alone
                self.note_page(math.inf)

        timer = call_later(slow_after, check)
        try:
            yield
        finally:
            timer.cancel()
            self._was_arriving = time.monotonic() - last_data() < slow_after

    def note_page(self, seconds: float) -> None:
        """Says how long the page took to arrive."""
        if not self._is_noted:
            self._is_noted = True
            self._pace.note_page(seconds)

    def met_crowding(self) -> bool:
        """Whether the link is to blame that this visit ran out of time. If so, the pace is lowered for another try."""
        pace = self._pace
        quick, slow = pace.quick - self._before[0], pace.slow - self._before[1]
        # Small pages get through a crowded link quickly, so less proof is needed where this one was still coming.
        least = max(MIN_SLOW_PAGES, quick / 4 if self._was_arriving else quick + 1)
        if self._window <= 1 or slow < (least if self._window >= MIN_SLOW_PAGES else 2):
            return False
        if self._cuts == pace.cuts:  # one cut answers for all that were under way together
            pace.cut(self._window)
        return True


class Pace:
    """Used on one event loop."""

    def __init__(self, timeout: float) -> None:
        self.window: float = FIRST_WINDOW
        self.timeout = timeout
        self._visits = 0
        self.quick = self.slow = self.cuts = 0  # pages that were not slow, those that were, and halvings
        self._queue = asyncio.Lock()
        self._room = asyncio.Event()
        self._cost, self._cpu_time = _FIRST_COST, time.thread_time()
        self._next_start = 0.0

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[Turn]:
        """Waits, in order of arrival, until a visit may start."""
        async with self._queue:
            await self._wait_for_processor()
            while self._visits >= self.window:
                self._room.clear()
                await self._room.wait()
            self._visits += 1
            self._next_start = time.monotonic() + min(self._cost * _HEADROOM, _MAX_GAP)
        try:
            yield Turn(self)
        finally:
            self._visits -= 1
            self._room.set()
            before, self._cpu_time = self._cpu_time, time.thread_time()
            self._cost += _SMOOTHING * (self._cpu_time - before - self._cost)

    def note_page(self, seconds: float) -> None:
        """Learns from how long a page has taken to arrive."""
        if seconds > SLOW * self.timeout:
            self.slow += 1
            self.window = max(min(self.window, self._visits) - 1, min(self.window, USUAL_WINDOW))
            return
        self.quick += 1
        if seconds < QUICK * self.timeout and 2 * self._visits >= self.window:  # only a window in use is proven
            self.window += GROWTH
            self._room.set()

    def cut(self, window: float) -> None:
        """Halves a window that has proved too wide."""
        self.cuts += 1
        self.window = max(min(self.window, window) // 2, 1)

    async def _wait_for_processor(self) -> None:
        if not self._visits:
            return
        for _ in range(_MAX_CATCH_UPS):
            gap, before = max(self._next_start - time.monotonic(), 0), time.thread_time()
            await asyncio.sleep(gap)
            if time.thread_time() - before < gap + _MAX_BACKLOG:
                return
