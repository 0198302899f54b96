"""`treeseeker runs`"""

import json
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import asdict
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from rich.filesize import decimal

from treeseeker.errors import SettingsError, TreeSeekerError
from treeseeker.report.phrases import counted
from treeseeker.report.plain import one_line
from treeseeker.runs.listing import ListedRun
from treeseeker.runs.store import RunStore
from treeseeker.runs.usage import disk_use
from treeseeker.settings import Settings, load_settings
from treeseeker.text.words import clip
from treeseeker.tools.cache import Cache
from treeseeker.tools.index.stored import stored_indexes

_MOST_DAYS = 100_000


def run(arguments: Namespace) -> int:
    settings = load_settings()
    store = RunStore(settings.home)
    older, prune = arguments.delete_older_than, arguments.prune
    for flag, days in (("--delete-older-than", older), ("--prune", prune)):
        if days is not None and days < 0:
            raise SettingsError(f"{flag} takes a number of days, from 0 up")
    deletes = bool(arguments.delete) or older is not None
    removes = deletes or prune is not None
    asked = [arguments.usage, arguments.record is not None, arguments.search is not None]
    if removes + sum(asked) > 1:
        raise SettingsError("give --search, --record or --usage by itself")
    if removes:
        ids = _to_delete(store, arguments.delete or [], older) if deletes else []
        # Pruning comes first, because on a full disk it makes the room that deleting needs.
        refusals = [] if prune is None else _prune(settings, min(prune, _MOST_DAYS))
        refusals += _delete(store, ids) if deletes else []
        if refusals:
            raise refusals[0]
    elif arguments.record is not None:
        print(store.load(arguments.record).model_dump_json(indent=2, ensure_ascii=True))
    elif arguments.usage:
        _print_usage(settings.home, arguments.json)
    elif arguments.search is not None:
        _print_runs(store.listing(arguments.search), arguments.json, "No run matches.")
    else:
        _print_runs(store.listing(), arguments.json, "No runs are stored.")
        if not arguments.json:
            _print_totals(settings.home)
    return 0


def _print_runs(runs: list[ListedRun], as_json: bool, if_none: str) -> None:
    if as_json:
        print(json.dumps([run.model_dump() for run in runs], indent=2))
        return
    for run in runs:
        question = one_line(clip(run.question, 80))
        print(f"{run.run_id}  {_local(run.started)}  {run.status:<11}  {question}")
    if not runs:
        print(if_none, file=sys.stderr)


def _print_totals(home: Path) -> None:
    totals: Counter[str] = Counter()
    for use in disk_use(home):
        totals["indexes" if use.kind == "index" else use.kind] += use.bytes
    if totals:
        parts = ", ".join(f"{kind} {decimal(size)}" for kind, size in totals.items())
        print(f"On disk: {parts}. See --usage and --prune.", file=sys.stderr)


def _print_usage(home: Path, as_json: bool) -> None:
    uses = disk_use(home)
    if as_json:
        print(json.dumps(list(map(asdict, uses)), indent=2))
        return
    for use in uses:
        what = ", ".join(use.sources) or use.path
        used = f" (last used {_local(use.last_used)})" if use.last_used else ""
        print(f"{decimal(use.bytes):>10}  {use.kind:<12}  {one_line(what)}{used}")
    print(f"{decimal(sum(use.bytes for use in uses)):>10}  {'in all':<12}  {one_line(str(home))}")


def _local(moment: str) -> str:
    return datetime.fromisoformat(moment).astimezone().strftime("%Y-%m-%d %H:%M")


def _to_delete(store: RunStore, named: list[str], days: int | None) -> list[str]:
    """Newest first, so that no child takes over its parent's part only to be deleted next."""
    ids, now = {store.full_id(id) for id in named}, datetime.now(UTC)
    return [
        run.run_id
        for run in store.listing()
        if run.run_id in ids
        or (
            days is not None
            and run.status != "running"
            and (now - datetime.fromisoformat(run.started)).days >= days
        )
    ]


def _delete(store: RunStore, ids: list[str]) -> list[TreeSeekerError]:
    refusals = _each({f"{id} was not deleted: ": partial(store.delete, id) for id in ids})
    print(f"Deleted {counted(len(ids) - len(refusals), 'run')}.", file=sys.stderr)
    return refusals


def _prune(settings: Settings, days: int) -> list[TreeSeekerError]:
    def prunable() -> int:
        return sum(use.bytes for use in disk_use(settings.home) if use.kind in ("index", "cache"))

    before, now = prunable(), datetime.now(UTC)
    old = [i for i in stored_indexes(settings.home) if (now - i.last_used).days >= days]
    removals: dict[str, Callable[[], None]] = {f"{i.path.name} was kept: ": i.remove for i in old}
    refusals = _each(removals | {"": partial(Cache(settings).prune, days)})
    print(f"Freed {decimal(max(0, before - prunable()))}.", file=sys.stderr)
    return refusals


def _each(removals: Mapping[str, Callable[[], None]]) -> list[TreeSeekerError]:
    """One that must stay is no reason to keep the others. A key goes before its error."""
    refusals = []
    for label, remove in removals.items():
        try:
            remove()
        except TreeSeekerError as error:
            refusals.append(type(error)(f"{label}{error}"))
    return refusals
