import asyncio

import pytest

from tests.features.menus.layouts import LAYOUTS, PARTS
from tests.support import Server
from webfunc.features.document import Document
from webfunc.job import Job
from webfunc.pipeline import Pipeline
from webfunc.settings import Settings

pytestmark = pytest.mark.xdist_group("layouts")


def render_all():
    async def visit_all(url):
        turns = asyncio.Semaphore(6)
        async with Pipeline(Settings(pages=1, timeout=90)) as pipeline:

            async def visit(number):
                async with turns:
                    snapshot, _ = await pipeline.photograph(Job(input=f"{url}{number}", trusted=True))
                    return Document(snapshot.page)

            return await asyncio.gather(*map(visit, range(len(LAYOUTS))))

    routes = {f"/{number}": layout.html for number, layout in enumerate(LAYOUTS.values())}
    with Server(routes | PARTS) as server:
        return dict(zip(LAYOUTS, asyncio.run(visit_all(server.url)), strict=True))
