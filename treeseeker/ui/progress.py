"""A run under way, in plain words: its steps, what it has done, and what that has cost."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from treeseeker.report import links, phrases, steps
from treeseeker.report.board import Board
from treeseeker.state.facts import Source
from treeseeker.state.goals import AS_ASKED
from treeseeker.state.run import Event
from treeseeker.state.trees import Acting, Action
from treeseeker.state.usage import Usage
from treeseeker.ui.plans import spoken

_LINES_SHOWN = 40
_LEFT_OUT = ("dormant", "shelved", "earlier")


@dataclass(frozen=True)
class ShownGoal:
    number: str
    question: str
    status: str
    outcome: str


@dataclass(frozen=True)
class Line:
    text: str
    kind: str = ""
    source: str = ""


@dataclass(frozen=True)
class Progress:
    now: str
    goals: list[ShownGoal]
    lines: list[Line]
    """The latest, newest first."""
    usage: Usage


def progress_of(id: str, events: Sequence[Event], spent: Usage) -> Progress:
    board = Board()
    for event in events:
        board.apply(event)
    goals = [
        ShownGoal(
            "" if card.id == AS_ASKED else card.id[1:],
            spoken(card.now.question),
            card.now.status,
            card.outcome(card.now) or steps.status(card.now.status),
        )
        for card in board.in_order()
        if card.now.question and card.now.status not in _LEFT_OUT
    ]
    own = [event for event in events if event.run_id == id]
    lines = [line for event in own for line in _told(event)]
    # A run that resumed from a checkpoint had spent more than its record knew.
    usage = max(spent, board.usage if own else spent, key=lambda usage: usage.tokens)
    return Progress(_now(own, goals), goals, lines[: -_LINES_SHOWN - 1 : -1], usage)


def cost(usage: Usage) -> str:
    calls = phrases.counted(usage.model_calls, "model call")
    amount = f"{calls}, {phrases.counted(usage.tokens, 'token')}"
    if usage.cost_usd is None:
        return f"{amount}, at an unknown price"
    return f"${usage.cost_usd:,.{4 if 0 < usage.cost_usd < 0.1 else 2}f} for {amount}"


def _now(events: list[Event], goals: list[ShownGoal]) -> str:
    last = next((event for event in reversed(events) if event.type != "warning"), None)
    if last is None or last.type == "start":
        return "Reading the sources again" if goals else "Getting ready and making a plan"
    if last.type == "waiting":
        return str(last.data["text"])
    if last.type == "decision":
        return _deed(last.data)
    if any(goal.status in ("open", "reopened", "waiting") for goal in goals):
        return "Choosing the next step"
    return "Checking the facts and writing the answer"


def _told(event: Event) -> Iterator[Line]:
    data = event.data
    match event.type:
        case "amendment":
            yield Line(f"Your correction: {phrases.amendment(data['text'])}", "amendment")
        case "change":
            label = phrases.notice(data["kind"]).capitalize()
            yield Line(f"{label}: {data['text']}", data["kind"], links.short_place(data["uri"]))
        case "plan" if data["goals"]:
            verb = "Planned anew" if data["revision"] else "Planned"
            yield Line(f"{verb}: {phrases.counted(len(data['goals']), 'step')}")
        case "decision":
            yield Line(_deed(data))
        case "finding":
            source = Source.model_validate(data["source"])
            verb = "Confirmed" if data["agrees"] else "Found"
            where = phrases.label(source) or links.short_place(source.uri)
            yield Line(f"{verb}: {data['statement']}", "added", where)
        case "nothing_new":
            yield Line(f"Nothing came of it: {data['reason']}")
        case "conflict":
            yield Line(f"Sources disagree. {data['reason']}", "disputed")
        case "repair":
            yield Line(f"Withdrawn: {data['old']}", "withdrawn")
            yield from (
                Line(f"Withdrawn with it: {text}", "withdrawn") for text in data["withdrawn"]
            )
        case "warning":
            yield Line(f"Warning: {data['text']}", "partial")


def _deed(decision: dict[str, Any]) -> str:
    deeds = "; ".join(map(_action, Acting.model_validate(decision).actions))
    if not deeds:
        return f"Giving up a lead: {decision['cue']}"
    text = f"double-checking: {deeds}" if decision["operation"] == "challenge" else deeds
    return text[0].upper() + text[1:]


def _action(action: Action) -> str:
    match action.tool:
        case "search":
            return f"searching for “{action.text}”"
        case "read":
            return f"reading {links.short_place(action.uri) or 'a document'}"
        case "query":
            return "calculating from your tables"
        case _:
            return "going through your documents"
