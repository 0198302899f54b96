"""From a run's result to the cells of its row."""

from collections.abc import Iterable

from treeseeker.batch.questions import RowQuestion, field_of
from treeseeker.report import phrases
from treeseeker.report.plain import one_line
from treeseeker.report.result import Result
from treeseeker.report.schema import Evidence
from treeseeker.text.words import contains, coverage, unique


def cells_of(inquiry: RowQuestion, result: Result) -> list[str]:
    """An answer, its status, its quotes and their sources for each question, then the run's id."""
    cells = []
    for column, _ in inquiry.parts:
        if column is None:
            cells += [result.answer or "", result.status, *_support(_cited(result))]
        else:
            name = field_of(column)
            value, field = (result.data or {}).get(name), result.fields.get(name)
            status = field.status if field else "failed"
            evidence = _evidence(result, field.evidence if field else [])
            cells += [_shown(value), status, *_support(evidence)]
    return [*cells, result.run_id]


def unanswered(questions: int, status: str, run_id: str = "") -> list[str]:
    return [*["", status, "", ""] * questions, run_id]


def has_failed(cells: list[str]) -> bool:
    return "failed" in cells[1:-1:4]


def _shown(value: object) -> str:
    if isinstance(value, list):
        return "; ".join(map(_shown, value))
    return "" if value is None else str(value)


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
    """The quotes and the sources, a line for each, numbered alike when there are several."""
    pairs = list(dict.fromkeys((one_line(item.quote), _source(item)) for item in evidence))
    marks = [f"[{number}] " for number in range(1, len(pairs) + 1)] if len(pairs) > 1 else [""]
    return [
        "\n".join(mark + pair[side] for mark, pair in zip(marks, pairs, strict=False))
        for side in (0, 1)
    ]


def _source(item: Evidence) -> str:
    place, label = phrases.place(item.source.uri), phrases.label(item.source)
    return one_line(f"{place} ({label})" if label else place)
