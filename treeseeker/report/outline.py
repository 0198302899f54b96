"""A result as headed lists of plain lines, for the terminal, Markdown and notebook views."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from treeseeker.report import phrases
from treeseeker.report.brief import INFERENCE, marks
from treeseeker.report.schema import Claim, FileFinding, ResultData, Statement, Verdict
from treeseeker.state.facts import Computation, Source

_ROWS_SHOWN = 10


@dataclass(frozen=True)
class Item:
    text: str
    details: list[str] = field(default_factory=list)
    tag: str = ""
    """A verdict or an outcome, which leads the line."""
    aside: str = ""
    """How well it is supported, which ends the line."""


def cited(statements: list[Statement]) -> str:
    return " ".join(f"{said.text} {marks(said.evidence) or INFERENCE}" for said in statements)


def listed_claims(result: ResultData) -> list[Claim]:
    """Verdicts, files and fields show every claim in its place, and sections the verified ones."""
    if result.verdicts or result.files or result.data:
        return []
    return [claim for claim in result.claims if not (result.sections and claim.verified)]


def contradicts(result: ResultData) -> bool:
    """Such a check is `answered`, but must not look like good news."""
    return any(verdict.verdict == "contradicted" for verdict in result.verdicts)


def files_by_concern(result: ResultData) -> list[FileFinding]:
    order = ["differing", "unreadable", "uncompared", "agreeing", "silent"]
    return sorted(result.files, key=lambda file: order.index(file.outcome))


def sources(result: ResultData, ids: list[str]) -> list[Source]:
    return [item.source for item in result.evidence if item.id in ids]


def sections(result: ResultData) -> Iterator[tuple[str, list[Item]]]:
    """Only those that have something in them. A brief's own sections go before these."""
    found = {
        "Changes": [
            Item(
                _marked(change.text, change.evidence),
                [phrases.place(change.uri)] if change.uri else [],
                tag=phrases.CHANGES[change.kind],
            )
            for change in result.changes
        ],
        "Fields": [_field(result, name, value) for name, value in (result.data or {}).items()],
        "Verdicts": [_verdict(verdict) for verdict in result.verdicts],
        "Files": [_file(result, file) for file in files_by_concern(result)],
        "Assumed": [Item(text) for text in result.assumptions],
        "Claims" if result.answer else "Found so far": [
            Item(
                _marked(claim.text, claim.evidence),
                [claim.derivation] if claim.derivation not in (None, claim.text) else [],
                aside=phrases.standing(claim, result),
            )
            for claim in listed_claims(result)
        ],
        "Disputed": [Item(d.reason, _said(result, d.evidence)) for d in result.disputes],
        "Revised": [
            Item(
                revision.reason,
                [f"was: {line}" for line in _said(result, revision.old)]
                + [f"now: {line}" for line in _said(result, revision.new)]
                + [f"withdrawn with it: {line}" for line in _said(result, revision.withdrawn)],
            )
            for revision in result.revisions
        ],
        "Not covered" if result.sections else "Unresolved": [
            Item(
                gap.goal,
                [f"searched: {query}" for query in gap.queries]
                + [f"could not read: {uri}" for uri in gap.unreadable],
            )
            for gap in result.unresolved
        ],
        "Quotes": [
            Item(
                f"[{item.id}] “{item.quote}”",
                list(filter(None, [phrases.label(item.source), phrases.address(item.source)]))
                + _worked(item.computation),
                aside=item.status * (item.status != "active"),
            )
            for item in result.evidence
        ],
        "Warnings": [Item(text) for text in result.warnings],
    }
    return ((heading, items) for heading, items in found.items() if items)


def _worked(computation: Computation | None) -> list[str]:
    return [computation.operation, *phrases.inputs(computation, _ROWS_SHOWN)] if computation else []


def _marked(text: str, ids: list[str]) -> str:
    return f"{text} {marks(ids)}".strip()


def _said(result: ResultData, ids: list[str]) -> list[str]:
    by_statement: dict[str, list[str]] = {}
    for item in result.evidence:
        if item.id in ids:
            by_statement.setdefault(item.statement, []).append(item.id)
    return [_marked(statement, ids) for statement, ids in by_statement.items()]


def _field(result: ResultData, name: str, value: object) -> Item:
    support = result.fields.get(name)
    is_doubtful = support and support.status in ("partial", "failed")
    return Item(
        _marked(f"{name}: {phrases.value(value)}", support.evidence if support else []),
        aside=support.status if support and is_doubtful else "",
    )


def _verdict(verdict: Verdict) -> Item:
    details = [f"claim: {verdict.claim}"] if verdict.claim not in ("", verdict.sentence) else []
    if verdict.correction:
        details.append(f"the sources say: {verdict.correction}")
    details += filter(None, [verdict.note])
    text = _marked(verdict.sentence, verdict.evidence)
    return Item(text, details, tag=phrases.spoken(verdict.verdict))


def _file(result: ResultData, file: FileFinding) -> Item:
    def side(value: str, ids: list[str]) -> str:
        labels = (phrases.label(s) or phrases.place(s.uri) for s in sources(result, ids))
        where = "; ".join(dict.fromkeys(labels))
        return _marked(value + f" ({where})" * bool(where), ids)

    details = [
        file.value and f"says: {side(file.value, file.evidence)}",
        file.other_value and f"compared with: {side(file.other_value, file.other_evidence)}",
        file.note,
    ]
    return Item(phrases.place(file.uri), list(filter(None, details)), tag=file.outcome)
