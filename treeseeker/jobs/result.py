"""From a finished run to its result."""

from treeseeker.nodes.deps import Job
from treeseeker.report.phrases import place
from treeseeker.report.result import Result
from treeseeker.report.schema import Claim, Coverage, Dispute, Evidence, Revision, Unresolved
from treeseeker.state import coverage, plan, trees
from treeseeker.state.blocklist import is_blocked
from treeseeker.state.drafts import Draft, DraftClaim
from treeseeker.state.goals import AS_ASKED
from treeseeker.state.run import Run
from treeseeker.state.views import assumed
from treeseeker.text.words import unique


def result_of(run: Run, job: Job) -> Result:
    draft = run.draft or Draft()
    is_refresh = run.baseline is not None
    restated = [f'The question was taken as: "{run.topic}"'] if run.restated else []
    common = {
        "run_id": run.id,
        "parent_run_id": run.parent_id,
        "question": run.question,
        "stop_reason": run.stop_reason or ("resolved" if plan.final_answers(run) else "exhausted"),
        "claims": [_claim(run, claim) for claim in draft.claims],
        "revisions": _revisions(run) + _distrusts(run, draft),
        "disputes": _disputes(run, draft),
        "unresolved": unresolved_goals(run),
        "assumptions": restated + _assumptions(run, draft),
        "coverage": _coverage(run),
        "warnings": run.warnings,
        "usage": run.usage,
        "changed": any(c.kind != "unchecked" for c in run.changes) if is_refresh else None,
        "changes": run.changes,
    }
    result = Result.model_validate(common | job.result(run))
    result.evidence = [_evidence(run, id) for id in _mentioned(result)]
    return result


def _assumptions(run: Run, draft: Draft) -> list[str]:
    """One that an answer repeats from its fact is given once, with that fact."""
    used = facts_used(run, draft)
    likely = [fact for fact in run.active_facts() if fact.assumption and fact.id in used]
    said = {fact.assumption for fact in likely}
    return unique(
        [*(text for text in draft.assumptions if text not in said), *map(assumed, likely)]
    )


def _coverage(run: Run) -> Coverage | None:
    if not run.collection.documents:
        return None
    steps = [trees.taken(goal.tree) for goal in plan.current(run)]
    reach = [node.reach for nodes in steps for node in nodes]
    readable = run.collection.documents  # Before a refresh, steps may have seen files now gone.
    return Coverage(
        documents=run.collection.documents + run.collection.unreadable,
        scanned=min(max((own.scanned for own in reach), default=0), readable),
        read=min(len({uri for own in reach for uri in own.shown}), readable),
        unreadable=run.collection.unreadable,
        not_reached=sum(coverage.not_reached(run, goal) for goal in plan.current(run)),
    )


def _mentioned(result: Result) -> list[str]:
    citing = [*result.verdicts, *result.fields.values(), *result.claims, *result.disputes]
    ids = [id for file in result.files for id in file.evidence + file.other_evidence]
    ids += [id for f in result.files for q in f.questions for id in q.evidence + q.other_evidence]
    ids += [id for item in [*citing, *result.changes] for id in item.model_dump()["evidence"]]
    ids += [id for r in result.revisions for id in r.old + r.new + r.withdrawn]
    return unique(ids)


def _revisions(run: Run) -> list[Revision]:
    return [
        Revision(
            old=run.facts[revision.old].evidence,
            new=run.facts[revision.new].evidence if revision.new else [],
            reason=revision.reason,
            withdrawn=[id for fact in revision.withdrawn_facts for id in run.facts[fact].evidence],
        )
        for revision in run.revisions[run.first_revision :]
    ]


def _distrusts(run: Run, draft: Draft) -> list[Revision]:
    """A fact that lost a distrusted source and stood on another needed no repair."""
    lost = [item for item in run.evidence.values() if item.status == "withdrawn"]
    repaired = {id for r in run.revisions if not r.new for id in (r.old, *r.withdrawn_facts)}
    bearing = facts_used(run, draft)
    found = []
    for bar in run.barred:
        own = [
            item
            for item in lost
            if is_blocked(item.quote.source.uri, "", [bar])
            and item.fact not in repaired
            and (run.first_goal == 1 or item.fact in bearing)
        ]
        if own:
            found.append(
                Revision(
                    old=[item.id for item in own],
                    new=_cited(run, [id for id in unique(e.fact for e in own) if run.stands([id])]),
                    reason=f"You distrust {place(bar)}.",
                    withdrawn=[],
                    distrusted=bar,
                )
            )
    return found


def _disputes(run: Run, draft: Draft) -> list[Dispute]:
    """A follow-up leaves out those of earlier questions that it does not rest on."""
    found = (node for goal in plan.current(run) for node in trees.taken(goal.tree))
    bearing = facts_used(run, draft) | {fact.id for fact in run.held_by(found)}
    return [
        Dispute(evidence=_cited(run, dispute.facts), reason=dispute.reason)
        for dispute in run.open_disputes()
        if run.first_goal == 1 or bearing & set(dispute.facts)
    ]


def facts_used(run: Run, draft: Draft) -> set[str]:
    cited = {id for claim in draft.claims for id in claim.facts}
    return cited | {fact.id for fact in plan.support(run)}


def _cited(run: Run, facts: list[str]) -> list[str]:
    return [evidence.id for fact in facts for evidence in run.evidence_for(fact)]


def _claim(run: Run, claim: DraftClaim) -> Claim:
    facts = [run.facts[id] for id in claim.facts]
    return Claim(
        text=claim.translation or claim.text,
        evidence=_cited(run, claim.facts),
        verified=claim.verified,
        independent_sources=min(len(run.independent_sources(fact)) for fact in facts),
        challenged=all(fact.challenged for fact in facts),
        derivation=claim.derivation,
    )


def _evidence(run: Run, id: str) -> Evidence:
    evidence = run.evidence[id]
    return Evidence(
        id=id,
        statement=run.facts[evidence.fact].statement,
        quote=evidence.quote.text,
        status=evidence.status,
        source=evidence.quote.source,
        assumption=run.facts[evidence.fact].assumption or None,
        computation=evidence.quote.computation,
    )


def unresolved_goals(run: Run) -> list[Unresolved]:
    found = []
    replaced = (
        []
        if plan.final_answers(run)
        else [g for g in run.goals.values() if plan.is_replaced(run, g)]
    )
    for goal in replaced + plan.current(run):
        is_moot = goal.id == AS_ASKED and plan.is_complete(run)
        steps = trees.taken(goal.tree)
        is_open = goal.status in ("open", "exhausted", "resolved") or (
            goal.status == "shelved" and steps
        )
        if is_moot or not is_open:
            continue
        queries = [a.text for node in steps for a in node.actions if a.tool in ("search", "scan")]
        unreadable = [action.uri for node in steps for action in node.failed_actions if action.uri]
        own = [
            u
            for a in goal.answers
            for u in a.unknowns
            if not (goal.case and u in goal.case.unknowns)
        ]
        for missing in unique(own) if goal.answers else [goal.asked]:
            found.append(Unresolved(goal=missing, queries=queries, unreadable=unreadable))
    return found
