"""The compact profile's calls. A small model learns from worked examples, not from rules.

Every name in the examples is invented, so one that leaks into a reply matches no source.
"""

import json
from collections.abc import Callable, Mapping
from typing import Literal

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from pydantic import Field

from treeseeker.models.request import ScoredReply
from treeseeker.prompts.template import Reply, inert

_LATER = r" \| [^#|?]{{0,120}}#{}[^#|?]{{0,120}}\?"
_STEPS = r"^[^#|]{{2,300}}({}({}({})?)?)?$".format(*map(_LATER.format, (1, 2, 3)))
"""Each step after the first must use the answer of the one before."""
Single = Literal["value", "yes or no", "passage", "survey", "files agree"]
Paired = Literal["earliest", "latest", "most", "least", "same", "different", "both"]


class PlanReply(Reply):
    compare: list[str] = Field(max_length=2)
    steps: str = Field(pattern=_STEPS)
    answer: Literal[Single, Paired]


class QuestionReply(Reply):
    question: str = Field(max_length=300)


class BlankReply(QuestionReply):
    answer: str = Field(max_length=120)


class ValueReply(ScoredReply):
    answer: str = Field(max_length=120)


class VerdictReply(ValueReply):
    answer: Literal["yes", "no", "unknown"]


def _lesson(
    instruction: str, reply: type[Reply] | type[ValueReply], examples: Mapping[str, str]
) -> Callable[[str], list[BaseMessage]]:
    """In an example's reply, " > " parts the fields, and " & " the things compared."""
    messages: list[BaseMessage] = [SystemMessage(instruction)]
    for given, said in examples.items():
        fields: dict[str, object] = dict(zip(reply.model_fields, said.split(" > "), strict=True))
        if pair := fields.get("compare"):
            fields["compare"] = [] if pair == "-" else str(pair).split(" & ")
        messages += [HumanMessage(given), AIMessage(json.dumps(fields, separators=(",", ":")))]
    return lambda text: [*messages, HumanMessage(inert(text))]


plan = _lesson(
    "Plan simple look-ups, and use no fact from memory. #1 is the answer to the first. "
    "If two things are compared, name them and write the look-ups for one of them, X.",
    PlanReply,
    {
        "In which town was the author of the novel The Salt Orchard (1954) born?": "- > Who is the author of The Salt Orchard (1954)? | In which town was #1 born? > value",
        "Which was built later, Korvin Tower or Ashgate Hall, Wexley?": "Korvin Tower & Ashgate Hall, Wexley > When was X built? > latest",
        "How do I make the exporter retry a failed upload?": "- > How do I make the exporter retry a failed upload? > passage",
        "Dora Quill sang in a 1970s folk band that was signed to which label?": "- > In which 1970s folk band did Dora Quill sing? | Which label was #1 signed to? > value",
        "Which opera has the older composer, Night Ferry (1921 Opera) or La Corda?": "Night Ferry (1921 Opera) & La Corda > Who is the composer of X? | When was #1 born? > earliest",
        "Which Welsh cyclist coached Hugo Marsh?": "- > Which Welsh cyclist coached Hugo Marsh? > value",
        "Do our contracts agree with the website on the notice period?": "- > What is the notice period of X? > files agree",
        "Are Anna Roake and Piet Lund both chemists?": "Anna Roake & Piet Lund > Is X a chemist? > both",
        "Which river flows through the city where the maker of the Tessel loom is based?": "- > Who is the maker of the Tessel loom? | In which city is #1 based? | Which river flows through #2? > value",
        "What is the default of queue_depth?": "- > What is the default of queue_depth? > passage",
        "Are the authors of Grey Harbour and Ten Lamps from the same country?": "Grey Harbour & Ten Lamps > Who is the author of X? | What is the nationality of #1? > same",
        "What are the main options for heating a barn?": "- > Heating a barn > survey",
        "Is Oru Dam still in use?": "- > Is Oru Dam still in use? > yes or no",
        "When did Otto, Count of Lemmer's son marry?": "- > Who is Otto, Count of Lemmer's son? | When did #1 marry? > value",
    },
)

restate = _lesson(
    "Write the last question so that it stands alone. If it already does, copy it.",
    QuestionReply,
    {
        "Q: Who built Korvin Tower? A: Edwin Thale. Q: When was he born?": "When was Edwin Thale born?",
        "Q: When did Brevik Mill open? A: 1902. Q: And who owns it?": "Who owns Brevik Mill?",
        "Q: Who wrote Ten Lamps? A: Ruth Amsel. Q: How tall is Mount Pell?": "How tall is Mount Pell?",
    },
)

blank = _lesson(
    "Turn the sentence into a question about its subject. The answer is the end of the sentence.",
    BlankReply,
    {
        "The Salt Orchard (1954) was written by Ruth Amsel.": "Who wrote The Salt Orchard (1954)? > Ruth Amsel",
        "Korvin Tower opened on 3 June 1902.": "When did Korvin Tower open? > 3 June 1902",
        "Ilse Varga's mother is Anna Roake.": "Who is Ilse Varga's mother? > Anna Roake",
        "Edwin Thale taught in Ghent.": "Where did Edwin Thale teach? > Ghent",
        "Brevik Mill employs 240 people.": "How many people does Brevik Mill employ? > 240",
        "The owner of Oru Dam is Tessel Power.": "Who is the owner of Oru Dam? > Tessel Power",
    },
)

read = _lesson(
    'Answer with the fewest words, copied from the text. If it does not say, answer "unknown".',
    ValueReply,
    {
        "Text: Tomas Reiner (4 May 1921 - 2 June 1990) was a Czech painter. Question: When did Tomas Reiner die?": "2 June 1990",
        "Text: Piet Lund was a Danish chemist. Born in Odense, Funen, he worked in Ghent. Question: Where was Piet Lund born?": "Odense",
        "Text: Brevik Mill makes paper in Oru. Question: Who founded Brevik Mill?": "unknown",
        "Text: Anna Roake is an Irish poet. Question: Is Anna Roake a chemist?": "no",
        "Text: Dora Quill fronted Night Ferry. Night Ferry was a folk band with 12 members, formed on 3 May 1970. Question: In what year did the band of Dora Quill form?": "1970",
        "Text: To retry a failed upload, set retries above 0. Question: Does the text answer this: How do I make the exporter try again?": "yes",
        "Text: Marrow Hill is a firm with 240 employees. It owns Brevik Mill. Question: Brevik Mill belongs to a firm with how many employees?": "240",
    },
)
