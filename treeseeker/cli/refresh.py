"""`treeseeker refresh`"""

from argparse import Namespace

from treeseeker.cli.research import carry_out, flags
from treeseeker.runs.children import to_refresh


def run(arguments: Namespace) -> int:
    child = to_refresh(arguments.run, flags(arguments))
    return carry_out(arguments, child.settings, child.work)
