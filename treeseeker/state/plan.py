"""The DAG of goals: adopting a plan, filling in answers, and the frontier."""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from treeseeker.state.goals import AS_ASKED, REFERENCE, Answer, Case, Goal, GoalSpec
from treeseeker.state.run import Run
from treeseeker.state.trees import Action, Intent, Node
from treeseeker.text.urls import strip_urls, urls_in
from treeseeker.text.words import same_words, unique

MAX_MEMBERS = 12
"""Members of a list that each get a goal."""
MAX_RIVALS = 3
"""Rival answers of one goal that its dependants follow."""


def references(spec: GoalSpec) -> list[str]:
    texts = [
        spec.question,
        spec.label,
        *spec.constraints,
        *(path.text for path in spec.paths),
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


def redraw(run: Run, specs: Sequence[GoalSpec]) -> None:
    """Put the user's goals in the place of a plan that has not yet been searched."""
    for goal in newly_planned(run):
        # A reworded goal is searched in its new words, unless its paths were edited too.
        for spec in specs:
            if spec.paths == goal.paths and spec.question != goal.question:
                spec.paths = []
        for member in family(run, goal):
            del run.goals[member.id]
    adopt(run, specs)
    advance(run)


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


def cases(run: Run, goal: Goal) -> list[Case]:
    """Each consistent choice among the answers that the goal depends on."""
    found = [Case(premises=goal.premises)]
    for id in goal.depends_on:
        choices = _choices(run, run.goals[id], whole=goal.kind == "derived")
        found = [
            Case(
                inputs=case.inputs | choice.inputs,
                premises=unique(case.premises + choice.premises),
                unknowns=unique(case.unknowns + choice.unknowns),
            )
            for case in found
            for choice in choices
            if all(case.inputs.get(key, value) == value for key, value in choice.inputs.items())
        ][:MAX_MEMBERS]
    return found


def _choices(run: Run, source: Goal, *, whole: bool) -> list[Case]:
    choices = [
        Case(
            inputs=(member.case.inputs if member.case else {}) | {source.id: answer.value},
            premises=member.grounds + answer.facts,
            unknowns=answer.unknowns + gaps(run, source),
        )
        for member, answer in answers(run, source)
    ]
    if not is_plural(run, source):
        return choices[:MAX_RIVALS]
    if whole:
        values = ", ".join(choice.inputs[source.id] for choice in choices)
        premises = unique(fact for choice in choices for fact in choice.premises)
        unknowns = unique(unknown for choice in choices for unknown in choice.unknowns)
        return [Case(inputs={source.id: values}, premises=premises, unknowns=unknowns)]
    if len(choices) > MAX_MEMBERS:
        for choice in choices:
            choice.unknowns.append(f"only {MAX_MEMBERS} of {len(choices)} members were followed")
    return choices[:MAX_MEMBERS]


def advance(run: Run) -> None:
    """Open each goal whose dependencies are answered, with a goal of its own for every case."""
    for goal in planned(run):
        if not all(is_answered(run, run.goals[id]) for id in goal.depends_on):
            continue
        wanted = cases(run, goal)
        if goal.kind == "derived" and goal.case and goal.case not in wanted:
            goal.case, goal.answers, goal.status = None, [], "waiting"  # An operand was added.
        members = family(run, goal)
        covered = [member.case.inputs for member in members if member.case]
        new = [case for case in wanted if case.inputs not in covered]
        if goal.case is None and len(new) == len(members) == 1:
            _open(run, goal, new[0])
            continue
        if goal.case is None and wanted:
            goal.status = "delegated"
        for case in new:
            number = sum(other.origin == goal.id for other in run.goals.values()) + 1
            spec = goal.model_dump(include=set(GoalSpec.model_fields))
            member = Goal(id=f"{goal.id}.{number}", origin=goal.id, premises=case.premises, **spec)
            run.goals[member.id] = member
            _open(run, member, case)


def _open(run: Run, goal: Goal, case: Case) -> None:
    goal.case, goal.status, goal.stalls = case, "open", 0
    run.log("goal_opened", goal=goal.id, question=goal.asked)
    if goal.kind == "derived":
        return
    pages = [] if goal.depends_on or goal.file else question_pages(run)
    starts = [(Intent(kind="source", text=uri), Action(tool="open", uri=uri)) for uri in pages]
    for path in goal.paths or [Intent(kind="query", text=goal.question)]:
        text = case.fill(path.text)
        query = strip_urls(text) or strip_urls(goal.asked) or goal.asked
        action = Action(tool="find" if goal.file else "search", text=query, uri=goal.file or "")
        starts.append((Intent(kind=path.kind, text=text), action))
    for intent, action in starts:
        node = Node(id=run.next_node_id(), intent=intent, action=action, premises=case.premises)
        goal.tree[node.id] = node


def question_pages(run: Run) -> list[str]:
    written = unique(urls_in(run.question if run.job.kind != "check" else ""))[:3]
    return [uri if "://" in uri else f"https://{uri}" for uri in written]


def targets(run: Run) -> list[Goal]:
    """The goals that the plan ends in, and those that fill a field or a section."""
    goals = newly_planned(run)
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
    """The open goals to search this round, longest waiting first."""
    goals = [goal for goal in run.goals.values() if goal.status == "open"]
    if is_complete(run):
        goals = [goal for goal in goals if goal.id != AS_ASKED]
    return sorted(goals, key=lambda goal: goal.visited)[: run.budget.frontier]


def wake_if_stalled(run: Run) -> None:
    """Search for the question as asked, so that a bad plan does no worse than none."""
    goal = run.goals[AS_ASKED]
    if run.job.kind != "answer" or goal.status not in ("dormant", "waiting"):
        return
    tried = any(same_words(other.asked, run.topic) and other.tree for other in newly_planned(run))
    used = [answers(run, run.goals[id]) for id in REFERENCE.findall(run.restated or "")]
    if all(used) and not (tried or frontier(run) or is_complete(run)):
        goal.question = run.topic
        _open(run, goal, Case(premises=unique(id for found in used for id in found[0][1].facts)))


def unanswerable(run: Run) -> list[Goal]:
    """Planned goals that ended with no answer, and that no revision has yet considered."""
    return [
        goal
        for goal in planned(run)
        if run.job.kind == "answer"
        and not goal.replanned
        and is_settled(run, goal)
        and not answers(run, goal)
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
