"""Print how often each menu detector is right on the corpus's labelled menus.

The sites set aside are scored apart.
"""

import argparse
import csv
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from scripts.category_corpus import stored_visit
from scripts.split import is_set_aside
from webfunc.features.facts.menus import Candidate, find_menus
from webfunc.features.page.document import Document
from webfunc.features.page.lists import LinkList
from webfunc.features.papers.menu_bars import strict_menu_bars
from webfunc.snapshot import Page
from webfunc.urls.sites import site_of

MIN_F1 = 0.8

Found = Candidate | LinkList | None


def without_geometry(page: Page) -> Document:
    return Document(replace(page, dom=replace(page.dom, boxes=None, flags=None)))


DETECTORS: dict[str, Callable[[Page], Found]] = {
    "webfunc's": lambda page: find_menus(Document(page)).main,
    "webfunc's, with the geometry withheld": lambda page: find_menus(without_geometry(page)).main,
    "the paper's strict one": lambda page: next(iter(strict_menu_bars(Document(page))), None),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("snapshots", type=Path, help="the corpus's snapshots, from `webfunc snapshot`")
    parser.add_argument("--corpus", type=Path, default=Path("../shared/corpus"))
    parser.add_argument("--mistakes", action="store_true", help="list webfunc's")
    arguments = parser.parse_args()
    for path in (arguments.snapshots, arguments.corpus / "menus.jsonl"):
        if not path.exists():
            parser.error(f"{path} does not exist")

    with (arguments.corpus / "labels.csv").open(encoding="utf-8", newline="") as file:
        sites = {row["url"]: row["site"] for row in csv.DictReader(file)}
    scores: dict[str, tuple[list[bool], list[bool]]] = {name: ([], []) for name in DETECTORS}
    for row in map(json.loads, (arguments.corpus / "menus.jsonl").read_text(encoding="utf-8").splitlines()):
        is_aside = is_set_aside(sites.get(row["url"]) or site_of(row["url"]))
        page = stored_visit(row["url"], [arguments.snapshots]).page
        for name, detect in DETECTORS.items():
            scores[name][is_aside].append(page is not None and is_right(detect(page), row))
        if arguments.mistakes and not scores["webfunc's"][is_aside][-1]:
            print(row["url"])
    print("| detector | other sites | sites set aside | all |\n| --- | --- | --- | --- |")
    for name, (first, last) in scores.items():
        print(f"| {name} | {share(first)} | {share(last)} | {share(first + last)} |")


def is_right(found: Found, row: dict[str, Any]) -> bool:
    if found is None or row["menu"] is None:
        return found is None and row["menu"] is None
    texts = [item.text for item in found.items]
    return any(
        menu["orientation"] == found.orientation and f1(texts, menu["items"]) >= MIN_F1
        for menu in (row["menu"], *row["also_menu"])
    )


def f1(found: list[str], labelled: list[str]) -> float:
    one, other = ({"".join(filter(str.isalnum, text.casefold())) for text in texts} for texts in (found, labelled))
    return 2 * len(one & other) / (len(one) + len(other))


def share(results: list[bool]) -> str:
    return f"{sum(results) / max(len(results), 1):.1%} ({sum(results)} of {len(results)})"


if __name__ == "__main__":
    main()
