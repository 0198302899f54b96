"""A draft's claims as goals, with an account of whatever in a sentence no claim covers."""

from collections.abc import Sequence

from treeseeker.state import plan
from treeseeker.state.assignment import CheckableClaim
from treeseeker.state.goals import GoalSpec, literal
from treeseeker.state.jobs import SentenceClaim
from treeseeker.state.run import Run
from treeseeker.text.dates import MONTHS
from treeseeker.text.names import names
from treeseeker.text.numbers import numbers_occur
from treeseeker.text.urls import strip_urls
from treeseeker.text.words import same_words, terms, tokens, unique


def adopt(run: Run, found: Sequence[Sequence[CheckableClaim] | None]) -> None:
    """`found` has each sentence's claims, or None where it could not be read for any."""
    specs: list[GoalSpec] = []
    first = plan.next_goal_number(run)
    for number, (sentence, claims) in enumerate(zip(run.job.sentences, found, strict=True)):
        if claims is None:
            note = "Not checked: the model failed on it, or the budget ended first."
            run.job.claims.append(SentenceClaim(sentence=number, note=note, is_unread=True))
            continue
        for claim in claims:
            spec = claim.spec.reworded(literal)
            asked = (same_words(other.question, spec.question) for other in specs)
            place = next((n for n, is_same in enumerate(asked) if is_same), len(specs))
            if place == len(specs):
                specs.append(spec)
            goal = f"G{first + place}"
            run.job.claims.append(
                SentenceClaim(sentence=number, text=claim.text, value=claim.value, goal=goal)
            )
        if not claims:
            run.job.claims.append(SentenceClaim(sentence=number))
        elif left := _uncovered(sentence, " ".join(claim.text for claim in claims)):
            note = f"No claim covers: {', '.join(left)}."
            run.job.claims.append(SentenceClaim(sentence=number, note=note))
    plan.adopt(run, specs)


def _uncovered(sentence: str, claimed: str) -> list[str]:
    sentence = strip_urls(sentence)
    known = terms(claimed)
    figures = [w for w in tokens(sentence) if w[0].isdigit() and w not in tokens(claimed)]
    named = [n for n in names(sentence) if n.lower() not in MONTHS and not terms(n) <= known]
    return unique(named + ([] if numbers_occur(sentence, claimed) else figures))
