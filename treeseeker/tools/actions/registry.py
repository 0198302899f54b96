"""Every tool. Prompts, reply schemas and `run_tools` read this list."""

from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from treeseeker.state.run import Collection
from treeseeker.state.trees import Action, Lead
from treeseeker.tools.actions.base import Arguments
from treeseeker.tools.actions.each import EACH
from treeseeker.tools.actions.query import QUERY
from treeseeker.tools.actions.read import READ
from treeseeker.tools.actions.scan import SCAN
from treeseeker.tools.actions.search import SEARCH

MAX_ACTIONS = 12
ACTIONS = {"search": SEARCH, "read": READ, "scan": SCAN, "query": QUERY, "each": EACH}

if TYPE_CHECKING:
    AnyArguments = Arguments
else:
    _EVERY = reduce(or_, (tool.arguments for tool in ACTIONS.values()))
    AnyArguments = Annotated[_EVERY, Field(discriminator="tool")]


def offered(collection: Collection) -> dict[str, str]:
    """The description of each tool that a run with these documents can use."""
    return {
        name: tool.description
        for name, tool in ACTIONS.items()
        if collection.documents or not tool.needs_documents
    }


def actions_from(arguments: Sequence[Arguments], documents: Sequence[Lead]) -> list[Action]:
    actions = (given.action(documents) for given in arguments)
    return [action for action in actions if action.text or action.uri or action.args]


def actions_fault(arguments: Sequence[Arguments], documents: Sequence[Lead]) -> str | None:
    if len(arguments) > MAX_ACTIONS:
        return f"a step takes at most {MAX_ACTIONS} actions"
    try:
        actions_from(arguments, documents)
    except ValueError as error:
        return str(error)
    return None
