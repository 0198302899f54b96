"""Filling earlier answers into a goal: one case for each member of a list, or rival answer."""

from treeseeker.state.goals import AS_ASKED, REFERENCE, Answer, Case, Goal, GoalSpec
from treeseeker.state.plan import (
    answers,
    family,
    frontier,
    gaps,
    is_answered,
    is_complete,
    is_plural,
    newly_planned,
    planned,
    question_pages,
)
from treeseeker.state.run import Run
from treeseeker.state.trees import Action, Intent, Node
from treeseeker.text.urls import strip_urls
from treeseeker.text.words import same_words, unique

MAX_MEMBERS = 1000
"""Members of a list that a dependent goal is asked about."""
MAX_RIVALS = 3
"""Rival answers of one goal that its dependants follow."""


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
    found, missing = answers(run, source), gaps(run, source)
    found = [(member, answer) for member, answer in found if not answer.is_none] or found
    choices = [
        Case(
            inputs=(member.case.inputs if member.case else {}) | {source.id: answer.value},
            premises=member.grounds + answer.facts,
            unknowns=answer.unknowns + missing,
        )
        for member, answer in found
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
        spec = goal.model_dump(include=set(GoalSpec.model_fields))
        before = sum(other.origin == goal.id for other in run.goals.values())
        for number, case in enumerate(new, start=before + 1):
            member = Goal(id=f"{goal.id}.{number}", origin=goal.id, premises=case.premises, **spec)
            run.goals[member.id] = member
            _open(run, member, case)


def _open(run: Run, goal: Goal, case: Case) -> None:
    goal.case, goal.status, goal.stalls = case, "open", 0
    run.log("goal_opened", goal=goal.id, question=goal.asked)
    if goal.kind == "derived":
        return
    if any(value.casefold() == "none" for value in goal.inputs):  # There is nothing to ask about.
        goal.answers, goal.status = [Answer(value="none", facts=case.premises)], "resolved"
        run.log("goal_resolved", goal=goal.id, question=goal.asked, answers=["none"])
        return
    for intent, actions in _first_steps(run, goal):
        node = Node(id=run.next_node_id(), intent=intent, actions=actions, premises=case.premises)
        goal.tree[node.id] = node


def wake_if_stalled(run: Run) -> None:
    """Search for the question as asked, so that a bad plan does no worse than none."""
    if not frontier(run):
        wake_as_asked(run)


def wake_as_asked(run: Run) -> None:
    goal = run.goals[AS_ASKED]
    if goal.status not in ("dormant", "waiting"):
        return
    tried = any(same_words(other.asked, run.topic) and other.tree for other in newly_planned(run))
    used = [answers(run, run.goals[id]) for id in REFERENCE.findall(run.restated or "")]
    if all(used) and not (tried or is_complete(run)):
        goal.question = run.topic
        _open(run, goal, Case(premises=unique(id for found in used for id in found[0][1].facts)))


def _first_steps(run: Run, goal: Goal) -> list[tuple[Intent, list[Action]]]:
    """The pages that the question names, the planned actions, then each other path."""

    def search(words: str) -> Action:
        query = strip_urls(goal.fill(words)) or strip_urls(goal.asked) or goal.asked
        return Action(tool="read" if goal.file else "search", text=query, uri=goal.file or "")

    pages = [] if goal.depends_on or goal.file else question_pages(run)
    steps = [
        (
            Intent(kind="source", text=uri),
            [Action(tool="read", uri=uri, text=strip_urls(goal.asked))],
        )
        for uri in pages
    ]
    planned = [search(a.text) if a.tool == "search" else a for a in goal.actions]
    if planned:
        steps.append((Intent(kind="query", text=planned[0].text or goal.asked), planned))
    for path in goal.paths or [Intent(kind="query", text=goal.question)] * (not planned):
        if not any(search(path.text).repeats(action) for action in planned):
            steps.append((Intent(kind=path.kind, text=goal.fill(path.text)), [search(path.text)]))
    return steps
