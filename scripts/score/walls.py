"""Print how many walls are recognised, how many real pages are taken for walls or flagged, and how many need a browser.

Mistakes are listed only for the sites used for tuning.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from scripts.category_corpus import read_rows, stored_visit
from scripts.corpus import markdown
from scripts.split import is_set_aside
from webfunc.features.checks.flags import flags_of
from webfunc.features.checks.needs_browser import needs_browser
from webfunc.features.evidence import Evidence
from webfunc.urls.sites import site_of

Check = tuple[str, str, bool, bool]  # the measure, the URL, whether the page counts for it, whether that is a mistake


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("snapshots", nargs="+", type=Path, help="folders from `webfunc snapshot`, of all the pages")
    parser.add_argument("--corpus", type=Path, default=Path("../shared/corpus"))
    parser.add_argument("--mistakes", action="store_true", help="list those on the sites used for tuning")
    arguments = parser.parse_args()
    sites = {row["url"]: row["site"] for row in read_rows(arguments.corpus / "labels.csv")}
    counts: dict[str, dict[bool, list[bool]]] = defaultdict(lambda: {False: [], True: []})
    for measure, url, counted, mistaken in checks(arguments.corpus, arguments.snapshots):
        set_aside = is_set_aside(sites.get(url) or site_of(url))
        counts[measure][set_aside].append(counted)
        if arguments.mistakes and mistaken and not set_aside:
            print(f"{measure}: {url}")
    rows = [[name, share(part[False]), share(part[True])] for name, part in counts.items()]
    print(markdown(["", "tuned on", "set aside"], rows))


def checks(corpus: Path, folders: Sequence[Path]) -> Iterator[Check]:
    for row in read_rows(corpus / "walls.csv"):
        failure = Evidence(stored_visit(row["url"], folders)).failure
        right = failure is not None and failure.status == row["status"]
        yield "walls recognised", row["url"], failure is not None, failure is None
        yield "with the right status", row["url"], right, not right
    for row in read_rows(corpus / "labels.csv"):
        evidence = Evidence(stored_visit(row["url"], folders))
        if main := evidence.main:
            walled, flagged = main.failure is not None, bool(flags_of(evidence))
            yield "real pages taken for walls or empty", row["url"], walled, walled
            yield "real pages flagged", row["url"], flagged, flagged
            if not main.page.rendered:
                yield "real pages that need the browser", row["url"], needs_browser(main) is not None, False


def share(results: list[bool]) -> str:
    return f"{sum(results) / max(len(results), 1):.1%} ({sum(results)} of {len(results)})"


if __name__ == "__main__":
    main()
