"""`treeseeker show`"""

from argparse import Namespace

from treeseeker.cli.research import present
from treeseeker.errors import SettingsError
from treeseeker.runs.children import finished


def run(arguments: Namespace) -> int:
    if arguments.json and arguments.format not in (None, "json"):
        raise SettingsError(f"give --json or --format {arguments.format}, not both")
    record = finished(arguments.run)
    assert record.result
    present(record.result, arguments)
    return 0
