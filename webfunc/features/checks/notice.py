"""What the rules for walls ask about a page: how little it has, and what its headlines say."""

import re
from functools import cached_property
from itertools import islice

from webfunc.features.facts.contacts.page import PageContacts
from webfunc.features.page.document import Document, Line
from webfunc.features.text.folding import fold
from webfunc.features.text.patterns import bare, page_cue, title_parts
from webfunc.urls.parts import is_home, parse_url
from webfunc.urls.sites import locate, site_of

SHORT_LINKS = 12  # to the same site; more is a site's own menu
NOTICE_LINKS = 4  # home, help and the like
BARE_LINKS = 2
_SHORT_TEXT = 1600  # characters: the wordiest firewall notices, and a quarter of a usual page
_LONG_NOTICE_TEXT = 6400  # a server's default page with its manual, or a notice in several languages
_BARE_TEXT = 700  # a few sentences
_CAPTCHA_TEXT = 150  # one instruction and a button
_WRAPPER_TEXT = 150  # characters around a frame that is the page itself, as under a forwarded domain
_PROSE_LINE = 100  # characters; shorter lines are menus and labels
_TEMPLATE_PROSE = 2000  # an apology and a footer's small print; an article about errors has more
_SENTENCE_LINE = 35  # characters
_FEW_SENTENCES = 900  # characters
_MIN_LINE, _MAX_LINE = 9, 300  # characters of a line that may be a wall's message
_SENTENCE_WORDS = 5
_MAX_HEADLINE = 160
_FIELDS_OF_A_FORM = 2  # a captcha has one field, and a contact form more
_TYPED_INPUTS = ("text", "email", "tel", "")
_DOMAIN = re.compile(r"(?:[\w-]+\.)+[a-z]{2,12}")
_SENTENCE_END = re.compile(r"\n|[.!?] ")


class Notice:
    """A page, seen as the notice that it may be. Each fact is worked out once, when a rule first asks for it."""

    def __init__(self, document: Document, requested_url: str) -> None:
        self.document = document
        left = bool(requested_url) and site_of(requested_url) != site_of(document.url)
        self.elsewhere = locate(document.url).host if left else None
        self.has_little_text = len(document.body_text) <= _SHORT_TEXT
        self.is_short = self.has_little_text and self.own_links <= SHORT_LINKS
        self.is_bare = len(document.body_text) <= _BARE_TEXT and self.own_links <= BARE_LINKS

    @cached_property
    def own_links(self) -> int:
        """How many pages of its site it links to, beside the small print. Counted only as far as any rule asks."""
        document = self.document
        site, small_print = site_of(document.url), page_cue("small_print_links")
        hrefs = {link.href for link in document.links if not link.href.startswith(("#", "mailto:", "tel:", "javas"))}
        own = (href for href in hrefs if "//" not in href or site_of(document.absolute(href)) == site)
        return len(list(islice((href for href in own if not small_print.search(href.lower())), SHORT_LINKS + 1)))

    @cached_property
    def text(self) -> str:
        return fold("\n".join([line.text for line in self._lines]))

    @cached_property
    def title(self) -> str:
        return fold(self.document.title[:_MAX_HEADLINE])

    @cached_property
    def sentences(self) -> list[str]:
        """Those that may say something about the site's owner."""
        long_enough = (text for text in _SENTENCE_END.split(self.text) if len(text.split()) >= _SENTENCE_WORDS)
        return [text for text in long_enough if not page_cue("small_print").search(text)]

    @cached_property
    def described_text(self) -> str:
        """A parked page's body is often left to a script."""
        return f"{self.text}\n{self.title}\n{fold(self.document.meta.get('description', '')[:_BARE_TEXT])}"

    @cached_property
    def shown_sentences(self) -> int:
        """In characters."""
        return sum(len(line.text) for line in self._lines if len(line.text) >= _SENTENCE_LINE and self._is_shown(line))

    @cached_property
    def troubled_lines(self) -> str:
        """The visible lines that may tell of trouble, on a page that is mostly menus. "" for any other page."""
        if not self.is_mostly_menus or self.shown_sentences > _TEMPLATE_PROSE:
            return ""
        lines = (line for line in self._lines if _MIN_LINE <= len(line.text) <= _MAX_LINE)
        shown = fold("\n".join([line.text for line in lines if self._is_shown(line)])[:_LONG_NOTICE_TEXT])
        return "\n".join(filter(page_cue("trouble").search, shown.split("\n")))

    @cached_property
    def is_one_notice(self) -> bool:
        """Whether it has so few sentences that any of its headings speaks for the page."""
        return self.is_mostly_menus and self.shown_sentences <= _FEW_SENTENCES

    @cached_property
    def home_title_parts(self) -> list[str]:
        """On a home page, the title speaks for the whole site."""
        return [bare(part) for part in title_parts(self.title)] if is_home(parse_url(self.document.url)) else []

    @cached_property
    def headlines(self) -> list[str]:
        """The title, the top headings and their parts, with and without an apology before them."""
        document = self.document
        headings = self._headings("h1")[:3] or (self._headings("h2")[:1] if self.is_short else [])
        shown = [document.text(node, 8) for node in headings if document.visible[node]]
        texts = [text[:_MAX_HEADLINE] for text in (document.title, *shown)]
        parts = [part for text in texts for part in (text, *title_parts(text))]
        # On a real page, a colon goes on to say what about it: "Page not found: five causes".
        parts += [piece for part in parts for piece in part.split(": ")] if self.is_bare else []
        parts = list(dict.fromkeys(map(bare, parts)))
        return [*parts, *filter(None, map(_without_preamble, parts))]

    @cached_property
    def subheadlines(self) -> list[str]:
        """A template's top heading is often its logo, and the message comes second."""
        document = self.document
        shown = [node for node in self._headings("h2")[:2] if document.visible[node]]
        texts = [bare(document.text(node, 8)[:_MAX_HEADLINE]) for node in shown]
        return [*texts, *filter(None, map(_without_preamble, texts))]

    @cached_property
    def is_headed_by_domain(self) -> bool:
        """By any: a holding page may serve several, or be reached by a redirect."""
        return any(map(_DOMAIN.fullmatch, self.headlines))

    @cached_property
    def is_long_notice(self) -> bool:
        return len(self.document.body_text) <= _LONG_NOTICE_TEXT and self.own_links <= BARE_LINKS

    @cached_property
    def is_mostly_menus(self) -> bool:
        document = self.document
        prose = sum(len(line.text) for line in document.lines if len(line.text) > _PROSE_LINE)
        return self.is_long_notice or (prose <= _TEMPLATE_PROSE and not document.by_tag("pre", "code"))

    @cached_property
    def sources(self) -> str:
        document = self.document
        attrs = [document.attrs[node] for node in document.by_tag("script", "iframe", "frame", "form")]
        addresses = [document.url, document.meta.get("refresh"), *(a.get("src") or a.get("action") for a in attrs)]
        return " ".join(filter(None, addresses)).lower()

    @cached_property
    def contacts(self) -> PageContacts:
        return PageContacts(self.document)

    @cached_property
    def input_types(self) -> list[str]:
        document = self.document
        shown = (node for node in document.by_tag("input") if document.visible[node])
        return [document.attrs[node].get("type", "").lower() for node in shown]

    @cached_property
    def is_only_a_captcha(self) -> bool:
        if not self.is_bare or len(self.text) > _CAPTCHA_TEXT or set(self.input_types) & set(_TYPED_INPUTS):
            return False
        return bool(self.document.by_attribute("data-sitekey"))

    @cached_property
    def has_form(self) -> bool:
        boxes = sum(self.document.visible[node] for node in self.document.by_tag("textarea"))
        return boxes + sum(kind in _TYPED_INPUTS for kind in self.input_types) >= _FIELDS_OF_A_FORM

    @cached_property
    def _embedded(self) -> set[int]:
        """The nodes in the frames of a page that has words of its own. A broken map says nothing of the page."""
        document = self.document
        inside = {node for frame in document.by_tag("iframe") for node in range(frame + 1, document.ends[frame])}
        around = sum(len(line.text) for line in document.lines if line.first not in inside) if inside else 0
        return inside if around > _WRAPPER_TEXT else set()

    @cached_property
    def _lines(self) -> list[Line]:
        lines, embedded = self.document.lines, self._embedded
        return [line for line in lines if line.first not in embedded] if embedded else lines

    def _headings(self, tag: str) -> list[int]:
        document, embedded = self.document, self._embedded
        outside = [node for node in document.by_tag(tag) if node not in embedded]
        return [node for node in outside if not document.within(node, "iframe", 1)] if embedded else outside

    def _is_shown(self, line: Line) -> bool:
        """A link's text is about another page."""
        document = self.document
        return bool(document.visible[line.first]) and document.tags[document.parents[line.first]] != "a"


def _without_preamble(headline: str) -> str:
    rest = headline
    while preamble := page_cue("preambles").match(rest):
        rest = bare(rest[preamble.end() :])
    return rest if rest != headline else ""
