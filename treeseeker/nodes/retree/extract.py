"""Evidence binding: the model points at sentences, and code copies the quote and its source.

A fact whose value is not in its quote is dropped. The same call proposes the goal's answer.
"""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from treeseeker.models.request import Model, Request
from treeseeker.nodes.asking import ask
from treeseeker.nodes.deps import Deps
from treeseeker.nodes.treesearch.step import Step, StepView
from treeseeker.prompts.extract import EXTRACT, MAX_FACTS, Backing, ExtractReply
from treeseeker.prompts.template import out_of_range
from treeseeker.state.facts import Assertion, Quote
from treeseeker.state.steps import Assessment, Excerpt, Finding, Proposal, Reading
from treeseeker.state.usage import Meter
from treeseeker.text.names import is_grounded
from treeseeker.text.values import members, states
from treeseeker.text.words import clip, tokens

_MAX_ANSWERS = 40
_MAX_QUOTE = 1500


async def extract(step: Step, deps: Deps) -> Step:
    if step.excerpts:
        with step.metered() as meter:
            step.observation.reading = await deps.use(read_passages)(
                deps.model, step.view, step.excerpts, meter
            )
        if (meter.failed or meter.ran_out) and not step.observation.reading.findings:
            step.observation.error = "its passages could not be read"
    step.excerpts = []
    return step


async def read_passages(
    model: Model, view: StepView, excerpts: Sequence[Excerpt], meter: Meter
) -> Reading:
    shown = excerpts

    def request(count: int) -> Request[ExtractReply] | None:
        nonlocal shown
        if not count:
            return None
        shown = excerpts[:count]
        messages, check = EXTRACT(view=view, excerpts=shown), partial(_fault, view, shown)
        return Request("extract", ExtractReply, messages, 1000, check, lambda: request(count // 2))

    first = request(len(excerpts))
    reply = await ask(model, first, meter) if first else None
    return _reading(reply, view, shown) if reply else Reading()


def _fault(view: StepView, excerpts: Sequence[Excerpt], reply: ExtractReply) -> str | None:
    backings: list[Backing] = [*reply.answers, *reply.checks]
    fault = out_of_range(
        {
            "passage": ([fact.passage for fact in reply.facts], len(excerpts)),
            "new fact": ([n for b in backings for n in b.new_facts], len(reply.facts)),
            "known fact": ([n for b in backings for n in b.known_facts], len(view.facts)),
            "constraint": ([check.constraint for check in reply.checks], len(view.constraints)),
        }
    )
    for fact in [] if fault else reply.facts:
        used = [fact.first_sentence, fact.last_sentence]
        if wrong := out_of_range({"sentence": (used, len(excerpts[fact.passage - 1].sentences))}):
            return f"in passage {fact.passage}, {wrong}"
    return fault


def _reading(reply: ExtractReply, view: StepView, excerpts: Sequence[Excerpt]) -> Reading:
    result = Reading(
        list_is_whole=reply.list_is_whole,
        progress=clip(reply.progress, 200),
        uncertainty=clip(reply.uncertainty, 200),
        read=[excerpt.mark(view.goal) for excerpt in excerpts],
    )
    place: dict[int, int] = {}
    for number, fact in enumerate(reply.facts[:MAX_FACTS], start=1):
        said = Assertion(**fact.model_dump(include=set(Assertion.model_fields)))
        span = fact.first_sentence - 1, fact.last_sentence - 1
        if finding := bind(excerpts[fact.passage - 1], *span, said):
            place[number] = len(result.findings)
            result.findings.append(finding)

    def support(backing: Backing) -> dict[str, list[int] | list[str]]:
        """Nothing at all, where a fact that it needs was not in its passage."""
        if not set(backing.new_facts) <= place.keys():
            return {}
        known = [view.facts[number - 1].id for number in backing.known_facts]
        return {"findings": [place[number] for number in backing.new_facts], "facts": known}

    result.proposals = [
        Proposal.model_validate({"value": clip(answer.value, 400), **support(answer)})
        for answer in reply.answers[:_MAX_ANSWERS]
    ]
    text = "\n".join(f"{e.source.title}\n{e.text}" for e in excerpts)
    named = "\n".join(
        [text, *(row.name for row in view.candidates), *(f.statement for f in view.facts)]
    )
    result.assessments = [
        Assessment.model_validate(
            {
                "candidate": clip(check.candidate, 120),
                "constraint": check.constraint - 1,
                "holds": check.holds,
                **support(check),
            }
        )
        for check in reply.checks[:_MAX_ANSWERS]
        if tokens(check.candidate) and is_grounded(check.candidate, named, is_sentence=False)
    ]
    return result


def bind(excerpt: Excerpt, first: int, last: int, said: Assertion) -> Finding | None:
    """The finding, or None where the passage does not have the value at all."""
    singles = [(number, number) for number in range(len(excerpt.sentences))]
    singles.sort(key=lambda span: abs(span[0] - first))
    spans = [(first, last), *singles]
    quotes = [excerpt.quote(*span) for span in spans if is_quotable(excerpt, *span)]
    quote = next((quote for quote in quotes if _gives(quote.text, said.value)), None)
    if quote is None and quotes and states(quotes[0].labelled, said.value):
        quote = quotes[0]
    if quote is None or not tokens(said.entity):
        return None
    return Finding(
        entity=clip(said.entity, 120),
        attribute=clip(said.attribute, 200),
        value=clip(said.value, 400),
        statement=clip(_statement(said, quote), 500),
        quote=quote,
    )


def is_quotable(excerpt: Excerpt, first: int, last: int) -> bool:
    """Whether the sentences are short enough, and follow each other with none left out."""
    spans = excerpt.sentences[first : last + 1]
    if not spans or (last > first and spans[-1][1] - spans[0][0] > _MAX_QUOTE):
        return False
    gaps = (excerpt.text[end:start] for (_, end), (start, _) in pairwise(spans))
    return not any(gap.strip() for gap in gaps)


def _gives(text: str, value: str) -> bool:
    parts = members(value)
    return states(text, value) or (len(parts) > 1 and all(states(text, part) for part in parts))


def _statement(said: Assertion, quote: Quote) -> str:
    """The reader's wording, unless it names something that the source does not."""
    source = f"{quote.labelled}\n{quote.before}\n{quote.source.published or ''}"
    return (
        said.statement
        if tokens(said.statement) and is_grounded(said.statement, source)
        else quote.text
    )
