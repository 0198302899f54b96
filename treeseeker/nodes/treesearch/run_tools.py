"""Carry out a step's actions, side by side, and gather what they have to show the reader."""

import asyncio
import re
from collections.abc import Callable
from functools import partial
from itertools import pairwise

from treeseeker.errors import ReadError, SearchError
from treeseeker.nodes.deps import Deps
from treeseeker.nodes.treemem import leaf_trace
from treeseeker.nodes.treesearch.step import Step, StepView, Task
from treeseeker.state.facts import Assertion
from treeseeker.state.steps import Excerpt
from treeseeker.state.usage import Meter
from treeseeker.text.words import clip, coverage, same_words, terms, unique
from treeseeker.tools.actions.base import ActionContext, ActionOutput, result_uri
from treeseeker.tools.actions.registry import ACTIONS
from treeseeker.tools.collection import QueryError


async def run_tools(step: Step, deps: Deps) -> Step:
    await asyncio.gather(*(_run_task(step, task, deps) for task in step.tasks))
    return step


async def _run_task(step: Step, task: Task, deps: Deps) -> None:
    seen, actions = task.observation, task.observation.decision.actions
    seen.errors = [""] * len(actions)
    with step.metered([task]) as meter:
        outputs = await asyncio.gather(*(_run(task, n, deps, meter) for n in range(len(actions))))
    if all(seen.errors):
        seen.error = seen.errors[0]
    for place, (action, output) in enumerate(zip(actions, outputs, strict=True)):
        task.excerpts += [
            excerpt.model_copy(update={"action": place}) for excerpt in output.excerpts
        ]
        said = output.notice or seen.errors[place] or "no results" * (not output.excerpts)
        task.notices.append(clip(str(action), 200) + f" -> {said}" * bool(said))
        task.needs_reader |= bool(output.excerpts or output.notice)
        seen.leads += output.leads
        seen.seen += output.seen
        seen.remarks += filter(None, [output.remark])
        seen.depth, seen.has_more = max(seen.depth, output.depth), seen.has_more or output.has_more
        seen.reach.add(output.reach)
        seen.selected |= output.selected
    if seen.reach.scanned:  # A search always has more results, which must not prolong a sweep.
        seen.has_more = any(output.has_more and output.reach.scanned for output in outputs)
    seen.reach.shown = unique(e.source.uri for e in task.excerpts if e.source.kind == "file")
    seen.computed = {
        e.source.uri: e.quote(0, len(e.sentences) - 1) for e in task.excerpts if e.computation
    }
    seen.trace = leaf_trace.record(task.excerpts, task.shares[0][0])


async def _run(task: Task, place: int, deps: Deps, meter: Meter) -> ActionOutput:
    seen, view = task.observation, task.view
    action, (focus, limits) = seen.decision.actions[place], task.shares[place]
    scope = {"where", "file", "barred", "wants_new", "depth", "is_second_opinion"}
    given = ActionContext(
        deps.tools,
        deps.config,
        meter,
        focus,
        limits,
        usable=partial(_usable, view),
        unread=partial(_unread, view, deps.use(bears_on)),
        seen=set(view.seen),
        facts=view.fact_rows,
        **view.model_dump(include=scope),
    )
    try:
        async with asyncio.timeout(meter.seconds_left):
            return await ACTIONS[action.tool].run(action, given)
    except TimeoutError:
        seen.errors[place], meter.ran_out = "the time ran out", "max_seconds"
    except QueryError as error:  # The model's own mistake, which it can mend.
        seen.refused[result_uri(action)] = str(error)
        return ActionOutput(notice=f"refused: {error}")
    except SearchError as error:
        seen.errors[place], seen.search_is_down = str(error), seen.search_is_down or error.lasting
        meter.fail(f"A search failed: {error}")
    except ReadError as error:
        seen.errors[place] = str(error)
        meter.warnings.append(str(error))
    return ActionOutput()


def _usable(view: StepView, excerpt: Excerpt) -> Excerpt | None:
    """All but the sentences that proved wrong."""
    wrong = [quote for uri, quote in view.refuted if uri == excerpt.source.uri]
    excerpt.sentences = [
        (start, end)
        for start, end in excerpt.sentences
        if not any(excerpt.text[start:end] in quote for quote in wrong)
    ]
    return excerpt if excerpt.sentences else None


def _unread(
    view: StepView, can_test: Callable[[Excerpt, Assertion], bool], excerpt: Excerpt
) -> Excerpt | None:
    if excerpt.mark(view.goal) in view.read:
        return None
    if view.challenged:
        own = (quote for uri, quote in view.quoted + view.refuted if uri == excerpt.source.uri)
        if any(quote in excerpt.text for quote in own) or not can_test(excerpt, view.challenged):
            return None
    return _usable(view, excerpt)


def bears_on(excerpt: Excerpt, fact: Assertion) -> bool:
    """Whether a passage could test a fact: the subject's own, or one on subject and attribute."""
    name = fact.entity.partition(" (")[0]
    title = excerpt.source.title.partition(" (")[0]
    if same_words(title, name):
        return True
    wanted = terms(fact.attribute) - terms(name)
    return any(
        may_name(f"{title} {excerpt.heading or ''} {sentence}", name)
        and (wanted & terms(sentence) or not wanted)
        for sentence in map(" ".join, pairwise(["", *excerpt.shown]))
    )


def may_name(text: str, name: str) -> bool:
    """In full, or by its last word where no other name goes before that."""
    last = re.escape(name.rpartition(" ")[2])
    alone = re.findall(rf"(\w*) ?\b{last}\b", text)
    return coverage(name, text) == 1 or any(not before[:1].isupper() for before in alone)
