"""Turn an operation into a request for the tools. It takes no judgement, and a prune needs none."""

from treeseeker.nodes.deps import Deps
from treeseeker.nodes.treesearch.step import Step


async def operate(step: Step, deps: Deps) -> Step:
    if action := step.observation.decision.action:
        is_aimed = action.tool == "find" and action.text and not step.view.file
        step.focus = action.text if is_aimed else f"{step.view.goal} {action.text}"
    return step
