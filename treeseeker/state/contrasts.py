"""A stated value beside the quotes that a goal found: what checks, comparisons and fields judge."""

from dataclasses import dataclass

from treeseeker.state import comparing, plan
from treeseeker.state.drafts import Stance
from treeseeker.state.facts import BoundEvidence, Quote
from treeseeker.state.goals import Answer, Goal
from treeseeker.state.jobs import SentenceClaim
from treeseeker.state.run import Run
from treeseeker.text.words import fingerprint

_MAX_QUOTES = 3


@dataclass(frozen=True)
class StanceInput:
    key: str
    """Equal for as long as an earlier judgement of it holds."""
    statement: str
    value: str
    found: str
    """The value that was read in the quotes."""
    quotes: list[Quote]


def evidence_of(run: Run, goal: Goal, answer: Answer) -> list[BoundEvidence]:
    """A goal that aims at some sources cites only those, though others may state the fact too."""
    found = [evidence for fact in answer.facts for evidence in run.evidence_for(fact)]
    return [e for e in found if goal.admits(e.quote.source)] or found


def _contrast(run: Run, statement: str, value: str, goal: Goal, answer: Answer) -> StanceInput:
    quotes = [evidence.quote for evidence in evidence_of(run, goal, answer)]
    key = fingerprint(statement, value.encode(errors="replace").hex(), answer.value, *answer.facts)
    return StanceInput(
        key, statement, value, answer.value, quotes[: _MAX_QUOTES * len(answer.facts)]
    )


def of_claim(run: Run, claim: SentenceClaim, answer: Answer) -> StanceInput:
    return _contrast(run, claim.text, claim.value, run.goals[claim.goal or ""], answer)


def of_match(run: Run, own: Answer, other: comparing.Said) -> StanceInput:
    return _contrast(run, run.facts[own.facts[0]].statement, own.value, *other)


def of_field(run: Run, goal: Goal, answer: Answer) -> StanceInput:
    return _contrast(run, f"{goal.asked} {answer.value}", answer.value, goal, answer)


def due(run: Run) -> list[StanceInput]:
    """All that the run's job needs judged."""
    found = [
        of_claim(run, claim, answer)
        for claim in run.job.claims
        if claim.goal
        for answer in run.goals[claim.goal].answers
    ]
    if run.job.kind == "compare":
        matches = comparing.matches(run)
        found += [of_match(run, m.own[1], other) for m in matches for other in m.others]
    if run.job.kind == "typed":
        found += [
            of_field(run, member, answer)
            for goal in plan.newly_planned(run)
            for member, answer in plan.answers(run, goal)
            if goal.label and not answer.derivation
        ]
    return list({contrast.key: contrast for contrast in found}.values())


def stance(run: Run, contrast: StanceInput) -> Stance | None:
    """None where it could not be judged."""
    return run.draft.stances.get(contrast.key) if run.draft else None
