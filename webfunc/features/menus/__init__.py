"""The main menu of a page."""

from dataclasses import dataclass, field

from webfunc.features.document import Document
from webfunc.features.lists import Item, tagged_lists
from webfunc.result import Orientation


@dataclass(frozen=True)
class Candidate:
    node: int
    items: list[Item]
    orientation: Orientation


@dataclass(frozen=True)
class Menus:
    main: Candidate | None = None
    side: Candidate | None = None
    candidates: list[Candidate] = field(default_factory=list)
    hidden_items: list[str] = field(default_factory=list)


def find_menus(document: Document) -> Menus:
    for found in sorted(tagged_lists(document), key=lambda found: found.node):
        if len(found.items) >= 4 and document.visible[found.node]:
            main = Candidate(found.node, found.items, "horizontal")
            return Menus(main, candidates=[main])
    return Menus()
