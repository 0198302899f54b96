"""Routers. They read the state and decide nothing."""

from typing import Literal

from langgraph.types import Send

from treeseeker.graph.channels import BranchState, State


def after_begin(state: State) -> Literal["amend", "decompose"]:
    return "amend" if state["run"]["amendments"] else "decompose"


def after_decompose(state: State) -> Literal["review_plan", "select_frontier"]:
    return "review_plan" if state["run"]["review_plan"] else "select_frontier"


def after_frontier(state: State) -> Literal["decide", "challenge"]:
    return "decide" if state["run"]["frontier"] or state["run"]["decisions"] else "challenge"


def after_decide(state: State) -> list[Send] | Literal["update_memory"]:
    return [Send("search_goal", {"step": step}) for step in state["steps"]] or "update_memory"


def after_operate(state: BranchState) -> Literal["run_tools", "__end__"]:
    return "__end__" if state.get("observations") else "run_tools"


def after_checking(state: State) -> Literal["confirm_conflicts", "resolve_goals"]:
    run = state["run"]
    return "confirm_conflicts" if run["suspects"] or run["corrections"] else "resolve_goals"


def after_confirming(state: State) -> Literal["backtrack", "resolve_goals"]:
    return "backtrack" if state["run"]["corrections"] else "resolve_goals"


def after_resolving(state: State) -> Literal["replan", "select_frontier"]:
    return "replan" if state["run"]["impasse"] else "select_frontier"


def after_challenge(state: State) -> Literal["select_frontier", "synthesize"]:
    return "select_frontier" if state["run"]["decisions"] else "synthesize"


def after_writing(state: State) -> Literal["verify", "select_frontier"]:
    return "verify" if state["run"]["draft"] else "select_frontier"
