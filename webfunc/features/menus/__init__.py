"""The main menu of a page.

entries   every link, button and loose text
groups    those that the markup makes siblings
shapes    the rows and columns that they form on the page
cues      what speaks for and against each; the highest score wins, if it is high enough
"""

from dataclasses import dataclass, field

from webfunc.features.document import Document
from webfunc.features.lists import Item
from webfunc.features.menus.cues import Cue, Judge
from webfunc.features.menus.entries import shown_entries, written_entries
from webfunc.features.menus.groups import sibling_groups
from webfunc.features.menus.shapes import Shape, shown_shapes, written_shapes
from webfunc.result import Orientation
from webfunc.snapshot import Box

MIN_SCORE = 2.0


@dataclass(frozen=True)
class Candidate:
    node: int
    items: list[Item]
    orientation: Orientation
    box: Box | None  # around its items' texts
    score: float
    reasons: list[Cue]


@dataclass(frozen=True)
class Menus:
    main: Candidate | None = None
    side: Candidate | None = None  # a column beside the content, other than the main menu
    candidates: list[Candidate] = field(default_factory=list)  # best first
    hidden_items: list[str] = field(default_factory=list)  # of a menu that is not shown, such as a hamburger's


def find_menus(document: Document) -> Menus:
    written = _ranked(document, laid_out=False)
    candidates = written if document.boxes is None else _ranked(document, laid_out=True)
    menus = [candidate for candidate in candidates if candidate.score >= MIN_SCORE]
    main = menus[0] if menus else None
    side = next((menu for menu in menus[1:] if menu.orientation == "vertical"), None)
    hidden = []
    if document.boxes is not None and written and written[0].score >= MIN_SCORE:
        shown = {item.text for item in main.items} if main else set()
        hidden = [item.text for item in written[0].items if not document.visible[item.node] and item.text not in shown]
    return Menus(main, side, candidates, hidden)


def _ranked(document: Document, *, laid_out: bool) -> list[Candidate]:
    entries = shown_entries(document) if laid_out else written_entries(document)
    shapes = (shown_shapes if laid_out else written_shapes)(document, sibling_groups(document, entries))
    judge = Judge(document, entries, laid_out=laid_out)
    return sorted((_candidate(shape, judge) for shape in shapes), key=lambda found: (-found.score, found.node))


def _candidate(shape: Shape, judge: Judge) -> Candidate:
    cues = judge.cues(shape)
    items = [Item(entry.text, entry.node) for entry in shape.entries]
    box = shape.box if judge.laid_out else None
    return Candidate(shape.node, items, shape.orientation, box, sum(weight for _, weight in cues), cues)
