"""A home folder as release 43df05d left it. The archive is never regenerated.

That release, with a scripted model, answered a question from three files, corrected the answer and
followed it up. It then asked about four towns: one run ended, one stopped on its budget, one was
broken off before its plan and one in its third round.
"""

import json
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

import treeseeker
from tests.runs.commands import cli, home, leftovers, resume, statuses
from tests.runs.stored import alter, files, holds, in_todays_format, put
from tests.runs.towns import is_right
from tests.scripted import Script
from treeseeker.errors import StoreError
from treeseeker.runs.listing import Listing
from treeseeker.runs.store import RunStore

ASKED, CORRECTED, FOLLOWED = "84702f46ef", "bfec96b61e", "81ed27a7d2"
TOWNS = {1: "d633d64488", 2: "65f74c1440", 3: "b3ad3f350b", 4: "6bf3179ecb"}


@pytest.fixture(autouse=True)
def records(isolated, tmp_path):
    """As that release stored them, but for the folder that holds the files."""
    (home() / "unfinished").mkdir(parents=True)
    with tarfile.open(Path(__file__).with_name("home-43df05d.tar.xz")) as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (home() / member.name).write_bytes(archive.extractfile(member).read())
    (docs := tmp_path / "documents").mkdir()
    (docs / "orla.txt").write_text("The mayor of Orla is Ann Ek.")
    (docs / "ann.txt").write_text("The birthplace of Ann Ek is Visby.")
    (docs / "cy.txt").write_text("The birthplace of Cy Berg is Lund.")
    alter("UPDATE runs SET record = replace(record, '/tmp/documents', ?)", str(docs))
    with closing(sqlite3.connect(home() / "runs.sqlite")) as db:
        return {id: json.loads(text) for id, text in db.execute("SELECT id, record FROM runs")}


def are_whole(records):
    opened = {id: cli("runs", "--record", id).json for id in records}
    return all(holds(opened[id], in_todays_format(record)) for id, record in records.items())


def is_searched():
    store = RunStore(home())
    found = [run.run_id for run in store.page("lund").runs]
    children = [run.run_id for run in store.lineage(ASKED).children]
    return found == [FOLLOWED, CORRECTED] and children == [CORRECTED, FOLLOWED]


def test_its_runs_open_whole_and_reading_them_changes_nothing(records):
    before = files()
    assert list(statuses()) == [*reversed(TOWNS.values()), FOLLOWED, CORRECTED, ASKED]
    assert are_whole(records) and is_searched()
    assert holds(cli("show", CORRECTED, "--json").json, records[CORRECTED]["result"])
    assert files() == before


def test_the_first_write_migrates_it_and_loses_nothing(records):
    listed, checkpoints = cli("runs", "--json").json, leftovers()
    put("new")
    assert (cli("runs", "--json").json[1:], leftovers()) == (listed, checkpoints)
    assert are_whole(records) and is_searched()


def test_a_migration_that_fails_at_its_end_leaves_the_store_as_it_was(monkeypatch):
    def fail(*arguments):
        raise sqlite3.OperationalError("disk I/O error")

    before = files()
    monkeypatch.setattr(Listing, "build_index", fail)
    with pytest.raises(StoreError):
        put("new")
    assert files() == before


def test_its_runs_can_be_corrected_and_followed_up(records):
    evidence = records[ASKED]["result"]["evidence"]
    id = next(item["id"] for item in evidence if "Orla is" in item["quote"])
    given = {"model": Script().model()}
    assert treeseeker.correct(ASKED, evidence=id, statement="Cy Berg", **given).answer == "Lund"
    question = "What is the birthplace of Ann Ek?"
    assert treeseeker.ask(question, follows=FOLLOWED, **given).answer == "Visby"
    assert are_whole(records)


def test_a_refresh_finds_a_change_only_where_there_is_one(records, tmp_path):
    same = treeseeker.refresh(ASKED, model=Script().model())
    assert (same.answer, same.changed, same.changes) == ("Visby", False, [])
    (tmp_path / "documents" / "orla.txt").write_text("The mayor of Orla is Cy Berg.")
    new = treeseeker.refresh(ASKED, model=Script().model())
    assert (new.answer, new.changed) == ("Lund", True)
    assert cli("runs", "--delete", ASKED).status == 0
    assert RunStore(home()).load(new.run_id).result == new


@pytest.mark.parametrize("town", [2, 3, 4])
def test_a_run_that_it_left_unfinished_goes_on_from_its_last_round(records, towns, town):
    id = TOWNS[town]
    for name in ("base_url", "searxng_url"):  # The servers have other ports now.
        moved = [f'"{name}":"{urls[name]}"' for urls in (records[id]["settings"], towns.settings)]
        alter("UPDATE runs SET record = replace(record, ?, ?)", *moved)
    resumed = resume(id, *["--max-rounds", 20] * (town == 2))
    assert is_right(resumed.json, town), resumed.err
    assert ("plan" in [call.name for call in towns.calls]) == (town == 3)
    events = records[id]["events"]
    assert cli("runs", "--record", id).json["events"][: len(events)] == events
    assert not any(name.startswith(id) for name in leftovers())
