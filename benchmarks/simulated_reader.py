"""A reader that plans and reads from a question's gold triples, and errs at a set rate.

It stands in for the model only. Search, memory, conflicts, repair and challenge are the real ones.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from treeseeker.compact.profile import COMPACT
from treeseeker.evaluation.suites import Question
from treeseeker.models.request import Model
from treeseeker.nodes.answer.context import AnswerContext
from treeseeker.nodes.answer.synthesize import ask_for_draft
from treeseeker.nodes.asking import Topic
from treeseeker.nodes.deps import Overrides
from treeseeker.nodes.retree.extract import read_passages
from treeseeker.nodes.treesearch.decide import rate_options
from treeseeker.nodes.treesearch.decompose import Plan, PlannerInput, ask_for_plan
from treeseeker.nodes.treesearch.step import StepView, Task
from treeseeker.nodes.treesearch.tree_view import TreeView
from treeseeker.state.drafts import Draft
from treeseeker.state.goals import GoalSpec
from treeseeker.state.steps import Decision, Excerpt, Finding, Proposal, Rating, Reading
from treeseeker.state.trees import Action, Intent
from treeseeker.state.usage import Meter
from treeseeker.text.names import named_in, unqualified
from treeseeker.text.values import states
from treeseeker.text.words import within


class Triple(NamedTuple):
    subject: str
    relation: str
    value: str

    @property
    def asked(self) -> str:
        return f"What is the {self.relation} of {self.subject}?"


def is_chain(question: Question) -> bool:
    triples = (question.model_extra or {}).get("triples", [])
    return len(triples) == 2 and triples[0][2] == triples[1][0]


def stated(question: Question) -> list[Triple]:
    """The gold triples, and what a planted page and the page that it leads to say."""
    triples = [Triple(*triple) for triple in question.triples]
    if bridge := (question.model_extra or {}).get("wrong_bridge"):
        triples.append(triples[0]._replace(value=bridge))
        triples += [Triple(bridge, triples[1].relation, w) for w in question.wrong_answers]
    return triples


class ChainReader:
    """Half of its errors overlook the value. The other half take another name on the page."""

    def __init__(self, question: Question, error_rate: float) -> None:
        self._triples = stated(question)
        self._error_rate, self._seed = error_rate, question.id
        self._readings: Counter[str] = Counter()

    def overrides(self) -> Overrides:
        return {ask_for_plan: self.plan, read_passages: self.extract}

    async def extract(self, model: Model, tasks: Sequence[Task], meter: Meter) -> list[Reading]:
        return [self._read(task.view, task.excerpts) for task in tasks]

    async def plan(self, model: Model, view: PlannerInput, meter: Meter) -> Plan:
        first, second = self._triples[:2]
        hops = [first, second._replace(subject="{G1}")]
        return Plan([GoalSpec(question=hop.asked) for hop in hops])

    def _read(self, view: StepView, excerpts: Sequence[Excerpt]) -> Reading:
        reading, sought = Reading(is_done=True), self._sought(view)
        premises = [fact.attribute for fact in view.facts if fact.id in view.premises]
        for asked in dict.fromkeys(sought + premises):
            for excerpt, finding in self._findings(asked, excerpts, view.read):
                if asked in sought:
                    place = len(reading.findings)
                    reading.proposals.append(Proposal(value=finding.value, findings=[place]))
                reading.findings.append(finding)
                reading.read.append(excerpt.mark(asked))
        return reading

    def _sought(self, view: StepView) -> list[str]:
        return [] if view.challenged else [view.goal]

    def _findings(
        self, asked: str, excerpts: Sequence[Excerpt], read: Sequence[str]
    ) -> Iterator[tuple[Excerpt, Finding]]:
        for excerpt in excerpts:
            title, text = unqualified(excerpt.source.title), " ".join(excerpt.shown)
            told = [
                triple
                for triple in self._triples
                if triple.asked == asked
                and (within(title, triple.subject) or states(excerpt.sentence(0), triple.subject))
                and states(text, triple.value)
            ]
            if not told or excerpt.mark(asked) in read:
                continue
            value = self._as_read(told[0], excerpt)
            for number, sentence in enumerate(excerpt.shown):
                if value and states(sentence, value):
                    said = {"value": value, "statement": f"{asked} {value}"}
                    quote = excerpt.quote(0, number)
                    yield (
                        excerpt,
                        Finding(entity=told[0].subject, attribute=asked, quote=quote, **said),
                    )
                    break

    def _as_read(self, triple: Triple, excerpt: Excerpt) -> str | None:
        # Every method meets the same errors, and each new reading of a page is a new chance.
        mark = excerpt.mark(triple.asked)
        self._readings[mark] += 1
        chance = random.Random(f"{self._seed} {mark} {self._readings[mark]}")
        if chance.random() >= self._error_rate:
            return triple.value
        names = [name for sentence in excerpt.shown for name in named_in(sentence.rstrip("."))]
        others = [n for n in names if not (within(n, triple.value) or within(n, triple.subject))]
        return chance.choice(others) if others and chance.random() < 0.5 else None


class ListReader(ChainReader):
    """Looks up independent values one after another, on a single branch.

    In a chain every later step rests on the earlier one, so the two repair modes withdraw the same.
    """

    def __init__(self, question: Question, error_rate: float) -> None:
        super().__init__(question, error_rate)
        self._wanted = [Triple(*triple) for triple in question.order]

    def overrides(self) -> Overrides:
        return {**super().overrides(), rate_options: self.decide, ask_for_draft: self.write}

    async def plan(self, model: Model, view: PlannerInput, meter: Meter) -> Plan:
        first = Intent(kind="query", text=self._wanted[0].asked)
        return Plan([GoalSpec(question=view.question, kind="list", paths=[first])])

    async def decide(
        self, model: Model, topic: Topic, trees: Sequence[TreeView], meter: Meter
    ) -> list[Decision]:
        return [
            Decision(
                goal=tree.goal,
                operation="exploit",
                node=branch.node,
                actions=[Action(tool="search", text=query)],
                rating=Rating(value=2, uncertainty=2, risk=0),
            )
            for tree in trees
            for branch in tree.branches[:1]
            for triple in self._wanted
            if all(fact.attribute != triple.asked for fact in branch.facts)
            for query in (triple.asked, triple.subject)
        ]

    def _read(self, view: StepView, excerpts: Sequence[Excerpt]) -> Reading:
        reading = super()._read(view, excerpts)
        known = {fact.attribute for fact in [*view.facts, *reading.findings]}
        reading.is_done = all(triple.asked in known for triple in self._wanted)
        return reading

    def _sought(self, view: StepView) -> list[str]:
        return [] if view.challenged else [triple.asked for triple in self._wanted]

    async def write(self, model: Model, view: AnswerContext, meter: Meter) -> Draft:
        """In alphabetical order, as the gold answer is."""
        draft = await COMPACT[ask_for_draft](model, view, meter)
        draft.answer = draft.answer and ", ".join(sorted(draft.answer.split(", ")))
        return draft
