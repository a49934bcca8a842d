"""A page's DOM with the indexes that every feature needs, each built once. A node is its index in the DOM's columns."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, compress
from typing import NamedTuple
from urllib.parse import urljoin

from webfunc.features.page.consent import consent_banners
from webfunc.features.page.positions import Positions
from webfunc.features.page.schema_org import Item, declared_types, parse_json_ld
from webfunc.snapshot import TEXT, VISIBLE, Page

INLINE_TAGS = frozenset(
    {
        "a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "em", "font", "i", "img", "ins", "kbd", "mark",
        "meta", "nobr", "picture", "q", "s", "small", "span", "strong", "sub", "sup", "svg", "time", "tt", "u", "wbr",
    }
)  # fmt: skip
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_MAX_LINK_PIECES = 40  # texts of one link; bounds the work on links nested in links


class Link(NamedTuple):
    node: int
    href: str  # as written: `Document.absolute` resolves it
    text: str  # its DOM text, else its image's alt, else its aria-label or title


class Line(NamedTuple):
    """A run of text between two block boundaries or line breaks."""

    text: str
    first: int  # its first and last text nodes
    last: int


class Document:
    """`by_tag`, `text`, `links` and `lines` leave consent banners out, and hidden content in."""

    def __init__(self, page: Page) -> None:
        dom = page.dom
        self.page = page
        self.url = page.url
        self.tags, self.parents, self.texts, self.attrs = dom.tags, dom.parents, dom.texts, dom.attrs
        self.boxes, self.flags = dom.boxes, dom.flags
        self.ends = _subtree_ends(dom.parents)  # a node's descendants are range(node + 1, ends[node])
        self._by_attribute = _nodes_by_attribute(dom.attrs)
        self.consent_banners = consent_banners(dom, self.ends)
        self.ignored = bytearray(len(dom.tags))  # 1 inside a consent banner
        for banner in self.consent_banners:
            self.ignored[banner : self.ends[banner]] = b"\1" * (self.ends[banner] - banner)
        self._by_tag: dict[str, list[int]] = defaultdict(list)
        by_tag, ignored = self._by_tag, self.ignored
        for node, tag in enumerate(dom.tags):
            if not ignored[node]:
                by_tag[tag].append(node)

    def by_tag(self, *tags: str) -> list[int]:
        """Nodes with any of these tags, in document order. Don't change the list."""
        if len(tags) == 1:
            return self._by_tag.get(tags[0], [])
        return sorted(chain.from_iterable([self._by_tag.get(tag, ()) for tag in tags]))

    def by_attribute(self, *names: str) -> list[int]:
        """Nodes with any of these attributes, in document order, consent banners included. Don't change the list."""
        if len(names) == 1:
            return self._by_attribute.get(names[0], [])
        return sorted(set[int]().union(*[self._by_attribute.get(name, ()) for name in names]))

    def within(self, node: int, tag: str, most: int | None = None) -> list[int]:
        """The nodes with this tag in a node's subtree, itself included."""
        nodes = self._by_tag.get(tag, [])
        start = bisect_left(nodes, node)
        limit = len(nodes) if most is None or start + most > len(nodes) else start + most
        return nodes[start : bisect_left(nodes, self.ends[node], start, limit)]

    def children(self, node: int) -> Iterator[int]:
        child, end = node + 1, self.ends[node]
        while child < end:
            yield child
            child = self.ends[child]

    def ancestors(self, node: int) -> Iterator[int]:
        while (node := self.parents[node]) >= 0:
            yield node

    def text(self, node: int, most: int | None = None) -> str:
        """A subtree's text. On nodes that may nest, pass `most` (text nodes) to keep the work linear."""
        end = self.ends[node]
        if end == node + 2 and not self.ignored[node]:  # as with most links and headings
            return self.texts[node + 1]
        if end - node <= (most or 0) and self.ignored.find(1, node, end) < 0:
            return " ".join(filter(None, self.texts[node:end]))
        return " ".join([self.texts[piece] for piece in self.within(node, TEXT, most)])

    def absolute(self, href: str) -> str:
        """The href as a full URL, or "" if it is malformed."""
        try:
            return urljoin(self._base_url, href.strip())
        except ValueError:
            return ""

    @cached_property
    def visible(self) -> bytearray:
        """1 for each node that a visitor sees. Without geometry, all that the markup itself doesn't hide."""
        if self.flags is not None:
            return bytearray([flags & VISIBLE for flags in self.flags])
        shown = bytearray(b"\1" * len(self.tags))
        styled = [node for node in self.by_attribute("style") if _HIDING_STYLE.search(self.attrs[node]["style"])]
        for node in sorted([*self.by_tag("head"), *self.by_attribute("hidden"), *styled]):
            if shown[node]:
                shown[node : self.ends[node]] = bytes(self.ends[node] - node)
        return shown

    @cached_property
    def links(self) -> list[Link]:
        attrs = self.attrs
        nodes = [node for node in self.by_tag("a", "area") if "href" in attrs[node]]
        return [Link(node, attrs[node]["href"], self.label(node)) for node in nodes]

    def label(self, node: int) -> str:
        """What a link or a button is called."""
        if text := self.text(node, _MAX_LINK_PIECES):
            return text
        for image in self.within(node, "img", 3):
            if alt := self.attrs[image].get("alt", "").strip():
                return " ".join(alt.split())
        attrs = self.attrs[node]
        return " ".join((attrs.get("aria-label") or attrs.get("alt") or attrs.get("title") or "").split())

    @cached_property
    def lines(self) -> list[Line]:
        """The body's text, line by line."""
        lines: list[Line] = []
        pieces: list[str] = []
        first = last = 0
        block_end = len(self.tags)
        outer_ends: list[int] = []
        for node, tag in enumerate(self.tags):
            if tag in INLINE_TAGS:
                continue
            if pieces and (tag != TEXT or node >= block_end):
                lines.append(Line(" ".join(pieces), first, last))
                pieces = []
            while node >= block_end:
                block_end = outer_ends.pop()
            if tag != TEXT:
                outer_ends.append(block_end)
                block_end = self.ends[node]
            elif not self.ignored[node] and self.tags[self.parents[node]] != "title":
                if not pieces:
                    first = node
                last = node
                pieces.append(self.texts[node])
        if pieces:
            lines.append(Line(" ".join(pieces), first, last))
        return lines

    @cached_property
    def body_text(self) -> str:
        return "\n".join([line.text for line in self.lines])

    @cached_property
    def positions(self) -> Positions:
        nodes = [node for node in self.by_tag(TEXT) if self.tags[self.parents[node]] != "title"]
        return Positions(nodes, self.texts, self.parents, self.ends)

    @cached_property
    def title(self) -> str:
        return next((self.text(node) for node in self.by_tag("title")), "")

    @cached_property
    def meta(self) -> dict[str, str]:
        """The first content of each meta tag, by its lower-case name, property or http-equiv."""
        found: dict[str, str] = {}
        for node in self.by_tag("meta"):
            attrs = self.attrs[node]
            for key in ("name", "property", "http-equiv"):
                if key in attrs:
                    found.setdefault(attrs[key].strip().lower(), attrs.get("content", "").strip())
        return found

    @cached_property
    def json_ld(self) -> list[Item]:
        """Every JSON-LD object, nested ones included, outermost first."""
        return parse_json_ld(self.attrs[node]["json"] for node in self.by_tag("script") if "json" in self.attrs[node])

    @cached_property
    def schema_types(self) -> list[str]:
        """The schema.org type of each JSON-LD object and microdata scope, with repeats."""
        return declared_types(self.json_ld, (self.attrs[node] for node in self.by_attribute("itemtype")))

    @cached_property
    def _base_url(self) -> str:
        hrefs = (self.attrs[node]["href"] for node in self.by_tag("base") if "href" in self.attrs[node])
        return urljoin(self.url, next(hrefs, ""))


def _nodes_by_attribute(attrs: list[dict[str, str]]) -> dict[str, list[int]]:
    nodes: dict[str, list[int]] = defaultdict(list)
    for node in compress(range(len(attrs)), attrs):
        for name in attrs[node]:
            nodes[name].append(node)
    return nodes


def _subtree_ends(parents: list[int]) -> list[int]:
    ends = list(range(1, len(parents) + 1))
    for node in range(len(parents) - 1, 0, -1):
        parent = parents[node]
        if ends[node] > ends[parent]:
            ends[parent] = ends[node]
    return ends
