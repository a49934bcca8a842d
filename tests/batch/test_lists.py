"""Whole runs on lists, against loopback sites."""

from concurrent.futures import ThreadPoolExecutor

from tests.commands import PLAIN_HTTP, Web, page, wait_until, webfunc, write_list
from tests.support import SITES, Server

JSONL = ["--format", "jsonl"]


def test_a_repeated_url_is_visited_once_and_each_row_keeps_its_own_cells(tmp_path):
    with Server({"/": page("Harbour Lane Bakery")}) as server:
        cells = [server.url, "n/a", f" {server.url.upper()}?utm_source=x", server.url]
        names = ["Harbour Lane Bakery", "Nobody", "Zed's Tyres", ""]
        lines = ["Name;Website", *map(";".join, zip(names, cells, strict=True))]
        path = write_list(tmp_path / "l.csv", lines)
        ran = webfunc("classify", "-i", path, "--name-column", "name", *JSONL, *PLAIN_HTTP)
    assert server.requests == ["/"]
    assert [record["input"] for record in ran.records] == cells
    assert [record["row"]["Name"] for record in ran.records] == names
    own, invalid, other, nameless = (record["name_match"] for record in ran.records)
    assert own > 0.8 > other and invalid is None and nameless is None
    assert "ok 3, invalid 1" in ran.err and "single 3" in ran.err


def test_a_sites_supporting_pages_are_read_once_for_all_its_rows(tmp_path):
    links = '<a href="/">Home</a> <a href="/contact">Contact us</a>'
    with Server({"*": page("Bakery", links), "/robots.txt": "", "/sitemap.xml": ""}) as server:
        path = write_list(tmp_path / "l.txt", [f"{server.url}cakes/{number}" for number in range(5)])
        ran = webfunc("classify", "-i", path, "--model", "tree", "--render", "never", "--allow-private", *JSONL)
    assert [record["status"] for record in ran.records] == ["ok"] * 5
    assert "/contact" in server.requests
    assert len(server.requests) == len(set(server.requests))


def test_a_list_sorted_by_host_keeps_the_pool_busy_within_each_hosts_limit(tmp_path):
    with Web(hosts=3) as web, ThreadPoolExecutor(1) as background:
        urls = [url for host, count in enumerate((300, 4, 4)) for url in web.urls("held", count, host)]
        run = background.submit(webfunc, "classify", "-i", write_list(tmp_path / "l.txt", urls), *JSONL, *PLAIN_HTTP)
        wait_until(lambda: web.at_once == {0: 2, 1: 2, 2: 2})
        web.release()
        assert [record["url"] for record in run.result().records] == urls
    assert web.most_at_once == {0: 2, 1: 2, 2: 2}


def test_a_cell_reaches_no_private_address_and_no_file_though_an_argument_does(tmp_path):
    file = SITES / "harbourlane.example" / "index.html"
    with Server({"*": page("Bakery")}) as typed, Server({"*": page("Router")}, host="127.0.0.2") as listed:
        path = write_list(tmp_path / "l.txt", [listed.url, file, file.as_uri()])
        ran = webfunc("classify", typed.url, file, "-i", path, *JSONL, *PLAIN_HTTP[:-1])
    assert [record["status"] for record in ran.records] == ["ok", "ok", "refused", "invalid", "invalid"]
    assert listed.requests == []


def test_the_user_agent_and_robots_options_reach_the_visit():
    agents = []

    def note_agent(request):
        agents.append(request.headers["User-Agent"])
        request.reply(page("Bakery"))

    with Server({"/robots.txt": "User-agent: *\nDisallow: /no", "*": note_agent}) as server:
        options = ["--obey-robots", "--user-agent", "LeadBot/1", *JSONL, *PLAIN_HTTP]
        ran = webfunc("classify", server.url, f"{server.url}no", *options)
    assert [record["status"] for record in ran.records] == ["ok", "refused"]
    assert agents == ["LeadBot/1"]
