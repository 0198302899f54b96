"""A refresh: which searches to make again, and what has changed since the parent run."""

from treeseeker.nodes.answer.challenge import steps_to_repeat
from treeseeker.nodes.deps import Deps
from treeseeker.state import plan
from treeseeker.state.facts import Fact
from treeseeker.state.goals import AS_ASKED, Goal
from treeseeker.state.jobs import Change
from treeseeker.state.run import Run
from treeseeker.state.trees import Node, described, taken
from treeseeker.text.words import unique


def relied_on(run: Run) -> list[Fact]:
    """The facts behind the result: the goals' support, and whatever else its claims cite."""
    ids = [fact.id for fact in plan.support(run)]
    ids += [id for claim in (run.kept.claims if run.kept else []) for id in claim.facts]
    ids += [id for d in run.open_disputes() if set(d.facts) & set(ids) for id in d.facts]
    return [run.facts[id] for id in unique(ids) if run.stands([id])]


def begin(run: Run) -> None:
    """Note what the result rests on, and mark the searches that could now give something else."""
    relied = relied_on(run)
    run.baseline = [fact.id for fact in relied]
    open_to_change = {fact.id for fact in relied if not run.is_users(fact)}
    current = {goal.id for goal in plan.current(run)}
    for goal in run.goals.values():
        is_moot = goal.id not in current or (goal.id == AS_ASKED and plan.is_complete(run))
        is_open_ended = goal.kind in ("list", "findings") or goal.status == "exhausted"
        found = [run.facts[id] for answer in goal.answers for id in answer.facts]
        if not is_open_ended and found and all(map(run.is_users, found)):
            continue
        marked = set()
        steps = taken(goal.tree)
        renewals = [node for node in steps if node.intent.kind == "renewal"]
        for node in reversed(steps):
            finders = [node, *(n for n in renewals if n.parent == node.id)]
            held = {fact.id for fact in run.held_by(finders)}
            is_due = (is_open_ended and not is_moot) or held & open_to_change
            if is_due and _can_renew(goal, node) and described(node.actions) not in marked:
                node.again = True
                marked.add(described(node.actions))


def _can_renew(goal: Goal, node: Node) -> bool:
    return goal.in_plan and node.intent.kind not in ("challenge", "renewal")


async def conclude(run: Run, deps: Deps) -> Run:
    """Add to the changes that rereading found: what searching brought, and what went with it."""
    if run.baseline is None:
        return run
    for _, node in steps_to_repeat(run):
        text = f"There was no budget or working search left to {described(node.actions)} again."
        run.note(Change(kind="unchecked", text=text, uri="", evidence=[]))
    told = {
        run.evidence[id].fact for c in run.changes if c.kind != "unchecked" for id in c.evidence
    }
    now = relied_on(run)
    for old in (run.facts[id] for id in run.baseline if id not in told):
        if old.replaced_by:
            new = run.facts[old.replaced_by]
            told.add(new.id)
            run.note(_change("changed", f"{old.statement} → {new.statement}", run, new, old))
        elif old.status != "active":
            run.note(_change("removed", old.statement, run, old))
    for fact in now:
        if fact.id not in told and fact.id not in run.baseline:
            run.note(_change("added", fact.statement, run, fact))
    return run


def _change(kind: str, text: str, run: Run, *facts: Fact) -> Change:
    evidence = [item for fact in facts for item in run.evidence_for(fact.id)]
    uri, ids = evidence[0].quote.source.uri, [item.id for item in evidence]
    return Change.model_validate({"kind": kind, "text": text, "uri": uri, "evidence": ids})
