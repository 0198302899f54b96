"""Check every claim against its quotes, and the answer against the claims."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from treeseeker.models.request import Model, Request
from treeseeker.nodes.answer.context import answer_context, basis, verbatim_draft
from treeseeker.nodes.asking import Topic, ask, topic_of
from treeseeker.nodes.deps import Deps, metered
from treeseeker.prompts.template import not_each_once
from treeseeker.prompts.verify import VERIFY, VerifyReply
from treeseeker.state.budget import CHARACTERS_A_TOKEN
from treeseeker.state.drafts import Draft, DraftClaim
from treeseeker.state.facts import Quote
from treeseeker.state.run import Run
from treeseeker.state.usage import Meter
from treeseeker.state.views import assumed, origin_of
from treeseeker.text.names import is_grounded
from treeseeker.text.numbers import numbers_occur
from treeseeker.text.urls import urls_in
from treeseeker.text.values import states
from treeseeker.text.words import tokens, unique
from treeseeker.tools.actions.each import conditions_of

_CLAIMS_AT_ONCE = 100


@dataclass(frozen=True)
class Cited:
    claim: DraftClaim
    quotes: list[Quote]
    assumed: str = ""
    """The assumptions of the likely facts that it cites."""
    selections: tuple[str, ...] = ()
    """The conditions by which code chose the documents of its quotes."""

    @property
    def quoted(self) -> str:
        labelled = [f"{quote.labelled}\n{quote.source.published or ''}" for quote in self.quotes]
        return "\n".join([*labelled, self.claim.derivation or ""])

    @property
    def source(self) -> str:
        return f"{self.quoted}\n{self.assumed}"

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
    shown = _checked(run, draft, cited, answer_follows=entailment.answer)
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
    """In as many calls as it takes to show every quote. None where the check could not be made."""
    batches: list[list[Cited]] = []
    left, shown = 0, set[str]()
    for cited in claims:
        size = len(cited.claim.text) + sum(len(q.text) for q in cited.quotes if q.text not in shown)
        if size > left or len(batches[-1]) == _CLAIMS_AT_ONCE:
            batches.append([])
            left, shown = model.reading_tokens * CHARACTERS_A_TOKEN, set()
        batches[-1].append(cited)
        left -= size
        shown.update(quote.text for quote in cited.quotes)
    if len(batches) > 1:  # No one call sees all that the answer rests on.
        draft = draft.model_copy(update={"is_whole": False})
    verdicts, follows = [], True
    for batch in batches:
        if (reply := await _ask(model, topic, draft, batch, meter)) is None:
            return None
        verdicts += [verdict.entailed for verdict in sorted(reply.claims, key=lambda v: v.claim)]
        follows = follows and reply.answer_follows
    return Entailment(verdicts, follows)


async def _ask(
    model: Model, topic: Topic, draft: Draft, claims: Sequence[Cited], meter: Meter
) -> VerifyReply | None:
    """A quote that several claims cite is shown once."""
    keys = [[(origin_of(quote), quote.text) for quote in cited.quotes] for cited in claims]
    number = {key: n for n, key in enumerate(dict.fromkeys(chain(*keys)), start=1)}
    quotes: dict[str, list[tuple[int, str]]] = {}
    for (origin, text), n in number.items():
        quotes.setdefault(origin, []).append((n, text))
    numbered = [
        (c, sorted({number[key] for key in own})) for c, own in zip(claims, keys, strict=True)
    ]

    def check(reply: VerifyReply) -> str | None:
        return not_each_once("claim", [verdict.claim for verdict in reply.claims], claims)

    messages = VERIFY(**vars(topic), draft=draft, quotes=quotes, claims=numbered)
    return await ask(
        model, Request("verify", VerifyReply, messages, 60 + 20 * len(claims), check), meter
    )


def cite(run: Run, draft: Draft) -> list[Cited]:
    """The claims that cite active facts, less any with an address that no quote has."""
    found = [
        Cited(
            claim,
            [evidence.quote for id in claim.facts for evidence in run.evidence_for(id)],
            " ".join(filter(None, (assumed(run.facts[id]) for id in claim.facts))),
            tuple(unique(filter(None, (_selection(run, id) for id in claim.facts)))),
        )
        for claim in draft.claims
        if claim.facts and run.stands(claim.facts)
    ]
    return [c for c in found if all(address in c.quoted for address in urls_in(c.claim.text))]


def _selection(run: Run, fact: str) -> str:
    _, node = run.holder(fact)
    return "; ".join(unique(filter(None, map(conditions_of, node.actions))))


def is_supported(answer: str, claims: list[Cited]) -> bool:
    """Whether the quotes of verified claims hold every name and number of the answer."""
    source = "\n".join(cited.quoted for cited in claims if cited.claim.verified)
    first, _, rest = answer.partition(" ")
    # Any word may open a sentence, but a figure or the first of a list is no mere opening.
    is_opening = len(tokens(answer)) > 4 and first.isalpha()
    words = rest if is_opening or tokens(answer)[:1] in (("yes",), ("no",), ("none",)) else answer
    return bool(source) and (
        states(source, answer) or is_grounded(words, source, is_sentence=False)
    )


def faithful(translation: str | None, original: str | None) -> str | None:
    """The translation, unless it has a number or an address that the checked text has not."""
    if not translation or not original:
        return None
    known = all(address in original for address in urls_in(translation))
    return translation if known and numbers_occur(translation, original) else None


def _checked(run: Run, draft: Draft, claims: list[Cited], *, answer_follows: bool) -> Draft:
    """The draft as it may be shown: with no answer that its verified claims do not bear out."""
    answer, is_whole = draft.answer, draft.is_whole
    if answer and draft.is_list:
        kept = [member for member in answer.split(", ") if is_supported(member, claims)]
        if (lost := answer.count(", ") + 1 - len(kept)) and kept:
            run.warn(f"{lost} of the members are left out, because their claims were not verified.")
        answer, is_whole = ", ".join(kept), is_whole and not lost
    if not (answer and answer_follows and is_supported(answer, claims)):
        answer = None
    for cited in claims:
        cited.claim.translation = faithful(cited.claim.translation, cited.claim.text)
    return Draft(
        answer=answer,
        translation=faithful(draft.translation, answer) if answer == draft.answer else None,
        is_whole=is_whole,
        claims=[cited.claim for cited in claims],
        assumptions=draft.assumptions if answer else [],
    )
