"""A child run shares what it inherits, and outlives its parent."""

import random

import pytest

import treeseeker
from tests.runs.commands import home
from tests.runs.stored import files
from tests.scripted import Library, Page, Script
from treeseeker.runs.store import RunStore


@pytest.fixture
def family():
    """The ids of a run, its two follow-ups, and a follow-up of the first of those."""
    ids = []
    for town, parent in [("Orla", None), ("Tresk", 0), ("Vaxa", 0), ("Roma", 1)]:
        library = Library(Page(town, f"The mayor of {town} is Ann {town}son."))
        given = {"model": Script().model(), "search": library}
        follows = None if parent is None else ids[parent]
        result = treeseeker.ask(f"What is the mayor of {town}?", follows=follows, **given)
        ids.append(result.run_id)
    return ids


def stored():
    return b"".join(files().values())


def test_what_children_inherit_is_stored_once_and_goes_with_the_last_of_them(family):
    store, (first, tresk, vaxa, roma) = RunStore(home()), family
    assert "library:Orla" in store.load(roma).model_dump_json()
    shared = stored().count(b"library:Orla")
    store.delete(vaxa)
    assert b"vaxa" not in stored().lower()
    store.delete(roma)
    assert stored().count(b"library:Orla") == pytest.approx(shared, abs=1)  # One may span pages.
    store.delete(first)
    assert b"The mayor of Orla is Ann Orlason." in stored()
    store.delete(tresk)
    assert b"orla" not in stored().lower()


def test_whichever_runs_are_deleted_the_others_stay_the_same_to_the_byte(family):
    store, path = RunStore(home()), home() / "runs.sqlite"
    records, whole = {id: store.load(id).model_dump_json() for id in family}, path.read_bytes()
    for seed in range(5):
        path.write_bytes(whole)
        left = random.Random(seed).sample(family, len(family))
        while left:
            store.delete(left.pop())
            assert all(store.load(id).model_dump_json() == records[id] for id in left)
