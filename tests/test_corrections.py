import pickle
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from webfunc import corrections
from webfunc.corrections import Correction
from webfunc.errors import InputError

WRITER = """
import sys
from webfunc import corrections
for n in range(15):
    entry = corrections.Correction(url="u", site="s", field="kind", label="faq", page=f"{sys.argv[1]}/{n}")
    corrections.add([entry])
    assert entry in corrections.load().entries
"""


def entry(label, page="a.example/x"):
    return Correction(url=f"https://{page}", site="a.example", field="kind", label=label, page=page)


def test_reading_creates_nothing():
    assert corrections.load().entries == ()
    assert not corrections.file_path().parent.exists()


def test_add_replace_remove_and_travel_to_a_worker():
    corrections.add([entry("faq"), entry("docs", "a.example/y")])
    first = corrections.load()
    corrections.add([entry("forum")])
    second = corrections.load()
    assert [each.label for each in second.entries] == ["docs", "forum"]
    assert first.fingerprint() != second.fingerprint() == pickle.loads(pickle.dumps(second)).fingerprint()
    corrections.remove([entry("forum")])
    assert [each.label for each in corrections.load().entries] == ["docs"]


def test_writers_at_once_lose_nothing():
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, name]) for name in "abc"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert len(corrections.load().entries) == 45


def test_a_newer_or_damaged_file_is_reported_and_left_alone():
    corrections.add([entry("faq")])
    with closing(sqlite3.connect(corrections.file_path())) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="newer webfunc"):
        corrections.load()
    corrections.file_path().write_text("not a database" * 20)
    with pytest.raises(InputError, match="--ignore-corrections"):
        corrections.load()
    with pytest.raises(InputError, match="move the file away"):
        corrections.add([entry("faq")])
    assert corrections.file_path().read_text().startswith("not a database")
