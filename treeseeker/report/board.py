"""Goals and their trees, rebuilt from events alone, for the live view and the report's replay.

Nothing is overwritten: each thing notes the moment when it came and when it fell. The events may
begin in the middle of a run, so any goal or node that one names may be a stranger.
"""

from dataclasses import dataclass, field
from typing import Any

from treeseeker.report import phrases, steps
from treeseeker.report.cards import GoalCard, Notice, ShownFact, ShownStep, Stage
from treeseeker.state.run import Event
from treeseeker.state.steps import Rating
from treeseeker.state.usage import Usage
from treeseeker.text.words import contains

_CHILD_RUN = "Next run"
_BESIDE_ROUNDS = {"challenge": "Testing facts", "renew": "Searching anew"}
_OCCASIONS = {"amendment": "Correction", "follow_up": "Follow-up"}


@dataclass
class Board:
    cards: dict[str, GoalCard] = field(default_factory=dict)
    moments: list[str] = field(default_factory=lambda: ["Plan"])
    """The plan, each round, each repair, each batch of challenges and each child run."""
    budget: dict[str, Any] = field(default_factory=dict)
    usage: Usage = field(default_factory=Usage)
    rounds_used: int = 0
    notices: list[Notice] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)
    disputes: list[str] = field(default_factory=list)
    planned_at: list[int] = field(default_factory=list)
    """The moments at which a plan was made or revised."""
    waiting: str = ""
    """What holds the run up, until its next event."""
    _rivals: list[list[ShownFact]] = field(default_factory=list)
    _question: str | None = None
    _seq: int = 0

    @property
    def moment(self) -> int:
        return len(self.moments) - 1

    def apply(self, event: Event) -> None:
        data, self._seq = event.data, self._seq + 1
        self.waiting = data["text"] if event.type == "waiting" else ""
        match event.type:
            case "start":
                self._start(data)
            case "amendment":
                self._notice("amendment", data["text"])
            case "change":
                self._notice(data["kind"], data["text"], data["uri"])
            case "renumbered" if data["old"] in self.cards:
                card = self.cards.pop(data["old"])
                card.id, self.cards[data["new"]] = data["new"], card
            case "plan":
                self._plan(data["goals"])
            case "round":
                self._round(data)
            case "goal_opened":
                origin = self.cards.get(data["goal"].rpartition(".")[0])
                if origin and origin.now.status == "waiting":
                    self.restate(origin.id, "delegated")
                self.restate(data["goal"], "open", data["question"])
                if origin:
                    self.card(data["goal"]).kind = origin.kind
            case "goal_resolved" | "goal_exhausted":
                status = event.type.removeprefix("goal_")
                self.restate(data["goal"], status, data["question"], data["answers"])
            case "goal_reused":
                self.restate(data["goal"], "resolved", data["question"], data["answers"])
                step = ShownStep("reuse", [phrases.REUSED], self.moment)
                self.card(data["goal"]).grow(step, None)
            case "decision":
                self._decide(data)
            case "ruled_out":
                self.card(data["goal"]).grow(
                    ShownStep("prune", [data["cue"]], self.moment), data["node"]
                )
            case "finding":
                find = ShownFact(data["statement"], self.moment, data["evidence"])
                find.ocr = data.get("source", {}).get("ocr", False)
                self._observed(data).finds.append(find)
            case "nothing_new":
                self._observed(data).notes.append(data["reason"])
            case "remark":
                self._observed(data).notes.append(data["text"])
            case "conflict" if data["disputed"]:
                self._dispute(data)
            case "repair":
                self._repair(data)
            case "stop":
                self.usage = Usage.model_validate(data["usage"])

    def card(self, id: str) -> GoalCard:
        card = self.cards.setdefault(id, GoalCard(id, [Stage("", "earlier", [], self.moment)]))
        card.touched = self._seq
        return card

    def in_order(self) -> list[GoalCard]:
        """G2.1 comes after G2, and G10 after G9."""
        return sorted(self.cards.values(), key=lambda c: [(len(n), n) for n in c.id.split(".")])

    def restate(
        self, id: str, status: str, question: str = "", answers: list[str] | None = None
    ) -> None:
        card = self.card(id)
        stage = Stage(question or card.now.question, status, answers or [], self.moment)
        card.stages = [*(old for old in card.stages if old.since < self.moment), stage]

    def _start(self, data: dict[str, Any]) -> None:
        self.budget, self.usage, self.rounds_used = data["budget"], Usage(), 0
        if self._question is not None:
            self.moments.append(_CHILD_RUN)
            if data["question"] != self._question:
                self._notice("follow_up", data["question"])
        self._question = data["question"]

    def _notice(self, kind: str, text: str, uri: str = "") -> None:
        if self.moments[-1] == _CHILD_RUN:
            self.moments[-1] = _OCCASIONS.get(kind, "Refresh")
        self.notices.append(Notice(kind, text, self.moment, uri))

    def _round(self, data: dict[str, Any]) -> None:
        self.rounds_used = data["number"] - data.get("first", 1) + 1
        self.usage = Usage.model_validate(data["usage"])
        self.moments.append(f"Round {data['number']}")
        for id in data["goals"]:
            if self.card(id).now.status in ("earlier", "reopened"):
                self.restate(id, "open")

    def _plan(self, goals: list[dict[str, Any]]) -> None:
        self.planned_at.append(self.moment)
        if any(goal["id"] in self.cards for goal in goals):  # The user redrew an unsearched plan.
            self.cards = {id: c for id, c in self.cards.items() if c.steps or c.now.answers}
        for goal in goals:
            self.restate(goal["id"], "waiting", goal["question"])
            card = self.card(goal["id"])
            card.kind, card.planned = goal.get("kind", ""), goal["question"]
            card.depends_on = goal.get("depends_on", [])

    def _decide(self, data: dict[str, Any]) -> None:
        is_under_way = any(step.is_pending for c in self.cards.values() for step in c.steps)
        if data["operation"] in _BESIDE_ROUNDS and not is_under_way:
            self.moments.append(_BESIDE_ROUNDS[data["operation"]])
        rating = Rating.model_validate(data["rating"]) if data["rating"] else None
        step = ShownStep(data["operation"], steps.deeds(data), self.moment, rating=rating)
        self.card(data["goal"]).grow(step, data["node"])

    def _observed(self, data: dict[str, Any]) -> ShownStep:
        """A node gets its id with its observation, and those come in the order of the decisions."""
        card = self.card(data["goal"])
        step = card.step(data["node"]) or next((s for s in card.steps if s.is_pending), None)
        step = step or card.grow(ShownStep("", ["an earlier step"], self.moment), None)
        step.id = data["node"]
        return step

    def _dispute(self, data: dict[str, Any]) -> None:
        self.disputes.append(data["reason"])
        finds = (find for card in self.cards.values() for find in card.finds)
        rivals = [f for f in finds if f.struck is None and f.statement in data["statements"]]
        self._rivals.append(rivals)
        for find in rivals:
            find.disputed = self.moment if find.disputed is None else find.disputed
            find.settled = None

    def _repair(self, data: dict[str, Any]) -> None:
        self.moments.append("Repair")
        self.repairs.append(data["old"])
        for card in list(self.cards.values()):
            self._strike(card, data)
            self._drop_answers(card)
        self._settle_disputes()
        unanswered = set(data["reopened"])
        for id in data["reopened"]:
            card = self.card(id)
            if unanswered & set(card.depends_on):  # Its question had a fallen answer in it.
                self.restate(id, "waiting", card.planned)
            else:
                self.restate(id, "reopened")
        for id in data["dropped"]:
            self.restate(id, "withdrawn")

    def _strike(self, card: GoalCard, data: dict[str, Any]) -> None:
        for step in card.steps:
            if step.id in data["nodes"]:
                step.struck, card.touched = self.moment, self._seq
            standing = [find for find in step.finds if find.struck is None]
            for find in standing:
                if find.statement in (data["old"], *data["withdrawn"]):
                    find.struck, card.touched = self.moment, self._seq
            held = {find.statement for find in standing}
            if data["new"] and data["old"] in held and data["new"] not in held:
                step.finds.append(ShownFact(data["new"], self.moment))

    def _drop_answers(self, card: GoalCard) -> None:
        """A goal that loses one of two rival answers stays answered, and no event says so."""

        def is_stated(answer: str, struck: int | None) -> bool:
            return any(f.struck == struck and contains(f.statement, answer) for f in card.finds)

        answers = card.now.answers
        left = [a for a in answers if not is_stated(a, self.moment) or is_stated(a, None)]
        if left and left != answers:
            self.restate(card.id, card.now.status, answers=left)

    def _settle_disputes(self) -> None:
        ended = [find for rivals in self._rivals for find in rivals]
        self._rivals = [r for r in self._rivals if all(find.struck is None for find in r)]
        going_on = {id(find) for rivals in self._rivals for find in rivals}
        for find in ended:
            find.settled = None if id(find) in going_on else self.moment
