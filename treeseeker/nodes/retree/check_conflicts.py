"""Compare the round's new facts with what is known, and propose conflicts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from treeseeker.models.request import Model, Request
from treeseeker.nodes.asking import Topic, ask, topic_of
from treeseeker.nodes.deps import Deps, metered
from treeseeker.prompts.conflicts import PROPOSE, ProposeReply
from treeseeker.prompts.template import out_of_range
from treeseeker.state.facts import Fact
from treeseeker.state.run import Run
from treeseeker.state.usage import Meter
from treeseeker.state.views import SupportedFact, supported_fact
from treeseeker.text.countries import country
from treeseeker.text.values import compatible, same_value, states
from treeseeker.text.words import coverage, same_words, terms, tokens, unique, within

MAX_PAIRS = 10
_QUALIFIER = re.compile(r"\((.+?)\)\s*$")
FactPair = tuple[Fact, Fact]


@dataclass(frozen=True)
class ConflictPair:
    sides: tuple[SupportedFact, SupportedFact]
    summary: str = ""
    """Of the branch that brought in the first fact. Only a ruling needs it."""


async def check_conflicts(run: Run, deps: Deps) -> Run:
    suspects = disputes_to_revisit(run)
    # Where each source speaks for itself, a difference is the finding and both values stay.
    if deps.job(run).rules.fact_scope == "run" and (pairs := pairs_to_compare(run)):
        with metered(run, "check") as meter:
            shown = [conflict_pair(run, pair) for pair in pairs]
            places = await deps.use(propose_conflicts)(deps.model, topic_of(run), shown, meter)
        suspects = [pairs[place] for place in places] + suspects
    run.fresh = []
    run.suspects = [(a.id, b.id) for a, b in suspects[:MAX_PAIRS]]
    return run


def pairs_to_compare(run: Run) -> list[FactPair]:
    """This round's new facts, each with those that could be about the same thing."""
    active = run.active_facts()
    new = {fact.id for fact in active if fact.evidence[0] in run.fresh}
    pairs = [
        (earlier, fact)
        for place, fact in enumerate(active)
        if fact.id in new
        for earlier in active[:place]
        if _could_conflict(run, earlier, fact)
    ]
    pairs.sort(key=lambda pair: (not pair[0].same_subject(pair[1]), -_likeness(*pair)))
    return pairs[:MAX_PAIRS]


def _could_conflict(run: Run, a: Fact, b: Fact) -> bool:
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


def disputes_to_revisit(run: Run) -> list[FactPair]:
    """Open disputes in which a side has gained evidence."""
    gained = [run.facts[id] for id in unique(run.evidence[id].fact for id in run.fresh)]
    pairs = [(run.facts[d.facts[0]], run.facts[d.facts[1]]) for d in run.open_disputes()]
    return [pair for pair in pairs if any(pair[0].same_subject(f) or f in pair for f in gained)]


def conflict_pair(run: Run, pair: FactPair) -> ConflictPair:
    return ConflictPair((supported_fact(run, pair[0]), supported_fact(run, pair[1])))


async def propose_conflicts(
    model: Model, topic: Topic, pairs: Sequence[ConflictPair], meter: Meter
) -> list[int]:
    """The places of the pairs that seem to conflict."""

    def check(reply: ProposeReply) -> str | None:
        return out_of_range({"pair": (reply.conflicts, len(pairs))})

    messages = PROPOSE(today=topic.today, pairs=pairs)
    reply = await ask(model, Request("propose", ProposeReply, messages, 100, check), meter)
    if reply is None:
        return [place for place, pair in enumerate(pairs) if values_conflict(pair)]
    return sorted({number - 1 for number in reply.conflicts})


def values_conflict(pair: ConflictPair) -> bool:
    """Whether one question about one thing got two answers that exclude each other."""
    a, b = pair.sides
    if not a.fact.same_subject(b.fact) or compatible(a.fact.value, b.fact.value):
        return False
    if (name := country(a.fact.value)) and name == country(b.fact.value):
        return False
    # A quote that has both values lists them, and the two readings just picked differently.
    if any(all(states(q.text, y.fact.value) for q in x.quotes) for x, y in ((a, b), (b, a))):
        return False
    return not _are_namesakes(a, b)


def _are_namesakes(a: SupportedFact, b: SupportedFact) -> bool:
    """Titles such as "Mercury (bank)" and "Mercury (airline)" tell two things apart."""
    titles = [side.quotes[0].source.title for side in (a, b)]
    names = [_QUALIFIER.sub("", title) for title in titles]
    return bool(tokens(names[0])) and same_words(*names) and not same_words(*titles)
