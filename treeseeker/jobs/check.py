"""A check of a draft: a goal for each claim, and a verdict for every sentence."""

from collections import Counter
from typing import Any

from treeseeker.jobs.claims import adopt_claims, find_claims
from treeseeker.jobs.stances import StanceInput, StanceJob, stance_input, stance_of
from treeseeker.nodes.deps import Deps
from treeseeker.report import draft, phrases
from treeseeker.report.schema import Verdict
from treeseeker.state.goals import Answer
from treeseeker.state.jobs import SentenceClaim
from treeseeker.state.run import Run
from treeseeker.text.words import unique


class CheckJob(StanceJob):
    async def plan(self, run: Run, deps: Deps) -> None:
        adopt_claims(run, await find_claims(run, deps))

    def to_judge(self, run: Run) -> list[StanceInput]:
        return [
            _of_claim(run, claim, answer)
            for claim in run.job.claims
            if claim.goal
            for answer in run.goals[claim.goal].answers
        ]

    def result(self, run: Run) -> dict[str, Any]:
        """Its verdicts already say what was not found, so no goal is listed as unresolved."""
        return _verdicts(run) | {"unresolved": []}


def _of_claim(run: Run, claim: SentenceClaim, answer: Answer) -> StanceInput:
    return stance_input(run, claim.text, claim.value, run.goals[claim.goal or ""], answer)


def _verdicts(run: Run) -> dict[str, Any]:
    judged = [(claim, _gap(run, claim)) for claim in run.job.claims]
    verdicts = [_verdict(run, claim, gap) for claim, gap in judged]
    tally = Counter(draft.kind(verdict) for verdict in verdicts)
    names = [name for name in draft.GRAVEST_FIRST if tally[name]]
    answer = ", ".join(f"{tally[name]} {phrases.spoken(name)}" for name in names)
    has_gaps = any(gap for _, gap in judged)
    if has_gaps and all(verdict.verdict == "not_checkable" for verdict in verdicts):
        return {"status": "failed", "answer": None, "verdicts": verdicts}
    return {"status": "partial" if has_gaps else "answered", "answer": answer, "verdicts": verdicts}


def _gap(run: Run, claim: SentenceClaim) -> str | None:
    """Why a claim that could be checked was not."""
    if claim.goal is None:
        return claim.note if claim.is_unread else None
    goal = run.goals[claim.goal]
    if any(not stance_of(run, _of_claim(run, claim, a)) for a in goal.answers):
        return "Not checked: the quotes that were found could not be judged."
    if not goal.answers and goal.impaired:
        return "Not checked: a search or a model call failed."
    return "Not checked: the budget ended first." if goal.status == "open" else None


def _verdict(run: Run, claim: SentenceClaim, gap: str | None) -> Verdict:
    sentence = run.job.sentences[claim.sentence]
    verdict = Verdict(sentence=sentence, claim=claim.text, verdict="not_checkable")
    if gap or claim.goal is None:
        verdict.note = gap or claim.note
        return verdict
    goal = run.goals[claim.goal]

    def taking(stance: str) -> list[Answer]:
        judged = ((a, _of_claim(run, claim, a)) for a in goal.answers)
        return [answer for answer, contrast in judged if stance_of(run, contrast) == stance]

    backing, against = taking("supports"), taking("contradicts")
    cited = [id for answer in backing or against or goal.answers for id in answer.facts]
    rivals = [id for d in run.open_disputes() if set(d.facts) & set(cited) for id in d.facts]
    # A yes and a no cannot both hold, whether or not their facts were found to conflict.
    if backing and (rivals or (against and goal.kind == "yes_no")):
        verdict.verdict = "disputed"
        cited += rivals + [id for answer in against for id in answer.facts]
    else:
        verdict.verdict = "supported" if backing else "contradicted" if against else "no_evidence"
    if verdict.verdict == "contradicted" and goal.kind == "value":
        verdict.correction = " or ".join(answer.value for answer in against)
    if verdict.verdict == "no_evidence" and cited:
        verdict.note = "The nearest quotes neither support nor contradict it."
    verdict.evidence = [item.id for id in unique(cited) for item in run.evidence_for(id)]
    return verdict
