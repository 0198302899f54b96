"""One attempt at a call: sent, timed and charged."""

import asyncio
import logging
import math
import time
from dataclasses import replace

from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableConfig

from treeseeker.errors import TreeSeekerError
from treeseeker.models import replies
from treeseeker.models.dialect import Call, Dialect
from treeseeker.models.failures import Cause, Failure, diagnose
from treeseeker.models.prices import Price, cache_use, most_tokens
from treeseeker.models.redaction import Redactor
from treeseeker.state.usage import Meter, Usage

NOTICE_SECONDS = 30.0
"""How often a call that is still waiting says so."""

log = logging.getLogger(__name__)


class Caller:
    def __init__(self, dialect: Dialect, name: str, price: Price | None) -> None:
        self._dialect = dialect
        self._name = name
        self._price = price
        self._redactor = Redactor(dialect.chat)

    async def attempt(self, call: Call, max_tokens: int, meter: Meter) -> AIMessage | Failure:
        config = RunnableConfig(
            run_name=call.request.name, tags=["nostream"], callbacks=self._redactor.callbacks()
        )
        seconds = min(self._dialect.patience, meter.seconds_left)
        notices = asyncio.create_task(self._tell_of_waiting(meter)) if meter.on_wait else None
        try:
            async with asyncio.timeout(seconds if seconds < math.inf else None):
                message = await self._dialect.send(call, max_tokens, config)
        except TreeSeekerError:
            raise
        except NotImplementedError:
            return Failure(Cause.REJECTED, "it does not implement the call", "tool")
        except Exception as error:  # noqa: BLE001  (any client, so any error; diagnose sorts them)
            return self._failed(diagnose(error, self._dialect.address), call, max_tokens, meter)
        finally:
            if notices:
                notices.cancel()
        if (usage := message.usage_metadata) and usage["input_tokens"]:
            cache = cache_use(usage.get("input_token_details", {}))
            self._charge(meter, usage["input_tokens"], usage["output_tokens"], **cache)
        else:
            written = most_tokens(message.text or replies.text_of(message))
            self._charge(meter, call.input_tokens, min(written, max_tokens))
        if replies.broke_off(message):
            return Failure(Cause.BROKEN, "the provider failed during the reply")
        return message

    async def _tell_of_waiting(self, meter: Meter) -> None:
        started = time.monotonic()
        while True:
            await asyncio.sleep(NOTICE_SECONDS)
            meter.waiting(
                f"Waiting for {self._name}: no reply after {time.monotonic() - started:.0f} s"
            )

    def _failed(self, failure: Failure, call: Call, max_tokens: int, meter: Meter) -> Failure:
        failure = replace(failure, said=self._redactor.clean(failure.said))
        log.debug("The %s call failed: %s %s", call.request.name, failure.summary, failure.said)
        # These report no usage, though the provider may have done the work and billed it.
        worked = failure.cause in (Cause.BROKEN, Cause.HUNG, Cause.NO_ROOM)
        written = max_tokens * (failure.cause is Cause.NO_ROOM)
        self._charge(meter, call.input_tokens * worked, written)
        return failure

    def _charge(self, meter: Meter, read: int, written: int, **cache: int) -> None:
        cost = self._price(read, written, **cache) if self._price else None
        meter.charge(Usage(model_calls=1, input_tokens=read, output_tokens=written, cost_usd=cost))
