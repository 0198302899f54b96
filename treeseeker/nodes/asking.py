"""Asking the model, and keeping what it made up out of the reply."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from langchain_core.messages import BaseMessage

from treeseeker.models.request import Model, ReplyT, Request
from treeseeker.state.run import Collection, Run
from treeseeker.state.usage import Meter
from treeseeker.text.urls import strip_urls
from treeseeker.tools.actions.registry import offered

_CITATION_MARK = re.compile(r"\s*[\[(]E\d+(?:,\s*E\d+)*[\])]")


@dataclass(frozen=True)
class Topic:
    """What every prompt is told."""

    question: str
    today: str


def topic_of(run: Run) -> Topic:
    return Topic(run.topic, run.today)


async def ask(model: Model, request: Request[ReplyT], meter: Meter) -> ReplyT | None:
    reply = await model.ask(request, meter)
    if reply is None:
        return None
    return request.schema.model_validate(_uninvented(reply.model_dump(), request.messages))


def _uninvented(value: Any, prompt: Sequence[BaseMessage]) -> Any:
    """A reply less every address and citation mark that the model made up."""
    if isinstance(value, dict):
        return {key: _uninvented(item, prompt) for key, item in value.items()}
    if isinstance(value, list):
        return [_uninvented(item, prompt) for item in value]
    if not isinstance(value, str):
        return value
    known = prompt[-1].text
    text = _CITATION_MARK.sub(lambda mark: mark[0] if mark[0].strip() in known else "", value)
    return strip_urls(text, known=known)


def tools_for(collection: Collection) -> dict[str, object]:
    """What a prompt that asks for actions says about the tools."""
    return {"tools": offered(collection), "tables": collection.tables}


def first_time_only(check: Callable[[ReplyT], str | None]) -> Callable[[ReplyT], str | None]:
    """For a fault that is worth one retry, but not the loss of the whole reply."""
    checks = iter([check])
    return lambda reply: next(checks, lambda reply: None)(reply)
