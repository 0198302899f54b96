"""A draft's claims as goals, with an account of whatever in a sentence no claim covers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from treeseeker.models.request import Model, Request
from treeseeker.nodes.asking import ask
from treeseeker.nodes.deps import Deps, metered
from treeseeker.nodes.treesearch.decompose import usable_queries
from treeseeker.prompts.claims import CLAIMS, MAX_CLAIMS, ClaimsReply
from treeseeker.prompts.template import not_each_once
from treeseeker.state import plan
from treeseeker.state.goals import GoalSpec, literal
from treeseeker.state.jobs import SentenceClaim
from treeseeker.state.run import Run
from treeseeker.state.trees import Intent
from treeseeker.state.usage import Meter
from treeseeker.text.names import ungrounded
from treeseeker.text.urls import strip_urls
from treeseeker.text.values import states
from treeseeker.text.words import clip, same_words, tokens

_SENTENCES_AT_ONCE = 10
_SENTENCES_BEFORE = 4


@dataclass(frozen=True)
class CheckableClaim:
    """One claim of a draft: a question, and the answer that the draft gives to it."""

    text: str
    spec: GoalSpec
    value: str


async def find_claims(run: Run, deps: Deps) -> list[list[CheckableClaim] | None]:
    sentences = run.job.sentences
    found: list[list[CheckableClaim] | None] = []
    for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
        # The opening often names what the whole draft is about.
        before = sentences[:start][:1] + sentences[max(1, start - _SENTENCES_BEFORE) : start]
        with metered(run, "search") as meter:
            chunk = sentences[start : start + _SENTENCES_AT_ONCE]
            found += await deps.use(ask_for_claims)(deps.model, run.today, before, chunk, meter)
    return found


async def ask_for_claims(
    model: Model, today: str, before: Sequence[str], sentences: Sequence[str], meter: Meter
) -> list[list[CheckableClaim] | None]:
    """For each sentence: its claims, or None where it could not be read."""
    messages = CLAIMS(today=today, before=before, sentences=sentences)
    max_output, check = 300 * len(sentences) + 300, partial(_fault, sentences=sentences)
    reply = await ask(model, Request("claims", ClaimsReply, messages, max_output, check), meter)
    return [*_checkable(reply)] if reply else [None] * len(sentences)


def _fault(reply: ClaimsReply, sentences: Sequence[str]) -> str | None:
    if fault := not_each_once("sentence", [entry.sentence for entry in reply.sentences], sentences):
        return fault
    for entry in reply.sentences:
        for claim in entry.claims:
            if not (tokens(claim.question) and tokens(claim.text)):
                return f"a claim of sentence {entry.sentence} lacks its text or its question"
            # Otherwise a silently corrected value would be found supported.
            if claim.kind == "value" and not states(sentences[entry.sentence - 1], claim.value):
                return (
                    f"copy the value from sentence {entry.sentence}: {claim.value!r} is not in it"
                )
    return None


def _checkable(reply: ClaimsReply) -> list[list[CheckableClaim]]:
    return [
        [
            CheckableClaim(
                clip(claim.text, 600),
                GoalSpec(
                    question=clip(claim.question, 600),
                    kind=claim.kind,
                    paths=[Intent(kind="query", text=q) for q in usable_queries(claim.queries)],
                ),
                "yes" if claim.kind == "yes_no" else clip(claim.value, 400),
            )
            for claim in entry.claims[:MAX_CLAIMS]
        ]
        for entry in sorted(reply.sentences, key=lambda entry: entry.sentence)
    ]


def adopt_claims(run: Run, found: Sequence[Sequence[CheckableClaim] | None]) -> None:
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
    return ungrounded(strip_urls(sentence), claimed)
