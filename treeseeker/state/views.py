"""What a judge is shown while the search goes on. Each view has a bound, however long the run."""

from pydantic import BaseModel

from treeseeker.state import plan, summaries, trees
from treeseeker.state.facts import Assertion, Fact, Quote
from treeseeker.state.goals import Goal, Kind, Where
from treeseeker.state.resolution import Candidate, candidates
from treeseeker.state.run import Run
from treeseeker.state.steps import Decision
from treeseeker.state.trees import Action, Intent, Lead, Node
from treeseeker.text.words import clip, most_relevant, unique

MAX_BRANCHES = 3
MAX_FACTS = 5
MAX_PATHS = 4
MAX_LEADS = 8
MAX_CUES = 4
MAX_TRIED = 8
MAX_CANDIDATES = 5


class KnownFact(Assertion):
    """An active fact. A prompt shows it by number, never by id."""

    id: str

    @classmethod
    def of(cls, fact: Fact) -> "KnownFact":
        return cls(id=fact.id, **{name: getattr(fact, name) for name in Assertion.model_fields})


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


class StepView(BaseModel):
    """All that one branch needs, so that it runs without the rest of the state."""

    question: str
    today: str
    goal: str
    kind: Kind
    inputs: list[str]
    constraints: list[str]
    candidates: list[Candidate]
    summary: str
    trace: list[str]
    facts: list[KnownFact]
    premises: list[str]
    challenged: KnownFact | None
    read: list[str]
    """Marks of the passages already read. Code uses these; no prompt shows them."""
    refuted: list[tuple[str, str]]
    """The source and words of each quote whose fact was replaced. They are not shown again."""
    wrong_about: list[tuple[str, str]] = []
    """The attribute and words of those same quotes."""
    barred: list[str] = []
    where: Where = "any"
    file: str | None = None
    seen: list[str] = []
    """Marks of the documents to pass over."""
    depth: int | None = None
    """For a search that is made again: how far down the results the first one looked."""
    is_second_opinion: bool = False
    """The goal has an answer already."""


def tree_view(run: Run, goal: Goal) -> TreeView:
    steps = trees.taken(goal.tree)
    branches = [_branch(run, goal, leaf) for leaf in trees.leaves(goal.tree)[:MAX_BRANCHES]]
    facts = [*_top_facts(run, goal, None), *(f for branch in branches for f in branch.facts)]
    failed = sorted(
        (node for node in goal.tree.values() if node.failure and node.status != "withdrawn"),
        key=lambda node: (node.status == "pruned", node.round),
    )
    return TreeView(
        goal=goal.id,
        question=goal.asked,
        kind=goal.kind,
        inputs=_inputs(goal),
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


def _inputs(goal: Goal) -> list[str]:
    return [goal.case.inputs[id] for id in goal.depends_on] if goal.case else []


def _branch(run: Run, goal: Goal, leaf: Node) -> BranchView:
    return BranchView(
        node=leaf.id,
        intent=trees.path(goal.tree, leaf)[0].intent,
        action=leaf.action,
        summary=summaries.summary(run, goal, leaf),
        trace=_trace(run, leaf),
        progress=leaf.progress,
        failure=leaf.failure,
        facts=_top_facts(run, goal, leaf),
    )


def _top_facts(
    run: Run, goal: Goal, node: Node | None, first: str | None = None
) -> list[KnownFact]:
    """The most relevant visible facts. Direct premises go first, so a correction is noticed."""
    facts = summaries.visible(run, goal, node)
    ranked = most_relevant(goal.asked, facts, lambda fact: fact.statement, MAX_FACTS)
    ids = unique([*filter(None, [first]), *goal.grounds[-3:], *(fact.id for fact in ranked)])
    return [KnownFact.of(run.facts[id]) for id in ids[:MAX_FACTS]]


def _wrong(run: Run) -> list[tuple[Fact, Quote]]:
    fallen = (fact for fact in run.facts.values() if fact.fell_to in ("conflict", "user"))
    return [(fact, evidence.quote) for fact in fallen for evidence in run.evidence_for(fact.id)]


def _trace(run: Run, node: Node | None) -> list[str]:
    """A surviving leaf may have seen, in passing, a sentence that has since proved wrong."""
    gone = [clip(quote.text, 200).removesuffix("…") for _, quote in _wrong(run)]
    return [seen for seen in (node.trace if node else []) if not any(g in seen for g in gone)]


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


def step_view(run: Run, decision: Decision) -> StepView:
    goal = run.goals[decision.goal]
    node = goal.tree.get(decision.node or "")
    challenged = decision.premises[0] if decision.operation == "challenge" else None
    is_renewal = decision.operation == "renew"
    steps = trees.taken(goal.tree)
    # What another goal read does not tell what these sources say.
    readers = steps if goal.is_aimed else [other for _, other in run.nodes()]
    wrong = _wrong(run)
    looked = [step.depth for step in steps if step.action == decision.action]
    return StepView(
        question=run.topic,
        today=run.today,
        goal=goal.asked,
        kind=goal.kind,
        inputs=_inputs(goal),
        constraints=[goal.fill(constraint) for constraint in goal.constraints],
        candidates=candidates(goal)[:MAX_CANDIDATES],
        summary=summaries.summary(run, goal, node),
        trace=_trace(run, node),
        facts=_top_facts(run, goal, node, challenged),
        premises=decision.premises,
        challenged=KnownFact.of(run.facts[challenged]) if challenged else None,
        read=[mark for other in readers for mark in other.read],
        refuted=[(quote.source.uri, quote.text) for _, quote in wrong],
        wrong_about=[(fact.attribute, quote.text) for fact, quote in wrong],
        barred=run.barred,
        where=goal.where,
        file=goal.file,
        seen=unique(m for s in steps for m in s.seen if is_renewal or goal.kind == "findings"),
        depth=max(looked, default=0) or None if is_renewal else None,
        is_second_opinion=is_renewal and bool(goal.answers),
    )
