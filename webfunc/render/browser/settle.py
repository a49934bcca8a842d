"""Waits until a page's content is there, and no longer.

The page runs on Chromium's virtual time ("page time"), which skips ahead whenever the page has nothing to do and no
request open. So a timer that fills the page after two seconds costs nothing, and one that ticks for ever ends with its
budget. Each document goes through these states, unless another replaces it first:

    PARSING ─▶ DRAWING ─▶ RUNNING ─▶ LOOKING ─▶ SETTLED
                                      ▲   ├─▶ CATCHING_UP ─┐
                                      │   └─▶ UNFINISHED ──┤
                                      └────────────────────┘
"""

import asyncio
import time
from contextlib import suppress
from enum import Enum, auto
from functools import cache
from typing import Any

import msgspec

from webfunc import data
from webfunc.render import limits
from webfunc.render.browser.cdp import Message, ProtocolError
from webfunc.render.browser.navigation import Navigation
from webfunc.render.browser.scripts import NUDGE_EVENT, ScriptRunner
from webfunc.render.deadline import Deadline

# Real seconds.
_STEP = 0.25  # between looks at an unfinished page
_PARSING_STEP = 1.0  # between checks for an endless script, while the HTML is parsed
_GRACE = 0.5  # for a page to react, once we stop waiting for its requests
_REPLACEMENT_PAUSE = 0.05  # for the next document to arrive, when the last one went in the middle of a command
# Shares of a document's patience, which bound each state when --timeout is short.
_SHARE_FOR_PARSING = 0.7
_SHARE_FOR_DRAWING = 0.125
_SHARE_FOR_REQUESTS = 0.5
_SHARE_FOR_GRACE = 0.25
_SHARE_AFTER_CUT = 0.125  # of the time left
_MAX_CUTS = 4  # the browser asks again when a connection that it reused is cut, and another script may follow


class EndlessNavigation(Exception):
    """The page keeps reloading or redirecting itself."""


class _State(Enum):
    PARSING = auto()  # the HTML, and the scripts and styles that block it, are arriving
    DRAWING = auto()  # one frame, for the scripts that wait for one
    RUNNING = auto()  # the page time that every page gets
    LOOKING = auto()  # is it finished?
    CATCHING_UP = auto()  # the page time that a redirect cost it
    UNFINISHED = auto()  # still thin, or saying "Loading…"
    SETTLED = auto()


class _Look(msgspec.Struct, rename="camel"):
    """What probe.js sees."""

    thin: bool = False
    loading: bool = False
    can_change: bool = False
    age: float = 0.0  # page time since it was parsed


@cache
def _loading_words() -> str:
    return "|".join(data.read_lines("loading-words.txt"))


async def settle_and_run(
    navigation: Navigation, scripts: ScriptRunner, deadline: Deadline, name: str, options: Message
) -> Any:
    """Follows the page's own redirects, then runs a script of ours in the document where they end."""
    clock = _PageClock(navigation)
    first = navigation.documents
    while navigation.documents - first < limits.MAX_DOCUMENTS:
        await navigation.until(lambda: navigation.documents > 0, deadline.left)
        settling = _Settling(navigation, scripts, clock, deadline)
        try:
            await settling.wait()
            if not settling.is_gone():
                value = await scripts.run(name, options, cpu=limits.CAPTURE_CPU)
                if navigation.documents == settling.document:
                    return value
        except ProtocolError:
            await asyncio.sleep(_REPLACEMENT_PAUSE)
        if navigation.fault:
            raise navigation.fault
    raise EndlessNavigation


class _PageClock:
    """Grants a tab virtual time, and knows whether it has used it up."""

    def __init__(self, navigation: Navigation) -> None:
        self.is_virtual = False  # once it is, it stands still between grants
        self.is_running = False
        self._navigation = navigation
        navigation.tab.on("Emulation.virtualTimeBudgetExpired", self._on_spent)

    @property
    def is_stopped(self) -> bool:
        return self.is_virtual and not self.is_running

    def grant(self, seconds: float, *, despite_requests: bool = False) -> None:
        self.is_virtual = self.is_running = True
        self._navigation.tab.tell(
            "Emulation.setVirtualTimePolicy",
            policy="advance" if despite_requests else "pauseIfNetworkFetchesPending",
            budget=seconds * 1000,
            maxVirtualTimeTaskStarvationCount=limits.MAX_TASKS_IN_AN_INSTANT,
        )

    def _on_spent(self, _: Message) -> None:
        self.is_running = False
        self._navigation.wake()


class _Settling:
    """The wait for one document. The method of each state gives the next."""

    def __init__(self, navigation: Navigation, scripts: ScriptRunner, clock: _PageClock, deadline: Deadline) -> None:
        self.document = navigation.documents
        self._navigation = navigation
        self._scripts = scripts
        self._clock = clock
        self._deadline = deadline
        self._started = self._idle_since = time.monotonic()
        self._patience = min(limits.CONTENT_PATIENCE, deadline.left * limits.SHARE_FOR_WAITING)
        self._extra_time = limits.EXTRA_PAGE_TIME
        self._look = _Look()

    async def wait(self) -> None:
        steps = {
            _State.PARSING: self._parse,
            _State.DRAWING: self._draw,
            _State.RUNNING: self._run,
            _State.LOOKING: self._take_look,
            _State.CATCHING_UP: self._catch_up,
            _State.UNFINISHED: self._wait_for_content,
        }
        state = _State.PARSING
        while state is not _State.SETTLED and not self.is_gone():
            state = await steps[state]()

    def is_gone(self) -> bool:
        return self._navigation.documents != self.document or self._navigation.fault is not None

    @property
    def _waited(self) -> float:
        return time.monotonic() - self._started

    async def _parse(self) -> _State:
        if self._clock.is_virtual:
            self._clock.grant(_STEP)  # a redirect inherits the clock, which may be running despite requests
        while self._waited < self._patience * _SHARE_FOR_PARSING:
            if await self._until_parsed(_PARSING_STEP):
                return _State.DRAWING
            await self._scripts.ask("Runtime.evaluate", expression="0")  # stops an endless script
        silent_for = limits.STALLED_CONNECTION
        for _ in range(_MAX_CUTS):
            self._navigation.cut_stalled_connections(silent_for)
            grace = min(_GRACE, self._deadline.left * _SHARE_AFTER_CUT)
            if await self._until_parsed(grace):
                break
            silent_for = grace / 2
        return _State.DRAWING

    async def _until_parsed(self, seconds: float) -> bool:
        """Waits for the parser, at most so long. It stops with the clock, and each script that loads uses page time."""

        def is_over() -> bool:
            return self._navigation.parsed or self.is_gone()

        end = time.monotonic() + seconds
        while not is_over() and (left := end - time.monotonic()) > 0:
            if self._clock.is_stopped:
                self._clock.grant(_STEP)
            await self._navigation.until(lambda: is_over() or self._clock.is_stopped, left)
        return is_over()

    async def _draw(self) -> _State:
        with suppress(TimeoutError):
            async with asyncio.timeout(min(limits.IDLE_PATIENCE, self._patience * _SHARE_FOR_DRAWING)):
                await self._scripts.run("frame.js", {})
        return _State.RUNNING

    async def _run(self) -> _State:
        if not await self._spend(limits.PAGE_TIME, min(limits.REQUEST_PATIENCE, self._patience * _SHARE_FOR_REQUESTS)):
            self._clock.grant(limits.PAGE_TIME, despite_requests=True)  # one that never ends must not hold back timers
            await self._navigation.until(self.is_gone, min(_GRACE, self._patience * _SHARE_FOR_GRACE))
        self._idle_since = time.monotonic()
        return _State.LOOKING

    async def _take_look(self) -> _State:
        seen = await self._scripts.run("probe.js", {"loading": _loading_words(), "thin": limits.THIN_TEXT})
        look = self._look = msgspec.convert(seen, _Look)
        if self._navigation.is_leaving:
            await self._navigation.until(self.is_gone, self._patience - self._waited)
        if not look.can_change or self._waited > self._patience:
            return _State.SETTLED
        # What the page before a redirect left of its budget runs out in this one, and stops the clock early.
        if self.document > 1 and look.age < limits.PAGE_TIME - _STEP and self._waited < limits.PART_PATIENCE:
            return _State.CATCHING_UP
        return _State.UNFINISHED if look.thin or look.loading else _State.SETTLED

    async def _catch_up(self) -> _State:
        await self._spend(limits.PAGE_TIME - max(self._look.age, 0), _STEP)
        return _State.LOOKING

    async def _wait_for_content(self) -> _State:
        look, extra_time, self._extra_time = self._look, self._extra_time, 0.0
        await self._scripts.run("nudge.js", {"event": NUDGE_EVENT})
        if not await self._spend(extra_time or _STEP, _STEP):  # a request is open
            if not look.thin and self._waited > limits.PART_PATIENCE:
                return _State.SETTLED
            self._idle_since = time.monotonic()
            self._clock.grant(_STEP, despite_requests=True)
            return _State.LOOKING
        idle_patience = limits.SPLASH_PATIENCE if look.thin and look.loading else limits.IDLE_PATIENCE
        if time.monotonic() - self._idle_since > idle_patience:
            return _State.SETTLED
        if not extra_time:
            await self._navigation.until(self.is_gone, _STEP)
        return _State.LOOKING

    async def _spend(self, page_seconds: float, real_seconds: float) -> bool:
        """Grants page time, and says whether the page got through it. It stands still for open requests."""
        self._clock.grant(page_seconds)
        return await self._navigation.until(lambda: not self._clock.is_running or self.is_gone(), real_seconds)
