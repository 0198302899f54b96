"""How a chat model is asked for JSON of a given shape and length, and what it has refused."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, SystemMessage
from langchain_core.runnables import RunnableConfig
from pydantic import BaseModel

from treeseeker.models.prices import fewest_tokens, most_tokens
from treeseeker.models.request import Request
from treeseeker.models.schemas import LIMITS, schema_in_brief, schema_text, strict_schema

ABOUT_FORMAT = re.compile(
    r"schema|(?<!in)format|json|tool|function|structured|grammar|output_config|that support"
)


@dataclass(frozen=True)
class Call:
    """One attempt. It keeps the way it asked, since a parallel call may learn a better one."""

    request: Request[Any]
    messages: list[BaseMessage]
    mode: str
    without: frozenset[str]
    input_tokens: int


class Dialect:
    """Any chat model: a forced tool call if it has tools, else the schema in the prompt."""

    modes: tuple[str, ...] = ("tool", "text")
    """Best first. One that the provider refuses is not tried again."""
    limits_in_words: Sequence[str] = tuple(LIMITS)
    patience = 300.0
    """Seconds after which a call counts as hung."""
    may_think = True

    def __init__(self, chat: BaseChatModel) -> None:
        self.chat = chat
        self.refused: set[str] = set()
        if type(chat).bind_tools is BaseChatModel.bind_tools:
            self.refused.add("tool")

    @property
    def address(self) -> str:
        """Where calls go. One with no host stands for a provider's own service."""
        names = ("base_url", "anthropic_api_url")
        return next((str(url) for n in names if (url := getattr(self.chat, n, None))), "https://")

    @property
    def context(self) -> int | None:
        """Its size in tokens, where that is known before any call."""
        return (self.chat.profile or {}).get("max_input_tokens")

    @property
    def thinking_budget(self) -> int:
        """Hidden tokens that the model is set to use, which a reply's room must exceed."""
        return 0

    def prepare(self, request: Request[Any], follow_up: Sequence[BaseMessage]) -> Call:
        mode = next(mode for mode in self.modes if mode not in self.refused)
        messages = [*request.messages, *follow_up]
        reply: type[BaseModel] = request.schema
        schema = schema_text(reply)
        # A model that took a tool and then wrote prose may never have been shown the tool.
        if self.needs_telling(mode) or (follow_up and mode == "tool"):
            messages = _told(messages, schema_in_brief(reply))
        size = sum(most_tokens(message.text) + 8 for message in messages)
        if mode in ("schema", "tool"):
            size += len(schema) // 3 + 300 * (mode == "tool")  # Tools bring their own preamble.
        return Call(request, messages, mode, frozenset(self.refused), size)

    def needs_telling(self, mode: str) -> bool:
        return mode in ("json", "text")

    async def send(self, call: Call, max_tokens: int, config: RunnableConfig) -> AIMessage:
        schema = strict_schema(call.request.schema, self.limits_in_words)
        chat, options = self.configured(call, max_tokens), self.options(call, schema, max_tokens)
        if call.mode != "tool":
            return await chat.ainvoke(call.messages, config, **options)
        tool = {"name": call.request.name, "description": "Give your reply.", "parameters": schema}
        try:
            bound = chat.bind_tools([{"type": "function", "function": tool}], tool_choice="any")
        except (TypeError, ValueError) as error:
            raise NotImplementedError from error  # It has tools, but cannot be made to call one.
        return await bound.ainvoke(call.messages, config, **options)

    def configured(self, call: Call, max_tokens: int) -> BaseChatModel:
        if "temperature" in call.without:
            return self.chat.model_copy(update={"temperature": None})
        return self.chat

    def reply_went_astray(self, call: Call) -> bool:
        """Ask in another way from now on, if this way may be why a reply came empty."""
        return False

    def _drop_mode(self, call: Call) -> bool:
        if call.mode != self.modes[-1]:
            self.refused.add(call.mode)
        return call.mode in self.refused

    def options(self, call: Call, schema: dict[str, Any], max_tokens: int) -> dict[str, Any]:
        names = ("max_tokens", "max_output_tokens", "max_new_tokens")
        return {name: max_tokens for name in names if name in type(self.chat).model_fields}

    def give_up(self, call: Call, complaint: str) -> bool:
        """Leave out from now on what the provider complained of. False if that was nothing."""
        # OpenRouter does not always say which parameter, and this one is the smaller loss.
        unnamed = "requested parameters" in complaint
        is_set = getattr(self.chat, "temperature", None) is not None
        if ("temperature" in complaint or unnamed) and is_set and "temperature" not in call.without:
            self.refused.add("temperature")
            return True
        return bool(unnamed or ABOUT_FORMAT.search(complaint)) and self._drop_mode(call)

    def cut(self, call: Call, tokens_read: int) -> bool:
        """Whether the server dropped part of the prompt, which only its count gives away."""
        return False


def read_too_little(call: Call, tokens_read: int) -> bool:
    text = " ".join(message.text for message in call.messages)
    # Ollama keeps a full context, or half of one and two tokens.
    round_number = any(abs(tokens_read - size) <= 2 for size in (1024, 2048, 4096, 8192))
    # Prose takes four or five bytes a token, so more than that is no coincidence.
    is_longer = len(text.encode(errors="replace")) > 5.2 * tokens_read
    return 1000 <= tokens_read < fewest_tokens(text) or (round_number and is_longer)


def _told(messages: list[BaseMessage], schema: str) -> list[BaseMessage]:
    """Many chat templates allow one system message only, at the start."""
    rule = f"Reply with one JSON object of this type, and nothing else:\n{schema}"
    if isinstance(messages[0], SystemMessage):
        return [SystemMessage(f"{messages[0].text}\n\n{rule}"), *messages[1:]]
    return [SystemMessage(rule), *messages]
