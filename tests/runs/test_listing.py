"""Paging and searching the stored runs, and a run's ancestors and children."""

import pytest

from tests.runs.commands import cli, home
from tests.runs.stored import files, put
from treeseeker.errors import SettingsError
from treeseeker.runs.store import RunStore


@pytest.fixture
def store():
    return RunStore(home())


def ids(runs):
    return " ".join(run.run_id for run in runs)


@pytest.mark.parametrize("search", ["", "why"])
def test_pages_hold_each_run_once_though_runs_come_and_go_between_them(store, search):
    for id in "abcdef":
        put(id)
    first = store.page(search, limit=2)
    put("g")
    store.delete("d")
    second = store.page(search, limit=2, cursor=first.next)
    last = store.page(search, limit=1, cursor=second.next)
    assert [ids(page.runs) for page in (first, second, last)] == ["f e", "c b", "a"]
    assert last.next is None


def test_a_search_finds_the_starts_of_words_in_question_and_answer_and_has_no_syntax(store):
    put("a", "Who is the mayor of Malmö?", "Ann Ek")
    put("b", "Who is the mayor of Orla, or not?", "Bo Lind")
    put("c", "东京的人口是多少", "13.9 million")
    wanted = {
        "mayor": "b a",
        "MALMO ann": "a",
        "lin may": "b",
        "ann lind": "",
        "ayor": "",
        "人口": "c",
        "口人": "",
        "13.9": "c",
        "OR NOT": "b",
        '"mayor* (': "b a",
        "text:mayor": "",
        "%\0\udcff": "",
        " ": "c b a",
    }
    assert {search: ids(store.page(search).runs) for search in wanted} == wanted


def test_a_search_follows_the_answer_and_a_deleted_run_leaves_no_word_behind(store):
    put("a", "Who keeps the lighthouse?")
    put("b", "Who is the mayor?", "Ann Ek")
    put("a", "Who keeps the lighthouse?", "Quimby")
    put("a", "Who keeps the lighthouse?", "Zebedee")
    assert [ids(store.listing(name)) for name in ("quimby", "zebedee")] == ["", "a"]
    store.delete("a")
    assert ids(store.listing("who")) == "b"
    [content] = files().values()
    assert [word for word in (b"ighthouse", b"uimby", b"ebedee") if word in content] == []


def test_an_empty_home_is_searched_without_being_made(store):
    assert (store.page("mayor").runs, store.page().next, home().exists()) == ([], None, False)


@pytest.mark.parametrize("given", [{"limit": 0}, {"limit": 1001}, {"search": "a" * 501}])
def test_a_page_or_search_past_its_limit_is_refused(store, given):
    with pytest.raises(SettingsError, match=next(iter(given))):
        store.page(**given)


def test_a_lineage_has_every_ancestor_that_is_still_linked_and_the_direct_children(store):
    for id, parent in zip("abcdefg", [None, *"abccdb"], strict=True):
        put(id, parent=parent)
    with store.claim("e"):
        found = store.lineage("C")
    assert (ids(found.ancestors), found.run.run_id, ids(found.children)) == ("a b", "c", "d e")
    assert [run.status for run in found.children] == ["interrupted", "running"]
    store.delete("b")
    assert ids(store.lineage("f").ancestors) == "c d"
    with pytest.raises(SettingsError, match="no run"):
        store.lineage("b")


def test_the_command_line_lists_what_matches_and_never_deletes_by_a_search():
    put("a", "Who is the mayor?", "Ann Ek")
    put("b", "How long is the Tarn?", "88 km")
    assert [run["run_id"] for run in cli("runs", "--search", "ann", "--json").json] == ["a"]
    assert [line[0] for line in cli("runs", "--search", "tarn").out.splitlines()] == ["b"]
    assert cli("runs", "--search", "zebra").err == "No run matches.\n"
    assert cli("runs", "--search", "ann", "--delete-older-than", 0).status == 2
    assert len(cli("runs", "--json").json) == 2
