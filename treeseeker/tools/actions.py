"""The actions that a step can take. Each has its description for the model, and its code."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field

from langchain_core.runnables import RunnableConfig

from treeseeker.errors import ReadError
from treeseeker.state.blocklist import is_blocked
from treeseeker.state.goals import Where
from treeseeker.state.steps import Excerpt
from treeseeker.state.trees import Action, Lead
from treeseeker.state.usage import Meter
from treeseeker.text.words import fingerprint
from treeseeker.tools import passage_ranking
from treeseeker.tools.document import Document
from treeseeker.tools.passage_ranking import PassageFilter
from treeseeker.tools.toolbox import Toolbox

RESULTS = 6
_DEEPEST = 60


@dataclass(frozen=True)
class ActionContext:
    """What an action may use, and what it must pass over."""

    tools: Toolbox
    config: RunnableConfig
    meter: Meter
    focus: str
    """The words by which passages and links are ranked."""
    unread: PassageFilter
    where: Where = "any"
    file: str | None = None
    barred: Sequence[str] = ()
    seen: Sequence[str] = ()
    depth: int | None = None
    is_second_opinion: bool = False


@dataclass
class ActionOutput:
    excerpts: list[Excerpt] = field(default_factory=list)
    leads: list[Lead] = field(default_factory=list)
    seen: list[str] = field(default_factory=list)
    depth: int = 0
    has_more: bool = False


@dataclass(frozen=True)
class Tool:
    description: str
    run: Callable[[Action, ActionContext], Awaitable[ActionOutput]]
    takes_page: bool = False
    """Whether the model must give the number of a listed page, beside its text."""


async def _search(action: Action, given: ActionContext) -> ActionOutput:
    if given.file:
        return await _open(action, given)
    given.meter.usage.searches += 1
    limit = given.depth or min(RESULTS * (1 + bool(given.barred)) + len(given.seen), _DEEPEST)
    found = await given.tools.within(given.where).search(action.text, limit, given.config)
    given.meter.warnings += found.warnings
    given.meter.failed = found.incomplete
    new = [(rank, d) for rank, d in enumerate(found.documents, 1) if _is_new(given, d)][:RESULTS]
    documents = [document for _, document in new]
    return ActionOutput(
        await asyncio.to_thread(passage_ranking.from_results, documents, given.focus, given.unread),
        leads=passage_ranking.result_leads(documents),
        seen=[_mark(document) for document in documents],
        depth=new[-1][0] if len(new) == RESULTS else limit,
        has_more=len(new) == RESULTS and any(d.kind != "web" for d in documents),
    )


async def _open(action: Action, given: ActionContext) -> ActionOutput:
    uri = given.file or action.uri
    refusal = ReadError(f"cannot read {uri}: it is distrusted, or is the draft itself")
    if is_blocked(uri, "", given.barred):
        raise refusal
    page = await given.tools.open(uri)
    given.meter.usage.pages += 1
    if is_blocked(page.uri, page.digest, given.barred):
        raise refusal
    if given.is_second_opinion and _mark(page) in given.seen:
        return ActionOutput()
    leads = await asyncio.to_thread(passage_ranking.page_leads, page, uri, given.focus)
    return ActionOutput(
        await asyncio.to_thread(passage_ranking.from_page, page, given.focus, given.unread),
        leads=leads[:1] if given.file or given.where == "documents" else leads,
        seen=[_mark(page)],
    )


def _mark(document: Document) -> str:
    """A retriever's chunks share an address, and a changed document is a new one."""
    return fingerprint(document.uri, document.digest)


def _is_new(given: ActionContext, document: Document) -> bool:
    is_allowed = not is_blocked(document.uri, document.digest, given.barred)
    return is_allowed and _mark(document) not in given.seen


ACTIONS = {
    "search": Tool(
        "text is a query, in the words that the wanted page would use, with no operators. If "
        "queries keep failing, change the approach (another clue, fewer words, another language, "
        "the page that would list the thing), not just the wording.",
        _search,
    ),
    "open": Tool(
        "read a listed page, by its number; text says what to look for. Prefer this to a new "
        "search when a result looks right but only part of it was seen, or when a link leads on.",
        _open,
        takes_page=True,
    ),
    "find": Tool(
        "look for other words within a page that is marked as opened.", _open, takes_page=True
    ),
}
