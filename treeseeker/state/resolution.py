"""When a goal counts as answered, kind by kind, and when it is given up."""

from dataclasses import dataclass
from typing import Literal

from treeseeker.state import coverage, plan
from treeseeker.state.derivation import Formula, Operand
from treeseeker.state.goals import AS_ASKED, Answer, Goal, hypotheses
from treeseeker.state.jobs import JobRules, Length
from treeseeker.state.repair import substituted
from treeseeker.state.run import Run
from treeseeker.state.trees import descendants, taken, untried
from treeseeker.text.numbers import numbers_occur
from treeseeker.text.values import compatible, same_value, states
from treeseeker.text.words import same_words, tokens, unique

Cell = Literal["supported", "refuted", "unknown"]

_FINDINGS_STEPS: dict[Length, int] = {"short": 3, "page": 5, "long": 8}
_FINDINGS_PATIENCE = 2


@dataclass(frozen=True)
class Candidate:
    """One row of an identification's table."""

    name: str
    cells: list[Cell]
    facts: list[str]


def candidates(goal: Goal) -> list[Candidate]:
    """The table, best candidate first. A cell with facts on both sides is unknown."""
    rows = []
    for name in unique(check.candidate for check in goal.checks):
        checks = [check for check in goal.checks if check.candidate == name]
        cells: list[Cell] = []
        for number in range(len(goal.constraints)):
            said = {check.holds for check in checks if check.constraint == number}
            cells.append(
                "supported" if said == {True} else "refuted" if said == {False} else "unknown"
            )
        rows.append(Candidate(name, cells, unique(c.fact for c in checks if c.holds)))
    return sorted(rows, key=lambda row: ("refuted" in row.cells, -row.cells.count("supported")))


def resolve(run: Run, goal: Goal, rules: JobRules) -> None:
    """Accept what the goal's quotes bear out, then close it if it is done or out of patience."""
    if goal.kind == "identification":
        _identify(run, goal)
    elif goal.kind == "findings":
        _gather(run, goal)
    else:
        _accept(run, goal)
    is_whole = not any(answer.unknowns for answer in goal.answers)
    is_done = goal.status == "open" and (goal.proposals or goal.is_done) and is_whole
    if goal.answers and (is_done or goal.status == "exhausted"):
        close(run, goal)
    elif goal.status == "open" and _is_spent(run, goal, rules):
        give_up(run, goal)
    goal.proposals, goal.is_done = [], False


def _gather(run: Run, goal: Goal) -> None:
    """Whatever an open question's search holds is part of its answer."""
    held = run.held_by(taken(goal.tree))
    goal.answers = [Answer(value=f.value, facts=[f.id]) for f in held if f.id not in goal.grounds]
    goal.proposals = []


def _accept(run: Run, goal: Goal) -> None:
    accepted = [proposal for proposal in goal.proposals if _is_borne_out(run, goal, proposal)]
    if accepted and goal.kind != "list":  # A later reading knows better than an unconfirmed one.
        goal.answers = [answer for answer in goal.answers if goal.may_lack not in answer.unknowns]
    for proposal in accepted:
        same = next((answer for answer in goal.answers if _is_same(goal, answer, proposal)), None)
        if same is None:
            goal.answers.append(proposal)
        elif goal.kind == "list" and proposal.facts not in [same.facts, *same.other_support]:
            same.other_support.append(proposal.facts)
    if goal.kind == "list":
        goal.answers = [answer for answer in goal.answers if not answer.is_none] or goal.answers
    if goal.status == "open" and (accepted or goal.is_done):
        for answer in goal.answers:  # The latest reading knows best whether anything is missing.
            answer.unknowns = list(accepted[-1].unknowns) if accepted else []
    for dispute in [] if goal.is_aimed else run.open_disputes():
        a, b = (run.facts[id] for id in dispute.facts)
        for rival in substituted(run, goal, a, b) + substituted(run, goal, b, a):
            if goal.answers and not any(
                compatible(answer.value, rival.value) for answer in goal.answers
            ):
                goal.answers.append(rival)


def _is_borne_out(run: Run, goal: Goal, proposal: Answer) -> bool:
    if not run.stands(proposal.facts):
        return False
    is_verdict = tokens(proposal.value) in (("yes",), ("no",))
    if proposal.derivation or proposal.is_none:
        return True
    if is_verdict and (goal.kind == "yes_no" or goal.id == AS_ASKED or goal.for_writer):
        return True  # Entailment is a judgement. `verify` makes it a second time.
    texts = [e.quote.labelled for fact in proposal.facts for e in run.evidence_for(fact)]
    texts += [run.facts[id].value for id in proposal.facts if run.facts[id].assumption]
    return goal.kind != "yes_no" and bears_out("\n".join(texts), proposal.value)


def _identify(run: Run, goal: Goal) -> None:
    for check in goal.checks:
        row = next(row for row in candidates(goal) if row.name == check.candidate)
        if row.cells[check.constraint] == "refuted":
            _rule_out(run, goal, check.candidate, check.constraint, check.fact)
    proven = [row for row in candidates(goal) if set(row.cells) == {"supported"}]
    goal.proposals = [Answer(value=row.name, facts=row.facts) for row in proven]
    if goal.status == "open":
        goal.answers = list(goal.proposals)


def _rule_out(run: Run, goal: Goal, candidate: str, constraint: int, fact: str) -> None:
    cue = f"{candidate} fails the constraint: {goal.fill(goal.constraints[constraint])}"
    for root in hypotheses(goal, candidate):
        if root.pruned_on:
            continue
        root.failure = cue
        for node in [root, *descendants(goal.tree, root)]:
            if node is root or node.status == "live":
                node.status, node.pruned_on, node.trace = "pruned", fact, []
        run.log("ruled_out", goal=goal.id, node=root.id, cue=cue)


def _is_spent(run: Run, goal: Goal, rules: JobRules) -> bool:
    # An identification is the whole of a hard question, and starts with many misses.
    if goal.kind == "identification":
        return goal.stalls >= run.budget.patience * 2
    made = taken(goal.tree)
    if any(node.again for node in made) or (is_sweeping(goal) and not goal.stalls):
        return False
    steps = sum(node.round > run.rounds_before for node in made)
    if goal.kind == "findings":
        has_way_on = bool(untried(goal.tree) or (made and made[-1].next))
        is_dry = goal.stalls >= _FINDINGS_PATIENCE + has_way_on * run.budget.patience
        return is_dry or steps >= _FINDINGS_STEPS[run.job.length or "page"]
    if goal.file and rules.one_look_per_file:
        return not untried(goal.tree)
    if is_one_of_many(run, goal) and made and not (made[-1].next or untried(goal.tree)):
        return True
    is_alone = goal.id == AS_ASKED or len(plan.newly_planned(run)) == 1
    has_way_on = bool(made and made[-1].next)
    return goal.stalls >= run.budget.patience + has_way_on or (
        steps >= run.budget.steps_per_goal and not is_alone
    )


def is_one_of_many(run: Run, goal: Goal) -> bool:
    """Whether it is about one member of a list too long for the controller to steer each."""
    return bool(goal.origin) and f"{goal.origin}.{run.budget.frontier + 1}" in run.goals


def is_sweeping(goal: Goal) -> bool:
    """Whether its last step put a question to some documents of a set, and others are left."""
    return any(node.has_more and node.reach.scanned for node in taken(goal.tree)[-1:])


def best_so_far(goal: Goal) -> list[Answer]:
    """Part of a list, or the best unrefuted candidate with its unknowns."""
    standing = [row for row in candidates(goal) if "refuted" not in row.cells and row.facts]
    if goal.answers or not standing:
        return goal.answers
    row = standing[0]
    unknowns = [
        f"not confirmed for {row.name}: {goal.fill(constraint)}"
        for constraint, cell in zip(goal.constraints, row.cells, strict=True)
        if cell == "unknown"
    ]
    return [Answer(value=row.name, facts=row.facts, unknowns=unknowns)]


def give_up(run: Run, goal: Goal) -> None:
    goal.answers = best_so_far(goal)
    close(run, goal)


def close(run: Run, goal: Goal) -> None:
    goal.status = "resolved" if goal.answers else "exhausted"
    unknowns = (goal.case.unknowns if goal.case else []) + coverage.gaps(run, goal)
    for answer in goal.answers:
        answer.unknowns = unique(answer.unknowns + unknowns)
    values = [answer.value for answer in goal.answers]
    run.log(f"goal_{goal.status}", goal=goal.id, question=goal.asked, answers=values)


def operands(run: Run, goal: Goal) -> list[Operand]:
    """The answers that a derived goal can compute with, each labelled by its question."""
    inputs = goal.case.inputs if goal.case else {}
    return [
        Operand(member.asked, answer.value)
        for source in (run.goals[id] for id in goal.depends_on)
        for member, answer in plan.answers(run, source)
        if not answer.is_none
        if plan.is_plural(run, source)
        or (answer.value == inputs[source.id] and set(member.grounds) <= set(goal.grounds))
    ]


def derive(run: Run, goal: Goal, formula: Formula | None) -> None:
    """Close a derived goal. Its support is its operands' support."""
    if formula and (value := formula.result()):
        goal.answers = [Answer(value=value, facts=goal.grounds, derivation=str(formula))]
    close(run, goal)


def _is_same(goal: Goal, a: Answer, b: Answer) -> bool:
    """Two members of a list may have the same figure, and both must count in a sum."""
    if goal.kind != "list":
        return compatible(a.value, b.value)
    if a.value[:1].isalpha() and b.value[:1].isalpha():
        return same_words(a.value, b.value)
    return bool(set(a.facts) & set(b.facts)) and same_value(a.value, b.value)


def bears_out(text: str, value: str) -> bool:
    """Whether the text states the value, or has all its words and numbers in another order."""
    words = {word for word in tokens(value) if not word[0].isdigit()}
    return states(text, value) or (
        bool(words) and words <= set(tokens(text)) and numbers_occur(value, text)
    )
