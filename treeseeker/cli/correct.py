"""`treeseeker correct`"""

from argparse import Namespace

from treeseeker.cli.research import carry_out, flags
from treeseeker.runs.children import to_correct


def run(arguments: Namespace) -> int:
    what = arguments.evidence, arguments.statement, arguments.wrong, arguments.distrust
    child = to_correct(arguments.run, flags(arguments), *what)
    return carry_out(arguments, child.settings, child.work)
