"""Events as plain lines, for following a run as it happens."""

from collections.abc import Iterator
from typing import Any

from treeseeker.report import phrases, steps
from treeseeker.report.plain import one_line
from treeseeker.state.facts import Source
from treeseeker.state.run import Event
from treeseeker.state.steps import Rating


def lines(event: Event) -> list[str]:
    return [f"{' ' * indent}{one_line(text)}" for indent, text in _told(event)]


def _told(event: Event) -> Iterator[tuple[int, str]]:
    data = event.data
    match event.type:
        case "start":
            yield 0, first_line(event)
        case "amendment":
            yield 0, f"{phrases.YOURS.capitalize()}: {phrases.amendment(data['text'])}"
        case "change":
            where = f" ({phrases.place(data['uri'])})" if data["uri"] else ""
            yield 0, f"{phrases.notice(data['kind']).capitalize()}: {data['text']}{where}"
        case "renumbered":
            yield 0, f"The earlier question's {data['old']} is now {data['new']}"
        case "plan" if data["goals"]:
            yield 0, "Revised plan" if data["revision"] else "Plan"
            for goal in data["goals"]:
                yield 2, f"{goal['id']} {steps.question(goal['question'])}"
        case "goal_opened" if data["goal"] == "G0":
            yield 2, "G0 searches for the question as it was asked"
        case "round":
            yield 0, f"Round {data['number']}"
        case "decision":
            indent = 0 if data["operation"] in ("challenge", "renew") else 2
            first, *others = steps.deeds(data)
            rated = [steps.rating(Rating(**data["rating"]))] if data["rating"] else []
            move = f"{steps.operation(data['operation'])}: {first}{phrases.in_brackets(rated)}"
            yield indent, f"{data['goal']} {move}"
            yield from ((indent + 3, f"and {deed}") for deed in others)
        case "refused":
            yield 2, f"{data['goal']} may not repeat: {data['action']}"
        case "finding":
            source = Source.model_validate(data["source"])
            where = phrases.label(source) or phrases.place(source.uri)
            verb = "confirms" if data["agrees"] else "found"
            yield 2, f"{data['goal']} {verb} [{data['evidence']}] {data['statement']} ({where})"
        case "remark":
            yield 2, f"{data['goal']} {data['text']}"
        case "waiting":
            yield 0, data["text"]
        case "nothing_new":
            yield 2, f"{data['goal']} {data['reason']}"
        case "ruled_out":
            yield 2, f"{data['goal']} {data['cue']}"
        case "conflict":
            yield 2, f"{'Dispute' if data['disputed'] else 'Conflict'}: {data['reason']}"
        case "repair":
            yield 2, f"Backtrack: this was wrong: {data['old']}"
            yield from ((4, f"withdrawn with it: {text}") for text in data["withdrawn"])
            if data["reopened"]:
                yield 4, f"reopened: {', '.join(data['reopened'])}"
        case "goal_resolved":
            yield 2, _resolved(data)
        case "goal_reused":
            yield 2, f"{_resolved(data)} ({phrases.REUSED})"
        case "goal_exhausted":
            yield 2, f"{data['goal']} has no answer"
        case "warning":
            yield 0, f"Warning: {data['text']}"


def _resolved(data: dict[str, Any]) -> str:
    answers = phrases.listed(data["answers"])
    return f"{data['goal']} = {answers}" if answers else f"{data['goal']} is done"


def first_line(event: Event) -> str:
    """A resumed run may begin with any event."""
    about = setup(event.data) if event.type == "start" else "going on from earlier work"
    return one_line(f"Run {event.run_id}: {about}")


def setup(start: dict[str, Any]) -> str:
    budget = start["budget"]
    cost = f", ${budget['max_cost']:g}" if budget["max_cost"] else ""
    return (
        f"{start['model']} ({start['profile']} profile), searching {start['search']}; at most "
        f"{phrases.counted(budget['max_rounds'], 'round')}, {budget['max_tokens']:,} tokens"
        f"{cost} and {budget['max_seconds']:g} s"
    )
