"""A branch's share of a round. It travels to the branch, and only observations come back."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from pydantic import BaseModel, Field

from treeseeker.nodes.deps import Deps, meter_for
from treeseeker.nodes.treemem import leaf_trace, summaries
from treeseeker.nodes.treemem.premises import collected
from treeseeker.state import plan, trees
from treeseeker.state.budget import Allowance, Phase
from treeseeker.state.facts import Fact
from treeseeker.state.goals import Goal, Kind, Where
from treeseeker.state.resolution import Candidate, candidates
from treeseeker.state.run import Collection, Run
from treeseeker.state.steps import Decision, Excerpt, Observation
from treeseeker.state.trees import Lead, described
from treeseeker.state.usage import Meter
from treeseeker.state.views import MAX_CANDIDATES, KnownFact, answers_so_far
from treeseeker.text.words import clip, unique
from treeseeker.tools.passage_ranking import Limits

T = TypeVar("T")

MEMBERS_PER_STEP = 20
_MAX_TRIED = 6
_MAX_OTHER_GOALS = 5
_MAX_LEADS = 4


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
    answers: str = ""
    tried: str = ""
    other_goals: list[str] = []
    trace: list[str]
    facts: list[KnownFact]
    facts_left_out: int = 0
    leads: list[Lead] = []
    collection: Collection = Field(default_factory=Collection)
    fact_rows: list[dict[str, str]] = []
    """The run's facts as a table, where a query asks for that."""
    premises: list[str]
    challenged: KnownFact | None
    quoted: list[tuple[str, str]] = []
    """The source and words of its quotes, which cannot test it."""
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
    """Marks of the documents that the goal's earlier steps were given."""
    wants_new: bool = False
    """Whether those are passed over."""
    depth: int | None = None
    """For a search that is made again: how far down the results the first one looked."""
    is_second_opinion: bool = False
    """The goal has an answer already."""


class Task(BaseModel):
    """One decision, on its way through the branch."""

    view: StepView
    observation: Observation
    shares: list[tuple[str, Limits]] = []
    """For each action: the words by which passages are ranked, and how much it may show."""
    excerpts: list[Excerpt] = []
    notices: list[str] = []
    """For the reader: each action, with what it left out or why it failed."""
    needs_reader: bool = False


class Step(BaseModel):
    """Tasks that share one reading: one goal's, those of many members, or all challenges."""

    run_id: str
    tasks: list[Task]
    allowance: Allowance

    @contextmanager
    def metered(self, tasks: Sequence[Task]) -> Iterator[Meter]:
        """The first task is charged, and a failure is that of all."""
        first = tasks[0].observation
        meter = meter_for(self.allowance)
        meter.deadline -= first.usage.seconds
        started = time.monotonic()
        yield meter
        meter.usage.seconds = time.monotonic() - started
        first.usage += meter.usage
        first.warnings += meter.warnings
        for seen in (task.observation for task in tasks):
            seen.failed, seen.ran_out = (
                seen.failed or meter.failed,
                seen.ran_out or meter.stop_reason,
            )


def batched(items: Sequence[T], key: Callable[[T], str | None]) -> list[list[T]]:
    """Items with the same key go together, up to a limit. One with no key goes alone."""
    batches: list[list[T]] = []
    filling: dict[str | None, list[T]] = {}
    for item in items:
        name = key(item)
        if name is None or not 0 < len(filling.get(name, [])) < MEMBERS_PER_STEP:
            filling[name] = []
            batches.append(filling[name])
        filling[name].append(item)
    return batches


def family_of(goal: Goal) -> str | None:
    return goal.origin if goal.kind not in ("findings", "identification") else None


def steps_of(run: Run, deps: Deps) -> list[Step]:
    """The round's decisions, each with its view, and an equal share of what may be spent."""

    def key(decision: Decision) -> str | None:
        if decision.operation == "challenge":
            return decision.operation
        return family_of(run.goals[decision.goal]) if decision.actions else None

    batches = deps.use(batched)(run.decisions, key)
    acting = sum(bool(batch[0].actions) for batch in batches)
    phase: Phase = "search" if run.frontier else "check"
    allowance = run.budget.left(run.usage, phase).shared_by(max(acting, 1))
    view = deps.use(step_view)
    return [
        Step(
            run_id=run.id,
            tasks=[Task(view=view(run, d), observation=Observation(decision=d)) for d in batch],
            allowance=allowance,
        )
        for batch in batches
    ]


def step_view(run: Run, decision: Decision) -> StepView:
    goal = run.goals[decision.goal]
    node = goal.tree.get(decision.node or "")
    challenged = decision.premises[0] if decision.operation == "challenge" else None
    is_renewal = decision.operation == "renew"
    steps, wrong = trees.taken(goal.tree), run.refuted()
    # What another goal read does not tell what these sources say.
    readers = (
        steps if goal.is_aimed or (goal.origin and not challenged) else [n for _, n in run.nodes()]
    )
    looked = [step.depth for step in steps if step.actions == decision.actions]
    premises = unique([*decision.premises, *(id for a in decision.actions for id in a.premises)])
    facts = summaries.known_facts(run, goal, node, premises)
    shown = {fact.id for fact in facts}
    tried = (described(run.actions_of(step)) for step in steps[-_MAX_TRIED:])
    others = (
        g for g in plan.newly_planned(run) if g.status in ("open", "waiting") and g is not goal
    )
    uses_facts = any(action.args.get("facts") for action in decision.actions)
    return StepView(
        question=run.topic,
        today=run.today,
        goal=goal.asked,
        kind=goal.kind,
        inputs=goal.inputs,
        constraints=[goal.fill(constraint) for constraint in goal.constraints],
        candidates=candidates(goal)[:MAX_CANDIDATES],
        summary=summaries.summary(run, goal, node),
        answers=answers_so_far(goal),
        tried=" / ".join(clip(text, 160) for text in tried if text),
        other_goals=[clip(g.asked, 200) for g in others if not (g.is_aimed or goal.origin)][
            :_MAX_OTHER_GOALS
        ],
        trace=leaf_trace.shown(run, node) if node and not node.evidence else [],
        facts=facts,
        facts_left_out=sum(f.id not in shown and f.value != "no" for f in run.held_by(steps)),
        leads=[lead for lead in (node.leads if node else []) if lead.origin == "page"][:_MAX_LEADS],
        collection=run.collection,
        fact_rows=[_row(run, fact) for fact in (collected(run) if uses_facts else [])],
        premises=premises,
        challenged=KnownFact.of(run.facts[challenged]) if challenged else None,
        quoted=[
            (e.quote.source.uri, e.quote.text)
            for e in (run.evidence_for(challenged) if challenged else [])
        ],
        read=[mark for other in readers for mark in other.read],
        refuted=[(quote.source.uri, quote.text) for _, quote in wrong],
        wrong_about=[(fact.attribute, quote.text) for fact, quote in wrong],
        barred=run.barred,
        where=goal.where,
        file=goal.file,
        seen=unique(mark for step in steps for mark in step.seen),
        wants_new=is_renewal or (goal.kind == "findings" and not (node and node.next)),
        depth=max(looked, default=0) or None if is_renewal else None,
        is_second_opinion=is_renewal and bool(goal.answers),
    )


def _row(run: Run, fact: Fact) -> dict[str, str]:
    uri = run.evidence_for(fact.id)[0].quote.source.uri
    return {"entity": fact.entity, "attribute": fact.attribute, "value": fact.value, "uri": uri}
