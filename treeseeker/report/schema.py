"""The public result of a run. Fields and enumerations may grow; none changes its meaning."""

from collections.abc import Iterable
from typing import Any, Literal

from pydantic import BaseModel

from treeseeker.state.facts import Computation, Source, Standing
from treeseeker.state.jobs import Change
from treeseeker.state.usage import Usage

Status = Literal["answered", "partial", "not_found", "failed"]


class Claim(BaseModel):
    text: str
    evidence: list[str]
    verified: bool
    independent_sources: int
    """For the least supported fact that it cites."""
    challenged: bool
    derivation: str | None = None


class Evidence(BaseModel):
    id: str
    statement: str
    quote: str
    status: Standing
    source: Source
    assumption: str | None = None
    """What must be assumed, where the quote only makes the statement likely."""
    computation: Computation | None = None
    """For a count or a sum: the operation, and what went into it."""


class Revision(BaseModel):
    old: list[str]
    new: list[str]
    reason: str
    withdrawn: list[str]
    distrusted: str | None = None
    """A source that was dropped while the fact stood: `new` is what still supports it."""
    run_id: str | None = None
    date: str | None = None
    """The run that made it, and that run's day. Filled in where the record is at hand."""


class Dispute(BaseModel):
    evidence: list[str]
    reason: str


class Unresolved(BaseModel):
    goal: str
    queries: list[str]
    unreadable: list[str]


class FieldSupport(BaseModel):
    status: Status
    evidence: list[str]
    """What states the value comes first, then the steps that led to it."""
    text: str | None = None
    """The value as its source writes it. It is kept even where the field's value is None."""
    qualifier: str | None = None
    """Such as "about" or "up to", which a number cannot hold."""


class Verdict(BaseModel):
    sentence: str
    claim: str
    verdict: Literal["supported", "contradicted", "disputed", "no_evidence", "not_checkable"]
    evidence: list[str] = []
    correction: str | None = None
    """The value that the sources give, where the claim has another."""
    note: str | None = None


class Statement(BaseModel):
    """A sentence or table cell of a brief. With no evidence, it is an inference."""

    text: str
    evidence: list[str]
    row: str | None = None
    column: str | None = None
    is_step: bool = False
    """One of a numbered list."""


class Section(BaseModel):
    heading: str
    statements: list[Statement]


class QuestionFinding(BaseModel):
    """How a file stands on one question of a comparison."""

    question: str
    outcome: Literal["agreeing", "differing", "silent", "uncompared"]
    value: str | None = None
    evidence: list[str] = []
    other_value: str | None = None
    other_evidence: list[str] = []


class FileFinding(BaseModel):
    uri: str
    outcome: Literal["agreeing", "differing", "silent", "unreadable", "uncompared"]
    """Uncompared: the other side has no value, or the run ended first. `note` says which."""
    value: str | None = None
    evidence: list[str] = []
    other_value: str | None = None
    """What the file was compared with."""
    other_evidence: list[str] = []
    note: str | None = None
    questions: list[QuestionFinding] = []
    """Where the comparison asks several. The fields above are of the gravest outcome."""


class Coverage(BaseModel):
    """How much of the user's documents the run looked at."""

    documents: int
    scanned: int
    """Searched from end to end by code, in the widest scan."""
    read: int
    """Shown to the model, whole or in part."""
    unreadable: int
    not_reached: int
    """Documents, matches or rows that a list or a count still lacks."""


class ResultData(BaseModel):
    run_id: str
    parent_run_id: str | None = None
    question: str
    status: Status
    answer: str | None
    stop_reason: str
    claims: list[Claim] = []
    evidence: list[Evidence] = []
    revisions: list[Revision] = []
    disputes: list[Dispute] = []
    unresolved: list[Unresolved] = []
    assumptions: list[str] = []
    warnings: list[str] = []
    usage: Usage
    coverage: Coverage | None = None
    """None without documents."""

    changed: bool | None = None
    """After a refresh: whether anything was added, changed or removed."""
    changes: list[Change] = []
    data: dict[str, Any] | None = None
    """With a schema: each field's value, or None for a field with no evidence."""
    fields: dict[str, FieldSupport] = {}
    verdicts: list[Verdict] = []
    """For a checked draft: one or more for each of its sentences, in order."""
    report: str | None = None
    """A brief or an explanation, as Markdown."""
    sections: list[Section] = []
    """The same, in parts."""
    files: list[FileFinding] = []
    """When the question is whether sources agree: every one of the user's files."""

    def cited(self, ids: Iterable[str]) -> list[Evidence]:
        """The evidence with these ids, in their order."""
        by_id = {item.id: item for item in self.evidence}
        return [by_id[id] for id in dict.fromkeys(ids) if id in by_id]
