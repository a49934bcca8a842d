"""Other pages of a site that are worth reading."""

from urllib.parse import urljoin, urlsplit

from webfunc.features.document import Document
from webfunc.snapshot import Role


def supporting_links(document: Document) -> list[tuple[Role, str]]:
    home = urljoin(document.url, "/")
    roles: tuple[Role, ...] = ("locations", "contact")
    found = [(role, document.absolute(link.href)) for role in roles for link in document.links if role in link.href]
    found.append(("home", home))
    return [(role, url) for role, url in dict.fromkeys(found) if url.startswith(home) and url != document.url]


def parent_urls(url: str) -> list[str]:
    steps = urlsplit(url).path.rstrip("/").split("/")
    return [urljoin(url, "/".join(steps[:depth]) + "/") for depth in range(len(steps) - 1, 0, -1)]


def sibling_links(parent_document: Document, url: str) -> list[str]:
    links = dict.fromkeys(parent_document.absolute(link.href) for link in parent_document.links)
    return [link for link in links if link.startswith(parent_document.url) and link not in (url, parent_document.url)]
