"""Checks a model with one small call, made the way that a run makes it."""

import asyncio
import time
from dataclasses import replace

from langchain_core.messages import HumanMessage
from pydantic import BaseModel

from treeseeker.doctor.check import Check, public_part
from treeseeker.doctor.origins import Origins
from treeseeker.errors import TreeSeekerError
from treeseeker.models.choose import choose_model
from treeseeker.models.clients import OLLAMA_ADDRESS
from treeseeker.models.providers import PROVIDERS, endpoint_for
from treeseeker.models.request import Request
from treeseeker.models.weights import weights_on_disk
from treeseeker.settings import Settings
from treeseeker.state.usage import Meter

REPLY_SECONDS = 120.0
"""Long enough for a local server to load its weights."""


class Capital(BaseModel):
    city: str


QUESTION = Request("doctor", Capital, [HumanMessage("What is the capital of Norway?")], 50)


async def check_model(settings: Settings, origins: Origins, setting: str = "model") -> Check:
    """`setting` is model or extract_model."""
    check = Check(setting.replace("_", " "))
    name = getattr(settings, setting)
    is_main = setting == "model"
    # Each model is tried without the other, so that one's fault does not hide the other's.
    alone = settings.model_copy(update={"extract_model": None} if is_main else {"model": name})
    if name:
        check.show("name", name, origins.of_setting(setting))
    try:
        choice = choose_model(alone)
        if not name:
            key = "OPENAI_API_KEY is set" if settings.openai_api_key else "no key is set"
            check.show("name", choice.name, f"default, since {key}")
        if is_main:
            check.show("profile", choice.profile, origins.of_setting("profile"))
        if not choice.name.startswith("local:"):
            _show_endpoint(check, choice.name, setting, settings, origins)
        elif not weights_on_disk(choice.name.removeprefix("local:"), settings.home / "models"):
            return check.ended("skipped", "not downloaded yet: the first run fetches it")
        model = await asyncio.to_thread(choice.connect)
        started = time.monotonic()
        meter = Meter(deadline=started + min(settings.max_seconds or REPLY_SECONDS, REPLY_SECONDS))
        reply = await model.ask(QUESTION if is_main else replace(QUESTION, name="extract"), meter)
    except TreeSeekerError as error:
        return check.ended("failed", error)
    if reply is None:
        cause = " ".join(meter.warnings) or "It was busy until the time ran out."
        return check.ended("failed", f"{cause} Try later, or choose another with --model.")
    return check.ended(
        "ok",
        f"replied in {time.monotonic() - started:.1f} s; a step may show it "
        f"{model.reading_tokens:,} tokens of passages"
        + ("" if choice.priced else "; its price is unknown"),
    )


def _show_endpoint(
    check: Check, name: str, setting: str, settings: Settings, origins: Origins
) -> None:
    endpoint = endpoint_for(name, setting, settings)
    provider = PROVIDERS[endpoint.provider]
    if endpoint.address is None:
        own = OLLAMA_ADDRESS if endpoint.provider == "ollama" else f"{endpoint.provider}'s own"
        check.show("endpoint", own, None)
    else:
        origin = origins.of_variable(provider.address or "")
        if endpoint.address == settings.base_url:
            origin = origins.of_setting("base_url")
        check.show("endpoint", public_part(endpoint.address), origin)
    if provider.keys:
        origin = origins.of_variable(*provider.keys)
        if endpoint.provider == "openai":
            origin = origins.of_setting("openai_api_key")
        check.show("key", "set" if origin else "none", origin)
