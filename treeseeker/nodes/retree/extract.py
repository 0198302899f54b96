"""Read a step's passages for facts. The same call proposes each goal's answer or next actions."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from treeseeker.models.request import Model, Request
from treeseeker.nodes.asking import ask, first_time_only, tools_for
from treeseeker.nodes.deps import Deps
from treeseeker.nodes.retree.numbering import Numbering
from treeseeker.nodes.retree.proposals import Bound, ReadingBuilder, answer_fault
from treeseeker.nodes.treesearch.step import Step, StepView, Task
from treeseeker.prompts.extract import (
    EXTRACT,
    ConstraintCheck,
    ExtractReply,
    FactsReply,
    ProposedAnswer,
)
from treeseeker.prompts.template import not_each_once, out_of_range
from treeseeker.state.steps import Decision, Excerpt, Observation, Reading, Support
from treeseeker.state.usage import Meter
from treeseeker.text.words import unique
from treeseeker.tools.actions.registry import actions_fault


async def extract(step: Step, deps: Deps) -> Step:
    if tasks := [task for task in step.tasks if task.needs_reader]:
        with step.metered(tasks) as meter:
            readings = await deps.use(read_passages)(deps.model, tasks, meter)
        for task, reading in zip(tasks, readings, strict=True):
            task.observation.reading = reading
            if (meter.failed or meter.ran_out) and not reading.findings:
                task.observation.error = "its passages could not be read"
            _count_verdicts(task)
    return step


def _count_verdicts(task: Task) -> None:
    """A document of a sweep that got no verdict is due again."""
    seen = task.observation
    judged = {finding.quote.source.uri for finding in seen.reading.findings}
    skipped = {e.awaits for e in task.excerpts if e.awaits and e.source.uri not in judged}
    seen.seen = [mark for mark in seen.seen if mark not in skipped]
    if any(excerpt.awaits for excerpt in task.excerpts):
        seen.reach.left["no verdict"] = len(skipped)
    seen.has_more = seen.has_more or bool(skipped)
    if seen.has_more and seen.reach.scanned:
        seen.reading.is_done = False


async def read_alone(deps: Deps, view: StepView, excerpts: list[Excerpt], meter: Meter) -> Reading:
    """A reading outside any round, of passages that are already at hand."""
    observation = Observation(decision=Decision(goal="", operation="renew"))
    task = Task(view=view, observation=observation, excerpts=excerpts)
    [reading] = await deps.use(read_passages)(deps.model, [task], meter)
    return reading


async def read_passages(model: Model, tasks: Sequence[Task], meter: Meter) -> list[Reading]:
    goals = [task for task in tasks if not task.view.challenged]
    actions = (action for task in tasks for action in task.observation.decision.actions)
    told = {
        "view": tasks[0].view,
        "goals": goals,
        "kinds": {task.view.kind for task in goals},
        "asked_of_each": [action.text for action in actions if action.tool == "each"],
        **(tools_for(tasks[0].view.collection) if goals else {"tools": {}, "tables": []}),
    }
    shown = Numbering(tasks)

    def request(share: float) -> Request[Any]:
        nonlocal shown
        shown = Numbering(tasks, share)
        unbound = first_time_only(partial(_unbound_answer, goals=goals, shown=shown))
        can_be_cut = any(len(excerpts) > 1 for excerpts in shown.excerpts)
        return Request(
            "extract",
            ExtractReply if goals else FactsReply,
            EXTRACT(shown=shown, **told),
            400 + 100 * len(goals) + 20 * min(len(shown.lines), 150),
            lambda reply: _fault(_whole(reply), goals, shown) or unbound(_whole(reply)),
            (lambda: request(share / 2)) if can_be_cut else None,
        )

    reply = await ask(model, request(1), meter)
    return _readings(_whole(reply), tasks, shown) if reply else [Reading() for _ in tasks]


def _whole(reply: FactsReply) -> ExtractReply:
    """A challenge is asked only for facts."""
    return reply if isinstance(reply, ExtractReply) else ExtractReply(**dict(reply), goals=[])


def _fault(reply: ExtractReply, goals: Sequence[Task], shown: Numbering) -> str | None:
    if fault := not_each_once("goal", [p.goal for p in reply.goals], goals):
        return fault
    for fact in reply.facts:
        if shown.lines_at(fact.lines) is None:
            return f"there are no lines {fact.lines!r}: they run from 1 to {len(shown.lines)}"
    ids = [fact.id for fact in reply.facts]
    if len(set(ids)) < len(ids):
        return "give each new fact an id of its own"
    cited = [id for pair in reply.conflicts for id in pair]
    for progress in reply.goals:
        backed: list[ProposedAnswer | ConstraintCheck] = [*progress.answers, *progress.checks]
        cited += [*progress.relies_on, *(id for item in backed for id in item.facts)]
        constraints = goals[progress.goal - 1].view.constraints
        fault = out_of_range(
            {"constraint": ([c.constraint for c in progress.checks], len(constraints))}
        )
        if fault := fault or actions_fault(progress.next, shown.leads):
            return fault
    known = {*ids, *(f"F{number + 1}" for number in range(len(shown.facts)))}
    return next((f"there is no fact {id!r}" for id in cited if id not in known), None)


def _unbound_answer(reply: ExtractReply, goals: Sequence[Task], shown: Numbering) -> str | None:
    bound = Bound(reply, shown)
    faults = (
        answer_fault(answer, goals[progress.goal - 1].view, bound)
        for progress in reply.goals
        for answer in progress.answers
    )
    return "; ".join(unique(filter(None, faults))[:5]) or None


def _readings(reply: ExtractReply, tasks: Sequence[Task], shown: Numbering) -> list[Reading]:
    bound = Bound(reply, shown)
    builders = [ReadingBuilder(task.view, bound) for task in tasks]
    progress = {p.goal - 1: p for p in reply.goals}
    # A passage that several members brought is shown once. Its fact is for the one that cites it.
    owner = {id: n for n, p in progress.items() for answer in p.answers for id in answer.facts}
    for id, task in bound.task.items():
        builders[owner.get(id, task)].support([id])
    for place, builder in enumerate(builders):
        if place in progress:
            builder.take(progress[place], shown)
        goal = tasks[place].view.goal
        builder.reading.read = [e.mark(goal) for e in shown.excerpts[place] if _is_whole(e)]
    for pair in reply.conflicts:
        builder = builders[next((bound.task[id] for id in pair if id in bound.task), 0)]
        sides = [builder.support([id]) for id in pair[:2]]
        findings, facts = (
            [n for s in sides for n in s.findings[:1]],
            [id for s in sides for id in s.facts],
        )
        builder.reading.conflicts.append(Support(findings=findings, facts=facts))
    return [builder.reading for builder in builders]


def _is_whole(excerpt: Excerpt) -> bool:
    """A passage of which a scan showed one line has not been read."""
    return 2 * sum(end - start for start, end in excerpt.sentences) > len(excerpt.text)
