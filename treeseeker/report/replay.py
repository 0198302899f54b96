"""The board of a stored run: its events, and its state for whatever they do not tell."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from treeseeker.report import phrases, steps
from treeseeker.report.board import Board
from treeseeker.report.cards import GoalCard, ShownFact, ShownStep, Stage
from treeseeker.report.schema import ResultData, Revision
from treeseeker.state.blocklist import is_blocked
from treeseeker.state.goals import Goal
from treeseeker.state.run import Event, Run
from treeseeker.state.trees import Node

_R = TypeVar("_R", bound=ResultData)
_CHANGES_NAMED = 3


def replay(run: Run, events: Iterable[Event]) -> Board:
    events = list(events)
    board = Board()
    observed = {e.data["node"] for e in events if e.type in ("finding", "nothing_new", "remark")}
    told = _introduced(events)
    goals = [goal for goal in run.goals.values() if goal.id in told or not _never_woke(goal)]

    # A child run may inherit goals and steps without their events.
    for goal in goals:
        earlier = [node for node in goal.tree.values() if node.round and node.id not in observed]
        earlier = [node for node in earlier if node.actions]
        if earlier or goal.id not in told:
            board.moments[0] = "Earlier work"
            board.cards[goal.id] = card = GoalCard(goal.id, [_stage(goal)], goal.kind)
            for node in earlier:
                card.grow(_inherited(run, node, events), node.parent)
    for event in events:
        board.apply(event)
    _match_evidence(board, run)
    for goal in goals:
        _match_goal(board, goal)
    return board


def changes(board: Board) -> list[str]:
    """For each moment, what it changed, with the weightiest first."""
    facts: list[tuple[int, str]] = [(n.since, f"{n.label}: {n.shown}") for n in board.notices]
    finds = [find for card in board.in_order() for find in card.finds]
    facts += [(f.struck, f"withdrawn: {f.statement}") for f in finds if f.struck is not None]
    facts += [(f.disputed, f"disputed: {f.statement}") for f in finds if f.disputed is not None]
    facts += [(f.since, f"{'found' if f.evidence else 'now'}: {f.statement}") for f in finds]
    for card in board.in_order():
        facts += [
            (step.since, f"{card.id}: {step.deeds[0]}") for step in card.steps if not step.finds
        ]
        facts += [
            (stage.since, f"{card.id}: {card.outcome(stage) or steps.status(stage.status)}")
            for stage in card.stages
        ]
    said: list[dict[str, None]] = [{} for _ in board.moments]
    for moment, text in facts:
        said[moment][text[0].upper() + text[1:].rstrip(".")] = None
    return [_caption(list(texts)) for texts in said]


def _caption(texts: list[str]) -> str:
    more = [phrases.counted(len(texts) - _CHANGES_NAMED, "more change")]
    named = texts if len(texts) <= _CHANGES_NAMED else texts[:_CHANGES_NAMED] + more
    return "; ".join(named) or "Nothing changed"


def dated(result: _R, run: Run | None, events: Sequence[Event]) -> _R:
    """The result with each revision's run and day, and the revisions in the order of time."""
    if run is None or not result.revisions:
        return result
    days = {e.run_id: e.data.get("date") for e in events if e.type == "start"} | {run.id: run.today}
    repairs = [place for place, event in enumerate(events) if event.type == "repair"]
    amendments = {e.data["text"]: place for place, e in enumerate(events) if e.type == "amendment"}
    placed: list[tuple[int, Revision]] = []
    for revision in reversed(result.revisions):  # The earliest events may be missing.
        if revision.distrusted:
            place = amendments.get(phrases.DISTRUST + revision.distrusted, -1)
        else:
            place = repairs.pop() if repairs else -1
        id = events[place].run_id if place >= 0 else None
        origin = {"run_id": id, "date": days.get(id or "")}
        placed.insert(0, (place, revision.model_copy(update=origin)))
    placed.sort(key=lambda pair: pair[0])
    return result.model_copy(update={"revisions": [revision for _, revision in placed]})


def _match_goal(board: Board, goal: Goal) -> None:
    """No event says that a new plan set a goal aside, or that a repair swapped a rival answer."""
    card, final = board.card(goal.id), _stage(goal)
    if (final.status, final.answers) == (card.now.status, card.now.answers):
        return
    if goal.status == "shelved":
        moments = [at for at in board.planned_at if at >= max(card.now.since, 1)][:1]
    else:
        moments = [f.struck for f in card.finds if f.struck and f.struck >= card.now.since]
    since = max(moments, default=board.moment)
    card.stages = [*(old for old in card.stages if old.since < since), replace(final, since=since)]


def _match_evidence(board: Board, run: Run) -> None:
    """Events name facts by their words. A quote may fall alone, or outlive its twin elsewhere."""
    for step in (step for card in board.cards.values() for step in card.steps):
        for find in step.finds:
            if not (evidence := run.evidence.get(find.evidence or "")):
                continue
            if evidence.status == "active":
                find.struck = None
                continue
            uri = evidence.quote.source.uri
            later = [notice for notice in board.notices if notice.since > find.since]
            barred = [
                notice.since
                for notice in later
                if notice.text.startswith(phrases.DISTRUST)
                and is_blocked(uri, "", [notice.text.removeprefix(phrases.DISTRUST)])
            ]
            if find.struck is None:
                changed = [n.since for n in later if n.uri == uri and n.kind != "unchecked"]
                find.struck = step.struck or next(iter(changed), board.moment)
            elif barred and barred[0] + 1 == find.struck:
                continue  # The repair that the distrust caused strikes it.
            find.struck = min([find.struck, *barred])


def _introduced(events: list[Event]) -> set[str]:
    """The goals that the events bring in, by the ids that they have at the end."""
    ids: set[str] = set()
    for event in events:
        match event.type:
            case "plan":
                ids |= {goal["id"] for goal in event.data["goals"]}
            case "goal_opened" | "goal_reused":
                ids.add(event.data["goal"])
            case "renumbered" if event.data["old"] in ids:
                ids = ids - {event.data["old"]} | {event.data["new"]}
    return ids


def _never_woke(goal: Goal) -> bool:
    return goal.status in ("dormant", "shelved") and not goal.tree and not goal.answers


def _stage(goal: Goal) -> Stage:
    return Stage(goal.asked, goal.status, [answer.value for answer in goal.answers], 0)


def _inherited(run: Run, node: Node, events: list[Event]) -> ShownStep:
    """What fell before the first event is struck from the start. The rest falls in its turn."""
    repairs = [event.data for event in events if event.type == "repair"]
    falls_later = {text for data in repairs for text in (data["old"], *data["withdrawn"])}
    step = ShownStep("", [steps.deed(action) for action in node.actions], 0, node.id)
    step.notes = [node.failure] if node.failure else []
    if node.status == "withdrawn" and not any(node.id in data["nodes"] for data in repairs):
        step.struck = 0
    for evidence in run.evidence.values():
        if evidence.node == node.id:
            statement = run.facts[evidence.fact].statement
            has_fallen = evidence.status != "active" and statement not in falls_later
            step.finds.append(ShownFact(statement, 0, evidence.id, 0 if has_fallen else None))
    return step
