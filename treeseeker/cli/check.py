"""`treeseeker check`"""

import os
import re
import sys
from argparse import Namespace
from pathlib import Path

from treeseeker.cli.research import carry_out, flags
from treeseeker.runs.requests import MAX_DRAFT, to_check
from treeseeker.settings import load_settings

_LIKE_A_PATH = re.compile(r"[^\n]*\w\.[A-Za-z]{2,5}|\S*/\S*")


def run(arguments: Namespace) -> int:
    settings = load_settings(**flags(arguments))
    request = to_check(_draft(arguments.draft))
    return carry_out(arguments, settings, lambda driver: driver.start(request))


def _draft(given: str) -> str | Path:
    """A mistyped file name must not be checked as if it were the text, and pass."""
    if given == "-":
        return sys.stdin.read(MAX_DRAFT + 1)
    is_named = _LIKE_A_PATH.fullmatch(given) and len(given.split()) <= 4
    return Path(given) if is_named or os.path.exists(given) else given  # noqa: PTH110 (the method can raise)
