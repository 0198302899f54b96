"""Read the step's passages for facts on the goal and its premises, and propose an answer."""

from treeseeker.nodes.deps import Deps
from treeseeker.nodes.step import Step


async def extract(step: Step, deps: Deps) -> Step:
    if step.excerpts:
        with step.metered() as meter:
            step.observation.reading = await deps.judge.extract(step.view, step.excerpts, meter)
        if (meter.failed or meter.ran_out) and not step.observation.reading.findings:
            step.observation.error = "its passages could not be read"
    step.excerpts = []
    return step
