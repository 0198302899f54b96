"""A finding becomes a fact, or more evidence for one that is known."""

from treeseeker.state.facts import USER, BoundEvidence, Fact, Quote
from treeseeker.state.goals import Goal
from treeseeker.state.jobs import JobRules
from treeseeker.state.run import Run
from treeseeker.state.steps import Finding
from treeseeker.state.trees import Node
from treeseeker.text.values import compatible, same_value
from treeseeker.text.words import unique


def add_finding(run: Run, goal: Goal, node: Node, finding: Finding, rules: JobRules) -> str | None:
    """The id of the fact that a finding adds or supports."""
    related = [fact for fact in run.facts.values() if fact.same_subject(finding)]
    if rules.fact_scope == "goal":
        related = [fact for fact in related if run.evidence[fact.evidence[0]].node in goal.tree]
    if any(_was_outweighed(run, fact, finding) for fact in related):
        return None
    agreeing = (f for f in related if f.status == "active" and same_value(f.value, finding.value))
    fact = next((f for f in agreeing if not _is_another_row(run, f, finding.quote)), None)
    if fact is None:
        fact = Fact(id=f"F{len(run.facts) + 1}", **finding.model_dump(exclude={"quote", "action"}))
        run.facts[fact.id] = fact

    quote = finding.quote
    fact.assumption = finding.assumption and fact.assumption  # A source that states it settles it.
    fact.confidence = finding.confidence and max(fact.confidence or 1, finding.confidence)
    for evidence in run.evidence_for(fact.id):
        if _is_same_place(evidence.quote, quote):
            node.evidence = unique([*node.evidence, evidence.id])
            return fact.id
    evidence = BoundEvidence(
        id=f"E{len(run.evidence) + 1}", fact=fact.id, node=node.id, quote=quote
    )
    run.evidence[evidence.id] = evidence
    for ids in (fact.evidence, node.evidence, run.fresh):
        ids.append(evidence.id)
    run.log(
        "finding",
        goal=goal.id,
        node=node.id,
        evidence=evidence.id,
        statement=fact.statement,
        quote=quote.text,
        source=quote.source.model_dump(),
        agrees=len(fact.evidence) > 1,
    )
    return fact.id


def _was_outweighed(run: Run, fact: Fact, finding: Finding) -> bool:
    """A superseded value returns only with a new source, so that repairs cannot oscillate."""
    if finding.quote.source.kind == USER or not compatible(fact.value, finding.value):
        return False
    return fact.fell_to == "user" or (
        fact.fell_to == "conflict"
        and any(finding.quote.is_copy_of(old.quote) for old in run.evidence_for(fact.id))
    )


def _is_another_row(run: Run, fact: Fact, quote: Quote) -> bool:
    """Two rows of one table that have the same value are two facts, and both count in a sum."""
    known = [e.quote for e in run.evidence_for(fact.id) if e.quote.source.uri == quote.source.uri]
    is_row = " | " in quote.text and not quote.computation
    return is_row and bool(known) and not any(_is_same_place(other, quote) for other in known)


def _is_same_place(a: Quote, b: Quote) -> bool:
    is_moved = (
        a.digest == b.digest and " | " in a.text and (a.before, a.after) != (b.before, b.after)
    )
    return (a.text, a.source.uri) == (b.text, b.source.uri) and not is_moved
