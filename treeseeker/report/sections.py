"""The result of an open question: the brief's sections, and what it does not cover."""

from typing import Any

from treeseeker.report import phrases
from treeseeker.report.brief import brief_markdown
from treeseeker.report.result import Section, Statement, Unresolved
from treeseeker.state import plan
from treeseeker.state.drafts import Part
from treeseeker.state.goals import REFERENCE
from treeseeker.state.run import Run
from treeseeker.text.words import unique

TABLE = "Options compared"


def briefed(run: Run, unresolved: list[Unresolved]) -> dict[str, Any]:
    parts = run.draft.parts if run.draft else []
    by_heading: dict[str, list[Statement]] = {}
    for part in parts:
        if part.claims:
            by_heading.setdefault(TABLE if part.criteria else part.heading, []).extend(_said(part))
    sections = [Section(heading=name, statements=said) for name, said in by_heading.items()]
    blocked = [goal for goal in plan.targets(run) if goal.status == "waiting"]
    missing = [gap for part in parts for gap in _gaps(part)] + [_unfilled(g.asked) for g in blocked]
    unresolved = unresolved + [Unresolved(goal=gap, queries=[], unreadable=[]) for gap in missing]
    is_impaired = run.impaired or any(goal.impaired for goal in plan.current(run))
    if not sections:
        status = "failed" if is_impaired else "not_found"
        return {"status": status, "answer": None, "unresolved": unresolved}
    cited = (id for section in sections for said in section.statements for id in said.evidence)
    sources = phrases.counted(len({run.evidence[id].quote.source.uri for id in cited}), "source")
    is_partial = unresolved or is_impaired or run.stop_reason or run.open_disputes()
    return {
        "status": "partial" if is_partial else "answered",
        "answer": f"A brief in {phrases.counted(len(sections), 'section')}, from {sources}",
        "sections": sections,
        "report": brief_markdown(sections, unique(gap.goal for gap in unresolved)),
        "unresolved": unresolved,
    }


def _said(part: Part) -> list[Statement]:
    row = part.heading if part.criteria else None
    order = {column: place for place, column in enumerate(part.criteria)}
    return [
        Statement(text=c.translation or c.text, evidence=c.evidence, row=row, column=c.column)
        for c in sorted(part.claims, key=lambda claim: order.get(claim.column or "", 0))
    ]


def _gaps(part: Part) -> list[str]:
    if not part.claims:
        return [part.heading]
    filled = {claim.column for claim in part.claims}
    return [f"{part.heading}: {column}" for column in part.criteria if column not in filled]


def _unfilled(question: str) -> str:
    return REFERENCE.sub("…", question)
