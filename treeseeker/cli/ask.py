"""`treeseeker ask`"""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from treeseeker.cli.research import carry_out, flags
from treeseeker.errors import SettingsError
from treeseeker.runs.requests import to_ask
from treeseeker.settings import load_settings


def run(arguments: Namespace) -> int:
    schema = None if arguments.schema is None else _schema(Path(arguments.schema))
    request = to_ask(arguments.question, schema, arguments.length)
    if arguments.follows is None:
        settings = load_settings(**flags(arguments))
        return carry_out(arguments, settings, lambda driver: driver.start(request))

    from treeseeker.runs.children import to_follow_up

    child = to_follow_up(arguments.follows, flags(arguments), request)
    return carry_out(arguments, child.settings, child.work)


def _schema(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes()) or {}
    except OSError as error:
        raise SettingsError(f"schema: cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise SettingsError(f"schema: {path} is not JSON: {error}") from None
