"""The full profile's plans: what can be wrong with one, and the goals that it stands for."""

from collections.abc import Sequence

from treeseeker.prompts.claims import MAX_CLAIMS, ClaimsReply
from treeseeker.prompts.plan import MAX_ASPECTS, MAX_GOALS, PlannedGoal, PlanReply, ReplanReply
from treeseeker.prompts.template import not_each_once, out_of_range
from treeseeker.state import plan
from treeseeker.state.assignment import CheckableClaim, Plan, PlannerInput
from treeseeker.state.dossiers import ReplanContext
from treeseeker.state.goals import REFERENCE, GoalSpec, literal
from treeseeker.state.jobs import Aspect, Comparison, ListedFile
from treeseeker.state.trees import Intent
from treeseeker.text.values import states
from treeseeker.text.words import clip, tokens


def _queries(queries: list[str]) -> list[str]:
    return [clip(query, 300) for query in queries[:3] if tokens(query)]


def specs(goals: list[PlannedGoal], files: Sequence[ListedFile] = ()) -> list[GoalSpec]:
    return [
        GoalSpec(
            question=clip(goal.question, 1500),
            kind=goal.kind,
            depends_on=[id.strip("{} ").upper() for id in goal.depends_on],
            paths=[Intent(kind="query", text=query) for query in _queries(goal.queries)],
            constraints=[clip(constraint, 300) for constraint in goal.constraints[:8]],
            where=goal.where if files else "any",
            file=files[goal.file - 1].uri if files and goal.file else None,
            label=clip(goal.label or "", 200),
        )
        for goal in goals
    ]


def plan_of(reply: PlanReply, view: PlannerInput) -> Plan:
    restated = literal(clip(reply.restated, 4000)) if view.earlier and reply.restated else None
    if reply.compare and view.may_compare:
        aspects = [
            Aspect(question=clip(aspect.question, 600), queries=_queries(aspect.queries))
            for aspect in reply.compare.aspects
        ]
        with_web = view.has_web and reply.compare.against == "web"
        return Plan([], restated, Comparison(aspects=aspects, with_web=with_web))
    found = specs(reply.goals, view.files)
    is_brief = view.length or any(spec.kind == "findings" for spec in found)
    for spec in found:
        spec.where = spec.where if view.has_web else "any"
        spec.label = spec.label if is_brief or view.wanted else ""
    return Plan(found, restated)


def plan_fault(reply: PlanReply, view: PlannerInput) -> str | None:
    if reply.compare and view.may_compare:
        asked = [aspect.question for aspect in reply.compare.aspects]
        if not 1 <= len(asked) <= MAX_ASPECTS or not all(map(tokens, asked)):
            return f"give from 1 to {MAX_ASPECTS} aspects to compare, each with a question"
        written = reply.compare.model_dump_json()
        return "an aspect cannot refer to a goal" if REFERENCE.search(written) else None
    most = MAX_GOALS + len(view.wanted)
    if not 1 <= len(reply.goals) <= most:
        return f"give from 1 to {most} goals"
    aimed = [goal.file for goal in reply.goals if goal.file is not None and view.files]
    return (
        out_of_range({"file": (aimed, len(view.files))})
        or _fields_fault(reply.goals, view)
        or plan.plan_fault(specs(reply.goals))
    )


def _fields_fault(goals: list[PlannedGoal], view: PlannerInput) -> str | None:
    labels = [goal.label for goal in goals]
    for field in view.wanted:
        if labels.count(field.name) != 1:
            return f"exactly one goal must have the label {field.name!r}"
    if view.wanted and any(goal.kind == "findings" for goal in goals):
        return "a field needs one answer or a list, so no goal can be of the kind findings"
    return None


def replan_fault(reply: ReplanReply, view: ReplanContext) -> str | None:
    if len(reply.goals) > MAX_GOALS:
        return f"give at most {MAX_GOALS} goals"
    if any(goal.kind == "findings" or goal.label for goal in reply.goals):
        return "a revised plan has no labels, and no goal of the kind findings"
    return out_of_range({"fact": (reply.relies_on, len(view.facts))}) or plan.plan_fault(
        specs(reply.goals), view.next_number, [goal.id for goal in view.kept]
    )


def claims_fault(reply: ClaimsReply, sentences: Sequence[str]) -> str | None:
    if fault := not_each_once("sentence", [entry.sentence for entry in reply.sentences], sentences):
        return fault
    for entry in reply.sentences:
        for claim in entry.claims:
            if not (tokens(claim.question) and tokens(claim.text)):
                return f"a claim of sentence {entry.sentence} lacks its text or its question"
            # Otherwise a silently corrected value would be found supported.
            if claim.kind == "value" and not states(sentences[entry.sentence - 1], claim.value):
                return (
                    f"copy the value from sentence {entry.sentence}: {claim.value!r} is not in it"
                )
    return None


def checkable_claims(reply: ClaimsReply) -> list[list[CheckableClaim]]:
    return [
        [
            CheckableClaim(
                clip(claim.text, 600),
                GoalSpec(
                    question=clip(claim.question, 600),
                    kind=claim.kind,
                    paths=[Intent(kind="query", text=q) for q in _queries(claim.queries)],
                ),
                "yes" if claim.kind == "yes_no" else clip(claim.value, 400),
            )
            for claim in entry.claims[:MAX_CLAIMS]
        ]
        for entry in sorted(reply.sentences, key=lambda entry: entry.sentence)
    ]
