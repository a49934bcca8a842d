"""Reads the other pages of a site, and estimates its size."""

import asyncio
import zlib
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Literal

import msgspec
from msgspec.structs import replace

from webfunc.features.checks.related_links import (
    branch_links,
    is_locations_page,
    page_key,
    parent_urls,
    sibling_links,
    supporting_links,
)
from webfunc.features.evidence import PageEvidence
from webfunc.render.browser.navigation import Permit
from webfunc.render.faults import VisitFault
from webfunc.render.robots import Robots
from webfunc.render.sitemaps import estimate_site_size
from webfunc.render.tasks import drop
from webfunc.render.visit import Visit
from webfunc.snapshot import Page, Role, SiteSize
from webfunc.urls.parts import is_home, parse_url
from webfunc.urls.sites import is_shared_host, locate, site_of
from webfunc.urls.tidy import host_of

_SPARE_TRIES = 2  # links that may fail or repeat a page before we give up on filling --pages
_MAX_REMEMBERED = 12  # pages handed on to a site's other rows
_BRANCHES_CUT = "not all branch pages were read before --timeout"

Read = Callable[[str, Permit], Awaitable[PageEvidence]]


class SiteMemory(msgspec.Struct):
    """What has been read of a site, so that its other rows needn't read it again."""

    site: str
    pages: dict[str, Page | None] = {}  # None: it failed
    robots: dict[str, str] = {}
    sizes: dict[str, SiteSize | None] = {}  # by host

    def pack(self) -> bytes:
        return zlib.compress(msgspec.msgpack.encode(self), 1)

    @classmethod
    def unpack(cls, packed: bytes | None) -> "SiteMemory":
        return msgspec.msgpack.decode(zlib.decompress(packed), type=cls) if packed else cls("")


class SiteReader:
    """Reads one page at a time, and the site's size beside them. What it has read stands after the deadline."""

    def __init__(self, visit: Visit, memory: SiteMemory, read: Read) -> None:
        self.pages: list[PageEvidence] = []
        self.size: SiteSize | None = None
        self.memory = memory
        self.robots = Robots(visit, memory.robots)
        self._visit = visit
        self._read = read
        self._seen: set[str] = set()
        self._sizing: tuple[str, asyncio.Task[SiteSize | Literal[False] | None]] | None = None

    def start_sizing(self, url: str) -> None:
        """Asks for robots.txt and the sitemaps now, while the page itself is on its way."""

        async def size() -> SiteSize | Literal[False] | None:
            return await self.robots.prefetch(url) and await estimate_site_size(self._visit, self.robots, url)

        self.close()
        if not is_shared_host(url):
            self._sizing = locate(url).host, asyncio.create_task(size())

    def close(self) -> None:
        if self._sizing:
            drop(self._sizing[1])
            self._sizing = None

    async def read_around(self, main: PageEvidence, most: int, siblings: bool) -> None:
        """Reads up to `most` supporting pages or, for a model that wants them, the page's parent and siblings."""
        url = main.page.url
        if self.memory.site != site_of(url):
            self.memory = SiteMemory(site_of(url), robots=self.memory.robots)
        self._seen = {page_key(url), page_key(main.page.requested_url)}
        if self._sizing and self._sizing[0] != locate(url).host:  # the page was redirected elsewhere
            self.close()
        if not most:
            return
        if siblings:
            await self._read_siblings(url, most)
            return
        if is_home(parse_url(url)):  # which the site's other rows will ask for
            self.memory.pages.setdefault(url, main.page)
        await self._read_links(supporting_links(main.document), most)
        for home in [page for page in self.pages if page.page.role == "home"]:
            await self._read_links(supporting_links(home.document), most)
        if not is_shared_host(url):  # its sitemaps count every tenant's pages
            if host_of(url) not in self.memory.sizes:
                self.memory.sizes[host_of(url)] = await self._size_of(url)
            self.size = self.memory.sizes[host_of(url)]

    async def read_branches(self, main: PageEvidence, most: int) -> None:
        """Reads up to `most` pages of a chain's branches, after `read_around`. A region's page leads on to its own."""
        if not most:
            return
        lists = [page for page in self.pages if page.page.role == "locations"]
        if not lists and not is_locations_page(main.page.url):
            links = [link for link in supporting_links(main.document) if link[0] == "locations"]
            before = len(self.pages)
            await self._read_links(links, before + 1)
            lists = self.pages[before:]
        waiting = deque(url for page in lists for url in branch_links(page.outline, lists_branches=True))
        waiting += branch_links(main.outline, lists_branches=is_locations_page(main.page.url))
        wanted, tries = len(self.pages) + most, 2 * most + _SPARE_TRIES
        # Said beforehand, since the deadline may end this at any await.
        main.page.notes = [*(notes := main.page.notes), _BRANCHES_CUT]
        while waiting and len(self.pages) < wanted and tries:
            if self._is_new(url := waiting.popleft()):
                tries -= 1
                if found := await self._add_page("branch", url):
                    waiting.extendleft(reversed(_pages_of_region(found)))
        main.page.notes = notes

    async def _size_of(self, url: str) -> SiteSize | None:
        early = await self._sizing[1] if self._sizing else False  # False: it got nowhere
        return await estimate_site_size(self._visit, self.robots, url) if early is False else early

    async def _read_siblings(self, url: str, most: int) -> None:
        await self._read_links([("parent", parent) for parent in parent_urls(url)], 1)
        if self.pages:
            await self._read_links([("sibling", link) for link in sibling_links(self.pages[0].document, url)], most)

    async def _read_links(self, links: list[tuple[Role, str]], most: int) -> None:
        tries = most - len(self.pages) + _SPARE_TRIES
        for role, url in links:
            if len(self.pages) >= most or not tries:
                return
            if self._is_new(url) and not (role == "contact" and self._has_all_contacts()):
                tries -= 1
                await self._add_page(role, url)

    def _has_all_contacts(self) -> bool:
        """Whether a contact page has given an address, a phone and an e-mail, so that a second would add nothing."""
        owners = (page.owner for page in self.pages if page.page.role == "contact")
        return any(owner.places and owner.phones and owner.emails for owner in owners)

    def _is_new(self, url: str) -> bool:
        return page_key(url) not in self._seen and self._visit.may_find(url)

    async def _add_page(self, role: Role, url: str) -> PageEvidence | None:
        """None if it can't be read, or redirects to a page that has been."""
        self._seen.add(key := page_key(url))
        found = await self._page(url)
        if found is None or ((reached := page_key(found.page.url)) != key and reached in self._seen):
            return None
        self._seen.add(reached)
        found.page.role = role
        self.pages.append(found)
        return found

    async def _page(self, url: str) -> PageEvidence | None:
        if url in self.memory.pages:
            remembered = self.memory.pages[url]
            return PageEvidence(replace(remembered)) if remembered else None
        found = None
        with suppress(VisitFault):
            if await self.robots.allows(url):
                found = await self._read(url, self.robots.require)
        if found and (found.failure or site_of(found.page.url) != self.memory.site):
            found = None
        if len(self.memory.pages) < _MAX_REMEMBERED:
            self.memory.pages[url] = found.page if found else None
        return found


def _pages_of_region(page: PageEvidence) -> list[str]:
    """The branch pages below one that gives no address. Below a branch's own page are only its menu and its staff."""
    if any(claim.mention.kind == "address" and not claim.in_chrome for claim in page.claims):
        return []
    below = f"{page_key(page.page.url)}/"
    return [url for url in branch_links(page.outline, lists_branches=False) if page_key(url).startswith(below)]
