"""A typed answer: a goal for each field, and its value or None where nothing supports one."""

from dataclasses import dataclass
from typing import Any

from treeseeker.jobs.fields import coerced
from treeseeker.jobs.stances import StanceInput, StanceJob, stance_input, stance_of
from treeseeker.report import phrases
from treeseeker.report.schema import FieldSupport, Status
from treeseeker.state import plan
from treeseeker.state.goals import Answer, Goal
from treeseeker.state.jobs import FieldSpec, JobRules
from treeseeker.state.run import Run
from treeseeker.text.amounts import amount
from treeseeker.text.words import unique


class TypedJob(StanceJob):
    rules = JobRules(challenges=True)

    def to_judge(self, run: Run) -> list[StanceInput]:
        return [
            _of_field(run, member, answer)
            for goal in plan.newly_planned(run)
            for member, answer in plan.answers(run, goal)
            if goal.label and not answer.derivation
        ]

    def result(self, run: Run) -> dict[str, Any]:
        return _filled_fields(run)


def _of_field(run: Run, goal: Goal, answer: Answer) -> StanceInput:
    return stance_input(run, f"{goal.asked} {answer.value}", answer.value, goal, answer)


@dataclass(frozen=True)
class _Filled:
    value: object
    support: FieldSupport


def _filled_fields(run: Run) -> dict[str, Any]:
    goals = {goal.label: goal for goal in plan.newly_planned(run)}
    data: dict[str, Any] = {}
    fields: dict[str, FieldSupport] = {}
    for field in run.job.wanted:
        goal = goals.get(field.name)
        group, is_member, rest = field.name.partition("[].")
        if not is_member:
            filled = _fill(run, field, goal, plan.family(run, goal) if goal else [])
            _put(data, field.name, filled.value)
            fields[field.name] = filled.support
            continue
        key = next((g for g in goals.values() if _names_members(g, group)), None)
        names = [named for named in (plan.answers(run, key) if key else []) if not named[1].is_none]
        rows = _put(data, group, [{} for _ in names] or None) or []
        if not rows:
            fields[group] = _fill(run, field, key, []).support
        for place, (row, (lister, member)) in enumerate(zip(rows, names, strict=True)):
            if key is goal:
                filled = _fill(run, field, goal, [lister], member)
            else:
                filled = _fill(run, field, goal, _about(run, goal, lister, member))
            _put(row, rest, filled.value)
            fields[f"{group}[{place}].{rest}"] = filled.support
    status = _joined(list(fields.values())).status
    for name in data.keys() - fields.keys():
        within = (f"{name}.", f"{name}[")
        fields[name] = _joined([part for key, part in fields.items() if key.startswith(within)])
    found = [f"{name}: {phrases.value(v)}" for name, v in data.items() if fields[name].evidence]
    return {"status": status, "answer": "; ".join(found) or None, "data": data, "fields": fields}


def _names_members(goal: Goal, group: str) -> bool:
    return goal.kind == "list" and goal.label.startswith(f"{group}[].")


def _about(run: Run, goal: Goal | None, lister: Goal, name: Answer) -> list[Goal]:
    """The cases of a goal that were worked for one member of a list."""
    key = lister.origin or lister.id
    cases = plan.family(run, goal) if goal else []
    return [case for case in cases if case.case and case.case.inputs.get(key) == name.value]


def _put(data: dict[str, Any], name: str, value: object) -> Any:
    """Sets a dotted name unless it is set, and returns what it holds."""
    *path, last = name.split(".")
    for key in path:
        data = data.setdefault(key, {})
    return data.setdefault(last, value)


def _fill(
    run: Run, field: FieldSpec, goal: Goal | None, members: list[Goal], only: Answer | None = None
) -> _Filled:
    said = [
        (member, answer) for member in members for answer in ([only] if only else member.answers)
    ]
    stances = [
        "supports" if a.derivation else stance_of(run, _of_field(run, member, a))
        for member, a in said
    ]
    found = [
        (value, member, answer)
        for (member, answer), stance in zip(said, stances, strict=True)
        if stance == "supports"
        and not answer.is_none
        and (value := coerced(field, answer.value, _quoted(run, answer))) is not None
    ]
    supported = [a for (_, a), stance in zip(said, stances, strict=True) if stance == "supports"]
    if not found and supported:  # There are none, or the words are no value of the field's type.
        ids = [item.id for id in supported[0].facts for item in run.evidence_for(id)]
        is_none = supported[0].is_none
        status: Status = "answered" if is_none else "partial"
        support = FieldSupport(status=status, evidence=ids, text=supported[0].value)
        return _Filled([] if is_none and field.is_list else None, support)
    if not found:
        could_not_look = goal is None or None in stances or _was_impaired(run, goal)
        return _Filled(None, FieldSupport(status=_NONE[could_not_look], evidence=[]))
    values = list(dict.fromkeys(value for value, _, _ in found))
    taken = found if field.is_list else found[:1]
    facts = unique(
        [*(id for *_, a in taken for id in a.facts), *(id for _, g, _ in taken for id in g.grounds)]
    )
    is_doubtful = (
        any(answer.unknowns or answer.assumption for *_, answer in taken)
        or any(run.facts[id].assumption for id in facts)
        or any(set(facts) & set(dispute.facts) for dispute in run.open_disputes())
        or (len(found) < len(said) if field.is_list else len(values) > 1)
        or (field.is_list and not all(m.answers or m.status == "delegated" for m in members))
    )
    evidence = [item.id for id in facts for item in run.evidence_for(id)]
    support = FieldSupport(status="partial" if is_doubtful else "answered", evidence=evidence)
    if not field.is_list:
        support.text = found[0][2].value
        read = field.type in ("integer", "number") and amount(
            support.text, _quoted(run, found[0][2])
        )
        support.qualifier = read.qualifier if read else None
    return _Filled(values if field.is_list else values[0], support)


def _quoted(run: Run, answer: Answer) -> str:
    return "\n".join(e.quote.text for id in answer.facts for e in run.evidence_for(id))


_NONE: dict[bool, Status] = {True: "failed", False: "not_found"}


def _was_impaired(run: Run, goal: Goal) -> bool:
    """Whether it, or a goal before it, was left unanswered by a failure or by the budget."""
    stuck = (m for m in plan.family(run, goal) if not m.answers)
    return any(m.impaired or m.status == "open" for m in stuck) or any(
        _was_impaired(run, run.goals[id]) for id in goal.depends_on
    )


def _joined(parts: list[FieldSupport]) -> FieldSupport:
    statuses = {part.status for part in parts}
    evidence = unique(id for part in parts for id in part.evidence)
    found: Status = "answered" if statuses == {"answered"} else "partial"
    return FieldSupport(
        status=found if evidence else _NONE["failed" in statuses], evidence=evidence
    )
