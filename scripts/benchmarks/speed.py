"""Speed and memory of webfunc beside bare Playwright and crawlee, as Markdown tables. Needs the `benchmark` extra."""

import argparse
import csv
import json
import random
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from scripts.benchmarks.loopback import fixture_servers
from scripts.benchmarks.measure import Cost, measure
from tests.visits import PROSE, page
from webfunc.render.offline.warc import Archive

ROOT = Path(__file__).resolve().parents[2]
WEBFUNC = [sys.executable, "-m", "webfunc"]
CLASSIFY = [*WEBFUNC, "classify", "--format", "jsonl"]
RIVALS = [sys.executable, ROOT / "scripts" / "benchmarks" / "rivals.py"]
PARTS = ("corpus", "start", "growth", "lists")
Commands = dict[str, Sequence[object]]


def best_of(rounds: int, commands: Commands) -> dict[str, Cost]:
    """Round by round, so that a slow minute on the machine doesn't fall on one contender alone."""
    runs: dict[str, list[Cost]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            runs[name].append(measure(command))
            print(f"{name}: {runs[name][-1].seconds:.1f} s", file=sys.stderr)
    return {name: min(costs) for name, costs in runs.items()}


def print_table(costs: dict[str, Cost], pages: int) -> None:
    first = next(iter(costs.values()))
    print("\n| | pages a second | against the first row | CPU seconds a page | peak memory | read | rendered |")
    print("| --- " * 7 + "|")
    for name, cost in costs.items():
        lines = cost.output.splitlines()
        records = [json.loads(line) for line in lines if line.startswith("{")]
        read = sum(record["status"] == "ok" for record in records) if records else len(lines)
        rendered = sum(record["rendered"] for record in records) if records else len(lines)
        print(
            f"| {name} | {pages / cost.seconds:.1f} | {first.seconds / cost.seconds:.2f}× "
            f"| {cost.cpu_seconds / pages:.3f} | {cost.peak_bytes / 2**20:,.0f} MB | {read} | {rendered} |",
            flush=True,
        )


def list_file(folder: Path, name: str, urls: Sequence[str]) -> Path:
    (folder / name).write_text("\n".join(urls) + "\n")
    return folder / name


def corpus_urls(corpus: Path, count: int) -> list[str]:
    """The styled pages, then a seeded sample of the others."""
    styled = [json.loads(line)["url"] for line in (corpus / "menus.jsonl").read_text().splitlines()]
    with (corpus / "labels.csv").open() as file:
        others = [row["url"] for row in csv.DictReader(file) if row["url"] not in styled]
    random.Random(0).shuffle(others)
    return (styled + others)[:count]


def lxml_seconds(archive: Archive, urls: list[str]) -> float:
    from lxml import etree

    bodies = [response.body for url in urls if (response := archive.lookup(url))]
    started = time.process_time()
    for body in bodies:
        etree.HTML(body)
    return (time.process_time() - started) / len(bodies)


def corpus(options: argparse.Namespace, scratch: Path) -> None:
    archives, urls = options.corpus / "archives", corpus_urls(options.corpus, options.pages)
    archive = Archive(archives)  # which also leaves it indexed for all
    parse = min(lxml_seconds(archive, urls) for _ in range(options.rounds))
    listed = list_file(scratch, "corpus.txt", urls)
    replayed = ["-i", listed, "--replay", archives, "--pages", 1]
    measure([*WEBFUNC, "snapshot", *replayed, "-o", scratch / "snapshots"])
    commands: Commands = {
        "bare Playwright": [*RIVALS, "playwright", archives, listed],
        "crawlee, tuned": [*RIVALS, "tuned", archives, listed],
        "crawlee, defaults": [*RIVALS, "defaults", archives, listed],
        **{f"`--render {mode}`": [*CLASSIFY, *replayed, "--render", mode] for mode in ("always", "auto", "never")},
        "saved snapshots": [*CLASSIFY, scratch / "snapshots"],
    }
    print_table(best_of(options.rounds, commands), len(urls))
    print(f"\nlxml alone parses one of these pages in {parse * 1000:.1f} ms.")


def start(options: argparse.Namespace, scratch: Path) -> None:
    with fixture_servers(1) as [url]:
        commands: Commands = {"`webfunc --help`": [*WEBFUNC, "--help"], "one page": [*CLASSIFY, url, "--pages", 1]}
        print("\n| from a cold start | seconds |\n| --- | --- |")
        for name, cost in best_of(options.rounds, commands).items():
            print(f"| {name} | {cost.seconds:.2f} |")


def growth(options: argparse.Namespace, scratch: Path) -> None:
    """Each size is measured beyond a tiny job, whose cost is the start-up."""

    def sized_page(cards: int) -> Path:
        card = "<div><h3><a href=/{0}>Loaf {0}</a></h3><ul><li><a href=/a{0}>Order</a><li>{0} Mill Road</ul>{1}</div>"
        (scratch / f"{cards}.html").write_text(page("".join(card.format(number, PROSE) for number in range(cards))))
        return scratch / f"{cards}.html"

    def many_pages(count: int) -> list[object]:
        urls = corpus_urls(options.corpus, 3000)[-count:]
        return ["-i", list_file(scratch, f"{count}.txt", urls), "--replay", options.corpus / "archives", "--pages", 1]

    series: dict[str, list[list[object]]] = {
        "pages: 200, 2,000 (`never`)": [[*many_pages(count), "--render", "never"] for count in (20, 220, 2020)],
        "nodes in a page: 9,000, 90,000 (`always`)": [[sized_page(cards)] for cards in (1, 500, 5000)],
    }
    print("\n| CPU seconds beyond start-up | small | ten times as much | ratio |\n| --- | --- | --- | --- |")
    for name, sizes in series.items():
        costs = best_of(options.rounds, {f"{name} {step}": [*CLASSIFY, *size] for step, size in enumerate(sizes)})
        tiny, small, large = (cost.cpu_seconds for cost in costs.values())
        print(f"| {name} | {small - tiny:.2f} | {large - tiny:.2f} | {(large - tiny) / (small - tiny):.1f} |")


def lists(options: argparse.Namespace, scratch: Path) -> None:
    """Distinct URLs made of the corpus's, with nothing fetched. One run each, since the longest takes minutes."""
    known = corpus_urls(options.corpus, 3000)
    print("\n| `--pages 0` | URLs | a second | peak memory |\n| --- | --- | --- | --- |")
    for model, count in (("default", 100_000), ("bayes", 100_000), ("bayes", 1_000_000)):
        lines = [f"{known[number % len(known)]}?n={number}" for number in range(count)]
        listed, output = list_file(scratch, "urls.txt", lines), scratch / f"{model}-{count}.jsonl"
        cost = measure([*CLASSIFY, "-i", listed, "-o", output, "--pages", 0, "--model", model])
        print(f"| `{model}` | {count:,} | {count / cost.seconds:,.0f} | {cost.peak_bytes / 2**20:,.0f} MB |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, default=ROOT.parent / "shared" / "corpus")
    parser.add_argument("--pages", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=PARTS, action="append")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in (corpus, start, growth, lists):
            if part.__name__ in (options.only or PARTS):
                part(options, Path(scratch))


if __name__ == "__main__":
    main()
