"""Split the question, once, into a DAG of goals, each with its first paths."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from treeseeker.models.request import Model, Request
from treeseeker.nodes.asking import ask, tools_for
from treeseeker.nodes.deps import Deps, metered
from treeseeker.nodes.treesearch import reuse
from treeseeker.nodes.treesearch.resolve_goals import follow_through
from treeseeker.nodes.treesearch.survey import described_documents
from treeseeker.prompts.decompose import MAX_ASPECTS, MAX_GOALS, PLAN, PlannedGoal, PlanReply
from treeseeker.prompts.template import out_of_range
from treeseeker.state import plan
from treeseeker.state.goals import REFERENCE, GoalSpec, literal
from treeseeker.state.jobs import Aspect, Comparison, Exchange, FieldSpec, Length, ListedFile
from treeseeker.state.run import Collection, Run
from treeseeker.state.trees import Intent
from treeseeker.state.usage import Meter
from treeseeker.text.words import clip, coverage, most_relevant, tokens
from treeseeker.tools.actions.registry import actions_fault, actions_from

_FILES_RANKED = 1000

_ALL_SHOWN = 30
_SOME_SHOWN = 5
"""Of more files than can all be listed, those whose names come nearest to the question."""


@dataclass(frozen=True)
class PlannerInput:
    question: str
    today: str
    sources: str
    has_web: bool = False
    files: list[ListedFile] = field(default_factory=list)
    """Some of the user's documents, or all."""
    file_count: int = 0
    kinds: str = ""
    sample: str = ""
    collection: Collection = field(default_factory=Collection)
    earlier: list[Exchange] = field(default_factory=list)
    wanted: list[FieldSpec] = field(default_factory=list)
    length: Length | None = None

    @property
    def may_compare(self) -> bool:
        return bool(self.files) and not self.wanted and not self.length


@dataclass(frozen=True)
class Plan:
    specs: list[GoalSpec] = field(default_factory=list)
    """A DAG, numbered from G1. With none, the question is searched as asked."""
    restated: str | None = None
    """A follow-up, in words that need no conversation."""
    comparison: Comparison | None = None
    is_brief: bool = False
    """Its findings goals are sections. Otherwise they feed one explanation."""


async def decompose(run: Run, deps: Deps) -> Run:
    await deps.job(run).plan(run, deps)
    await follow_through(run, deps)
    return run


async def make_plan(run: Run, deps: Deps) -> Plan:
    view = await _planner_input(run, deps)
    with metered(run, "search") as meter:
        planned = await deps.use(ask_for_plan)(deps.model, view, meter)
    if planned.restated and planned.restated != run.question:
        run.restated = reuse.abstracted(run, planned.restated)
    return planned


def adopt_goals(run: Run, specs: Sequence[GoalSpec]) -> None:
    """Goals numbered from G1 go after those of the questions that this one follows up."""
    shifted = [reuse.shifted(spec, run.first_goal - 1) for spec in specs]
    plan.adopt(run, [spec.reworded(partial(reuse.abstracted, run)) for spec in shifted])


async def _planner_input(run: Run, deps: Deps) -> PlannerInput:
    listed = await deps.tools.files(_FILES_RANKED)
    count = _ALL_SHOWN if len(listed) <= _ALL_SHOWN else _SOME_SHOWN
    best = most_relevant(run.question, listed, lambda f: f"{f.name} {f.title}", count)
    if len(listed) == _FILES_RANKED:  # The names of records say nothing about what they hold.
        best = [
            file
            for file in best
            if "#" not in file.name and coverage(run.question, f"{file.name} {file.title}")
        ]
    kinds, sample = await described_documents(run, deps, listed)
    return PlannerInput(
        question=run.question,
        today=run.today,
        sources=deps.tools.description,
        has_web=deps.tools.has_web,
        files=sorted(best, key=lambda file: file.uri),
        file_count=await deps.tools.file_count(),
        kinds=kinds,
        sample=sample,
        collection=run.collection,
        earlier=run.earlier,
        wanted=run.job.wanted,
        length=run.job.length,
    )


async def ask_for_plan(model: Model, view: PlannerInput, meter: Meter) -> Plan:
    messages = PLAN(view=view, max_aspects=MAX_ASPECTS, **tools_for(view.collection))
    max_output, check = 1200 + 120 * len(view.wanted), partial(_fault, view=view)
    reply = await ask(model, Request("plan", PlanReply, messages, max_output, check), meter)
    return _plan_of(reply, view) if reply else Plan()


def _plan_of(reply: PlanReply, view: PlannerInput) -> Plan:
    restated = literal(clip(reply.restated, 4000)) if view.earlier and reply.restated else None
    if reply.compare and view.may_compare:
        aspects = [
            Aspect(question=clip(aspect.question, 600), queries=usable_queries(aspect.queries))
            for aspect in reply.compare.aspects
        ]
        with_web = view.has_web and reply.compare.against == "web"
        return Plan([], restated, Comparison(aspects=aspects, with_web=with_web))
    found = goal_specs(reply.goals, view.files)
    is_brief = bool(view.length) or any(s.kind == "findings" and s.label for s in found)
    for spec in found:
        spec.where = spec.where if view.has_web and view.file_count else "any"
        spec.label = spec.label if is_brief or view.wanted else ""
    return Plan(found, restated, is_brief=is_brief)


def goal_specs(goals: list[PlannedGoal], files: Sequence[ListedFile] = ()) -> list[GoalSpec]:
    return [
        GoalSpec(
            question=clip(goal.question, 1500),
            kind=goal.kind,
            depends_on=[id.strip("{} ").upper() for id in goal.depends_on],
            paths=[Intent(kind="query", text=query) for query in _queries(goal)],
            actions=actions_from(goal.actions, []),
            constraints=[clip(constraint, 300) for constraint in goal.constraints[:8]],
            where=goal.where,
            file=files[goal.file - 1].uri if files and goal.file else None,
            label=clip(goal.label or "", 200),
        )
        for goal in goals
    ]


def _queries(goal: PlannedGoal) -> list[str]:
    searches = [action.text for action in actions_from(goal.actions, []) if action.tool == "search"]
    return searches + usable_queries(goal.fallbacks)


def goals_fault(goals: list[PlannedGoal], first: int = 1, known: Sequence[str] = ()) -> str | None:
    faults = (actions_fault(goal.actions, []) for goal in goals)
    return next(filter(None, faults), None) or plan.plan_fault(goal_specs(goals), first, known)


def usable_queries(queries: list[str]) -> list[str]:
    return [clip(query, 300) for query in queries[:3] if tokens(query)]


def _fault(reply: PlanReply, view: PlannerInput) -> str | None:
    if reply.compare and view.may_compare:
        asked = [aspect.question for aspect in reply.compare.aspects]
        if not 1 <= len(asked) <= MAX_ASPECTS or not all(map(tokens, asked)):
            return f"give from 1 to {MAX_ASPECTS} aspects to compare, each with a question"
        written = reply.compare.model_dump_json()
        return "an aspect cannot refer to a goal" if REFERENCE.search(written) else None
    most = MAX_GOALS + len(view.wanted)
    if not 1 <= len(reply.goals) <= most:
        return f"give from 1 to {most} goals"
    aimed = [goal.file for goal in reply.goals if goal.file is not None and view.files]
    return (
        out_of_range({"file": (aimed, len(view.files))})
        or _fields_fault(reply.goals, view)
        or goals_fault(reply.goals)
    )


def _fields_fault(goals: list[PlannedGoal], view: PlannerInput) -> str | None:
    labels = [goal.label for goal in goals]
    for name in (wanted.name for wanted in view.wanted):
        if labels.count(name) != 1:
            return f"exactly one goal must have the label {name!r}"
    if view.wanted and any(goal.kind == "findings" for goal in goals):
        return "a field needs one answer or a list, so no goal can be of the kind findings"
    return None
