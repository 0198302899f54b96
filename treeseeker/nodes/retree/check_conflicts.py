"""Propose conflicts: those that the reader flagged, and new facts that code pairs with others.

A pair has the same entity and attribute, and values that exclude each other. It needs no model.
"""

import re
from dataclasses import dataclass

from treeseeker.nodes.deps import Deps
from treeseeker.state.facts import Fact
from treeseeker.state.run import Run
from treeseeker.state.views import SupportedFact, supported_fact
from treeseeker.text.countries import country
from treeseeker.text.values import compatible, same_value, states
from treeseeker.text.words import same_words, terms, tokens, unique, within

_MAX_RIVALS = 6
"""An attribute with more values than these is one that has many, and they do not conflict."""
_QUALIFIER = re.compile(r"\((.+?)\)\s*$")
FactPair = tuple[Fact, Fact]


@dataclass(frozen=True)
class ConflictPair:
    sides: tuple[SupportedFact, SupportedFact]
    summary: str = ""
    """Of the branch that brought in the first fact. Only a ruling needs it."""


async def check_conflicts(run: Run, deps: Deps) -> Run:
    pairs = disputes_to_revisit(run)
    # Where each source speaks for itself, a difference is the finding and both values stay.
    if deps.job(run).rules.fact_scope == "run":
        flagged = (sorted(ids, key=lambda id: int(id[1:])) for ids in run.suspects)
        settled = [dispute.facts for dispute in run.disputes]
        pairs += [(run.facts[a], run.facts[b]) for a, b in flagged if [a, b] not in settled]
        pairs += [p for p in pairs_to_compare(run) if deps.use(is_suspect)(conflict_pair(run, p))]
    run.fresh = []
    run.suspects = list(dict.fromkeys((a.id, b.id) for a, b in pairs))
    return run


def pairs_to_compare(run: Run) -> list[FactPair]:
    """This round's new facts, each with earlier ones on the same attribute of the same thing."""
    lists = (goal for goal in run.goals.values() if goal.kind == "list")
    sets = [{id for a in g.answers + g.proposals for id in a.facts} for g in lists]
    active, fresh, pairs = run.active_facts(), set(run.fresh), []
    for place, fact in enumerate(active):
        if fact.evidence[0] not in fresh:
            continue
        rivals = [other for other in active[:place] if _could_conflict(run, other, fact)]
        is_member = any(fact.id in ids for ids in sets)
        rivals = [r for r in rivals if not (is_member and any(r.id in ids for ids in sets))]
        if len(rivals) <= _MAX_RIVALS:
            pairs += [(rival, fact) for rival in rivals]
    return pairs


def _could_conflict(run: Run, a: Fact, b: Fact) -> bool:
    first, second = terms(a.attribute), terms(b.attribute)
    if not (first <= second or second <= first) or not within(a.entity, b.entity):
        return False
    # One document that gives both values means both.
    return not same_value(a.value, b.value) and not _documents(run, a) & _documents(run, b)


def is_suspect(pair: ConflictPair) -> bool:
    """Passages that were kept as they stand have no values to compare."""
    return not any(side.fact.is_extract for side in pair.sides) and values_conflict(pair)


def _documents(run: Run, fact: Fact) -> set[tuple[str, str]]:
    quotes = (evidence.quote for evidence in run.evidence_for(fact.id))
    return {(q.source.uri, "" if q.computation else q.digest) for q in quotes}


def disputes_to_revisit(run: Run) -> list[FactPair]:
    """Open disputes in which a side has gained evidence."""
    gained = [run.facts[id] for id in unique(run.evidence[id].fact for id in run.fresh)]
    pairs = [(run.facts[d.facts[0]], run.facts[d.facts[1]]) for d in run.open_disputes()]
    return [pair for pair in pairs if any(pair[0].same_subject(f) or f in pair for f in gained)]


def conflict_pair(run: Run, pair: FactPair) -> ConflictPair:
    return ConflictPair((supported_fact(run, pair[0]), supported_fact(run, pair[1])))


def values_conflict(pair: ConflictPair) -> bool:
    """Whether one question about one thing got two answers that exclude each other."""
    a, b = pair.sides
    if compatible(a.fact.value, b.fact.value):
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
