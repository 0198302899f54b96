"""The board of a stored run: its events, and its state for whatever they do not tell."""

from collections.abc import Iterable

from treeseeker.report.board import Board, GoalCard, ShownFact, ShownStep, Stage
from treeseeker.state.goals import Goal
from treeseeker.state.run import Event, Run
from treeseeker.state.trees import Node, described


def replay(run: Run, events: Iterable[Event]) -> Board:
    events = list(events)
    board = Board()
    observed = {e.data.get("node") for e in events if e.type in ("finding", "nothing_new")}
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
    for goal in goals:
        final, now = _stage(goal), board.card(goal.id).now
        if (final.status, final.answers) != (now.status, now.answers):
            board.restate(goal.id, final.status, final.question, final.answers)
    return board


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
    step = ShownStep("", described(node.actions), 0, node.id, note=node.failure)
    if node.status == "withdrawn" and not any(node.id in data["nodes"] for data in repairs):
        step.struck = 0
    for evidence in run.evidence.values():
        if evidence.node == node.id:
            statement = run.facts[evidence.fact].statement
            has_fallen = evidence.status != "active" and statement not in falls_later
            step.finds.append(ShownFact(statement, 0, evidence.id, 0 if has_fallen else None))
    return step
