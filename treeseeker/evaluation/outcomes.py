"""What a method did with one question, and the marks that it gets for it."""

from dataclasses import dataclass, field
from typing import Any, Literal, Self

from pydantic import BaseModel, Field

from treeseeker.evaluation.matching import exact_match, f1
from treeseeker.evaluation.suites import Question
from treeseeker.report.result import Result
from treeseeker.report.schema import Status
from treeseeker.state.facts import Source
from treeseeker.state.run import Event
from treeseeker.state.trees import Acting
from treeseeker.state.usage import Usage
from treeseeker.text.words import contains, unique

Verdict = Literal["right", "wrong", "abstained", "failed"]


class CitedClaim(BaseModel):
    text: str
    passages: list[str]


@dataclass
class Attempt:
    """The one shape in which the graph and the baselines hand in their work."""

    status: Status
    answer: str | None = None
    cited: list[Source] = field(default_factory=list)
    claims: list[CitedClaim] = field(default_factory=list)
    repairs: int = 0
    disputes: int = 0
    usage: Usage = field(default_factory=Usage)
    stop_reason: str = ""
    warnings: list[str] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    seconds: float = 0.0
    peak_prompt: int = 0
    calls: list[dict[str, Any]] = field(default_factory=list)

    @classmethod
    def of(cls, result: Result, events: list[Event]) -> Self:
        cited = {id for claim in result.claims for id in claim.evidence}
        quotes = {}
        for item in result.evidence:
            origin = item.computation.operation if item.computation else item.source.title
            quotes[item.id] = f"{origin}: {item.quote}"
        return cls(
            status=result.status,
            answer=result.answer,
            cited=[item.source for item in result.evidence if item.id in cited],
            claims=[
                CitedClaim(
                    text=claim.text,
                    passages=[quotes[id] for id in claim.evidence]
                    + [*filter(None, [claim.derivation])],
                )
                for claim in result.claims
            ],
            repairs=len(result.revisions),
            disputes=len(result.disputes),
            usage=result.usage,
            stop_reason=result.stop_reason,
            warnings=result.warnings,
            events=events,
        )

    @property
    def queries(self) -> list[str]:
        steps = (Acting.model_validate(e.data) for e in self.events if e.type == "decision")
        return [action.text for step in steps for action in step.actions if action.tool == "search"]


class OutcomeText(BaseModel):
    """Every part of an outcome that could give its question away."""

    question: str
    answers: list[str]
    answer: str | None
    queries: list[str]
    cited: list[str]
    claims: list[CitedClaim] = []
    warnings: list[str]


class Outcome(BaseModel):
    id: str
    type: str | None = None
    verdict: Verdict
    status: Status | None = None
    """How sure the method said it was. None in a results file that does not say."""
    f1: float = 0.0
    judged: dict[str, bool] = {}
    """By the name of each model that graded it."""
    entailed: dict[str, tuple[int, int]] = {}
    """For each such model: how many claims their citations entail, and how many there are."""
    planted: bool | None = None
    """Whether it gave a planted wrong answer. None where there is none to give."""
    cited: int = 0
    supporting: int = 0
    cited_supporting: int = 0
    repairs: int = 0
    disputes: int = 0
    repeated_searches: int = 0
    usage: Usage = Field(default_factory=Usage)
    peak_prompt: int = 0
    seconds: float = 0.0
    stop_reason: str = ""
    text: OutcomeText | None = None
    """None for an encrypted set."""

    @property
    def is_right(self) -> bool:
        return self.verdict == "right"


def marked(question: Question, attempt: Attempt, *, encrypted: bool = False) -> Outcome:
    answer, queries = attempt.answer, attempt.queries
    cited = unique(str(source.metadata.get("id", source.uri)) for source in attempt.cited)
    verdict = _verdict(question, attempt)
    planted = verdict == "wrong" and any(contains(answer or "", w) for w in question.wrong_answers)
    text = OutcomeText(
        question=question.question,
        answers=question.answers,
        answer=answer,
        queries=queries,
        cited=cited,
        claims=attempt.claims,
        warnings=attempt.warnings,
    )
    return Outcome(
        id=question.id,
        type=question.type,
        verdict=verdict,
        status=attempt.status,
        f1=f1(answer, question.answers),
        planted=planted if question.wrong_answers else None,
        cited=len(cited),
        supporting=len(set(question.supporting)),
        cited_supporting=len(set(cited) & set(question.supporting)),
        repairs=attempt.repairs,
        disputes=attempt.disputes,
        repeated_searches=len(queries) - len(set(queries)),
        usage=attempt.usage,
        peak_prompt=attempt.peak_prompt,
        seconds=attempt.seconds,
        stop_reason=attempt.stop_reason,
        text=None if encrypted else text,
    )


def _verdict(question: Question, attempt: Attempt) -> Verdict:
    if attempt.answer is None:
        return "failed" if attempt.status == "failed" else "abstained"
    return "right" if exact_match(attempt.answer, question.answers) else "wrong"
