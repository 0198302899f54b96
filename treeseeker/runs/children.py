"""Correct, refresh and follow up a finished run, for the command line and the API alike."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from langchain_core.language_models import BaseChatModel
from langchain_core.retrievers import BaseRetriever

from treeseeker.errors import SettingsError
from treeseeker.jobs.correct import from_source
from treeseeker.paths import expanded
from treeseeker.report.phrases import place
from treeseeker.report.result import Result
from treeseeker.runs.driver import Driver
from treeseeker.runs.record import Record
from treeseeker.runs.requests import RunRequest
from treeseeker.runs.resuming import settings_of
from treeseeker.runs.store import RunStore
from treeseeker.settings import Settings, load_settings
from treeseeker.state.jobs import Amendment
from treeseeker.state.run import Run
from treeseeker.text.user_input import checked_text
from treeseeker.text.words import unique

MAX_STATEMENT = 500
_SOURCES_NAMED = 5


@dataclass(frozen=True)
class ChildRun:
    settings: Settings
    work: Callable[[Driver], Awaitable[Result]]


def to_correct(
    id: str,
    given: dict[str, Any],
    evidence: str | None,
    statement: str | None,
    wrong: bool,
    distrust: str | Path | None,
) -> ChildRun:
    parent = finished(id, given.get("home"))
    change = _amendment(parent.run, evidence, statement, wrong, distrust)
    return ChildRun(_settings(parent, given), lambda driver: driver.amend(parent, change))


def to_refresh(id: str, given: dict[str, Any]) -> ChildRun:
    parent, change = finished(id, given.get("home")), Amendment(kind="refresh")
    settings = _settings(parent, given | {"no_cache": True})
    return ChildRun(settings, lambda driver: driver.amend(parent, change))


def to_follow_up(id: str, given: dict[str, Any], request: RunRequest) -> ChildRun:
    parent = finished(id, given.get("home"))
    return ChildRun(_settings(parent, given), lambda driver: driver.follow_up(parent, request))


def objects_in(given: dict[str, Any]) -> dict[str, Any]:
    return {
        n: value for n, value in given.items() if isinstance(value, BaseChatModel | BaseRetriever)
    }


def finished(id: str, home: Path | None = None) -> Record:
    record = RunStore(load_settings(home=home).home).load(id)
    if record.result is None:
        raise SettingsError(f"the run has not ended: `treeseeker resume {record.run.id}` goes on")
    return record


def _settings(parent: Record, given: dict[str, Any]) -> Settings:
    """The parent's settings under those given. An object takes the place of the stored name."""
    objects = objects_in(given)
    stored = {name: value for name, value in parent.settings.items() if name not in objects}
    named = {name: value for name, value in given.items() if name not in objects}
    return settings_of(parent.model_copy(update={"settings": stored}), named)


def _amendment(
    run: Run, evidence: str | None, statement: str | None, wrong: bool, distrust: str | Path | None
) -> Amendment:
    ways = (statement is not None) + wrong + (distrust is not None)
    if ways != 1 or (evidence is None) != (distrust is not None):
        raise SettingsError("give evidence with either statement or wrong, or give distrust alone")
    if evidence is None:
        return Amendment(kind="distrust", text=_bar(run, str(distrust).strip()))
    fact = _fact(run, evidence)
    if statement is None:
        return Amendment(kind="withdraw", fact=fact)
    text = " ".join(checked_text(statement, "statement", MAX_STATEMENT).split())
    return Amendment(kind="replace", fact=fact, text=text)


def _fact(run: Run, typed: str) -> str:
    """`E3`, `[E3]`, `e3` and `3` all name the same evidence."""
    id = "E" + typed.strip("[] ").upper().removeprefix("E")
    if id not in run.evidence:
        raise SettingsError(f"evidence: the run has no {typed!r}: see `treeseeker show {run.id}`")
    evidence = run.evidence[id]
    if evidence.status != "active":
        raise SettingsError(f"evidence: {id} was already {evidence.status}")
    return evidence.fact


def _bar(run: Run, typed: str) -> str:
    """The reading of it, as an address or a path, that some active evidence comes from."""
    name, mark, record = typed.partition("#")
    paths = [Path(typed), Path(name)] if typed and "\0" not in typed else []
    spellings = [expanded(p).resolve().as_uri() for p in paths]
    spellings[1:] = [uri + mark + record for uri in spellings[1:]]
    if typed.lower().startswith(("http://", "https://")):
        spellings.append(typed.partition("://")[2])
    for bar in filter(None, [*spellings, typed]):
        if from_source(run, bar):
            return bar
    uris = (e.quote.source.uri for e in run.evidence.values() if e.status == "active")
    used = unique(urlsplit(uri).hostname or place(uri) for uri in uris)
    known = f"; its sources include {', '.join(used[:_SOURCES_NAMED])}" if used else ""
    raise SettingsError(f"distrust: nothing in the run comes from {typed!r}{known}")
