"""The scores as Markdown, which reads well in a terminal and can be pasted as it is."""

from collections.abc import Sequence

from treeseeker.evaluation.scores import Scores
from treeseeker.report.plain import one_line

_SHARES = {
    "exact_match": "Exact match",
    "exact_match_when_answered": "The same, where marked answered",
    "f1": "F1",
    "judged_accuracy": "Judged accuracy",
    "citation_precision": "Citation precision",
    "citation_precision_when_right": "The same, in right answers",
    "citation_recall": "Citation recall",
    "citation_entailment": "Claims that their citations entail",
    "planted_answer": "Gave the planted answer",
    "planted_answer_undisputed": "The same, with no dispute shown",
    "repaired": "Questions with a repair",
}
_AMOUNTS = {
    "right": ("Right", "d"),
    "wrong": ("Wrong", "d"),
    "abstained": ("Abstained", "d"),
    "failed": ("Failed", "d"),
    "ungraded": ("Not graded by the judge", "d"),
    "model_calls": ("Model calls a question", ".1f"),
    "searches": ("Searches a question", ".1f"),
    "repeated_searches": ("Repeated searches a question", ".2f"),
    "input_tokens": ("Tokens in a question", ",.0f"),
    "output_tokens": ("Tokens out a question", ",.0f"),
    "cost_usd": ("US dollars a question", ".4f"),
    "mean_peak_prompt": ("Peak prompt, mean tokens", ",.0f"),
    "peak_prompt": ("Peak prompt, most tokens", ",d"),
    "median_seconds": ("Median seconds a question", ".1f"),
}


def markdown(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    ruled = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in ruled)


def share(scores: Scores, name: str) -> str:
    if scores[name] is None:
        return ""
    low, high = scores["intervals"][name]
    return f"{scores[name]:.1%} ({100 * low:.0f} to {100 * high:.0f})"


def compared(comparison: Scores) -> str:
    low, high = (100 * end for end in comparison["interval"])
    return (
        f"{comparison['method']} against {comparison['against']}, "
        f"{_SHARES[comparison['score']].lower()}: {100 * comparison['difference']:+.1f} points "
        f"({low:+.0f} to {high:+.0f}), won {comparison['wins']}, lost {comparison['losses']}, "
        f"p = {comparison['p_value']:.2g}"
    )


def as_text(summary: Scores) -> str:
    methods = summary["methods"].values()
    rows = [[label, *(share(m, name) for m in methods)] for name, label in _SHARES.items()]
    rows += [
        [label, *("" if m[name] is None else format(m[name], form) for m in methods)]
        for name, (label, form) in _AMOUNTS.items()
    ]
    title = (
        f"{summary['suite']}: {summary['questions']} questions, {summary['model']}, "
        f"{summary['profile']} profile. In brackets: 95% confidence intervals."
    )
    table = markdown([["", *summary["methods"]], *(row for row in rows if any(row[1:]))])
    tests = "\n".join(map(compared, summary["comparisons"]))
    return "\n\n".join(filter(None, [one_line(title), table, tests]))
