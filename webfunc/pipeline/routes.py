"""Reading one URL by the route that --render allows: plain HTTP, the browser, or one after the other."""

import asyncio
from typing import NamedTuple

from webfunc.features.checks.needs_browser import needs_browser
from webfunc.features.evidence import PageEvidence
from webfunc.render.browser.navigation import Permit
from webfunc.render.faults import PLAIN_ONLY_CODES, VisitFault
from webfunc.render.tasks import drop
from webfunc.render.visit import Visit
from webfunc.settings import RenderMode

_SHARE_FOR_PLAIN = 0.5  # of the time left; then the browser asks too, as some servers answer nobody else


class Reading(NamedTuple):
    evidence: PageEvidence
    screenshot: bytes | None = None


class Routes(NamedTuple):
    """The ways to a page that are open to one visit. Each raises VisitFault."""

    visit: Visit
    mode: RenderMode
    permit: Permit | None
    with_screenshot: bool = False

    async def read(self, url: str, *, hedged: bool = False) -> Reading:
        """Reads a URL. If `hedged`, a plain request that stays unanswered is joined by the browser."""
        if self.mode == "never":
            return await self._served(url)
        if self.mode == "always" or self.with_screenshot:
            return await self.rendered(url)
        if hedged:
            return await self._race(url)
        return await self._served_if_enough(url) or await self.rendered(url)

    async def rendered(self, url: str) -> Reading:
        page, screenshot = await self.visit.rendered_page(url, self.permit, self.with_screenshot)
        return Reading(PageEvidence(page), screenshot)

    async def _served(self, url: str) -> Reading:
        return Reading(PageEvidence(await self.visit.served_page(url, self.permit)))

    async def _served_if_enough(self, url: str) -> Reading | None:
        try:
            served = await self._served(url)
        except VisitFault as fault:
            # Most failed handshakes are of sites without https, so the caller tries http before the browser.
            if fault.code in PLAIN_ONLY_CODES and fault.code != "tls_error":
                return None
            raise
        return None if needs_browser(served.evidence) else served

    async def _race(self, url: str) -> Reading:
        served = asyncio.create_task(self._served_if_enough(url))
        rendered = None
        try:
            await asyncio.wait([served], timeout=self.visit.deadline.left * _SHARE_FOR_PLAIN)
            if not served.done():
                rendered = asyncio.create_task(self.rendered(url))
                await asyncio.wait([served, rendered], return_when=asyncio.FIRST_COMPLETED)
                if rendered.done() and not rendered.exception():
                    return rendered.result()
            return await served or await (rendered or self.rendered(url))
        finally:
            drop(served)
            if rendered:
                drop(rendered)
