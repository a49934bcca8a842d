"""Whether the HTML as served is enough to judge a page, or a browser could change the answer."""

import re
from bisect import bisect_left
from itertools import accumulate

from webfunc.features.evidence import PageEvidence
from webfunc.features.page.document import Document
from webfunc.features.text.patterns import asks_for_scripts, is_loading_notice
from webfunc.snapshot import TEXT

# All in characters of content: text that is in no link, header, menu or footer.
_HARDLY_ANY = 100  # too little to judge, even with no script in sight: an `onload` may bring the rest
_THIN = 400  # a paragraph
_MODEST = 1500  # an app's static frame can hold this much, so a sign of missing content counts

_ABOUT_THE_CLIENT = (400, 403, 405, 406, 412, 415, 421, 426, 505)  # HTTP errors that a browser may not get
_MIN_GARBLED = 3  # undecodable characters; one or two are a slip of the page's own
_MIN_TEMPLATE_FIELDS = 3
_MAX_PIECES = 30  # texts of an element that are looked at; with more it is not empty
_FRAMING_TAGS = ("a", "header", "footer", "nav", "aside", "select", "button", "title")
_FRAMING_NAME = re.compile(r"(?:site-?|page-?|main-?)?(?:header|footer|nav|navbar|navigation|menu)|banner|contentinfo")
# Where frameworks and their starter kits mount an app.
_MOUNT_ID = re.compile(
    r"root|app|application|_+(?:next|nuxt|gatsby|layout)|svelte|sapper|q-app|spa|mount|outlet"
    r"|(?:react|vue|ng|svelte|ember|elm|preact|solid|spa)[-_]?(?:app|root|mount|container)?"
    r"|app[-_]?(?:root|mount|container|main)"
)
_MOUNT_TAGS = (
    "app-root",
    "app",
    "my-app",
    "ion-app",
    "router-outlet",
    "router-view",
    "ng-view",
    "ui-view",
    "flutter-view",
)
_CONTENT_ID = re.compile(r"main|content|page|view|main[-_]?content|page[-_]?content")
_BUNDLE = re.compile(
    r"(?:^|[/._-])(?:react|vue|angular|svelte|ember|preact|bundle|chunk|polyfills|runtime)[/._@-]"
    r"|/_(?:app|nuxt|next)/|(?:^|/)(?:app|main|index)[.-][\w-]{8,20}\.js"
)
_TEMPLATE_FIELD = re.compile(r"\{\{[^{}\n]{1,80}\}\}")
_REFRESH_TO = re.compile(r"\s*\d{1,2}(?:\.\d*)?\s*[;,]\s*\S")  # within a visitor's patience, to some address


def needs_browser(served: PageEvidence) -> str | None:
    """Why the served HTML is not enough, or None if it is."""
    page, document, wall = served.page, served.document, served.wall
    if page.status == 429 and not (wall and wall.code == "bot_wall"):
        return None  # asking again at once is what the server has just complained of
    if wall and wall.status == "blocked":
        return "a wall that a browser may be let through"
    if page.status >= 400:
        return "the server may object to the client" if page.status in _ABOUT_THE_CLIENT else None
    if _REFRESH_TO.match(document.meta.get("refresh") or page.headers.get("refresh", "")):
        return "the page redirects"
    if document.by_tag("frameset", "frame"):
        return "the content is in frames"
    if document.body_text.count("\ufffd") >= _MIN_GARBLED:
        return "the page does not declare its encoding"
    content = _Content(document)
    if _has_scripts(document) and (reason := _awaits_scripts(document, content)):
        return reason
    if content.within(0) < _THIN and document.by_tag("iframe") and len(document.body_text) < _MODEST:
        return "the content may be in a frame"
    says_enough = wall is not None and wall.status != "empty"
    return "the page is thin" if len(document.body_text) < _HARDLY_ANY and not says_enough else None


class _Content:
    """How much text there is outside links, headers, menus and footers, which an app may well serve ready-made."""

    def __init__(self, document: Document) -> None:
        framing = bytearray(len(document.tags))
        named = (node for node in document.by_tag("div", "ul", "section") if _is_named_as_framing(document.attrs[node]))
        for node in sorted([*document.by_tag(*_FRAMING_TAGS), *named]):
            if not framing[node]:
                framing[node : document.ends[node]] = b"\1" * (document.ends[node] - node)
        self._ends = document.ends
        self._nodes = [node for node in document.by_tag(TEXT) if not framing[node]]
        self._sums = [0, *accumulate(len(document.texts[node]) for node in self._nodes)]

    def within(self, node: int) -> int:
        return self._sums[bisect_left(self._nodes, self._ends[node])] - self._sums[bisect_left(self._nodes, node)]


def _has_scripts(document: Document) -> bool:
    return any("json" not in document.attrs[node].get("type", "") for node in document.by_tag("script"))


def _awaits_scripts(document: Document, content: _Content) -> str | None:
    containers = document.by_tag("div", "main", "section", "body", *_MOUNT_TAGS)
    if any(_is_mount(document, node) and content.within(node) < _THIN for node in containers):
        return "an app's mount point is unfilled"
    length = content.within(0)
    if length < _THIN and len(document.body_text) < _MODEST:
        return "the page is thin, and has scripts"
    fields = _TEMPLATE_FIELD.findall(document.body_text)
    if fields and (length < _MODEST or len(fields) >= _MIN_TEMPLATE_FIELDS) and not document.by_tag("pre", "code"):
        return "the page has unfilled templates"
    if any(len(document.text(node, _MAX_PIECES)) < _HARDLY_ANY for node in document.by_tag("main")[:1]):
        return "the main content is missing"
    if length >= _MODEST:
        return None
    shown = (line.text for line in document.lines if document.visible[line.first])
    if any(is_loading_notice(text) or asks_for_scripts(text) for text in shown):
        return "the page is still loading"
    return "a script fills the page" if _has_place_for_content(document, thin=length < _THIN) else None


def _is_mount(document: Document, node: int) -> bool:
    attrs = document.attrs[node]
    return (
        document.tags[node] in _MOUNT_TAGS
        or "ng-app" in attrs
        or ("id" in attrs and _MOUNT_ID.fullmatch(attrs["id"].lower()) is not None)
    )


def _has_place_for_content(document: Document, *, thin: bool) -> bool:
    """An empty element where an app could mount. With an app's bundle and thin content, the body itself will do."""
    scripts = [document.attrs[node] for node in document.by_tag("script")]
    bundled = any(attrs.get("type") == "module" or _BUNDLE.search(attrs.get("src", "")) for attrs in scripts)
    if bundled and thin:
        return True
    for node, tag in enumerate(document.tags):
        if (tag not in ("div", "section") and "-" not in tag) or document.within(node, TEXT, 1):
            continue
        name = document.attrs[node].get("id", "").lower()
        is_top = document.tags[document.parents[node]] in ("body", "main")
        is_named = "-" in tag or (name and document.ends[node] == node + 1)
        if _CONTENT_ID.fullmatch(name) or ((bundled or thin) and is_top and is_named):
            return True
    return False


def _is_named_as_framing(attrs: dict[str, str]) -> bool:
    return any(_FRAMING_NAME.fullmatch(attrs[key]) for key in ("id", "class", "role") if key in attrs)
