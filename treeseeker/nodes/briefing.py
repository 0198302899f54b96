"""Write and verify a brief, part by part, so that no prompt grows with its length."""

from treeseeker.nodes.deps import Deps, brief, metered
from treeseeker.state import parts, verification
from treeseeker.state.drafts import Draft, DraftClaim, Part
from treeseeker.state.run import Run


async def write_parts(run: Run, deps: Deps) -> list[Part]:
    return [
        parts.kept(run, topic) or await _written(run, topic, deps) for topic in parts.topics(run)
    ]


async def _written(run: Run, topic: parts.SectionInput, deps: Deps) -> Part:
    with metered(run, "answer") as meter:
        claims = await deps.judge.section(topic, meter)
    if claims is None:
        run.impaired = True
        return Part(heading=topic.heading, claims=parts.plain_claims(topic))
    criteria = topic.criteria if any(claim.column for claim in claims) else []
    return Part(heading=topic.heading, criteria=criteria, claims=claims, basis=topic.basis)


async def verify_part(run: Run, part: Part, deps: Deps) -> None:
    cited = verification.cite(run, Draft(claims=part.claims))
    grounded = [item for item in cited if item.is_grounded]
    verdicts: verification.Entailment | None = verification.Entailment([], answer=True)
    if grounded:
        with metered(run, "answer") as meter:
            verdicts = await deps.judge.verify(brief(run), Draft(parts=[part]), grounded, meter)
    if verdicts is None:
        run.warn(f'"{part.heading}" could not be verified, so its quotes stand in for it.')
        run.impaired, part.basis = True, ""
        part.claims = [_verbatim(run, item.claim) for item in cited]
    else:
        for item, entailed in zip(grounded, verdicts.claims, strict=True):
            item.claim.verified = entailed
        part.claims = parts.sifted(part, grounded)
    for claim in part.claims:
        claim.translation = verification.faithful(claim.translation, claim.text)
    parts.cite(run, part)
    part.is_checked = True


def _verbatim(run: Run, claim: DraftClaim) -> DraftClaim:
    return verification.quoted(run, claim.facts[0]).model_copy(update={"column": claim.column})
