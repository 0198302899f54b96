"""Several suites scored as one. Results that `treeseeker eval` has saved are not run again.

python -m benchmarks.pooled FOLDER,FOLDER,... [any flag of `treeseeker eval`]
"""

import asyncio
import sys
from collections.abc import Sequence
from pathlib import Path

from dotenv import load_dotenv

from treeseeker.cli.eval import present, runner_for
from treeseeker.cli.parser import parser
from treeseeker.errors import TreeSeekerError
from treeseeker.evaluation.bench import checked_methods
from treeseeker.evaluation.runner import MethodOutcomes
from treeseeker.evaluation.suites import load_suite


def main(argv: Sequence[str]) -> int:
    arguments = parser().parse_args(["eval", *argv])
    methods = checked_methods(arguments.method)
    runners = [runner_for(load_suite(Path(p)), arguments) for p in arguments.suite.split(",")]
    by_suite = [asyncio.run(runner.run(methods)) for runner in runners]
    pooled = [
        MethodOutcomes(
            method, [o for s in sheets for o in s.outcomes], sum(s.resumed for s in sheets)
        )
        for method, *sheets in zip(methods, *by_suite, strict=True)
    ]
    return present(" + ".join(r.suite.name for r in runners), runners[0], pooled, arguments)


if __name__ == "__main__":
    load_dotenv(".env")
    try:
        sys.exit(main(sys.argv[1:]))
    except TreeSeekerError as error:
        sys.exit(str(error))
