"""How many visits run at once, and in what order a visit asks for things."""

import asyncio
import threading
import time
from collections import Counter
from contextlib import AsyncExitStack, nullcontext, suppress

import pytest

from tests.commands import PATIENCE
from tests.support import Server
from tests.visits import never, page, visit, visit_all
from webfunc.pipeline import pace
from webfunc.pipeline.pace import FIRST_WINDOW, USUAL_WINDOW, Pace
from webfunc.render.deadline import Deadline

PLAIN = {"render": "never", "model": "link"}
CONTACT = "<p>14 Mill Lane, Portland, ME 04101. Tel. (207) 555-0142. E-mail: hello@millbakery.com"


def window_after(visits, seconds):
    async def run():
        paced = Pace(timeout=30)
        async with AsyncExitStack() as stack:
            for turn in [await stack.enter_async_context(paced.turn()) for _ in range(visits)]:
                turn.note_page(seconds)
        return paced.window

    return asyncio.run(run())


def test_the_window_follows_how_pages_arrive():
    assert window_after(FIRST_WINDOW, seconds=1) > 2 * FIRST_WINDOW
    assert window_after(2, seconds=1) == FIRST_WINDOW  # it was never in use
    assert window_after(FIRST_WINDOW, seconds=7) == FIRST_WINDOW
    assert window_after(FIRST_WINDOW, seconds=20) == USUAL_WINDOW


@pytest.mark.parametrize(("is_queuing", "slow_pages"), [(True, 0), (False, 1)])
def test_the_wait_for_a_tab_makes_no_page_slow(is_queuing, slow_pages):
    async def run():
        paced, deadline = Pace(timeout=1.5), Deadline(1.5)
        with deadline.paused() if is_queuing else nullcontext():
            async with paced.turn() as turn:
                with turn.loading(deadline, last_data=time.monotonic):
                    await asyncio.sleep(0.7)
        return paced.slow

    assert asyncio.run(run()) == slow_pages


def test_more_visits_run_at_once_when_the_first_have_gone_well():
    groups = {"first": threading.Barrier(FIRST_WINDOW), "later": threading.Barrier(FIRST_WINDOW + 6)}

    def answer(request):
        groups[request.path.split("/")[1]].wait(PATIENCE)
        request.reply(page())

    with Server({"*": answer}) as server:
        urls = [f"{server.url}{name}/{number}" for name, group in groups.items() for number in range(group.parties)]
        visits = visit_all(urls, timeout=6 * PATIENCE, **PLAIN)
    assert {each.result.status for each in visits.values()} == {"ok"} and not groups["later"].broken


class NarrowLink:
    """A server whose answers share one stream of bytes. Those of more than four at once would take too long."""

    PIECES, PAUSE = 25, 0.02

    def __init__(self):
        self._wire = threading.Lock()
        self._next_piece = 0.0

    def __call__(self, request):
        body = page().encode().ljust(self.PIECES * 100)
        request.send_response(200)
        request.send_header("Content-Length", len(body))
        request.end_headers()
        with suppress(OSError):
            for start in range(0, len(body), 100):
                with self._wire:
                    due = self._next_piece = max(self._next_piece, time.monotonic()) + self.PAUSE
                time.sleep(max(due - time.monotonic(), 0))
                request.wfile.write(body[start : start + 100])


@pytest.mark.parametrize("adapts", [True, False])
def test_a_crowded_link_lowers_the_pace_and_costs_no_site(monkeypatch, adapts):
    if not adapts:
        monkeypatch.setattr(pace.Turn, "met_crowding", lambda turn: False)
    with Server({"*": NarrowLink()}) as server:
        visits = visit_all([f"{server.url}{number}" for number in range(10)], timeout=2.5, **PLAIN)
    statuses = Counter(each.result.status for each in visits.values())
    assert statuses == {"ok": 10} if adapts else statuses["timeout"]


def test_silent_sites_are_not_taken_for_a_crowded_link():
    with Server({"*": never}) as server:
        visits = visit_all([f"{server.url}{number}" for number in range(6)], timeout=1, **PLAIN)
        assert len(server.requests) == len(set(server.requests))
    assert {each.result.status for each in visits.values()} == {"timeout"}


def test_robots_and_the_sitemap_are_read_while_the_page_loads():
    sitemap_asked = threading.Event()
    sitemap = "<urlset><url><loc>/a</loc></url><url><loc>/b</loc></url></urlset>"
    routes = {
        "/": lambda request: sitemap_asked.wait(PATIENCE) and request.reply(page('<a href="/contact">Contact</a>')),
        "/sitemap.xml": lambda request: sitemap_asked.set() or request.reply(sitemap, content_type="text/xml"),
        "/contact": page(),
    }
    with Server(routes) as server:
        visited = visit(server.url, pages=4, **PLAIN)
    assert (visited.snapshot.site_size.pages, len(visited.snapshot.supporting)) == (2, 1)
    assert sorted(server.requests) == ["/", "/contact", "/robots.txt", "/sitemap.xml"]


def test_per_host_one_asks_for_one_thing_at_a_time():
    with Server({"/": page('<a href="/contact">Contact</a>'), "/contact": page()}) as server:
        visit(server.url, pages=4, per_host=1, **PLAIN)
    assert server.requests == ["/", "/robots.txt", "/contact", "/sitemap.xml"]


@pytest.mark.parametrize(("contact", "read"), [(CONTACT, 1), ("<p>Use the form.", 2)])
def test_a_second_contact_page_is_read_only_if_it_can_add_something(contact, read):
    links = '<a href="/contact">Contact</a> <a href="/impressum">Impressum</a>'
    with Server({"/": page(links), "/contact": page(contact), "/impressum": page()}) as server:
        assert len(visit(server.url, pages=4, **PLAIN).snapshot.supporting) == read
