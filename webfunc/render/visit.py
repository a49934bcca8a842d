"""What the pipeline asks of websites: a page or a file, live or recorded, with or without a browser."""

import asyncio
import re
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, closing, suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from webfunc.render import limits
from webfunc.render.browser.navigation import Navigation, Permit
from webfunc.render.browser.page import FailedRedirect, read_text, render_page, take_screenshot
from webfunc.render.deadline import Deadline
from webfunc.render.faults import PLAIN_ONLY_CODES, ForeignCertificate, VisitFault, require_page, require_text
from webfunc.render.html import CERTIFICATE_NOTE, parse_page
from webfunc.render.identity import Identity
from webfunc.render.offline.replay import Recording, Replay
from webfunc.render.offline.warc import Archive
from webfunc.render.response import HeadCheck, Response
from webfunc.render.source import Source
from webfunc.settings import Settings
from webfunc.snapshot import Page
from webfunc.urls.tidy import endpoint_of, has_scheme, tidy

if TYPE_CHECKING:
    from webfunc.render.browser.pool import BrowserPool
    from webfunc.render.net.live import Network

UNPARSED_NOTE = "read as served, because its styles or scripts did not load in time"
_REFRESH = re.compile(r"\s*(\d{1,9})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)
_MAX_REFRESH_DELAY = limits.PAGE_TIME + limits.EXTRA_PAGE_TIME


class Rendered(NamedTuple):
    page: Page
    screenshot: bytes | None = None


class Web:
    """What the visits of one worker share. The browser and the network are imported late: many runs need neither."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.archive = Archive(settings.replay) if settings.replay else None
        self.identity = Identity(settings.user_agent, settings.browser)
        self._pools: dict[bool, BrowserPool] = {}

    def pool(self, pictures: bool) -> "BrowserPool":
        from webfunc.render.browser.pool import BrowserPool

        if pictures not in self._pools:
            self._pools[pictures] = BrowserPool(self.settings.browser, pictures)
        return self._pools[pictures]

    @asynccontextmanager
    async def visit(
        self, trusted: Collection[tuple[str, int]] = (), recording: Recording | None = None
    ) -> AsyncIterator["Visit"]:
        """A visit to `recording`, the archive or else the live web, where `trusted` endpoints may be private."""
        recording = recording or self.archive
        source: Source = Replay(recording) if recording else self._network.source(trusted)
        with closing(source):
            yield Visit(self, source)

    async def close(self) -> None:
        for pool in self._pools.values():
            await pool.close()

    @cached_property
    def _network(self) -> "Network":
        from webfunc.render.net.live import Network

        return Network(self.settings, self.identity)


class Visit:
    """One target's way to the web, under one guard and one deadline.

    Its coroutines raise VisitFault. They put each URL that they are about to ask for, redirects included, to `permit`.
    """

    def __init__(self, web: Web, source: Source) -> None:
        self.deadline = Deadline(web.settings.timeout)
        self.source = source
        self._web = web
        self._tabs = 0

    def may_find(self, url: str) -> bool:
        """False for a URL that the archive is known to lack."""
        return self.source.may_find(url)

    async def rendered_page(self, url: str, permit: Permit | None = None, with_screenshot: bool = False) -> Rendered:
        """The page as a browser shows it, after its own redirects."""
        try:
            return await self._render(url, permit, with_screenshot)
        except FailedRedirect as failed:
            fault = failed.fault
        # Of a page's own redirect the browser may say only "failed". Going there gives the cause, or gets past it.
        if fault.code == "network_error" and fault.failure.url:
            try:
                rendered = await self._render(fault.failure.url, permit, with_screenshot)
                rendered.page.requested_url = url
                return rendered
            except FailedRedirect:
                pass
            except VisitFault as exact:
                fault = exact
        page, _ = await self._served_once(url, url, permit)
        if _is_thin(page):
            raise fault
        page.notes.append(f"read as served, because its own redirect failed: {fault}")
        return Rendered(page)

    async def served_page(self, url: str, permit: Permit | None = None) -> Page:
        """The HTML as served, after HTTP and meta redirects."""
        page, onward = await self._served_once(url, url, permit)
        for _ in range(limits.MAX_DOCUMENTS):
            if onward is None:
                return page
            try:
                page, onward = await self._served_once(onward, url, permit)
            except VisitFault:
                if _is_thin(page):
                    raise
                return page
        raise VisitFault("too_many_redirects", page.url)

    async def fetch(
        self, url: str, most: int, permit: Permit | None = None, check: HeadCheck | None = None
    ) -> tuple[str, Response]:
        """Where the HTTP redirects end, and the first `most` bytes found there."""
        bad_certificate = False
        for _ in range(limits.MAX_REDIRECTS):
            if permit:
                await permit(url)
            response = await self.source.get(url, most, check)
            bad_certificate |= response.bad_certificate
            if response.redirect is None:
                return url, response._replace(bad_certificate=bad_certificate)
            url = _resolved(url, response.redirect)
        raise VisitFault("too_many_redirects", url)

    async def fetch_text(self, url: str, most: int) -> Response:
        """A text file, through the browser if the server will not give it otherwise."""
        try:
            return (await self.fetch(url, most))[1]
        except VisitFault as fault:
            # A visit that holds one tab must not wait for another.
            may_render = self._web.settings.render != "never" and not self._tabs
            if not may_render or fault.code not in PLAIN_ONLY_CODES or isinstance(fault, ForeignCertificate):
                raise
        async with self._navigation(url) as navigation:
            return await read_text(navigation, url, most)

    async def _render(self, url: str, permit: Permit | None, with_screenshot: bool) -> Rendered:
        async with self._navigation(url, permit, with_screenshot) as navigation:
            page = await render_page(navigation, url, self.deadline)
            if navigation.documents and not navigation.parsed and _is_thin(page):
                page = await self._served_instead(page, permit)
            if not with_screenshot:
                return Rendered(page)
            with self.deadline.paused():
                return Rendered(page, await take_screenshot(navigation.tab, page))

    async def _served_instead(self, unparsed: Page, permit: Permit | None) -> Page:
        """The HTML of a page whose styles or scripts have kept the browser from its content, if that can be had."""
        with suppress(VisitFault, TimeoutError):
            async with asyncio.timeout(self.deadline.left * limits.SHARE_FOR_WAITING):
                page, _ = await self._served_once(unparsed.url, unparsed.requested_url, permit)
            if page.status == unparsed.status and not _is_thin(page):
                page.notes.append(UNPARSED_NOTE)
                return page
        return unparsed

    @asynccontextmanager
    async def _navigation(
        self, url: str, permit: Permit | None = None, pictures: bool = False
    ) -> AsyncIterator[Navigation]:
        await self.source.locate(url)  # a dead or private name, or a miss, fails before a tab is spent on it
        if permit:
            await permit(url)
        self._tabs += 1
        try:
            async with self.source.link() as link, self._web.pool(pictures).tab(link.proxy_url, self.deadline) as tab:
                user_agent = self._web.identity.in_browser(tab.browser_version)
                with closing(Navigation(tab, link, user_agent, permit)) as navigation:
                    yield navigation
        finally:
            self._tabs -= 1

    async def _served_once(self, url: str, requested_url: str, permit: Permit | None) -> tuple[Page, str | None]:
        url, response = await self.fetch(url, limits.MAX_BODY_BYTES + 1, permit, require_page)
        require_text(url, response)
        page = parse_page(response.body, url, response.status, response.headers, requested_url)
        if response.bad_certificate:
            page.bad_certificate = True
            page.notes.append(CERTIFICATE_NOTE)
        return page, _refresh_target(page)


def _resolved(base: str, reference: str) -> str:
    """The web address that a redirect leads to."""
    try:
        url = urljoin(base, reference.strip()).partition("#")[0]
        parts = urlsplit(url)
        if not (host := unquote(parts.netloc)).isascii():
            url = parts._replace(netloc=urlsplit(tidy(f"{parts.scheme}://{host}") or "").netloc).geturl()
        if has_scheme(url) and tidy(url) and endpoint_of(url)[0]:
            return url
    except ValueError:
        pass
    raise VisitFault("unsafe_redirect", base)


def _refresh_target(page: Page) -> str | None:
    metas = [attrs for attrs in page.dom.attrs if "http-equiv" in attrs and attrs["http-equiv"].lower() == "refresh"]
    refresh = _REFRESH.match(page.headers.get("refresh") or (metas[0].get("content", "") if metas else ""))
    if not refresh or int(refresh[1]) > (_MAX_REFRESH_DELAY if _is_thin(page) else limits.PAGE_TIME):
        return None
    target = _resolved(page.url, refresh[2])
    return None if target == page.url else target


def _is_thin(page: Page) -> bool:
    return sum(map(len, page.dom.texts)) < limits.THIN_TEXT
