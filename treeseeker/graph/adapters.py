"""Fits nodes to LangGraph: validates the JSON that they read, and streams the events they log."""

from collections.abc import Awaitable, Callable

from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableConfig
from langgraph.config import get_stream_writer
from langgraph.runtime import get_runtime
from langgraph.types import Overwrite

from treeseeker.errors import SettingsError
from treeseeker.graph import opening
from treeseeker.graph.channels import BranchState, Json, State
from treeseeker.graph.resources import Resources
from treeseeker.graph.runnables import NodeRunnable
from treeseeker.nodes.deps import Deps
from treeseeker.nodes.step import Step, steps_of
from treeseeker.nodes.update_memory import update_memory
from treeseeker.report.compose import result_of
from treeseeker.report.markdown import as_markdown
from treeseeker.state.goals import AS_ASKED
from treeseeker.state.run import Run
from treeseeker.state.steps import Observation
from treeseeker.text.words import fingerprint

RunNode = Callable[[Run, Deps], Awaitable[Run]]
StepNode = Callable[[Step, Deps], Awaitable[Step]]


def _sent(run: Run) -> list[Json]:
    events = [event.model_dump(mode="json") for event in run.unsent]
    write = get_stream_writer()
    for event in events:
        write(event)
    return events


def _saved(run: Run) -> Json:
    return {"run": run.model_dump(mode="json"), "events": _sent(run)}


class Adapters:
    def __init__(self, resources: Resources, start: opening.Start | None = None) -> None:
        self._resources = resources
        self._start = start

    def begin(self) -> NodeRunnable:
        resources = self._resources

        async def work(state: State, config: RunnableConfig) -> Json:
            options = opening.options_in(get_runtime().context)
            if options.max_cost and not resources.model.priced:
                raise SettingsError(f"max_cost: the price of {resources.model.name} is unknown")
            start = self._start or opening.start_in(state, resources.settings, options)
            run = start.run.model_copy(deep=True)
            run.log(
                "start",
                question=run.question,
                model=resources.model.name,
                profile=resources.model.profile,
                search=(await resources.tools()).description,
                budget=run.budget.model_dump(include=set(opening.LIMITS)),
            )
            if run.renumbered:
                run.log("renumbered", old=AS_ASKED, new=run.renumbered)
            events, run.unsent = start.events + _sent(run), []
            run.warn(*await resources.prepare())
            update = _saved(run)
            events += update["events"]
            return update | {"question": "", "events": Overwrite(events), **_cleared()}

        return NodeRunnable(work)

    def on_run(self, node: RunNode, then: Callable[[Run], Json] = lambda run: {}) -> NodeRunnable:
        async def work(state: State, config: RunnableConfig) -> Json:
            run = Run.model_validate(state["run"])
            if not self._start:
                run.budget = opening.lowered(run.budget, self._resources.settings)
            run = await node(run, await self._resources.deps(config))
            return then(run) | _saved(run)

        return NodeRunnable(work)

    def on_step(self, node: StepNode, *, is_last: bool = False) -> NodeRunnable:
        async def work(state: BranchState, config: RunnableConfig) -> Json:
            deps = await self._resources.deps(config)
            step = (await node(Step.model_validate(state["step"]), deps)).model_dump(mode="json")
            is_over = is_last or not step["observation"]["decision"]["action"]
            return {"observations": [step["observation"]]} if is_over else {"step": step}

        return NodeRunnable(work)

    def merge(self) -> NodeRunnable:
        async def work(state: State, config: RunnableConfig) -> Json:
            seen = [Observation.model_validate(item) for item in state["observations"]]
            return _saved(update_memory(Run.model_validate(state["run"]), seen)) | _cleared()

        return NodeRunnable(work)

    def steps(self, run: Run) -> Json:
        return {"steps": [s.model_dump(mode="json") for s in steps_of(run, self._resources.policy)]}

    @staticmethod
    def output(run: Run) -> Json:
        result = result_of(run)
        run.log("stop", **result.model_dump(include={"status", "answer", "stop_reason", "usage"}))
        message = AIMessage(as_markdown(result), id=f"treeseeker-{run.id}-{run.events_logged}")
        message.response_metadata[opening.ANSWERS] = fingerprint(run.question)
        return {"result": result.model_dump(mode="json"), "messages": [message]}


def _cleared() -> Json:
    return {"steps": [], "observations": Overwrite([])}
