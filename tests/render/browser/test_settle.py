"""Pages that arrive late are captured complete, and pages that never rest don't hold a worker."""

import time

import pytest

from tests.support import Server
from tests.visits import PROSE, answer, never, page, visit, visit_paths
from webfunc.render.visit import UNPARSED_NOTE

FILL = "t => document.getElementById('app').innerHTML = t"
APP = "<div id=app></div>"
NEWS = "<p>Arrived at last</p>" + PROSE


def fetching(path):
    return f"fetch('{path}').then(r => r.text()).then({FILL})"


def after(seconds, body, **reply):
    def answer(request):
        time.sleep(seconds)
        request.reply(body, **reply)

    return answer


LATE = {
    "/timer-then-fetch": page(f"{APP}<script>onload = () => setTimeout(() => {fetching('/now')}, 2000)</script>"),
    "/slow-fetch": page(f"{APP}<script>onload = () => {fetching('/slow')}</script>"),
    "/slow-fetch-in-shell": f"{APP}<script>{fetching('/slower')}</script>",
    "/loading": f"<div id=app>Loading…</div><script>setTimeout(() => {fetching('/now')}, 6000)</script>",
    "/loading-part": page(
        f"<div id=app>Wird geladen...</div><script>setTimeout(() => {fetching('/now')}, 5000)</script>"
    ),
    "/lazy-module": page(f"{APP}<script>import('/chunk.js')</script>"),
    "/animation-frames": f"{APP}<script>let n = 0; (function f() {{ n++ < 5 ? requestAnimationFrame(f) : {fetching('/now')} }})()</script>",
    "/once-in-view": page(
        f"{APP}<script>new IntersectionObserver(([seen]) => seen.isIntersecting && setTimeout(() => {fetching('/now')}, 1000)).observe(app)</script>"
    ),
    "/once-on-show": page(
        f"{APP}<script>(function f() {{ document.hidden ? document.onvisibilitychange = f : {fetching('/now')} }})()</script>"
    ),
    "/worker": f"{APP}<script>new Worker('/worker.js').onmessage = () => {fetching('/now')}</script>",
    "/long-poll": page(f"{APP}<script>fetch('/never'); setTimeout(() => {fetching('/now')}, 1500)</script>"),
    "/ticks": page(NEWS + f"{APP}<script>setInterval(() => app.textContent = Date.now(), 5)</script>"),
    "/polls": page(NEWS + "<script>(function f() { fetch('/now').then(() => setTimeout(f, 50)) })()</script>"),
    "/hung-frame": page(NEWS + "<iframe src=/never></iframe>"),
    "/hung-script": page(NEWS, head="<script src=/never></script>"),
    "/hung-style": page(NEWS, head="<link rel=stylesheet href=/never?css>"),
    "/http-redirect": lambda request: request.reply(status=302, headers={"Location": "/arrived"}),
    "/meta-redirect": "<meta http-equiv=refresh content='5; url=/arrived'>You will be taken there",
    "/script-redirect": "<script>location = '/script-redirect-2'</script>",
    "/late-redirect": page("<script>setTimeout(() => location.replace('/timer-then-fetch'), 1000)</script>"),
    "/redirect-to-slow": page("<script>setTimeout(() => location = '/slower', 100)</script>"),
}
SHOW = f"<script>const show = () => {fetching('/now')};"
# Pages that any visitor sees, and that wait for something which our browser goes without.
LATE |= {
    "/webgl": page(
        f"{APP}{SHOW} ['webgl', 'webgl2'].every(kind => document.createElement('canvas').getContext(kind)) && show()</script>"
    ),
    "/new-image": page(
        f"{APP}{SHOW} const i = new Image; i.onload = () => i.complete && i.naturalWidth && show(); i.src = '/a.png'</script>"
    ),
    "/image-tags": f"{APP}{SHOW} let left = 2; const one = () => --left || show()</script><img src=/a.png onload=one()><script>onload = () => setTimeout(() => app.innerHTML = '<img src=/b.png onload=one()>', 500)</script>",
    "/decoded-image": f"{APP}{SHOW} const i = new Image; i.setAttribute('src', '/a.png'); i.decode().then(show)</script>",
    "/many-frames": f"{APP}{SHOW} const next = requestAnimationFrame; let n = 0; (function f() {{ app.textContent = n + '%'; ++n < 300 ? next(f) : show() }})()</script>",
    "/fonts": f"<style>@font-face {{font-family: A; src: url(/a.woff2)}}</style>{APP}{SHOW} Promise.all([document.fonts.load('1em A'), new FontFace('B', 'url(/b.woff2)').load(), document.fonts.ready]).then(show)</script>",
    "/video": f"{APP}{SHOW}</script><video src=/intro.mp4 oncanplaythrough=show()></video>",
    "/animation-end": f"<style>@keyframes out {{to {{opacity: 0}}}}</style>{APP}{SHOW}</script><div style='animation: out 2s' onanimationend=show()>Loading…</div>",
    "/idle": f"{APP}{SHOW} requestIdleCallback(show)</script>",
}
PARTS = {
    "/now": NEWS,
    "/slow": after(2, NEWS),
    "/slower": after(5, NEWS),
    "/never": never,
    "/arrived": page(NEWS),
    "/script-redirect-2": "<script>setTimeout(() => location = '/arrived', 500)</script>",
    "/chunk.js": after(1, fetching("/now"), content_type="text/javascript"),
    "/worker.js": "setTimeout(() => postMessage(1), 200)",
}


@pytest.fixture(scope="module")
def visited():
    with Server(LATE | PARTS) as server:
        return visit_paths(server, list(LATE))


@pytest.mark.parametrize("path", LATE)
def test_the_content_is_captured(visited, path):
    assert visited[path].verdict == ("ok", None)
    assert "Arrived at last" in visited[path].text
    assert visited[path].page.rendered


@pytest.mark.parametrize("path", ["/http-redirect", "/meta-redirect", "/script-redirect"])
def test_a_redirect_ends_at_its_destination(visited, path):
    assert visited[path].result.url.endswith("/arrived")
    assert visited[path].snapshot.url.endswith(path)


def test_a_page_whose_head_never_finishes_loading_is_read_as_served():
    head = "".join(f"<link rel=stylesheet href=/{number}.css>" for number in range(80)) + "<script>1</script>"
    with Server({"/": page(head=head), "*": never}) as server:
        found = visit(server.url)
    assert (found.verdict, found.page.rendered, found.page.notes) == (("ok", None), False, [UNPARSED_NOTE])
    assert "We bake sourdough" in found.text


def test_a_page_with_many_scripts_is_parsed_after_a_redirect_without_a_stall():
    # Each script that loads uses up page time. A stall in each of these documents would end in a timeout.
    scripts = "".join(f"<script src=/{number}.js></script>" for number in range(40))
    routes = {f"/{hop}": page(f"{scripts}<script>setTimeout(() => location = '/{hop + 1}', 500)</script>") for hop in range(6)}  # fmt: skip
    with Server(routes | {"/6": page(NEWS), "*": answer("1", content_type="text/javascript")}) as server:
        found = visit(server.url + "0")
    assert (found.verdict, found.result.url) == (("ok", None), server.url + "6")
