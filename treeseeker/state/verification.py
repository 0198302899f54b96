"""Code's half of verifying a draft, and the plain draft that needs no model."""

from dataclasses import dataclass

from treeseeker.state.dossiers import AnswerContext, backed
from treeseeker.state.drafts import Draft, DraftClaim
from treeseeker.state.facts import Quote
from treeseeker.state.run import Run
from treeseeker.text.names import is_grounded
from treeseeker.text.numbers import numbers_occur
from treeseeker.text.urls import urls_in
from treeseeker.text.values import states
from treeseeker.text.words import tokens, unique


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
    """A judge's verdict on each claim it was shown, and on the step from them to the answer."""

    claims: list[bool]
    answer: bool


def cite(run: Run, draft: Draft) -> list[Cited]:
    """The claims that cite active facts, less any with an address that no quote has."""
    found = [
        Cited(claim, [q for id in claim.facts for q in backed(run, run.facts[id]).quotes])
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


def checked(draft: Draft, claims: list[Cited], *, answer_follows: bool) -> Draft:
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


def quoted(run: Run, fact: str) -> DraftClaim:
    """A fact's quote as its own claim, which needs no one to verify it."""
    return DraftClaim(text=run.evidence_for(fact)[0].quote.text, facts=[fact], verified=True)


def verbatim_draft(run: Run, dossier: AnswerContext) -> Draft:
    """The plain draft, with each quote as its own claim."""
    draft = plain_draft(dossier)
    for claim in draft.claims:
        claim.text = claim.derivation or run.evidence_for(claim.facts[0])[0].quote.text
        claim.verified = True
    draft.is_whole = False
    return draft


def plain_draft(dossier: AnswerContext) -> Draft:
    """The goals' own answers, with one claim for each fact or derivation behind them."""
    facts = {item.fact.id: item for item in dossier.facts}
    taken = dossier.final if dossier.is_plural and not dossier.disputes else dossier.final[:1]
    ids = [id for goal, answer in taken for id in goal.grounds + answer.facts]
    ids = ids or [id for goal in dossier.goals for answer in goal.answers for id in answer.facts]
    claims = [
        DraftClaim(text=facts[id].fact.statement, facts=[id]) for id in unique(ids) if id in facts
    ]
    claims += [
        DraftClaim(text=answer.derivation, facts=answer.facts, derivation=answer.derivation)
        for answer in dossier.derived
        if answer.derivation and set(answer.facts) <= set(ids)
    ]
    answer = ", ".join(unique(answer.value for _, answer in taken)) or None
    return Draft(
        answer=answer,
        is_whole=dossier.is_whole,
        claims=claims,
        assumptions=_choices_made(dossier, set(ids)),
    )


def _choices_made(dossier: AnswerContext, used: set[str]) -> list[str]:
    """Where a goal had several answers that are in no dispute: which was taken, and which not."""
    titles = {item.fact.id: item.quotes[0].source.title for item in dossier.facts}
    disputed = {id for dispute in dossier.disputes for id in dispute}
    notes = []
    for goal in dossier.goals:
        shown: dict[bool, list[str]] = {True: [], False: []}
        for answer in goal.answers:
            if not disputed & set(answer.facts) and not answer.derivation:
                title = titles.get(answer.facts[0])
                label = f"{answer.value} ({title})" if title else answer.value
                shown[set(answer.facts) <= used].append(label)
        if shown[True] and shown[False]:
            others = "; ".join(shown[False])
            notes.append(
                f'For "{goal.question}" this takes {shown[True][0]}. Also found: {others}.'
            )
    return notes
