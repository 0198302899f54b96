"""Split the question, once, into a DAG of goals. A draft is split into its claims."""

from functools import partial

from treeseeker.errors import SettingsError
from treeseeker.nodes.deps import Deps, brief, metered
from treeseeker.nodes.resolve_goals import follow_through
from treeseeker.state import checking, comparing, plan, reuse
from treeseeker.state.assignment import MAX_FILES_SHOWN, CheckableClaim, Plan, PlannerInput
from treeseeker.state.goals import GoalSpec, literal
from treeseeker.state.run import Run
from treeseeker.text.words import most_relevant

_SENTENCES_AT_ONCE = 10
_SENTENCES_BEFORE = 4
_FILES_RANKED = 1000


async def decompose(run: Run, deps: Deps) -> Run:
    if run.job.kind == "check":
        checking.adopt(run, await _claims(run, deps))
    else:
        view = await _assignment(run, deps)
        with metered(run, "search") as meter:
            planned = await deps.judge.plan(view, meter)
        if planned.restated and planned.restated != run.question:
            run.restated = reuse.abstracted(run, planned.restated)
        if planned.comparison:
            await _compare(run, planned, view, deps)
        else:
            _adopt(run, planned)
    await follow_through(run, deps)
    return run


async def _assignment(run: Run, deps: Deps) -> PlannerInput:
    listed = await deps.tools.files(_FILES_RANKED)
    best = most_relevant(run.question, listed, lambda f: f"{f.name} {f.title}", MAX_FILES_SHOWN)
    return PlannerInput(
        question=run.question,
        today=run.today,
        sources=deps.tools.description,
        has_web=deps.tools.has_web,
        files=sorted(best, key=lambda file: file.uri),
        file_count=await deps.tools.file_count(),
        earlier=run.earlier,
        wanted=run.job.wanted,
        length=run.job.length,
    )


def _adopt(run: Run, planned: Plan) -> None:
    specs, job = planned.specs, run.job
    if not specs and job.length:
        specs = [GoalSpec(question=literal(run.topic), kind="findings")]
    elif not specs and run.first_goal > 1 and job.kind == "answer":
        specs = [GoalSpec(question=literal(run.topic))]
    if job.length or any(spec.kind == "findings" for spec in specs):
        job.kind = "brief"
    shifted = [reuse.shifted(spec, run.first_goal - 1) for spec in specs]
    plan.adopt(run, [spec.reworded(partial(reuse.abstracted, run)) for spec in shifted])


async def _compare(run: Run, planned: Plan, view: PlannerInput, deps: Deps) -> None:
    if view.file_count > comparing.MAX_FILES:
        raise SettingsError(
            f"docs: a comparison accounts for every file, and takes at most "
            f"{comparing.MAX_FILES}, not {view.file_count:,}"
        )
    run.job.kind, run.job.comparison = "compare", planned.comparison
    comparing.enlist(run, await deps.tools.files(comparing.MAX_FILES))


async def _claims(run: Run, deps: Deps) -> list[list[CheckableClaim] | None]:
    sentences = run.job.sentences
    found: list[list[CheckableClaim] | None] = []
    for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
        # The opening often names what the whole draft is about.
        before = sentences[:start][:1] + sentences[max(1, start - _SENTENCES_BEFORE) : start]
        with metered(run, "search") as meter:
            chunk = sentences[start : start + _SENTENCES_AT_ONCE]
            found += await deps.judge.claims(brief(run), before, chunk, meter)
    return found
