"""A count or a sum that was computed again from other rows takes the place of the old result."""

from collections.abc import Sequence
from typing import Literal
from urllib.parse import unquote

from treeseeker.state.facts import BoundEvidence, Correction, Quote
from treeseeker.state.jobs import Change
from treeseeker.state.run import Run
from treeseeker.state.steps import Observation


def supersede(run: Run, observation: Observation, found: Sequence[str | None]) -> None:
    """`found` has the fact of each of the observation's findings."""
    anew = {
        id: finding
        for id, finding in zip(found, observation.reading.findings, strict=True)
        if id and finding.quote.computation
    }
    for old in [e for e in run.evidence.values() if e.status == "active" and e.quote.computation]:
        result = observation.computed.get(old.quote.source.uri)
        if result is None or result.digest == old.quote.digest:
            continue
        _note_inputs(run, old, result)
        if old.quote.text in result.text:
            changes = {name: getattr(result, name) for name in ("heading", "digest", "computation")}
            old.quote = old.quote.model_copy(update=changes)
        elif old.fact in anew:  # Another figure of its line has changed, and not its own.
            old.status = "withdrawn"
        else:
            alike = (id for id, new in anew.items() if new.same_subject(run.facts[old.fact]))
            new = next(alike, next(iter(anew)) if len(anew) == 1 else None)
            reason = "What it was computed from has changed."
            run.corrections.append(Correction(old=old.fact, new=new, reason=reason, cause="source"))


def _note_inputs(run: Run, old: BoundEvidence, result: Quote) -> None:
    assert old.quote.computation and result.computation
    before, now = old.quote.computation.documents, result.computation.documents
    for uri in sorted(set(before) ^ set(now)) if run.baseline is not None else []:
        kind: Literal["added", "removed"] = "added" if uri in now else "removed"
        text = f"{unquote(uri.rpartition('/')[2])} {'now' if uri in now else 'no longer'} counts"
        run.note(Change(kind=kind, text=text, uri=uri, evidence=[]))
