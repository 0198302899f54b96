"""The one structured call: ask within the budget, mend what can be mended, charge it all."""

import logging
import math
import random
from asyncio import sleep, timeout
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Generic

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from langchain_core.runnables import RunnableConfig

from treeseeker.errors import TreeSeekerError
from treeseeker.models import replies
from treeseeker.models.clients import dialect_of
from treeseeker.models.context import reading_tokens, stated_context
from treeseeker.models.dialect import Call
from treeseeker.models.failures import Cause, Failure, SettingNames, diagnose
from treeseeker.models.prices import FREE, Price, most_tokens
from treeseeker.models.redaction import Redactor
from treeseeker.models.request import ReplyT, Request
from treeseeker.state.usage import Meter, Usage

THINKING_TOKENS = 4096
BACKOFF_SECONDS = (0.5, 2.0, 6.0)
LONGEST_WAIT_SECONDS = 300.0
CUT_PROMPT = (
    "{} read only part of a prompt. Give its server a larger context "
    "(for Ollama, set OLLAMA_CONTEXT_LENGTH or use --model ollama:NAME)."
)

log = logging.getLogger(__name__)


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


class StructuredModel:
    """Any LangChain chat model, as a `Model`."""

    def __init__(
        self, chat: BaseChatModel, name: str, price: Price | None, blame: SettingNames
    ) -> None:
        self.name = name
        self._dialect = dialect_of(chat)
        self._redactor = Redactor(chat)
        self._price = price
        self._blame = blame
        profile = chat.profile or {}
        self._thinks = bool(profile.get("reasoning_output"))
        self._output_limit = profile.get("max_output_tokens") or 32_768
        self._context = self._dialect.context
        self._has_answered = False

    @property
    def reading_tokens(self) -> int:
        return reading_tokens(self._context)

    def _limit_context(self, tokens: int) -> None:
        self._context = min(tokens, self._context or tokens)

    async def ask(self, request: Request[ReplyT], meter: Meter) -> ReplyT | None:
        thinking = self._dialect.thinking_budget or THINKING_TOKENS * self._thinks
        asking = _Asking(request, meter, 2 * request.max_output + thinking)
        try:
            while True:
                call = self._dialect.prepare(asking.request, asking.correction)
                max_tokens = self._affordable_tokens(call, asking)
                cost = (self._price or FREE)(call.input_tokens, max_tokens)
                with _set_aside(meter, call.input_tokens + max_tokens, cost):
                    outcome = await self._attempt(call, max_tokens, meter)
                if isinstance(outcome, Failure):
                    await self._recover(outcome, call, asking)
                elif (reply := self._read(outcome, max_tokens, asking)) is not None:
                    return reply
        except _NoReplyError as reason:
            if reason.args:
                meter.fail(f"The {request.name} call to {self.name} gave nothing: {reason}.")
            return None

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

    async def _attempt(self, call: Call, max_tokens: int, meter: Meter) -> AIMessage | Failure:
        config = RunnableConfig(
            run_name=call.request.name, tags=["nostream"], callbacks=self._redactor.callbacks()
        )
        seconds = min(self._dialect.patience, meter.seconds_left)
        out_of_time = seconds < self._dialect.patience
        try:
            async with timeout(seconds if seconds < math.inf else None) as limit:
                message = await self._dialect.send(call, max_tokens, config)
        except TreeSeekerError:
            raise
        except NotImplementedError:
            return Failure(Cause.REJECTED, "it does not implement the call", "tool")
        except Exception as error:  # noqa: BLE001  (any client, so any error; diagnose sorts them)
            failure = diagnose(error)
            log.debug(
                "The %s call failed: %s %s", call.request.name, failure.summary, failure.words
            )
            self._charge(meter, call.input_tokens if failure.cause is Cause.BROKEN else 0, 0)
            if limit.expired() and out_of_time:
                meter.ran_out = "max_seconds"
                raise _NoReplyError from None
            return failure
        self._has_answered = True
        self._thinks |= self._dialect.may_think and replies.shows_thinking(message)
        if (usage := message.usage_metadata) and usage["input_tokens"]:
            cached = usage.get("input_token_details", {}).get("cache_read") or 0
            self._charge(meter, usage["input_tokens"], usage["output_tokens"], cached)
            warning = CUT_PROMPT.format(self.name)
            if self._dialect.cut(call, usage["input_tokens"]):
                self._limit_context(usage["input_tokens"])
                if warning not in meter.warnings:
                    meter.warnings.append(warning)
        else:
            written = most_tokens(message.text or replies.text_of(message))
            self._charge(meter, call.input_tokens, min(written, max_tokens))
        return message

    def _charge(self, meter: Meter, read: int, written: int, cached: int = 0) -> None:
        cost = self._price(read, written, cached) if self._price else None
        meter.charge(Usage(model_calls=1, input_tokens=read, output_tokens=written, cost_usd=cost))

    def _read(self, message: AIMessage, max_tokens: int, asking: _Asking[ReplyT]) -> ReplyT | None:
        """The reply, or None once `asking` is ready for a better attempt."""
        try:
            return replies.read_reply(message, asking.request)
        except replies.UnusableReplyError as problem:
            if replies.was_truncated(message):
                self._allow_more_tokens(max_tokens, asking)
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

    def _allow_more_tokens(self, max_tokens: int, asking: _Asking[ReplyT]) -> None:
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

    async def _recover(self, failure: Failure, call: Call, asking: _Asking[ReplyT]) -> None:
        """Returns once `asking` is ready for another attempt."""
        request = asking.request
        if failure.cause is Cause.TOO_LONG:
            refused = call.input_tokens + asking.max_tokens
            self._limit_context(stated_context(failure.words) or refused)
            if request.shorter and (shorter := request.shorter()):
                asking.request, asking.correction = shorter, []
            elif asking.max_tokens > request.max_output:
                asking.max_tokens = request.max_output  # Some servers count the room as context.
            else:
                raise _NoReplyError("the prompt is too long for the model's context")
        elif failure.cause is Cause.REJECTED:
            if self._dialect.give_up(call, failure.words):
                return
            if "_tokens" not in failure.words or asking.max_tokens <= request.max_output:
                raise _NoReplyError(f"the request was rejected ({failure.summary})")
            asking.max_tokens = max(request.max_output, asking.max_tokens // 2)
        elif failure.cause in (Cause.BUSY, Cause.BROKEN) or (
            # A server that has answered before may only be restarting.
            failure.cause is Cause.UNREACHABLE
            and self._has_answered
            and asking.outages < len(BACKOFF_SECONDS)
        ):
            await _wait(failure, asking)
        else:
            raise self._blame.error(failure.cause, self.name, self._has_answered)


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


async def _wait(failure: Failure, asking: _Asking[ReplyT]) -> None:
    if asking.outages == len(BACKOFF_SECONDS):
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
    await sleep(seconds)
