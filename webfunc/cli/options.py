"""The arguments and options that commands share. A parameter named like a field of Settings goes into the settings."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from webfunc.settings import RenderMode, Settings

DEFAULTS = Settings()

Target = Annotated[str, Argument(metavar="TARGET", help="A URL, a bare domain, a saved page or a snapshot.")]
Targets = Annotated[
    list[str] | None,
    Argument(metavar="TARGET", help="URLs, bare domains, saved pages, snapshots or folders of snapshots."),
]
ListFile = Annotated[
    Path | None,
    Option("--input", "-i", metavar="LIST", help="A text, CSV, TSV, xlsx or JSON Lines file; - for standard input."),
]
Column = Annotated[
    str | None, Option("--column", metavar="NAME", help="The list's column of URLs, where it isn't evident.")
]

Model = Annotated[
    str, Option("--model", metavar="MODEL", help="default, link, tree, clusters, bayes, or a model file.")
]
Pages = Annotated[
    int, Option("--pages", metavar="N", help="Most pages of a site to read. 0: the URL alone. 1: the page alone.")
]
Render = Annotated[
    RenderMode, Option("--render", help="When to use the browser. auto: only where the served HTML isn't enough.")
]
Replay = Annotated[
    str | None,
    Option("--replay", metavar="PATH", help="Answer every request from a WARC file or a folder of them."),
]
MinConfidence = Annotated[float, Option("--min-confidence", metavar="P", help="Leave out labels less sure than this.")]
IgnoreCorrections = Annotated[bool, Option("--ignore-corrections", help="Leave out what `webfunc learn` recorded.")]

Workers = Annotated[
    int,
    Option("--workers", metavar="N", show_default=False, help="Visits at once. [default: 8 a core, at most 32]"),
]
PerHost = Annotated[int, Option("--per-host", metavar="N", help="Visits at once on one host.")]
Timeout = Annotated[float, Option("--timeout", metavar="S", help="Seconds for one target, from when its turn comes.")]
Scheduler = Annotated[
    str | None, Option("--scheduler", metavar="ADDRESS", help="Run on a Dask cluster: tcp://HOST:8786.")
]

AllowPrivate = Annotated[bool, Option("--allow-private", help="Let listed URLs and pages reach private addresses.")]
ObeyRobots = Annotated[bool, Option("--obey-robots", help="Obey robots.txt for the targets too.")]
Proxy = Annotated[
    str | None, Option("--proxy", metavar="URL", help="Send every request through http://[USER:PASSWORD@]HOST:PORT.")
]
UserAgent = Annotated[str | None, Option("--user-agent", metavar="TEXT", help="The User-Agent header to send.")]
Browser = Annotated[
    str | None, Option("--browser", metavar="PATH", help="The Chromium or Chrome to use. Also WEBFUNC_BROWSER.")
]


def settings_from(parameters: Mapping[str, Any]) -> Settings:
    """The settings among a command's parameters, which it passes as `locals()`."""
    return Settings(**{name: parameters[name] for name in Settings.__struct_fields__ if name in parameters})
