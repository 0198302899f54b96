"""Searches aimed at the answer's weak points, so that a contradiction is not left to luck."""

from treeseeker.state import plan
from treeseeker.state.facts import Fact
from treeseeker.state.run import Run
from treeseeker.state.steps import Decision
from treeseeker.state.trees import Action, Intent
from treeseeker.text.urls import strip_urls
from treeseeker.text.words import contains, unique


def support(run: Run) -> list[Fact]:
    """The facts that the answer rests on, earliest first.

    With no answer, those on which the search got stuck: a wrong premise is a common cause.
    """
    ids = [id for goal, answer in plan.final_answers(run) for id in goal.grounds + answer.facts]
    if not plan.is_complete(run):
        stuck = [goal for goal in plan.current(run) if goal.status == "exhausted"]
        ids += [id for goal in stuck for id in goal.grounds]
    return [run.facts[id] for id in unique(ids)]


def due(run: Run) -> list[Fact]:
    """The unchallenged facts of that support which have one source, or a rival."""
    if run.job.kind not in ("answer", "typed"):  # They show the sources, and rest nothing on one.
        return []
    inherited = set(list(run.facts)[: run.facts_before])
    disputed = {id for dispute in run.open_disputes() for id in dispute.facts}
    tried = {node.premises[0] for _, node in run.nodes() if node.intent.kind == "challenge"}
    weak = [
        fact
        for fact in support(run)
        if not fact.challenged
        and fact.id not in tried | inherited
        and not run.is_users(fact)
        and (len(run.independent_sources(fact)) == 1 or fact.id in disputed)
    ]
    return weak[: min(run.budget.challenges - run.challenges, run.budget.frontier)]


def challenge(run: Run, fact: Fact) -> Decision:
    """One ordinary search, below the node that introduced the fact."""
    goal, node = run.holder(fact.id)
    subject = "" if contains(fact.attribute, fact.entity) else fact.entity
    query = strip_urls(f"{subject} {fact.attribute} {fact.value}")
    return Decision(
        goal=goal.id,
        operation="challenge",
        node=node.id,
        intent=Intent(kind="challenge", text=fact.statement),
        action=Action(tool="search", text=query),
        premises=unique([fact.id, *node.premises]),
    )
