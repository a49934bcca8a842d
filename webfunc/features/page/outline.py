"""A page divided into its header, content and footer by markup alone, so that it divides alike without a browser."""

import re
from collections import Counter
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeVar

from webfunc.features.page.document import Document, Line, Link
from webfunc.urls.parts import Url, parse_url

CONTENT, HEADER, FOOTER = 0, 1, 2
MAX_LINKS = 1200  # read from a page, half from each end; nineteen real pages in twenty have fewer
MAX_LINES = 2400
_MAX_CHROME_SHARE = 0.8  # of the nodes: a wrapper with a class such as "has-header" is no header
_MAX_CLASS_NAMES = 1500
_BOXES = ("div", "ul", "section", "nav", "header", "footer", "aside", "table", "td")
_CHROME_TAGS = {"nav": HEADER, "header": HEADER, "aside": HEADER, "footer": FOOTER}
_CHROME_NAME = re.compile(
    r" (?:(?:site|main|global|top|primary|mega|mobile|page)[-_]?)?"
    r"(?:(footer|contentinfo)|header|nav|navbar|navigation|masthead|sidebar|topbar|mainmenu|megamenu|menubar)"
    r"(?:[-_]?(?:wrapper|wrap|container|menu|inner))?(?: |$)"
)


class Target(NamedTuple):
    link: Link
    url: Url
    internal: bool


class Outline:
    def __init__(self, document: Document, domain: str) -> None:
        self.document = document
        self.domain = domain  # registrable; "" if unknown

    @cached_property
    def parts(self) -> bytearray:
        """CONTENT, HEADER (with menus and side bars) or FOOTER for each node."""
        document = self.document
        parts = bytearray(len(document.tags))
        article_end = 0
        for node in document.by_tag("article", *_BOXES):
            tag, end = document.tags[node], document.ends[node]
            if tag == "article":
                article_end = max(article_end, end)
            elif not parts[node] and node >= article_end and end - node < _MAX_CHROME_SHARE * len(parts):
                part = _CHROME_TAGS.get(tag) or _named_part(document.attrs[node])
                if part:
                    parts[node:end] = bytes([part]) * (end - node)
        return parts

    @cached_property
    def lines(self) -> list[Line]:
        return both_ends(self.document.lines, MAX_LINES)

    @cached_property
    def content(self) -> list[Line]:
        parts = self.parts
        return [line for line in self.lines if parts[line.first] == CONTENT]

    @cached_property
    def prose(self) -> list[Line]:
        """The lines of the content that are not just a link."""
        linked = self.linked
        return [line for line in self.content if not (linked[line.first] and linked[line.last])]

    @cached_property
    def linked(self) -> bytearray:
        """1 for each node inside a link or a drop-down list."""
        document = self.document
        linked = bytearray(len(document.tags))
        for node in document.by_tag("a", "select"):
            if not linked[node] and (document.tags[node] == "select" or "href" in document.attrs[node]):
                linked[node : document.ends[node]] = b"\1" * (document.ends[node] - node)
        return linked

    @cached_property
    def links(self) -> list[Link]:
        return both_ends(self.document.links, MAX_LINKS)

    @cached_property
    def targets(self) -> list[Target]:
        """The distinct pages linked to. Relative links stay relative: the page's own path may be unknown."""
        targets = []
        for href, link in {link.href.strip(): link for link in self.links}.items():
            if href.startswith(("http://", "https://", "//")):
                url = parse_url(href.removeprefix("//"))
                targets.append(Target(link, url, url.host == self.domain or url.host.endswith(f".{self.domain}")))
            elif not href.startswith(("javascript:", "mailto:", "tel:", "data:")):
                targets.append(Target(link, parse_url(f"/{href.removeprefix('#')}"), True))
        return targets

    @cached_property
    def class_names(self) -> Counter[str]:
        """How often each class attribute occurs in the content."""
        parts, attrs = self.parts, self.document.attrs
        names = Counter([attrs[node]["class"] for node in self.document.by_attribute("class") if not parts[node]])
        return Counter(dict(names.most_common(_MAX_CLASS_NAMES))) if len(names) > _MAX_CLASS_NAMES else names

    def headings(self, *tags: str, most: int = 150) -> list[str]:
        return [text for node in self.document.by_tag(*tags)[:most] if (text := self.document.text(node, 8))]


T = TypeVar("T")


def both_ends(items: list[T], most: int) -> list[T]:
    """A long page's start and end, which say most about its owner."""
    return items if len(items) <= most else items[: most // 2] + items[-most // 2 :]


def _named_part(attrs: dict[str, str]) -> int:
    return _part_called(attrs.get("id", ""), attrs.get("class", ""), attrs.get("role", "")) if attrs else CONTENT


@lru_cache(maxsize=1024)  # most class names repeat
def _part_called(identifier: str, classes: str, role: str) -> int:
    named = _CHROME_NAME.search(f" {identifier} {classes} {role}".lower())
    return CONTENT if not named else FOOTER if named[1] else HEADER
