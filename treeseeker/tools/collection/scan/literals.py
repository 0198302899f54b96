"""The plain text that every match of a pattern must hold, which is far faster to look for.

RE2 reads some hundred MB a second, and Hyperscan's search for literals several thousand.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple, cast

import hyperscan

_FEWEST_BYTES = 3
_PLAIN = re.compile(r"\\[^\w\s'’]|[^\\\[\]().^$|*+?{}\s'’]")
_REPEAT = re.compile(r"[*+?]|\{\d+,?\d*\}")
_MAY_BE_NONE = ("*", "?", "{0")


class _Part(NamedTuple):
    expression: str
    """For Hyperscan, over bytes."""
    shortest: int
    is_whole: bool
    """It matches just what its part of the pattern does."""


_UNKNOWN = _Part("", 0, is_whole=False)


class Literals:
    """For one thread at a time."""

    def __init__(self, part: _Part) -> None:
        self.are_whole = part.is_whole
        """The pattern is nothing but these, so to find one is to find a match."""
        self._database = hyperscan.Database()
        self._database.compile([part.expression.encode()], flags=[hyperscan.HS_FLAG_CASELESS])

    def ends(self, text: bytes, start: int, end: int) -> list[int]:
        """The offset after each one in `text[start:end]`, in order."""
        found: list[int] = []
        part = cast(bytes, memoryview(text)[start:end])
        self._database.scan(part, lambda _, __, to, *___: found.append(start + to))
        return sorted(found)


def literals_in(tokens: Sequence[str]) -> Literals | None:
    """The tokens are those of a pattern that RE2 accepts."""
    # Flags change what the other tokens mean.
    if any(token.startswith(("(?", r"\Q")) and token not in ("(?:", "(?i)") for token in tokens):
        return None
    part = _choice(deque(token for token in tokens if token != "(?i)"))
    try:
        return Literals(part) if part.shortest >= _FEWEST_BYTES else None
    except hyperscan.error:  # It refuses what can never match, such as ott\ber.
        return None


def _choice(tokens: deque[str]) -> _Part:
    """Reads up to the end of the present group."""
    branches: list[list[_Part]] = [[]]
    while tokens and (token := tokens.popleft()) != ")":
        parts = branches[-1]
        if token == "|":
            branches.append([])
        elif token in ("(", "(?:"):
            parts.append(_choice(tokens))
        elif token == r"\b":
            parts.append(_Part(token, 0, is_whole=True))
        elif _REPEAT.fullmatch(token) and parts:
            is_optional = token.startswith(_MAY_BE_NONE)
            parts[-1] = _UNKNOWN if is_optional else parts[-1]._replace(is_whole=False)
        else:
            parts.append(_character(token[-1]) if _PLAIN.fullmatch(token) else _UNKNOWN)
    best = [_longest(parts) for parts in branches]
    return _Part(
        f"(?:{'|'.join(part.expression for part in best)})",
        min(part.shortest for part in best),
        all(part.is_whole for part in best),
    )


def _longest(parts: list[_Part]) -> _Part:
    found: list[_Part] = []
    for is_whole, run in groupby(parts, lambda part: part.is_whole):
        neighbours = list(run)
        found += [_joined(neighbours)] if is_whole else neighbours
    longest = max(found, key=lambda part: part.shortest, default=_UNKNOWN)
    return longest._replace(is_whole=longest.is_whole and len(found) == 1)


def _joined(parts: Iterable[_Part]) -> _Part:
    expressions, lengths, _ = zip(*parts, strict=True)
    return _Part("".join(expressions), sum(lengths), is_whole=True)


def _character(character: str) -> _Part:
    """Hyperscan ignores case in ASCII alone, so the other cases are spelled out."""
    folded = character.casefold()
    forms = {character.lower() if character.isascii() else character, *_cases().get(folded, ())}
    forms |= {folded} if len(folded) == 1 else set()
    spelled = ("".join(rf"\x{byte:02x}" for byte in form.encode()) for form in sorted(forms))
    return _Part(f"(?:{'|'.join(spelled)})", len(character.encode()), is_whole=True)


@cache
def _cases() -> dict[str, list[str]]:
    cases = defaultdict(list)
    for character in map(chr, range(0x80, 0x1E944)):
        if character.casefold() != character:
            cases[character.casefold()].append(character)
    return dict(cases)
