"""A checked draft, cut into the sentences that have verdicts and the text between them."""

from dataclasses import dataclass, field

from treeseeker.report.schema import ResultData, Verdict
from treeseeker.text.words import contains

GRAVEST_FIRST = [
    "contradicted",
    "disputed",
    "no_evidence",
    "not_checked",
    "supported",
    "not_checkable",
]


def kind(verdict: Verdict) -> str:
    """An opinion needs no note. A claim that was skipped has one that says why."""
    return "not_checked" if verdict.verdict == "not_checkable" and verdict.note else verdict.verdict


@dataclass(frozen=True)
class DraftSpan:
    text: str
    verdicts: list[Verdict] = field(default_factory=list)

    @property
    def gravest_first(self) -> list[Verdict]:
        return sorted(self.verdicts, key=lambda verdict: GRAVEST_FIRST.index(kind(verdict)))

    @property
    def verdict(self) -> str:
        kinds = [kind(verdict) for verdict in self.gravest_first]
        return "partly_checked" if kinds[0] == "not_checked" and "supported" in kinds else kinds[0]

    @property
    def evidence(self) -> list[str]:
        return list(dict.fromkeys(id for found in self.gravest_first for id in found.evidence))


def against(result: ResultData, verdicts: list[Verdict]) -> list[str]:
    """The quotes that contradict, less the steps that only led to them."""
    found = []
    for verdict in (verdict for verdict in verdicts if verdict.verdict == "contradicted"):
        values = verdict.correction.split(" or ") if verdict.correction else []
        cited = result.cited(verdict.evidence)
        stating = [e for e in cited if any(contains(e.statement, value) for value in values)]
        found += [item.id for item in stating or cited]
    return list(dict.fromkeys(found))


def judged(draft: str, verdicts: list[Verdict]) -> list[DraftSpan]:
    """Each sentence with its verdicts, in order."""
    return [span for _, span in _placed(draft, verdicts)]


def spans_of(draft: str, verdicts: list[Verdict]) -> list[DraftSpan]:
    """Joined, their texts are the draft."""
    found: list[DraftSpan] = []
    end = 0
    for start, span in _placed(draft, verdicts):
        if start >= 0:
            found += [DraftSpan(draft[end:start]), span]
            end = start + len(span.text)
    return [span for span in [*found, DraftSpan(draft[end:])] if span.text]


def _placed(draft: str, verdicts: list[Verdict]) -> list[tuple[int, DraftSpan]]:
    found: list[tuple[int, DraftSpan]] = []
    end = 0
    for verdict in verdicts:
        start = draft.find(verdict.sentence, end)
        last = found[-1][1] if found else None
        if last and last.text == verdict.sentence:
            # The same claim again means that the draft repeats the sentence.
            is_repeat = start >= 0 and any(v.claim == verdict.claim for v in last.verdicts)
            if not is_repeat:
                last.verdicts.append(verdict)
                continue
        found.append((start, DraftSpan(verdict.sentence, [verdict])))
        end = start + len(verdict.sentence) if start >= 0 else end
    return found
