"""Goals, their answers, and the table in which candidates meet constraints."""

import re
from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel

from treeseeker.state.derivation import Operation
from treeseeker.state.facts import COMPUTED, USER, Source
from treeseeker.state.trees import Action, Intent, Node, Tree
from treeseeker.text.words import tokens, within

Kind = Literal["value", "list", "yes_no", "derived", "identification", "findings"]
Where = Literal["any", "documents", "web"]
Status = Literal[
    "dormant",  # The question as asked, until the plan stalls.
    "waiting",  # For the goals that it depends on.
    "open",
    "resolved",
    "exhausted",  # Searched, with no answer.
    "delegated",  # To a goal for each member of a list, or for each rival answer.
    "shelved",  # Replaced by a revision of the plan.
    "withdrawn",  # Planned on a fact that proved wrong.
]

AS_ASKED = "G0"
REFERENCE = re.compile(r"\{(G\d+)\}")


def literal(text: str) -> str:
    """Words from a draft or a file must not pass for a reference to a goal."""
    return REFERENCE.sub(r"(\1)", text)


class GoalSpec(BaseModel):
    """A goal as a planner proposes it. `{G1}` in any text stands for the answer of goal G1."""

    question: str
    kind: Kind = "value"
    depends_on: list[str] = []
    paths: list[Intent] = []
    """Queries to start from. Those that `actions` lacks are tried if the first step fails."""
    actions: list[Action] = []
    """Its first step. With none, that is a search for the first path."""
    constraints: list[str] = []
    """What a candidate must meet, the criteria of a findings goal, or the things compared."""
    operation: Operation | None = None
    """For a derived goal, where the planner has already chosen it."""
    where: Where = "any"
    file: str | None = None
    """The URI of the one document that it aims at."""
    label: str = ""
    """The field that it fills, or the heading under which a brief reports it."""

    def reworded(self, reword: Callable[[str], str]) -> "GoalSpec":
        changes = {
            "question": reword(self.question),
            "label": reword(self.label),
            "constraints": [reword(constraint) for constraint in self.constraints],
            "paths": [Intent(kind=path.kind, text=reword(path.text)) for path in self.paths],
            "actions": [
                a.model_copy(update={"text": reword(a.text)}) if a.tool == "search" else a
                for a in self.actions
            ],
        }
        return self.model_copy(update=changes)

    def admits(self, source: Source) -> bool:
        if source.kind in (USER, COMPUTED):
            return True
        if self.file:
            return source.uri == self.file
        return self.where == "any" or (source.kind == "web") == (self.where == "web")


class Case(BaseModel):
    """A goal's question with one choice of earlier answers filled in."""

    inputs: dict[str, str] = {}
    """The answer taken from each goal upstream, however far."""
    premises: list[str] = []
    unknowns: list[str] = []

    def fill(self, text: str) -> str:
        return REFERENCE.sub(lambda match: self.inputs.get(match[1], match[0]), text)


class Answer(BaseModel):
    value: str
    facts: list[str]
    derivation: str | None = None
    unknowns: list[str] = []
    """What keeps it from being a whole answer."""
    assumption: str = ""
    """What must be assumed, where its facts only make it likely."""
    other_support: list[list[str]] = []
    """Other facts that give the same member of a list. It stands as long as one set does."""

    @property
    def is_none(self) -> bool:
        """The sources show that there is no such thing, which is an answer."""
        return self.value.casefold() == "none"


class Check(BaseModel):
    """One cell of the candidate-by-constraint table."""

    candidate: str
    constraint: int
    holds: bool
    fact: str


class Goal(GoalSpec):
    id: str
    status: Status = "waiting"
    origin: str | None = None
    """The planned goal for which this one works a single case."""
    premises: list[str] = []
    """The facts on which it was planned."""
    shelved_on: list[str] = []
    """The premises of the plan that replaced it."""
    case: Case | None = None
    answers: list[Answer] = []
    proposals: list[Answer] = []
    """Answers that wait for the round's conflicts to be settled."""
    is_done: bool = False
    """Its reader has just said that nothing is left to find."""
    checks: list[Check] = []
    tree: Tree = {}
    stalls: int = 0
    """Steps in a row that found nothing new."""
    refused: str = ""
    """The last action refused as a repeat."""
    impaired: bool = False
    """A search or a model call failed, so finding nothing would prove nothing."""
    cut_short: bool = False
    """Closed with a partial answer because the budget ended."""
    replanned: bool = False
    for_writer: bool = False
    """The writer asked for it, so the plan is complete without it."""
    visited: int = 0
    """The last round in which it was on the frontier."""

    @property
    def asked(self) -> str:
        return self.fill(self.question)

    @property
    def gist(self) -> tuple[object, ...]:
        """Equal for goals that ask the same thing."""
        return self.kind, tokens(self.asked), *map(self.fill, self.constraints)

    @property
    def inputs(self) -> list[str]:
        """The answers that it was opened with."""
        return [self.case.inputs[id] for id in self.depends_on] if self.case else []

    @property
    def grounds(self) -> list[str]:
        """The facts that the question in hand rests on."""
        return self.case.premises if self.case else self.premises

    @property
    def in_plan(self) -> bool:
        return self.status not in ("shelved", "withdrawn")

    @property
    def is_aimed(self) -> bool:
        """At one file, at the documents or at the web."""
        return bool(self.file) or self.where != "any"

    @property
    def may_lack(self) -> str:
        doubt = "the list may be incomplete" if self.kind == "list" else "not confirmed"
        return f"{doubt}: {self.asked}"

    def fill(self, text: str) -> str:
        return self.case.fill(text) if self.case else text


def hypotheses(goal: Goal, candidate: str) -> list[Node]:
    return [
        node
        for node in goal.tree.values()
        if node.intent.kind == "hypothesis"
        and node.status != "withdrawn"
        and within(node.intent.text, candidate)
    ]
