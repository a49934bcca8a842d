from tests.commands import PLAIN_HTTP, URL_ONLY, page, webfunc, write_list
from tests.support import SITES, Server
from webfunc import snapshot


def test_a_snapshot_gives_the_same_answer_without_a_browser(tmp_path):
    answer = ["--model", "tree", "--format", "jsonl"]
    with Server(folder=SITES / "millerscrust.example") as server:
        assert webfunc("snapshot", server.url, "-o", tmp_path, "--model", "tree").code == 0
        live = webfunc("classify", server.url, *answer).records
    assert webfunc("classify", tmp_path, *answer, "--browser", "/nowhere").records == live
    assert (live[0]["function"], live[0]["rendered"]) == ("brand", True)


def test_check_names_what_changed_and_writes_nothing(tmp_path):
    folder = tmp_path / "saved"
    with Server({"/a": page("Bakery"), "/b": page("Garage", "<p>Open daily")}) as server:
        listed = write_list(tmp_path / "l.txt", [f"{server.url}{path}" for path in "aba"])
        assert "2 snapshots" in webfunc("snapshot", "-i", listed, "-o", folder, *PLAIN_HTTP).err
        before = {path: path.read_bytes() for path in folder.iterdir()}
        check = ["snapshot", "-o", folder, "--check", *PLAIN_HTTP]
        assert webfunc(*check, "-i", listed)[:2] == (0, "")
        server.routes["/b"] = page("Garage", "<p>Closed down")
        assert webfunc(*check)[:2] == (1, f'{server.url}b\n  text removed: "Open daily"\n  text added: "Closed down"\n')
        assert "no snapshot of it" in webfunc(*check, f"{server.url}c").out
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_site_that_is_down_keeps_its_earlier_snapshot_and_resume_skips_it(tmp_path):
    with Server({"/": page("Bakery")}) as server:
        command = ["snapshot", server.url, "-o", tmp_path, *PLAIN_HTTP]
        webfunc(*command)
        webfunc(*command, "--resume")
    assert server.requests == ["/"]
    assert "earlier snapshot is kept" in webfunc(*command).err
    assert snapshot.load(tmp_path / snapshot.file_name(server.url)).page is not None


def test_a_newer_or_damaged_snapshot_is_one_line(tmp_path):
    path = tmp_path / "a.json"
    for content, message in [('{"format": "webfunc-snapshot", "version": 99}', "upgrade"), ("{", "damaged")]:
        path.write_text(content)
        ran = webfunc("classify", path, *URL_ONLY)
        assert (ran.code, ran.out, len(ran.err.splitlines())) == (2, "", 1)
        assert message in ran.err
