"""A checked draft, cut into the sentences that have verdicts and the text between them."""

from dataclasses import dataclass, field

from treeseeker.report.schema import Verdict

_GRAVEST_FIRST = ["contradicted", "disputed", "no_evidence", "supported", "not_checkable"]


@dataclass(frozen=True)
class DraftSpan:
    text: str
    verdicts: list[Verdict] = field(default_factory=list)

    @property
    def verdict(self) -> str:
        return min((found.verdict for found in self.verdicts), key=_GRAVEST_FIRST.index)

    @property
    def evidence(self) -> list[str]:
        return list(dict.fromkeys(id for found in self.verdicts for id in found.evidence))


def spans_of(draft: str, verdicts: list[Verdict]) -> list[DraftSpan]:
    """Joined, their texts are the draft."""
    found: list[DraftSpan] = []
    end = 0
    for verdict in verdicts:
        start = draft.find(verdict.sentence, end)
        last = found[-1] if found else None
        if last and last.text == verdict.sentence:
            # The same claim again means that the draft repeats the sentence.
            is_repeat = start >= 0 and any(v.claim == verdict.claim for v in last.verdicts)
            if not is_repeat:
                last.verdicts.append(verdict)
                continue
        if start >= 0:
            found += [DraftSpan(draft[end:start]), DraftSpan(verdict.sentence, [verdict])]
            end = start + len(verdict.sentence)
    return [span for span in [*found, DraftSpan(draft[end:])] if span.text]
