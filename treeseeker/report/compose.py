"""From a finished run to its result."""

from typing import Any

from treeseeker.report.comparison import compared
from treeseeker.report.result import Claim, Dispute, Evidence, Result, Revision, Status, Unresolved
from treeseeker.report.sections import briefed
from treeseeker.report.typed import typed
from treeseeker.report.verdicts import checked
from treeseeker.state import challenges, plan, trees
from treeseeker.state.drafts import Draft, DraftClaim
from treeseeker.state.goals import AS_ASKED
from treeseeker.state.run import Run
from treeseeker.text.words import unique


def result_of(run: Run) -> Result:
    draft = run.draft or Draft()
    is_refresh = run.baseline is not None
    restated = [f'The question was taken as: "{run.topic}"'] if run.restated else []
    common = {
        "run_id": run.id,
        "parent_run_id": run.parent_id,
        "question": run.question,
        "stop_reason": run.stop_reason or ("resolved" if plan.final_answers(run) else "exhausted"),
        "claims": [_claim(run, claim) for claim in draft.claims],
        "revisions": _revisions(run),
        "disputes": _disputes(run, draft),
        "unresolved": _unresolved(run),
        "assumptions": unique(restated + draft.assumptions),
        "warnings": run.warnings,
        "usage": run.usage,
        "changed": any(c.kind != "unchecked" for c in run.changes) if is_refresh else None,
        "changes": run.changes,
    }
    result = Result.model_validate(common | _by_job(run, draft))
    result.evidence = [_evidence(run, id) for id in _mentioned(result)]
    return result


def _by_job(run: Run, draft: Draft) -> dict[str, Any]:
    """The status, the answer, and what else the job fills in."""
    match run.job.kind:
        case "answer":
            return {"status": _status(run, draft), "answer": draft.translation or draft.answer}
        case "typed":
            return typed(run)
        case "brief":
            return briefed(run, _unresolved(run))
        case "check":  # Its verdicts already say what was not found.
            return checked(run) | {"unresolved": []}
        case "compare":
            return compared(run) | {"unresolved": []}


def _mentioned(result: Result) -> list[str]:
    citing = [*result.verdicts, *result.fields.values(), *result.claims, *result.disputes]
    ids = [id for file in result.files for id in file.evidence + file.other_evidence]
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


def _disputes(run: Run, draft: Draft) -> list[Dispute]:
    """A follow-up leaves out those of earlier questions that it does not rest on."""
    found = (node for goal in plan.current(run) for node in trees.taken(goal.tree))
    bearing = _used(run, draft) | {fact.id for fact in run.held_by(found)}
    return [
        Dispute(evidence=_cited(run, dispute.facts), reason=dispute.reason)
        for dispute in run.open_disputes()
        if run.first_goal == 1 or bearing & set(dispute.facts)
    ]


def _used(run: Run, draft: Draft) -> set[str]:
    cited = {id for claim in draft.claims for id in claim.facts}
    return cited | {fact.id for fact in challenges.support(run)}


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
    )


def _status(run: Run, draft: Draft) -> Status:
    if draft.answer is None:
        unanswered = [goal for goal in plan.current(run) if not goal.answers]
        could_not_look = not run.evidence and not run.usage.searches and not run.usage.pages
        is_impaired = run.impaired or could_not_look or any(goal.impaired for goal in unanswered)
        return "failed" if is_impaired else "not_found"
    used = _used(run, draft)
    is_disputed = any(used & set(dispute.facts) for dispute in run.open_disputes())
    has_gaps = any(answer.unknowns for _, answer in plan.final_answers(run)) or any(
        plan.gaps(run, goal) for goal in plan.targets(run)
    )
    # A writer may think the question answered when a part of it was never properly searched.
    if not plan.is_complete(run) and not run.goals[AS_ASKED].answers:
        has_gaps = has_gaps or any(
            goal.status == "open" or (goal.status == "exhausted" and goal.impaired)
            for goal in plan.current(run)
        )
    is_sound = draft.is_whole and all(claim.verified for claim in draft.claims)
    return "answered" if is_sound and not (is_disputed or has_gaps) else "partial"


def _unresolved(run: Run) -> list[Unresolved]:
    found = []
    for goal in plan.current(run):
        is_moot = goal.id == AS_ASKED and plan.is_complete(run)
        if goal.status not in ("open", "exhausted", "resolved") or is_moot:
            continue
        steps = [(node, node.action) for node in trees.taken(goal.tree) if node.action]
        queries = [action.text for _, action in steps if action.tool == "search"]
        unreadable = [action.uri for node, action in steps if action.uri and node.error]
        own = [
            u
            for a in goal.answers
            for u in a.unknowns
            if not (goal.case and u in goal.case.unknowns)
        ]
        for missing in unique(own) if goal.answers else [goal.asked]:
            found.append(Unresolved(goal=missing, queries=queries, unreadable=unreadable))
    return found
