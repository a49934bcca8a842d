"""The evidence for and against a row or a column being the main menu."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, pairwise

from webfunc.features.document import Document
from webfunc.features.menus.entries import Entry
from webfunc.features.menus.shapes import Shape
from webfunc.features.menus.vocabulary import hints_of, sort_of
from webfunc.sites import site_of
from webfunc.urls import host_of

Cue = tuple[str, float]  # what was seen, and what it adds to the score

_NEAR = 4  # the elements around a list whose names describe the list itself
_FAR = 12  # those whose names describe its part of the page
_CRUMB_MARKS = frozenset(">›»→❯‹«<")


def ramp(value: float, start: float, full: float) -> float:
    """0 up to `start`, 1 from `full` on, and a straight line between."""
    return min(max((value - start) / (full - start), 0.0), 1.0)


class Judge:
    """Weighs the shapes of one page."""

    def __init__(self, document: Document, entries: list[Entry], *, laid_out: bool) -> None:
        self.document = document
        self.laid_out = laid_out
        self._entries = entries
        self._hints: dict[int, frozenset[str]] = {}

    def cues(self, shape: Shape) -> list[Cue]:
        place = self._layout(shape) if self.laid_out else self._order(shape)
        cues = [*self._items(shape), *self._targets(shape), *self._markup(shape), *place]
        return [(reason, weight) for reason, weight in cues if weight]

    def _items(self, shape: Shape) -> Iterator[Cue]:
        entries = shape.entries
        count = len(entries)
        sorts = [sort_of(entry.text) for entry in entries]
        yield f"{count} items", 2.5 * ramp(count, 2, 4) + 1.0 * ramp(count, 4, 7) - 2 - 3 * ramp(count, 16, 36)
        yield "names the usual sections of a site", 1.5 * ramp(sorts.count("sections"), 0, 3)
        yield "login, language or other utility links", -5 * ramp(sorts.count("utilities") / count, 0.15, 0.8)
        yield "long texts, like headlines", -4 * ramp(sum(len(entry.text) for entry in entries) / count, 18, 40)
        numbers = sum(len(entry.text) == 1 or any(map(str.isdigit, entry.text)) for entry in entries)
        yield "numbers or single letters", -4 * ramp(numbers / count, 0.25, 0.8)
        yield "repeated texts", -4 * ramp(1 - len({entry.text for entry in entries}) / count, 0.1, 0.5)
        yield "icons or pictures", -1.5 * ramp(sum(entry.pictured for entry in entries) / count, 0.4, 1)

    def _targets(self, shape: Shape) -> Iterator[Cue]:
        document, count = self.document, len(shape.members)
        drop_downs = [self._opens(entry, cell) for entry, cell in shape.members]
        yield "opens drop-downs", 1.5 * ramp(sum(drop_downs), 0, 3)
        dead = sum(not (entry.live or opens) for entry, opens in zip(shape.entries, drop_downs, strict=True))
        yield "plain text among the links", -7 * ramp((dead - 0.7) / count, 0, 0.6)
        hrefs = [document.attrs[entry.node].get("href", "") for entry in shape.entries]
        yield "leads to other sites", -2.5 * ramp(sum(map(self._leaves_site, hrefs)) / count, 0.3, 0.9)
        if self._has_crumb_marks(shape):
            yield "a breadcrumb trail", -6

    def _markup(self, shape: Shape) -> Iterator[Cue]:
        document = self.document
        around = self._around(shape.node)
        near = frozenset().union(*map(self._hints_of, around[:_NEAR]))
        far = frozenset().union(*map(self._hints_of, around))
        tags = [document.tags[node] for node in around]
        yield "marked up as navigation", 1.5 * ("menu" in near) or 0.7 * ("menu" in far)
        yield "named as the main menu", 1.5 * ("main" in near)
        yield "in the page's header", 1.0 * ("header" in far)
        yield "named as a secondary menu", -1.5 * ("minor" in near)
        yield "named as something other than a menu", -3.5 * ("other" in near)
        yield "in the footer", -4 * ("footer" in far)
        yield "inside the page's content", -2 * ("main" in tags or "article" in tags)
        yield "a sub-list of another list", -2.5 * ("li" in tags[:_NEAR])

    def _layout(self, shape: Shape) -> Iterator[Cue]:
        left, top, width, _ = shape.box
        page_width = (self.document.page.viewport or (1, 1))[0]
        yield f"{top} px from the top", 1 - 2 * ramp(top, 200, 600) - 5 * ramp(top, 600, 1100)
        yield "below the start of the content", -3 * ramp(self._prose_above(top), 80, 600)
        if not shape.entries[0].pictured:
            yield f"text {shape.type_size} px high", 2 * ramp(shape.type_size, 11, 19) - 1
        if shape.orientation == "horizontal":
            yield f"a row {width} px wide", 2.5 * ramp(width, 150, 750) - 0.5
        else:
            inset = min(left, page_width - left - width)
            yield "a column", -1 - 3 * ramp(inset, 260, 450) - 2 * ramp(width, 280, 500)
            yield "on the right", -2 * (left > page_width / 2 and not self._right_to_left)

    def _order(self, shape: Shape) -> Iterator[Cue]:
        """Without geometry, the place in the markup stands in for the place on the page."""
        before = self._prose_by_order[bisect_left(self._entries, (shape.entries[0].node,))]
        yield (
            "before the content" if before < 200 else "after the start of the content",
            2 - 4 * ramp(before, 200, 2000),
        )

    def _opens(self, entry: Entry, cell: int) -> bool:
        attrs = self.document.attrs[entry.node]
        return "aria-haspopup" in attrs or "aria-expanded" in attrs or len(self.document.within(cell, "a", 3)) > 2

    def _leaves_site(self, href: str) -> bool:
        if not href.startswith(("http", "//")):
            return href.startswith(("tel:", "mailto:"))
        return self._site_name not in host_of(href)

    def _has_crumb_marks(self, shape: Shape) -> bool:
        texts, ends = self.document.texts, self.document.ends
        gaps = list(pairwise(shape.entries))
        marked = sum(
            any(text in _CRUMB_MARKS for text in texts[ends[one.node] : min(other.node, ends[one.node] + 4)])
            for one, other in gaps
        )
        return marked * 2 > len(gaps)

    def _around(self, node: int) -> list[int]:
        nodes: list[int] = []
        while node > 0 and len(nodes) < _FAR and self.document.tags[node] != "body":
            nodes.append(node)
            node = self.document.parents[node]
        return nodes

    def _hints_of(self, node: int) -> frozenset[str]:
        """A wrapper of most of the page has names such as "has-sticky-header", which describe none of its lists."""
        if node not in self._hints:
            document = self.document
            is_wrapper = document.tags[node] == "div" and document.ends[node] - node > 0.8 * len(document.tags)
            self._hints[node] = frozenset() if is_wrapper else hints_of(document, node)
        return self._hints[node]

    def _prose_above(self, top: int) -> int:
        bottoms, totals = self._prose_by_height
        return totals[bisect_left(bottoms, top)]

    @cached_property
    def _prose_by_height(self) -> tuple[list[int], list[int]]:
        prose = sorted((entry.box[1] + entry.box[3], _prose(entry)) for entry in self._entries)
        return [bottom for bottom, _ in prose], [0, *accumulate(length for _, length in prose)]

    @cached_property
    def _prose_by_order(self) -> list[int]:
        return [0, *accumulate(map(_prose, self._entries))]

    @cached_property
    def _site_name(self) -> str:
        return site_of(self.document.url).partition(".")[0]

    @cached_property
    def _right_to_left(self) -> bool:
        return any(
            self.document.attrs[node].get("dir", "").lower() == "rtl" for node in self.document.by_tag("html", "body")
        )


def _prose(entry: Entry) -> int:
    return len(entry.text) if len(entry.text) > 40 else 0
