"""What users stored with a release opens in every later one. Never change the files in stored/: add a folder."""

import csv
import shutil

import pytest

from tests.commands import URL_ONLY, webfunc
from tests.reviews import reviewing
from tests.support import ROOT, SNAPSHOTS


@pytest.fixture(params=sorted((ROOT / "tests" / "stored").iterdir()), ids=lambda folder: folder.name)
def stored(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "stored")


def classified(*arguments):
    [record] = webfunc("classify", *arguments, "--format", "jsonl").records
    return record


def test_a_snapshot(stored):
    record = classified(stored / "snapshot.json.gz")
    assert (record["function"], record["basis"], len(record["addresses"])) == ("brand", "site", 2)
    assert record["menu"]["orientation"] == "horizontal"


@pytest.mark.parametrize(
    ("method", "field", "label"),
    [
        ("default", "function", "directory"),
        ("tree", "function", "directory"),
        ("clusters", "function", "directory"),
        ("bayes", "kind", "listing"),
    ],
)
def test_a_model(stored, method, field, label):
    assert classified(SNAPSHOTS / "directory-category.json", "--model", stored / f"{method}.model")[field] == label


def test_corrections(stored, monkeypatch):
    monkeypatch.setenv("WEBFUNC_DATA_DIR", str(stored))
    record = classified("https://taught.example/shelf/b", "--pages", 0)
    assert (record["function"], record["kind"], record["kind_confidence"]) == ("brand", "shopping", 1)


def test_a_run_that_was_cut_off_half_way(stored):
    ran = webfunc("classify", "-i", stored / "list.csv", "-o", stored / "results.csv", "--resume", *URL_ONLY)
    assert ran.code == 0, ran.err
    with (stored / "results.csv").open(encoding="utf-8-sig") as file:
        rows = [(row["name"], row["webfunc_function"]) for row in csv.DictReader(file)]
    assert rows == [("Bistro", "single"), ("Nobody", ""), ("Guide", "directory"), ("Bakery", "brand")]


def test_a_review_that_was_left_half_way(tmp_path, monkeypatch):
    stored = shutil.copytree(ROOT / "tests" / "stored" / "2", tmp_path / "stored")
    monkeypatch.setenv("WEBFUNC_DATA_DIR", str(stored))
    with reviewing(stored / "reviewed.jsonl") as reviewer:
        assert reviewer.states() == ["confirmed", "corrected", "skipped", "open"]
        reviewer.post("undo")
        reviewer.post("undo")
        assert reviewer.states() == ["confirmed", "open", "open", "open"]


def test_a_released_journal_is_resumed_where_its_list_now_reads_differently(tmp_path):
    stored = shutil.copytree(ROOT / "tests" / "batch" / "released_run", tmp_path / "stored")
    command = ["classify", "-i", stored / "list.csv", "-o", stored / "results.jsonl", "--resume", *URL_ONLY]
    assert "3 from before" in webfunc(*command).err
    (stored / "list.csv").write_bytes((stored / "list.csv").read_bytes().replace(b"Bistro", b"Diner"))
    assert webfunc(*command).code == 2
