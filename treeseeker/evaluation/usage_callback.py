"""Watches the model calls of one question, in the same way for every method."""

from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import BaseMessage
from langchain_core.outputs import LLMResult

from treeseeker.models.prices import most_tokens


class UsageCallback(BaseCallbackHandler):
    run_inline = True
    ignore_chain = True

    def __init__(self) -> None:
        self.peak_prompt = 0
        """The most tokens that one call read."""
        self.calls: list[dict[str, Any]] = []
        """The last message of each prompt, which is the part that varies, and the reply."""
        self._open: dict[UUID, tuple[str | None, list[BaseMessage]]] = {}

    def on_chat_model_start(
        self,
        serialized: dict[str, Any],
        messages: list[list[BaseMessage]],
        *,
        run_id: UUID,
        **kwargs: Any,
    ) -> None:
        self._open[run_id] = kwargs.get("name"), messages[0]

    def on_llm_end(self, response: LLMResult, *, run_id: UUID, **kwargs: Any) -> None:
        name, prompt = self._open.pop(run_id)
        reply = response.generations[0][0]
        usage = getattr(getattr(reply, "message", None), "usage_metadata", None) or {}
        read = usage.get("input_tokens") or sum(most_tokens(message.text) for message in prompt)
        self.peak_prompt = max(self.peak_prompt, read)
        self.calls.append({"name": name, "prompt": prompt[-1].text, "reply": reply.text})
