"""The baselines' prompts for a capable model. They carry the advice that TreeSeeker's do."""

from collections.abc import Sequence
from typing import Literal

from langchain_core.messages import BaseMessage
from pydantic import Field

from treeseeker.evaluation.baselines.prompt_set import Move, Report, Stage, ToolResult, Turn
from treeseeker.nodes.asking import Topic
from treeseeker.prompts.template import DATA_RULE, Prompt
from treeseeker.state.steps import Excerpt


class FullTurn(Turn):
    notes: str
    action: Literal["search", "open", "find", "answer"]
    text: str = Field(description="The query, the words to look for in the page, or the answer.")
    page: int | None = Field(description="For open and find: the number of a listed page.")
    sources: list[int] = Field(description="Numbers of the pages that your findings rest on.")

    def move(self) -> Move:
        return Move(self.action, self.text, self.notes, self.page, self.sources)


class FirstTurn(FullTurn):
    action: Literal["search", "open", "find"]


class LastTurn(FullTurn):
    action: Literal["answer"]


_TOOLS = """
Each turn you take one action:
- search: text is a query, in the words that the wanted page would use, with no operators. Look up \
one thing at a time, and put what you have learned into the next query. If queries keep failing, \
change the approach (another clue, fewer words, another language, the page that would list the \
thing), not just the wording.
- open: read a listed page, by its number; text says what to look for. Prefer this to a new search \
when a result looks right but only part of it was seen, or when a link leads on.
- find: look for other words within a page that you have opened.
- answer: end the research. It cannot be your first action.

Where something is described by several constraints, start from the rarest one, and check a \
candidate against all the others before you answer. A guess of your own may go into a query. \
Before you build on a fact that only one source gives, consider a search to confirm it.

An action that was tried already is refused. If a fact that you built on proves wrong, drop what \
followed from it and search again from the right one.
"""

_ANSWERING = """
Use only what the passages say, never what you remember, though common knowledge may tell you that \
a fact fits a vague clue. Make sure that a passage is about the \
thing that is meant, and not a namesake. Where passages disagree, weigh their dates and how many \
independent sources agree: newer is not always right, and copies of one text count once.

To answer, text is as short as the question allows (a name, a date, a number with its unit, "yes" \
or "no", a list), in the language of the question, and sources lists the page for every step from \
the question to the answer, and no others. Give a likely candidate even if it is not confirmed on \
every point. If the passages give none, text is "unknown".
"""

_QUESTION = """
Today is {{ today }}.
The user's question: {{ question }}
"""

_RESULT = """
<data>
{% for shown in result.passages %}
Page {{ shown.page }}. Title: {{ shown.source.title | clip(160) or "none" }}. \
Published: {{ shown.source.published or "unknown" }}
  {{ shown.text }}
{% endfor %}
{% for page, title in result.leads.items() %}
Page {{ page }} can be opened: {{ title }}
{% endfor %}
{{ result.remark }}
</data>
"""

_SINGLE_SHOT = Prompt(
    "You answer a question from the results of one search. In notes, first reason step by step "
    "from the passages to the answer.\n" + _ANSWERING + DATA_RULE,
    _QUESTION + _RESULT,
)

_REACT = Prompt(
    "You research a question step by step. In notes, first reason about what the last step showed, "
    "what is still open, and what would settle it.\n" + _TOOLS + _ANSWERING + DATA_RULE,
    _QUESTION,
)

_OBSERVATION = Prompt("", _RESULT)

_ROLLING_REPORT = Prompt(
    "You research a question step by step, and keep a report. Each turn you see only the report "
    "and the latest results, so in notes write the whole report anew, in at most 400 words: what "
    "is established, with exact names, dates and numbers; what is in doubt; what has failed; what "
    "is still open. Correct whatever the new results prove wrong. In sources, keep every page "
    "that the report still rests on.\n" + _TOOLS + _ANSWERING + DATA_RULE,
    _QUESTION
    + """
<data>
Report so far: {{ report.text | clip(4000) or "none" }}
{% for page, title in report.sources.items() %}
It rests on page {{ page }}: {{ title }}
{% endfor %}
{% for action in report.tried %}
Tried: {{ action | clip(160) }}
{% endfor %}
</data>
"""
    + _RESULT,
)


class FullPrompts:
    max_output = 1000
    heeds_refusals = True

    def schema(self, stage: Stage) -> type[Turn]:
        return {"only": LastTurn, "first": FirstTurn, "next": FullTurn, "last": LastTurn}[stage]

    def narrowed(self, excerpts: Sequence[Excerpt], focus: str) -> list[tuple[Excerpt, str]]:
        return [(e, f"{e.heading}: {e.text}" if e.heading else e.text) for e in excerpts]

    def single_shot(self, topic: Topic, result: ToolResult) -> list[BaseMessage]:
        return _SINGLE_SHOT(**vars(topic), result=ToolResult(result.passages, remark=result.remark))

    def react(self, topic: Topic) -> list[BaseMessage]:
        return _REACT(**vars(topic))

    def observation(self, topic: Topic, result: ToolResult) -> BaseMessage:
        return _OBSERVATION(result=result)[-1]

    def rolling_report(self, topic: Topic, report: Report, result: ToolResult) -> list[BaseMessage]:
        return _ROLLING_REPORT(**vars(topic), report=report, result=result)
