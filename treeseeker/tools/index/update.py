"""Bring a store in line with the files on disk, reading only those that changed."""

import re
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import tantivy
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from treeseeker.errors import ReadError
from treeseeker.tools.index.discovery import printable
from treeseeker.tools.index.entries import entries_of, key_of
from treeseeker.tools.index.store import IndexedFile, IndexStore
from treeseeker.tools.interruption import Interruption
from treeseeker.tools.reading import read_file
from treeseeker.tools.reading.reports import is_report

COMMIT_SECONDS = 20
"""About the most work on finished files that a kill can cost."""
_WRITER_BYTES = 128_000_000
_NO_MEMORY = re.compile(r"(?:out of|enough|allocate) memory|memory allocation|bad_alloc", re.I)


def synchronize(
    store: IndexStore, stamps: dict[Path, str], progress: bool, interruption: Interruption
) -> list[str]:
    """Returns the warnings of every file, also of those that were read long ago."""
    paths = {key_of(str(path)): path for path in stamps}
    gone = store.files.keys() - paths.keys()
    stale = {
        key: path
        for key, path in paths.items()
        if key not in store.files or store.files[key].stamp != stamps[path]
    }
    if gone or stale:
        # The index and the manifest cannot change in one step, so the intent is saved first.
        store.files.update({key: IndexedFile() for key in [*gone, *stale]})
        store.save()
        # One thread keeps up with the reading, and keeps the order of equal scores fixed.
        writer = store.index.writer(_WRITER_BYTES, num_threads=1)
        try:
            # A killed commit leaves files whose names the next commit would want.
            writer.garbage_collect_files()
            for key in gone:
                writer.delete_documents_by_term("file", key)
                del store.files[key]
            _index_files(store, writer, stale, stamps, progress, interruption)
            writer.commit()
        except BaseException:
            # The writer must end before the lock is given up. Its own error would hide the first.
            with suppress(ValueError):
                writer.wait_merging_threads()
            raise
        writer.wait_merging_threads()
        store.seal()
    return [warning for key in paths for warning in store.files[key].warnings]


def _index_files(
    store: IndexStore,
    writer: tantivy.IndexWriter,
    stale: dict[int, Path],
    stamps: dict[Path, str],
    progress: bool,
    interruption: Interruption,
) -> None:
    committed, passages = time.monotonic(), 0
    with _bar(shown=progress and bool(stale) and sys.stderr.isatty()) as bar:
        work = "Indexing anew for this release" if store.was_outdated else "Indexing"
        task = bar.add_task(work, total=len(stale), passages=0)

        def count(added: int) -> None:
            nonlocal passages
            passages += added
            bar.update(task, passages=passages)

        for key, path in stale.items():
            with interruption.allowed():
                file = _index_file(writer, key, path, stamps[path], count)
            store.files[key] = file
            bar.advance(task)
            if time.monotonic() - committed >= COMMIT_SECONDS:
                writer.commit()
                store.save()
                committed = time.monotonic()


def _index_file(
    writer: tantivy.IndexWriter, key: int, path: Path, stamp: str, count: Callable[[int], None]
) -> IndexedFile:
    warnings: list[str] = []
    file = IndexedFile(stamp=stamp)
    writer.delete_documents_by_term("file", key)
    if is_report(path):
        warning = printable(f"{path} is a report of TreeSeeker's own, so it is no source")
        return IndexedFile(stamp=stamp, warnings=[warning])
    try:
        for ordinal, document in enumerate(read_file(path, warnings.append)):
            for entry in entries_of(document, key, ordinal):
                writer.add_document(entry)
            file.documents += bool(document.passages)
            file.passages += len(document.passages)
            file.characters += sum(len(passage.text) for passage in document.passages)
            count(len(document.passages))
    except (ReadError, MemoryError) as error:
        writer.delete_documents_by_term("file", key)
        lacks_memory = _lacks_memory(error)
        # Memory, a drive or a permission can come back with the file unchanged.
        may_pass = lacks_memory or isinstance(error.__cause__, OSError)
        file = IndexedFile(stamp="" if may_pass else stamp)
        out_of_memory = f"cannot read {path}: memory ran out; it is tried again at the next start"
        warnings.append(out_of_memory if lacks_memory else str(error))
    if not file.passages and not warnings:
        warnings.append(f"cannot read {path}: it holds no text")
    file.warnings = list(map(printable, warnings))
    return file


def _lacks_memory(error: BaseException | None) -> bool:
    """Parsers wrap the error in their own, and those written in C only name it."""
    while error and not isinstance(error, MemoryError):
        if not isinstance(error, ReadError) and _NO_MEMORY.search(str(error)):
            return True
        error = error.__cause__ or error.__context__
    return error is not None


def _bar(shown: bool) -> Progress:
    return Progress(
        TextColumn("{task.description}"),
        BarColumn(),
        MofNCompleteColumn(),
        # One JSON Lines file can be all the work, and then only this number moves.
        TextColumn("files, {task.fields[passages]:,} passages"),
        TimeElapsedColumn(),
        console=Console(stderr=True, quiet=not shown),
        transient=True,
        redirect_stdout=False,
        disable=not shown,
    )
