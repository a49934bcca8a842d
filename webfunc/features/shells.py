"""Whether the HTML as served is enough to judge a page."""

from webfunc.features.document import Document


def needs_browser(document: Document) -> str | None:
    return "the page is thin" if len(document.body_text) < 500 else None
