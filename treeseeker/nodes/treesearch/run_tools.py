"""Carry out the step's action, and keep the passages that are still unread."""

import asyncio
from functools import partial

from treeseeker.errors import ReadError, SearchError
from treeseeker.nodes.deps import Deps
from treeseeker.nodes.treemem import leaf_trace
from treeseeker.nodes.treesearch.step import Step, StepView
from treeseeker.state.steps import Excerpt
from treeseeker.state.usage import Meter
from treeseeker.text.words import coverage, terms
from treeseeker.tools.actions import ACTIONS, ActionContext


async def run_tools(step: Step, deps: Deps) -> Step:
    seen = step.observation
    assert seen.decision.action
    action = seen.decision.action
    with step.metered() as meter:
        try:
            async with asyncio.timeout(meter.seconds_left):
                output = await ACTIONS[action.tool].run(action, _context(step, deps, meter))
            step.excerpts, seen.leads, seen.seen = output.excerpts, output.leads, output.seen
            seen.depth, seen.has_more = output.depth, output.has_more
        except TimeoutError:
            seen.error, meter.ran_out = "the time ran out", "max_seconds"
        except SearchError as error:
            seen.error, seen.search_is_down = str(error), error.lasting
            meter.fail(f"A search failed: {error}")
        except ReadError as error:
            seen.error = str(error)
            meter.warnings.append(str(error))
    seen.trace = leaf_trace.record(step.excerpts, step.focus)
    return step


def _context(step: Step, deps: Deps, meter: Meter) -> ActionContext:
    scope = {"where", "file", "barred", "seen", "depth", "is_second_opinion"}
    unread, given = partial(_unread, step.view), step.view.model_dump(include=scope)
    return ActionContext(deps.tools, deps.config, meter, step.focus, unread, **given)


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
