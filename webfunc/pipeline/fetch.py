"""Fetching one target: a stored file, or a site's page and the pages around it."""

from contextlib import closing, nullcontext, suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from webfunc import error_codes
from webfunc import snapshot as snapshots
from webfunc.features.evidence import Evidence, PageEvidence
from webfunc.pipeline.job import Job, NetworkReport
from webfunc.pipeline.main_page import AddressPaused, MainPage, find_main_page, pause_asked_for
from webfunc.pipeline.pace import Pace, Turn
from webfunc.pipeline.routes import Routes
from webfunc.pipeline.supporting import SiteMemory, SiteReader
from webfunc.render.browser.navigation import Permit
from webfunc.render.faults import ServerFault, VisitFault
from webfunc.render.offline.saved_page import SavedPage
from webfunc.render.visit import Visit, Web
from webfunc.settings import RenderMode
from webfunc.snapshot import Snapshot, within_pages
from webfunc.urls.tidy import endpoint_of, has_scheme, host_of, spellings, tidy

_OUT_OF_TIME = ("timeout", "connection_timeout", "dns_failure")  # what a crowded link makes of a healthy site
_MAX_TRIES = 6  # each follows a halving of the pace


class Fetched(NamedTuple):
    evidence: Evidence
    memory: SiteMemory | None = None  # for the site's other rows
    screenshot: bytes | None = None
    network: NetworkReport | None = None


async def fetch_target(web: Web, pace: Pace, job: Job, siblings: bool, with_screenshot: bool = False) -> Fetched:
    """Does the fetching that one job needs. With `siblings`, those take the place of the supporting pages."""
    if job.path is None:
        if tidy(job.input) is None:
            return Fetched(Evidence(invalid_target(job.input)))
        return await _fetch_site(web, pace, job, siblings, with_screenshot)
    path = Path(job.path)
    if path.suffix.lower() in snapshots.SAVED_PAGE_SUFFIXES:
        return await _open_saved_page(web, job, SavedPage(path, job.content), with_screenshot)
    snapshot = snapshots.load(path) if job.content is None else snapshots.decode(job.content, job.path)
    return Fetched(Evidence(within_pages(snapshot, web.settings.pages)))


def invalid_target(text: str) -> Snapshot:
    """The snapshot of an input that is no URL."""
    is_email = "@" in text and "/" not in text
    code = "email_address" if is_email else "not_a_url" if text.strip() else "empty_cell"
    return Snapshot(input=text, url=None, failure=error_codes.failure(code))


async def _open_saved_page(web: Web, job: Job, file: SavedPage, with_screenshot: bool) -> Fetched:
    async with web.visit(recording=file) as visit:
        main = (await find_main_page(Routes(visit, web.settings.render, None, with_screenshot), [file.location])).result
    if isinstance(main, VisitFault):
        return Fetched(Evidence(Snapshot(input=job.input, url=None, failure=replace(main.failure, url=None))))
    url = file.own_url(main.evidence.page.dom)
    page = replace(main.evidence.page, url=url or "", requested_url=url or "")
    snapshot = within_pages(Snapshot(input=job.input, url=url, page=page), web.settings.pages)
    return Fetched(Evidence(snapshot), screenshot=main.screenshot)


async def _fetch_site(web: Web, pace: Pace, job: Job, siblings: bool, with_screenshot: bool) -> Fetched:
    urls = spellings(job.input)
    if web.archive and has_scheme(job.input) and job.input.strip() in web.archive:
        urls = [job.input.strip()]
    typed = [endpoint_of(url) for url in urls if job.trusted and host_of(url) == host_of(urls[0])]
    for _ in range(_MAX_TRIES):
        async with nullcontext() if web.archive else pace.turn() as turn, web.visit(typed) as visit:
            try:
                fetched = await _SiteVisit(web, visit, job, turn).fetch(urls, siblings, with_screenshot)
            except AddressPaused as paused:
                unvisited = Evidence(Snapshot(input=job.input, url=urls[0], failure=error_codes.http_failure(429)))
                return Fetched(unvisited, network=NetworkReport(address=paused.address, is_deferred=True))
            failure = fetched.evidence.snapshot.failure
            if not (turn and failure and failure.code in _OUT_OF_TIME and turn.met_crowding()):
                break
    return fetched


class _Server:
    """Gives a site's further pages, until it asks us to slow down.

    Apart from the visit, which would else be in a reference cycle with its reader, and keep its pages for long.
    """

    def __init__(self, visit: Visit, render: RenderMode) -> None:
        self.pause: float | None = None  # the seconds that it has asked for
        self._visit = visit
        self._render: RenderMode = "never" if render == "never" else "auto"

    async def read(self, url: str, permit: Permit) -> PageEvidence:
        if self.pause is not None:
            raise VisitFault("network_error", url, "the server has asked us to slow down")
        routes = Routes(self._visit, self._render, permit)
        try:
            page = (await routes.read(url)).evidence
        except VisitFault as fault:
            if fault.code != "browser_crashed":
                raise
            page = (await routes.read(url)).evidence
        self.note_throttling(page)
        return page

    def note_throttling(self, page: PageEvidence) -> None:
        """Some bot checks come as a 429, and no waiting ends those."""
        if page.page.status == 429 and not (page.failure and page.failure.code == "bot_wall"):
            self.pause = pause_asked_for(page.page.headers)


class _SiteVisit:
    def __init__(self, web: Web, visit: Visit, job: Job, turn: Turn | None) -> None:
        self._turn = turn
        self._settings = web.settings
        self._visit = visit
        self._job = job
        self._server = _Server(visit, web.settings.render)
        self._reader = SiteReader(visit, SiteMemory.unpack(job.site_reading), self._server.read)

    async def fetch(self, urls: list[str], siblings: bool, with_screenshot: bool) -> Fetched:
        with closing(self._reader):
            main = await self._main_page(urls, siblings, with_screenshot)
            if not isinstance(main.result, VisitFault):
                return await self._with_other_pages(main, *main.result, siblings)
        return await self._failed(main, main.result)

    async def _main_page(self, urls: list[str], siblings: bool, with_screenshot: bool) -> MainPage:
        settings, visit, turn = self._settings, self._visit, self._turn
        robots = self._reader.robots if settings.obey_robots else None
        routes = Routes(visit, settings.render, robots.require if robots else None, with_screenshot)
        if turn is None:
            return await find_main_page(routes, urls, robots)
        # The visit that is first on its site has the host to itself, so it may ask twice at once within --per-host.
        overlaps = settings.max_pages > 1 and settings.per_host > 1 and not siblings and not self._job.site_reading
        on_request = self._reader.start_sizing if overlaps else lambda url: None
        with turn.loading(visit.deadline, visit.source.last_data):
            main = await find_main_page(routes, urls, robots, self._job.paused_addresses, on_request)
        if not isinstance(main.result, VisitFault):
            turn.note_page(visit.deadline.spent)
        return main

    async def _with_other_pages(
        self, main: MainPage, page: PageEvidence, screenshot: bytes | None, siblings: bool
    ) -> Fetched:
        settings, reader = self._settings, self._reader
        self._server.note_throttling(page)
        reads_on = page.failure is None and (settings.max_pages > 1 or settings.branches > 0)
        if reads_on:
            with suppress(TimeoutError):
                async with self._visit.deadline.enforced():
                    await reader.read_around(page, settings.max_pages - 1, siblings)
                    await reader.read_branches(page, settings.branches)
        supporting = [other.page for other in reader.pages]
        snapshot = Snapshot(
            input=self._job.input, url=tidy(main.url), page=page.page, supporting=supporting, site_size=reader.size
        )
        memory = reader.memory if reads_on and self._server.pause is None else None
        return Fetched(Evidence(snapshot, [page, *reader.pages]), memory, screenshot, self._report(main))

    async def _failed(self, main: MainPage, fault: VisitFault) -> Fetched:
        if isinstance(fault, ServerFault) and fault.response.status == 429:
            self._server.pause = pause_asked_for(fault.response.headers)
        doubt = await self._visit.source.doubt(fault, main.url, self._job.known_hosts)
        snapshot = Snapshot(input=self._job.input, url=tidy(main.url), failure=fault.failure)
        return Fetched(Evidence(snapshot), network=self._report(main, doubt))

    def _report(self, main: MainPage, doubt: str | None = None) -> NetworkReport | None:
        source = self._visit.source
        if not source.is_live:
            return None
        return NetworkReport(
            address=main.address,
            reached=source.reached,
            pause=self._server.pause,
            doubt=doubt,
            had_known_hosts=bool(self._job.known_hosts),
        )
