"""Judge each proposed conflict again, with the strength and history of both sides."""

from collections.abc import Sequence
from dataclasses import dataclass

from treeseeker.models.request import Model, Request
from treeseeker.nodes.asking import Topic, ask, topic_of
from treeseeker.nodes.deps import Deps, metered
from treeseeker.nodes.retree.check_conflicts import ConflictPair, FactPair, conflict_pair
from treeseeker.nodes.treemem import summaries
from treeseeker.prompts.confirm_conflicts import CONFIRM, ConfirmReply
from treeseeker.prompts.template import not_each_once
from treeseeker.state.facts import Correction, Fact, FactDispute
from treeseeker.state.run import Run
from treeseeker.state.usage import Meter
from treeseeker.text.words import clip

_AT_ONCE = 10


@dataclass(frozen=True)
class Ruling:
    """On a real conflict."""

    winner: int | None
    """Which side, 0 or 1. None leaves a dispute."""
    reason: str


@dataclass(frozen=True)
class ConflictVerdict:
    pair: FactPair
    winner: Fact | None
    """None leaves a dispute."""
    reason: str


async def confirm_conflicts(run: Run, deps: Deps) -> Run:
    pairs = [(run.facts[a], run.facts[b]) for a, b in run.suspects]
    stated = [users_word(run, pair) for pair in pairs]
    verdicts = [verdict for verdict in stated if verdict]
    unsettled = [pair for pair, verdict in zip(pairs, stated, strict=True) if not verdict]
    shown = [pair_in_context(run, pair) for pair in unsettled]
    rulings: list[Ruling | None] = []
    for start in range(0, len(shown), _AT_ONCE):
        with metered(run, "check") as meter:
            chunk = shown[start : start + _AT_ONCE]
            rulings += await deps.use(rule_on)(deps.model, topic_of(run), chunk, meter)
    for pair in pairs:
        forget(run, pair)
    for pair, ruling in zip(unsettled, rulings, strict=True):
        if ruling:
            winner = None if ruling.winner is None else pair[ruling.winner]
            verdicts.append(ConflictVerdict(pair, winner, ruling.reason))
    settle(run, verdicts)
    run.suspects = []
    return run


def pair_in_context(run: Run, pair: FactPair) -> ConflictPair:
    return ConflictPair(
        conflict_pair(run, pair).sides, summaries.summary(run, *run.holder(pair[0].id))
    )


async def rule_on(
    model: Model, topic: Topic, pairs: Sequence[ConflictPair], meter: Meter
) -> list[Ruling | None]:
    """One for each pair: None where there is no conflict after all."""

    def check(reply: ConfirmReply) -> str | None:
        return not_each_once("conflict", [r.conflict for r in reply.rulings], pairs)

    messages = CONFIRM(**vars(topic), pairs=pairs)
    request = Request("confirm", ConfirmReply, messages, 150 * len(pairs), check)
    reply = await ask(model, request, meter)
    if reply is None:  # Nothing is withdrawn on a judgement that was not made.
        return [Ruling(None, "The sources disagree, and could not be weighed.")] * len(pairs)
    winners = {"A": 0, "B": 1, "dispute": None}
    return [
        Ruling(winners[r.verdict], clip(r.reason, 400)) if r.verdict in winners else None
        for r in sorted(reply.rulings, key=lambda ruling: ruling.conflict)
    ]


def users_word(run: Run, pair: FactPair) -> ConflictVerdict | None:
    """No page overrules what the user stated."""
    stated = [fact for fact in pair if run.is_users(fact)]
    return ConflictVerdict(pair, stated[-1], "Your correction stands.") if stated else None


def forget(run: Run, pair: FactPair) -> None:
    """Drop any dispute between two facts that have been judged anew."""
    run.disputes = [d for d in run.disputes if d.facts != [fact.id for fact in pair]]


def settle(run: Run, verdicts: Sequence[ConflictVerdict]) -> None:
    """Queue a correction for each loser, whatever the order of the verdicts."""
    beaten_by = {
        loser.id: (verdict.winner.id, verdict.reason)
        for verdict in verdicts
        for loser in verdict.pair
        if verdict.winner and loser.id != verdict.winner.id
    }
    corrections = [
        Correction(old=loser, new=winner, reason=reason)
        for loser, (_, reason) in beaten_by.items()
        if (winner := _unbeaten(loser, beaten_by))
    ]
    run.corrections += corrections
    losers = {correction.old for correction in corrections}
    for verdict in verdicts:
        facts = [fact.id for fact in verdict.pair]
        disputed = not losers & set(facts)
        if disputed:
            run.disputes.append(FactDispute(facts=facts, reason=verdict.reason))
        statements = [fact.statement for fact in verdict.pair]
        run.log("conflict", statements=statements, reason=verdict.reason, disputed=disputed)


def _unbeaten(fact: str, beaten_by: dict[str, tuple[str, str]]) -> str | None:
    """The end of the chain of winners, or None where the verdicts run in a circle."""
    seen = set()
    while fact in beaten_by and fact not in seen:
        seen.add(fact)
        fact = beaten_by[fact][0]
    return None if fact in beaten_by else fact
