"""scan: every line of the user's documents that matches a pattern, with the true count."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby, islice
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from treeseeker.state.facts import Computation, InputRow
from treeseeker.state.steps import Excerpt
from treeseeker.state.trees import Action, Lead, Reach
from treeseeker.text.sentences import MAX_SENTENCE_CHARS
from treeseeker.text.words import clip, fingerprint, unique
from treeseeker.tools.actions.base import (
    ActionContext,
    ActionOutput,
    Arguments,
    Tool,
    computed,
    given_only,
    if_changed,
    mark_of,
    request_key,
)
from treeseeker.tools.collection import Hit, QueryError, ScanRequest, ScanResult
from treeseeker.tools.passage_ranking import excerpt_of

_USUAL_LIMIT = 60
_MOST_HITS = 1000
_ROWS_KEPT = 200
_LINES_A_DOCUMENT = 5
_LABEL_CHARACTERS = 40
"""What a hit's title and place add to a prompt."""


class Conditions(BaseModel):
    """Which documents are meant."""

    model_config = ConfigDict(extra="forbid")

    having: list[str] = []
    without: list[str] = []
    names: str | None = None

    def given(self) -> dict[str, Any]:
        return given_only(having=self.having, without=self.without, names=self.names)


class ScanArguments(Conditions, Arguments):
    tool: Literal["scan"]
    pattern: str
    show: list[str] = []
    skip: int = 0
    limit: int | None = None

    def action(self, documents: Sequence[Lead]) -> Action:
        args = self.given() | given_only(show=self.show, skip=max(self.skip, 0))
        if self.limit is not None:
            args["limit"] = max(self.limit, 0)
        return Action(tool=self.tool, text=self.pattern, args=args)


def request_for(pattern: str, args: Mapping[str, Any], given: ActionContext) -> ScanRequest:
    if given.where == "web":
        raise QueryError("this goal is about the web, so it cannot use the user's documents")
    return ScanRequest(
        pattern,
        **{name: args[name] for name in ("having", "without", "show", "names") if name in args},
        uris=[given.file] if given.file else None,
        offset=args.get("skip", 0),
        limit=min(args.get("limit", _USUAL_LIMIT), _MOST_HITS),
        admits=given.admits if given.barred else None,
    )


async def _scan(action: Action, given: ActionContext) -> ActionOutput:
    request = request_for(action.text, action.args, given)
    given.meter.usage.searches += 1
    found = await given.tools.scan(request)
    hits = _fitting(found.hits, given.limits.characters, request)
    left = found.left + _count(found.hits, request) - _count(hits, request)
    further, unshown = await _further_lines(request, hits, given)
    excerpts = _excerpts([hit for hit in hits + further if given.is_new(hit.document)], request)
    matching = sum(len(excerpt.sentences) for excerpt in excerpts)
    output = ActionOutput(
        list(filter(None, map(given.usable, excerpts))),
        notice=f"{unshown} more lines of these documents match: scan one by name. " * (unshown > 0),
        seen=unique(mark_of(hit.document) for hit in hits),
        reach=Reach(scanned=found.scanned, unreadable=len(found.unreadable)),
    )
    if hits:
        output.reach.left = {request_key(action): left}
    if request.having or request.without:
        output.note_selection(action, found)
    if sum(len(excerpt.sentences) for excerpt in output.excerpts) < matching:
        output.notice += "Matches that have proved wrong are not shown. "
    if left and hits:
        unit = "documents" if request.is_by_document else "lines"
        skip = request.offset + _count(hits, request)
        output.notice += f"{left} more {unit} are not shown: narrow it, or go on with skip={skip}."
    if not request.offset:
        every = await given.tools.scan(replace(request, limit=_ROWS_KEPT)) if left else found
        if_changed(_tally(action, request, every), given, output)
    return output


async def _further_lines(
    request: ScanRequest, hits: Sequence[Hit], given: ActionContext
) -> tuple[list[Hit], int]:
    """A scan for documents gives each pattern's first line. A few more follow, and a count."""
    if not (request.is_by_document and hits):
        return [], 0
    pattern = "|".join(f"(?:{own})" for own in [request.pattern, *request.show])
    uris = unique(hit.document.uri for hit in hits)
    found = await given.tools.scan(ScanRequest(pattern, uris=uris, limit=_MOST_HITS))
    per_document = groupby(found.hits, lambda hit: hit.document.uri)
    first = [hit for _, own in per_document for hit in islice(own, _LINES_A_DOCUMENT)]
    kept = _fitting(first, given.limits.characters // 2, ScanRequest(pattern))
    return kept, found.matches - len(kept)


def _count(hits: Sequence[Hit], request: ScanRequest) -> int:
    return len({id(hit.document) for hit in hits}) if request.is_by_document else len(hits)


def _fitting(hits: Sequence[Hit], characters: int, request: ScanRequest) -> list[Hit]:
    """A document's lines stay together where the pages are counted in documents."""
    kept: list[Hit] = []
    for hit in hits:
        is_same = request.is_by_document and kept and kept[-1].document is hit.document
        if characters <= 0 and not is_same:
            break
        kept.append(hit)
        characters -= min(len(line_of(hit)), MAX_SENTENCE_CHARS) + _LABEL_CHARACTERS
    return kept


def line_of(hit: Hit) -> str:
    text = hit.passage.text
    end = text.find("\n", hit.end)
    return text[text.rfind("\n", 0, hit.start) + 1 : end if end >= 0 else None]


def _excerpts(hits: Sequence[Hit], request: ScanRequest) -> list[Excerpt]:
    """One for each passage. Of a line that is a paragraph, each sentence that matches."""
    from treeseeker.tools.collection.scan.patterns import Pattern

    patterns = [Pattern(source) for source in [request.pattern, *request.show]]
    by_passage: dict[tuple[str, str, int], list[Hit]] = {}
    for hit in hits:
        by_passage.setdefault((hit.document.uri, hit.document.digest, hit.position), []).append(hit)

    def matches(hit: Hit, start: int, end: int) -> bool:
        text = hit.passage.text
        if start >= hit.end and "\n" not in text[hit.end : start]:  # A hit is a line's first match.
            return any(pattern.occurs_in(text[start:end]) for pattern in patterns)
        return start < max(hit.end, hit.start + 1) and hit.start < end

    found = []
    for own in by_passage.values():
        excerpt = excerpt_of(own[0].document, own[0].passage, own[0].position)
        excerpt.sentences = [s for s in excerpt.sentences if any(matches(hit, *s) for hit in own)]
        found.append(excerpt)
    return found


def _tally(action: Action, request: ScanRequest, found: ScanResult) -> Excerpt:
    patterns = " and ".join(f"/{pattern}/" for pattern in [request.pattern, *request.having])
    operation = f"{found.scanned} documents"
    operation += f" named /{request.names}/" * bool(request.names) + f" scanned for {patterns}"
    operation += "".join(f", and not /{pattern}/" for pattern in request.without)
    operation += f"; {len(found.unreadable)} more could not be read" * bool(found.unreadable)
    lines: dict[int, list[Hit]] = {}
    for place, hit in enumerate(found.hits):
        lines.setdefault(id(hit.document) if request.is_by_document else place, []).append(hit)
    rows = [
        InputRow(
            uri=own[0].document.uri,
            page=own[0].passage.page,
            text=" … ".join(clip(line_of(hit), 200) for hit in own),
        )
        for own in list(lines.values())[:_ROWS_KEPT]
    ]
    uris = [document.uri for document in found.documents]
    count = len(uris) if request.is_by_document else found.matches
    computation = Computation(operation=operation, documents=uris, rows=rows, row_count=count)
    line = f"Documents that match: {len(uris)} | Lines that match: {found.matches}"
    return computed("Scan", action, [line], computation, fingerprint(line, *uris))


SCAN = Tool(
    ScanArguments,
    "like grep: every line that matches a regular expression (any case, no lookaround), with "
    "the true count. Use a|b for many names at once. To select documents, add patterns that one "
    "must also match (having) or must not (without), and more lines to show of each. names is a "
    f"pattern for file names and titles. limit is {_USUAL_LIMIT} unless given; 0 only counts.",
    _scan,
    needs_documents=True,
)
