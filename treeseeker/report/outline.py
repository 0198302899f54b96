"""A result as headed lists of plain lines, for the terminal, Markdown, notebook and Word views."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from treeseeker.report import draft, links, phrases
from treeseeker.report.brief import INFERENCE, marks
from treeseeker.report.schema import (
    Claim,
    Evidence,
    FileFinding,
    QuestionFinding,
    ResultData,
    Revision,
    Statement,
)
from treeseeker.state.facts import Computation

_ROWS_SHOWN = 10


@dataclass(frozen=True)
class Line:
    text: str
    evidence: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return f"{self.text} {marks(self.evidence, ranges=True)}".strip()


@dataclass(frozen=True)
class Item:
    line: Line
    details: list[Line] = field(default_factory=list)
    tag: str = ""
    """A verdict, an outcome or a field's name, which leads the line."""
    aside: str = ""
    """How well it is supported, which ends the line."""


@dataclass(frozen=True)
class Side:
    """One part of a revision."""

    kind: str
    caption: str
    evidence: list[str]


def cited(statements: list[Statement]) -> str:
    return " ".join(
        f"{said.text} {marks(said.evidence, ranges=True) or INFERENCE}" for said in statements
    )


def listed_claims(result: ResultData) -> list[Claim]:
    """Verdicts, files and fields show every claim in its place, and sections the verified ones."""
    if result.verdicts or result.files or result.data:
        return []
    return [claim for claim in result.claims if not (result.sections and claim.verified)]


def contradicts(result: ResultData) -> bool:
    """Such a check is `answered`, but must not look like good news."""
    return any(verdict.verdict == "contradicted" for verdict in result.verdicts)


def files_by_concern(result: ResultData) -> list[tuple[str, FileFinding]]:
    """Each with the shortest path that tells it from the others."""
    order = ["differing", "unreadable", "uncompared", "agreeing", "silent"]
    names = links.short_places(file.uri for file in result.files)
    files = sorted(result.files, key=lambda file: order.index(file.outcome))
    return [(names[file.uri], file) for file in files]


def sides(result: ResultData, revision: Revision) -> list[Side]:
    """What replaced a fact may have fallen in its turn, and is then not what holds now."""
    present = [item.id for item in result.cited(revision.new) if item.status == "active"]
    if revision.distrusted:
        found = [Side("old", "distrusted", revision.old), Side("new", "still stands", present)]
    elif not revision.new:
        found = [Side("old", "withdrawn", revision.old)]
    elif present:
        found = [Side("old", "was", revision.old), Side("new", "now", present)]
    else:
        found = [Side("old", "was", revision.old), Side("old", "then, for a time", revision.new)]
    return [side for side in found if side.evidence]


def inputs(computation: Computation, limit: int) -> list[str]:
    """The rows behind a result, each with its place, and any documents that those do not name."""
    names = links.short_places([*computation.documents, *(row.uri for row in computation.rows)])
    shown = computation.rows[:limit]
    rows = [f"{r.text} ({names[r.uri]}{f', page {r.page}' * bool(r.page)})" for r in shown]
    if (more := computation.row_count - len(rows)) > 0:
        rows.append(f"and {more:,} more" if rows else phrases.counted(more, "row"))
    if set(computation.documents) - {row.uri for row in shown}:
        documents = [names[uri] for uri in computation.documents]
        count = phrases.counted(len(documents), "document")
        rows.append(f"from {count}: {phrases.listed(documents, limit)}")
    return rows


def sections(result: ResultData) -> Iterator[tuple[str, list[Item]]]:
    """Only those that have something in them. A brief's own sections go before these."""
    found = {
        "Changes": [
            Item(
                Line(change.text, change.evidence),
                _lines(phrases.place(change.uri)),
                tag=phrases.CHANGES[change.kind],
            )
            for change in result.changes
        ],
        "Fields": [_field(result, name) for name in result.data or {}],
        "Verdicts": [
            _sentence(result, span) for span in draft.judged(result.question, result.verdicts)
        ],
        "Files": [_file(result, name, file) for name, file in files_by_concern(result)],
        "Assumed": [Item(Line(text)) for text in result.assumptions],
        "Claims" if result.answer else "Found so far": [
            Item(
                Line(claim.text, claim.evidence),
                _lines(claim.derivation if claim.derivation != claim.text else None),
                aside=phrases.standing(claim, result),
            )
            for claim in listed_claims(result)
        ],
        "Disputed": [Item(Line(d.reason), _said(result, d.evidence)) for d in result.disputes],
        "Revised": [_revision(result, revision) for revision in result.revisions],
        "Not covered" if result.sections else "Unresolved": [
            Item(
                Line(gap.goal),
                [Line(f"searched: {query}") for query in dict.fromkeys(gap.queries)]
                + [Line(f"could not read: {phrases.place(uri)}") for uri in gap.unreadable],
            )
            for gap in result.unresolved
        ],
        "Quotes": [quote(item) for item in result.evidence],
        "Warnings": [Item(Line(text)) for text in result.warnings],
    }
    return ((heading, items) for heading, items in found.items() if items)


def quote(item: Evidence) -> Item:
    details = [phrases.label(item.source), phrases.address(item.source)]
    if item.assumption:
        details.append(phrases.assumption(item.assumption))
    if item.computation:
        details += [item.computation.operation, *inputs(item.computation, _ROWS_SHOWN)]
    aside = item.status * (item.status != "active")
    return Item(Line(f"[{item.id}] “{item.quote}”"), _lines(*details), aside=aside)


def _lines(*texts: str | None) -> list[Line]:
    return [Line(text) for text in texts if text]


def _said(result: ResultData, ids: list[str], lead: str = "") -> list[Line]:
    by_statement: dict[str, list[str]] = {}
    for item in result.cited(ids):
        by_statement.setdefault(item.statement, []).append(item.id)
    return [Line(lead + statement, ids) for statement, ids in by_statement.items()]


def _revision(result: ResultData, revision: Revision) -> Item:
    parts = [*sides(result, revision), Side("old", "withdrawn with it", revision.withdrawn)]
    details = [line for p in parts for line in _said(result, p.evidence, f"{p.caption}: ")]
    return Item(Line(revision.reason), details, aside=phrases.origin(revision))


def _field(result: ResultData, name: str) -> Item:
    support = result.fields.get(name)
    ids = support.evidence if support else []
    doubts = [support.status] if support and support.status in ("partial", "failed") else []
    return Item(
        Line(phrases.field_value(result, name), ids),
        _lines(phrases.as_written(result, name)),
        tag=name,
        aside=", ".join(doubts + phrases.caveats(result, ids)),
    )


def _sentence(result: ResultData, span: draft.DraftSpan) -> Item:
    """A sentence with several claims has a line for each."""
    is_single = len(span.verdicts) == 1
    details = []
    for verdict in span.verdicts:
        lead = "claim" if is_single else phrases.spoken(draft.kind(verdict))
        if verdict.claim and not (is_single and verdict.claim == span.text):
            details.append(Line(f"{lead}: {verdict.claim}", [] if is_single else verdict.evidence))
        correction = verdict.correction and f"the sources say: {verdict.correction}"
        details += _lines(correction, verdict.note)
    return Item(
        Line(span.text, span.evidence if is_single else []),
        details,
        tag=phrases.spoken(span.verdict),
        aside=", ".join(phrases.caveats(result, span.evidence)),
    )


def _file(result: ResultData, name: str, file: FileFinding) -> Item:
    def side(lead: str, value: str | None, ids: list[str]) -> list[Line]:
        sources = (item.source for item in result.cited(ids))
        where = "; ".join(dict.fromkeys(links.origin(source, places) for source in sources))
        return [Line(f"{lead}: {value}" + f" ({where})" * bool(where), ids)] if value else []

    def both(found: FileFinding | QuestionFinding) -> list[Line]:
        own = side("says", found.value, found.evidence)
        return own + side("compared with", found.other_value, found.other_evidence)

    places = links.short_places(other.uri for other in result.files)
    details = [] if file.questions else both(file)
    for found in file.questions:
        lines = both(found)
        text = ", ".join([phrases.spoken(found.outcome), *(line.text for line in lines)])
        details.append(Line(f"{found.question} — {text}", found.evidence + found.other_evidence))
    return Item(Line(name), details + _lines(file.note), tag=phrases.spoken(file.outcome))
