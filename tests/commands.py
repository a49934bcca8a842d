"""Running the `webfunc` command, in this process for speed or in one of its own, and sites to point it at."""

import io
import json
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import NamedTuple
from unittest import mock

import psutil

from tests.support import Server
from webfunc.cli import main

WEBFUNC = [sys.executable, "-m", "webfunc"]
URL_ONLY = ["--pages", "0", "--model", "link"]
PLAIN_HTTP = ["--pages", "1", "--model", "link", "--render", "never", "--allow-private"]
PATIENCE = 60  # seconds; only a broken test waits this long


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def records(self):
        assert self.code == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]


def webfunc(*arguments):
    out, err = io.StringIO(), io.StringIO()
    argv = ["webfunc", *map(str, arguments)]
    with mock.patch("sys.argv", argv), mock.patch("signal.signal"), redirect_stdout(out), redirect_stderr(err):
        try:
            main()
        except SystemExit as stop:
            return Ran(stop.code or 0, out.getvalue(), err.getvalue())


@contextmanager
def started(*arguments, program=WEBFUNC, **options):
    """In a process group of its own, like a command in a shell."""
    with subprocess.Popen(
        [*program, *map(str, arguments)],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A test run in the background inherits an ignored Ctrl-C.
        **{"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **options},
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def records_in(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def write_list(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def descendants(process):
    return psutil.Process(process.pid).children(recursive=True)


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def page(title, extra=""):
    words = "We bake sourdough bread and cakes every morning, and serve coffee until five in the afternoon. " * 4
    return f"<!doctype html><title>{title}</title><body><h1>{title}</h1><p>{words}</p>{extra}"


class Web:
    """Hosts 127.0.0.2 and up. A page's title is its path, and paths under /held/ answer only after `release()`."""

    def __init__(self, hosts=1):
        self.visits = Counter()
        self.at_once = Counter()
        self.most_at_once = Counter()
        self._released = threading.Event()
        self._lock = threading.Lock()
        self._stack = ExitStack()
        self.servers = [Server({"*": self._answer}, host=f"127.0.0.{2 + number}") for number in range(hosts)]

    def __enter__(self):
        for server in self.servers:
            self._stack.enter_context(server)
        return self

    def __exit__(self, *error):
        self.release()
        self._stack.close()

    def urls(self, folder, count, host=0):
        return [f"{self.servers[host].url}{folder}/{number}" for number in range(count)]

    def release(self):
        self._released.set()

    def _answer(self, request):
        host = self.servers.index(request.server)
        with self._lock:
            self.visits[request.server.url + request.path[1:]] += 1
            self.at_once[host] += 1
            self.most_at_once[host] = max(self.most_at_once[host], self.at_once[host])
        if request.path.startswith("/held/"):
            self._released.wait(PATIENCE)
        with self._lock:
            self.at_once[host] -= 1
        request.reply(page(request.path))
