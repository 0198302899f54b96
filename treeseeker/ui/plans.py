"""A plan that waits for the user. It is kept in the run's record, so it outlives the server."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from treeseeker.errors import SettingsError
from treeseeker.nodes.treesearch.review_plan import redraw
from treeseeker.runs.record import Record
from treeseeker.runs.store import RunStore
from treeseeker.state import plan
from treeseeker.state.goals import REFERENCE, GoalSpec, literal
from treeseeker.state.run import Run
from treeseeker.text.user_input import checked_text

MAX_STEPS = 40
MAX_STEP = 1000
_HELD, _RELEASED = "plan_held", "plan_released"
_SPOKEN = re.compile(r"\[answer (\d+)\]", re.IGNORECASE)


@dataclass(frozen=True)
class Step:
    number: int
    text: str
    notes: list[str]


def spoken(text: str) -> str:
    """`{G2}` as the page writes it."""
    return REFERENCE.sub(lambda match: f"[answer {match[1][1:]}]", text)


def is_held(record: Record) -> bool:
    return not record.result and bool(record.events) and record.events[-1].type == _HELD


def steps(run: Run) -> list[Step]:
    return [
        Step(
            number,
            spoken(goal.question),
            [*map(spoken, goal.constraints), *(f"Uses answer {id[1:]}" for id in _unnamed(goal))],
        )
        for number, goal in enumerate(plan.newly_planned(run), start=1)
    ]


def _unnamed(goal: GoalSpec) -> list[str]:
    """The goals that it depends on, though its question does not mention them."""
    return [id for id in goal.depends_on if f"{{{id}}}" not in goal.question]


def hold(store: RunStore, id: str) -> None:
    _save(store, store.load(id), _HELD)


def release(store: RunStore, record: Record, texts: Sequence[str]) -> None:
    """`texts` has each step in its old place, empty if it is to go, and then any new ones."""
    run = record.run
    texts = [" ".join(text.split()) for text in texts]
    shown = [" ".join(step.text.split()) for step in steps(run)]
    if texts[: len(shown)] != shown or any(texts[len(shown) :]):
        redraw(run, _edited(run, texts))
    _save(store, record, _RELEASED)


def _save(store: RunStore, record: Record, event: str) -> None:
    """With no checkpoint left, the run goes on from this record."""
    record.run.log(event)
    record.events += record.run.unsent
    record.run.unsent = []
    with store.claim(record.run.id):
        store.drop_checkpoints(record.run.id)
        store.save(record)


def _edited(run: Run, texts: list[str]) -> list[GoalSpec]:
    kept = {f"G{number}": text for number, text in enumerate(texts, start=1) if text}
    if not 0 < len(kept) <= MAX_STEPS:
        raise SettingsError(f"a plan has from 1 to {MAX_STEPS} steps")
    goals = {goal.id: goal for goal in plan.newly_planned(run)}
    specs = {}
    for id, text in kept.items():
        text = checked_text(text, f"text of step {id[1:]}", MAX_STEP)
        question = _SPOKEN.sub(r"{G\1}", literal(text))
        spec = GoalSpec(question=question, kind="findings" if run.job.kind == "brief" else "value")
        if old := goals.get(id):
            spec = GoalSpec.model_validate(old.model_dump(include=set(GoalSpec.model_fields)))
            if question != old.question:  # All that was made from its old words goes with them.
                spec.question, spec.depends_on = question, _unnamed(old)
                spec.paths, spec.actions, spec.label = [], [], ""
        if run.job.kind == "brief":
            spec.label = spec.label or question
        specs[id] = spec
    return _renumbered(specs)


def _renumbered(specs: dict[str, GoalSpec]) -> list[GoalSpec]:
    new = {id: f"G{number}" for number, id in enumerate(specs, start=1)}
    found = []
    for id, spec in specs.items():
        if missing := [other for other in plan.references(spec) if other not in new]:
            raise SettingsError(
                f"step {id[1:]} needs the answer of step {missing[0][1:]}, which is not in the plan"
            )
        spec = spec.reworded(lambda text: REFERENCE.sub(lambda m: f"{{{new[m[1]]}}}", text))
        found.append(spec.model_copy(update={"depends_on": [new[d] for d in spec.depends_on]}))
    if fault := plan.plan_fault(found):
        old = {after: before[1:] for before, after in new.items()}
        fault = re.sub(r"G\d+", lambda match: f"step {old[match[0]]}", fault)
        raise SettingsError(fault.replace("goal", "step"))
    return found
