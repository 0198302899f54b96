"""Listing, showing and deleting runs, and what is left under the home folder."""

import pytest

from tests.runs.commands import ask, cli, home, leftovers, resume, statuses
from tests.runs.stored import alter, files
from tests.runs.towns import is_right, question
from treeseeker.errors import SettingsError
from treeseeker.graph import opening
from treeseeker.runs.database import SCHEMA
from treeseeker.runs.record import FORMAT


def test_a_run_is_named_first_then_listed_and_shown_again_without_a_call(towns):
    asked = ask()
    assert is_right(asked.json)
    assert asked.err.startswith(f"Run {asked.json['run_id']}: scripted")
    [listed] = cli("runs", "--json").json
    wanted = {"run_id": asked.id, "question": question(), "status": "answered"}
    assert wanted.items() <= listed.items()
    assert cli("runs").out.startswith(asked.id)

    towns.calls.clear()
    assert cli("show", asked.id[:4].upper(), "--json").json == asked.json
    assert resume(asked.id).json == asked.json
    assert towns.calls == []
    assert list(files()) == [home() / "runs.sqlite"]


def test_an_unknown_ambiguous_or_unfinished_run_is_wrong_usage(broken_off):
    first, second = broken_off(), broken_off()
    assert list(statuses()) == [second, first]
    assert f"treeseeker resume {first}" in cli("show", first).err
    alter("UPDATE runs SET id = 'ab' || rowid")
    for id, problem in [("ab", "several runs"), ("%", "no run"), ("", "no run")]:
        refused = cli("show", id)
        assert (refused.status, problem in refused.err) == (2, True)


def test_deleting_a_run_leaves_no_trace_of_it(broken_off):
    id = broken_off(at="extract")
    assert leftovers()
    assert cli("runs", "--delete", id, "nonsense").status == 2
    assert list(statuses()) == [id]
    assert cli("runs", "--delete", id).err == "Deleted 1 run.\n"
    assert (statuses(), leftovers()) == ({}, [])
    assert not any(b"orla" in content.lower() for content in files().values())


def test_only_runs_past_the_age_given_are_deleted(broken_off):
    old, new = broken_off(), broken_off()
    alter("UPDATE runs SET started = '2020-01-01T00:00:00+00:00' WHERE id = ?", old)
    assert cli("runs", "--delete-older-than", -1).status == 2
    assert cli("runs", "--delete-older-than", 30).status == 0
    assert list(statuses()) == [new]


@pytest.mark.parametrize("newer", ["store", "record"])
def test_what_a_newer_version_saved_is_refused_and_left_untouched(broken_off, newer):
    id = broken_off()
    commands = [["show", id], ["resume", id], ["runs", "--delete", id]]
    commands.append(["runs", "--delete-older-than", 0])
    if newer == "store":
        alter(f"PRAGMA user_version = {SCHEMA + 1}")
        commands += [["runs"], ["ask", question()]]
    else:
        record = f'{{"format": {FORMAT + 1}, "run": "of another shape"}}'
        alter("UPDATE versions SET base = NULL, body = ?", record)
    before = files()
    for command in commands:
        refused = cli(*command)
        assert (refused.status, "newer TreeSeeker: upgrade" in refused.err) == (3, True), command
    assert files() == before


def test_a_run_that_never_started_leaves_nothing(towns, monkeypatch):
    def refuse(*arguments):
        raise SettingsError("no")

    monkeypatch.setattr(opening, "options_in", refuse)
    assert (ask().status, statuses(), leftovers()) == (2, {}, [])


def test_what_a_killed_process_left_of_no_unfinished_run_is_swept_by_the_next(broken_off):
    first = broken_off()
    for name in ("0123456789.lock", "0123456789.1.sqlite", "0123456789.1.sqlite-wal"):
        (home() / "unfinished" / name).touch()
    second = broken_off()
    assert [name.partition(".")[0] for name in leftovers()] == sorted([first, second])
