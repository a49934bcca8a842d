import pytest

from webfunc.features.checks.needs_browser import needs_browser
from webfunc.features.evidence import PageEvidence
from webfunc.render.html import parse_page

PROSE = "<p>" + "We bake sourdough every morning, and serve it with soup until the pot is empty. " * 8 + "</p>"
LINKS = "".join(f'<a href="/{number}">Everything in aisle {number}</a>' for number in range(90))
SCRIPT = '<script src="/site.js"></script>'


def why_rendered(html, status=200):
    return needs_browser(PageEvidence(parse_page(html, "https://www.site.example/", status)))


def framed(middle, script=SCRIPT):
    """With all that a shell can serve to look like a whole page."""
    head = '<title>Rosa</title><meta name="description" content="Bread and soup in Ely, every day of the week">'
    return (
        f"{head}<body><header>{LINKS}</header><noscript>{PROSE}</noscript>{middle}<footer>{PROSE * 3}</footer>{script}"
    )


@pytest.mark.parametrize(
    "html",
    [
        framed('<div id="root"></div>' + PROSE * 4),
        framed('<div id="app"><p>Fetching the menu</p></div>'),
        framed('<div id="__next"><nav><a href="/">Home</a></nav></div>'),
        framed("<app-root></app-root>"),
        framed("<rosa-shop></rosa-shop>"),
        framed('<div id="bakery-ui"></div>'),
        framed("", '<script type="module" src="/assets/index.js"></script>'),
        framed("<main></main>" + PROSE * 4),
        framed(PROSE + "<p>Wird geladen …</p>"),
        framed(PROSE + "<h1>{{ shop.name }}</h1>"),
        f'<meta http-equiv="refresh" content="0; url=/en/">{PROSE}',
        "<p>One second.</p><script>location = '/en/'</script>",
        '<frameset><frame src="main.html"></frameset>',
        f'<p>{"Welcome to our site. " * 8}</p><iframe src="/main.html"></iframe>',
        "<title>Just a moment...</title>",
        "<h1>Rosa</h1>",
        PROSE.replace("ou", "\ufffd"),
    ],
    ids=range(17),
)
def test_a_shell_goes_to_the_browser(html):
    assert why_rendered(html)


@pytest.mark.parametrize(
    "html",
    [
        PROSE,
        PROSE + SCRIPT,
        framed(f'<div id="__next">{PROSE * 3}</div>'),
        framed(PROSE + '<iframe src="https://maps.example/"></iframe>'),
        framed(PROSE * 3 + "<pre>{{ a }} {{ b }} {{ c }}</pre>"),
        f'<meta http-equiv="refresh" content="300">{PROSE}',
        "<h1>Welcome to nginx!</h1>",
    ],
    ids=range(7),
)
def test_a_whole_page_does_not(html):
    assert why_rendered(html) is None


def test_of_error_pages_only_a_wall_does():
    assert why_rendered("<h1>No</h1>" + SCRIPT, 403)
    assert why_rendered("<h1>No</h1>" + SCRIPT, 404) is None
