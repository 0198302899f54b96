import os

import pytest

from treeseeker.errors import StoreError
from treeseeker.tools.collection import ScanRequest
from treeseeker.tools.index import LocalIndex, snapshot, stored, stored_indexes


@pytest.fixture
def files(docs, home):
    paths = [docs / "a.txt", docs / "b.txt"]
    for path in paths:
        path.write_text("otter")
        LocalIndex([path], home).update()
    return paths


def test_indexes_are_listed_with_the_longest_unused_first(files, home):
    for path in home.rglob("*"):
        os.utime(path, (0, 0))
    LocalIndex(files[:1], home).update()
    unused, used = stored_indexes(home)
    assert (unused.sources, unused.last_used.year, used.sources) == (files[1:], 1970, files[:1])
    assert used.size == sum(path.stat().st_size for path in used.path.iterdir())
    assert stored_indexes(home / "missing") == []


def test_an_index_of_an_older_release_is_listed_without_its_sources(files, home):
    for path in home.rglob(stored.SOURCES):
        path.unlink()
    assert [index.sources for index in stored_indexes(home)] == [[], []]


def test_an_index_is_removed_unless_it_is_being_updated(files, home):
    first, second = stored_indexes(home)
    with stored.lock_of(first.path), pytest.raises(StoreError, match="being updated"):
        first.remove()
    second.remove()
    assert stored_indexes(home) == [first]
    assert len(LocalIndex(second.sources, home).search("otter", 5)) == 1


def test_the_text_for_scans_is_kept_until_it_is_outdated_or_damaged(docs, home, monkeypatch):
    exports, export = [], snapshot.export
    monkeypatch.setattr(snapshot, "export", lambda searcher: exports.append(1) or export(searcher))

    def matches_and_exports():
        return LocalIndex([docs], home).scan(ScanRequest("otter")).matches, len(exports)

    (docs / "a.txt").write_text("otter")
    assert matches_and_exports() == matches_and_exports() == (1, 1)
    (docs / "b.txt").write_text("otter")
    assert matches_and_exports() == (2, 2)
    [text] = home.glob("index/*/derived/text")
    text.write_bytes(text.read_bytes().replace(b"otter", b"other"))
    assert matches_and_exports() == (2, 3)
