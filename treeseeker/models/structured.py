"""The one structured call: ask within the budget, mend what can be mended, charge it all."""

import math
import random
import time
from asyncio import sleep
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Generic

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage

from treeseeker.models import replies
from treeseeker.models.caller import Caller
from treeseeker.models.clients import dialect_of
from treeseeker.models.context import reading_tokens, stated_context
from treeseeker.models.dialect import Call
from treeseeker.models.failures import Cause, Failure, SettingNames
from treeseeker.models.prices import FREE, Price
from treeseeker.models.request import ReplyT, Request
from treeseeker.state.usage import Meter

THINKING_TOKENS = 4096
MOST_THINKING_TOKENS = 16_384
BACKOFF_SECONDS = (0.5, 2.0, 6.0)
LONGEST_WAIT_SECONDS = 300.0
CUT_PROMPT = (
    "{} read only part of a prompt. Give its server a larger context "
    "(for Ollama, set OLLAMA_CONTEXT_LENGTH or use --model ollama:NAME)."
)


class _NoReplyError(Exception):
    """Ends one `ask`. Without a message it is a budget stop, which the meter has noted."""


@dataclass
class _Asking(Generic[ReplyT]):
    """One `ask`, as its attempts have left it."""

    request: Request[ReplyT]
    meter: Meter
    max_tokens: int
    correction: list[BaseMessage] = field(default_factory=list)
    truncations: int = 0
    outages: int = 0
    started: float = field(default_factory=time.monotonic)

    @property
    def is_last_attempt(self) -> bool:
        return self.outages == len(BACKOFF_SECONDS)


class StructuredModel:
    """Any LangChain chat model, as a `Model`."""

    def __init__(
        self,
        chat: BaseChatModel,
        name: str,
        price: Price | None,
        blame: SettingNames,
        *,
        is_given: bool = False,
    ) -> None:
        """`is_given` says that the caller built `chat`, so its temperature is their choice."""
        self.name = name
        self._dialect = dialect_of(chat)
        self._caller = Caller(self._dialect, name, price)
        self._price = price
        self._blame = blame
        self._is_given = is_given
        profile = chat.profile or {}
        self._output_limit = profile.get("max_output_tokens") or 32_768
        self._context = self._dialect.context
        self._has_answered = False
        self._thinking_tokens = 0
        if profile.get("reasoning_output"):
            self._make_room_to_think(THINKING_TOKENS)

    @property
    def reading_tokens(self) -> int:
        return reading_tokens(self._context)

    async def ask(self, request: Request[ReplyT], meter: Meter) -> ReplyT | None:
        asking = _Asking(request, meter, self._room_for(request))
        try:
            while True:
                call = self._dialect.prepare(asking.request, asking.correction)
                max_tokens = self._affordable_tokens(call, asking)
                cost = (self._price or FREE)(call.input_tokens, max_tokens)
                with _set_aside(meter, call.input_tokens + max_tokens, cost):
                    outcome = await self._caller.attempt(call, max_tokens, meter)
                if isinstance(outcome, Failure):
                    await self._recover(outcome, call, max_tokens, asking)
                    continue
                self._learn_from(outcome, call, meter)
                if (reply := self._read(outcome, call, max_tokens, asking)) is not None:
                    return reply
        except _NoReplyError as reason:
            if reason.args:
                meter.fail(f"The {request.name} call to {self.name} gave nothing: {reason}.")
            return None

    def _room_for(self, request: Request[ReplyT]) -> int:
        return 2 * request.max_output + (self._dialect.thinking_budget or self._thinking_tokens)

    def _affordable_tokens(self, call: Call, asking: _Asking[ReplyT]) -> int:
        meter, price, size = asking.meter, self._price or FREE, call.input_tokens
        max_tokens = min(
            asking.max_tokens, self._output_limit, meter.tokens - meter.usage.tokens - size
        )
        if meter.cost_usd < math.inf and (each := price(size, 1) - price(size, 0)):
            left = meter.cost_usd - (meter.usage.cost_usd or 0.0) - price(size, 0)
            max_tokens = min(max_tokens, left / each - 1)
        least = asking.request.max_output + self._dialect.thinking_budget
        max_tokens = max(int(max_tokens), min(least, self._output_limit))
        if not meter.affords(size + max_tokens, price(size, max_tokens)):
            raise _NoReplyError
        return max_tokens

    def _learn_from(self, message: AIMessage, call: Call, meter: Meter) -> None:
        self._has_answered = True
        if replies.shows_thinking(message):
            self._make_room_to_think(THINKING_TOKENS)
        read = message.usage_metadata["input_tokens"] if message.usage_metadata else 0
        if self._dialect.cut(call, read):
            self._limit_context(read)
            if (warning := CUT_PROMPT.format(self.name)) not in meter.warnings:
                meter.warnings.append(warning)

    def _make_room_to_think(self, tokens: int) -> None:
        if self._dialect.may_think:
            self._thinking_tokens = max(self._thinking_tokens, tokens)
            if not self._is_given:
                # At temperature 0, a model that thinks can repeat itself without end.
                self._dialect.refused.add("temperature")

    def _limit_context(self, tokens: int) -> None:
        self._context = min(tokens, self._context or tokens)

    def _read(
        self, message: AIMessage, call: Call, max_tokens: int, asking: _Asking[ReplyT]
    ) -> ReplyT | None:
        """The reply, or None once `asking` is ready for a better attempt."""
        try:
            return replies.read_reply(message, asking.request)
        except replies.UnusableReplyError as problem:
            if replies.was_truncated(message):
                self._allow_more_tokens(max_tokens, asking, replies.shows_thinking(message))
            elif replies.went_astray(message) and self._dialect.reply_went_astray(call):
                # Freed of the format, it will think before it answers.
                self._make_room_to_think(THINKING_TOKENS)
                asking.max_tokens = max(asking.max_tokens, self._room_for(asking.request))
            elif asking.correction:
                raise _NoReplyError(problem.kind) from None
            else:
                asking.correction = [
                    AIMessage(replies.text_of(message)[:2000] or "(nothing)"),
                    HumanMessage(
                        f"That cannot be used: {problem.detail}\nReply again, with only the JSON."
                    ),
                ]
            return None

    def _allow_more_tokens(self, max_tokens: int, asking: _Asking[ReplyT], thought: bool) -> None:
        may_think = self._dialect.may_think
        if max_tokens < min(asking.max_tokens, self._output_limit):
            # A budget cut it short, so the model is not at fault.
            meter = asking.meter
            short_of_tokens = meter.usage.tokens + asking.max_tokens > meter.tokens
            meter.ran_out = "max_tokens" if short_of_tokens else "max_cost"
            raise _NoReplyError
        asking.truncations += 1
        if asking.truncations > (2 if may_think else 1) or max_tokens >= self._output_limit:
            raise _NoReplyError("the reply did not end")
        # Thinking that a server hides shows only as a reply that never got going.
        asking.max_tokens = 2 * max_tokens + THINKING_TOKENS * may_think
        if thought:
            needed = asking.max_tokens - 2 * asking.request.max_output
            self._make_room_to_think(min(needed, MOST_THINKING_TOKENS))

    async def _recover(
        self, failure: Failure, call: Call, max_tokens: int, asking: _Asking[ReplyT]
    ) -> None:
        """Returns once `asking` is ready for another attempt."""
        match failure.cause:
            case Cause.TOO_LONG:
                self._shorten(failure, call, asking)
            case Cause.NO_ROOM:
                self._allow_more_tokens(max_tokens, asking, thought=True)
            case Cause.FILTERED:
                raise _NoReplyError(f"the provider's filter refused it ({failure.summary})")
            case Cause.REJECTED:
                self._ask_differently(failure, call, asking)
            case Cause.HUNG:
                self._end_if_hung_for_good(asking)
                await self._wait(failure, asking)
            case Cause.BUSY | Cause.BROKEN:
                await self._wait(failure, asking)
            # A server that has answered before may only be restarting.
            case Cause.UNREACHABLE if self._has_answered and not asking.is_last_attempt:
                await self._wait(failure, asking)
            case _:
                raise self._blame.error(failure, self.name, self._has_answered)

    def _shorten(self, failure: Failure, call: Call, asking: _Asking[ReplyT]) -> None:
        request, stated = asking.request, stated_context(failure.words)
        self._limit_context(stated or call.input_tokens + asking.max_tokens)
        # Some servers count the reply's room as context, and then the passages can stay.
        if stated and 2 * request.max_output <= stated - call.input_tokens < asking.max_tokens:
            asking.max_tokens = stated - call.input_tokens
        elif request.shorter and (shorter := request.shorter()):
            asking.request, asking.correction = shorter, []
        elif asking.max_tokens > request.max_output:
            asking.max_tokens = request.max_output
        else:
            raise _NoReplyError("the prompt is too long for the model's context")

    def _ask_differently(self, failure: Failure, call: Call, asking: _Asking[ReplyT]) -> None:
        if self._dialect.give_up(call, failure.words):
            return
        if "_tokens" in failure.words and asking.max_tokens > asking.request.max_output:
            asking.max_tokens = max(asking.request.max_output, asking.max_tokens // 2)
        elif self._has_answered:
            raise _NoReplyError(f"the request was rejected ({failure.summary})")
        else:
            # Nothing has worked yet, so the account or the server is at fault, not this prompt.
            raise self._blame.error(failure, self.name, self._has_answered)

    def _end_if_hung_for_good(self, asking: _Asking[ReplyT]) -> None:
        meter, patience = asking.meter, self._dialect.patience
        has_time = meter.seconds_left > 1 + max(BACKOFF_SECONDS)
        if has_time and not asking.is_last_attempt:
            return
        waited = time.monotonic() - asking.started
        # A deadline that falls during a working model's ordinary call is the budget's doing.
        is_silent = patience < math.inf and (not self._has_answered or waited > patience / 2)
        if is_silent or has_time:
            meter.model_hung = True
            raise _NoReplyError(f"the model did not answer in {waited:.0f} s")
        meter.ran_out = "max_seconds"
        raise _NoReplyError

    async def _wait(self, failure: Failure, asking: _Asking[ReplyT]) -> None:
        if asking.is_last_attempt:
            raise _NoReplyError(f"{failure.summary}, after {asking.outages + 1} attempts")
        seconds = failure.retry_after
        if seconds is None:
            # Jitter keeps parallel branches from all coming back at once.
            seconds = BACKOFF_SECONDS[asking.outages] * random.uniform(0.5, 1)
        asking.outages += 1
        if seconds > LONGEST_WAIT_SECONDS:
            raise _NoReplyError(f"{failure.summary}, and the provider asks to wait {seconds:.0f} s")
        if seconds >= asking.meter.seconds_left:
            asking.meter.ran_out = "max_seconds"
            raise _NoReplyError
        if seconds >= 1:
            asking.meter.waiting(f"Waiting {seconds:.0f} s for {self.name}: {failure.summary}")
        await sleep(seconds)


@contextmanager
def _set_aside(meter: Meter, tokens: int, cost_usd: float) -> Iterator[None]:
    """While a call is in flight, another on the same meter must not count on its share."""
    meter.tokens -= tokens
    meter.cost_usd -= cost_usd
    try:
        yield
    finally:
        meter.tokens += tokens
        meter.cost_usd += cost_usd
