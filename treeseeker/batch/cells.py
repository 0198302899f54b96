"""From a run's result to the cells of its row."""

from collections.abc import Iterable
from typing import Any

from treeseeker.batch.questions import RowQuestion
from treeseeker.report import phrases
from treeseeker.report.plain import one_line
from treeseeker.report.result import Result
from treeseeker.report.schema import Evidence, FieldSupport
from treeseeker.text.words import contains, coverage, unique

_MISSING = FieldSupport(status="failed", evidence=[])


def cells_of(inquiry: RowQuestion, result: Result) -> list[str]:
    """An answer, its status, its quotes and their sources for each question, then the run's id."""
    answers = [_field(result, field.name) for field in inquiry.wanted]
    cells = []
    for answer, status, evidence in answers or [(result.answer, result.status, _cited(result))]:
        quotes, sources, pages = _support(evidence)
        cells += [answer or "", status, quotes, sources, *[pages] * bool(inquiry.document)]
    return [*cells, result.run_id]


def _field(result: Result, name: str) -> tuple[str | None, str, list[Evidence]]:
    """A field of a list's objects, `parties[].name`, gives its value for each of them in turn."""
    group, is_member, rest = name.partition("[].")
    value = _at(result.data, group)
    if is_member and value:
        values = [_at(member, rest) for member in value]
        names = [f"{group}[{place}].{rest}" for place in range(len(value))]
    else:
        values, names = [value], [group]
    supports = [result.fields.get(own, _MISSING) for own in names]
    shown = [_shown(own, support) for own, support in zip(values, supports, strict=True)]
    statuses = {support.status for support in supports}
    return (
        # A member without a value keeps its place, so that the columns of one list line up.
        "; ".join(text or "?" for text in shown) if any(shown) else None,
        statuses.pop() if len(statuses) == 1 else "partial" if any(shown) else "failed",
        _evidence(result, (id for support in supports for id in support.evidence)),
    )


def _at(data: Any, name: str) -> Any:
    for key in name.split("."):
        data = (data or {}).get(key)
    return data


def _shown(value: object, support: FieldSupport) -> str:
    """The source's words stand in for a value that its type cannot hold."""
    if value is None or value == []:
        return support.text or ""
    return f"{support.qualifier} {_text(value)}" if support.qualifier else _text(value)


def _text(value: object) -> str:
    if isinstance(value, list):
        return "; ".join(map(_text, value))
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _evidence(result: Result, ids: Iterable[str]) -> list[Evidence]:
    by_id = {item.id: item for item in result.evidence}
    return [by_id[id] for id in unique(ids)]


def _cited(result: Result) -> list[Evidence]:
    """Every cited quote, led by the one that holds the answer. The rest keep the claims' order."""
    if result.answer is None:
        return []
    answer = result.answer
    cited = _evidence(result, (id for claim in result.claims for id in claim.evidence))

    def holds(item: Evidence) -> tuple[bool, bool, float]:
        return (
            contains(item.quote, answer),
            contains(item.statement, answer),
            coverage(answer, item.quote),
        )

    lead = max(cited, key=holds, default=None)
    return sorted(cited, key=lambda item: item is not lead)


def _support(evidence: list[Evidence]) -> list[str]:
    """The quotes, sources and pages, a line for each, numbered alike when there are several."""
    lines = list(
        dict.fromkeys(
            (one_line(item.quote), _source(item), str(item.source.page or "")) for item in evidence
        )
    )
    marks = [f"[{number}] " for number in range(1, len(lines) + 1)] if len(lines) > 1 else [""]
    return [
        "\n".join(mark + line[side] for mark, line in zip(marks, lines, strict=False) if line[side])
        for side in range(3)
    ]


def _source(item: Evidence) -> str:
    place, label = phrases.place(item.source.uri), phrases.label(item.source)
    return one_line(f"{place} ({label})" if label else place)
