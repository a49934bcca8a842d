"""Speed on sites that take their time, with default options, beside Scrapy and crawlee. Linux only.

It runs in a network namespace of its own, so that no script in a corpus page can reach the real web.
"""

import argparse
import fcntl
import json
import os
import resource
import socket
import struct
import sys
import tempfile
from collections import Counter
from pathlib import Path

from scripts.benchmarks.measure import Cost, measure
from scripts.benchmarks.slow_web import Site, SlowWeb, corpus_sites, small_sites
from webfunc.settings import CORES

CLASSIFY = [sys.executable, "-m", "webfunc", "classify", "--format", "jsonl", "--allow-private", "-i"]
CRAWLERS = [sys.executable, "-m", "scripts.benchmarks.crawlers"]
RIVALS = (("scrapy", 100), ("scrapy", 500), ("crawlee", 200))  # with the requests that each makes at once
PARTS = ("instant", "slow", "rivals", "small", "always")
SMALL_SITES, SMALL_DELAY = 400, 0.8
_RIGHT_STATUS = {"plain": "ok", "app": "ok", "dead": "unreachable", "hanging": "timeout"}
_SIOCSIFFLAGS, _IFF_UP = 0x8914, 1


def isolate() -> None:
    """Starts this program again with loopback as its only network."""
    if [name for _, name in socket.if_nameindex() if not name.startswith(("lo", "tunl", "sit", "ip6", "gre"))]:
        os.execvp("unshare", ["unshare", "--map-root-user", "--net", *sys.orig_argv])
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, _SIOCSIFFLAGS, struct.pack("16sH14x", b"lo", _IFF_UP))
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))


def report(name: str, cost: Cost, sites: list[Site], requests: int, wrong: object = "") -> None:
    busy = cost.cpu_seconds / cost.seconds / CORES
    figures = f"{cost.seconds:.1f} | {len(sites) / cost.seconds:.1f} | {requests:,} | {busy:.0%}"
    print(f"| {name} | {figures} | {cost.peak_bytes / 2**20:,.0f} MB | {wrong} |", flush=True)


def classify(name: str, web: SlowWeb, sites: list[Site], scratch: Path, *options: str) -> None:
    (listed := scratch / "sites.txt").write_text("\n".join(site.url for site in sites))
    web.requests.clear()
    cost = measure([*CLASSIFY, listed, *options])
    records = zip(sites, map(json.loads, cost.output.splitlines()), strict=True)
    wrong = Counter(
        f"{site.sort}: {it['error_code'] or 'ok'}" for site, it in records if it["status"] != _RIGHT_STATUS[site.sort]
    )
    report(name, cost, sites, web.requests.total(), ", ".join(f"{what} {n}" for what, n in wrong.items()) or "none")


def run_rivals(web: SlowWeb, sites: list[Site], scratch: Path) -> None:
    """They get the URLs that webfunc has just asked for, all known in advance, but for the apps' resources."""
    apps = tuple(site.url for site in sites if site.sort == "app")
    asked = [url for url in web.requests if not url.startswith(apps) or url.endswith(("/", "contact", ".txt", ".xml"))]
    (listed := scratch / "urls.txt").write_text("\n".join(dict.fromkeys([*(site.url for site in sites), *asked])))
    for name, at_once in RIVALS:
        web.requests.clear()
        cost = measure([*CRAWLERS, name, at_once, listed])
        report(f"{name}, {at_once} at once, fetching alone", cost, sites, web.requests.total())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to webfunc classify.")
    parser.add_argument("--corpus", type=Path, default=Path("../shared/corpus"))
    parser.add_argument("--sites", type=int, default=2000)
    parser.add_argument("--only", choices=PARTS, action="append")
    arguments, options = parser.parse_known_args()
    parts, auto = set(arguments.only or PARTS), ["--render", "auto", *options]
    isolate()
    print("| | seconds | sites a second | requests | CPU busy | peak memory | wrong statuses |\n" + "| --- " * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if parts - {"small"}:
            sites = corpus_sites(arguments.corpus, arguments.sites)
            with SlowWeb(sites).running() as web:
                if "instant" in parts:
                    web.is_slow = False
                    classify("`auto`, instant", web, sites, scratch, *auto)
                web.is_slow = True
                if parts & {"slow", "rivals"}:
                    classify("`auto`, slow", web, sites, scratch, *auto)
                if "rivals" in parts:
                    run_rivals(web, sites, scratch)
                if "always" in parts:
                    classify("`always`, slow", web, sites, scratch, *options)
        if "small" in parts:
            sites = small_sites(SMALL_SITES, SMALL_DELAY)
            with SlowWeb(sites).running() as web:
                for web.is_slow, pace in ((False, "instant"), (True, f"{SMALL_DELAY} s a request")):
                    classify(f"`auto`, {SMALL_SITES} small sites, {pace}", web, sites, scratch, *auto)


if __name__ == "__main__":
    main()
