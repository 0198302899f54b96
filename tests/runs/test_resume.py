"""Going on with a run that was interrupted, ran out of budget or failed."""

import asyncio
import os
import signal
import sqlite3
import threading
from contextlib import closing

import pytest

from tests.runs.commands import ask, cli, home, leftovers, resume, statuses
from tests.runs.towns import is_right
from tests.servers.site import Response
from treeseeker.errors import StoreError
from treeseeker.graph.resources import Resources
from treeseeker.runs import driver
from treeseeker.runs.checkpoints import LatestOnlySaver
from treeseeker.runs.store import RunStore


@pytest.fixture
def ctrl_c():
    """A shell starts background jobs with SIGINT ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda: os.kill(os.getpid(), signal.SIGINT)
    signal.signal(signal.SIGINT, before)


def branches_saved():
    [path] = home().glob("unfinished/*.sqlite")
    query = "SELECT count(*) FROM writes WHERE checkpoint_ns = '' AND channel = 'observations'"
    with closing(sqlite3.connect(path)) as db:
        return db.execute(query).fetchone()[0]


def events_are_numbered_in_order(id):
    events = RunStore(home()).load(id).events
    return [event.seq for event in events] == list(range(1, len(events) + 1))


def test_ctrl_c_abandons_a_hung_call_and_finished_branches_are_not_paid_for_again(towns, ctrl_c):
    answered = threading.Event()

    def hang(call):
        if call.name == "extract" and "mayor" in call.goal:
            while branches_saved() < 2 and not towns.closing.wait(0.01):
                pass
            ctrl_c()
            towns.closing.wait(60)
            answered.set()

    towns.hook = hang
    stopped = ask()
    assert (stopped.status, answered.is_set(), len(towns.calls)) == (130, False, 7)
    assert stopped.err.endswith(f"treeseeker resume {stopped.id}\n")
    assert statuses() == {stopped.id: "interrupted"}

    before, towns.hook = set(towns.calls), lambda call: None
    towns.calls.clear()
    resumed = resume(stopped.id)
    assert resumed.status == 0, resumed.err
    assert is_right(resumed.json)
    [again] = before & set(towns.calls)
    assert (again.name, again.goal) == ("extract", "What is the mayor of Orla000?")
    assert events_are_numbered_in_order(stopped.id)
    assert leftovers() == []


def test_a_run_interrupted_while_indexing_resumes_by_the_id_it_printed(towns, monkeypatch):
    async def fail(self):
        while not RunStore(home()).listing():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        raise OSError("the disk is full")

    with monkeypatch.context() as patched:
        patched.setattr(Resources, "prepare", fail)
        assert ask().status == 3
    [id] = statuses()
    assert is_right(resume(id).json)
    assert events_are_numbered_in_order(id)


def test_a_step_that_was_saved_but_not_yet_applied_is_not_done_again(towns, monkeypatch):
    put, save = LatestOnlySaver.aput, RunStore.advance

    async def put_all_but_the_last(self, config, checkpoint, *rest):
        if "result" in checkpoint["channel_values"]:
            raise StoreError("the disk is full")
        return await put(self, config, checkpoint, *rest)

    with monkeypatch.context() as patched:
        patched.setattr(LatestOnlySaver, "aput", put_all_but_the_last)
        patched.setattr(RunStore, "advance", lambda *given: given[-1]["result"] or save(*given))
        id = ask().id
    assert statuses() == {id: "interrupted"}
    towns.calls.clear()
    assert is_right(resume(id).json)
    assert (towns.calls, statuses()) == ([], {id: "answered"})


@pytest.mark.parametrize(
    "checkpoint", ["missing", "damaged", "without its deltas", "of another graph"]
)
def test_with_no_usable_checkpoint_it_goes_on_from_its_record(
    towns, broken_off, checkpoint, monkeypatch
):
    id = broken_off(at="confirm")
    [path] = home().glob("unfinished/*.sqlite")
    if checkpoint == "missing":
        path.unlink()
    elif checkpoint == "damaged":
        path.write_bytes(b"not a database" * 100)
    elif checkpoint == "without its deltas":
        with closing(sqlite3.connect(path)) as db, db:
            db.execute("DELETE FROM deltas WHERE number < 9")
    else:
        monkeypatch.setattr(driver, "GRAPH_VERSION", "next")
    assert is_right(resume(id).json)
    assert towns.calls[0].text == "What is the county of Kalmar000?"  # The round under way.
    assert events_are_numbered_in_order(id)
    assert leftovers() == []


@pytest.mark.parametrize(("flag", "small"), [("--max-rounds", 2), ("--max-tokens", 9000)])
def test_a_run_stopped_on_its_budget_goes_on_with_a_larger_one(towns, flag, small):
    stopped = ask(flag, small)
    assert stopped.json["stop_reason"] == flag[2:].replace("-", "_")
    refused = resume(stopped.id)
    assert (refused.status, f"give a {flag} above {small}" in refused.err) == (2, True)

    towns.calls.clear()
    result = resume(stopped.id, flag, small * 20).json
    assert is_right(result)
    assert result["run_id"] == stopped.id
    assert result["usage"]["model_calls"] > len([c for c in towns.calls if c.name != "search"])
    assert "plan" not in [call.name for call in towns.calls]


def test_a_run_whose_budget_ended_before_its_plan_is_planned_on_resuming(towns):
    stopped = ask("--max-tokens", 500)
    assert (stopped.json["stop_reason"], towns.calls) == ("max_tokens", [])
    assert is_right(resume(stopped.id, "--max-tokens", 200_000).json)


def test_a_budget_given_on_resuming_overrules_the_checkpoints(towns, broken_off):
    id = broken_off(at="extract")
    assert resume(id, "--max-rounds", 1).json["stop_reason"] == "max_rounds"


@pytest.mark.parametrize("status", [500, 401])
def test_a_run_that_failed_to_search_can_be_retried(towns, status):
    towns.hook = lambda call: call.name == "search" and Response("No.", status)
    failed = ask()
    assert (failed.status, failed.json["status"]) == (3, "failed")
    towns.hook = lambda call: None
    assert is_right(resume(failed.id).json)
    assert statuses() == {failed.id: "answered"}


def test_a_run_that_is_running_is_listed_so_and_can_be_neither_resumed_nor_deleted(broken_off):
    id = broken_off()
    with RunStore(home()).claim(id):
        assert statuses() == {id: "running"}
        for refused in (resume(id), cli("runs", "--delete", id)):
            assert (refused.status, "is still running" in refused.err) == (2, True)
    assert statuses() == {id: "interrupted"}
