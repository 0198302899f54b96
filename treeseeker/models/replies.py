"""Reading a model's message: the reply in it, or what is wrong with it."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress

from langchain_core.messages import AIMessage
from pydantic import ValidationError

from treeseeker.models.prices import most_tokens
from treeseeker.models.request import ReplyT, Request, ScoredReply

THINKING = re.compile(r"\A.*</think(?:ing)?>|\A\s*<think(?:ing)?>.*", re.DOTALL)
"""Some chat templates open the tag themselves, and a truncated reply never closes it."""


class UnusableReplyError(Exception):
    def __init__(self, kind: str, detail: str = "") -> None:
        super().__init__(kind)
        self.kind = kind
        """Fit for a warning: it holds nothing that the model wrote."""
        self.detail = detail or kind
        """For the model alone."""


def text_of(message: AIMessage) -> str:
    """What the model answered, be it in a tool call, in text, or in blocks beside reasoning."""
    if message.tool_calls:
        return json.dumps(message.tool_calls[0]["args"], ensure_ascii=False)
    if message.invalid_tool_calls:
        return message.invalid_tool_calls[0]["args"] or ""
    text = message.text.strip()
    with suppress(ValueError, RecursionError):
        json.loads(text)
        return text  # Whole JSON, so a tag in it is part of a value.
    return THINKING.sub("", text).strip()


def was_truncated(message: AIMessage) -> bool:
    return _ending(message) in ("length", "max_tokens", "max_output_tokens")


def broke_off(message: AIMessage) -> bool:
    """OpenRouter has sent HTTP 200 before its host fails, and then ends the reply this way."""
    return _ending(message) == "error"


def went_astray(message: AIMessage) -> bool:
    """The model wrote to its end, and the server filed it all as thinking."""
    is_empty = not text_of(message) and not message.additional_kwargs.get("refusal")
    return is_empty and _ending(message) == "stop" and _tokens_written(message) > 2


def shows_thinking(message: AIMessage) -> bool:
    details = message.usage_metadata.get("output_token_details") if message.usage_metadata else None
    if (details or {}).get("reasoning") or THINKING.match(message.text):
        return True
    # LangChain drops the field that local servers put thinking in, which leaves only the count.
    shown = message.text or text_of(message)
    if not shown:
        return was_truncated(message)
    return _tokens_written(message) > 2 * most_tokens(shown) + 64


def _tokens_written(message: AIMessage) -> int:
    return message.usage_metadata["output_tokens"] if message.usage_metadata else 0


def _ending(message: AIMessage) -> str:
    about = message.response_metadata | (message.response_metadata.get("incomplete_details") or {})
    # The Responses API ends with "incomplete", and gives the cause as `reason`.
    names = ("reason", "finish_reason", "stop_reason", "done_reason", "stopReason")
    return next((str(about[name]).lower() for name in names if about.get(name)), "")


def read_reply(message: AIMessage, request: Request[ReplyT]) -> ReplyT:
    declined = _ending(message) in ("content_filter", "refusal", "safety", "prohibited_content")
    if declined or message.additional_kwargs.get("refusal"):
        raise UnusableReplyError("the model declined to answer")
    # Prose around a reply may hold braces of its own, but hardly a longer object.
    found = max(_objects(text_of(message)), key=len, default=None)
    if found is None:
        raise UnusableReplyError("the reply was not a JSON object")
    try:
        reply = request.schema.model_validate_json(found)
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5])
        raise UnusableReplyError("the reply did not fit its schema", "; ".join(faults)) from None
    if request.check and (fault := request.check(reply)):
        raise UnusableReplyError("the reply did not fit what was asked", fault)
    if isinstance(reply, ScoredReply):
        written = (message.response_metadata.get("logprobs") or {}).get("content")
        reply._probability = (
            math.exp(sum(token["logprob"] for token in written)) if written else None
        )
    return reply


def _objects(text: str) -> Iterator[str]:
    """The outermost JSON objects, whatever fences or prose surround them."""
    decoder = json.JSONDecoder(strict=False)
    start = text.find("{")
    while start >= 0:
        try:
            value, end = decoder.raw_decode(text, start)
            yield json.dumps(value)
        except json.JSONDecodeError as error:
            end = max(error.pos, start + 1)
        except (ValueError, RecursionError):
            return
        start = text.find("{", end)
