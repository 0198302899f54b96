"""Look for another route around the goals that proved unanswerable."""

from treeseeker.nodes.deps import Deps, metered
from treeseeker.nodes.resolve_goals import follow_through
from treeseeker.state import control, plan
from treeseeker.state.dossiers import impasse
from treeseeker.state.run import Run
from treeseeker.text.words import unique


async def replan(run: Run, deps: Deps) -> Run:
    failed = [run.goals[id] for id in run.impasse]
    replaced = plan.blocked_by(run, failed)
    with metered(run, "search") as meter:
        specs, declared = await deps.judge.replan(impasse(run, replaced), meter)
    run.impasse = []
    for goal in failed:
        goal.replanned = True
    if specs:
        run.replans += 1
        written = " ".join(spec.model_dump_json() for spec in specs)
        inherited = [fact for goal in failed for fact in goal.grounds]
        premises = unique([*inherited, *declared, *control.relied_on(run, written)])
        plan.revise(run, replaced, specs, premises)
        await follow_through(run, deps)
    return run
