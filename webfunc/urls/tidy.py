"""From what a user typed to the URL that is asked for."""

import ipaddress
import re
from urllib.parse import quote, unquote, urlsplit, urlunsplit

import idna

from webfunc.urls.parts import split_url

MAX_URL_LENGTH = 8192  # what common servers accept
_MAX_PORT = 65535
_DEFAULT_PORTS = {"http": 80, "https": 443}
_SCHEME = re.compile(r"(https?)(?::/{1,3}|//|:\\\\)", re.IGNORECASE)  # with the usual slips
_WRAPPING = " \t\r\n\xa0\u200b\u200e\u200f\ufeff\"'<>"
_TRACKING_NAME = r"utm_\w+|gclid|gbraid|wbraid|fbclid|msclkid|mc_[ce]id|igshid|y_source|srsltid|_ga"
_TRACKING = re.compile(rf"(?:{_TRACKING_NAME})(?:=|$)", re.IGNORECASE)
_LABEL = re.compile(r"[a-z0-9_](?:[a-z0-9_-]{0,62})")
_TOP_LEVEL = re.compile(r"[a-z]{2,}|xn--[a-z0-9-]+")
_DOTTED_QUAD = re.compile(r"\d{1,3}(?:\.\d{1,3}){3}")
_URL_PUNCTUATION = "!$%&'()*+,/:;=?@[]~|^"
# Most of a long list is tidy already, and this sees so in a tenth of the time that taking a URL apart does.
_TIDY = re.compile(
    rf"https?://(?:{_LABEL.pattern}\.){{1,3}}[a-z]{{2,24}}/[\w./%~+,:=&-]*(?:\?[\w./%~+,:=&-]+)?", re.ASCII
)
_HAS_TRACKING = re.compile(rf"[?&](?:{_TRACKING_NAME})", re.IGNORECASE)


def has_scheme(text: str) -> bool:
    return _SCHEME.match(text.strip(_WRAPPING)) is not None


def tidy(text: str) -> str | None:
    """The http(s) URL that a cell means, or None. A bare domain gets https, and tracking parameters go."""
    text = text.strip(_WRAPPING)
    if len(text) <= MAX_URL_LENGTH and _TIDY.fullmatch(text) and not _HAS_TRACKING.search(text):
        return text
    if not text or len(text) > MAX_URL_LENGTH or not text.isprintable():
        return None
    scheme = "https"
    rest = text.removeprefix("//")
    while named := _SCHEME.match(rest):  # forms that add a scheme of their own leave two
        scheme, rest = named[1].lower(), rest[named.end() :]
    parts = split_url(f"{scheme}://{rest}".replace("\\", "/"))
    try:
        host, port = _ascii_host(parts.host), int(parts.port or _DEFAULT_PORTS[scheme])
    except ValueError:
        return None
    explicit = has_scheme(text)
    if not _is_host(host, explicit or host == "localhost") or (parts.user and not explicit):
        return None
    if port > _MAX_PORT or parts.path[:1] not in ("", "/"):  # what follows the colon is no port
        return None
    netloc = host if port == _DEFAULT_PORTS[scheme] else f"{host}:{port}"
    query = "&".join(pair for pair in parts.query.split("&") if not _TRACKING.match(pair))
    path, query, route = (quote(part, safe=_URL_PUNCTUATION) for part in (parts.path or "/", query, parts.route[1:]))
    return urlunsplit((scheme, netloc, path, query, route))


def spellings(text: str) -> list[str]:
    """The URLs to try, in order. A bare domain leaves the scheme open, and people drop its "www."."""
    url = tidy(text)
    if url is None or has_scheme(text):
        return [url] if url else []
    host, rest = host_of(url), url.removeprefix("https://")
    takes_www = not host.startswith("www.") and _TOP_LEVEL.fullmatch(host.rpartition(".")[2]) and "." in host
    return [f"{scheme}://{www}{rest}" for www in (("", "www.") if takes_www else ("",)) for scheme in ("https", "http")]


def host_of(url: str) -> str:
    """The lower-case host of an absolute URL, and nothing for any other text."""
    parts = split_url(f"https:{url}" if url.startswith("//") else url)
    return parts.host.lower().strip("[]") if parts.scheme else ""


def endpoint_of(url: str) -> tuple[str, int]:
    """The host and port that a client would connect to. The guard checks these, so a malformed URL is a ValueError."""
    parts = urlsplit(url)
    return parts.hostname or "", parts.port or _DEFAULT_PORTS.get(parts.scheme, 80)


def _ascii_host(host: str) -> str:
    """The host as it is sent, or a ValueError."""
    if host.startswith("[") and host.endswith("]"):
        ipaddress.IPv6Address(host[1:-1])
        return host.lower()
    host = unquote(host).lower().rstrip(".")
    return host if host.isascii() and "[" not in host else idna.encode(host, uts46=True).decode()


def _is_host(host: str, surely_meant: bool) -> bool:
    """Without a scheme, "none" and "3.5" are words and numbers, not hosts."""
    if host.startswith("[") or _DOTTED_QUAD.fullmatch(host):
        return True
    labels = host.split(".")
    if len(host) > 253 or not all(_LABEL.fullmatch(label) for label in labels):
        return False
    return surely_meant or (len(labels) > 1 and _TOP_LEVEL.fullmatch(labels[-1]) is not None)
