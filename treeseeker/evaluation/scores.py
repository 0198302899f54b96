"""From outcomes to a method's scores, and from several methods to a comparison."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median
from typing import Any

from treeseeker.evaluation.inference import Interval, bootstrap, compare, wilson
from treeseeker.evaluation.outcomes import Outcome
from treeseeker.evaluation.runner import MethodOutcomes

Scores = dict[str, Any]
Estimate = tuple[float, Interval] | None
"""None where the suite or the settings give nothing to measure it by."""


def _share(hits: Sequence[bool]) -> Estimate:
    return (fmean(hits), wilson(sum(hits), len(hits))) if hits else None


def _ratio(pairs: Sequence[tuple[float, float]]) -> Estimate:
    counted = [pair for pair in pairs if pair[1]]
    if not counted:
        return None
    parts, wholes = zip(*counted, strict=True)
    share = sum(parts) / sum(wholes)
    if share in (0, 1):  # Resampling finds no spread here, however few the questions.
        return share, wilson(len(parts) * int(share), len(parts))
    return share, bootstrap(parts, wholes)


def _judged(outcomes: Sequence[Outcome], judge: str | None) -> list[bool]:
    return [outcome.judged.get(judge, False) for outcome in outcomes] if judge else []


def _quality(outcomes: Sequence[Outcome], judge: str | None) -> dict[str, Estimate]:
    sourced = [o for o in outcomes if o.supporting]
    baited = [o for o in outcomes if o.planted is not None]
    return {
        "exact_match": _share([o.is_right for o in outcomes]),
        "exact_match_when_answered": _share(
            [o.is_right for o in outcomes if o.status == "answered"]
        ),
        "f1": _ratio([(o.f1, 1) for o in outcomes]),
        "judged_accuracy": _share(_judged(outcomes, judge)),
        "citation_precision": _ratio([(o.cited_supporting, o.cited) for o in sourced]),
        "citation_precision_when_right": _ratio(
            [(o.cited_supporting, o.cited) for o in sourced if o.is_right]
        ),
        "citation_recall": _ratio([(o.cited_supporting, o.supporting) for o in sourced]),
        "citation_entailment": _ratio(
            [o.entailed[judge] for o in outcomes if judge and judge in o.entailed]
        ),
        "planted_answer": _share([bool(o.planted) for o in baited]),
        "planted_answer_undisputed": _share([bool(o.planted) and not o.disputes for o in baited]),
        "repaired": _share([o.repairs > 0 for o in outcomes]),
    }


def _effort(outcomes: Sequence[Outcome]) -> Scores:
    """Means for a question. One that broke off early would make a method look cheap."""
    finished = [o for o in outcomes if o.verdict != "failed"] or outcomes
    costs = [o.usage.cost_usd for o in finished if o.usage.cost_usd is not None]
    counters = ("model_calls", "input_tokens", "output_tokens", "searches", "pages")
    return {name: fmean(getattr(o.usage, name) for o in finished) for name in counters} | {
        "repairs": fmean(o.repairs for o in finished),
        "repeated_searches": fmean(o.repeated_searches for o in finished),
        "cost_usd": fmean(costs) if len(costs) == len(finished) else None,
        "mean_peak_prompt": fmean(o.peak_prompt for o in finished),
        "peak_prompt": max(o.peak_prompt for o in finished),
        "median_seconds": median(o.seconds for o in finished),
    }


def scores_of(sheet: MethodOutcomes, judge: str | None = None) -> Scores:
    """Every share is of all the questions, so a failed one counts against the method."""
    outcomes = sheet.outcomes
    quality, verdicts = _quality(outcomes, judge), Counter(o.verdict for o in outcomes)
    types = sorted({o.type for o in outcomes if o.type})
    by_type = {name: [o.is_right for o in outcomes if o.type == name] for name in types}
    return {
        "questions": len(outcomes),
        **{name: estimate and estimate[0] for name, estimate in quality.items()},
        **{name: verdicts[name] for name in ("right", "wrong", "abstained", "failed")},
        "ungraded": sum(judge not in o.judged for o in outcomes) if judge else None,
        **_effort(outcomes),
        "intervals": {name: estimate[1] for name, estimate in quality.items() if estimate},
        "by_type": {
            name: {"questions": len(hits), "exact_match": fmean(hits)}
            for name, hits in by_type.items()
        },
        "resumed": sheet.resumed,
        "results": sheet.folder and str(sheet.folder),
    }


def summary(about: Scores, sheets: Sequence[MethodOutcomes], judge: str | None = None) -> Scores:
    """The first method's scores at the top, every method's below, and the first against each."""
    first = sheets[0]
    methods = {sheet.method: scores_of(sheet, judge) for sheet in sheets}
    hits = {"exact_match": [[o.is_right for o in sheet.outcomes] for sheet in sheets]}
    if judge:
        hits["judged_accuracy"] = [_judged(sheet.outcomes, judge) for sheet in sheets]
    comparisons = [
        {"method": first.method, "against": sheet.method, "score": score}
        | compare(rows[0], row).model_dump()
        for score, rows in hits.items()
        for sheet, row in zip(sheets[1:], rows[1:], strict=True)
    ]
    return {
        **about,
        "judge_model": judge,
        "method": first.method,
        **methods[first.method],
        "methods": methods,
        "comparisons": comparisons,
    }
