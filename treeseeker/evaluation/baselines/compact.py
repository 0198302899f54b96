"""The baselines' prompts for a small model: worked examples first, then a narrow input.

Every name in the examples is invented. The three baselines learn from the same cases.
"""

from collections.abc import Sequence
from typing import Literal

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from pydantic import Field

from treeseeker.evaluation.baselines.prompt_set import Move, Report, Stage, ToolResult, Turn
from treeseeker.nodes.asking import Topic
from treeseeker.prompts.template import inert
from treeseeker.state.steps import Excerpt
from treeseeker.text.words import clip
from treeseeker.tools.passage_ranking import gist

MAX_PASSAGES = 3
PASSAGE_CHARACTERS = 700
"""Both as in the compact profile's own reading."""
STEP_CHARACTERS = 1500
"""They go into one prompt here, and a trajectory of several steps must fit the context."""


class ShortAnswer(Turn):
    answer: str = Field(max_length=120)

    def move(self) -> Move:
        return Move("answer", self.answer)


class ShortTurn(Turn):
    notes: str = Field(max_length=300)
    action: Literal["search", "answer"]
    text: str = Field(max_length=120)

    def move(self) -> Move:
        return Move(self.action, self.text, self.notes)


class FirstShortTurn(ShortTurn):
    action: Literal["search"]


class LastShortTurn(ShortTurn):
    action: Literal["answer"]


# A question, its answer, and for each search: the query, the results, and what they show.
_CASES = [
    (
        "In which town was the author of the novel The Salt Orchard born?",
        "Odense",
        [
            (
                "author of The Salt Orchard",
                "The Salt Orchard (2011): The Salt Orchard is a novel by Carl Dunne.\n"
                "The Salt Orchard (2022): The Salt Orchard is a novel by Ruth Amsel.",
                "The newer page says that the author is Ruth Amsel.",
            ),
            (
                "Where was Ruth Amsel born?",
                "Ruth Amsel: Ruth Amsel was a Danish writer. Born in Odense, she died in Ghent.",
                "Ruth Amsel was born in Odense.",
            ),
        ],
    ),
    (
        "Which was built earlier, Korvin Tower or Ashgate Hall?",
        "Ashgate Hall",
        [
            (
                "When was Korvin Tower built?",
                "Korvin Tower: Korvin Tower is a lighthouse, built in 1931.",
                "Korvin Tower was built in 1931.",
            ),
            (
                "When was Ashgate Hall built?",
                "Ashgate Hall: Ashgate Hall is a manor of 1874 in Wexley.",
                "Ashgate Hall was built in 1874, which is earlier than 1931.",
            ),
        ],
    ),
    (
        "Are Anna Roake and Piet Lund both chemists?",
        "no",
        [
            (
                "Anna Roake Piet Lund",
                "Piet Lund: Piet Lund was a Dutch chemist.\nAnna Roake: Anna Roake is a poet.",
                "Piet Lund is a chemist. Anna Roake is a poet.",
            )
        ],
    ),
    (
        "When did the founder of Brevik Mill die?",
        "2 June 1990",
        [
            (
                "founder of Brevik Mill",
                "Tomas Reiner: Tomas Reiner (4 May 1921 - 2 June 1990) founded Brevik Mill.",
                "The founder is Tomas Reiner. He died on 2 June 1990.",
            )
        ],
    ),
]
_NOTHING_YET = "Nothing is known yet."
_RULE = (
    "Search for one thing at a time. When the results settle the question, answer in a few words."
)


def _asking(question: str, results: str = "", notes: str = "") -> HumanMessage:
    """The question comes last, where a small model heeds it best."""
    parts = [notes and f"Notes: {inert(notes)}", results and f"Results:\n{results}"]
    return HumanMessage("\n".join([*filter(None, parts), f"Question: {inert(question)}"]))


def _results(result: ToolResult) -> str:
    lines = []
    for shown in result.passages:
        year = f" ({shown.source.published[:4]})" if shown.source.published else ""
        lines.append(inert(f"{clip(shown.source.title, 80) or 'Text'}{year}: {shown.text}"))
    return "\n".join(lines) or inert(result.remark)


def _single_shot_lesson() -> list[BaseMessage]:
    messages: list[BaseMessage] = [SystemMessage("Answer in a few words, from the results.")]
    for question, answer, steps in _CASES:
        given = _asking(question, "\n".join(results for _, results, _ in steps))
        messages += [given, AIMessage(ShortAnswer(answer=answer).model_dump_json())]
    return messages


def _stepwise_lesson(instruction: str, *, keeps_report: bool) -> list[BaseMessage]:
    messages: list[BaseMessage] = [SystemMessage(instruction)]
    for question, answer, steps in _CASES:
        given, notes = _asking(question), ""
        for query, results, shows in steps:
            step = ShortTurn(notes=notes or _NOTHING_YET, action="search", text=query)
            messages += [given, AIMessage(step.model_dump_json())]
            kept = notes if keeps_report else ""
            given, notes = _asking(question, results, kept), f"{kept} {shows}".strip()
        last = ShortTurn(notes=notes, action="answer", text=answer)
        messages += [given, AIMessage(last.model_dump_json())]
    return messages


_SINGLE_SHOT = _single_shot_lesson()
_REACT = _stepwise_lesson(f"Note what the results show. {_RULE}", keeps_report=False)
_REPORT = _stepwise_lesson(f"Add what the results show to your notes. {_RULE}", keeps_report=True)


class CompactPrompts:
    max_output = 120
    heeds_refusals = False

    def schema(self, stage: Stage) -> type[Turn]:
        schemas: dict[Stage, type[Turn]] = {
            "only": ShortAnswer,
            "first": FirstShortTurn,
            "last": LastShortTurn,
        }
        return schemas.get(stage, ShortTurn)

    def narrowed(self, excerpts: Sequence[Excerpt], focus: str) -> list[tuple[Excerpt, str]]:
        chosen = [excerpt for excerpt in excerpts if excerpt.sentences][:MAX_PASSAGES]
        found, left = [], STEP_CHARACTERS
        for place, excerpt in enumerate(chosen, 1):
            # Earlier results get more, but each later one keeps room for a sentence or two.
            max_characters = min(PASSAGE_CHARACTERS, left - 300 * (len(chosen) - place))
            found.append((excerpt, clip(gist(excerpt, focus, max_characters), max_characters)))
            left -= len(found[-1][1])
        return found

    def single_shot(self, topic: Topic, result: ToolResult) -> list[BaseMessage]:
        return [*_SINGLE_SHOT, self.observation(topic, result)]

    def react(self, topic: Topic) -> list[BaseMessage]:
        return [*_REACT, _asking(topic.question)]

    def observation(self, topic: Topic, result: ToolResult) -> BaseMessage:
        return _asking(topic.question, _results(result))

    def rolling_report(self, topic: Topic, report: Report, result: ToolResult) -> list[BaseMessage]:
        notes = report.text.removeprefix(_NOTHING_YET).strip()
        return [*_REPORT, _asking(topic.question, _results(result), notes)]
