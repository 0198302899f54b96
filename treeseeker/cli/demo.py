"""`treeseeker demo`: the embedded model, a few fictional pages, and one that is out of date."""

import sys
from argparse import Namespace
from pathlib import Path

from treeseeker.cli.research import carry_out
from treeseeker.runs.requests import RunRequest
from treeseeker.settings import Settings, load_settings

QUESTION = "Which island does the harbourmaster of Port Selwyn come from?"
PAGES = Path(__file__).parents[1] / "demo_pages"
"""Notices about the port fill the first search, so the correction turns up only in the second."""


def run(arguments: Namespace) -> int:
    # Whatever the environment sets, the demo spends no key and sends no query.
    settings = Settings.model_construct(home=load_settings().home, model="local:", docs=[PAGES])
    print(
        f"Question: {QUESTION}\n"
        f"The sources are the fictional pages in {PAGES}.\n"
        "One is out of date. Watch the search build on it, notice, and backtrack.\n",
        file=sys.stderr,
    )
    return carry_out(arguments, settings, lambda driver: driver.start(RunRequest(QUESTION)))
