"""A damaged store, a read-only home and a full disk: one line each, and nothing is lost."""

import sqlite3
from contextlib import contextmanager
from pathlib import Path

import pytest

import treeseeker
from tests.runs.commands import ask, cli, home, resume, statuses
from tests.runs.stored import alter, files, put
from tests.runs.towns import is_right
from tests.scripted import Library, Page, Script
from treeseeker.runs import database

resource = pytest.importorskip("resource")


@contextmanager
def room_for(size):
    """The system refuses to write any file past that many bytes."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def quick_run():
    library = Library(Page("Orla", "The mayor of Orla is Ann Ek."))
    return treeseeker.ask(
        "What is the mayor of Orla?", model=Script().model(), search=library
    ).run_id


def last_line(ended):
    assert ended.status == 3, ended.err
    return ended.err.splitlines()[-1]


def test_a_damaged_record_is_named_and_can_be_deleted():
    put(id := "old")
    alter("UPDATE versions SET body = substr(body, 1, 50)")
    assert f"is damaged: `treeseeker runs --delete {id}`" in last_line(resume(id))
    assert (cli("runs", "--delete", id).status, statuses()) == (0, {})


@pytest.mark.parametrize("start", [0, 4096], ids=["header", "tables"])
def test_a_damaged_store_is_named_and_kept_and_new_questions_work_beside_it(start):
    put("old")
    path = home() / "runs.sqlite"
    damaged = path.read_bytes()[:start].ljust(path.stat().st_size, b"\xff")
    path.write_bytes(damaged)
    for command in (["runs"], ["show", "old"], ["runs", "--delete", "old"]):
        line = last_line(cli(*command))
        assert f"{path} is damaged" in line and "restore it from a backup" in line
    assert files() == {path: damaged}

    id = quick_run()
    assert statuses() == {id: "answered"}
    [kept] = home().glob("runs.damaged-*")
    assert kept.read_bytes() == damaged


def test_a_read_only_store_is_read_and_a_write_names_the_setting_before_any_call(
    towns, monkeypatch
):
    def read_only(path):  # No file mode stops root.
        return sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, isolation_level=None)

    put("old")
    monkeypatch.setattr(database, "_connect", read_only)
    assert cli("runs", "--search", "why").out.startswith("old")
    for refused in (ask(), cli("runs", "--delete", "old")):
        assert "readonly database): set TREESEEKER_HOME" in last_line(refused)
    assert (towns.calls, list(statuses())) == ([], ["old"])


def test_a_home_that_cannot_be_made_names_the_setting(towns):
    home().touch()
    assert "set TREESEEKER_HOME" in last_line(ask())


def test_on_a_full_disk_deleting_names_the_cure_and_loses_nothing():
    put("old")
    before = files()
    with room_for(1000):
        refused = cli("runs", "--delete", "old")
    assert "free some disk space" in last_line(refused)
    assert files() == before


def test_a_run_that_fills_the_disk_names_the_cure_and_resumes_once_there_is_room(towns):
    with room_for(250_000):
        stopped = ask()
    assert "free some disk space" in last_line(stopped)
    assert towns.calls and statuses() == {stopped.id: "interrupted"}
    assert is_right(resume(stopped.id).json)


def test_when_the_disk_fills_under_the_output_the_earlier_file_survives():
    id, report = quick_run(), Path("out", "report.html")
    report.parent.mkdir()
    report.write_text("Earlier")
    report.chmod(0o600)
    with room_for(1000):
        refused = cli("show", id, "--output", report)
    assert f"cannot write {report}" in last_line(refused)
    assert (list(report.parent.iterdir()), report.read_text()) == ([report], "Earlier")

    Path("link.html").symlink_to(report)
    assert cli("show", id, "--output", "link.html").status == 0
    assert "Ann Ek" in report.read_text(encoding="utf-8")
    assert report.stat().st_mode & 0o777 == 0o600
