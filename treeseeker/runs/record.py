"""The run record: what every later version promises to read."""

import json
from typing import Any

from pydantic import BaseModel, ValidationError

from treeseeker.errors import StoreError
from treeseeker.report.result import Result
from treeseeker.state.run import Event, Run

FORMAT = 2
"""The models of `state/trees.py` read format 1 too, in which a step had one action."""


class Record(BaseModel):
    format: int = FORMAT
    settings: dict[str, Any]
    run: Run
    events: list[Event] = []
    result: Result | None = None
    """None until the run has ended."""


def refuse_newer(text: str) -> None:
    """Only the version is read: nothing else about a later format is known."""
    try:
        is_newer = json.loads(text)["format"] > FORMAT
    except (ValueError, KeyError, TypeError):
        return
    if is_newer:
        raise StoreError("this run was saved by a newer TreeSeeker: upgrade to use it")


def parse_record(text: str) -> Record:
    refuse_newer(text)
    try:
        return Record.model_validate_json(text)
    except ValidationError:
        raise StoreError("the record of this run is damaged") from None
