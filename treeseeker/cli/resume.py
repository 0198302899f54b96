"""`treeseeker resume`"""

import sys
from argparse import Namespace

from treeseeker.cli.research import carry_out, flags, present
from treeseeker.report.plain import one_line
from treeseeker.runs.resuming import reopened
from treeseeker.runs.store import RunStore
from treeseeker.settings import load_settings


def run(arguments: Namespace) -> int:
    record = RunStore(load_settings().home).load(arguments.run)
    settings, unfinished = reopened(record, flags(arguments))
    if settings is None:
        assert record.result
        print(f"Run {record.run.id} has ended, so nothing is searched again.", file=sys.stderr)
        return present(record.result, arguments)
    print(f"Run {record.run.id}: going on with {one_line(record.run.question)}", file=sys.stderr)
    return carry_out(arguments, settings, lambda driver: driver.resume(unfinished))
