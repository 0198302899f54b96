"""The DAG of goals: adopting a plan, filling in answers, and the frontier."""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from treeseeker.state.facts import Fact
from treeseeker.state.goals import AS_ASKED, REFERENCE, Answer, Goal, GoalSpec
from treeseeker.state.run import Run
from treeseeker.state.trees import taken
from treeseeker.text.urls import urls_in
from treeseeker.text.words import unique


def references(spec: GoalSpec) -> list[str]:
    texts = [
        spec.question,
        spec.label,
        *spec.constraints,
        *(path.text for path in spec.paths),
        *(action.text for action in spec.actions),
    ]
    return unique([*spec.depends_on, *REFERENCE.findall(" ".join(texts))])


def plan_fault(specs: Sequence[GoalSpec], first: int = 1, known: Sequence[str] = ()) -> str | None:
    """Why goals numbered from `first` are no DAG, given the earlier goals they may refer to."""
    needs = {f"G{first + n}": references(spec) for n, spec in enumerate(specs)}
    open_ended = {id for id, s in zip(needs, specs, strict=True) if s.kind == "findings"}
    for (id, needed), spec in zip(needs.items(), specs, strict=True):
        if missing := [other for other in needed if other not in needs and other not in known]:
            return f"{id} refers to {missing[0]}, which is not a goal that it can use"
        if any(other in open_ended for other in needed):
            return f"{id} depends on a findings goal, which has no one answer to fill in"
        if any(REFERENCE.search(str(a)) for a in spec.actions if a.tool != "search"):
            return f"{id}: of its actions, only a search can refer to a goal"
        if not spec.question.strip():
            return f"{id} has no question"
        if spec.kind == "derived" and not needed:
            return f"{id} is derived, so it must depend on the goals that give its operands"
        if spec.kind == "identification" and not spec.constraints:
            return f"{id} is an identification, so it needs constraints"
    try:
        TopologicalSorter(needs).prepare()
    except CycleError:
        return "the goals depend on each other in a cycle"
    return None


def planned(run: Run) -> list[Goal]:
    """The goals of the plan in force, without their cases and the question as asked."""
    return [g for g in run.goals.values() if g.in_plan and not g.origin and g.id != AS_ASKED]


def next_goal_number(run: Run) -> int:
    return 1 + sum(not goal.origin and goal.id != AS_ASKED for goal in run.goals.values())


def adopt(run: Run, specs: Sequence[GoalSpec], premises: Sequence[str] = ()) -> None:
    """Add goals that `plan_fault` has passed."""
    if AS_ASKED not in run.goals:
        run.goals[AS_ASKED] = Goal(id=AS_ASKED, question=run.topic, status="dormant")
    added = [
        Goal(
            id=f"G{number}",
            premises=list(premises),
            **{**dict(spec), "depends_on": references(spec)},
        )
        for number, spec in enumerate(specs, start=next_goal_number(run))
    ]
    run.goals.update({goal.id: goal for goal in added})
    shown = {"id", "question", "kind", "depends_on", "constraints"}
    run.log("plan", goals=[goal.model_dump(include=shown) for goal in added], revision=run.replans)


def newly_planned(run: Run) -> list[Goal]:
    """The goals planned for the question in hand, not for an earlier one."""
    return [goal for goal in planned(run) if int(goal.id[1:]) >= run.first_goal]


def current(run: Run) -> list[Goal]:
    """The goals that bear on the question in hand: its own, and the earlier ones that they use."""
    ids = {AS_ASKED, *(goal.id for goal in newly_planned(run))}
    while more := {id for goal in planned(run) if goal.id in ids for id in goal.depends_on} - ids:
        ids |= more
    return [goal for goal in run.goals.values() if (goal.origin or goal.id) in ids and goal.in_plan]


def family(run: Run, goal: Goal) -> list[Goal]:
    """A planned goal and the goals that work its other cases."""
    return [g for g in run.goals.values() if goal.id in (g.id, g.origin) and g.in_plan]


def answers(run: Run, goal: Goal) -> list[tuple[Goal, Answer]]:
    return [(member, answer) for member in family(run, goal) for answer in member.answers]


def is_settled(run: Run, goal: Goal) -> bool:
    """Whether no more work is due on it, or on anything that it depends on."""
    done = ("resolved", "exhausted", "delegated")
    return all(member.status in done for member in family(run, goal)) and all(
        is_settled(run, run.goals[id]) for id in goal.depends_on
    )


def is_answered(run: Run, goal: Goal) -> bool:
    return is_settled(run, goal) and bool(answers(run, goal))


def is_plural(run: Run, goal: Goal) -> bool:
    """Whether its answers are the members of one list, not rivals."""
    return goal.kind == "list" or (
        goal.kind != "derived" and any(is_plural(run, run.goals[id]) for id in goal.depends_on)
    )


def gaps(run: Run, goal: Goal) -> list[str]:
    """What is missing from a list of answers."""
    missing = [f"no answer to: {g.asked}" for g in family(run, goal) if g.status == "exhausted"]
    return missing if is_plural(run, goal) else []


def question_pages(run: Run) -> list[str]:
    written = unique(urls_in("" if run.job.sentences else run.question))[:3]
    return [uri if "://" in uri else f"https://{uri}" for uri in written]


def targets(run: Run) -> list[Goal]:
    """The goals that the plan ends in, and those that fill a field or a section."""
    goals = [goal for goal in newly_planned(run) if not goal.for_writer]
    used = {id for goal in goals for id in goal.depends_on}
    return [goal for goal in goals if goal.id not in used or goal.label]


def is_complete(run: Run) -> bool:
    ends = targets(run)
    return bool(ends) and all(is_answered(run, goal) for goal in ends)


def final_answers(run: Run) -> list[tuple[Goal, Answer]]:
    """What the run would answer now. A whole plan goes before the question as asked."""
    by_plan = [found for goal in targets(run) for found in answers(run, goal)]
    return by_plan if is_complete(run) else answers(run, run.goals[AS_ASKED]) or by_plan


def frontier(run: Run) -> list[Goal]:
    """The open goals, longest waiting first. Of those that ask the same, only one is searched."""
    goals = [goal for goal in run.goals.values() if goal.status == "open"]
    if is_complete(run):
        goals = [goal for goal in goals if goal.id != AS_ASKED]
    first: dict[object, Goal] = {}
    for goal in goals:
        first.setdefault(goal.id if goal.is_aimed or goal.id == AS_ASKED else goal.gist, goal)
    return sorted(first.values(), key=lambda goal: goal.visited)


def unanswerable(run: Run) -> list[Goal]:
    """Planned goals that ended with no answer, and that no revision has yet considered."""
    return [
        goal
        for goal in planned(run)
        if not goal.replanned and is_settled(run, goal) and not answers(run, goal)
    ]


def blocked_by(run: Run, failed: Sequence[Goal]) -> list[Goal]:
    """These goals, and all that depend on them."""
    ids = {goal.id for goal in failed}
    while more := {g.id for g in planned(run) if ids & set(g.depends_on)} - ids:
        ids |= more
    return [goal for goal in planned(run) if goal.id in ids]


def revise(run: Run, replaced: Sequence[Goal], specs: Sequence[GoalSpec], on: list[str]) -> None:
    """Put new goals, planned on the facts `on`, in the place of some that cannot be answered."""
    for member in [member for goal in replaced for member in family(run, goal)]:
        member.status, member.shelved_on = "shelved", on
    adopt(run, specs, on)


def support(run: Run) -> list[Fact]:
    """The facts that the answer rests on, however indirectly, earliest first.

    With no answer, those on which the search got stuck: a wrong premise is a common cause.
    """
    ids = [id for goal, answer in final_answers(run) for id in goal.grounds + answer.facts]
    if not is_complete(run):
        stuck = [goal for goal in current(run) if goal.status == "exhausted"]
        ids += [id for goal in stuck for id in goal.grounds]
        ids += [id for goal in stuck for node in taken(goal.tree) for id in node.premises]
    premises, found = run.premises_by_fact(), set[str]()
    while ids:
        if (id := ids.pop()) not in found:
            found.add(id)
            ids += premises.get(id, [])
    return [fact for fact in run.facts.values() if fact.id in found]


def was_impaired(run: Run) -> bool:
    """Whether a failure left a goal of this question unanswered, even one since replaced."""
    in_hand = {goal.id for goal in current(run)}
    return any(
        goal.impaired and not goal.answers
        for goal in run.goals.values()
        if goal.id in in_hand or is_replaced(run, goal)
    )


def is_replaced(run: Run, goal: Goal) -> bool:
    """Whether it was planned for the question in hand, and made way for a revised plan."""
    return goal.status == "shelved" and int((goal.origin or goal.id)[1:]) >= run.first_goal
