"""Which facts are worth comparing, and what follows from the verdicts on them."""

from collections.abc import Sequence
from dataclasses import dataclass

from treeseeker.state.facts import Correction, Fact, FactDispute
from treeseeker.state.run import Run
from treeseeker.text.values import same_value
from treeseeker.text.words import coverage, terms, unique, within

MAX_PAIRS = 10

Pair = tuple[Fact, Fact]


@dataclass(frozen=True)
class ConflictVerdict:
    pair: Pair
    winner: Fact | None
    """None leaves a dispute."""
    reason: str


def pairs_to_compare(run: Run) -> list[Pair]:
    """This round's new facts, each with those that could be about the same thing."""
    if run.job.kind == "compare":  # A difference is the finding, so both values stay.
        return []
    active = run.active_facts()
    new = {fact.id for fact in active if fact.evidence[0] in run.fresh}
    pairs = [
        (earlier, fact)
        for place, fact in enumerate(active)
        if fact.id in new
        for earlier in active[:place]
        if _could_clash(run, earlier, fact)
    ]
    pairs.sort(key=lambda pair: (not pair[0].same_subject(pair[1]), -_likeness(*pair)))
    return pairs[:MAX_PAIRS]


def _could_clash(run: Run, a: Fact, b: Fact) -> bool:
    if _documents(run, a) & _documents(run, b):
        return False  # One document that gives both values means both.
    if within(a.entity, b.entity):
        return not same_value(a.value, b.value)
    # "A directed the film" against "the film's director is B".
    is_inverse = within(a.entity, b.value) != within(a.value, b.entity)
    return bool(terms(a.attribute) & terms(b.attribute)) and is_inverse


def _documents(run: Run, fact: Fact) -> set[tuple[str, str]]:
    return {(e.quote.source.uri, e.quote.digest) for e in run.evidence_for(fact.id)}


def _likeness(a: Fact, b: Fact) -> float:
    return coverage(a.attribute, b.attribute) + coverage(a.statement, b.statement)


def disputes_to_revisit(run: Run) -> list[Pair]:
    """Open disputes in which a side has gained evidence."""
    gained = [run.facts[id] for id in unique(run.evidence[id].fact for id in run.fresh)]
    pairs = [(run.facts[d.facts[0]], run.facts[d.facts[1]]) for d in run.open_disputes()]
    return [pair for pair in pairs if any(pair[0].same_subject(f) or f in pair for f in gained)]


def users_word(run: Run, pair: Pair) -> ConflictVerdict | None:
    """No page overrules what the user stated."""
    stated = [fact for fact in pair if run.is_users(fact)]
    return ConflictVerdict(pair, stated[-1], "Your correction stands.") if stated else None


def forget(run: Run, pair: Pair) -> None:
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
