"""What the controller is shown of a goal's tree. It has a bound, however long the run."""

from pydantic import BaseModel

from treeseeker.nodes.treemem import leaf_trace, summaries
from treeseeker.state import plan, trees
from treeseeker.state.goals import Goal, Kind
from treeseeker.state.resolution import Candidate, candidates
from treeseeker.state.run import Collection, Run
from treeseeker.state.trees import Action, Intent, Lead, Node, described
from treeseeker.state.views import MAX_CANDIDATES, KnownFact, answers_so_far
from treeseeker.text.words import clip

MAX_BRANCHES = 3
MAX_PATHS = 4
MAX_LEADS = 8
MAX_CUES = 4
MAX_STEPS = 8


class BranchView(BaseModel):
    node: str
    actions: str
    summary: str
    next: str
    trace: list[str]
    failure: str
    facts: list[KnownFact]


class StepTaken(BaseModel):
    node: str
    actions: str
    outcome: str


class PathView(BaseModel):
    node: str
    intent: Intent
    actions: list[Action]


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
    answers: str
    steps: list[StepTaken]
    collection: Collection
    refused: str


def _best_paths(goal: Goal) -> list[Node]:
    rank = {row.name: place for place, row in enumerate(candidates(goal))}
    paths = sorted(trees.untried(goal.tree), key=lambda n: rank.get(n.intent.text, len(rank)))
    return paths[:MAX_PATHS]


def tree_view(run: Run, goal: Goal) -> TreeView:
    branches = [_branch(run, goal, leaf) for leaf in trees.leaves(goal.tree)[:MAX_BRANCHES]]
    facts = [fact for branch in branches for fact in branch.facts]
    pruned = [node for node in goal.tree.values() if node.failure and node.status == "pruned"]
    pruned.sort(key=lambda node: node.round)
    return TreeView(
        goal=goal.id,
        question=goal.asked,
        kind=goal.kind,
        inputs=goal.inputs,
        constraints=[goal.fill(constraint) for constraint in goal.constraints],
        candidates=candidates(goal)[:MAX_CANDIDATES],
        branches=branches,
        paths=[PathView(node=n.id, intent=n.intent, actions=n.actions) for n in _best_paths(goal)],
        leads=_leads(run, goal),
        facts=list({f.id: f for f in facts or summaries.known_facts(run, goal, None)}.values()),
        cues=[
            clip(f"{described(run.actions_of(node)) or node.intent.text}: {node.failure}", 300)
            for node in pruned[-MAX_CUES:]
        ],
        answers=answers_so_far(goal),
        steps=[_step(run, node) for node in trees.taken(goal.tree)[-MAX_STEPS:]],
        collection=run.collection,
        refused=clip(goal.refused, 160),
    )


def _step(run: Run, node: Node) -> StepTaken:
    outcome = "pruned" if node.status == "pruned" else clip(node.failure, 200) or "found facts"
    corrected = [run.revisions[place].new for place in node.revisions]
    for fact in [run.facts[id] for id in corrected if id and run.stands([id])]:
        outcome += f", of which one was overturned by: {clip(fact.statement, 160)}"
    return StepTaken(
        node=node.id, actions=clip(described(run.actions_of(node)), 240), outcome=outcome
    )


def _branch(run: Run, goal: Goal, leaf: Node) -> BranchView:
    return BranchView(
        node=leaf.id,
        actions=described(run.actions_of(leaf)),
        summary=summaries.summary(run, goal, leaf),
        next=clip(described(a for a in leaf.next if run.stands(a.premises)), 400),
        trace=leaf_trace.shown(run, leaf),
        failure=leaf.failure,
        facts=summaries.known_facts(run, goal, leaf),
    )


def _leads(run: Run, goal: Goal) -> list[LeadView]:
    steps = trees.taken(goal.tree)
    opened = {action.uri for node in steps for action in node.actions}
    broken = {action.uri for node in steps for action in node.failed_actions}
    leads = [Lead(uri=uri, origin="question") for uri in plan.question_pages(run)]
    leads += [lead for node in reversed(steps) if node.status == "live" for lead in node.leads]
    views: dict[str, LeadView] = {}
    for lead in leads:
        if lead.uri not in broken:
            views.setdefault(lead.uri, LeadView(opened=lead.uri in opened, **dict(lead)))
    return list(views.values())[:MAX_LEADS]
