"""What a step rests on, so that a repair withdraws exactly the work that used a wrong fact.

Premises are those that the model declared, and those whose values code can see in an action.
"""

import json
import re
from collections.abc import Sequence

from treeseeker.state.facts import Fact
from treeseeker.state.run import Run
from treeseeker.state.steps import Decision, Finding
from treeseeker.state.trees import Action, Node, path
from treeseeker.text.values import members
from treeseeker.text.words import contains, terms, unique

_REGEX_CLASS = re.compile(r"\\[A-Za-z]")


def relied_on(run: Run, text: str) -> list[str]:
    """The facts whose values an action or a new goal uses, unless the user supplied them."""
    text = _REGEX_CLASS.sub(" ", text)
    return [
        fact.id
        for fact in run.active_facts()
        if not fact.is_extract and fact.value not in ("yes", "no")
        if any(
            contains(text, value) and not contains(run.question, value)
            for value in [fact.value, *members(fact.value)]
        )
    ]


def with_premises(run: Run, actions: Sequence[Action], declared: Sequence[str]) -> list[Action]:
    """A declared premise goes to the actions that name its value, or to all if none does."""
    seen = [unique(action.premises + _visible(run, action)) for action in actions]
    shared = [id for id in declared if not any(id in own for own in seen)]
    return [
        action.model_copy(update={"premises": own + shared})
        for action, own in zip(actions, seen, strict=True)
    ]


def _visible(run: Run, action: Action) -> list[str]:
    if action.args.get("facts"):
        return [fact.id for fact in collected(run)]
    found = relied_on(run, f"{action.text} {json.dumps(action.args, ensure_ascii=False)}")
    leading = (node for _, node in run.nodes() if any(x.uri == action.uri for x in node.leads))
    if action.uri and (node := next(leading, None)):
        found += [id for id in node.premises if run.stands([id])]
    return found


def collected(run: Run) -> list[Fact]:
    """The facts that a query can take as a table."""
    return [
        fact
        for fact in run.active_facts()
        if not any(evidence.quote.computation for evidence in run.evidence_for(fact.id))
    ]


def of_step(run: Run, decision: Decision) -> list[str]:
    """What all of a step rests on, whatever its actions."""
    goal = run.goals[decision.goal]
    node = goal.tree.get(decision.node or "")
    root = path(goal.tree, node)[0].premises if node else []
    return unique([*goal.grounds, *decision.premises, *root])


def narrow_premises(
    run: Run, node: Node, findings: Sequence[Finding], facts: Sequence[str | None]
) -> None:
    """Give each find the premises of its own action, and the node those that all finds share.

    One action may ask about many members at once. What it finds about one rests on that one.
    """
    own: dict[str, list[str]] = {}
    for place, action in enumerate(node.actions):
        found = {id: f for id, f in zip(facts, findings, strict=True) if id and f.action == place}
        about = {id: _about(run, finding, action.premises) for id, finding in found.items()}
        named = {premise for premises in about.values() for premise in premises}
        kinds = {terms(run.facts[premise].attribute) for premise in named}
        shared = [p for p in action.premises if terms(run.facts[p].attribute) not in kinds]
        for id, premises in about.items():
            # A fact that an action set out to look at again does not rest on itself.
            own.setdefault(
                id, [p for p in (premises + shared if premises else action.premises) if p != id]
            )
    every = list(own.values()) or [[id for action in node.actions for id in action.premises]]
    common = [id for id in every[0] if all(id in premises for premises in every)]
    node.premises = unique(node.premises + common)
    for id in node.evidence:
        if further := [p for p in own.get(run.evidence[id].fact, []) if p not in node.premises]:
            node.rests_on[id] = further


def _about(run: Run, finding: Finding, premises: Sequence[str]) -> list[str]:
    """The premises whose value is what the finding speaks of. A computed result uses them all."""
    if finding.quote.computation:
        return []
    return [
        id
        for id in premises
        if contains(run.facts[id].value, finding.entity)
        or contains(finding.value, run.facts[id].value)
    ]
