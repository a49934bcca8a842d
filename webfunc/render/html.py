"""HTML as a server sent it, turned into a page without a browser."""

import re
from collections.abc import Mapping
from sys import intern

from lxml import etree
from w3lib.encoding import html_to_unicode

from webfunc.render import limits
from webfunc.render.map_data import MapData
from webfunc.snapshot import TEXT, Dom, Page

CUT_NOTE = "the page is huge: only its first part, within the capture limit, was read"
CERTIFICATE_NOTE = "the site's security certificate is expired, self-signed or not its own"
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f]")
_HEAD_TAGS = frozenset({"base", "link", "meta", "noscript", "script", "style", "template", "title"})
_NO_ATTRIBUTES: dict[str, str] = {}


def decode_html(body: bytes, content_type: str | None) -> str:
    return html_to_unicode(content_type, body)[1]


def kept_headers(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: headers[name][: limits.MAX_ATTRIBUTE] for name in limits.KEPT_HEADERS if name in headers}


def parse_page(
    html: str | bytes, url: str, status: int = 200, headers: Mapping[str, str] | None = None, requested_url: str = ""
) -> Page:
    kept = kept_headers(headers or {})
    too_long = len(html) > limits.MAX_BODY_BYTES
    html = html[: limits.MAX_BODY_BYTES]
    builder = _DomBuilder()
    dom = builder.read(html if isinstance(html, str) else decode_html(html, kept.get("content-type")))
    notes = [CUT_NOTE] if too_long or builder.cut else []
    return Page(requested_url=requested_url or url, url=url, status=status, headers=kept, notes=notes, dom=dom)


class _Full(Exception):
    pass


class _DomBuilder:
    """An lxml parser target. Events spare building lxml's own tree, and have no limit on depth."""

    def __init__(self) -> None:
        self.tags: list[str] = []
        self.parents: list[int] = []
        self.texts: list[str] = []
        self.attrs: list[dict[str, str]] = []
        self.cut = False
        self._open = [-1]
        self._opaque_depth = 0
        self._pending: list[str] = []
        self._room = limits.MAX_TEXT
        self._map_data = MapData()
        self.data = self._pending.append

    def read(self, html: str) -> Dom:
        parser = etree.HTMLParser(target=self, encoding="utf-8", huge_tree=True)
        try:
            parser.feed(html.encode(errors="replace").replace(b"\0", b"") or b" ")
            parser.close()
        except _Full:
            self.cut = True
        except etree.XMLSyntaxError:
            pass  # a document without a single element
        dom = Dom(self.tags, self.parents, self.texts, self.attrs) if self.tags else Dom(["html"], [-1], [""], [{}])
        self.tags, self.parents, self.texts, self.attrs = [], [], [], []  # lxml keeps its target in a reference cycle
        return dom

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if self._opaque_depth:
            self._opaque_depth += 1
            return
        if self._pending:
            self._add_text()
        tags = self.tags
        node, parent = len(tags), self._open[-1]
        if node >= limits.MAX_NODES or self._room <= 0:
            raise _Full
        if parent > 0 and tags[parent] == "head" and tag not in _HEAD_TAGS:
            parent = self._open[-1] = self.parents[parent]  # without <body>, libxml2 leaves HTML5 tags in the head
        if parent < 0 and tags:
            parent = 0  # content after </html> belongs to the document, as in a browser
        kept = attributes or _NO_ATTRIBUTES  # lxml makes a new dict for each element, and most need no change
        for name, value in kept.items():
            if name not in limits.KEPT_ATTRIBUTES or len(value) > limits.MAX_ATTRIBUTE:
                kept = self._kept_attributes(attributes)
                break
        self._open.append(node)
        if tag == "template" and "shadowrootmode" in attributes:
            tag = "div"
        tags.append(intern(tag))  # features compare the tags again and again
        self.parents.append(parent)
        self.texts.append("")
        self.attrs.append(kept)
        if tag in limits.OPAQUE_TAGS:
            self._opaque_depth = 1

    def end(self, tag: str) -> None:
        if self._opaque_depth > 1:
            self._opaque_depth -= 1
            return
        if self._opaque_depth:
            self._opaque_depth = 0
            if tag == "script":
                self._keep_script("".join(self._pending).strip())
            self._pending.clear()
        elif self._pending:
            self._add_text()
        if len(self._open) > 1:
            self._open.pop()

    def close(self) -> None:
        pass

    def _kept_attributes(self, attributes: dict[str, str]) -> dict[str, str]:
        kept = {k: v[: limits.MAX_ATTRIBUTE] for k, v in attributes.items() if k in limits.KEPT_ATTRIBUTES}
        if len(kept) < len(attributes) and (places := self._map_data.from_attributes(attributes)):
            kept["map-data"] = places
        return kept

    def _keep_script(self, text: str) -> None:
        if "ld+json" in self.attrs[-1].get("type", "").lower():
            self.attrs[-1]["json"] = self._spend(text)
        elif places := self._map_data.excerpt(text):
            self.attrs[-1] = {**self.attrs[-1], "map-data": places}

    def _add_text(self) -> None:
        text = "".join(self._pending)
        self._pending.clear()
        if text.isspace():
            return
        text = " ".join(text.split())
        if not text.isprintable():
            text = _UNPRINTABLE.sub("", text)
        if text and self.tags:
            self.tags.append(TEXT)
            self.parents.append(self._open[-1] if len(self._open) > 1 else 0)
            self.texts.append(self._spend(text))
            self.attrs.append(_NO_ATTRIBUTES)

    def _spend(self, text: str) -> str:
        """As much of a text as there is room for."""
        room = self._room
        self._room -= len(text)
        if self._room >= 0:
            return text
        self.cut = True
        return text[: max(room, 0)]
