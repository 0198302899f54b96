"""How large a model's context is, and how much of it passages may take."""

import re

READING_TOKENS = 12_000
READING_SHARE = 0.4
"""The rest is for the instructions, what the run already knows, and the reply."""
SMALLEST_CONTEXT = 512

STATED_CONTEXT = re.compile(
    r"n_ctx\W+(\d+)"  # llama.cpp, LM Studio
    r"|context (?:length|size|window)(?: is| of)?(?: only)? \(?(\d+)"  # OpenAI, vLLM, OpenRouter
    r"|> (\d+) maximum"  # Anthropic
    r"|tokens allowed \(?(\d+)"  # Gemini
    r"|limit of (\d+) tokens"
)


def reading_tokens(context: int | None) -> int:
    if context is None:
        return READING_TOKENS
    return min(READING_TOKENS, int(max(context, SMALLEST_CONTEXT) * READING_SHARE))


def stated_context(refusal: str) -> int | None:
    """The size that a provider names when it refuses a prompt as too long."""
    found = STATED_CONTEXT.search(re.sub(r"(?<=\d),(?=\d{3})", "", refusal))
    return int(found[found.lastindex or 0]) if found else None
