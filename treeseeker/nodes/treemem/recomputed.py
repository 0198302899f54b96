"""A scan or a query that is made again: its result takes the place of the old one."""

from collections.abc import Sequence
from typing import Literal
from urllib.parse import unquote

from treeseeker.state.facts import BoundEvidence, Correction, Quote
from treeseeker.state.goals import Goal
from treeseeker.state.jobs import Change
from treeseeker.state.repair import retract
from treeseeker.state.run import Run
from treeseeker.state.steps import Observation
from treeseeker.state.trees import taken


def supersede(run: Run, observation: Observation, found: Sequence[str | None]) -> None:
    """`found` has the fact of each of the observation's findings."""
    anew = {
        id: finding
        for id, finding in zip(found, observation.reading.findings, strict=True)
        if id and finding.quote.computation
    }
    for old in [e for e in run.evidence.values() if e.status == "active" and e.quote.computation]:
        result = observation.computed.get(old.quote.source.uri)
        if why := observation.refused.get(old.quote.source.uri):
            run.corrections += retract(run, [old], f"It can no longer be computed: {why}")
        if result is None or result.digest == old.quote.digest:
            continue
        _note_inputs(run, old, result)
        if f"\n{old.quote.text}\n" in f"\n{result.text}\n":
            changes = {name: getattr(result, name) for name in ("heading", "digest", "computation")}
            old.quote = old.quote.model_copy(update=changes)
        elif old.fact in anew:  # Another figure of its line has changed, and not its own.
            old.status = "withdrawn"
        else:
            alike = (id for id, new in anew.items() if new.same_subject(run.facts[old.fact]))
            new = next(alike, next(iter(anew)) if len(anew) == 1 else None)
            reason = "What it was computed from has changed."
            run.corrections.append(Correction(old=old.fact, new=new, reason=reason, cause="source"))


def deselect(run: Run, goal: Goal, observation: Observation) -> None:
    """What came from a document that no longer meets a request's conditions is withdrawn."""
    lost = []
    for request, now in observation.selected.items():
        for node in taken(goal.tree):
            gone = set(node.reach.members.get(request, [])) - set(now)
            held = (run.evidence[id] for id in node.evidence)
            lost += [e for e in held if e.status == "active" and e.quote.source.uri in gone]
    run.corrections += retract(run, lost, "Its document no longer meets the conditions.")


def _note_inputs(run: Run, old: BoundEvidence, result: Quote) -> None:
    assert old.quote.computation and result.computation
    before, now = old.quote.computation.documents, result.computation.documents
    for uri in sorted(set(before) ^ set(now)) if run.baseline is not None else []:
        kind: Literal["added", "removed"] = "added" if uri in now else "removed"
        text = f"{unquote(uri.rpartition('/')[2])} {'now' if uri in now else 'no longer'} counts"
        run.note(Change(kind=kind, text=text, uri=uri, evidence=[]))
