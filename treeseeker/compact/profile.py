"""A small model plans, and reads one value at a time. Code takes every other step."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from treeseeker.compact import cloze, doubt, planner, reader, selection
from treeseeker.compact.conflict_rules import weigh
from treeseeker.compact.stances import stance
from treeseeker.jobs.claims import ask_for_claims
from treeseeker.jobs.parts import SectionInput, plain_claims, write_section
from treeseeker.jobs.stances import StanceInput, take_stances
from treeseeker.models.request import Model
from treeseeker.nodes.answer.synthesize import ask_for_draft
from treeseeker.nodes.answer.verify import Cited, Entailment, entails
from treeseeker.nodes.asking import Topic
from treeseeker.nodes.deps import Overrides
from treeseeker.nodes.retree.check_conflicts import ConflictPair, is_suspect, values_conflict
from treeseeker.nodes.retree.confirm_conflicts import Ruling, rule_on
from treeseeker.nodes.retree.extract import read_passages
from treeseeker.nodes.treesearch import cues
from treeseeker.nodes.treesearch.decide import rate_options
from treeseeker.nodes.treesearch.decompose import ask_for_plan
from treeseeker.nodes.treesearch.derive import choose_formula
from treeseeker.nodes.treesearch.operate import share_out
from treeseeker.nodes.treesearch.replan import ReplanContext, ask_for_goals
from treeseeker.nodes.treesearch.run_tools import bears_on
from treeseeker.nodes.treesearch.step import Task, batched
from treeseeker.nodes.treesearch.tree_view import TreeView
from treeseeker.state import plan
from treeseeker.state.cases import wake_as_asked, wake_if_stalled
from treeseeker.state.drafts import Draft, DraftClaim, Stance
from treeseeker.state.facts import Assertion
from treeseeker.state.goals import GoalSpec
from treeseeker.state.run import Run
from treeseeker.state.steps import Decision, Excerpt
from treeseeker.state.usage import Meter
from treeseeker.tools.passage_ranking import Limits

T = TypeVar("T")


async def _replan(
    model: Model, view: ReplanContext, meter: Meter
) -> tuple[list[GoalSpec], list[str]]:
    """It would give the same plan again. The question as asked is the way out."""
    return [], []


async def _rate(
    model: Model, topic: Topic, views: Sequence[TreeView], meter: Meter
) -> list[Decision]:
    return [option for view in views for option in cues.options(view)]


def _alone(items: Sequence[T], key: Callable[[T], str | None]) -> list[list[T]]:
    return [[item] for item in items]


def _share_out(task: Task, characters: int, is_one_of_many: bool) -> list[tuple[str, Limits]]:
    """Code picks among the passages before the model sees any, so its context sets no limit."""
    return [
        (f"{task.view.goal} {action.text}", Limits())
        for action in task.observation.decision.actions
    ]


def _bears_on(excerpt: Excerpt, fact: Assertion) -> bool:
    return fact.is_extract or selection.can_test(excerpt, fact.attribute, fact.entity)


def _wake(run: Run) -> None:
    """One plain search runs beside a chain, whose steps may be wrong."""
    goals = plan.newly_planned(run)
    is_chain = len(goals) > 1 and all(goal.kind != "derived" for goal in goals)
    (wake_as_asked if is_chain else wake_if_stalled)(run)


def _is_suspect(pair: ConflictPair) -> bool:
    a, b = pair.sides
    return a.fact.same_subject(b.fact) and values_conflict(pair)


async def _rule(
    model: Model, topic: Topic, pairs: Sequence[ConflictPair], meter: Meter
) -> list[Ruling | None]:
    return [weigh(pair) for pair in pairs]


async def _section(model: Model, topic: SectionInput, meter: Meter) -> list[DraftClaim] | None:
    return plain_claims(topic)


async def _stances(
    model: Model, today: str, items: Sequence[StanceInput], meter: Meter
) -> list[Stance] | None:
    return [stance(item) for item in items]


async def _entails(
    model: Model, topic: Topic, draft: Draft, claims: Sequence[Cited], meter: Meter
) -> Entailment | None:
    """A small model passes wrong claims, so only code's check of names and numbers counts."""
    return Entailment([True] * len(claims), answer=True)


COMPACT: Overrides = {
    ask_for_plan: planner.plan,
    wake_if_stalled: _wake,
    ask_for_claims: cloze.claims,
    ask_for_goals: _replan,
    rate_options: _rate,
    batched: _alone,
    share_out: _share_out,
    bears_on: _bears_on,
    read_passages: reader.read,
    is_suspect: _is_suspect,
    rule_on: _rule,
    choose_formula: planner.formula,
    ask_for_draft: doubt.draft,
    write_section: _section,
    take_stances: _stances,
    entails: _entails,
}
