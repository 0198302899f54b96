"""Write the answer from quotes in their context: first the answer, then claims that cite them.

The writer may name something that is missing, which sends the graph back to search for it.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate

from treeseeker.models.request import Model, Request
from treeseeker.nodes.answer.context import AnswerContext, answer_context, basis, plain_draft
from treeseeker.nodes.answer.verify import Cited
from treeseeker.nodes.asking import ask, first_time_only
from treeseeker.nodes.deps import Deps, metered
from treeseeker.nodes.treemem.premises import relied_on
from treeseeker.nodes.treesearch.resolve_goals import follow_through
from treeseeker.prompts.synthesize import WRITE, WriteReply, WrittenClaim, WrittenSection
from treeseeker.prompts.template import given, out_of_range
from treeseeker.state import plan
from treeseeker.state.budget import CHARACTERS_A_TOKEN
from treeseeker.state.drafts import Draft, DraftClaim
from treeseeker.state.goals import GoalSpec, Kind, literal
from treeseeker.state.run import Run
from treeseeker.state.usage import Meter
from treeseeker.state.views import SupportedFact, assumed, listed, origin_of
from treeseeker.text.names import ungrounded
from treeseeker.text.words import clip, contains, tokens, unique

_MOST_MEMBERS = 80
"""A longer list is laid out by code: a model would only copy it, and might drop some."""
_MOST_WITH_CONTEXT = 12
_CONTEXT = 100


async def synthesize(run: Run, deps: Deps) -> Run:
    run.draft = await deps.job(run).write(run, deps)
    if run.draft.missing:
        await _send_back(run, run.draft.missing, deps)
    return run


async def _send_back(run: Run, questions: Sequence[str], deps: Deps) -> None:
    kind: Kind = "findings" if answer_context(run).is_explanation else "value"
    first = plan.next_goal_number(run)
    specs = [GoalSpec(question=literal(question), kind=kind) for question in questions]
    plan.adopt(run, specs, relied_on(run, " ".join(questions)))
    for number in range(first, first + len(specs)):
        run.goals[f"G{number}"].for_writer = run.goals[f"G{number}"].replanned = True
    run.draft, run.send_backs = None, run.send_backs + 1
    await follow_through(run, deps)


async def write_answer(run: Run, deps: Deps) -> Draft:
    return _kept(run) or await _written(run, deps)


def _kept(run: Run) -> Draft | None:
    kept = run.kept
    if kept and kept.basis == basis(run) and all(run.stands(c.facts) for c in kept.claims):
        return kept
    return None


async def _written(run: Run, deps: Deps) -> Draft:
    view = answer_context(run)
    if not view.facts:  # A model shown nothing could only answer from memory.
        return Draft()
    with metered(run, "answer") as meter:
        draft = await deps.use(ask_for_draft)(deps.model, view, meter)
    run.impaired = meter.failed
    for _, answer in view.final if draft.answer else []:
        member = f" ({answer.value})" if view.is_plural else ""
        is_told = any(run.facts[id].assumption == answer.assumption for id in answer.facts)
        if answer.assumption and not is_told:
            draft.assumptions = unique([*draft.assumptions, answer.assumption + member])
    return draft


async def ask_for_draft(model: Model, view: AnswerContext, meter: Meter) -> Draft:
    if view.is_plural and len(view.final) > _MOST_MEMBERS:
        return plain_draft(view)
    sizes = accumulate(
        len("".join([item.fact.statement, item.quotes[0].text, *_other_quotes(item)]))
        for item in view.facts
    )
    count = sum(size <= model.reading_tokens * CHARACTERS_A_TOKEN for size in sizes) or 1
    facts, left_out = view.facts[:count], len(view.facts) - count
    number = {item.fact.id: n for n, item in enumerate(facts, start=1)}
    disputes = [[number[id] for id in d] for d in view.disputes if set(d) <= number.keys()]
    messages = WRITE(view=view, quotes=list(_lines(facts)), disputes=disputes, left_out=left_out)
    ungrounded_once = first_time_only(partial(_ungrounded, view=view))

    def check(reply: WriteReply) -> str | None:
        return _fault(reply, count, view) or ungrounded_once(reply)

    max_output = 500 + (90 if view.is_explanation else 40) * min(count, 60)
    reply = await ask(model, Request("write", WriteReply, messages, max_output, check), meter)
    if reply is None:
        return plain_draft(view)
    draft = _draft(reply, view)
    needed = {id for _, answer in view.final for id in answer.facts}
    if unseen := sum(item.fact.id in needed for item in view.facts[count:]):
        meter.warnings.append(f"{unseen} of the facts found did not fit the writer's context.")
        draft.is_whole = False
    elif omitted := _omitted(draft, view):
        meter.warnings.append(f"Found, but left out by the writer: {listed(omitted, 300)}")
        draft.is_whole = False
    return draft


def _omitted(draft: Draft, view: AnswerContext) -> list[str]:
    """The members of a list that the answer does not name, and whose facts no claim cites."""
    cited = {id for claim in draft.claims for id in claim.facts}
    return [
        member.value
        for goal, member in view.final
        if goal.kind == "list" and draft.answer and not draft.missing and not member.is_none
        if not contains(draft.answer, member.value) and not cited.issuperset(member.facts)
    ]


def _lines(facts: Sequence[SupportedFact]) -> Iterator[str]:
    """Each fact as its quote, under its source. A quote that several share is given once."""
    first: dict[tuple[str, ...], int] = {}
    origin = None
    for number, item in enumerate(facts, start=1):
        fact, quote = item.fact, item.quotes[0]
        if (key := (quote.source.uri, quote.text, *_other_quotes(item))) in first:
            yield f"{number}. {fact} (quote as {first[key]})"
            continue
        first[key] = number
        if origin != (origin := origin_of(quote)):
            yield f"From {origin}:"
        line = f"«{quote.text}»"
        if len(facts) <= _MOST_WITH_CONTEXT and not contains(quote.labelled, fact.entity):
            before = quote.before
            if len(before) > _CONTEXT:
                before = "…" + before[-_CONTEXT:].split(" ", 1)[-1]
            line = f"{before}{line} {clip(quote.after, _CONTEXT)}"
        if not fact.is_extract and fact.statement != quote.text:
            line += f" [{fact}]"
        yield (
            f"{number}. {line}"
            + "".join(_other_quotes(item))
            + f" ({item.sources} sources)" * (item.sources > 1)
        )


def _other_quotes(item: SupportedFact) -> list[str]:
    """Those from the same page, and those of other sources unless the first says it all."""
    fact, said = item.fact, item.quotes[0].labelled
    is_stated = contains(said, fact.entity) and contains(said, fact.value)
    others = [f" {origin_of(q)}: «{q.text}»" for q in item.quotes[1:] if not is_stated]
    return [*(f" … «{quote.text}»" for quote in item.further), *others]


def _claims(reply: WriteReply) -> list[tuple[WrittenSection, WrittenClaim]]:
    return [(section, claim) for section in reply.sections for claim in section.claims]


def _fault(reply: WriteReply, count: int, view: AnswerContext) -> str | None:
    claims = [claim for _, claim in _claims(reply)]
    return out_of_range(
        {
            "fact": ([n for claim in claims for n in claim.facts], count),
            "derivation": (given(*(claim.derivation for claim in claims)), len(view.derived)),
        }
    )


def _ungrounded(reply: WriteReply, view: AnswerContext) -> str | None:
    """What `verify` would reject without a model, while the writer can still mend it."""
    draft, facts = _draft(reply, view), {item.fact.id: item for item in view.facts}
    faults = []
    for claim in [] if draft.missing else draft.claims:
        own = [facts[id] for id in claim.facts]
        quotes = [quote for item in own for quote in item.quotes + item.further]
        cited = Cited(claim, quotes, " ".join(assumed(item.fact) for item in own))
        if words := ungrounded(claim.text, cited.source):
            faults.append(f'"{clip(claim.text, 60)}" cites no quote that has {", ".join(words)}')
    return "; ".join(faults) + ". Cite one that does, or do without it." if faults else None


def _draft(reply: WriteReply, view: AnswerContext) -> Draft:
    claims = []
    for section, claim in _claims(reply):
        facts = [view.facts[number - 1].fact.id for number in claim.facts]
        derived = view.derived[claim.derivation - 1] if claim.derivation else None
        cell = claim.cell if section.form == "table" else None
        claims.append(
            DraftClaim(
                text=" ".join(claim.text.split()),
                translation=claim.translation and " ".join(claim.translation.split()),
                facts=unique(facts + (derived.facts if derived else [])),
                derivation=derived.derivation if derived else None,
                heading=section.heading and clip(section.heading, 200),
                is_step=section.form == "steps",
                row=cell and clip(cell.row, 200),
                column=cell and clip(cell.column, 200),
            )
        )
    missing = [clip(text, 300) for text in reply.missing[:2] if view.may_send_back and tokens(text)]
    return Draft(
        answer=" ".join((reply.answer or "").split()) or None,
        translation=reply.translation and " ".join(reply.translation.split()),
        is_whole=reply.is_whole,
        is_list=len(view.final) > 1 and view.is_plural,
        claims=[claim for claim in claims if claim.text],
        assumptions=[clip(text, 400) for text in reply.assumptions if text],
        missing=missing,
    )
