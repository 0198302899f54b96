"""The first half of a refresh: read the quoted sources again, and see which quotes are gone."""

import asyncio
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from treeseeker.errors import GoneError, ReadError, SearchError
from treeseeker.jobs import refresh
from treeseeker.nodes.answer.challenge import challenge_of
from treeseeker.nodes.deps import Deps, metered
from treeseeker.nodes.retree.extract import read_alone
from treeseeker.nodes.treemem.findings import add_finding
from treeseeker.nodes.treesearch.step import StepView, step_view
from treeseeker.state.facts import COMPUTED, USER, BoundEvidence, Correction, Fact, Quote
from treeseeker.state.jobs import Change
from treeseeker.state.repair import retract
from treeseeker.state.run import Run
from treeseeker.state.steps import Finding
from treeseeker.text.sentences import split_sentences
from treeseeker.text.values import same_value, states
from treeseeker.text.words import contains
from treeseeker.tools import passage_ranking
from treeseeker.tools.document import Document
from treeseeker.tools.reading import READER_VERSION

_AT_ONCE = 8
_RETRIEVED = 20

Reread = list[Document] | ReadError | SearchError


def testing_view(run: Run, fact: Fact) -> StepView:
    """A view in which a reader looks only for what confirms or contradicts one fact."""
    view = step_view(run, challenge_of(run, fact))
    return view.model_copy(update={"read": [], "trace": []})


async def reread(run: Run, deps: Deps) -> list[Correction]:
    relied = {fact.id for fact in refresh.relied_on(run)}
    quoted = [
        e
        for e in run.evidence.values()
        if e.status == "active" and e.quote.source.kind not in (USER, COMPUTED)
    ]
    sources = await _sources(run, quoted, deps)
    corrections = []
    for evidence in quoted:
        now = sources[_key(run, evidence)]
        if await asyncio.to_thread(_is_only_read_better, evidence.quote):
            continue
        if evidence.fact not in relied:
            # The result does not change with it, but a later question could build on it.
            if _is_outdated(run, evidence, now):
                corrections += retract(run, [evidence], "Its source no longer says so.")
        elif isinstance(now, GoneError):
            corrections += _lose(run, evidence, None, "Its source is gone.", deps)
        elif isinstance(now, Exception):
            _unchecked(run, evidence, str(now))
        elif not any(_holds(document, evidence) for document in now):
            corrections += await _read_anew(run, evidence, now, deps)
    return corrections


def _key(run: Run, evidence: BoundEvidence) -> tuple[str, str | None]:
    """A retriever's documents cannot be opened, so their query is made again."""
    source = evidence.quote.source
    [node] = [goal.tree[evidence.node] for goal in run.goals.values() if evidence.node in goal.tree]
    queries = " ".join(action.text for action in node.actions if action.tool == "search")
    return source.uri, queries if source.kind == "retriever" else None


async def _sources(
    run: Run, cited: Sequence[BoundEvidence], deps: Deps
) -> dict[tuple[str, str | None], Reread]:
    kinds = {_key(run, evidence): evidence.quote.source.kind for evidence in cited}
    turns = asyncio.Semaphore(_AT_ONCE)

    async def read(uri: str, query: str | None) -> Reread:
        try:
            async with asyncio.timeout(meter.seconds_left), turns:
                if query is None:
                    meter.usage.pages += 1
                    return [await deps.tools.reopen(uri, is_own=kinds[uri, query] == "file")]
                meter.usage.searches += 1
                found = await deps.tools.within("documents").search(query, _RETRIEVED, deps.config)
        except TimeoutError:
            return ReadError("the time ran out")
        except (ReadError, SearchError) as error:
            return error
        same = [document for document in found.documents if document.uri == uri]
        return same or ReadError("the retriever did not return it")

    with metered(run, "search") as meter:
        return dict(zip(kinds, await asyncio.gather(*(read(*key) for key in kinds)), strict=True))


def _is_only_read_better(quote: Quote) -> bool:
    """The file is as it was when an older reader quoted it, so a difference is in our reading."""
    source = quote.source
    if source.kind != "file" or quote.reader_version == READER_VERSION:
        return False
    try:
        changed = Path(url2pathname(urlsplit(source.uri).path)).stat().st_mtime
        return changed < datetime.fromisoformat(source.retrieved).timestamp() + 1
    except (OSError, ValueError):
        return False


def _holds(document: Document, evidence: BoundEvidence) -> bool:
    quote = evidence.quote
    if quote.source.kind == "web":  # An engine's text of a page is not spaced like ours.
        return contains("\n".join(passage.text for passage in document.passages), quote.text)
    holders = (passage.text for passage in document.passages if quote.text in passage.text)
    return document.digest == quote.digest or any(_has_whole(text, quote.text) for text in holders)


def _has_whole(text: str, quote: str) -> bool:
    """As whole sentences: a line that has grown says something else."""
    spans = split_sentences(text)
    ends = {end for _, end in spans}
    return any(text.startswith(quote, start) and start + len(quote) in ends for start, _ in spans)


def _is_outdated(run: Run, evidence: BoundEvidence, now: Reread) -> bool:
    if isinstance(now, Exception):
        return isinstance(now, GoneError)
    if evidence.quote.source.kind == "web":
        value = run.facts[evidence.fact].value
        return not any(states(passage.text, value) for page in now for passage in page.passages)
    return not any(_holds(document, evidence) for document in now)


async def _read_anew(
    run: Run, evidence: BoundEvidence, documents: list[Document], deps: Deps
) -> list[Correction]:
    fact = run.facts[evidence.fact]
    focus = f"{fact.entity} {fact.attribute} {evidence.quote.text}"
    excerpts = [
        excerpt
        for document in documents[:2]
        for excerpt in await asyncio.to_thread(
            passage_ranking.from_page, document, focus, lambda e: e
        )
    ]
    with metered(run, "search") as meter:
        reading = (
            await read_alone(deps, testing_view(run, fact), excerpts, meter) if excerpts else None
        )
    found = [f for f in (reading.findings if reading else []) if f.same_subject(fact)]
    finding = min(found, key=lambda f: not same_value(f.value, fact.value), default=None)
    if finding:
        return _lose(run, evidence, finding, "Its source has changed.", deps)
    is_web = evidence.quote.source.kind == "web"
    if meter.failed or meter.ran_out:
        _unchecked(run, evidence, "its quote is gone, and the new text could not be read")
    elif is_web and any(states(excerpt.text, fact.value) for excerpt in excerpts):
        # An engine's snippet need never have stood in the page word for word.
        _unchecked(run, evidence, "the page has the value, but not the quote")
    else:
        return _lose(run, evidence, None, "Its source no longer says so.", deps)
    return []


def _lose(
    run: Run, evidence: BoundEvidence, finding: Finding | None, reason: str, deps: Deps
) -> list[Correction]:
    """File what the source now says, if anything, in the place of its quote."""
    old, known = run.facts[evidence.fact], len(run.evidence)
    goal, node = next((g, n) for g, n in run.nodes() if evidence.id in n.evidence)
    rules = deps.job(run).rules
    new = add_finding(run, goal, node, finding, rules) if finding else None
    ids, uri = [*list(run.evidence)[known:], evidence.id], evidence.quote.source.uri
    if new is None:
        run.note(Change(kind="removed", text=f"{old.statement} ({reason})", uri=uri, evidence=ids))
    elif new != old.id:
        text = f"{old.statement} → {run.facts[new].statement}"
        run.note(Change(kind="changed", text=text, uri=uri, evidence=ids))
    corrections = retract(run, [evidence], reason)
    return [correction.model_copy(update={"new": new}) for correction in corrections]


def _unchecked(run: Run, evidence: BoundEvidence, cause: str) -> None:
    text, uri = f"{run.facts[evidence.fact].statement} ({cause})", evidence.quote.source.uri
    run.note(Change(kind="unchecked", text=text, uri=uri, evidence=[evidence.id]))
