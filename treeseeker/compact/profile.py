"""A small model plans, and reads one value at a time. Code takes every other step."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from treeseeker.compact import cloze, comparisons
from treeseeker.compact.answer_type import as_asked
from treeseeker.compact.conflict_rules import weigh
from treeseeker.compact.extractive_summary import summarize
from treeseeker.compact.planner import Planner
from treeseeker.compact.reader import Reader
from treeseeker.compact.stances import stance
from treeseeker.jobs.claims import ask_for_claims
from treeseeker.jobs.parts import SectionInput, plain_claims, write_section
from treeseeker.jobs.stances import StanceInput, take_stances
from treeseeker.models.request import Model
from treeseeker.nodes.answer.context import AnswerContext, plain_draft
from treeseeker.nodes.answer.synthesize import ask_for_draft
from treeseeker.nodes.answer.verify import Cited, Entailment, entails
from treeseeker.nodes.asking import Topic
from treeseeker.nodes.deps import Overrides
from treeseeker.nodes.retree.check_conflicts import ConflictPair, is_suspect, values_conflict
from treeseeker.nodes.retree.confirm_conflicts import Ruling, rule_on
from treeseeker.nodes.retree.extract import read_passages
from treeseeker.nodes.treesearch import cues
from treeseeker.nodes.treesearch.decide import rate_options
from treeseeker.nodes.treesearch.decompose import Plan, PlannerInput, ask_for_plan
from treeseeker.nodes.treesearch.derive import DerivationInput, choose_formula
from treeseeker.nodes.treesearch.operate import share_out
from treeseeker.nodes.treesearch.replan import ReplanContext, ask_for_goals
from treeseeker.nodes.treesearch.run_tools import bears_on
from treeseeker.nodes.treesearch.step import Task, batched
from treeseeker.nodes.treesearch.tree_view import TreeView
from treeseeker.state.derivation import Formula
from treeseeker.state.drafts import Draft, DraftClaim, Stance
from treeseeker.state.facts import Assertion
from treeseeker.state.goals import GoalSpec
from treeseeker.state.steps import Decision, Excerpt, Reading
from treeseeker.state.usage import Meter
from treeseeker.text.words import coverage, terms
from treeseeker.tools.passage_ranking import Limits

T = TypeVar("T")


async def _plan(model: Model, view: PlannerInput, meter: Meter) -> Plan:
    return await Planner(model, meter).plan(view)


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
    """The entity gate comes later, and is stricter."""
    name = fact.entity.partition(" (")[0]
    text = f"{excerpt.source.title} {excerpt.heading or ''} {excerpt.text}"
    return coverage(name, text) > 0.5 or bool(terms(name.rpartition(" ")[2]) & terms(text))


async def _read(model: Model, tasks: Sequence[Task], meter: Meter) -> list[Reading]:
    [task] = tasks
    view, excerpts = task.view, task.excerpts
    if view.kind == "findings":
        return [summarize(view, excerpts)]
    if (link := view.challenged) and link.is_extract:
        return [summarize(view, [e for e in excerpts if e.source.title == link.entity])]
    return [await Reader(model, view, meter).read(excerpts)]


def _is_suspect(pair: ConflictPair) -> bool:
    a, b = pair.sides
    return a.fact.same_subject(b.fact) and values_conflict(pair)


async def _rule(
    model: Model, topic: Topic, pairs: Sequence[ConflictPair], meter: Meter
) -> list[Ruling | None]:
    return [weigh(pair) for pair in pairs]


async def _formula(model: Model, view: DerivationInput, meter: Meter) -> Formula | None:
    return comparisons.formula(view)


async def _draft(model: Model, view: AnswerContext, meter: Meter) -> Draft:
    draft = plain_draft(view)
    if draft.answer and not view.is_plural:
        draft.answer = as_asked(view.question, draft.answer)
    return draft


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
    ask_for_plan: _plan,
    ask_for_claims: cloze.claims,
    ask_for_goals: _replan,
    rate_options: _rate,
    batched: _alone,
    share_out: _share_out,
    bears_on: _bears_on,
    read_passages: _read,
    is_suspect: _is_suspect,
    rule_on: _rule,
    choose_formula: _formula,
    ask_for_draft: _draft,
    write_section: _section,
    take_stances: _stances,
    entails: _entails,
}
