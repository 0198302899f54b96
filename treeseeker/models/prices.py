"""What a call costs, and how many tokens a text may take."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, Protocol


class Price(Protocol):
    def __call__(self, input_tokens: int, output_tokens: int, **cache: int) -> float:
        """US dollars. `cache`, from `cache_use`, counts input tokens that have other prices."""
        ...


LISTED_AS = {
    "azure_openai": "azure",
    "azure_ai": "azure",
    "bedrock": "aws",
    "bedrock_converse": "aws",
    "google_genai": "google",
    "google_vertexai": "google",
    "mistralai": "mistral",
    "xai": "x-ai",
}
SOLD_BY_ITS_MAKER_ONLY = re.compile(r"gpt-\d|o\d|claude-|gemini-")


def flat_price(input_price: float, output_price: float) -> Price:
    def price(input_tokens: int, output_tokens: int, **cache: int) -> float:
        return (input_tokens * input_price + output_tokens * output_price) / 1e6

    return price


FREE = flat_price(0, 0)


def listed_price(model: str, provider: str | None, base_url: str | None) -> Price | None:
    """The price in the data that ships with genai-prices, which is never fetched anew."""
    from genai_prices import Usage, calc_price

    nothing = Usage(input_tokens=0, output_tokens=0)
    lookups: list[Callable[[], Any]] = []
    if base_url:
        lookups.append(lambda: calc_price(nothing, model, provider_api_url=base_url))
    elif provider:
        seller = LISTED_AS.get(provider, provider)
        lookups.append(lambda: calc_price(nothing, model, provider_id=seller))
    # An unknown address that serves a closed model is a gateway to its maker. Open weights
    # cost something else at every host.
    if SOLD_BY_ITS_MAKER_ONLY.match(model):
        lookups.append(lambda: calc_price(nothing, model))
    for lookup in lookups:
        with suppress(LookupError):
            return _price_at(model, lookup().provider.id)
    return None


def _price_at(model: str, seller: str) -> Price:
    from genai_prices import Usage, calc_price

    def price(input_tokens: int, output_tokens: int, **cache: int) -> float:
        # Some gateways count the cache's tokens beside the input, and not as part of it.
        cached = cache.get("cache_read_tokens", 0) + cache.get("cache_write_tokens", 0)
        usage = Usage(input_tokens=max(input_tokens, cached), output_tokens=output_tokens, **cache)
        return float(calc_price(usage, model, provider_id=seller).total_price)

    return price


def cache_use(details: Mapping[str, Any]) -> dict[str, int]:
    """LangChain's counts of the cache's tokens, under the names that genai-prices uses."""

    def total(*endings: str) -> int:
        # OpenAI's names may start with a service tier, as in priority_cache_read.
        return sum(count or 0 for name, count in details.items() if name.endswith(endings))

    counts = {
        "cache_read_tokens": total("cache_read"),
        # Where Anthropic says how long the tokens are kept, LangChain's plain count is zero.
        "cache_write_tokens": total("cache_creation")
        or total("5m_input_tokens", "1h_input_tokens"),
        "cache_write_1h_tokens": total("1h_input_tokens"),
    }
    return {name: count for name, count in counts.items() if count}


def most_tokens(text: str) -> int:
    """A high estimate that needs no tokenizer, so that a budget holds with any of them.

    English takes a token for about four letters, a digit or a mark may take one of its own,
    and a small vocabulary spends two on a Chinese character.
    """
    extra_bytes = len(text.encode(errors="replace")) - len(text)
    marks = len(re.findall(r"[!-@\[-`{-~\n]", text))
    return (len(text) - marks) // 3 + marks + extra_bytes + 1


def fewest_tokens(text: str) -> int:
    """A low estimate: no tokenizer gets by on less than one for each word."""
    return len(text.split())
