"""The graph."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Any, get_args, get_type_hints

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer

from treeseeker.graph import routing
from treeseeker.graph.adapters import Adapters
from treeseeker.graph.channels import BranchState, Input, Observations, Output, State
from treeseeker.graph.opening import Start
from treeseeker.graph.resources import Resources
from treeseeker.graph.runnables import Router
from treeseeker.jobs import refresh
from treeseeker.jobs.amend import amend
from treeseeker.nodes.answer.challenge import challenge
from treeseeker.nodes.answer.synthesize import synthesize
from treeseeker.nodes.answer.verify import verify
from treeseeker.nodes.retree.backtrack import backtrack
from treeseeker.nodes.retree.check_conflicts import check_conflicts
from treeseeker.nodes.retree.confirm_conflicts import confirm_conflicts
from treeseeker.nodes.retree.extract import extract
from treeseeker.nodes.treesearch.decide import decide
from treeseeker.nodes.treesearch.decompose import decompose
from treeseeker.nodes.treesearch.operate import operate
from treeseeker.nodes.treesearch.replan import replan
from treeseeker.nodes.treesearch.resolve_goals import resolve_goals
from treeseeker.nodes.treesearch.review_plan import review_plan
from treeseeker.nodes.treesearch.run_tools import run_tools
from treeseeker.nodes.treesearch.select_frontier import select_frontier
from treeseeker.nodes.treesearch.survey import survey
from treeseeker.settings import Context

Graph = CompiledStateGraph[Any, Any, Any, Any]

GRAPH_VERSION = "2"
"""Raise it when a node or channel is renamed or rewired: older checkpoints are then not used."""
RECURSION_LIMIT = 1_000_000
"""A run's budget is what stops it. Inside a tool or a pipe, LangGraph would stop at 25 steps."""
_VERSION = version("treeseeker")


def wire(
    resources: Resources, checkpointer: Checkpointer = None, start: Start | None = None
) -> Graph:
    """With a `start`, the graph takes over that one run, whatever its input, budget and all."""
    fit = Adapters(resources, start)

    branch = StateGraph(BranchState, output_schema=Observations)
    branch.add_node("operate", fit.on_step(operate))
    branch.add_node("run_tools", fit.on_step(run_tools))
    branch.add_node("extract", fit.on_step(extract, is_last=True))
    branch.add_edge(START, "operate")
    _route(branch, "operate", routing.after_operate)
    branch.add_edge("run_tools", "extract")
    branch.add_edge("extract", END)

    graph = StateGraph(State, Context, input_schema=Input, output_schema=Output)
    graph.add_node("begin", fit.begin())
    graph.add_node("amend", fit.on_run(survey, amend))
    graph.add_node("decompose", fit.on_run(survey, decompose))
    graph.add_node("review_plan", fit.on_run(review_plan))
    graph.add_node("select_frontier", fit.on_run(select_frontier))
    graph.add_node("decide", fit.on_run(decide, then=fit.steps))
    graph.add_node("search_goal", branch.compile(name="search_goal"))
    graph.add_node("update_memory", fit.merge())
    graph.add_node("check_conflicts", fit.on_run(check_conflicts))
    graph.add_node("confirm_conflicts", fit.on_run(confirm_conflicts))
    graph.add_node("backtrack", fit.on_run(backtrack))
    graph.add_node("resolve_goals", fit.on_run(resolve_goals))
    graph.add_node("replan", fit.on_run(replan))
    graph.add_node("challenge", fit.on_run(challenge))
    graph.add_node("synthesize", fit.on_run(refresh.conclude, synthesize))
    graph.add_node("verify", fit.on_run(verify, then=fit.output))

    graph.add_edge(START, "begin")
    _route(graph, "begin", routing.after_begin)
    graph.add_edge("amend", "check_conflicts")
    _route(graph, "decompose", routing.after_decompose)
    graph.add_edge("review_plan", "select_frontier")
    _route(graph, "select_frontier", routing.after_frontier)
    _route(graph, "decide", routing.after_decide, "search_goal", "update_memory")
    graph.add_edge("search_goal", "update_memory")
    graph.add_edge("update_memory", "check_conflicts")
    _route(graph, "check_conflicts", routing.after_checking)
    _route(graph, "confirm_conflicts", routing.after_confirming)
    graph.add_edge("backtrack", "resolve_goals")
    _route(graph, "resolve_goals", routing.after_resolving)
    graph.add_edge("replan", "select_frontier")
    _route(graph, "challenge", routing.after_challenge)
    _route(graph, "synthesize", routing.after_writing)
    graph.add_edge("verify", END)
    about = {
        "treeseeker_model": resources.model.name,
        "treeseeker_profile": resources.model.profile,
        "treeseeker_version": _VERSION,
    }
    return graph.compile(checkpointer, name="treeseeker").with_config(metadata=about)


def _route(
    graph: StateGraph[Any, Any, Any, Any], source: str, router: Callable[[Any], Any], *ends: str
) -> None:
    """Without `ends`, they are those that the router's return type names."""
    targets = ends or get_args(get_type_hints(router)["return"])
    graph.add_conditional_edges(source, Router(router), list(targets))
