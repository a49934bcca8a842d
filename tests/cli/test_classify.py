import subprocess
import sys

import pytest

from tests.commands import PATIENCE, URL_ONLY, WEBFUNC, page, started, webfunc, write_list
from tests.fixture_sites import write_warc
from tests.support import ROOT
from webfunc.cli import COMMANDS


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "name a target"),
        (["-i", "missing.csv"], "cannot read missing.csv"),
        (["missing.html"], "cannot read missing.html"),
        (["--replay", "missing.warc"], "cannot read missing.warc"),
        (["n/a", "--model", "missing"], "there is no model"),
        (["n/a", "--workers", "0"], "--workers must be"),
        (["n/a", "--pages", "few"], "--pages"),
        (["n/a", "--nonsense"], "--nonsense"),
        (["n/a", "--column", "url"], "need a list"),
        (["n/a", "--scheduler", "http://127.0.0.1"], "tcp://HOST:8786"),
        (["n/a", "--resume"], "-o FILE"),
        (["n/a", "-o", "out.pdf"], "doesn't tell a format"),
        (["n/a", "-o", "missing/out.csv"], "folder is missing"),
        (["n/a", "-o", ".", "--format", "csv"], "is a folder"),
        (["\x1b[2J.html"], "cannot read  [2J.html"),
    ],
)
def test_wrong_usage_is_one_line_and_exit_2_and_leaves_no_file(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ran = webfunc("classify", *arguments)
    assert (ran.code, ran.out, len(ran.err.splitlines())) == (2, "", 1)
    assert message in ran.err
    assert not list(tmp_path.iterdir())


def test_replay_without_targets_takes_every_html_page(tmp_path):
    style = ("200 OK", {"Content-Type": "text/css"}, b"p {}")
    responses = {"https://s.example/a": page("a"), "https://s.example/a.css": style, "https://s.example/b": page("b")}
    archive = write_warc(tmp_path / "pages.warc.gz", responses)
    ran = webfunc("classify", "--replay", archive, "--render", "never", "--model", "link", "--format", "jsonl")
    assert [record["title"] for record in ran.records] == ["a", "b"]


def test_standard_input_to_standard_output_in_any_locale(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    command = [*WEBFUNC, "classify", "-i", "-", "--format", "csv", *URL_ONLY]
    content = "name;url\nCafé;münchen.example\n".encode("cp1252")
    ran = subprocess.run(command, input=content, capture_output=True, timeout=PATIENCE)
    assert ran.stdout.decode().splitlines()[1].startswith("Café,münchen.example,ok,single,")


def test_a_reader_that_stops_early_gets_no_traceback(tmp_path):
    path = write_list(tmp_path / "l.txt", [f"s{number}.example" for number in range(1500)])
    with started("classify", "-i", path, "--format", "jsonl", *URL_ONLY, stdout=subprocess.PIPE) as run:
        assert "s0.example" in run.stdout.readline()
        run.stdout.close()
        assert run.stderr.read() == ""


def test_help_loads_nothing_heavy():
    code = (
        "import sys, webfunc.cli; print({'rich', 'numpy', 'lxml', 'playwright', 'httpx', 'asyncio'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_the_docs_show_todays_help(command):
    shown = webfunc(*command.split(), "--help").out
    assert f"```text\n{shown}```" in (ROOT / "docs" / "commands.md").read_text(), "run scripts/make-commands-page"
