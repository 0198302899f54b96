"""Search, open a page or find within one, and keep the passages that are still unread."""

import asyncio
from functools import partial

from treeseeker.errors import ReadError, SearchError
from treeseeker.nodes.deps import Deps
from treeseeker.nodes.step import Step
from treeseeker.state.blocklist import is_blocked
from treeseeker.state.steps import Excerpt
from treeseeker.state.trees import Action
from treeseeker.state.usage import Meter
from treeseeker.state.views import StepView
from treeseeker.text.words import clip, coverage, fingerprint, most_relevant, terms
from treeseeker.tools import passage_ranking
from treeseeker.tools.document import Document

RESULTS = 6
_DEEPEST = 60
_TRACED = 3


async def run_tools(step: Step, deps: Deps) -> Step:
    seen = step.observation
    assert seen.decision.action
    action = seen.decision.action
    with step.metered() as meter:
        try:
            async with asyncio.timeout(meter.seconds_left):
                is_search = action.tool == "search" and not step.view.file
                await (_search if is_search else _open)(step, action, deps, meter)
        except TimeoutError:
            seen.error, meter.ran_out = "the time ran out", "max_seconds"
        except SearchError as error:
            seen.error, seen.search_is_down = str(error), error.lasting
            meter.fail(f"A search failed: {error}")
        except ReadError as error:
            seen.error = str(error)
            meter.warnings.append(str(error))
    seen.trace = [_glimpse(excerpt, step.focus) for excerpt in step.excerpts[:_TRACED]]
    return step


async def _search(step: Step, action: Action, deps: Deps, meter: Meter) -> None:
    meter.usage.searches += 1
    view, seen = step.view, step.observation
    limit = view.depth or min(RESULTS * (1 + bool(view.barred)) + len(view.seen), _DEEPEST)
    found = await deps.tools.within(view.where).search(action.text, limit, deps.config)
    meter.warnings += found.warnings
    meter.failed = found.incomplete
    new = [(rank, d) for rank, d in enumerate(found.documents, 1) if _is_new(view, d)][:RESULTS]
    documents = [document for _, document in new]
    seen.seen = [_mark(document) for document in documents]
    seen.depth = new[-1][0] if len(new) == RESULTS else limit
    seen.has_more = len(new) == RESULTS and any(d.kind != "web" for d in documents)
    seen.leads = passage_ranking.result_leads(documents)
    step.excerpts = await asyncio.to_thread(
        passage_ranking.from_results, documents, step.focus, partial(_unread, view)
    )


def _mark(document: Document) -> str:
    """A retriever's chunks share an address, and a changed document is a new one."""
    return fingerprint(document.uri, document.digest)


def _is_new(view: StepView, document: Document) -> bool:
    is_allowed = not is_blocked(document.uri, document.digest, view.barred)
    return is_allowed and _mark(document) not in view.seen


async def _open(step: Step, action: Action, deps: Deps, meter: Meter) -> None:
    view, uri = step.view, step.view.file or action.uri
    refusal = ReadError(f"cannot read {uri}: it is distrusted, or is the draft itself")
    if is_blocked(uri, "", view.barred):
        raise refusal
    page = await deps.tools.open(uri)
    meter.usage.pages += 1
    if is_blocked(page.uri, page.digest, view.barred):
        raise refusal
    if view.is_second_opinion and _mark(page) in view.seen:
        return
    step.observation.seen = [_mark(page)]
    leads = await asyncio.to_thread(passage_ranking.page_leads, page, uri, step.focus)
    step.observation.leads = leads[:1] if view.file or view.where == "documents" else leads
    step.excerpts = await asyncio.to_thread(
        passage_ranking.from_page, page, step.focus, partial(_unread, step.view)
    )


def _unread(view: StepView, excerpt: Excerpt) -> Excerpt | None:
    """All but the sentences that proved wrong, unless it was read or cannot test a challenge."""
    if excerpt.mark(view.goal) in view.read:
        return None
    about = f"{excerpt.source.title} {excerpt.heading or ''} {excerpt.text}"
    if view.challenged and not _may_name(about, view.challenged.entity):
        return None
    wrong = [quote for uri, quote in view.refuted if uri == excerpt.source.uri]
    excerpt.sentences = [
        (start, end)
        for start, end in excerpt.sentences
        if not any(excerpt.text[start:end] in quote for quote in wrong)
    ]
    return excerpt if excerpt.sentences else None


def _may_name(text: str, entity: str) -> bool:
    """By most of its words or by the last. A first name alone would bring in every stranger."""
    name = entity.partition(" (")[0]
    return coverage(name, text) > 0.5 or bool(terms(name.rpartition(" ")[2]) & terms(text))


def _glimpse(excerpt: Excerpt, focus: str) -> str:
    [sentence] = most_relevant(focus, excerpt.shown, str, 1)
    return f"{clip(excerpt.source.title, 80)}: {clip(sentence, 220)}"
