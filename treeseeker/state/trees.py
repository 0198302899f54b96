"""A goal's search tree. First-level nodes are candidate paths, deeper ones are steps."""

import json
from collections.abc import Iterable
from typing import Any, Literal
from urllib.parse import unquote

from pydantic import BaseModel, Field, field_validator, model_validator

from treeseeker.text.words import clip, tokens, unique


class Intent(BaseModel):
    kind: Literal["query", "source", "hypothesis", "challenge", "renewal"]
    text: str


class Action(BaseModel):
    tool: str
    """Its name in `tools.actions`."""
    text: str = ""
    """The query, the pattern, or the words to look for."""
    uri: str = ""
    args: dict[str, Any] = {}
    """What else its tool takes."""
    premises: list[str] = []
    """The facts that it relies on."""

    @field_validator("tool")
    @classmethod
    def _from_format_1(cls, tool: str) -> str:
        return "read" if tool in ("open", "find") else tool

    def repeats(self, other: "Action") -> bool:
        if (self.tool, self.uri, self.args) != (other.tool, other.uri, other.args):
            return False
        if self.tool in ("search", "read"):
            return set(tokens(self.text)) == set(tokens(other.text))
        return self.text == other.text

    def __str__(self) -> str:
        words = [self.tool, self.text and f'"{self.text}"', self.uri and f"in {self.uri}"]
        if not self.text:
            words[2] = self.uri
        for name, value in self.args.items():
            words.append(f"{name}={json.dumps(value, ensure_ascii=False)}")
        return " ".join(filter(None, words))


def described(actions: Iterable[Action]) -> str:
    return "; ".join(map(str, actions))


class Acting(BaseModel):
    """Something that holds the actions of one step, which run together."""

    actions: list[Action] = []

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, data: Any) -> Any:
        """There a step had one `action`."""
        if isinstance(data, dict) and data.get("action") and "actions" not in data:
            return data | {"actions": [data["action"]]}
        return data


class Reach(BaseModel):
    """How much of the user's documents a step covered."""

    shown: list[str] = []
    """The documents of which the model was shown some part."""
    scanned: int = 0
    unreadable: int = 0
    left: dict[str, int] = {}
    """By request, whatever its page: the matches, rows or documents that are still to be read."""
    members: dict[str, list[str]] = {}
    """By request that has conditions: the documents that met them, and were shown."""

    def add(self, other: "Reach") -> None:
        self.scanned = max(self.scanned, other.scanned)
        self.unreadable = max(self.unreadable, other.unreadable)
        self.left, self.members = self.left | other.left, self.members | other.members


class Lead(BaseModel):
    """A page that a later step may open. Only tools and the question supply these."""

    uri: str
    title: str = ""
    origin: Literal["result", "link", "page", "question"]

    def __str__(self) -> str:
        """A web page goes with its address, and a file with its name unless its title says it."""
        if self.uri.startswith("http"):
            return f"{self.title} <{clip(self.uri, 120)}>".strip()
        name = unquote(self.uri.rpartition("/")[2])
        is_told = "#" in name or name.rpartition(".")[0] == self.title
        return self.title if is_told and self.title else f"{self.title} ({name})".strip()


class Node(Acting):
    id: str
    parent: str | None = None
    intent: Intent
    status: Literal["untried", "live", "pruned", "withdrawn"] = "untried"
    round: int = 0
    premises: list[str] = []
    """The facts that the whole step relied on."""
    evidence: list[str] = []
    """What it found, and what a repair moved to it."""
    rests_on: dict[str, list[str]] = {}
    """Further premises of single pieces of its evidence, as of what it found about one member."""
    revisions: list[int] = []
    """Places in the run's list of revisions."""

    progress: str = ""
    """The reader's summary of the branch so far."""
    uncertainty: str = ""
    repairs_before: int = 0
    """How many repairs the run had made when those two were written."""
    next: list[Action] = []
    """What its reader would do next."""
    failure: str = ""
    pruned_on: str | None = None
    """The fact that refuted this hypothesis. The branch lives again if that fact falls."""
    error: str = ""
    """Why none of its actions could be carried out, or their results not read."""
    errors: list[str] = []
    """The same for each action."""
    reach: Reach = Field(default_factory=Reach)

    trace: list[str] = []
    """The leaf trace: the start of each passage that it saw. Dropped once it has a child."""
    leads: list[Lead] = []
    read: list[str] = []
    """A mark for each passage read, so that none is paid for twice."""
    seen: list[str] = []
    """A mark for each document that it was given, as that document then was."""
    depth: int = 0
    """How far down the results it looked."""
    has_more: bool = False
    """The user's own sources hold further results."""
    again: bool = False
    """It is due once more, because the sources or the trust in them have changed."""

    @property
    def failed_actions(self) -> list[Action]:
        errors = self.errors if any(self.errors) else [self.error] * len(self.actions)
        return [action for action, error in zip(self.actions, errors, strict=True) if error]

    def take_over(self, old: Iterable[str], new: Iterable[str]) -> None:
        """Hold the new evidence on the premises that the old evidence had here."""
        premises = unique(id for evidence in old for id in self.rests_on.get(evidence, []))
        for evidence in new:
            self.evidence = unique([*self.evidence, evidence])
            self.rests_on.pop(evidence, None)
            if premises:
                self.rests_on[evidence] = premises


Tree = dict[str, Node]


def path(tree: Tree, node: Node) -> list[Node]:
    """From the first level down to the node, less what was withdrawn."""
    nodes = [node]
    while parent := nodes[-1].parent:
        nodes.append(tree[parent])
    return [step for step in reversed(nodes) if step.status != "withdrawn"]


def descendants(tree: Tree, node: Node) -> list[Node]:
    below = {node.id}
    for other in tree.values():  # A child always comes after its parent.
        if other.parent in below:
            below.add(other.id)
    return [other for other in tree.values() if other.id in below and other is not node]


def leaves(tree: Tree) -> list[Node]:
    """The tip of each live branch, the most promising first."""
    live = [node for node in tree.values() if node.status == "live"]
    parents = {node.parent for node in live}
    tips = [node for node in live if node.id not in parents]
    return sorted(tips, key=lambda node: (not node.revisions, not node.evidence, -node.round))


def untried(tree: Tree) -> list[Node]:
    return [node for node in tree.values() if node.status == "untried"]


def taken(tree: Tree) -> list[Node]:
    """The steps made and not withdrawn, oldest first."""
    made = [n for n in tree.values() if n.status in ("live", "pruned") and n.actions and n.round]
    return sorted(made, key=lambda node: node.round)


def prune(tree: Tree, leaf: Node, cue: str) -> None:
    """End a continuation, back to the last node that found something or has another way on."""
    leaf.failure = cue
    for node in reversed(path(tree, leaf)):
        forks = any(n.parent == node.id and n.status == "live" for n in tree.values())
        if node is not leaf and (node.evidence or forks):
            break
        node.status, node.trace = "pruned", []
