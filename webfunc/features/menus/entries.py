"""Everything on a page that could be a menu's item: links, buttons and loose texts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from webfunc.features.document import Document
from webfunc.snapshot import CLICKABLE, TEXT, Box

_CONTROLS = ("a", "area", "button", "summary")
_NOT_ITEMS = frozenset({"option", "optgroup", "select", "title"})
_MAX_ENTRIES = 2500  # several times the largest mega-menus; bounds the work on a huge page
_MAX_PIECES = 12  # texts of one control
_LOWEST = 2500  # px from the top; even a long side menu ends above this
_HAS_WORD = re.compile(r"[^\W_]").search
_NOWHERE: Box = (0, 0, 0, 0)


class Entry(NamedTuple):
    node: int
    text: str
    live: bool  # it can be clicked
    pictured: bool = False  # a picture stands for its text
    box: Box = _NOWHERE  # of its text or its picture, whatever padding lies around it

    @property
    def middle(self) -> float:
        return self.box[1] + self.box[3] / 2

    @property
    def right(self) -> int:
        return self.box[0] + self.box[2]


def written_entries(document: Document) -> list[Entry]:
    """The entries in the markup, shown or not."""
    entries = []
    for node in _controls_and_texts(document):
        if document.tags[node] == TEXT:
            entry = Entry(node, document.texts[node], False)
        elif text := document.text(node, _MAX_PIECES):
            entry = Entry(node, text, True)
        else:
            entry = Entry(node, document.label(node), True, True)
        if _HAS_WORD(entry.text):
            entries.append(entry)
            if len(entries) == _MAX_ENTRIES:
                break
    return entries


def shown_entries(document: Document) -> list[Entry]:
    """The entries that a visitor sees in the upper part of a rendered page."""
    entries = []
    for node in _controls_and_texts(document):
        entry = _shown(document, node)
        if entry and entry.box[1] < _LOWEST and _HAS_WORD(entry.text):
            entries.append(entry)
            if len(entries) == _MAX_ENTRIES:
                break
    return entries


def enclosing(boxes: list[Box]) -> Box:
    left, top = min(box[0] for box in boxes), min(box[1] for box in boxes)
    return left, top, max(box[0] + box[2] for box in boxes) - left, max(box[1] + box[3] for box in boxes) - top


def _controls_and_texts(document: Document) -> Iterator[int]:
    """Each innermost control, and each text outside those."""
    tags, ends = document.tags, document.ends
    controls = document.by_tag(*_CONTROLS)
    innermost = [
        node for node, following in zip(controls, [*controls[1:], len(tags)], strict=False) if following >= ends[node]
    ]
    inside_until = 0
    for node in sorted(innermost + document.by_tag(TEXT)):
        if node >= inside_until and tags[document.parents[node]] not in _NOT_ITEMS:
            inside_until = ends[node]
            yield node


def _shown(document: Document, node: int) -> Entry | None:
    boxes, flags, visible = document.boxes or [], document.flags or [], document.visible
    if document.tags[node] == TEXT:
        box = boxes[node]
        live = bool((flags[node] | flags[document.parents[node]]) & CLICKABLE)
        return Entry(node, document.texts[node], live, False, box) if box and visible[node] else None
    pieces = [piece for piece in document.within(node, TEXT, _MAX_PIECES) if visible[piece]]
    if any(_HAS_WORD(document.texts[piece]) for piece in pieces):
        text = " ".join([document.texts[piece] for piece in pieces])
        return Entry(node, text, True, False, enclosing([boxes[piece] or _NOWHERE for piece in pieces]))
    for shown in (*document.within(node, "img", 1), node):
        if visible[shown] and (box := boxes[shown]):
            return Entry(node, document.label(node), True, True, box)
    return None
