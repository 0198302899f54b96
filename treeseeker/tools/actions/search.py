"""search: ranked passages, from the web or the documents."""

import asyncio
from collections.abc import Sequence
from typing import Literal

from treeseeker.state.steps import Excerpt
from treeseeker.state.trees import Action, Lead
from treeseeker.text.urls import strip_urls
from treeseeker.text.words import clip
from treeseeker.tools import passage_ranking
from treeseeker.tools.actions.base import ActionContext, ActionOutput, Arguments, Tool, mark_of
from treeseeker.tools.actions.read import READ
from treeseeker.tools.document import Document

RESULTS = 6
_DEEPEST = 60


class SearchArguments(Arguments):
    tool: Literal["search"]
    query: str

    def action(self, documents: Sequence[Lead]) -> Action:
        """Pages are reached by number only, so an address in the words is dropped."""
        return Action(tool=self.tool, text=clip(strip_urls(self.query), 300))


async def _search(action: Action, given: ActionContext) -> ActionOutput:
    if given.file:
        return await READ.run(action, given)
    given.meter.usage.searches += 1
    passed_over = len(given.seen) * given.wants_new
    limit = given.depth or min(RESULTS * (1 + bool(given.barred)) + passed_over, _DEEPEST)
    found = await given.tools.within(given.where).search(action.text, limit, given.config)
    given.meter.warnings += found.warnings
    given.meter.failed |= found.incomplete
    ranks = enumerate(found.documents, start=1)
    new = [(rank, d) for rank, d in ranks if given.admits(d) and given.is_new(d)][:RESULTS]
    documents = [document for _, document in new]
    ranked = await asyncio.to_thread(_ranked, documents, given)
    shown = passage_ranking.fitting(ranked, given.limits)
    texts = {excerpt.text for excerpt in shown}
    left_out = {excerpt.source.uri for excerpt in ranked if excerpt.text not in texts}
    return ActionOutput(
        shown,
        leads=passage_ranking.result_leads(documents, left_out),
        seen=[mark_of(document) for document in documents],
        depth=new[-1][0] if len(new) == RESULTS else limit,
        has_more=len(new) == RESULTS and any(d.kind != "web" for d in documents),
    )


def _ranked(documents: Sequence[Document], given: ActionContext) -> list[Excerpt]:
    limits = given.limits
    return passage_ranking.by_turns(
        [
            passage_ranking.best_passages(
                document,
                given.focus,
                given.usable if place < limits.rereads else given.unread,
                limits.per_result,
            )
            for place, document in enumerate(documents)
        ]
    )


SEARCH = Tool(
    SearchArguments,
    "the best few passages for a query, in the words that the source would use.",
    _search,
)
