"""`treeseeker doctor`: prints the settings in force, and what fails with them."""

import asyncio
import json
from argparse import Namespace
from collections.abc import AsyncIterator
from dataclasses import asdict, replace

from pydantic import SecretStr

from treeseeker.cli.main import FAILED
from treeseeker.doctor.check import Check
from treeseeker.doctor.machine import check_home, check_proxy
from treeseeker.doctor.model import check_model
from treeseeker.doctor.origins import Origins
from treeseeker.doctor.search import check_search
from treeseeker.models.redaction import key_pattern
from treeseeker.report.plain import one_line
from treeseeker.settings import Settings, load_settings


def run(arguments: Namespace) -> int:
    given = {
        n: v for n, v in vars(arguments).items() if n in Settings.model_fields and v is not None
    }
    checks = asyncio.run(_examine(load_settings(**given), Origins(given), aloud=not arguments.json))
    if arguments.json:
        print(json.dumps([asdict(check) for check in checks], indent=2))
    return FAILED if any(check.status == "failed" for check in checks) else 0


async def _examine(settings: Settings, origins: Origins, *, aloud: bool) -> list[Check]:
    """Prints each check as it ends, since a model that hangs keeps the last one waiting."""
    checks = []
    async for check in _checks(settings, origins):
        checks.append(_without_keys(check, settings))
        if aloud:
            print(_as_text(checks[-1]), flush=True)
    return checks


async def _checks(settings: Settings, origins: Origins) -> AsyncIterator[Check]:
    yield check_home(settings, origins)
    yield check_proxy(origins)
    yield await check_search(settings, origins)
    yield await check_model(settings, origins)
    if settings.extract_model:
        yield await check_model(settings, origins, "extract_model")


def _without_keys(check: Check, settings: Settings) -> Check:
    """People paste this output into bug reports, and a key can be put in the wrong setting."""
    keys = key_pattern(v.get_secret_value() for _, v in settings if isinstance(v, SecretStr))
    shown = [replace(s, value=keys.sub("[key]", s.value)) for s in check.settings]
    return replace(check, settings=shown, message=keys.sub("[key]", check.message))


def _as_text(check: Check) -> str:
    status = "FAILED" if check.status == "failed" else check.status
    lines = [f"{check.name}: {status}: {one_line(check.message)}"]
    lines += [f"  {s.name:<10}{one_line(s.value)}  ({one_line(s.origin)})" for s in check.settings]
    return "\n".join(lines)
