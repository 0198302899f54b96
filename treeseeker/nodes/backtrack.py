"""Carry out the confirmed corrections. It needs no model."""

from treeseeker.nodes.deps import Deps
from treeseeker.state.run import Run


async def backtrack(run: Run, deps: Deps) -> Run:
    repaired = deps.policy.repair(run, run.corrections)
    repaired.corrections = []
    return repaired
