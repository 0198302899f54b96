"""each: one question put to every document of a set, as many to a call as fit.

The step is made again until none is left, so a stopped run resumes where it was.
"""

import asyncio
import math
from collections.abc import Sequence
from itertools import accumulate
from typing import Literal

from treeseeker.state.budget import CHARACTERS_A_TOKEN
from treeseeker.state.steps import Excerpt
from treeseeker.state.trees import Action, Lead, Reach
from treeseeker.text.words import clip, fingerprint
from treeseeker.tools.actions.base import (
    ActionContext,
    ActionOutput,
    Arguments,
    Tool,
    given_only,
    request_key,
)
from treeseeker.tools.actions.scan import Conditions, request_for
from treeseeker.tools.document import Document
from treeseeker.tools.passage_ranking import Limits, best_passages, excerpt_of, fitting

_PER_DOCUMENT = 2600
_OPENING = 1300


class EachArguments(Conditions, Arguments):
    tool: Literal["each"]
    question: str
    find: str

    def action(self, documents: Sequence[Lead]) -> Action:
        args = self.given() | given_only(find=clip(self.find, 300))
        return Action(tool=self.tool, text=clip(self.question, 600), args=args)


def conditions_of(action: Action) -> str:
    """In words, and empty where the action is no sweep of chosen documents."""
    said = [f"has /{pattern}/" for pattern in action.args.get("having", [])]
    said += [f"lacks /{pattern}/" for pattern in action.args.get("without", [])]
    said += [f"is named /{action.args['names']}/"] if "names" in action.args else []
    return " and ".join(said) if action.tool == "each" else ""


async def _each(action: Action, given: ActionContext) -> ActionOutput:
    request = request_for(r"\S", {**action.args, "limit": 0}, given)
    found = await given.tools.scan(request)
    marks = {d.uri: fingerprint(action.text, d.uri, d.digest) for d in found.documents}
    due = [uri for uri, mark in marks.items() if mark not in given.seen]
    at_once = max(1, given.limits.characters // _PER_DOCUMENT)
    key = request_key(action)
    reach = Reach(scanned=found.scanned, unreadable=len(found.unreadable), left={key: len(due)})
    costed = fingerprint(str(action))
    if costed not in given.seen and due:
        calls, tokens = (
            math.ceil(len(due) / at_once),
            len(due) * _PER_DOCUMENT // CHARACTERS_A_TOKEN,
        )
        cost = f"about {calls} model calls and {tokens:,} tokens of text"
        remark = f"will put its question to {len(due)} documents: {cost}"
        return ActionOutput(remark=remark, seen=[costed], has_more=True, reach=reach)
    output = ActionOutput(has_more=len(due) > at_once, reach=reach)
    reach.left[key] = len(due[at_once:])
    for uri in due[:at_once]:
        parts = await asyncio.to_thread(_parts, await given.tools.open(uri), action, given)
        output.excerpts += [part.model_copy(update={"awaits": marks[uri]}) for part in parts]
        output.seen.append(marks[uri])
    output.note_selection(action, found)
    given.meter.usage.pages += len(output.seen)
    if output.excerpts or not given.wants_new:
        output.notice = f"{len(marks)} documents are in the set. "
        output.notice += f"The last {reach.left[key]} come next." if output.has_more else "No more."
    return output


def _parts(document: Document, action: Action, given: ActionContext) -> list[Excerpt]:
    """Its opening, which says what it is, then the passages that bear on the question."""
    sizes = accumulate(len(passage.text) for passage in document.passages)
    first = document.passages[: sum(size < _OPENING for size in sizes) + 1]
    opening = [given.usable(excerpt_of(document, passage, n)) for n, passage in enumerate(first)]
    best = best_passages(document, action.args.get("find", action.text), given.usable, 6)
    return fitting([*filter(None, opening), *best], Limits(characters=_PER_DOCUMENT))


EACH = Tool(
    EachArguments,
    "where each document of a set (having, without, names, as for scan) must be read to be judged: "
    "puts a question to them all, from the opening and the best passages for the words in find.",
    _each,
    needs_documents=True,
)
