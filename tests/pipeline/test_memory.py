"""Workers seldom search for reference cycles, so what is large must be in none."""

import gc

from tests.support import Server
from tests.visits import page, run_all
from webfunc.pipeline.job import Job

MARK = "Words that stand on no other page"


def test_a_finished_visit_leaves_none_of_its_pages_to_the_collector():
    routes = {"/": page(f'<p>{MARK}</p><a href="/contact">Contact</a>'), "/contact": page(f"<p>{MARK}</p>")}
    with Server(routes) as server:
        gc.collect()
        gc.disable()
        gc.set_debug(gc.DEBUG_SAVEALL)
        try:
            run_all([Job(input=server.url, trusted=True, snapshot_only=True)], pages=4, render="never")
            gc.collect()
            texts = [each for each in gc.get_referents(*gc.garbage) if isinstance(each, str)]
        finally:
            gc.set_debug(0)
            gc.garbage.clear()
            gc.enable()
    assert "/contact" in server.requests
    assert MARK not in texts
