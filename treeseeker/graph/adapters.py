"""Fits nodes to LangGraph: validates the JSON that they read, and streams the events they log."""

from collections.abc import Awaitable, Callable
from functools import partial

from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableConfig
from langgraph.config import get_stream_writer
from langgraph.runtime import get_runtime
from langgraph.types import Overwrite

from treeseeker.errors import SettingsError
from treeseeker.graph import opening
from treeseeker.graph.channels import BranchState, Json, State
from treeseeker.graph.dumping import Dumper
from treeseeker.graph.resources import Resources
from treeseeker.graph.runnables import NodeRunnable
from treeseeker.jobs.registry import JOBS
from treeseeker.jobs.result import result_of
from treeseeker.nodes.deps import ON_WAIT, Deps
from treeseeker.nodes.treemem.update_memory import update_memory
from treeseeker.nodes.treesearch.step import Step, steps_of
from treeseeker.report.markdown import as_markdown
from treeseeker.state.goals import AS_ASKED
from treeseeker.state.run import Event, Run
from treeseeker.state.steps import Observation
from treeseeker.text.words import fingerprint

_MOST_PARSED = 32

RunNode = Callable[[Run, Deps], Awaitable[Run]]
Then = Callable[[Run, Deps], Json]
"""What a node writes to other channels than the run's."""
StepNode = Callable[[Step, Deps], Awaitable[Step]]


def _sent(run: Run) -> list[Json]:
    events = [event.model_dump(mode="json") for event in run.unsent]
    write = get_stream_writer()
    for event in events:
        write(event)
    return events


def _say_waiting(run_id: str, text: str) -> None:
    """It goes out while the node is still at work, so it has no place in the run's record."""
    get_stream_writer()(
        Event(run_id=run_id, seq=0, type="waiting", data={"text": text}).model_dump()
    )


class Adapters:
    def __init__(self, resources: Resources, start: opening.Start | None = None) -> None:
        self._resources = resources
        self._start = start
        self._parsed: dict[str, tuple[Json, Run, Dumper]] = {}
        """By run id: what the last node wrote, with the object that it was dumped from."""

    def _run_in(self, state: State) -> tuple[Run, Dumper]:
        """It is validated, unless it is the very value that this graph has just written."""
        parsed = self._parsed.pop(state["run"].get("id", ""), None)
        if parsed and parsed[0] is state["run"]:
            return parsed[1:]
        return Run.model_validate(state["run"]), Dumper()

    def _saved(self, run: Run, dump: Dumper) -> Json:
        events, run.unsent = _sent(run), []
        update: Json = {"run": dump(run), "events": events}
        if self._start or not run.draft:  # A graph that serves many runs lets go of each.
            self._parsed[run.id] = update["run"], run, dump
        for id in list(self._parsed)[:-_MOST_PARSED]:  # Runs that were cancelled.
            self._parsed.pop(id, None)
        return update

    def begin(self) -> NodeRunnable:
        resources = self._resources

        async def work(state: State, config: RunnableConfig) -> Json:
            options = opening.options_in(get_runtime().context)
            if options.max_cost and not resources.model.priced:
                raise SettingsError(f"max_cost: the price of {resources.model.name} is unknown")
            start = self._start or opening.start_in(state, resources.settings, options)
            run = start.run
            run.log(
                "start",
                question=run.question,
                date=run.today,
                model=resources.model.name,
                profile=resources.model.profile,
                search=(await resources.tools()).description,
                budget=run.budget.model_dump(include=set(opening.LIMITS)),
            )
            if run.renumbered:
                run.log("renumbered", old=AS_ASKED, new=run.renumbered)
            events, run.unsent = start.events + _sent(run), []
            run.warn(*await resources.prepare())
            update = self._saved(run, Dumper())
            events += update["events"]
            return update | {"question": "", "events": Overwrite(events), **_cleared()}

        return NodeRunnable(work)

    def on_run(self, *nodes: RunNode, then: Then = lambda run, deps: {}) -> NodeRunnable:
        async def work(state: State, config: RunnableConfig) -> Json:
            run, dump = self._run_in(state)
            if not self._start:
                run.budget = opening.lowered(run.budget, self._resources.settings)
            deps = await self._resources.deps(config)
            ON_WAIT.set(partial(_say_waiting, run.id))
            for node in nodes:
                run = await node(run, deps)
            return then(run, deps) | self._saved(run, dump)

        return NodeRunnable(work)

    def on_step(self, node: StepNode, *, is_last: bool = False) -> NodeRunnable:
        async def work(state: BranchState, config: RunnableConfig) -> Json:
            deps = await self._resources.deps(config)
            step = Step.model_validate(state["step"])
            ON_WAIT.set(partial(_say_waiting, step.run_id))
            step = await node(step, deps)
            if is_last or not step.tasks[0].observation.decision.actions:
                return {"observations": [t.observation.model_dump(mode="json") for t in step.tasks]}
            return {"step": step.model_dump(mode="json")}

        return NodeRunnable(work)

    def merge(self) -> NodeRunnable:
        async def work(state: State, config: RunnableConfig) -> Json:
            seen = [Observation.model_validate(item) for item in state["observations"]]
            run, dump = self._run_in(state)
            run = update_memory(run, seen, JOBS[run.job.kind].rules)
            return self._saved(run, dump) | _cleared()

        return NodeRunnable(work)

    @staticmethod
    def steps(run: Run, deps: Deps) -> Json:
        return {"steps": [s.model_dump(mode="json") for s in steps_of(run, deps)]}

    @staticmethod
    def output(run: Run, deps: Deps) -> Json:
        result = result_of(run, deps.job(run))
        run.log("stop", **result.model_dump(include={"status", "answer", "stop_reason", "usage"}))
        message = AIMessage(as_markdown(result), id=f"treeseeker-{run.id}-{run.events_logged}")
        message.response_metadata[opening.ANSWERS] = fingerprint(run.question)
        return {"result": result.model_dump(mode="json"), "messages": [message]}


def _cleared() -> Json:
    return {"steps": [], "observations": Overwrite([])}
