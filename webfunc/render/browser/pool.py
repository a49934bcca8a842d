"""Hands out tabs, at the pace that the machine can carry, from a browser that is replaced when old or lost."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import psutil

from webfunc.render import limits
from webfunc.render.browser.cdp import Tab
from webfunc.render.browser.find import find_browsers
from webfunc.render.browser.process import Browser
from webfunc.render.deadline import Deadline
from webfunc.render.faults import VisitFault
from webfunc.render.net.sockets import allow_more_open_files
from webfunc.render.tasks import drop

# More tabs than a busy machine can serve only make each slower, until honest pages miss their deadlines.
_TABS_WHEN_BUSY = 3
_STUCK_AFTER = 4.0  # seconds; an older tab is probably waiting, and doesn't count against that number
_BUSY_PERCENT = 92
_PACE = 0.06  # seconds between extra tabs, so that each one's load shows before the next is let in
_MEMORY_INTERVAL = 0.5
_RETIRED_BYTES = 200 * 2**20  # a retired browser and its driver, which take room from the pages until they close
_FILES_PER_TAB = 100  # two sockets for each connection of a heavy page


class BrowserPool:
    def __init__(self, browser_path: str | None, pictures: bool = False) -> None:
        self._browser_path = browser_path
        self._pictures = pictures
        self._current: Browser | None = None
        self._browsers: set[Browser] = set()
        self._admission = asyncio.Lock()
        self._tab_closed = asyncio.Event()
        self._opened_at: list[float] = []
        self._memory = 0
        self._max_tabs = max(allow_more_open_files() // _FILES_PER_TAB, 1)
        self._launching: asyncio.Task[Browser] | None = None
        self._monitor: asyncio.Task[None] | None = None

    @asynccontextmanager
    async def tab(self, proxy: str | None, deadline: Deadline) -> AsyncIterator[Tab]:
        """A fresh tab, which is closed on leaving. If the browser has failed by then, that is the fault raised."""
        with deadline.paused():
            async with self._admission:
                await self._wait_for_room()
                browser = await self._browser()
                opened_at = time.monotonic()
                self._opened_at.append(opened_at)
                browser.users += 1
        try:
            with deadline.paused():
                tab = await browser.open_tab(proxy)
            try:
                yield tab
            except Exception:
                await browser.check_health(thoroughly=True)
                raise
            else:
                await browser.check_health(thoroughly=False)
            finally:
                browser.close_tab(tab)
        finally:
            browser.users -= 1
            self._opened_at.remove(opened_at)
            self._tab_closed.set()

    async def close(self) -> None:
        if self._monitor:
            self._monitor.cancel()
        if self._launching:
            drop(self._launching)
            await asyncio.wait([self._launching])
        await asyncio.gather(*(browser.close() for browser in self._browsers))
        self._browsers.clear()

    async def _wait_for_room(self) -> None:
        while self._opened_at:
            has_room = self._memory < limits.BROWSER_BUDGET_BYTES and len(self._opened_at) < self._max_tabs
            now = time.monotonic()
            if has_room and sum(now - opened < _STUCK_AFTER for opened in self._opened_at) < _TABS_WHEN_BUSY:
                return
            psutil.cpu_percent()
            self._tab_closed.clear()
            try:
                await asyncio.wait_for(self._tab_closed.wait(), _PACE)
            except TimeoutError:
                if has_room and psutil.cpu_percent() < _BUSY_PERCENT:
                    return

    async def _browser(self) -> Browser:
        browser = self._current
        if browser and browser.alive and browser.tabs_opened < limits.PAGES_PER_BROWSER:
            return browser
        # In a task of its own, so that a visit that is cancelled leaves the browser to the next.
        if self._launching is None or self._launching.done():
            self._launching = asyncio.create_task(self._launch())
        return await asyncio.shield(self._launching)

    async def _launch(self) -> Browser:
        known = [self._current.executable] if self._current else []
        executables = list(dict.fromkeys([*known, *find_browsers(self._browser_path)]))
        browser = self._current = await Browser.launch(executables, self._pictures)
        self._browsers.add(browser)
        self._monitor = self._monitor or asyncio.create_task(self._watch_browsers())
        return browser

    async def _watch_browsers(self) -> None:
        """Keeps the memory of browsers in use within its limits, and closes those that are retired."""
        while True:
            await asyncio.sleep(_MEMORY_INTERVAL)
            memory = 0
            for browser in list(self._browsers):
                if browser.users:
                    with suppress(VisitFault):
                        await browser.check_health(thoroughly=False)
                        memory += await browser.enforce_memory_limit()
                        memory += 0 if browser is self._current else _RETIRED_BYTES
                elif browser is not self._current:
                    await browser.close()
                    self._browsers.discard(browser)
            self._memory = memory
