"""Look for another route around the goals that proved unanswerable."""

from dataclasses import dataclass
from functools import partial

from treeseeker.models.request import Model, Request
from treeseeker.nodes.asking import ask, tools_for
from treeseeker.nodes.deps import Deps, metered
from treeseeker.nodes.treemem.premises import relied_on
from treeseeker.nodes.treesearch.decompose import goal_specs, goals_fault
from treeseeker.nodes.treesearch.resolve_goals import follow_through
from treeseeker.prompts.decompose import MAX_GOALS
from treeseeker.prompts.replan import REPLAN, ReplanReply
from treeseeker.prompts.template import out_of_range
from treeseeker.state import plan
from treeseeker.state.goals import Goal, GoalSpec
from treeseeker.state.run import Collection, Run
from treeseeker.state.usage import Meter
from treeseeker.state.views import GoalOutcome, KnownFact, goal_outcome
from treeseeker.text.words import most_relevant, unique


@dataclass(frozen=True)
class ReplanContext:
    question: str
    today: str
    kept: list[GoalOutcome]
    replaced: list[GoalOutcome]
    facts: list[KnownFact]
    next_number: int
    collection: Collection


async def replan(run: Run, deps: Deps) -> Run:
    failed = [run.goals[id] for id in run.impasse]
    replaced = plan.blocked_by(run, failed)
    with metered(run, "search") as meter:
        specs, declared = await deps.use(ask_for_goals)(deps.model, _context(run, replaced), meter)
    run.impasse = []
    for goal in failed:
        goal.replanned = True
    if specs:
        run.replans += 1
        written = " ".join(spec.model_dump_json() for spec in specs)
        inherited = [fact for goal in failed for fact in goal.grounds]
        premises = unique([*inherited, *declared, *relied_on(run, written)])
        plan.revise(run, replaced, specs, premises)
        await follow_through(run, deps)
    return run


def _context(run: Run, replaced: list[Goal]) -> ReplanContext:
    in_view = {goal.id for goal in [*replaced, *plan.current(run)]}
    outcomes = {
        goal.id: goal_outcome(run, goal, [answer for _, answer in plan.answers(run, goal)])
        for goal in plan.planned(run)
        if goal.id in in_view
    }
    dropped = [outcomes.pop(goal.id) for goal in replaced]
    facts = most_relevant(run.topic, run.active_facts(), lambda fact: fact.statement, 20)
    known = [KnownFact.of(fact) for fact in facts]
    kept = list(outcomes.values())
    return ReplanContext(
        run.topic, run.today, kept, dropped, known, plan.next_goal_number(run), run.collection
    )


async def ask_for_goals(
    model: Model, view: ReplanContext, meter: Meter
) -> tuple[list[GoalSpec], list[str]]:
    """New goals, and the facts that they assume."""
    messages = REPLAN(view=view, **tools_for(view.collection))
    request = Request("replan", ReplanReply, messages, 1200, partial(_fault, view=view))
    reply = await ask(model, request, meter)
    if reply is None:
        return [], []
    specs = [spec.model_copy(update={"where": "any"}) for spec in goal_specs(reply.goals)]
    return specs, [view.facts[n - 1].id for n in reply.relies_on]


def _fault(reply: ReplanReply, view: ReplanContext) -> str | None:
    if len(reply.goals) > MAX_GOALS:
        return f"give at most {MAX_GOALS} goals"
    if any(goal.label for goal in reply.goals):
        return "a revised plan has no labels"
    return out_of_range({"fact": (reply.relies_on, len(view.facts))}) or goals_fault(
        reply.goals, view.next_number, [goal.id for goal in view.kept]
    )
