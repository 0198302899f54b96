"""read: a document's outline, a section, a run of passages, or those that have some words."""

import asyncio
import math
import re
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Literal

from treeseeker.errors import ReadError
from treeseeker.state.blocklist import is_blocked
from treeseeker.state.trees import Action, Lead
from treeseeker.text.words import clip, contains
from treeseeker.tools import passage_ranking
from treeseeker.tools.actions.base import (
    ActionContext,
    ActionOutput,
    Arguments,
    Tool,
    given_only,
    mark_of,
)
from treeseeker.tools.document import Document, Passage

_RANGE = re.compile(r"[§\s]*(\d+)(?:\s*[-–]\s*§?(\d*))?\s*")
_LISTED = re.compile(r"D(\d+)")
_WHOLE_CHARACTERS = 12_000
"""A longer document is outlined, unless a part of it is asked for."""
_OPENING_CHARACTERS = 3000
_FOUND_CHARACTERS = 6000
_OUTLINE_ENTRIES = 60


class ReadArguments(Arguments):
    tool: Literal["read"]
    document: str
    part: str | None = None
    find: str | None = None

    def action(self, documents: Sequence[Lead]) -> Action:
        uri, name = "", self.document.strip()
        if listed := _LISTED.fullmatch(name):
            number = int(listed[1])
            uri, name = documents[number - 1].uri if 0 < number <= len(documents) else "", ""
        if not (uri or name):
            raise ValueError(f"{self.document!r} is no listed document that can be read")
        args = given_only(name=clip(name, 200), part=clip(self.part or "", 200))
        return Action(tool=self.tool, text=clip(self.find or "", 300), uri=uri, args=args)


async def _read(action: Action, given: ActionContext) -> ActionOutput:
    uri = given.file or action.uri or await given.tools.named(action.args["name"])
    refusal = ReadError(f"cannot read {uri}: it is distrusted, or is the draft itself")
    if is_blocked(uri, "", given.barred):
        raise refusal
    page = await given.tools.open(uri)
    given.meter.usage.pages += 1
    if not given.admits(page):
        raise refusal
    if warning := page.metadata.get("warning") if page.kind == "web" else None:
        given.meter.warnings.append(str(warning))
    if given.is_second_opinion and mark_of(page) in given.seen:
        return ActionOutput()
    output = await asyncio.to_thread(_parts, page, action, given)
    leads = await asyncio.to_thread(passage_ranking.page_leads, page, uri, given.focus)
    has_links = not (given.file or given.where == "documents") and page.kind == "web"
    output.leads, output.seen = leads if has_links else leads[:1], [mark_of(page)]
    return output


def _parts(page: Document, action: Action, given: ActionContext) -> ActionOutput:
    part, limits, passages = action.args.get("part", ""), given.limits, page.passages
    extent = f"It has §0-{len(passages) - 1}."
    if action.text and not part:
        wanted = given.usable if limits.rereads else given.unread
        ranked = passage_ranking.best_passages(page, given.focus, wanted, limits.excerpts)
        size = min(limits.characters, _FOUND_CHARACTERS)
        shown = passage_ranking.fitting(ranked, limits.model_copy(update={"characters": size}))
        return ActionOutput(shown, extent * bool(shown))
    is_long = sum(len(passage.text) for passage in passages) > _WHOLE_CHARACTERS
    places = _places(passages, part)
    size = _OPENING_CHARACTERS if is_long and not part else limits.characters
    sizes = accumulate(len(passages[place].text) for place in places)
    kept = places[: sum(total <= size for total in sizes) or 1]
    excerpts = (given.usable(passage_ranking.excerpt_of(page, passages[n], n)) for n in kept)
    if not places or (is_long and not part):
        extent += f" Outline: {_outline(passages)}"
    elif len(kept) < len(places):
        extent += f" What was asked for goes on at §{places[len(kept)]}."
    elif not _RANGE.fullmatch(part) and (after := places[-1] + 1) < len(passages):
        # Headings have no levels, so what follows may be a subsection or a closing note.
        extent += f" Next is §{after} {clip(passages[after].heading or '(no heading)', 50)}."
    return ActionOutput(list(filter(None, excerpts)), extent)


def _places(passages: Sequence[Passage], part: str) -> list[int]:
    every = list(range(len(passages)))
    if span := _RANGE.fullmatch(part):
        last = int(span[1]) if span[2] is None else int(span[2] or len(passages))
        return every[int(span[1]) : last + 1]
    if part.lower() == "outline":
        return []
    return _section(passages, part) if part else every


def _section(passages: Sequence[Passage], name: str) -> list[int]:
    """The passages under a heading, and any box, such as a warning, after which it resumes."""
    places: list[int] = []
    for place, passage in enumerate(passages):
        if passage.heading and contains(passage.heading, name):
            is_same = places and passages[places[-1]].heading == passage.heading
            resumes = is_same and passage.heading not in passage.text.splitlines()
            places += range(places[-1] + 1 if resumes else place, place + 1)
    return places


def _outline(passages: Sequence[Passage]) -> str:
    """Where each section starts. Without headings, the first words of some passages."""
    starts = {0: passages[0].heading or "(opening)"} if passages else {}
    for place, (before, passage) in enumerate(pairwise(passages), start=1):
        if passage.heading != before.heading:
            starts[place] = passage.heading or "(no heading)"
    if len(starts) < 2:
        starts = {place: passage.text for place, passage in enumerate(passages)}
    every = math.ceil(len(starts) / _OUTLINE_ENTRIES) or 1
    entries = [f"§{place} {clip(text, 50)}" for place, text in starts.items()][::every]
    return "; ".join(entries) + f" (one entry in {every} is given)" * (every > 1)


READ = Tool(
    ReadArguments,
    'document is a listed one, such as "D2", or a file\'s name or title. part is a range of its '
    'passages ("4-9": what follows §3), a heading, or "outline". Or find gives its best passages '
    "for some words. With neither: all of it, or its opening and outline if it is long.",
    _read,
)
