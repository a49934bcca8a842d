"""The docs' examples run, and their links lead somewhere."""

import json
import re
import subprocess
import sys

from tests.support import ROOT, SITES, Server

*LIBRARY_EXAMPLES, SPIDER = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "library.md").read_text(), re.DOTALL)


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], cwd=ROOT, check=True, capture_output=True, text=True).stdout


def test_the_library_examples():
    first, second = (python("-c", example) for example in LIBRARY_EXAMPLES)
    assert first.startswith("single ")
    assert second.split() == ["millerscrust.example", "brand", "townfinder.example", "directory"]


def test_the_scrapy_recipe_in_a_real_crawl(tmp_path):
    (tmp_path / "spider.py").write_text(SPIDER)
    with Server(folder=SITES / "townfinder.example") as server:
        crawl = ["runspider", tmp_path / "spider.py", "-a", f"start={server.url}", "-O", tmp_path / "pages.jsonl"]
        python("-m", "scrapy", *crawl, "-s", "TELNETCONSOLE_ENABLED=0")
    pages = {page["url"]: page for page in map(json.loads, (tmp_path / "pages.jsonl").read_text().splitlines())}
    assert pages[server.url]["function"] == "directory"
    assert pages[server.url + "restaurants/"]["kind"] == "listing"


def test_links_between_pages_resolve():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
