import pytest

from tests.support import Server
from tests.visits import answer, page, visit_paths
from webfunc.error_codes import may_pass
from webfunc.features.checks.walls import find_wall
from webfunc.features.page.document import Document
from webfunc.render.html import parse_page

HOME = "https://www.site.example/"
MENU = (
    "<nav>" + "".join(f'<a href="/{name}">{name}</a>' for name in ("menu", "about", "news", "jobs", "visit")) + "</nav>"
)
BIG_MENU = "".join(f'<li><a href="/aisle/{number}">Everything in aisle {number}</a>' for number in range(90))
PROSE = "<p>" + "We bake sourdough every morning, and serve it with soup until the pot is empty. " * 3 + "</p>"
FIRST_POST = (
    "<h2>Hello world!</h2><p>Welcome to WordPress. This is your first post. Edit or delete it, then start writing!</p>"
)
LOGIN = '<title>Log in</title><form><input name="user"><input type="password"><button>Log in</button></form>'


def wall(html, status=200, url=HOME, asked=None, headers=None):
    found = find_wall(Document(parse_page(html, url, status, headers)), asked or url)
    return found and (found.status, found.code)


@pytest.mark.parametrize(
    ("html", "status", "code"),
    [
        ("<title>Just a moment...</title>", "blocked", "bot_wall"),
        ("<p>Bitte bestätigen Sie, dass Sie kein Roboter sind.</p>", "blocked", "bot_wall"),
        ('<script src="https://ct.captcha-delivery.com/c.js"></script>', "blocked", "bot_wall"),
        (
            '<form><div data-sitekey="k"></div><button>Go on</button></form>',
            "blocked",
            "bot_wall",
        ),
        ("<h1>Accès refusé</h1>", "blocked", "access_denied"),
        ("<p>The requested URL was rejected. Your support ID is 1.</p>", "blocked", "access_denied"),
        (LOGIN, "blocked", "login_wall"),
        ("<h1>site.example is for sale!</h1>" + BIG_MENU, "parked", "for_sale"),
        ("<p>Deze domeinnaam is te koop.</p>", "parked", "for_sale"),
        ("<p>Домен продаётся</p>", "parked", "for_sale"),
        ("<title>Account Suspended</title>", "parked", "suspended"),
        (
            "<title>Apache2 Ubuntu Default Page: It works</title>" + PROSE * 12 + "<pre>/etc</pre>",
            "parked",
            "default_page",
        ),
        ("<title>Hostinger</title><img src=logo.png>", "parked", "default_page"),
        ("<title>Rosa's: access denied by policy</title><p>Ask the owner.</p>", "blocked", "access_denied"),
        ("<h1>Access denied</h1>" + PROSE * 10, "blocked", "access_denied"),
        ("<h1>It works!</h1>", "parked", "default_page"),
        ("<title>Rosa's | Coming Soon</title><p>Leave your e-mail.</p>", "parked", "coming_soon"),
        ("<p>Nuestro sitio web está en construcción.</p>", "parked", "coming_soon"),
        ("<p>We are down for scheduled maintenance.</p>", "parked", "maintenance"),
        ("<p>This website has moved.</p>", "parked", "moved_or_closed"),
        ("<title>Page not found – Rosa's</title>" + BIG_MENU, "not_found", "soft_404"),
        (BIG_MENU + "<h1>Oops! That page can’t be found.</h1>", "not_found", "soft_404"),
        (MENU + "<h1>404: Seite nicht gefunden</h1>", "not_found", "soft_404"),
        (MENU + "<p>Sorry, the page you are looking for does not exist.</p>", "not_found", "soft_404"),
        ("<h1>お探しのページは見つかりませんでした</h1>", "not_found", "soft_404"),
        ("<h1>Error establishing a database connection</h1>", "not_found", "error_page"),
        ("<title>Index of /</title>" + BIG_MENU, "parked", "default_page"),
        ("<h1>other.example</h1><h2>Related searches</h2>" + MENU * 2, "parked", "for_sale"),
        ("<h1>www.site.example</h1><p>Yours for $2,400, or lease to own.</p>" + MENU, "parked", "for_sale"),
        ("<p>Reserved for a Northnet customer</p>", "parked", "for_sale"),
        ("<p>Your hosting works. Log in to the control panel, or use FTP.</p>", "parked", "default_page"),
        (MENU + "<h1>This site is not available in your region</h1>" + BIG_MENU, "blocked", "access_denied"),
        ("<p>Diese Website ist in Ihrem Land nicht verfügbar.</p>", "blocked", "access_denied"),
        ("<p>Our firewall stopped you. Turn off your VPN, or tell the site owner.</p>", "blocked", "access_denied"),
        (BIG_MENU + "<p>Sorry, the page you are looking for does not exist.</p>", "not_found", "soft_404"),
        ("<h1>Rosa's</h1><p>Please check back soon.</p>", "parked", "coming_soon"),
        (
            "<h1>Rosa's</h1><h2>Oops! Page not found</h2><p>We looked everywhere for it, but in vain.</p>" + BIG_MENU,
            "not_found",
            "soft_404",
        ),
        ("<title>Rosa's - Error 404 - Page not found</title>" + BIG_MENU + PROSE * 12, "not_found", "soft_404"),
        (BIG_MENU + PROSE * 5 + "<p>Sorry, you've reached a page that doesn't exist.</p>", "not_found", "soft_404"),
        ("<title>Rosa's | Under construction</title>" + BIG_MENU, "parked", "coming_soon"),
        ('<meta name="description" content="This domain may be for sale, so make us an offer.">', "parked", "for_sale"),
        ("<p>This application is currently offline.</p>", "not_found", "error_page"),
        (FIRST_POST, "parked", "default_page"),
        ("", "empty", "empty_page"),
        ('<title>My fine app</title><img src="spinner.gif"><div id="root">Loading…</div>', "empty", "empty_page"),
    ],
)
def test_a_stand_in_is_named(html, status, code):
    assert wall(html) == (status, code)


@pytest.mark.parametrize(
    "html",
    [
        "<h1>Hello world</h1>",
        "<h1>Rosa's</h1><p>9 Mill Road, Ely CB7 4AA</p><p>Check back soon for our winter menu.</p>",
        "<h1>Rosa's</h1><p>We bake bread for the Saturday market. Come back soon!</p>",
        "<h1>Rosa's</h1><p>Check back soon.</p><p>Phone: +44 117 496 0456</p>",
        "<h1>Rosa's</h1><p>We bake bread for the Saturday market.</p>" + FIRST_POST,
        "<h1>Rosa's IT</h1><p>Hosting, DNS and web server care. Phone: +44 117 496 0456</p>",
        "<title>site.example</title><p>We bake bread for the Saturday market.</p>",
        "<h1>Rosa's</h1><p>We have ceased trading.</p>",
        BIG_MENU + "<p>If the page you are looking for cannot be found, try our search.</p>",
        "<h1>Rosa's</h1><p>Blocked drains cleared</p>",
        "<title>Index of recipes</title>" + BIG_MENU,
        "<title>Suspended ceilings by Rosa</title><p>We fit them.</p>",
        "<title>Rosa's bakery in Ely</title>",
        '<img src="poster.jpg">',
        '<frameset><frame src="main.html"></frameset>',
        '<h1>Write to us</h1><form><input><input type="email">Confirm you are human<p data-sitekey="k"></form>',
        MENU + "<h1>Coming soon</h1><p>Next week's films.</p>",
        "<h1>Rosa's</h1><p>Bread and soup. Our new terrace is coming soon.</p>",
        MENU + "<h1>Rosa's</h1>" + PROSE + '<form>Members <input><input type="password"></form>',
        MENU + "<h1>Page not found: five causes</h1>" + PROSE,
        MENU + "<h1>How firewalls work</h1><p>They say that you have been blocked.</p>" + PROSE,
        "<h1>A glossary</h1><p>“This domain is for sale” is what a squatter writes.</p>" + PROSE * 2,
        "<title>404 Not Found - HTTP guide</title>" + BIG_MENU + PROSE * 3 + "<pre>GET /</pre>",
        "<title>Boiler repair | Maintenance</title><p>We service boilers.</p>",
        "<h1>Houses for sale</h1><p>This house is for sale.</p>",
    ],
)
def test_a_real_page_with_a_walls_words_is_none(html):
    assert wall(html) is None


def test_a_login_page_is_a_wall_unless_it_was_asked_for():
    assert wall(LOGIN, url=HOME + "users/sign_in") is None
    assert wall(LOGIN, url="https://sso.other.example/auth", asked=HOME + "login") is None
    assert wall(BIG_MENU + LOGIN, url=HOME + "login?next=/a", asked=HOME + "a") == ("blocked", "login_wall")


def test_content_speaks_whatever_the_code():
    assert wall("<title>Just a moment...</title>", 503) == ("blocked", "bot_wall")
    assert wall("<p>This domain is for sale.</p>", 404) == ("parked", "for_sale")
    assert wall(PROSE, 200, headers={"cf-mitigated": "challenge"}) == ("blocked", "bot_wall")
    assert wall("<p>No.</p>", 403) == ("blocked", "http_403")


@pytest.mark.parametrize(
    ("html", "status"), [("<h1>Not found</h1>", 404), ("", 500), ("<h1>Down for maintenance</h1>", 503)]
)
def test_plain_error_codes_are_left_to_the_caller(html, status):
    assert wall(html, status) is None


def test_a_domain_market_is_a_wall_only_for_other_domains():
    market = "https://www.hugedomains.com/domain_profile.cfm"
    assert wall(PROSE * 9, url=market, asked=HOME) == ("parked", "for_sale")
    assert wall(PROSE * 9, url=market) is None


@pytest.mark.parametrize("status", [200, 522])
@pytest.mark.parametrize(
    "html",
    [
        "<title>site.example | 521: Web server is down</title><p>Please try again in a few minutes. Ray ID: 7dc</p>",
        "<h1>Under construction</h1><p>Check back soon.</p><p>Error reference number: 522</p>",
        "<h1>504 ERROR</h1><h2>The request could not be satisfied.</h2>",
        "<h1>Error 503 Backend fetch failed</h1><h3>Guru Meditation:</h3>",
        "<h2>Our services aren't available right now</h2><p>Please check back soon.</p>",
    ],
)
def test_a_cdn_speaking_for_its_origin_is_a_fault_that_may_pass(html, status):
    assert wall(html, status) == ("http_error", "origin_down")
    assert may_pass("http_error", "origin_down")


def test_a_server_fault_is_not_parked_or_blocked_for_a_hint():
    assert wall("<p>If you are the site owner, contact your host. Ray ID: 7dc</p>", 500) is None
    assert wall("<title>Site temporarily unavailable</title>", 503) is None


@pytest.mark.parametrize(
    ("html", "status", "headers"),
    [
        ("", 202, None),
        ("", 405, {"x-amzn-waf-action": "captcha"}),
        ('<meta http-equiv="refresh" content="0;/.well-known/sgcaptcha/?r=%2F">', 200, None),
        ('<script src="https://a1.token.awswaf.com/a1/challenge.js"></script>', 200, None),
    ],
)
def test_a_challenge_with_nothing_to_read_is_blocked(html, status, headers):
    assert wall(html, status, headers=headers) == ("blocked", "bot_wall")


def test_a_broken_frame_speaks_only_for_a_page_that_has_nothing_else():
    frame = "<iframe src=/gone width=600 height=400></iframe>"
    routes = {
        "/gone": answer("<h1>Not found</h1><p>The requested URL was not found on this server.</p>", status=404),
        "/with-map": page(f"{frame}<h1>{frame}</h1>"),
        "/wrapper": f"<title>Rosa</title>{frame}",
    }
    with Server(routes) as server:
        visited = visit_paths(server, ["/with-map", "/wrapper"])
    assert "Not found" in visited["/with-map"].text
    assert visited["/with-map"].verdict == ("ok", None)
    assert visited["/wrapper"].verdict == ("not_found", "soft_404")
