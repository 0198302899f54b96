"""One goal's share of a round. It travels to its branch, and only the observation comes back."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import BaseModel

from treeseeker.nodes.deps import Deps, meter_for
from treeseeker.nodes.treemem import leaf_trace, summaries
from treeseeker.nodes.treemem.summaries import top_facts
from treeseeker.state import trees
from treeseeker.state.budget import Allowance, Phase
from treeseeker.state.goals import Kind, Where
from treeseeker.state.resolution import Candidate, candidates
from treeseeker.state.run import Run
from treeseeker.state.steps import Decision, Excerpt, Observation
from treeseeker.state.usage import Meter
from treeseeker.state.views import MAX_CANDIDATES, KnownFact
from treeseeker.text.words import unique


class StepView(BaseModel):
    """All that one branch needs, so that it runs without the rest of the state."""

    question: str
    today: str
    goal: str
    kind: Kind
    inputs: list[str]
    constraints: list[str]
    candidates: list[Candidate]
    summary: str
    trace: list[str]
    facts: list[KnownFact]
    premises: list[str]
    challenged: KnownFact | None
    read: list[str]
    """Marks of the passages already read. Code uses these; no prompt shows them."""
    refuted: list[tuple[str, str]]
    """The source and words of each quote whose fact was replaced. They are not shown again."""
    wrong_about: list[tuple[str, str]] = []
    """The attribute and words of those same quotes."""
    barred: list[str] = []
    where: Where = "any"
    file: str | None = None
    seen: list[str] = []
    """Marks of the documents to pass over."""
    depth: int | None = None
    """For a search that is made again: how far down the results the first one looked."""
    is_second_opinion: bool = False
    """The goal has an answer already."""


class Step(BaseModel):
    view: StepView
    allowance: Allowance
    observation: Observation
    focus: str = ""
    """The words by which passages and links are ranked."""
    excerpts: list[Excerpt] = []

    @contextmanager
    def metered(self) -> Iterator[Meter]:
        seen = self.observation
        meter = meter_for(self.allowance)
        meter.deadline -= seen.usage.seconds
        started = time.monotonic()
        yield meter
        meter.usage.seconds = time.monotonic() - started
        seen.usage += meter.usage
        seen.warnings += meter.warnings
        seen.failed, seen.ran_out = seen.failed or meter.failed, seen.ran_out or meter.ran_out


def steps_of(run: Run, deps: Deps) -> list[Step]:
    """The round's decisions, each with its view and an equal share of what may be spent."""
    acting = sum(decision.operation != "prune" for decision in run.decisions)
    phase: Phase = "search" if run.frontier else "check"
    allowance = run.budget.left(run.usage, phase).shared_by(max(acting, 1))
    return [
        Step(
            view=deps.use(step_view)(run, decision),
            allowance=allowance,
            observation=Observation(decision=decision),
        )
        for decision in run.decisions
    ]


def step_view(run: Run, decision: Decision) -> StepView:
    goal = run.goals[decision.goal]
    node = goal.tree.get(decision.node or "")
    challenged = decision.premises[0] if decision.operation == "challenge" else None
    is_renewal = decision.operation == "renew"
    steps = trees.taken(goal.tree)
    # What another goal read does not tell what these sources say.
    readers = steps if goal.is_aimed else [other for _, other in run.nodes()]
    wrong = run.refuted()
    looked = [step.depth for step in steps if step.action == decision.action]
    return StepView(
        question=run.topic,
        today=run.today,
        goal=goal.asked,
        kind=goal.kind,
        inputs=goal.inputs,
        constraints=[goal.fill(constraint) for constraint in goal.constraints],
        candidates=candidates(goal)[:MAX_CANDIDATES],
        summary=summaries.summary(run, goal, node),
        trace=leaf_trace.shown(run, node),
        facts=top_facts(run, goal, node, challenged),
        premises=decision.premises,
        challenged=KnownFact.of(run.facts[challenged]) if challenged else None,
        read=[mark for other in readers for mark in other.read],
        refuted=[(quote.source.uri, quote.text) for _, quote in wrong],
        wrong_about=[(fact.attribute, quote.text) for fact, quote in wrong],
        barred=run.barred,
        where=goal.where,
        file=goal.file,
        seen=unique(m for s in steps for m in s.seen if is_renewal or goal.kind == "findings"),
        depth=max(looked, default=0) or None if is_renewal else None,
        is_second_opinion=is_renewal and bool(goal.answers),
    )
