"""A brief: written and verified part by part, so that no prompt grows with its length."""

from typing import Any

from treeseeker.jobs import parts
from treeseeker.jobs.answer import AnswerJob
from treeseeker.jobs.result import unresolved_goals
from treeseeker.nodes.answer.context import quoted
from treeseeker.nodes.answer.verify import Entailment, cite, entails, faithful
from treeseeker.nodes.asking import topic_of
from treeseeker.nodes.deps import Deps, metered
from treeseeker.report import phrases
from treeseeker.report.brief import brief_markdown
from treeseeker.report.schema import Section, Statement, Unresolved
from treeseeker.state import plan
from treeseeker.state.drafts import Draft, DraftClaim, Part
from treeseeker.state.goals import REFERENCE
from treeseeker.state.jobs import JobRules
from treeseeker.state.run import Run
from treeseeker.text.words import unique

TABLE = "Options compared"


class BriefJob(AnswerJob):
    rules = JobRules()

    async def write(self, run: Run, deps: Deps) -> Draft:
        topics = parts.topics(run)
        return Draft(parts=[parts.kept(run, t) or await _written(run, t, deps) for t in topics])

    async def verify(self, run: Run, draft: Draft, deps: Deps) -> Draft:
        for part in [part for part in draft.parts if not part.is_checked]:
            await _verify_part(run, part, deps)
        draft.claims = [claim for part in draft.parts for claim in part.claims if claim.facts]
        return draft

    def result(self, run: Run) -> dict[str, Any]:
        return _sections(run, unresolved_goals(run))


async def _written(run: Run, topic: parts.SectionInput, deps: Deps) -> Part:
    with metered(run, "answer") as meter:
        claims = await deps.use(parts.write_section)(deps.model, topic, meter)
    if claims is None:
        run.impaired = True
        return Part(heading=topic.heading, claims=parts.plain_claims(topic))
    criteria = topic.criteria if any(claim.column for claim in claims) else []
    return Part(heading=topic.heading, criteria=criteria, claims=claims, basis=topic.basis)


async def _verify_part(run: Run, part: Part, deps: Deps) -> None:
    cited = cite(run, Draft(claims=part.claims))
    grounded = [item for item in cited if item.is_grounded]
    verdicts: Entailment | None = Entailment([], answer=True)
    if grounded:
        with metered(run, "answer") as meter:
            verdicts = await deps.use(entails)(
                deps.model, topic_of(run), Draft(parts=[part]), grounded, meter
            )
    if verdicts is None:
        run.warn(f'"{part.heading}" could not be verified, so its quotes stand in for it.')
        run.impaired, part.basis = True, ""
        part.claims = [_verbatim(run, item.claim) for item in cited]
    else:
        for item, entailed in zip(grounded, verdicts.claims, strict=True):
            item.claim.verified = entailed
        part.claims = parts.sifted(part, grounded)
    for claim in part.claims:
        claim.translation = faithful(claim.translation, claim.text)
    parts.fix_evidence(run, part)
    part.is_checked = True


def _verbatim(run: Run, claim: DraftClaim) -> DraftClaim:
    return quoted(run, claim.facts[0]).model_copy(update={"column": claim.column})


def _sections(run: Run, unresolved: list[Unresolved]) -> dict[str, Any]:
    written = run.draft.parts if run.draft else []
    by_heading: dict[str, list[Statement]] = {}
    for part in written:
        if part.claims:
            by_heading.setdefault(TABLE if part.criteria else part.heading, []).extend(_said(part))
    sections = [Section(heading=name, statements=said) for name, said in by_heading.items()]
    blocked = [goal for goal in plan.targets(run) if goal.status == "waiting"]
    missing = [gap for part in written for gap in _gaps(part)] + [
        _unfilled(g.asked) for g in blocked
    ]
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
