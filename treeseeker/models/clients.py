"""The dialect of each LangChain client that we know better than by its base class."""

import math
import os
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableConfig

from treeseeker.models.dialect import Call, Dialect, read_too_little
from treeseeker.models.failures import WANTS_RESPONSES_API
from treeseeker.models.request import ScoredReply
from treeseeker.models.schemas import LIMITS, STRING_LIMITS

OLLAMA_ADDRESS = "http://127.0.0.1:11434"


class OpenAI(Dialect):
    modes: tuple[str, ...] = ("schema", "json", "text")
    limits_in_words: Sequence[str] = STRING_LIMITS

    @property
    def address(self) -> str:
        return str(getattr(getattr(self.chat, "root_async_client", None), "base_url", ""))

    @property
    def third_party(self) -> bool:
        return not (urlsplit(self.address).hostname or "").endswith("api.openai.com")

    def configured(self, call: Call, max_tokens: int) -> BaseChatModel:
        chat = super().configured(call, max_tokens)
        if "chat_completions" in call.without:
            return chat.model_copy(update={"use_responses_api": True})
        return chat

    def _uses_responses_api(self, call: Call) -> bool:
        chosen = getattr(self.chat, "use_responses_api", False)
        return bool(chosen) or "chat_completions" in call.without

    def needs_telling(self, mode: str) -> bool:
        # Other servers make a grammar of the schema, or ignore it. Either way the model would
        # never see what the fields mean.
        return self.third_party or super().needs_telling(mode)

    def options(self, call: Call, schema: dict[str, Any], max_tokens: int) -> dict[str, Any]:
        # Unless told not to, the client streams whenever the graph does, and loses the usage.
        options: dict[str, Any] = {"stream": False}
        if self._old_limit_name(call):
            extra = getattr(self.chat, "extra_body", None) or {}
            options["extra_body"] = {**extra, "max_tokens": max_tokens}
        else:
            options["max_completion_tokens"] = max_tokens
        if call.mode == "schema":
            named = {"name": call.request.name, "strict": True, "schema": schema}
            options["response_format"] = {"type": "json_schema", "json_schema": named}
        elif call.mode == "json":
            options["response_format"] = {"type": "json_object"}
        return options

    def _old_limit_name(self, call: Call) -> bool:
        """Some servers ignore the new name in silence, while those that want it say so."""
        wants_new_name = self._uses_responses_api(call) or "max_tokens" in call.without
        return self.third_party and not wants_new_name

    async def send(self, call: Call, max_tokens: int, config: RunnableConfig) -> AIMessage:
        from openai import ContentFilterFinishReasonError, LengthFinishReasonError

        try:
            return await super().send(call, max_tokens, config)
        except ContentFilterFinishReasonError:
            return AIMessage("", response_metadata={"finish_reason": "content_filter"})
        except LengthFinishReasonError as error:
            text = error.completion.choices[0].message.content or ""
            message = AIMessage(text, response_metadata={"finish_reason": "length"})
            if usage := error.completion.usage:
                hidden = getattr(usage.completion_tokens_details, "reasoning_tokens", 0)
                cache = usage.prompt_tokens_details
                message.usage_metadata = {
                    "input_tokens": usage.prompt_tokens,
                    "output_tokens": usage.completion_tokens,
                    "total_tokens": usage.total_tokens,
                    "input_token_details": {
                        "cache_read": getattr(cache, "cached_tokens", 0) or 0,
                        "cache_creation": getattr(cache, "cache_write_tokens", 0) or 0,
                    },
                    "output_token_details": {"reasoning": hidden or 0},
                }
            return message

    def give_up(self, call: Call, complaint: str) -> bool:
        if "max_completion_tokens" in complaint and self._old_limit_name(call):
            self.refused.add("max_tokens")
            return True
        # LangChain picks the API by the model's name, which an Azure deployment need not bear.
        if WANTS_RESPONSES_API.search(complaint) and not self._uses_responses_api(call):
            self.refused.add("chat_completions")
            return True
        return super().give_up(call, complaint)

    def reply_went_astray(self, call: Call) -> bool:
        # LM Studio and vLLM can hold a model's thinking to the format, and leave no reply after it.
        return self.third_party and self._drop_mode(call)

    def cut(self, call: Call, tokens_read: int) -> bool:
        return self.third_party and read_too_little(call, tokens_read)


class Azure(OpenAI):
    limits_in_words = tuple(LIMITS)

    @property
    def third_party(self) -> bool:
        return False


class Anthropic(Dialect):
    modes = ("schema", "tool", "text")

    @property
    def thinking_budget(self) -> int:
        return int((getattr(self.chat, "thinking", None) or {}).get("budget_tokens", 0))

    def options(self, call: Call, schema: dict[str, Any], max_tokens: int) -> dict[str, Any]:
        options: dict[str, Any] = {"max_tokens": max_tokens}
        if call.mode == "schema":
            options["output_config"] = {"format": {"type": "json_schema", "schema": schema}}
        return options


class Gemini(Dialect):
    modes = ("schema", "text")

    def options(self, call: Call, schema: dict[str, Any], max_tokens: int) -> dict[str, Any]:
        shape = {"response_mime_type": "application/json", "response_json_schema": schema}
        return {"max_output_tokens": max_tokens, **(shape if call.mode == "schema" else {})}


class Ollama(Dialect):
    modes = ("schema", "json", "text")
    limits_in_words = STRING_LIMITS
    patience = 900.0
    _grown = 0

    @property
    def address(self) -> str:
        given = getattr(self.chat, "base_url", None) or os.environ.get("OLLAMA_HOST")
        return given or OLLAMA_ADDRESS

    @property
    def context(self) -> int:
        preferred = os.environ.get("OLLAMA_CONTEXT_LENGTH", "").strip()
        usual = int(preferred) if preferred.isdecimal() else 0
        return getattr(self.chat, "num_ctx", None) or usual or 16_384

    def needs_telling(self, mode: str) -> bool:
        return True  # Ollama makes a grammar of the schema, and does not show it to the model.

    def configured(self, call: Call, max_tokens: int) -> BaseChatModel:
        # Ollama cuts a prompt that outgrows its context in silence. It also reloads the model
        # whenever the size changes, so the size only grows, and in large steps.
        self._grown = self._grown or self.context
        while self._grown < call.input_tokens + max_tokens:
            self._grown *= 2
        context = getattr(self.chat, "num_ctx", None) or self._grown
        chat = super().configured(call, max_tokens)
        return chat.model_copy(update={"num_ctx": context, "num_predict": max_tokens})

    def options(self, call: Call, schema: dict[str, Any], max_tokens: int) -> dict[str, Any]:
        return {"format": {"schema": schema, "json": "json"}.get(call.mode)}

    def reply_went_astray(self, call: Call) -> bool:
        return self._drop_mode(call)

    def cut(self, call: Call, tokens_read: int) -> bool:
        return read_too_little(call, tokens_read)  # The model's own context may be the smaller.


class Embedded(Dialect):
    modes = ("grammar",)
    limits_in_words = ()
    patience = math.inf  # A call may wait its turn behind any number of others.
    may_think = False

    @property
    def context(self) -> int | None:
        return getattr(self.chat, "context", None)

    def options(self, call: Call, schema: dict[str, Any], max_tokens: int) -> dict[str, Any]:
        is_scored = issubclass(call.request.schema, ScoredReply)
        return {"max_tokens": max_tokens, "json_schema": schema, "logprobs": is_scored}


DIALECTS: dict[str, type[Dialect]] = {
    "AzureChatOpenAI": Azure,
    "BaseChatOpenAI": OpenAI,
    "ChatAnthropic": Anthropic,
    "ChatGoogleGenerativeAI": Gemini,
    "ChatOllama": Ollama,
    "EmbeddedChatModel": Embedded,
}
"""By the name of a class, because most of them belong to optional packages."""


def dialect_of(chat: BaseChatModel) -> Dialect:
    names = (ancestor.__name__ for ancestor in type(chat).__mro__)
    return next((DIALECTS[name] for name in names if name in DIALECTS), Dialect)(chat)
