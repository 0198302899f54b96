"""`treeseeker runs`"""

import json
import sys
from argparse import Namespace
from datetime import UTC, datetime

from treeseeker.errors import SettingsError, TreeSeekerError
from treeseeker.report.phrases import counted
from treeseeker.report.plain import one_line
from treeseeker.runs.store import RunStore
from treeseeker.settings import load_settings
from treeseeker.text.words import clip


def run(arguments: Namespace) -> int:
    store = RunStore(load_settings().home)
    if arguments.delete or arguments.delete_older_than is not None:
        return _delete(store, arguments.delete or [], arguments.delete_older_than)
    runs = store.listing()
    if arguments.json:
        print(json.dumps([run.model_dump() for run in runs], indent=2))
        return 0
    for run in runs:
        started = datetime.fromisoformat(run.started).astimezone().strftime("%Y-%m-%d %H:%M")
        print(f"{run.run_id}  {started}  {run.status:<11}  {one_line(clip(run.question, 80))}")
    if not runs:
        print("No runs are stored.", file=sys.stderr)
    return 0


def _delete(store: RunStore, named: list[str], days: int | None) -> int:
    ids = {store.full_id(id) for id in named}
    if days is not None:
        if days < 0:
            raise SettingsError("--delete-older-than takes a number of days, from 0 up")
        now = datetime.now(UTC)
        ids |= {
            run.run_id
            for run in store.listing()
            if run.status != "running" and (now - datetime.fromisoformat(run.started)).days >= days
        }
    refusals = []
    for id in sorted(ids):
        try:
            store.delete(id)
        except TreeSeekerError as error:  # One that must stay is no reason to keep the others.
            refusals.append(type(error)(f"{id} was not deleted: {error}"))
    print(f"Deleted {counted(len(ids) - len(refusals), 'run')}.", file=sys.stderr)
    if refusals:
        raise refusals[0]
    return 0
