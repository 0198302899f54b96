"""A question with a short answer. The other jobs override what they do differently."""

from itertools import groupby
from typing import Any

from treeseeker.jobs.result import facts_used
from treeseeker.nodes.answer.synthesize import write_answer
from treeseeker.nodes.answer.verify import verify_answer
from treeseeker.nodes.deps import Deps, Job
from treeseeker.nodes.treesearch.decompose import adopt_goals, make_plan
from treeseeker.report.brief import brief_markdown
from treeseeker.report.schema import Section, Statement, Status
from treeseeker.state import plan
from treeseeker.state.drafts import Draft
from treeseeker.state.goals import AS_ASKED, GoalSpec, literal
from treeseeker.state.jobs import JobRules
from treeseeker.state.run import Run
from treeseeker.state.trees import taken


class AnswerJob(Job):
    rules = JobRules(challenges=True, replans=True)

    async def plan(self, run: Run, deps: Deps) -> None:
        """The planner may find that the question calls for a comparison or a brief."""
        planned, job = await make_plan(run, deps), run.job
        if planned.comparison:
            job.kind, job.comparison = "compare", planned.comparison
            return await deps.job(run).plan(run, deps)
        specs = planned.specs
        if not specs and job.length:
            specs = [GoalSpec(question=literal(run.topic), kind="findings")]
        elif not specs and run.first_goal > 1 and self.rules.replans:
            specs = [GoalSpec(question=literal(run.topic))]
        if job.length or planned.is_brief:
            job.kind = "brief"
        return adopt_goals(run, specs)

    def extend_plan(self, run: Run) -> None:
        """Its plan grows only by revision."""

    async def refresh(self, run: Run, deps: Deps) -> None:
        """Its goals do not depend on which files there are."""

    async def write(self, run: Run, deps: Deps) -> Draft:
        return await write_answer(run, deps)

    async def verify(self, run: Run, draft: Draft, deps: Deps) -> Draft:
        return draft if draft.basis else await verify_answer(run, draft, deps)

    def result(self, run: Run) -> dict[str, Any]:
        draft = run.draft or Draft()
        said = {"status": _status(run, draft), "answer": draft.translation or draft.answer}
        return said | _laid_out(run, draft)


def _status(run: Run, draft: Draft) -> Status:
    if draft.answer is None:
        could_not_look = not run.evidence and not run.usage.searches and not run.usage.pages
        is_impaired = run.impaired or could_not_look or plan.was_impaired(run)
        return "failed" if is_impaired else "not_found"
    used = facts_used(run, draft)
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
    is_likely = any(run.facts[id].assumption for id in used) or any(
        answer.assumption for _, answer in plan.final_answers(run)
    )
    is_in_doubt = is_disputed or (is_likely and not _is_a_swept_list(run))
    return "answered" if is_sound and not (is_in_doubt or has_gaps) else "partial"


def _is_a_swept_list(run: Run) -> bool:
    """Such a list is whole even with a borderline member, which the assumptions name."""
    return all(
        goal.kind == "list" and any(node.reach.scanned for node in taken(goal.tree))
        for goal, _ in plan.final_answers(run)
    ) and plan.is_complete(run)


def _laid_out(run: Run, draft: Draft) -> dict[str, Any]:
    """An explanation, steps or a table, as sections. A claim that was not verified stays out."""
    is_open = any(goal.kind == "findings" for goal in plan.targets(run))
    if not (is_open or any(c.heading or c.is_step or c.column for c in draft.claims)):
        return {}
    sections: list[Section] = []
    for heading, claims in groupby((c for c in draft.claims if c.verified), lambda c: c.heading):
        statements = [
            Statement(
                text=claim.translation or claim.text,
                evidence=[e.id for id in claim.facts for e in run.evidence_for(id)],
                **claim.model_dump(include={"row", "column", "is_step"}),
            )
            for claim in claims
        ]
        sections.append(Section(heading=heading or "", statements=statements))
    return {"sections": sections, "report": brief_markdown(sections, []) or None}
