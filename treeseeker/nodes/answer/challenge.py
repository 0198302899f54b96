"""Before answering, test each fact that the answer rests on and only one source supports.

A refresh first makes again the searches that the result rests on.
"""

from itertools import islice

from treeseeker.nodes.deps import Deps
from treeseeker.nodes.treesearch.resolve_goals import follow_through
from treeseeker.state import plan, resolution
from treeseeker.state.coverage import UNCLEAR
from treeseeker.state.facts import COMPUTED, USER, Fact
from treeseeker.state.goals import Goal
from treeseeker.state.run import Run
from treeseeker.state.steps import Decision
from treeseeker.state.trees import Action, Intent, Node
from treeseeker.text.urls import strip_urls
from treeseeker.text.words import clip, contains, unique


async def challenge(run: Run, deps: Deps) -> Run:
    if run.stop_reason:
        for goal in run.goals.values():
            if goal.status == "open" and resolution.best_so_far(goal):
                resolution.give_up(run, goal)
                goal.cut_short = True
        await follow_through(run, deps)
    if run.stop_reason == "search_failed" or run.budget.spent(run.usage, "check"):
        return run
    run.decisions = [_repeat(run, *due) for due in steps_to_repeat(run)[: run.budget.frontier]]
    is_due = deps.job(run).rules.challenges and not run.decisions
    for fact in deps.use(weak_facts)(run) if is_due else []:
        run.challenges += 1
        run.decisions.append(challenge_of(run, fact))
    return run


def weak_facts(run: Run) -> list[Fact]:
    """The unchallenged facts behind the answer that have one source, or a rival."""
    inherited = set(list(run.facts)[: run.facts_before])
    disputed = {id for dispute in run.open_disputes() for id in dispute.facts}
    tried = {node.premises[0] for _, node in run.nodes() if node.intent.kind == "challenge"}
    final = {id for _, answer in plan.final_answers(run) for id in answer.facts}
    # A few searches would say little about a long list, so only the way to it is tested.
    members = final if len(plan.final_answers(run)) > run.budget.challenges else set()
    weak = (
        fact
        for fact in plan.support(run)
        if not fact.challenged
        and fact.id not in tried | inherited | members
        and _can_be_searched_for(run, fact)
        and (len(run.independent_sources(fact)) == 1 or fact.id in disputed)
    )
    return list(islice(weak, run.budget.challenges - run.challenges))


def challenge_of(run: Run, fact: Fact) -> Decision:
    """One ordinary search, below the node that introduced the fact."""
    goal, node = run.holder(fact.id)
    subject = "" if contains(fact.attribute, fact.entity) else fact.entity
    query = clip(strip_urls(f"{subject} {fact.attribute} {fact.value}"), 300)
    further = [id for evidence in fact.evidence for id in node.rests_on.get(evidence, [])]
    return Decision(
        goal=goal.id,
        operation="challenge",
        node=node.id,
        intent=Intent(kind="challenge", text=fact.statement),
        actions=[Action(tool="search", text=query)],
        premises=unique([fact.id, *node.premises, *further]),
    )


def steps_to_repeat(run: Run) -> list[tuple[Goal, Node]]:
    return [
        (goal, node)
        for goal, node in run.nodes()
        if node.again
        and run.actions_of(node)
        and goal.status in ("resolved", "exhausted")
        and run.baseline is not None
    ]


def _repeat(run: Run, goal: Goal, node: Node) -> Decision:
    return Decision(
        goal=goal.id,
        operation="renew",
        node=node.id,
        intent=Intent(kind="renewal", text=node.intent.text),
        actions=run.actions_of(node),
        premises=node.premises,
    )


def _can_be_searched_for(run: Run, fact: Fact) -> bool:
    """No page states the user's word, a computed result, or the passages of an explanation."""
    kinds = {evidence.quote.source.kind for evidence in run.evidence_for(fact.id)}
    goal, node = run.holder(fact.id)
    is_verdict = bool(node.reach.scanned) and fact.value in ("yes", "no", UNCLEAR)
    return not (kinds & {USER, COMPUTED} or goal.kind == "findings" or is_verdict)
