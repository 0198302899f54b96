"""A brief's parts. Each rests on its own facts, and is written again only when those change."""

from dataclasses import dataclass
from functools import partial

from treeseeker.models.request import Model, Request
from treeseeker.nodes.answer.verify import Cited
from treeseeker.nodes.asking import ask
from treeseeker.prompts.section import SECTION, SectionReply
from treeseeker.prompts.template import out_of_range
from treeseeker.state import plan
from treeseeker.state.drafts import DraftClaim, Part
from treeseeker.state.goals import Goal
from treeseeker.state.jobs import Length
from treeseeker.state.run import Run
from treeseeker.state.usage import Meter
from treeseeker.state.views import SupportedFact, supported_fact
from treeseeker.text.names import is_grounded
from treeseeker.text.words import clip, fingerprint, most_relevant, tokens, unique

_FACTS: dict[Length, int] = {"short": 10, "page": 20, "long": 40}
SENTENCES: dict[Length, int] = {"short": 3, "page": 6, "long": 14}
"""The most for one part."""


@dataclass(frozen=True)
class SectionInput:
    """All that the writer of one part is shown."""

    question: str
    today: str
    heading: str
    goal: str
    criteria: list[str]
    """With any, the part is a row of the table, and has a cell for each."""
    sentences: int
    facts: list[SupportedFact]
    disputes: list[list[str]]

    @property
    def basis(self) -> str:
        ids = [item.fact.id for item in self.facts]
        return fingerprint(self.heading, self.goal, *ids, *map(" ".join, self.disputes))


def topics(run: Run) -> list[SectionInput]:
    members = [member for goal in plan.targets(run) for member in plan.family(run, goal)]
    return [
        _topic(run, goal, heading, ids)
        for goal in members
        for heading, ids in _headed(run, goal).items()
    ]


def _headed(run: Run, goal: Goal) -> dict[str, list[str]]:
    """A findings goal that the planner gave no heading gets one for each thing that it found."""
    found: dict[str, list[str]] = {}
    for id in unique(id for answer in goal.answers for id in answer.facts):
        default = run.facts[id].entity if goal.kind == "findings" else goal.asked
        found.setdefault(goal.fill(goal.label) or default, []).append(id)
    return found


def _topic(run: Run, goal: Goal, heading: str, ids: list[str]) -> SectionInput:
    length = run.job.length or "page"
    criteria = [goal.fill(text) for text in goal.constraints if goal.kind == "findings"]
    about = " ".join([goal.asked, *criteria])
    best = most_relevant(about, ids, lambda id: run.facts[id].statement, _FACTS[length])
    stated = [id for id in ids if run.is_users(run.facts[id])]
    disputes = [d.facts for d in run.open_disputes() if set(d.facts) & set(best)]
    shown = unique(
        [*stated, *(id for id in ids if id in best), *(id for d in disputes for id in d)]
    )
    facts = [supported_fact(run, run.facts[id]) for id in shown]
    sentences = SENTENCES[length]
    return SectionInput(
        run.topic, run.today, heading, goal.asked, criteria, sentences, facts, disputes
    )


def kept(run: Run, topic: SectionInput) -> Part | None:
    """The parent run's part, where nothing that it rests on has changed."""
    parts = run.kept.parts if run.kept else []
    part = next((p.model_copy(deep=True) for p in parts if p.basis == topic.basis), None)
    if part:
        fix_evidence(run, part)
    return part


def fix_evidence(run: Run, part: Part) -> None:
    """Fix each claim's evidence, so that one more agreeing source leaves the text as it is."""
    for claim in part.claims:
        if not claim.evidence or any(run.evidence[id].status != "active" for id in claim.evidence):
            claim.evidence = [e.id for fact in claim.facts for e in run.evidence_for(fact)]


def plain_claims(topic: SectionInput) -> list[DraftClaim]:
    """One sentence for each fact, for when no model writes."""
    said = {item.fact.statement: item.fact.id for item in topic.facts}
    return [DraftClaim(text=text, facts=[id]) for text, id in said.items()][: topic.sentences]


def sifted(part: Part, cited: list[Cited]) -> list[DraftClaim]:
    """The verified claims, and the inferences that name nothing beyond them."""
    source = "\n".join(item.source for item in cited if item.claim.verified)
    return [
        claim
        for claim in part.claims
        if claim.verified or (not claim.facts and source and is_grounded(claim.text, source))
    ]


async def write_section(model: Model, topic: SectionInput, meter: Meter) -> list[DraftClaim] | None:
    """None where it could not be written."""
    number = {item.fact.id: n for n, item in enumerate(topic.facts, start=1)}
    messages = SECTION(topic=topic, disputes=[[number[id] for id in d] for d in topic.disputes])
    max_output = 200 + 120 * (len(topic.criteria) or topic.sentences)
    request = Request("section", SectionReply, messages, max_output, partial(_fault, topic=topic))
    reply = await ask(model, request, meter)
    return _claims(reply, topic) if reply else None


def _fault(reply: SectionReply, topic: SectionInput) -> str | None:
    cells = [s.criterion or 0 for s in reply.sentences if topic.criteria and s.facts]
    return out_of_range(
        {
            "fact": ([n for sentence in reply.sentences for n in sentence.facts], len(topic.facts)),
            "criterion": (cells, len(topic.criteria)),
        }
    )


def _claims(reply: SectionReply, topic: SectionInput) -> list[DraftClaim]:
    columns = dict(enumerate(topic.criteria, start=1))
    return [
        DraftClaim(
            text=clip(sentence.text, 600),
            translation=sentence.translation and clip(sentence.translation, 600),
            facts=unique(topic.facts[number - 1].fact.id for number in sentence.facts),
            column=columns.get(sentence.criterion or 0),
        )
        for sentence in reply.sentences[: 2 * len(columns) or topic.sentences]
        if tokens(sentence.text) and (not columns or sentence.criterion in columns)
    ]
