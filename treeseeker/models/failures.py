"""What a failed call means, whichever client raised it."""

import re
import time
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import Any

from langchain_core import exceptions

from treeseeker.errors import ModelError, SettingsError, TreeSeekerError
from treeseeker.network import causes, never_connected, obstacle


class Cause(Enum):
    KEY = auto()
    FORBIDDEN = auto()
    NO_SUCH_MODEL = auto()
    QUOTA = auto()
    UNREACHABLE = auto()
    TOO_LONG = auto()
    NO_ROOM = auto()
    """The model used up the room for its reply, and the provider calls that an error."""
    FILTERED = auto()
    """Moderation refused this prompt, which says nothing about the next."""
    REJECTED = auto()
    """The request as it stands, perhaps for a parameter that can be left out."""
    BUSY = auto()
    BROKEN = auto()
    """A body that is cut or garbled."""
    HUNG = auto()


@dataclass(frozen=True)
class Failure:
    cause: Cause
    summary: str
    """Fit for a warning: it holds the provider's codes, but none of its prose."""
    words: str = ""
    """All that the error holds, in lower case, for matching."""
    said: str = ""
    """The provider's own message."""
    retry_after: float | None = None
    obstacle: str | None = None
    """The proxy or the certificate that was in the way."""


@dataclass(frozen=True)
class SettingNames:
    """The settings that an error names."""

    model: str = "model"
    key: str = "its API key"
    address: str | None = None

    def error(self, failure: Failure, name: str, has_answered: bool) -> TreeSeekerError:
        """The error for a failure that no later call would escape."""
        cause, where = failure.cause, f", and {self.address}" if self.address else ""
        quoted = f' (it says: "{" ".join(failure.said.split())[:300]}")' if failure.said else ""
        if cause is Cause.KEY:  # Not quoted: these messages show part of the key, in any form.
            return SettingsError(f"the key for {name} is missing or refused: check {self.key}")
        if cause is Cause.FORBIDDEN:
            return SettingsError(f"access to {name} was denied: check {self.key}{where}{quoted}")
        if cause is Cause.NO_SUCH_MODEL:
            return SettingsError(
                f"the provider has no model {name}: check {self.model}{where}{quoted}"
            )
        if cause is Cause.QUOTA:
            return ModelError(f"the quota or credit for {name} is spent: see your provider{quoted}")
        if cause is Cause.REJECTED:
            return ModelError(
                f"the provider rejects requests for {name} with {failure.summary}{quoted}"
            )
        if failure.obstacle:
            kind = ModelError if has_answered else SettingsError
            return kind(f"cannot connect to the provider of {name}: {failure.obstacle}")
        if self.address and not has_answered:
            return SettingsError(
                f"nothing answers for {name}: start its server, or check {self.address}"
            )
        return ModelError(f"cannot connect to the provider of {name}")


STATUSES = {
    exceptions.ModelAuthenticationError: 401,
    exceptions.ModelPermissionDeniedError: 403,
    exceptions.ModelNotFoundError: 404,
    exceptions.ModelRateLimitError: 429,
    exceptions.ModelInvalidRequestError: 400,
}
BAD_KEY = re.compile(r"api[ _]key[ _](not valid|invalid|expired)|(invalid|incorrect) api[ _]key")
NO_SUCH_MODEL = re.compile(
    r"model_not_found|(unknown|invalid|no such) model\b|not a valid model"
    r"|model\b\W*\S*\W*(does not |not )(exist|found)"
)
SPENT_QUOTA = re.compile(
    r"insufficient[_ ](quota|balance|credit)|credit balance|billing_|per-?day"
    r"|api usage limits|spend_limit_reached"
)
TOO_LONG = re.compile(
    r"context[ _](length|size|window|limit)|(prompt|input) is too long|too many (input )?tokens"
    r"|exceeds the maximum number of tokens|reduce the length|>= n_ctx"
)
NO_ROOM = re.compile(r"higher max_\w*tokens|max_tokens_exceeded")
FILTERED = re.compile(r"content_filter|content_policy|invalid_prompt|was flagged")
NO_ROUTE = re.compile(r"no endpoints (found|available) (that|matching)")
"""OpenRouter has the model, but no host of it that takes this request."""
WANTS_RESPONSES_API = re.compile(r"chatcompletion operation does not work|only .{,20}v1/responses")
PASSING = re.compile(
    r"upstream|overload|timed? ?out|temporar|unavailable|rate.limit|server.error|internal"
)


def diagnose(error: BaseException, address: str) -> Failure:
    """`address` is where the call went, which decides the proxy that it took."""
    if isinstance(error, TimeoutError):
        return Failure(Cause.HUNG, "no reply in time")
    body = _error_body(error)
    told = [f"{link} {getattr(link, 'body', None) or ''}" for link in causes(error)]
    words = " ".join([*told, str(body or "")]).lower()
    status = _status(error) or (_status_within(body) if body else None)
    summary = f"HTTP {status}" if status else type(error).__name__
    for label in (getattr(error, "code", None), getattr(error, "param", None)):
        if isinstance(label, str) and re.fullmatch(r"[a-z_.]{3,40}", label):
            summary += f" {label}"
    if isinstance(error, exceptions.ContextOverflowError):
        return Failure(Cause.TOO_LONG, summary, words)
    if never_connected(error) or status == 407:
        asks_for_password = "the proxy wants a user and password in its address"
        found = asks_for_password if status == 407 else obstacle(error, address)
        return Failure(Cause.UNREACHABLE, summary, obstacle=found)
    if isinstance(error, exceptions.ModelTimeoutError):  # Checked late: connecting times out too.
        return Failure(Cause.HUNG, "no reply in time")
    if status is None:
        return Failure(Cause.BROKEN, summary)
    said = _message(body) if body else str(error)
    return Failure(_cause(status, words), summary, words, said, _retry_after(error, words))


def _cause(status: int, words: str) -> Cause:
    if status == 500 and "response_format" in words:  # Some local servers crash on it.
        return Cause.REJECTED
    if status >= 500 or status in (408, 409):
        return Cause.BUSY
    if status == 401 or BAD_KEY.search(words):
        return Cause.KEY
    if status == 402 or SPENT_QUOTA.search(words):
        return Cause.QUOTA
    if status == 429:
        return Cause.BUSY
    if NO_ROUTE.search(words) or WANTS_RESPONSES_API.search(words):
        return Cause.REJECTED
    if status in (404, 405) or NO_SUCH_MODEL.search(words):
        return Cause.NO_SUCH_MODEL
    if FILTERED.search(words):
        return Cause.FILTERED
    if status == 403:
        return Cause.FORBIDDEN
    if NO_ROOM.search(words):
        return Cause.NO_ROOM
    return Cause.TOO_LONG if status == 413 or TOO_LONG.search(words) else Cause.REJECTED


def _status(error: BaseException) -> int | None:
    for link in causes(error):
        for holder in (link, getattr(link, "response", None)):
            for name in ("status_code", "code"):
                status = getattr(holder, name, None)
                if isinstance(status, int) and 400 <= status < 600:
                    return status
    return next((status for kind, status in STATUSES.items() if isinstance(error, kind)), None)


def _error_body(error: BaseException) -> Any:
    """The `error` member of the reply. Gateways and LM Studio send one with HTTP 200 too."""
    for link in causes(error):
        match link:
            case ValueError(args=[dict() as body]):  # How LangChain raises it.
                return body
            case _ if isinstance(said := getattr(link, "error", None), str):  # Ollama's client.
                return said
        response: Any = getattr(link, "response", None)
        if hasattr(response, "status_code"):
            with suppress(ValueError, LookupError, TypeError, RuntimeError):
                return response.json()["error"]
    return None


def _status_within(body: Any) -> int:
    """The status that an error sent with HTTP 200 should have had."""
    code = str(body.get("code")) if isinstance(body, dict) else ""
    if re.fullmatch(r"[45]\d\d", code):
        return int(code)
    return 502 if PASSING.search(str(body).lower()) else 400


def _message(body: Any) -> str:
    if not isinstance(body, dict):
        return str(body)
    # OpenRouter's own message is "Provider returned error", and the host's is in `raw`.
    raw = body["metadata"].get("raw") if isinstance(body.get("metadata"), dict) else None
    return ": ".join(str(part) for part in (body.get("message") or body, raw) if part)


def _retry_after(error: BaseException, words: str) -> float | None:
    for link in causes(error):
        headers = getattr(getattr(link, "response", None), "headers", None) or {}
        with suppress(KeyError, ValueError):
            return max(0.0, float(headers["retry-after-ms"]) / 1000)
        with suppress(KeyError, ValueError):
            return max(0.0, float(headers["retry-after"]))
        with suppress(KeyError, ValueError):
            return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    in_body = re.search(r"retrydelay\W+(\d+(?:\.\d+)?)s", words)  # Where Gemini puts it.
    return float(in_body[1]) if in_body else None
