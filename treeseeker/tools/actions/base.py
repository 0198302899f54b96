"""What every tool is made of."""

import hashlib
import re
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import accumulate
from typing import Any

from langchain_core.runnables import RunnableConfig
from pydantic import BaseModel, ConfigDict

from treeseeker.state.blocklist import is_blocked
from treeseeker.state.facts import COMPUTED, Computation, Source
from treeseeker.state.goals import Where
from treeseeker.state.steps import Excerpt
from treeseeker.state.trees import Action, Lead, Reach
from treeseeker.state.usage import Meter
from treeseeker.text.words import fingerprint, unique
from treeseeker.tools.collection import ScanResult
from treeseeker.tools.document import Document
from treeseeker.tools.passage_ranking import Limits, PassageFilter
from treeseeker.tools.toolbox import Toolbox

_PAGING = re.compile(r"\b(limit|offset)\s+-?\d+", re.IGNORECASE)


class Arguments(BaseModel):
    """What the model writes to ask for an action."""

    model_config = ConfigDict(extra="forbid")

    def action(self, documents: Sequence[Lead]) -> Action:
        """`documents` are those that the model saw. Raises `ValueError` with what is wrong."""
        raise NotImplementedError


@dataclass(frozen=True)
class ActionContext:
    """What an action may use, and what it must pass over."""

    tools: Toolbox
    config: RunnableConfig
    meter: Meter
    focus: str
    """The words by which passages and links are ranked."""
    limits: Limits
    usable: PassageFilter
    """Takes out the sentences that proved wrong."""
    unread: PassageFilter
    """The same, and turns down a passage that was read."""
    where: Where = "any"
    file: str | None = None
    barred: Sequence[str] = ()
    seen: Collection[str] = ()
    """Marks of what the goal's earlier steps were given."""
    wants_new: bool = False
    """Whether documents that were seen are passed over."""
    depth: int | None = None
    is_second_opinion: bool = False
    facts: Sequence[Mapping[str, str]] = ()

    def admits(self, document: Document) -> bool:
        return not is_blocked(document.uri, document.digest, self.barred)

    def is_new(self, document: Document) -> bool:
        return not self.wants_new or mark_of(document) not in self.seen


@dataclass
class ActionOutput:
    excerpts: list[Excerpt] = field(default_factory=list)
    notice: str = ""
    """For the reader: what was left out and how to get it, or an outline."""
    remark: str = ""
    """For the user."""
    leads: list[Lead] = field(default_factory=list)
    seen: list[str] = field(default_factory=list)
    depth: int = 0
    has_more: bool = False
    reach: Reach = field(default_factory=Reach)
    selected: dict[str, list[str]] = field(default_factory=dict)

    def note_selection(self, action: Action, found: ScanResult) -> None:
        """So that a refresh can tell when a document has left the set."""
        self.selected = {request_key(action): [document.uri for document in found.documents]}
        self.reach.members = {request_key(action): unique(e.source.uri for e in self.excerpts)}


@dataclass(frozen=True)
class Tool:
    arguments: type[Arguments]
    description: str
    run: Callable[[Action, ActionContext], Awaitable[ActionOutput]]
    needs_documents: bool = False


def mark_of(document: Document) -> str:
    """A retriever's chunks share an address, and a changed document is a new one."""
    return fingerprint(document.uri, document.digest)


def given_only(**args: object) -> dict[str, Any]:
    return {name: value for name, value in args.items() if value}


def request_key(action: Action) -> str:
    """The same for every page of one request."""
    args = {name: value for name, value in action.args.items() if name not in ("skip", "limit")}
    return fingerprint(action.tool, _PAGING.sub("", action.text).strip(), str(args))


def result_uri(action: Action) -> str:
    return f"{COMPUTED}:{hashlib.sha256(str(action).encode(errors='replace')).hexdigest()[:12]}"


def computed(
    title: str, action: Action, lines: Sequence[str], computation: Computation, digest: str
) -> Excerpt:
    """A result as a passage, so that it is quoted, checked and repaired like any other."""
    ends = list(accumulate(len(line) + 1 for line in lines))
    retrieved = datetime.now(UTC).isoformat(timespec="seconds")
    return Excerpt(
        text="\n".join(lines),
        sentences=[(end - len(line) - 1, end - 1) for line, end in zip(lines, ends, strict=True)],
        heading=computation.operation,
        source=Source(kind=COMPUTED, uri=result_uri(action), title=title, retrieved=retrieved),
        digest=digest,
        computation=computation,
    )


def if_changed(result: Excerpt, given: ActionContext, output: ActionOutput) -> None:
    """Put a result first, unless a refresh finds that the same rows went into it."""
    mark = fingerprint(result.source.uri, result.digest)
    output.seen.append(mark)
    if not (given.wants_new and mark in given.seen) and given.usable(result):
        output.excerpts.insert(0, result)
