"""A stand-in for the live web: thousands of loopback sites made of corpus pages, some slow, dead, hanging or apps."""

import asyncio
import csv
import json
import random
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from urllib.parse import urlsplit

from webfunc.features.checks.needs_browser import needs_browser
from webfunc.features.evidence import PageEvidence
from webfunc.render.html import parse_page
from webfunc.render.offline.warc import Archive

PORT = 8471
SHARES = {"dead": 0.1, "hanging": 0.03, "app": 0.05}  # the rest are plain
DELAYS = (0.2, 3.0)  # seconds for each request of a site, spread evenly on a log scale
_HOME_PAGES = 500  # distinct ones
_CONTACT_LINK = b'<a href="/contact">Contact</a>'
_RESOURCE = re.compile(rb"""(<(?:script|link|img|iframe)\b[^<>]*?\b(?:src|href)=["']?)(?:https?:)?//""", re.IGNORECASE)
_REDIRECTS = re.compile(rb"http-equiv=.?refresh|<base\b", re.IGNORECASE)
_SHELL = b'<!doctype html><title>App</title><div id="root"></div><script src="/app.js"></script>'
_CONTACT_PATH = re.compile(r"contact|kontakt|impressum", re.IGNORECASE)


@dataclass(frozen=True)
class Site:
    host: str
    sort: str  # "plain", or a key of SHARES
    delay: float
    home: bytes
    contact: bytes

    @property
    def url(self) -> str:
        return f"http://{self.host}:{PORT}/"

    def answer(self, path: str) -> tuple[int, str, bytes]:
        """The status, the media type and the body."""
        if path == "/":
            return 200, "text/html", _SHELL if self.sort == "app" else self.home
        if path == "/app.js":
            markup = json.dumps(self.home.decode(errors="replace"))
            return 200, "text/javascript", f"document.getElementById('root').innerHTML = {markup}".encode()
        if path == "/robots.txt":
            return 200, "text/plain", f"User-agent: *\nDisallow: /admin\nSitemap: {self.url}sitemap.xml\n".encode()
        if path == "/sitemap.xml":
            entries = "".join(f"<url><loc>{self.url}page/{number}</loc></url>" for number in range(40))
            return 200, "application/xml", f"<urlset>{entries}</urlset>".encode()
        if _CONTACT_PATH.search(path):
            return 200, "text/html", self.contact
        return 404, "text/html", b"<h1>Not found</h1>"


def corpus_sites(corpus: Path, count: int) -> list[Site]:
    """The same sites each time."""
    chance, archive = random.Random(0), Archive(corpus / "archives")
    with (corpus / "labels.csv").open(encoding="utf-8") as file:
        urls = [row["url"] for row in csv.DictReader(file) if urlsplit(row["url"]).path == "/"]
    details = map(json.loads, (corpus / "details.jsonl").read_text(encoding="utf-8").splitlines())
    chance.shuffle(urls)
    homes = list(islice(_plain_pages(archive, urls), min(count, _HOME_PAGES)))
    contacts = list(_plain_pages(archive, [row["url"] for row in details if row["role"] == "contact"]))
    sorts = [sort for sort, share in SHARES.items() for _ in range(round(share * count))]
    sorts += ["plain"] * (count - len(sorts))
    chance.shuffle(sorts)
    least, most = DELAYS
    return [
        Site(_host(number), sort, least * (most / least) ** chance.random(), home + _CONTACT_LINK, contact)
        for number, (sort, home, contact) in enumerate(zip(sorts, cycle(homes), cycle(contacts)))
    ]


def small_sites(count: int, delay: float) -> list[Site]:
    """Healthy sites of two short pages, which cost next to nothing but the waiting."""
    from tests.visits import page

    home = page(f"<nav>{_CONTACT_LINK.decode()}</nav>").encode()
    contact = page("<p>14 Mill Lane, Portland, ME 04101. Tel. (207) 555-0142").encode()
    return [Site(_host(number), "plain", delay, home, contact) for number in range(count)]


def _host(number: int) -> str:
    return f"127.1.{number // 250}.{number % 250 + 1}"


def _plain_pages(archive: Archive, urls: list[str]) -> Iterator[bytes]:
    """The pages that need no browser, with their own links and all their resources pointed at the serving host."""
    for url in urls:
        response = archive.lookup(url)
        if response and response.status == 200 and not _REDIRECTS.search(response.body):
            host = re.escape((urlsplit(url).hostname or "").removeprefix("www.").encode())
            body = re.sub(rb"(?:https?:)?//(?:www\.)?" + host + rb"/?", b"/", response.body)
            body = _RESOURCE.sub(rb"\1/_/", body)
            page = PageEvidence(parse_page(body, url))
            if page.failure is None and needs_browser(page) is None:
                yield body


class SlowWeb:
    """Serves the sites on one thread, with connections kept open."""

    def __init__(self, sites: list[Site]) -> None:
        self.is_slow = True  # False: all but the hanging sites answer at once
        self.requests: Counter[str] = Counter()
        self._sites = {site.host: site for site in sites if site.sort != "dead"}

    @contextmanager
    def running(self) -> Iterator["SlowWeb"]:
        loop = asyncio.new_event_loop()
        server = loop.run_until_complete(asyncio.start_server(self._serve, list(self._sites), PORT))
        threading.Thread(target=loop.run_forever, daemon=True).start()
        try:
            yield self
        finally:
            closed = threading.Event()
            loop.call_soon_threadsafe(lambda: (server.close(), closed.set()))
            closed.wait()

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        site = self._sites[writer.get_extra_info("sockname")[0]]
        with suppress(OSError, asyncio.IncompleteReadError, asyncio.LimitOverrunError):
            while True:
                path = (await reader.readuntil(b"\r\n\r\n")).split(b" ")[1].decode("latin-1")
                self.requests[site.url + path[1:]] += 1
                if site.sort == "hanging":
                    await reader.read()
                    break
                await asyncio.sleep(site.delay * self.is_slow)
                status, media_type, body = site.answer(path)
                head = f"HTTP/1.1 {status} -\r\nContent-Type: {media_type}\r\nContent-Length: {len(body)}\r\n\r\n"
                writer.write(head.encode() + body)
                await writer.drain()
        writer.close()
