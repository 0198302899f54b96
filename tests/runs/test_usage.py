"""Seeing and freeing the disk space under the home folder."""

import asyncio
import os
import time

import pytest
from pydantic import RootModel

from tests.runs.commands import cli, home, statuses
from tests.runs.stored import files, put
from treeseeker.settings import load_settings
from treeseeker.tools.cache import Cache
from treeseeker.tools.index import LocalIndex
from treeseeker.tools.index.stored import lock_of, stored_indexes

Text = RootModel[str]


@pytest.fixture(autouse=True)
def used(isolated, tmp_path, monkeypatch):
    """A run, and an index and a cached page each from ten days ago and from today."""
    put("run")
    for name, moment in [("old", time.time() - 10 * 86_400), ("new", time.time())]:
        (file := tmp_path / f"{name}.txt").write_text("Otters swim.")
        LocalIndex([file], home()).update()
        for path in stored_indexes(home())[-1].path.iterdir():
            os.utime(path, (moment, moment))
        with monkeypatch.context() as patched:
            patched.setattr(time, "time", lambda moment=moment: moment)
            asyncio.run(Cache(load_settings()).put(name, Text(f"{name} page")))


def indexed():
    return [index.sources[0].stem for index in stored_indexes(home())]


def test_usage_accounts_for_every_byte_and_names_what_each_index_is_of(tmp_path):
    uses = cli("runs", "--usage", "--json").json
    assert [use["kind"] for use in uses] == ["runs", "cache", "index", "index"]
    assert sum(use["bytes"] for use in uses) == sum(map(len, files().values()))
    assert f"{tmp_path / 'old.txt'} (last used" in cli("runs", "--usage").out
    assert cli("runs").err.startswith("On disk: runs ")


def test_pruning_removes_the_indexes_and_pages_of_that_age_and_no_run():
    assert cli("runs", "--prune", 7).status == 0
    cache = Cache(load_settings(cache_hours=1000))
    cached = [name for name in ("old", "new") if asyncio.run(cache.get(name, Text))]
    assert indexed() == cached == ["new"]
    assert cli("runs", "--prune", 0).err.startswith("Freed ")
    assert [use["kind"] for use in cli("runs", "--usage", "--json").json] == ["runs"]
    assert list(statuses()) == ["run"]


def test_an_index_that_is_being_updated_is_kept_and_the_rest_is_pruned():
    with lock_of(stored_indexes(home())[0].path):
        refused = cli("runs", "--prune", 0)
    assert (refused.status, "is being updated" in refused.err, indexed()) == (3, True, ["old"])


@pytest.mark.parametrize(("days", "status"), [(-1, 2), (10**30, 0)])
def test_an_age_that_nothing_can_have_removes_nothing(days, status):
    assert (cli("runs", "--prune", days).status, indexed()) == (status, ["old", "new"])
