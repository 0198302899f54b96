"""What the controller is shown of a goal's tree. It has a bound, however long the run."""

from pydantic import BaseModel

from treeseeker.nodes.treemem import leaf_trace, summaries
from treeseeker.nodes.treemem.summaries import top_facts
from treeseeker.state import plan, trees
from treeseeker.state.goals import Goal, Kind
from treeseeker.state.resolution import Candidate, candidates
from treeseeker.state.run import Run
from treeseeker.state.trees import Action, Intent, Lead, Node
from treeseeker.state.views import MAX_CANDIDATES, KnownFact
from treeseeker.text.words import clip

MAX_BRANCHES = 3
MAX_PATHS = 4
MAX_LEADS = 8
MAX_CUES = 4
MAX_TRIED = 8


class BranchView(BaseModel):
    node: str
    intent: Intent
    action: Action | None
    summary: str
    trace: list[str]
    progress: str
    failure: str
    facts: list[KnownFact]


class PathView(BaseModel):
    node: str
    intent: Intent
    action: Action | None


class LeadView(Lead):
    opened: bool


class TreeView(BaseModel):
    goal: str
    question: str
    kind: Kind
    inputs: list[str]
    constraints: list[str]
    candidates: list[Candidate]
    branches: list[BranchView]
    paths: list[PathView]
    leads: list[LeadView]
    facts: list[KnownFact]
    cues: list[str]
    tried: list[str]
    refused: str


def tree_view(run: Run, goal: Goal) -> TreeView:
    steps = trees.taken(goal.tree)
    branches = [_branch(run, goal, leaf) for leaf in trees.leaves(goal.tree)[:MAX_BRANCHES]]
    facts = [*top_facts(run, goal, None), *(f for branch in branches for f in branch.facts)]
    failed = sorted(
        (node for node in goal.tree.values() if node.failure and node.status != "withdrawn"),
        key=lambda node: (node.status == "pruned", node.round),
    )
    return TreeView(
        goal=goal.id,
        question=goal.asked,
        kind=goal.kind,
        inputs=goal.inputs,
        constraints=[goal.fill(constraint) for constraint in goal.constraints],
        candidates=candidates(goal)[:MAX_CANDIDATES],
        branches=branches,
        paths=[
            PathView(node=node.id, intent=node.intent, action=node.action)
            for node in _best_paths(goal)
        ],
        leads=_leads(run, goal),
        facts=list({fact.id: fact for fact in facts}.values()),
        cues=[clip(f"{n.action or n.intent.text}: {n.failure}", 300) for n in failed[-MAX_CUES:]],
        tried=[clip(str(node.action), 160) for node in steps[-MAX_TRIED:]],
        refused=clip(goal.refused, 160),
    )


def _best_paths(goal: Goal) -> list[Node]:
    rank = {row.name: place for place, row in enumerate(candidates(goal))}
    paths = sorted(trees.untried(goal.tree), key=lambda n: rank.get(n.intent.text, len(rank)))
    return paths[:MAX_PATHS]


def _branch(run: Run, goal: Goal, leaf: Node) -> BranchView:
    return BranchView(
        node=leaf.id,
        intent=trees.path(goal.tree, leaf)[0].intent,
        action=leaf.action,
        summary=summaries.summary(run, goal, leaf),
        trace=leaf_trace.shown(run, leaf),
        progress=leaf.progress,
        failure=leaf.failure,
        facts=top_facts(run, goal, leaf),
    )


def _leads(run: Run, goal: Goal) -> list[LeadView]:
    steps = trees.taken(goal.tree)
    opened = {n.action.uri for n in steps if n.action}
    broken = {n.action.uri for n in steps if n.action and n.error}
    leads = [Lead(uri=uri, origin="question") for uri in plan.question_pages(run)]
    leads += [lead for node in reversed(steps) if node.status == "live" for lead in node.leads]
    views: dict[str, LeadView] = {}
    for lead in leads:
        if lead.uri not in broken:
            views.setdefault(lead.uri, LeadView(opened=lead.uri in opened, **dict(lead)))
    return list(views.values())[:MAX_LEADS]
