"""Child runs. Each starts from a copy of its parent, so that every id keeps its meaning."""

from treeseeker.state import plan
from treeseeker.state.goals import AS_ASKED
from treeseeker.state.jobs import Amendment, Exchange
from treeseeker.state.run import Run
from treeseeker.text.words import clip, unique

MAX_EXCHANGES = 4
_MAX_STEPS = 4

_INHERITED = {
    *("goals", "first_goal", "first_revision", "facts", "evidence", "revisions", "disputes"),
    *("barred", "rounds", "events_logged", "earlier"),
}


def _child(parent: Run, fresh: Run, also: set[str]) -> Run:
    parent = parent.copied()
    taken = {name: getattr(parent, name) for name in _INHERITED | also}
    run = fresh.model_copy(update=taken)
    run.barred = unique(run.barred + fresh.barred)
    run.parent_id, run.rounds_before, run.facts_before = parent.id, parent.rounds, len(parent.facts)
    return run


def amended(parent: Run, fresh: Run, amendments: list[Amendment]) -> Run:
    """The same question under the id, date and budget of `fresh`, with amendments to carry out."""
    run = _child(parent, fresh, {"question", "restated", "job"})
    run.amendments, run.kept = amendments, parent.draft
    return run


def followed_up(parent: Run, fresh: Run, answer: str | None) -> Run:
    """The question of `fresh`, with all that the parent has found."""
    run = _child(parent, fresh, set())
    said = Exchange(question=clip(parent.topic, 600), answer=clip(answer or "not found", 600))
    found = [(goal.asked, a.value) for goal in plan.current(parent) for a in goal.answers[:1]]
    said.steps = [clip(f"{asked} {value}", 240) for asked, value in found[:-1][-_MAX_STEPS:]]
    run.earlier = [*run.earlier, said][-MAX_EXCHANGES:]
    run.first_revision = len(run.revisions)
    unanswered = [goal for goal in plan.planned(run) if not plan.is_answered(run, goal)]
    for member in [member for goal in unanswered for member in plan.family(run, goal)]:
        member.status, member.shelved_on = "shelved", []
    for _, node in run.nodes():
        node.again, node.next = False, []
    _renumber(run)
    run.first_goal = plan.next_goal_number(run)
    return run


def _renumber(run: Run) -> None:
    """The earlier question as asked makes way for the new one."""
    id = f"G{plan.next_goal_number(run)}"
    goal = run.goals.pop(AS_ASKED)
    if goal.tree:
        goal.id, goal.status = id, "resolved" if goal.answers else "shelved"
        run.goals[id] = goal
        run.renumbered = id
