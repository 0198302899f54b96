"""Facts, the quotes that they rest on, and what has been revised or is in dispute."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import Any, Literal

from pydantic import BaseModel

from treeseeker.text.words import terms, tokens

Standing = Literal["active", "replaced", "withdrawn"]

Cause = Literal[
    "conflict",  # Outweighed. The value returns only with a new source.
    "user",  # Rejected. The value never returns.
    "source",  # Its quote is gone or distrusted, which says nothing against the value.
]
USER, COMPUTED = "user", "computed"

_COPY_SIMILARITY = 0.9


class Source(BaseModel):
    kind: str
    """web, file, retriever, user or computed."""
    uri: str
    title: str = ""
    page: int | None = None
    published: str | None = None
    retrieved: str = ""
    metadata: dict[str, Any] = {}
    ocr: bool = False
    """The text was read from a picture, so a letter or digit may be wrong."""


class InputRow(BaseModel):
    uri: str
    page: int | None = None
    text: str


class Computation(BaseModel):
    """How code arrived at a count, a sum or "none"."""

    operation: str
    documents: list[str] = []
    """Every document that went in."""
    rows: list[InputRow] = []
    """The first of the rows or lines that went in."""
    row_count: int = 0


class Quote(BaseModel):
    """Words that code copied from a source, with a little of the text around them."""

    text: str
    before: str = ""
    after: str = ""
    heading: str | None = None
    source: Source
    digest: str = ""
    """A hash of the document, or of what went into a computation."""
    reader_version: int = 0
    """Of the code that turned its file into text."""
    computation: Computation | None = None

    @property
    def labelled(self) -> str:
        """The quote with its title and heading, which often name its subject."""
        return f"{self.source.title}\n{self.heading or ''}\n{self.text}"

    def is_copy_of(self, other: "Quote") -> bool:
        """Whether two quotes for one value count as one source: the same page, or the same text."""
        if self.source.uri == other.source.uri or (self.digest and self.digest == other.digest):
            return True
        mine, theirs = (tokens(f"{q.before} {q.text} {q.after}") for q in (self, other))
        return SequenceMatcher(None, mine, theirs, autojunk=False).ratio() >= _COPY_SIMILARITY


class Assertion(BaseModel):
    """One atomic statement about a named entity."""

    entity: str
    attribute: str
    value: str
    statement: str
    assumption: str = ""
    """What must be assumed, where its quotes point to it without stating it."""
    confidence: float | None = None
    """The probability that its reader gave it, where the model tells that."""

    @property
    def is_extract(self) -> bool:
        """Whether it is some words of a source as they stand, with no value picked out."""
        return self.value == self.statement

    def same_subject(self, other: "Assertion") -> bool:
        return tokens(self.entity) == tokens(other.entity) and (
            terms(self.attribute) == terms(other.attribute)
        )


class BoundEvidence(BaseModel):
    id: str
    fact: str
    node: str
    """The node that found it. A repaired node holds it too."""
    quote: Quote
    status: Standing = "active"


class Fact(Assertion):
    id: str
    evidence: list[str] = []
    status: Standing = "active"
    replaced_by: str | None = None
    fell_to: Cause | None = None
    challenged: bool = False


class Correction(BaseModel):
    """A confirmed verdict that a fact is wrong."""

    old: str
    new: str | None
    """None where nothing takes its place."""
    reason: str
    cause: Cause = "conflict"


class FactRevision(Correction):
    """A correction as carried out."""

    withdrawn_facts: list[str] = []
    withdrawn_nodes: list[str] = []
    reopened_goals: list[str] = []
    withdrawn_goals: list[str] = []


class FactDispute(BaseModel):
    facts: list[str]
    reason: str


def independent(quotes: Iterable[Quote]) -> list[Quote]:
    """The quotes, less those that are copies of an earlier one."""
    kept: list[Quote] = []
    for quote in quotes:
        if not any(quote.is_copy_of(other) for other in kept):
            kept.append(quote)
    return kept
