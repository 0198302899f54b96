"""What a judge is shown to settle a conflict, revise the plan or write the answer."""

from dataclasses import dataclass

from treeseeker.state import challenges, plan, summaries, trees
from treeseeker.state.conflicts import Pair
from treeseeker.state.derivation import Operand
from treeseeker.state.facts import Fact, Quote, independent
from treeseeker.state.goals import AS_ASKED, Answer, Goal
from treeseeker.state.resolution import operands
from treeseeker.state.run import Run
from treeseeker.state.views import KnownFact
from treeseeker.text.words import clip, fingerprint, most_relevant, unique

MAX_ANSWER_FACTS = 40
_OTHER_FACTS = 8
_MAX_QUOTES = 3
_MAX_GOALS = 24


@dataclass(frozen=True)
class SupportedFact:
    """A fact with what speaks for it."""

    fact: KnownFact
    quotes: list[Quote]
    """From independent sources, the newest first."""
    sources: int
    history: list[str]


def backed(run: Run, fact: Fact) -> SupportedFact:
    own = independent(evidence.quote for evidence in run.evidence_for(fact.id))
    history = [
        clip(f"replaced {run.facts[revision.old].value}: {revision.reason}", 240)
        for revision in run.revisions
        if revision.new == fact.id
    ]
    return SupportedFact(
        KnownFact.of(fact), _newest(own), len(run.independent_sources(fact)), history[-3:]
    )


def _newest(quotes: list[Quote]) -> list[Quote]:
    return sorted(quotes, key=lambda q: q.source.published or "", reverse=True)[:_MAX_QUOTES]


@dataclass(frozen=True)
class ConflictPair:
    sides: tuple[SupportedFact, SupportedFact]
    summary: str = ""
    """Of the branch that brought in the first fact. Only a ruling needs it."""


def clash(run: Run, pair: Pair) -> ConflictPair:
    return ConflictPair((backed(run, pair[0]), backed(run, pair[1])))


def clash_in_context(run: Run, pair: Pair) -> ConflictPair:
    return ConflictPair(clash(run, pair).sides, summaries.summary(run, *run.holder(pair[0].id)))


@dataclass(frozen=True)
class GoalOutcome:
    """Where one goal stands."""

    id: str
    question: str
    status: str
    answers: list[Answer]
    tried: list[str]


def _outcome(goal: Goal, answers: list[Answer]) -> GoalOutcome:
    steps = [] if answers else trees.taken(goal.tree)[-4:]
    tried = [clip(f"{node.action}: {node.failure or node.progress}", 240) for node in steps]
    return GoalOutcome(goal.id, goal.asked, goal.status, answers[: plan.MAX_MEMBERS], tried)


@dataclass(frozen=True)
class ReplanContext:
    question: str
    today: str
    kept: list[GoalOutcome]
    replaced: list[GoalOutcome]
    facts: list[KnownFact]
    next_number: int


def impasse(run: Run, replaced: list[Goal]) -> ReplanContext:
    in_view = {goal.id for goal in [*replaced, *plan.current(run)]}
    outcomes = {
        goal.id: _outcome(goal, [answer for _, answer in plan.answers(run, goal)])
        for goal in plan.planned(run)
        if goal.id in in_view
    }
    dropped = [outcomes.pop(goal.id) for goal in replaced]
    facts = most_relevant(run.topic, run.active_facts(), lambda fact: fact.statement, 10)
    known = [KnownFact.of(fact) for fact in facts]
    kept = list(outcomes.values())
    return ReplanContext(run.topic, run.today, kept, dropped, known, plan.next_goal_number(run))


@dataclass(frozen=True)
class Computation:
    question: str
    today: str
    goal: str
    operands: list[Operand]
    origins: list[str]
    """For each operand, the first question of the chain that led to it."""


def computation(run: Run, goal: Goal) -> Computation:
    found = operands(run, goal)
    by_question = {other.asked: other for other in run.goals.values() if other.in_plan}
    origins = []
    for operand in found:
        source = by_question[operand.label]
        while source.depends_on:
            source = run.goals[source.depends_on[0]]
        origins.append(source.asked)
    return Computation(run.topic, run.today, goal.asked, found, origins)


@dataclass(frozen=True)
class AnswerContext:
    question: str
    today: str
    goals: list[GoalOutcome]
    facts: list[SupportedFact]
    """The answer's support first, then whatever else bears most on the question."""
    final: list[tuple[Goal, Answer]]
    is_whole: bool
    """Whether the plan was carried through, so that `final` answers the whole question."""
    disputes: list[list[str]]
    is_plural: bool
    """Whether `final` has the members of one list, and not rivals."""

    @property
    def derived(self) -> list[Answer]:
        return [answer for goal in self.goals for answer in goal.answers if answer.derivation]


def basis(run: Run) -> str:
    """Equal for as long as the same answer would be written."""
    found = [
        f"{goal.id} {answer.value} {answer.facts} {answer.unknowns}"
        for goal in plan.current(run)
        for answer in goal.answers
    ]
    return fingerprint(*found, *(" ".join(dispute.facts) for dispute in run.open_disputes()))


def dossier(run: Run) -> AnswerContext:
    current = {goal.id for goal in plan.current(run)}
    heads = [run.goals[AS_ASKED], *(goal for goal in plan.planned(run) if goal.id in current)]
    goals = [g for head in heads for g in plan.family(run, head) if g.case][-_MAX_GOALS:]
    ids = [fact.id for fact in challenges.support(run)]
    ids += [id for goal in goals for answer in goal.answers for id in answer.facts]
    ids += [id for d in run.open_disputes() if set(d.facts) & set(ids) for id in d.facts]
    rest = [fact for fact in run.active_facts() if fact.id not in ids]
    ids += [f.id for f in most_relevant(run.topic, rest, lambda f: f.statement, _OTHER_FACTS)]
    ids = unique(ids)[:MAX_ANSWER_FACTS]
    is_unplanned = not plan.newly_planned(run) and bool(run.goals[AS_ASKED].answers)
    final = plan.final_answers(run)
    return AnswerContext(
        question=run.topic,
        today=run.today,
        goals=[_outcome(goal, goal.answers) for goal in goals],
        facts=[backed(run, run.facts[id]) for id in ids],
        final=final,
        is_whole=plan.is_complete(run) or is_unplanned,
        disputes=[d.facts for d in run.open_disputes() if set(d.facts) <= set(ids)][-6:],
        is_plural=bool(final) and plan.is_plural(run, final[0][0]),
    )
