"""From groups of siblings to the rows and columns that a visitor sees."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median_low

from webfunc.features.document import Document
from webfunc.features.menus.entries import Entry, enclosing
from webfunc.features.menus.groups import Group, Member
from webfunc.features.menus.vocabulary import hints_of, sort_of
from webfunc.result import Orientation
from webfunc.snapshot import Box

MIN_ITEMS = 2
_MAX_TEXT_LENGTH = 60  # characters; anything longer is a sentence
_ALIGNMENT = 4  # px by which edges may differ and still line up
_SAME_TYPE = 1  # px by which the heights of texts in one typeface differ
_MAX_ROWS = 3  # of one wrapped bar
_ROW_GAP = 2.5  # between the rows of a wrapped bar, in heights of its text
_COLUMN_GAP = 5  # between the items of a column, likewise
_LOOSE_GAP = 1.6  # times a row's own widest gap: what lies further off is no part of the row
_MAX_LOGO_GAP = 520  # px between the halves of a bar with a logo in its middle
_OFF_CENTRE = 90  # px by which such a logo may miss the page's middle
_MAX_ICON_WIDTH = 48  # px
_LOGO_SIZE = 1.35  # a text this many times as tall as the items is the site's name


@dataclass
class Shape:
    node: int
    members: list[Member]
    orientation: Orientation

    @cached_property
    def entries(self) -> list[Entry]:
        return [member.entry for member in self.members]

    @cached_property
    def box(self) -> Box:
        return enclosing([entry.box for entry in self.entries])

    @cached_property
    def type_size(self) -> int:
        """The height of a line of its text. Snapshots hold no fonts, and this stands in for their size."""
        return median_low([entry.box[3] for entry in self.entries])

    @cached_property
    def widest_gap(self) -> int:
        ordered = sorted(self.entries, key=lambda entry: entry.box[0])
        return max((after.box[0] - before.right for before, after in pairwise(ordered)), default=0)


def written_shapes(document: Document, groups: list[Group]) -> list[Shape]:
    """Without geometry, each group is taken for a bar, unless its names say that it is at the side."""
    shapes = []
    for group in groups:
        if len(group.members) >= MIN_ITEMS and sum(member.entry.live for member in group.members):
            members = _without_extras(document, _labels(group.members))
            if len(members) >= MIN_ITEMS:
                shapes.append(Shape(group.node, members, "horizontal"))
    return shapes


def shown_shapes(document: Document, groups: list[Group]) -> list[Shape]:
    rows: list[Shape] = []
    columns: list[Shape] = []
    for group in groups:
        lines = _lines(_labels(group.members))
        columns += _columns(document, group.node, lines)
        for run in _wrapped(lines):
            if members := _without_extras(document, run):
                rows.append(Shape(group.node, members, "horizontal"))
    shapes = [*_joined_rows(document, rows), *columns]
    return [shape for shape in shapes if len(shape.members) >= MIN_ITEMS]


def _labels(members: list[Member]) -> list[Member]:
    return [member for member in members if len(member.entry.text) <= _MAX_TEXT_LENGTH]


def _lines(members: list[Member]) -> list[list[Member]]:
    """The members that are side by side, from the top down."""
    lines: list[list[Member]] = []
    for member in sorted(members, key=lambda member: member.entry.middle):
        if lines and _level(lines[-1][0].entry, member.entry):
            lines[-1].append(member)
        else:
            lines.append([member])
    return lines


def _level(one: Entry, other: Entry) -> bool:
    return abs(one.middle - other.middle) < max(one.box[3], other.box[3]) / 2


def _wrapped(lines: list[list[Member]]) -> list[list[Member]]:
    """Each line, or the lines of a bar that runs over, in the markup's order: that is right-to-left order too."""
    runs: list[list[list[Member]]] = []
    for line in lines:
        if runs and _runs_over(runs[-1][-1], line):
            runs[-1].append(line)
        else:
            runs.append([line])
    # More rows than a bar has make a grid of content.
    return [
        sorted((member for line in run for member in line), key=lambda member: member.cell)
        for run in runs
        if len(run) <= _MAX_ROWS
    ]


def _runs_over(line: list[Member], following: list[Member]) -> bool:
    above, below = (min((member.entry.box for member in part), key=lambda box: box[3]) for part in (line, following))
    same_type = abs(above[3] - below[3]) <= _SAME_TYPE
    return len(line) > 2 and same_type and below[1] - above[1] - above[3] <= _ROW_GAP * above[3]


def _columns(document: Document, node: int, lines: list[list[Member]]) -> list[Shape]:
    runs: list[list[Member]] = []
    for line in lines:
        if len(line) > 1:
            continue
        if runs and _stacked(document, runs[-1][-1], line[0]):
            runs[-1].append(line[0])
        else:
            runs.append(line[:])
    return [Shape(node, _without_extras(document, run), "vertical") for run in runs if len(run) > MIN_ITEMS]


def _stacked(document: Document, upper: Member, lower: Member) -> bool:
    boxes = document.boxes or []
    above, below = (boxes[member.cell] or member.entry.box for member in (upper, lower))
    if below[1] - above[1] - above[3] > _COLUMN_GAP * min(upper.entry.box[3], lower.entry.box[3]):
        return False
    return _in_line(above, below) or _in_line(upper.entry.box, lower.entry.box)


def _in_line(one: Box, other: Box) -> bool:
    """By their left edges, their middles or their right edges."""
    return any(abs(one[0] - other[0] + (one[2] - other[2]) * share) <= _ALIGNMENT for share in (0, 0.5, 1))


def _without_extras(document: Document, members: list[Member]) -> list[Member]:
    """Leaves out what shares a menu's list without being an item: the logo, icons, and buttons at its end."""
    worded = [member for member in members if not member.entry.pictured]
    if len(worded) * 2 > len(members):
        members = [member for member in members if not _is_icon(member.entry)]
    if len(members) > MIN_ITEMS:
        size = median_low([member.entry.box[3] for member in members])
        members = [member for member in members if not _is_logo(document, member, size)]
    while len(members) > MIN_ITEMS + 1 and _is_button(document, members[-1]) and not _is_button(document, members[1]):
        members = members[:-1]
    return members


def _is_icon(entry: Entry) -> bool:
    return entry.pictured and (entry.box[2] <= _MAX_ICON_WIDTH or sort_of(entry.text) == "utilities")


def _is_logo(document: Document, member: Member, size: int) -> bool:
    entry = member.entry
    if not entry.pictured and entry.box[3] <= size * _LOGO_SIZE and document.tags[member.cell] == "li":
        return False
    return "logo" in hints_of(document, entry.node) | hints_of(document, member.cell) or (
        entry.pictured and "logo" in entry.text.lower()
    )


def _is_button(document: Document, member: Member) -> bool:
    """Styled as a call to action. A `button` element alone is as often the head of a drop-down."""
    if document.tags[member.entry.node] == "button" or not member.entry.live:
        return sort_of(member.entry.text) == "utilities"
    return "button" in hints_of(document, member.entry.node) | hints_of(document, member.cell)


def _joined_rows(document: Document, rows: list[Shape]) -> list[Shape]:
    """Joins the parts of one bar that the markup keeps apart."""
    levels: list[list[Shape]] = []
    for row in sorted(rows, key=lambda row: row.entries[0].middle):
        if levels and row.entries[0].middle - levels[-1][0].entries[0].middle <= _ALIGNMENT:
            levels[-1].append(row)
        else:
            levels.append([row])
    joined = []
    for level in levels:
        level.sort(key=lambda row: row.box[0])
        runs: list[list[Shape]] = []
        for row in level:
            run = next((run for run in runs[-2:] if _continues(document, run[-1], row)), None)
            if run:
                run.append(row)
            else:
                runs.append([row])
        joined += [run[0] if len(run) == 1 else _join(document, run) for run in runs]
    return joined


def _continues(document: Document, left: Shape, right: Shape) -> bool:
    if abs(left.type_size - right.type_size) > _SAME_TYPE:
        return False
    if any(_is_aside(document, part) for part in (left, right)):
        return False
    start, end = left.box[0] + left.box[2], right.box[0]
    if end - start <= _LOOSE_GAP * max(left.widest_gap, right.widest_gap):
        return True
    page_middle = (document.page.viewport or (0, 0))[0] / 2
    return (
        min(len(left.members), len(right.members)) >= MIN_ITEMS
        and abs(len(left.members) - len(right.members)) <= 2
        and end - start <= _MAX_LOGO_GAP
        and abs((start + end) / 2 - page_middle) <= _OFF_CENTRE
    )


def _is_aside(document: Document, row: Shape) -> bool:
    """Whether a row is mostly plain text, buttons or utilities: those sit beside a menu without being part of it."""
    asides = [
        not member.entry.live
        or sort_of(member.entry.text) == "utilities"
        or _is_button(document, member)
        or "logo" in hints_of(document, member.entry.node)
        for member in row.members
    ]
    return sum(asides) * 2 >= len(asides)


def _join(document: Document, parts: list[Shape]) -> Shape:
    members = sorted((member for part in parts for member in part.members), key=lambda member: member.cell)
    return Shape(max(parts, key=lambda part: len(part.members)).node, members, parts[0].orientation)
