"""The options of a run, as one frozen value that travels to every worker."""

import math
import os
from typing import Literal, get_args

import msgspec

from webfunc.errors import InputError

RenderMode = Literal["always", "auto", "never"]

DEFAULT_PAGES = 4  # the page, and the likeliest home, contact and locations pages
DEFAULT_TIMEOUT = 30.0
DEFAULT_PER_HOST = 2
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# Most of a visit is waiting, so a core carries several; the cap bounds memory.
DEFAULT_WORKERS = min(8 * CORES, 32)


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    model: str = "default"  # a shipped model's name, or a model file's path
    pages: int = DEFAULT_PAGES
    render: RenderMode = "always"
    replay: str | None = None
    min_confidence: float = 0.0
    workers: int = DEFAULT_WORKERS
    per_host: int = DEFAULT_PER_HOST
    timeout: float = DEFAULT_TIMEOUT
    allow_private: bool = False
    obey_robots: bool = False
    proxy: str | None = None
    user_agent: str | None = None
    browser: str | None = None
    scheduler: str | None = None
    ignore_corrections: bool = False

    def __post_init__(self) -> None:
        rules = [
            (self.pages >= 0, "--pages must be 0 or more"),
            (self.render in get_args(RenderMode), "--render must be always, auto or never"),
            (0 <= self.min_confidence <= 1, "--min-confidence must be between 0 and 1"),
            (self.workers >= 1, "--workers must be 1 or more"),
            (self.per_host >= 1, "--per-host must be 1 or more"),
            (0 < self.timeout < math.inf, "--timeout must be a number of seconds above 0"),
            (
                self.proxy is None or self.proxy.startswith("http://"),
                "--proxy must be http://[USER:PASSWORD@]HOST:PORT",
            ),
            (
                self.user_agent is None or (self.user_agent.isascii() and self.user_agent.isprintable()),
                "--user-agent must be printable ASCII",
            ),
        ]
        for holds, message in rules:
            if not holds:
                raise InputError(message)
