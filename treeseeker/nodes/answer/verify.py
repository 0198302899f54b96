"""Check every claim against its quotes, and the answer against the claims."""

from collections.abc import Sequence
from dataclasses import dataclass

from treeseeker.models.request import Model, Request
from treeseeker.nodes.answer.context import answer_context, basis, verbatim_draft
from treeseeker.nodes.asking import Topic, ask, topic_of
from treeseeker.nodes.deps import Deps, metered
from treeseeker.prompts.template import not_each_once
from treeseeker.prompts.verify import VERIFY, VerifyReply
from treeseeker.state.drafts import Draft, DraftClaim
from treeseeker.state.facts import Quote
from treeseeker.state.run import Run
from treeseeker.state.usage import Meter
from treeseeker.state.views import supported_fact
from treeseeker.text.names import is_grounded
from treeseeker.text.numbers import numbers_occur
from treeseeker.text.urls import urls_in
from treeseeker.text.values import states
from treeseeker.text.words import tokens


@dataclass(frozen=True)
class Cited:
    claim: DraftClaim
    quotes: list[Quote]

    @property
    def source(self) -> str:
        labelled = [f"{quote.labelled}\n{quote.source.published or ''}" for quote in self.quotes]
        return "\n".join([*labelled, self.claim.derivation or ""])

    @property
    def is_grounded(self) -> bool:
        return is_grounded(self.claim.text, self.source)


@dataclass(frozen=True)
class Entailment:
    """The verdict on each claim it was shown, and on the step from them to the answer."""

    claims: list[bool]
    answer: bool


async def verify(run: Run, deps: Deps) -> Run:
    assert run.draft
    run.draft = await deps.job(run).verify(run, run.draft, deps)
    run.kept = None
    return run


async def verify_answer(run: Run, draft: Draft, deps: Deps) -> Draft:
    cited = cite(run, draft)
    grounded = [item for item in cited if item.is_grounded]
    entailment = Entailment([], answer=False)
    if grounded:
        with metered(run, "answer") as meter:
            verdicts = await deps.use(entails)(deps.model, topic_of(run), draft, grounded, meter)
        run.impaired = run.impaired or meter.failed
        if verdicts is None:
            run.warn("The claims could not be verified, so the quotes stand in for them.")
            return verbatim_draft(run, answer_context(run))
        entailment = verdicts
    for item, entailed in zip(grounded, entailment.claims, strict=True):
        item.claim.verified = entailed
    shown = _checked(draft, cited, answer_follows=entailment.answer)
    if draft.answer and not shown.answer:
        if not is_supported(draft.answer, cited) and len(grounded) < len(cited):
            # The writer garbled a name or a number. What the goals found may still be right.
            shown = verbatim_draft(run, answer_context(run))
        outcome = "the quotes stand in for it" if shown.answer else "is left out"
        run.warn(f"The answer that was drafted is not borne out by its quotes, and {outcome}.")
    if not (run.impaired or run.stop_reason):
        shown.basis = basis(run)
    return shown


async def entails(
    model: Model, topic: Topic, draft: Draft, claims: Sequence[Cited], meter: Meter
) -> Entailment | None:
    """None where the check could not be made."""

    def check(reply: VerifyReply) -> str | None:
        return not_each_once("claim", [v.claim for v in reply.claims], claims)

    messages = VERIFY(**vars(topic), draft=draft, claims=claims)
    request = Request("verify", VerifyReply, messages, 60 + 20 * len(claims), check)
    reply = await ask(model, request, meter)
    if reply is None:
        return None
    verdicts = sorted(reply.claims, key=lambda verdict: verdict.claim)
    return Entailment([verdict.entailed for verdict in verdicts], reply.answer_follows)


def cite(run: Run, draft: Draft) -> list[Cited]:
    """The claims that cite active facts, less any with an address that no quote has."""
    found = [
        Cited(claim, [q for id in claim.facts for q in supported_fact(run, run.facts[id]).quotes])
        for claim in draft.claims
        if claim.facts and run.stands(claim.facts)
    ]
    return [c for c in found if all(address in c.source for address in urls_in(c.claim.text))]


def is_supported(answer: str, claims: list[Cited]) -> bool:
    """Whether verified claims hold every name and number of the answer."""
    source = "\n".join(cited.source for cited in claims if cited.claim.verified)
    is_a_sentence = len(tokens(answer)) > 4 or tokens(answer)[:1] in (("yes",), ("no",))
    return bool(source) and (
        states(source, answer)
        or is_grounded(
            answer.partition(" ")[2] if is_a_sentence else answer, source, is_sentence=False
        )
    )


def faithful(translation: str | None, original: str | None) -> str | None:
    """The translation, unless it has a number or an address that the checked text has not."""
    if not translation or not original:
        return None
    known = all(address in original for address in urls_in(translation))
    return translation if known and numbers_occur(translation, original) else None


def _checked(draft: Draft, claims: list[Cited], *, answer_follows: bool) -> Draft:
    """The draft as it may be shown: with no answer that its verified claims do not bear out."""
    answer = draft.answer
    if not (answer and answer_follows and is_supported(answer, claims)):
        answer = None
    for cited in claims:
        cited.claim.translation = faithful(cited.claim.translation, cited.claim.text)
    return Draft(
        answer=answer,
        translation=faithful(draft.translation, answer),
        is_whole=draft.is_whole,
        claims=[cited.claim for cited in claims],
        assumptions=draft.assumptions if answer else [],
    )
