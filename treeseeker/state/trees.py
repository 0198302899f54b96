"""A goal's search tree. First-level nodes are candidate paths, deeper ones are steps."""

from typing import Literal

from pydantic import BaseModel

from treeseeker.text.words import tokens


class Intent(BaseModel):
    kind: Literal["query", "source", "hypothesis", "challenge", "renewal"]
    text: str


class Action(BaseModel):
    tool: str
    """Its name in `tools.actions`."""
    text: str = ""
    """The query, or the words to look for in a page."""
    uri: str = ""

    def repeats(self, other: "Action") -> bool:
        if (self.tool, self.uri) != (other.tool, other.uri):
            return False
        return self.tool == "open" or set(tokens(self.text)) == set(tokens(other.text))

    def __str__(self) -> str:
        if self.tool == "open":
            return f"open {self.uri}"
        return f'{self.tool} "{self.text}"' + f" in {self.uri}" * bool(self.uri)


class Lead(BaseModel):
    """A page that a later step may open. Only tools and the question supply these."""

    uri: str
    title: str = ""
    origin: Literal["result", "link", "page", "question"]


class Node(BaseModel):
    id: str
    parent: str | None = None
    intent: Intent
    action: Action | None = None
    status: Literal["untried", "live", "pruned", "withdrawn"] = "untried"
    round: int = 0
    premises: list[str] = []
    """The facts that its action relied on."""
    evidence: list[str] = []
    """What it found, and what a repair moved to it."""
    revisions: list[int] = []
    """Places in the run's list of revisions."""

    progress: str = ""
    uncertainty: str = ""
    failure: str = ""
    pruned_on: str | None = None
    """The fact that refuted this hypothesis. The branch lives again if that fact falls."""
    error: str = ""
    """Why its action could not be carried out."""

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
    """Its action is due once more, because the sources or the trust in them have changed."""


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
    made = [n for n in tree.values() if n.status in ("live", "pruned") and n.action and n.round]
    return sorted(made, key=lambda node: node.round)


def prune(tree: Tree, leaf: Node, cue: str) -> None:
    """End a continuation, back to the last node that found something or has another way on."""
    leaf.failure = cue
    for node in reversed(path(tree, leaf)):
        forks = any(n.parent == node.id and n.status == "live" for n in tree.values())
        if node is not leaf and (node.evidence or forks):
            break
        node.status, node.trace = "pruned", []
