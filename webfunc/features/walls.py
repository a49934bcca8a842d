"""Pages that stand in for the site."""

from webfunc.features.document import Document
from webfunc.snapshot import Failure


def find_wall(document: Document, requested_url: str) -> Failure | None:
    if document.page.headers.get("cf-mitigated") == "challenge":
        return Failure("blocked", "bot_wall", "a bot check stood in for the page", document.url)
    return None
