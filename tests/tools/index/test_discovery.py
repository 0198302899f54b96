import os
import sys
from pathlib import Path

import pytest

from treeseeker.errors import SettingsError
from treeseeker.settings import Settings
from treeseeker.tools.index import LocalIndex, stored_indexes
from treeseeker.tools.search.local import LocalDocuments


def write(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("An otter lives here.")


def names(index):
    return sorted(document.uri.rpartition("/")[2] for document in index.search("otter", 20))


def test_hidden_and_lock_files_are_passed_over_and_suffixes_ignore_case(docs, index):
    write(docs, "a.TXT", "deep/er/b.Md", ".hidden.txt", ".git/c.txt", "~$report.docx")
    assert index.update() == []
    assert names(index) == ["a.TXT", "b.Md"]


def test_a_hidden_path_that_the_user_names_is_indexed(docs, home):
    write(docs, ".notes/a.txt", ".b.txt")
    assert names(LocalIndex([docs / ".notes", docs / ".b.txt"], home)) == [".b.txt", "a.txt"]


def test_overlapping_paths_and_links_index_a_file_once(docs, home):
    write(docs, "sub/z.txt")
    (docs / "alias.txt").symlink_to(docs / "sub/z.txt")
    (docs / "again").symlink_to(docs / "sub")
    assert names(LocalIndex([docs, docs / "sub", docs / "sub/z.txt", docs], home)) == ["z.txt"]


def test_links_are_followed_but_loops_are_not(docs, index, tmp_path):
    write(tmp_path, "docs/a.txt", "shelf/b.txt", "beside.txt")
    (docs / "shelf").symlink_to(tmp_path / "shelf")
    (tmp_path / "shelf/back").symlink_to(docs)
    (docs / "up").symlink_to("..")
    (docs / "itself").symlink_to("itself")
    assert index.update() == [f"cannot read {docs / 'itself'}: broken link"]
    assert names(index) == ["a.txt", "b.txt"]


def test_every_update_names_the_unreadable_files_and_indexes_the_rest(docs, home, files_read):
    write(docs, "good.txt", "a.dwg", "b.dwg", "c.mp3")
    (docs / "corrupt.jsonl").write_bytes(bytes(range(256)))
    (docs / "empty.txt").touch()
    (docs / "dangling.md").symlink_to("nowhere.md")
    os.mkfifo(docs / "pipe.txt")

    *unread, skipped = first = LocalIndex([docs], home).update()

    expected = ["corrupt.jsonl", "empty.txt", "dangling.md", "pipe.txt"]
    assert [name for name in expected if name not in " ".join(unread)] == []
    assert "good.txt" not in " ".join(unread)
    assert skipped == "skipped 3 files of types that cannot be read: a.dwg, b.dwg, c.mp3"
    files_read.clear()
    again = LocalIndex([docs], home)
    assert (again.update(), names(again), files_read) == (first, ["good.txt"], [])


def test_a_folder_without_permission_is_named(docs, index, monkeypatch):
    write(docs, "a.txt", "locked/b.txt")
    iterdir = Path.iterdir

    def refusing(path):  # Modes would not stop root, who runs the tests in containers.
        if path.name == "locked":
            raise PermissionError(13, "Permission denied")
        return iterdir(path)

    monkeypatch.setattr(Path, "iterdir", refusing)
    assert index.update() == [f"cannot read {docs / 'locked'}: permission denied"]
    assert names(index) == ["a.txt"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_unicode_are_indexed_or_named(docs, index):
    write(docs, os.fsdecode(b"caf\xe9.txt"))
    (docs / os.fsdecode(b"th\xe9.txt")).symlink_to("nowhere")
    assert index.update() == [f"cannot read {docs / 'th?.txt'}: broken link"]
    assert names(index) == ["caf%E9.txt"]


def test_a_home_inside_the_documents_is_not_indexed(docs):
    write(docs, "a.txt", "home/report.md")
    index = LocalIndex([docs], docs / "home")
    assert index.update() == index.update() == []
    assert names(index) == ["a.txt"]


@pytest.mark.parametrize(
    ("files", "reason"), [([], "no files"), (["a.png"], r"\.png"), (["a.jsonl"], "a.jsonl")]
)
def test_nothing_to_index_is_a_settings_error_that_says_why(docs, index, files, reason):
    write(docs, *files)
    with pytest.raises(SettingsError, match=f"nothing could be indexed.*{reason}"):
        index.update()


def test_a_home_that_cannot_be_written_is_a_settings_error(docs):
    write(docs, "a.txt")
    with pytest.raises(SettingsError, match="home: cannot keep the index"):
        LocalIndex([docs], docs / "a.txt").update()


def test_of_many_files_of_unknown_types_one_of_each_type_is_named(docs, index):
    write(docs, "good.txt", "z.dwg", *(f"{n:02}.bin" for n in range(30)))
    [line] = index.update()
    assert line.startswith("skipped 31 files of types that cannot be read: 00.bin, 01.bin")
    assert line.endswith("z.dwg, and 21 more")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
async def test_a_folder_whose_name_is_not_utf_8_is_read(tmp_path, home):
    folder = tmp_path / os.fsdecode(b"Vertr\xe4ge")
    folder.mkdir()
    (folder / os.fsdecode(b"M\xe4rz.csv")).write_text("Name,Amount\notter,2\n")
    (folder / "empty.txt").touch()
    local = LocalDocuments(Settings(docs=[folder], home=home), progress=False)

    [warning] = await local.update()

    [found] = (await local.search("otter", 5, None)).documents
    [table] = await local.tables()
    assert "empty.txt" in warning.encode().decode()
    assert await local.open(found.uri) == found
    assert (await local.query(f"SELECT amount FROM {table.name}")).rows == [(2,)]
    assert await local.has_lost((folder / "gone.txt").as_uri())
    assert stored_indexes(home)[0].sources == [folder]
