"""From what a user types to an amendment of a finished run, or one line on what is wrong."""

from pathlib import Path
from urllib.parse import urlsplit

from treeseeker.errors import SettingsError
from treeseeker.paths import expanded
from treeseeker.report.phrases import place
from treeseeker.runs.record import Record
from treeseeker.runs.store import RunStore
from treeseeker.state.amendments import from_source
from treeseeker.state.jobs import Amendment
from treeseeker.state.run import Run
from treeseeker.text.user_input import checked_text
from treeseeker.text.words import unique

MAX_STATEMENT = 500
_SOURCES_NAMED = 5


def finished(home: Path, id: str) -> Record:
    record = RunStore(home).load(id)
    if record.result is None:
        raise SettingsError(f"the run has not ended: `treeseeker resume {record.run.id}` goes on")
    return record


def correction(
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
