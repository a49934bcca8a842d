"""Copies of the fixture sites, each on a loopback address of its own."""

import selectors
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from typing import Any

from tests.fixture_sites import responses
from tests.support import SITES, Server


@contextmanager
def fixture_servers(count: int) -> Iterator[list[str]]:
    """The home pages of that many sites."""
    files = responses()
    hosts = sorted(folder.name for folder in SITES.iterdir() if (folder / "index.html").exists())

    def answer(request: Any) -> None:
        origin = f"https://{request.server.fixture}/"
        found = files.get(origin + request.path[1:].partition("?")[0])
        if found is None:
            request.reply("<h1>Not found</h1>", 404)
        else:
            request.reply(found[2].replace(origin.encode(), request.server.url.encode()), 200, found[1]["Content-Type"])

    def serve() -> None:  # one thread for all, since a polling thread for each would take CPU from what is measured
        while not stopping.is_set():
            for ready, _ in listeners.select(0.2):
                ready.data.handle_request()

    servers = [Server({"*": answer}, host=f"127.0.1.{number + 1}") for number in range(count)]
    stopping, listeners = threading.Event(), selectors.DefaultSelector()
    for server, host in zip(servers, cycle(hosts)):
        server.fixture = host
        listeners.register(server, selectors.EVENT_READ, server)
    thread = threading.Thread(target=serve)
    thread.start()
    try:
        yield [server.url for server in servers]
    finally:
        stopping.set()
        thread.join()
        for server in servers:
            server.socket.close()
