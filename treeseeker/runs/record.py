"""The run record: what every later version promises to read."""

from typing import Any

from pydantic import BaseModel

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


def refuse_newer(saved: Any) -> None:
    """Only the version is read: nothing else about a later format is known."""
    format = saved.get("format") if isinstance(saved, dict) else None
    if isinstance(format, int) and format > FORMAT:
        raise StoreError("this run was saved by a newer TreeSeeker: upgrade to use it")
