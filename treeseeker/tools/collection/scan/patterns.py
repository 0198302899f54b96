"""A pattern as people write it, compiled for RE2, whose time is linear in the text."""

import re
from functools import cached_property
from itertools import pairwise
from typing import Any

import re2  # type: ignore[import-untyped]

from treeseeker.tools.collection.results import QueryError
from treeseeker.tools.collection.scan.literals import Literals, literals_in

MAX_PATTERN_CHARS = 4_000
MAX_PATTERN_BYTES = 32_000_000
"""The memory that RE2 may use for one pattern."""
_MAX_INSTRUCTIONS = 200_000

_TOKEN = re.compile(
    r"\\Q.*?(?:\\E|$)|\\[pPx]\{[^}]*\}|\\u[0-9a-fA-F]{4}|\\x..|\\[pP].|\\\d+|\\."
    r"|\(\?(?:P?<\w+>|[a-zA-Z-]*[:)])|\{\d+,?\d*\}"
    r"|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]|.",
    re.DOTALL,
)
_ESCAPE = re.compile(r"\\u[0-9a-fA-F]{4}|\\.", re.DOTALL)
# In RE2, \w, \s and \b know only ASCII, which would miss "Müller" and all of Russian.
_WORD = r"\pL\pN\pM_"
_IN_CLASS = {r"\w": _WORD, r"\s": r"\s\p{Zs}"}
_BLANK = r"[ \t\x{a0}\x{202f}]"
_OUTSIDE_CLASS = {
    " ": rf"(?:{_BLANK}+(?:\n{_BLANK}*)?|\n{_BLANK}*)",
    r"\w": f"[{_WORD}]",
    r"\W": f"[^{_WORD}]",
    r"\s": r"[\s\p{Zs}]",
    "'": "['’]",
    "’": "['’]",
}
_EDGE_OF_WORD = rf"(?:^|$|[^{_WORD}])"
_NOT_IN_WORDS = re.compile(r"[ ,:;/'\"-]|\\[^\w]|\\[sW]")
_IN_ONE_LINE = {r"\w", r"\d", r"\S", r"\."}
_TWO_OF_A_WORD = re.compile(r"\w\w")


class Pattern:
    """Blind to case. `^` and `$` are the ends of a line, and a space also matches a wrap."""

    def __init__(self, source: str) -> None:
        if len(source) > MAX_PATTERN_CHARS:
            raise QueryError(f"a pattern is past the limit of {MAX_PATTERN_CHARS:,} characters")
        self.source = source = source.encode(errors="replace").decode()
        self._tokens = _TOKEN.findall(source)
        if not source.strip():
            raise QueryError("a pattern is empty; use . to match every line")
        if unsupported := {r"\A", r"\Z", r"\z", r"\C"}.intersection(self._tokens):
            raise self.refusal(f"has {min(unsupported)}; use ^ and $ for the ends of a line")
        self.has_ascii_edges = r"\b" in self._tokens and source.isascii()
        """Its `\\b` is RE2's own, and so is wrong beside a letter such as ü."""
        self._regex = self._compiled(self._translated(r"\b"), captures=False)

    @cached_property
    def literals(self) -> Literals | None:
        # Hyperscan's \b is RE2's own, which only a pattern in ASCII keeps.
        return literals_in([t if t != r"\b" or self.has_ascii_edges else "^" for t in self._tokens])

    @cached_property
    def line_breaks(self) -> int | None:
        """The most that a match can hold, if there is a bound."""
        tokens = [token for token in self._tokens if token != r"\b"]
        classes = {token for token in tokens if token[0] in "[\\\n" and token not in _IN_ONE_LINE}
        if any(Pattern(f"a{token}a").occurs_in("a\na") for token in classes):
            return None
        gaps = tokens.count(" ") + (0 if self.has_ascii_edges else self._tokens.count(r"\b"))
        repeats = any(a in " )" and b[0] in "*+{" for a, b in pairwise(tokens))
        return None if gaps and repeats else gaps

    def find(self, text: Any, start: int, end: int) -> tuple[int, int] | None:
        """The first match in `text[start:end]`, which is UTF-8."""
        while start <= end and (match := self._regex.search(text, start, end)):
            first, last = match.span()
            if not self.has_ascii_edges or self._edges_hold(text, first, last):
                return first, last
            start = first + 1
        return None

    def occurs_in(self, text: str) -> bool:
        data = text.encode(errors="replace")
        return self.find(data, 0, len(data)) is not None

    def extract(self, text: str, group: int | None) -> str | None:
        """Of the first match. By default its first group if it has one, else all of it."""
        if not (match := self._with_groups.search(text.encode())):
            return None
        groups = self._with_groups.groups
        if (group or 0) > groups:
            raise self.refusal(f"has no group {group}")
        found: bytes | None = match[min(groups, 1) if group is None else group]
        return None if found is None else found.decode(errors="ignore")

    def refusal(self, reason: str) -> QueryError:
        return QueryError(" ".join(f"the pattern /{self.source:.80}/ {reason}".split()))

    def _edges_hold(self, text: Any, start: int, end: int) -> bool:
        """RE2 sees the edge of a word inside "Über", so such edges are looked at again."""
        if text[max(start - 1, 0) : end + 1].isascii():
            return True
        match = self._with_marked_edges.search(text, start, end)
        edges = (match.start(group) for group in self._with_marked_edges.groupindex.values())
        return not any(_is_inside_word(text, edge) for edge in edges if edge > 0)

    @cached_property
    def _with_groups(self) -> Any:
        return self._compiled(self._translated(r"\b"), captures=True)

    @cached_property
    def _with_marked_edges(self) -> Any:
        return self._compiled(self._translated(r"\b(?P<edge{}>)"), captures=True)

    def _translated(self, edge: str) -> str:
        parts = []
        for index, token in enumerate(self._tokens):
            if token == r"\b" and self.has_ascii_edges:
                parts.append(edge.format(index))
            elif token == r"\b":
                beside = self._tokens[max(index - 1, 0) : index + 2]
                parts.append("" if any(map(_NOT_IN_WORDS.fullmatch, beside)) else _EDGE_OF_WORD)
            elif token in _OUTSIDE_CLASS:
                parts.append(_OUTSIDE_CLASS[token])
            else:
                parts.append(token if token.startswith(r"\Q") else _ESCAPE.sub(_escaped, token))
        return "".join(parts)

    def _compiled(self, translated: str, *, captures: bool) -> Any:
        options = re2.Options()
        options.case_sensitive, options.log_errors = False, False
        options.never_capture, options.max_mem = not captures, MAX_PATTERN_BYTES
        try:
            regex = re2.compile(f"(?m){translated}".encode(), options)
        except re2.error as error:
            raise self.refusal(_explained(error)) from error
        if regex.programsize > _MAX_INSTRUCTIONS:
            raise self.refusal("is too large; use * or + in place of long repeats")
        return regex


def _escaped(match: re.Match[str]) -> str:
    escape = match[0]
    if escape.startswith(r"\u") and len(escape) == 6:
        return rf"\x{{{escape[2:]}}}"
    return _IN_CLASS.get(escape, escape if escape.isascii() else escape[1:])


def _is_inside_word(text: Any, offset: int) -> bool:
    before = text[max(offset - 4, 0) : offset].decode(errors="ignore")[-1:]
    after = text[offset : offset + 4].decode(errors="ignore")[:1]
    # Chinese and Japanese set no space around a Latin word.
    return bool(_TWO_OF_A_WORD.fullmatch(before + after)) and max(before, after) < "\u2e80"


def _explained(error: Exception) -> str:
    cause, _, where = error.args[0].decode(errors="replace").partition(": ")
    if where.startswith(("(?=", "(?!", "(?<")):
        return "looks ahead or behind, which is not supported; use having or without"
    if re.fullmatch(r"\\\d", where):
        return "refers back to a group, which is not supported"
    if "too large" in cause:
        return "is too large; use * or + in place of long repeats"
    return f"is not valid: {cause}; put \\ before a sign that is meant as it stands"
