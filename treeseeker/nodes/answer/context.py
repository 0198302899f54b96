"""What the writer is shown, and the plain draft that code makes from it with no model."""

from dataclasses import dataclass, field

from treeseeker.state import coverage, plan
from treeseeker.state.drafts import Draft, DraftClaim
from treeseeker.state.goals import AS_ASKED, Answer, Goal
from treeseeker.state.run import Run
from treeseeker.state.views import GoalOutcome, SupportedFact, goal_outcome, supported_fact
from treeseeker.text.words import fingerprint, most_relevant, unique

_SEND_BACKS = 1
_OTHER_FACTS = 8
_OTHERS_WITHOUT_ANSWER = 30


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
    may_send_back: bool = False
    rival: list[tuple[Goal, Answer]] = field(default_factory=list)
    """What a search for the question as asked found, beside a plan that was carried through."""

    @property
    def is_explanation(self) -> bool:
        return any(goal.kind == "findings" and not goal.for_writer for goal, _ in self.final)

    @property
    def derived(self) -> list[Answer]:
        return [answer for goal in self.goals for answer in goal.answers if answer.derivation]


def answer_context(run: Run) -> AnswerContext:
    current = {goal.id for goal in plan.current(run)}
    heads = [run.goals[AS_ASKED], *(goal for goal in plan.planned(run) if goal.id in current)]
    goals = [g for head in heads for g in plan.family(run, head) if g.case]
    ids = [fact.id for fact in plan.support(run)]
    ids += [id for goal in goals for answer in goal.answers for id in answer.facts]
    ids += [id for d in run.open_disputes() if set(d.facts) & set(ids) for id in d.facts]
    used, final = set(ids), plan.final_answers(run)
    rest = [fact for fact in run.active_facts() if fact.id not in used and fact.value != "no"]
    limit = _OTHER_FACTS if final else _OTHERS_WITHOUT_ANSWER
    ids += [fact.id for fact in most_relevant(run.topic, rest, lambda f: f.statement, limit)]
    settled = coverage.since_settled(run)
    ids = [id for id in unique(ids) if id not in settled]
    is_unplanned = not plan.newly_planned(run) and bool(run.goals[AS_ASKED].answers)
    return AnswerContext(
        question=run.topic,
        today=run.today,
        goals=[goal_outcome(run, goal, goal.answers) for goal in goals],
        facts=[supported_fact(run, run.facts[id]) for id in ids],
        final=final,
        is_whole=plan.is_complete(run) or is_unplanned,
        disputes=[d.facts for d in run.open_disputes() if set(d.facts) <= set(ids)],
        may_send_back=plan.is_complete(run)
        and not run.stop_reason
        and run.send_backs < min(run.budget.replans, _SEND_BACKS),
        rival=plan.answers(run, run.goals[AS_ASKED]) if plan.is_complete(run) else [],
        is_plural=bool(final) and plan.is_plural(run, final[0][0]),
    )


def basis(run: Run) -> str:
    """Equal for as long as the same answer would be written."""
    found = [
        f"{goal.id} {answer.value} {answer.facts} {answer.unknowns}"
        for goal in plan.current(run)
        for answer in goal.answers
    ]
    return fingerprint(*found, *(" ".join(dispute.facts) for dispute in run.open_disputes()))


def plain_draft(context: AnswerContext) -> Draft:
    """The goals' own answers, with one claim for each fact or derivation behind them."""
    facts = {item.fact.id: item for item in context.facts}
    taken = context.final if context.is_plural and not context.disputes else context.final[:1]
    told = context.final if context.is_explanation else taken
    ids = [id for goal, answer in told for id in goal.grounds + answer.facts]
    ids = ids or [id for goal in context.goals for answer in goal.answers for id in answer.facts]
    claims = [
        DraftClaim(text=facts[id].fact.statement, facts=[id]) for id in unique(ids) if id in facts
    ]
    claims += [
        DraftClaim(text=answer.derivation, facts=answer.facts, derivation=answer.derivation)
        for answer in context.derived
        if answer.derivation and set(answer.facts) <= set(ids)
    ]
    answer = ", ".join(unique(answer.value for _, answer in taken)) or None
    return Draft(
        answer=answer,
        is_whole=context.is_whole and not context.is_explanation,
        is_list=len(taken) > 1,
        claims=claims,
        assumptions=_choices_made(context, set(ids)),
    )


def _choices_made(context: AnswerContext, used: set[str]) -> list[str]:
    """Where a goal had several answers that are in no dispute: which was taken, and which not."""
    titles = {item.fact.id: item.quotes[0].source.title for item in context.facts}
    disputed = {id for dispute in context.disputes for id in dispute}
    notes = []
    for goal in [goal for goal in context.goals if goal.kind != "findings"]:
        shown: dict[bool, list[str]] = {True: [], False: []}
        for answer in goal.answers:
            if not disputed & set(answer.facts) and not answer.derivation:
                title = titles.get(answer.facts[0])
                label = f"{answer.value} ({title})" if title else answer.value
                shown[set(answer.facts) <= used].append(label)
        if shown[True] and shown[False]:
            others = "; ".join(shown[False])
            notes.append(
                f'For "{goal.question}" this takes {shown[True][0]}. Also found: {others}.'
            )
    return notes


def verbatim_draft(run: Run, context: AnswerContext) -> Draft:
    """The plain draft, with each quote as its own claim."""
    draft = plain_draft(context)
    for claim in draft.claims:
        claim.text = claim.derivation or run.evidence_for(claim.facts[0])[0].quote.text
        claim.verified = True
    draft.is_whole = False
    return draft


def quoted(run: Run, fact: str) -> DraftClaim:
    """A fact's quote as its own claim, which needs no one to verify it."""
    return DraftClaim(text=run.evidence_for(fact)[0].quote.text, facts=[fact], verified=True)
