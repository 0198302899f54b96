"""A user's word against a fact or a source, turned into corrections for the one repair function."""

from collections.abc import Sequence

from treeseeker.state import memory
from treeseeker.state.blocklist import is_blocked
from treeseeker.state.facts import USER, BoundEvidence, Correction, Fact, Source
from treeseeker.state.repair import look_again
from treeseeker.state.run import Run
from treeseeker.state.steps import Excerpt, Finding
from treeseeker.text.values import compatible
from treeseeker.text.words import contains, unique


def _subject(fact: Fact) -> str:
    return fact.attribute if fact.attribute.endswith("?") else f"{fact.entity}, {fact.attribute}:"


def as_excerpt(run: Run, old: Fact, statement: str) -> Excerpt:
    """The heading says what it corrects, so that a bare value can be cited too."""
    return Excerpt(
        text=statement,
        sentences=[(0, len(statement))],
        heading=_subject(old),
        source=Source(kind=USER, uri=f"user:{run.id}", retrieved=run.today),
    )


def replace(run: Run, old: Fact, statement: str, value: str) -> list[Correction]:
    """File the user's statement where the old fact came in. It beats that fact and its rivals."""
    finding = Finding(
        entity=old.entity,
        attribute=old.attribute,
        value=value,
        statement=statement if contains(statement, old.entity) else f"{_subject(old)} {value}",
        quote=as_excerpt(run, old, statement).quote(0, 0),
    )
    new = memory.add_finding(run, *run.holder(old.id), finding)
    rivals = [
        run.facts[id]
        for dispute in run.open_disputes()
        if old.id in dispute.facts
        for id in dispute.facts
        if not compatible(run.facts[id].value, value)
    ]
    losers = unique(fact.id for fact in [*_alike(run, old), *rivals] if fact.id != new)
    return [Correction(old=id, new=new, reason="You corrected it.", cause="user") for id in losers]


def withdraw(run: Run, old: Fact) -> list[Correction]:
    reason = "You marked it as wrong."
    return [Correction(old=f.id, new=None, reason=reason, cause="user") for f in _alike(run, old)]


def _alike(run: Run, fact: Fact) -> list[Fact]:
    """The fact, and any other that says the same more or less exactly."""
    if run.job.kind == "compare":
        return [fact]
    return [
        other
        for other in run.active_facts()
        if other.same_subject(fact) and compatible(other.value, fact.value)
    ]


def from_source(run: Run, bar: str) -> list[BoundEvidence]:
    return [
        evidence
        for evidence in run.evidence.values()
        if evidence.status == "active" and is_blocked(evidence.quote.source.uri, "", [bar])
    ]


def distrust(run: Run, bar: str) -> list[Correction]:
    run.barred = unique([*run.barred, bar])
    return retract(run, from_source(run, bar), "You distrust its source.")


def retract(run: Run, lost: Sequence[BoundEvidence], reason: str) -> list[Correction]:
    """Take quotes away. A fact that has others stands on those; the rest are due for repair."""
    ids = {evidence.id for evidence in lost}
    corrections = []
    for fact in unique(evidence.fact for evidence in lost):
        left = [e.id for e in run.evidence_for(fact) if e.id not in ids]
        if not left:
            corrections.append(Correction(old=fact, new=None, reason=reason, cause="source"))
            continue
        gone = ids & set(run.facts[fact].evidence)
        for _, node in run.nodes():
            # What is left may have been found by a challenge, which itself rests on the fact.
            if gone & set(node.evidence):
                node.evidence = unique(node.evidence + left)
        for id in gone:
            run.evidence[id].status = "withdrawn"
        _reopen_aimed(run, fact)
    return corrections


def _reopen_aimed(run: Run, fact: str) -> None:
    """A goal that aims at some sources is not answered by what only others still say."""
    for goal in run.goals.values():
        stale = [answer for answer in goal.answers if fact in answer.facts]
        if stale and not any(goal.admits(e.quote.source) for e in run.evidence_for(fact)):
            goal.answers = [answer for answer in goal.answers if answer not in stale]
            goal.status, goal.stalls = "open" if goal.in_plan else goal.status, 0
            look_again(
                goal, {n.id for n in goal.tree.values() if run.facts[fact] in run.held_by([n])}
            )
