"""Every limit of a visit, with its reason."""

VIEWPORT = (1366, 768)  # the commonest laptop screen, wide enough for desktop menus

MAX_NODES = 100_000  # elements and texts of one page; real pages have about 2,000
MAX_TEXT = 2_000_000  # characters of text, attributes and JSON-LD kept from one page
MAX_ATTRIBUTE = 500  # longer values are data URLs and framework state
MAX_BODY_BYTES = 10 * 2**20  # of one response, unpacked

KEPT_ATTRIBUTES = frozenset(
    {
        "id", "class", "href", "src", "alt", "title", "role", "hidden", "style", "lang", "dir", "rel", "hreflang",
        "name", "property", "content", "http-equiv", "itemprop", "itemtype", "itemscope", "typeof",
        "type", "value", "placeholder", "action", "label", "target", "onclick",
        "aria-label", "aria-hidden", "aria-current", "aria-haspopup", "aria-expanded", "aria-modal", "aria-busy",
        "data-src", "data-lat", "data-latitude", "data-sitekey", "ng-app", "ng-version", "v-cloak",
    }
)  # fmt: skip
# Elements whose content no visitor reads.
OPAQUE_TAGS = frozenset({"script", "style", "noscript", "noframes", "template", "svg", "math", "canvas", "textarea"})
KEPT_HEADERS = ("content-type", "content-language", "server", "x-powered-by", "cf-mitigated", "retry-after", "refresh")
