"""Runs built by hand, for testing the rules with no graph and no model."""

from treeseeker.nodes.treemem.premises import of_step, with_premises
from treeseeker.nodes.treemem.update_memory import remember
from treeseeker.state import plan
from treeseeker.state.budget import EFFORTS
from treeseeker.state.cases import advance
from treeseeker.state.facts import Quote, Source
from treeseeker.state.goals import GoalSpec
from treeseeker.state.jobs import JobRules
from treeseeker.state.run import Run
from treeseeker.state.steps import Decision, Finding, Observation, Reading
from treeseeker.state.trees import Action, taken, untried


def planned(*questions, kind="value", **more):
    run = Run(id="test", question="Which?", today="2030-01-01", budget=EFFORTS["standard"], **more)
    plan.adopt(run, [GoalSpec(question=question, kind=kind) for question in questions])
    advance(run)
    return run


def found(entity, attribute, value, action=0):
    text = f"The {attribute} of {entity} is {value}."
    quote = Quote(text=text, source=Source(kind="file", uri=f"file:///{entity}-{value}"))
    said = {"entity": entity, "attribute": attribute, "value": value, "statement": text}
    return Finding(**said, quote=quote, action=action)


def searches(*queries):
    return [Action(tool="search", text=query) for query in queries]


def step(run, queries, *findings, goal="G1", below=None, **reading):
    """One round on a goal's last step, or on the step `below`. Returns the new node."""
    tree = run.goals[goal].tree
    parent = below or (taken(tree) or untried(tree))[-1]
    actions = with_premises(run, searches(*queries), [])
    decision = Decision(goal=goal, operation="exploit", node=parent.id, actions=actions)
    decision.premises = of_step(run, decision)
    run.rounds += 1
    seen = Observation(decision=decision, reading=Reading(findings=list(findings), **reading))
    remember(run, seen, JobRules())
    return taken(tree)[-1]


def fact_id(run, value):
    return next(fact.id for fact in run.facts.values() if fact.value == value)


def standing(run):
    return [fact.value for fact in run.active_facts()]
