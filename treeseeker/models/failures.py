"""What a failed call means, whichever client raised it."""

import re
import socket
import ssl
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from enum import Enum, auto

from langchain_core import exceptions

from treeseeker.errors import ModelError, SettingsError, TreeSeekerError


class Cause(Enum):
    KEY = auto()
    FORBIDDEN = auto()
    NO_SUCH_MODEL = auto()
    QUOTA = auto()
    UNREACHABLE = auto()
    TOO_LONG = auto()
    REJECTED = auto()
    """The request as it stands, perhaps for a parameter that can be left out."""
    BUSY = auto()
    BROKEN = auto()
    """A hang, a cut body or a garbled one: the provider may have done the work, and billed it."""


@dataclass(frozen=True)
class Failure:
    cause: Cause
    summary: str
    """Fit for a warning: it holds the provider's codes, but none of its prose."""
    words: str = ""
    retry_after: float | None = None


@dataclass(frozen=True)
class SettingNames:
    """The settings that an error names."""

    model: str = "model"
    key: str = "its API key"
    address: str | None = None

    def error(self, cause: Cause, name: str, has_answered: bool) -> TreeSeekerError:
        """The error for a cause that no later call would escape."""
        where = f", and {self.address}" if self.address else ""
        if cause is Cause.KEY:
            return SettingsError(f"the key for {name} is missing or refused: check {self.key}")
        if cause is Cause.FORBIDDEN:
            return SettingsError(f"access to {name} was denied: check {self.key}{where}")
        if cause is Cause.NO_SUCH_MODEL:
            return SettingsError(f"the provider has no model {name}: check {self.model}{where}")
        if cause is Cause.QUOTA:
            return ModelError(f"the quota or credit for {name} is spent: see your provider")
        if self.address and not has_answered:
            return SettingsError(f"nothing answers for {name}: check {self.address}")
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
SPENT_QUOTA = re.compile(r"insufficient[_ ](quota|balance|credit)|credit balance|billing_|perday")
TOO_LONG = re.compile(
    r"context[ _](length|size|window|limit)|(prompt|input) is too long|too many (input )?tokens"
    r"|exceeds the maximum number of tokens|reduce the length"
)


def diagnose(error: BaseException) -> Failure:
    words = " ".join(
        f"{link} {getattr(link, 'body', None) or ''}" for link in causes(error)
    ).lower()
    status = _status(error)
    summary = f"HTTP {status}" if status else type(error).__name__
    for label in (getattr(error, "code", None), getattr(error, "param", None)):
        if isinstance(label, str) and re.fullmatch(r"[a-z_.]{3,40}", label):
            summary += f" {label}"
    if isinstance(error, TimeoutError | exceptions.ModelTimeoutError):
        return Failure(Cause.BROKEN, "no reply in time")
    if isinstance(error, exceptions.ContextOverflowError):
        return Failure(Cause.TOO_LONG, summary, words)
    if status is None:
        return Failure(Cause.UNREACHABLE if _never_connected(error) else Cause.BROKEN, summary)
    return Failure(_cause(status, words), summary, words, _retry_after(error, words))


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
    if status in (404, 405) or NO_SUCH_MODEL.search(words):
        return Cause.NO_SUCH_MODEL
    if status == 403:
        return Cause.FORBIDDEN
    return Cause.TOO_LONG if status == 413 or TOO_LONG.search(words) else Cause.REJECTED


def causes(error: BaseException | None) -> Iterator[BaseException]:
    """The error, and each one that it wraps."""
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def _status(error: BaseException) -> int | None:
    for link in causes(error):
        for holder in (link, getattr(link, "response", None)):
            for name in ("status_code", "code"):
                status = getattr(holder, name, None)
                if isinstance(status, int) and 400 <= status < 600:
                    return status
    return next((status for kind, status in STATUSES.items() if isinstance(error, kind)), None)


def _never_connected(error: BaseException) -> bool:
    # By name, since the providers' clients stand on three HTTP libraries between them.
    names = ("ConnectError", "ConnectTimeout", "ClientConnectorError")
    return any(
        isinstance(link, ConnectionRefusedError | socket.gaierror | ssl.SSLCertVerificationError)
        or type(link).__name__ in names
        for link in causes(error)
    )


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
