"""Puts a question to any method, with one model, one set of tools and one budget for all."""

import asyncio
import hashlib
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, TypedDict, cast

from langchain_core.runnables import RunnableConfig, RunnableLambda

from treeseeker.errors import ModelError, SettingsError
from treeseeker.evaluation.ablations import ABLATIONS
from treeseeker.evaluation.baselines.agents import BASELINES, PROMPT_SETS
from treeseeker.evaluation.baselines.run import BaselineRun
from treeseeker.evaluation.outcomes import Attempt
from treeseeker.evaluation.suites import Question
from treeseeker.evaluation.usage_callback import UsageCallback
from treeseeker.graph import opening
from treeseeker.graph.resources import Resources
from treeseeker.graph.wiring import RECURSION_LIMIT, Graph, wire
from treeseeker.nodes.deps import Deps, Overrides
from treeseeker.report.result import Result
from treeseeker.settings import RunOptions
from treeseeker.state.run import Event
from treeseeker.text.user_input import checked_question
from treeseeker.tools.toolbox import Toolbox

POLICIES: dict[str, Overrides] = {"treeseeker": {}, **ABLATIONS}
METHODS = ["treeseeker", *BASELINES, *ABLATIONS]

_SUBSTITUTES = "treeseeker_substitutes"
_SHAPING = {"extract_model", "repair", "search", "allow_domain", "block_domain", "since"}


class Substitutes(TypedDict, total=False):
    """What a benchmark swaps in for one question."""

    tools: Toolbox
    overrides: Overrides


Substitution = Callable[[Question, Toolbox], Substitutes]


def checked_methods(names: Iterable[str] | None) -> list[str]:
    methods = list(dict.fromkeys(names or ["treeseeker"]))
    if unknown := [name for name in methods if name not in METHODS]:
        raise SettingsError(f"method: {unknown[0]!r} is not one of {', '.join(METHODS)}")
    return methods


@dataclass
class _WithSubstitutes(Resources):
    async def prepare(self) -> list[str]:
        """The bench did this once for all questions, before any clock started."""
        return []

    async def deps(self, config: RunnableConfig) -> Deps:
        deps, given = await super().deps(config), config["configurable"][_SUBSTITUTES]
        overrides = {**deps.overrides, **given.get("overrides", {})}
        return replace(deps, tools=given.get("tools", deps.tools), overrides=overrides)


class Bench:
    """Its runs have no checkpoints and never reach the run store."""

    def __init__(
        self, resources: Resources, substitution: Substitution = lambda question, tools: {}
    ) -> None:
        model = replace(resources.model, connect=cache(resources.model.connect))
        self.resources = replace(resources, model=model)
        self._substitution = substitution
        self._graphs: dict[str, Graph] = {}

    @property
    def conditions(self) -> dict[str, Any]:
        """Whatever can change an answer, and nothing secret: an address may hold a password."""
        settings, model = self.resources.settings, self.resources.model
        places = [settings.base_url, settings.searxng_url, settings.tavily_base_url, settings.docs]
        return settings.model_dump(mode="json", include=_SHAPING) | {
            "model": model.name,
            "profile": model.profile,
            "budget": opening.budget_for(settings).model_dump(),
            "places": hashlib.sha256(repr(places).encode()).hexdigest()[:16],
        }

    async def warm_up(self, methods: Iterable[str]) -> list[str]:
        """Index the documents, load the model and compile the graphs. Returns warnings."""
        warnings = await self.resources.prepare()
        await asyncio.to_thread(self.resources.model.connect)
        for method in POLICIES.keys() & set(methods) - self._graphs.keys():
            overrides = {**POLICIES[method], **self.resources.overrides}
            parts: dict[str, Any] = vars(self.resources) | {"overrides": overrides}
            self._graphs[method] = wire(_WithSubstitutes(**parts), checkpointer=False)
        return warnings

    async def attempt(self, method: str, question: Question) -> Attempt:
        """Raises only when no other question could succeed either."""
        try:
            asked = checked_question(question.question)
        except SettingsError as error:
            return Attempt("failed", stop_reason="unusable_question", warnings=[str(error)])
        usage, swapped = UsageCallback(), self._substitution(question, await self.resources.tools())
        config = RunnableConfig(
            callbacks=[usage],
            configurable={_SUBSTITUTES: swapped},
            recursion_limit=RECURSION_LIMIT,
            metadata={"method": method, "question_id": question.id},
        )
        work = self._by_baseline if method in BASELINES else self._by_graph
        started = time.monotonic()
        try:
            attempt = await work(method, asked, config)
        except (ModelError, SettingsError):
            raise
        except Exception as error:  # noqa: BLE001  (one question must not end hours of work)
            kind = type(error).__name__
            attempt = Attempt("failed", stop_reason=kind, warnings=[f"{kind}: {error}"])
        attempt.seconds = time.monotonic() - started
        attempt.peak_prompt, attempt.calls = usage.peak_prompt, usage.calls
        return attempt

    async def _by_graph(self, method: str, question: str, config: RunnableConfig) -> Attempt:
        events, result = [], None
        async for mode, item in self._graphs[method].astream(
            {"question": question}, config, stream_mode=["custom", "values"]
        ):
            if mode == "custom":
                events.append(Event.model_validate(item))
            else:
                result = cast(dict[str, Any], item).get("result")
        return Attempt.of(Result.model_validate(result), events)

    async def _by_baseline(self, method: str, question: str, config: RunnableConfig) -> Attempt:
        resources = self.resources
        tools = config["configurable"][_SUBSTITUTES].get("tools") or await resources.tools()

        async def work(question: str) -> Attempt:
            run = opening.open_run(opening.new_run_id(), question, resources.settings, RunOptions())
            baseline = BaselineRun(
                run, resources.model.connect(), tools, PROMPT_SETS[resources.model.profile]
            )
            return baseline.attempt(await BASELINES[method](baseline))

        # Inside a runnable, model calls reach callbacks and tracers as they do in the graph.
        return await RunnableLambda(work, name=method).ainvoke(question, config)
