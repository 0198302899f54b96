"""Saved outcomes: one folder for each suite, method and settings, one line for each question."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, TypeAdapter, ValidationError

from treeseeker.evaluation.outcomes import Attempt, Outcome
from treeseeker.evaluation.suites import Suite


class _Discarded(BaseModel):
    id: str
    verdict: Literal["discarded"]


_ENTRY: TypeAdapter[Outcome | _Discarded] = TypeAdapter(Outcome | _Discarded)


class OutcomeLedger:
    """Only ever appended to, so a kill costs at most a line. The last line for an id counts."""

    def __init__(self, results: Path, suite: Suite, method: str, settings: dict[str, Any]) -> None:
        about = json.dumps(
            {"suite": suite.name, "digest": suite.digest, "method": method, **settings},
            indent=2,
            sort_keys=True,
        )
        key = hashlib.sha256(about.encode()).hexdigest()[:10]
        self.folder = results / suite.name / f"{method}-{key}"
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / "settings.json").write_text(about + "\n", encoding="utf-8")

    def saved(self) -> dict[str, Outcome]:
        path = self.folder / "results.jsonl"
        entries = {}
        for line in path.read_bytes().splitlines() if path.exists() else []:
            with suppress(ValidationError):
                entry = _ENTRY.validate_json(line)
                entries[entry.id] = entry
        return {id: entry for id, entry in entries.items() if isinstance(entry, Outcome)}

    def discard(self, ids: Iterable[str]) -> None:
        for id in sorted(self.saved().keys() & ids):
            self._append("results.jsonl", _Discarded(id=id, verdict="discarded").model_dump())

    def save(self, outcome: Outcome) -> None:
        self._append("results.jsonl", outcome.model_dump(mode="json"))

    def trace(self, outcome: Outcome, attempt: Attempt) -> None:
        """Each event and model call, for finding out what went wrong."""
        if outcome.text:
            events = [{"type": event.type, **event.data} for event in attempt.events]
            head = outcome.model_dump(include={"id", "verdict"})
            self._append("traces.jsonl", head | {"events": events, "calls": attempt.calls})

    def _append(self, name: str, record: dict[str, Any]) -> None:
        line = json.dumps(record, ensure_ascii=False).encode(errors="replace") + b"\n"
        with (self.folder / name).open("a+b") as file:
            file.seek(max(file.tell() - 1, 0))
            was_cut = file.read(1) not in (b"", b"\n")
            file.write(b"\n" * was_cut + line)
