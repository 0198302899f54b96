import asyncio
import errno
import os
import signal
import subprocess
import sys
import threading
import time

import pytest

from treeseeker.errors import ReadError, SettingsError
from treeseeker.settings import Settings
from treeseeker.tools.index import LocalIndex, store, update
from treeseeker.tools.interruption import Interrupted
from treeseeker.tools.reading import formats
from treeseeker.tools.search.local import LocalDocuments

CHILD = """
import os, signal, sys
from pathlib import Path
from treeseeker.tools.index import LocalIndex, store, update
docs, home, fate = sys.argv[1:]
update.COMMIT_SECONDS = 0
save, saves = store.IndexStore.save, []
def save_or_die(self):
    saves.append(self)
    if fate == "killed" and len(saves) == 3:  # b.txt is committed, but not yet recorded.
        os.kill(os.getpid(), signal.SIGKILL)
    save(self)
store.IndexStore.save = save_or_die
index = LocalIndex([Path(docs)], Path(home))
print("ready", flush=True)
sys.stdin.read()
index.update()
print(len(index.search("otter", 20)))
"""


@pytest.fixture(autouse=True)
def three_files(docs):
    for name in "abc":
        (docs / f"{name}.txt").write_text(f"otter {name}")


def child(docs, home, fate):
    command = [sys.executable, "-c", CHILD, docs, home, fate]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment)


def texts(docs, home):
    """What a new start finds."""
    return sorted(found.passages[0].text for found in LocalIndex([docs], home).search("otter", 20))


def test_only_changed_and_added_files_are_read_and_deleted_ones_go(docs, home, index, files_read):
    index.update()
    files_read.clear()
    (docs / "b.txt").write_text("otter changed")
    (docs / "c.txt").unlink()
    (docs / "d.txt").write_text("otter d")

    assert texts(docs, home) == texts(docs, home) == ["otter a", "otter changed", "otter d"]
    assert files_read == ["b.txt", "d.txt"]
    index.update()
    assert index.open((docs / "c.txt").as_uri()) is None


def test_a_change_that_keeps_size_and_date_is_noticed(docs, home, index):
    before = (docs / "a.txt").stat()
    index.update()
    (docs / "a.txt").write_text("otter z")
    os.utime(docs / "a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert texts(docs, home) == ["otter b", "otter c", "otter z"]


def test_a_file_that_fails_halfway_leaves_nothing_behind(docs, home, index, monkeypatch):
    read_file = update.read_file

    def failing(path, warn):
        yield from read_file(path, warn)
        if path.name == "b.txt":
            raise ReadError("b.txt: cut short")

    monkeypatch.setattr(update, "read_file", failing)
    assert index.update() == ["b.txt: cut short"]
    assert texts(docs, home) == ["otter a", "otter c"]


def test_a_file_that_the_system_refused_is_tried_again(docs, home, index, monkeypatch):
    read_file = update.read_file

    def refusing(path, warn):
        if path.name == "b.txt":
            raise ReadError("b.txt: permission denied") from PermissionError()
        return read_file(path, warn)

    with monkeypatch.context() as patch:
        patch.setattr(update, "read_file", refusing)
        assert index.update() == ["b.txt: permission denied"]
    assert index.update() == []
    assert texts(docs, home) == ["otter a", "otter b", "otter c"]


def test_other_sets_of_documents_never_show(docs, home, index):
    index.update()
    narrow = LocalIndex([docs / "a.txt"], home)
    assert [found.uri for found in narrow.search("otter", 5)] == [(docs / "a.txt").as_uri()]
    assert narrow.open((docs / "b.txt").as_uri()) is None


def test_two_processes_update_at_once(docs, home):
    with child(docs, home, "spared") as one, child(docs, home, "spared") as other:
        assert one.stdout.readline() == other.stdout.readline() == "ready\n"
        one.stdin.close()
        other.stdin.close()
        assert one.stdout.read() == other.stdout.read() == "3\n"


def test_a_killed_update_is_finished_by_the_next(docs, home, files_read):
    with child(docs, home, "killed") as process:
        process.communicate()
    assert process.returncode == -9
    (docs / "b.txt").unlink()
    assert texts(docs, home) == ["otter a", "otter c"]
    assert files_read == ["c.txt"]


def test_an_interrupted_update_can_be_repeated_in_the_same_process(docs, home, index, monkeypatch):
    def interrupted(path, warn):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(update, "read_file", interrupted)
        with pytest.raises(KeyboardInterrupt):
            index.update()
    assert len(index.search("otter", 5)) == 3


@pytest.mark.parametrize("pattern", ["manifest.json", "meta.json", "*.store", "*.idx"])
@pytest.mark.parametrize("damage", ["removed", "overwritten"])
def test_a_damaged_index_is_rebuilt(docs, home, pattern, damage):
    LocalIndex([docs], home).update()
    [path] = home.rglob(pattern)
    if damage == "removed":
        path.unlink()
    else:
        path.write_bytes(b"\xff" * 8 + path.read_bytes()[8:])
    assert texts(docs, home) == ["otter a", "otter b", "otter c"]


@pytest.mark.parametrize("version", ["INDEX_VERSION", "READER_VERSION"])
def test_an_index_of_another_version_is_rebuilt_once(index, files_read, monkeypatch, version):
    assert index.update() == []
    monkeypatch.setattr(store, version, "another")
    [line] = index.update()
    assert "another release, so it was rebuilt" in line
    assert index.update() == []
    assert files_read == ["a.txt", "b.txt", "c.txt"] * 2


@pytest.mark.parametrize(("asked", "terminal"), [(True, True), (True, False), (False, True)])
def test_the_bar_needs_a_request_a_terminal_and_work(index, capsys, monkeypatch, asked, terminal):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    index.update(progress=asked)
    out, err = capsys.readouterr()
    assert out == ""
    assert "Indexing" in err if asked and terminal else err == ""
    index.update(progress=asked)
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("module", "step", "error"),
    [
        (formats, "assemble", MemoryError()),
        (formats, "assemble", RuntimeError("Memory allocation failed")),
        (update, "entries_of", MemoryError()),
    ],
)
def test_a_file_for_which_memory_ran_out_is_tried_again(
    docs, index, monkeypatch, module, step, error
):
    real, calls = getattr(module, step), []

    def failing_once(*arguments, **options):
        calls.append(step)
        if len(calls) == 2:
            raise error
        return real(*arguments, **options)

    monkeypatch.setattr(module, step, failing_once)
    [warning] = index.update()
    assert warning.startswith(f"cannot read {docs / 'b.txt'}: memory ran out")
    assert (index.update(), len(index.search("otter", 5))) == ([], 3)


@pytest.mark.parametrize(
    ("owner", "step", "error"),
    [
        (store.IndexStore, "save", OSError(errno.ENOSPC, "No space left on device")),
        (store.IndexStore, "seal", OSError(errno.ENOSPC, "No space left on device")),
        (update, "entries_of", ValueError("An IO error occurred: 'No space left on device'")),
    ],
)
def test_a_full_disk_is_named_with_its_cure(docs, home, index, monkeypatch, owner, step, error):
    def failing(*_):
        raise error

    with monkeypatch.context() as patch, pytest.raises(SettingsError, match="disk is full; free"):
        patch.setattr(owner, step, failing)
        index.update()
    assert texts(docs, home) == ["otter a", "otter b", "otter c"]


@pytest.mark.parametrize("parser", ["lets the interrupt pass", "turns it into an error"])
async def test_a_cancelled_update_stops_in_the_middle_of_a_file(docs, home, monkeypatch, parser):
    reading, stopped = threading.Event(), threading.Event()

    def endless(*_, **__):
        try:
            reading.set()
            for _ in range(6000):
                time.sleep(0.01)
        except Interrupted as error:
            stopped.set()
            raise error if parser.startswith("lets") else TypeError() from None

    local = LocalDocuments(Settings(docs=[docs], home=home), progress=False)
    with monkeypatch.context() as patch:
        patch.setattr(formats, "assemble", endless)
        task = asyncio.create_task(local.update())
        await asyncio.to_thread(reading.wait)
        task.cancel()
        assert await asyncio.to_thread(stopped.wait, 30)
    assert (await local.update(), await local.file_count()) == ([], 3)


@pytest.mark.slow
def test_ctrl_c_while_indexing_ends_the_command_with_status_130(docs, home):
    (docs / "large.csv").write_text("Name,Amount\n" + "otter,1\n" * 3_000_000)
    command = [sys.executable, "-m", "treeseeker", "ask", "Who?", "--docs", docs]
    options = {
        "env": os.environ | {"TREESEEKER_HOME": str(home), "HF_HUB_OFFLINE": "1"},
        # A job in a shell's background inherits an ignored SIGINT.
        "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    }
    with subprocess.Popen(command, stderr=subprocess.PIPE, **options) as process:
        while not list(home.glob("index/*/manifest.json")) and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == 130
    assert '"stamp":null' in next(home.glob("index/*/manifest.json")).read_text()
