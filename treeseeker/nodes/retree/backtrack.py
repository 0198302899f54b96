"""Carry out the confirmed corrections, by the pure function in `state/repair.py`."""

from treeseeker.nodes.deps import Deps
from treeseeker.state.repair import repair
from treeseeker.state.run import Run


async def backtrack(run: Run, deps: Deps) -> Run:
    repaired = deps.use(repair)(run, run.corrections)
    repaired.corrections = []
    return repaired
