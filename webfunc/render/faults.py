"""Why a page could not be had, in the same words with and without a browser."""

from collections.abc import Mapping

from webfunc.result import Status
from webfunc.snapshot import Failure

_KINDS: dict[str, tuple[Status, str]] = {
    "no_such_domain": ("unreachable", "the domain does not exist"),
    "dns_failure": ("unreachable", "the domain's name servers gave no answer"),
    "connection_refused": ("unreachable", "the server refused the connection"),
    "connection_reset": ("unreachable", "the server dropped the connection"),
    "connection_timeout": ("unreachable", "the server did not accept the connection in time"),
    "no_route": ("unreachable", "there is no route to the server"),
    "proxy_error": ("unreachable", "the proxy could not reach the server"),
    "tls_error": ("unreachable", "no secure connection could be made"),
    "unsafe_port": ("unreachable", "browsers do not use this port"),
    "network_error": ("unreachable", "the request failed"),
    "not_in_archive": ("unreachable", "the archive has no such URL"),
    "bad_response": ("http_error", "the server's answer is not valid HTTP"),
    "too_many_redirects": ("http_error", "the redirects never end"),
    "private_address": ("refused", "it is a private address, which needs --allow-private"),
    "unsafe_redirect": ("refused", "it redirects to something other than a web page"),
    "robots_txt": ("refused", "the site's robots.txt disallows it"),
    "no_content": ("empty", "the server answered with no content"),
    "not_html": ("not_html", "it is a file, not a web page"),
    "timeout": ("timeout", "the page did not load in time"),
    "page_crashed": ("crashed", "the page crashed its tab or took too much memory"),
    "browser_crashed": ("crashed", "the browser went down during the visit"),
}
_HTML_TYPES = ("text/html", "application/xhtml+xml", "")


class VisitFault(Exception):
    def __init__(self, code: str, url: str | None = None, detail: str = "") -> None:
        status, message = _KINDS[code]
        super().__init__(f"{message} ({detail})" if detail else message)
        self.code = code
        self.failure = Failure(status, code, str(self), url)

    def at(self, url: str) -> "VisitFault":
        fault = VisitFault(self.code)
        fault.failure = Failure(self.failure.status, self.code, self.failure.message, url)
        return fault


def require_page(url: str, status: int, headers: Mapping[str, str]) -> None:
    """Raises unless a response is worth reading. An error's body is read whatever its type: it may be a wall."""
    media_type = headers.get("content-type", "").partition(";")[0].partition(",")[0].strip().lower()
    if status in (204, 205):
        raise VisitFault("no_content", url)
    if status < 300 and media_type not in _HTML_TYPES:
        raise VisitFault("not_html", url, media_type[:60])
    if status < 300 and headers.get("content-disposition", "").lower().startswith("attachment"):
        raise VisitFault("not_html", url, "a download")
