"""Run records in SQLite. Every method blocks, and is safe across threads and processes."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from treeseeker.errors import SettingsError, StoreError
from treeseeker.graph.channels import Json
from treeseeker.runs.database import DamagedError, explained, reading, set_aside, writing
from treeseeker.runs.deltas import difference
from treeseeker.runs.listing import Lineage, ListedRun, Listing, RunPage
from treeseeker.runs.record import FORMAT, Record, refuse_newer
from treeseeker.runs.versions import Versions

MAX_PAGE = 1000
MAX_SEARCH = 500
_UNFINISHED = "interrupted"


class _TakenError(Exception):
    """Another thread or process holds the run's lock."""


class RunStore:
    def __init__(self, home: Path) -> None:
        self._path = home / "runs.sqlite"
        self._unfinished = home / "unfinished"

    def save(self, record: Record) -> None:
        saved = record.model_dump(mode="json")
        self.advance(saved, None, saved)

    def advance(self, first: Json, last: Json | None, record: Json) -> None:
        """Save a run that began as `first`, and was `last` when it was last saved."""
        try:
            self._advance(first, last, record)
        except DamagedError:
            set_aside(self._path)
            self._advance(first, last, record)

    def _advance(self, first: Json, last: Json | None, record: Json) -> None:
        run, result = record["run"], record["result"]
        id = run["id"]
        listed = ListedRun(
            run_id=id,
            parent_run_id=run["parent_id"],
            question=run["question"],
            status=result["status"] if result else _UNFINISHED,
            answer=result["answer"] if result else None,
            started=datetime.now(UTC).isoformat(timespec="seconds"),
        )
        with writing(self._path) as db:
            Listing(db).put(listed)
            versions = Versions(db)
            if result or last is None or versions.span(id)[0] is None:
                # A run that has ended keeps one version. Until then, checkpoints need its first.
                last = record if result else first
                versions.remove(id)
                versions.add(id, last, base=versions.span(run["parent_id"])[1])
            if last is not record:
                versions.add_delta(id, difference(last, record), base=versions.span(id)[1])

    def full_id(self, id: str) -> str:
        """The id of the one run whose id starts so."""
        with reading(self._path) as db:
            return _named(Listing(db), id).run_id

    def load(self, id: str) -> Record:
        id = self.full_id(id)
        with _intact(id), reading(self._path) as db:
            versions = Versions(db)
            saved = versions.read(versions.span(id)[1])
            refuse_newer(saved)
            return Record.model_validate(saved).model_copy(update={"format": FORMAT})

    def first_and_last(self, id: str) -> tuple[Json, Json]:
        """The versions of its record that `advance` goes on from."""
        with _intact(id), reading(self._path) as db:
            versions = Versions(db)
            first, last = map(versions.read, versions.span(id))
        return first, last

    def listing(self, search: str = "") -> list[ListedRun]:
        """Newest first. `search` is as for `page`."""
        return self._page(search, None, None).runs

    def page(self, search: str = "", limit: int = 50, cursor: int | None = None) -> RunPage:
        """The newest runs, or those from a page's `next` on.

        Each word of `search` must begin a word of the question or the answer, whatever its case
        or accents.
        """
        if not 1 <= limit <= MAX_PAGE:
            raise SettingsError(f"limit: must be from 1 to {MAX_PAGE}")
        return self._page(search, limit, cursor)

    def _page(self, search: str, limit: int | None, cursor: int | None) -> RunPage:
        if len(search) > MAX_SEARCH:
            raise SettingsError(f"search: must be at most {MAX_SEARCH} characters")
        with reading(self._path) as db:
            page = Listing(db).page(search, limit, cursor)
        self._mark_running(page.runs)
        return page

    def lineage(self, id: str) -> Lineage:
        """The run with its ancestors and its children."""
        with reading(self._path) as db:
            listing = Listing(db)
            found = listing.lineage(_named(listing, id))
        self._mark_running([*found.ancestors, found.run, *found.children])
        return found

    def _mark_running(self, runs: list[ListedRun]) -> None:
        for run in runs:
            if run.status == _UNFINISHED and self._is_claimed(run.run_id):
                run.status = "running"

    def delete(self, id: str) -> None:
        """Its children stay whole, and keep only what they inherited."""
        with self.claim(id), writing(self._path) as db:
            versions = Versions(db)
            with suppress(ValueError):  # A damaged record can be deleted too.
                refuse_newer(versions.read(versions.span(id)[1]))
            versions.remove(id)
            Listing(db).remove(id)

    def checkpoints(self, id: str, graph_version: str) -> Path:
        """Checkpoints name the graph's nodes, so each version of the graph keeps its own."""
        return self._unfinished / f"{id}.{graph_version}.sqlite"

    def drop_checkpoints(self, id: str) -> None:
        for path in self._unfinished.glob(f"{id}.*.sqlite*"):
            path.unlink(missing_ok=True)

    @contextmanager
    def claim(self, id: str) -> Iterator[None]:
        """Keeps others off a run. Afterwards only an unfinished run still has checkpoints."""
        with suppress(DamagedError), reading(self._path):
            pass  # A newer version's store is refused before anything beside it is touched.
        with ExitStack() as held:
            with explained(self._path.parent):
                self._unfinished.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._sweep()
                try:
                    # Whoever lists or sweeps the runs holds a lock for a moment.
                    held.enter_context(self._locked(id, wait=0.5))
                except _TakenError:
                    raise SettingsError(f"run {id} is still running") from None
            held.callback(self._tidy, id)
            yield

    @contextmanager
    def _locked(self, id: str, wait: float = 0) -> Iterator[None]:
        """The system lets go if this process is killed."""
        path = self._unfinished / f"{id}.lock"
        lock = FileLock(path, timeout=wait, thread_local=False)
        try:
            lock.acquire()
        except Timeout:
            raise _TakenError from None
        try:
            yield
        finally:
            # Before the release, so that a waiter finds the file gone and makes another.
            # Windows refuses, and there the release removes it.
            with suppress(OSError):
                path.unlink()
            lock.release()

    def _is_claimed(self, id: str) -> bool:
        if not (self._unfinished / f"{id}.lock").exists():
            return False
        try:
            with self._locked(id):
                return False
        except _TakenError:
            return True
        except OSError:  # In a read-only home, no lock can be tried.
            return False

    def _is_unfinished(self, id: str) -> bool:
        with reading(self._path) as db:
            run = Listing(db).get(id)
        return run is not None and run.status == _UNFINISHED

    def _tidy(self, id: str) -> None:
        with suppress(DamagedError):
            if not self._is_unfinished(id):
                self.drop_checkpoints(id)

    def _sweep(self) -> None:
        """Clears up after processes that were killed before their first save or after the last."""
        for id in {path.name.partition(".")[0] for path in self._unfinished.iterdir()}:
            with suppress(_TakenError), self._locked(id):
                self._tidy(id)


def _named(listing: Listing, id: str) -> ListedRun:
    found = listing.starting_with(id.strip().lower())
    if len(found) != 1:
        problem = "several runs start with" if found else "there is no run"
        raise SettingsError(f"{problem} {id!r}: see `treeseeker runs`")
    return found[0]


@contextmanager
def _intact(id: str) -> Iterator[None]:
    try:
        yield
    except ValueError:
        raise StoreError(
            f"the record of run {id} is damaged: `treeseeker runs --delete {id}` removes it"
        ) from None
