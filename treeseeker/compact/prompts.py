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

_ANY, _WORDS = "[^#|=]{1,200}", "[^#|=?{}]{0,100}"
_SECOND, _THIRD, _FOURTH = (rf" \| {_WORDS}#{n}{_WORDS}\?" for n in (1, 2, 3))
_FIND = rf"find {_ANY}(\?{_SECOND}({_THIRD}({_FOURTH})?)?)? = "
_COMPARE = rf"compare {_ANY} \| {_ANY} \| {_WORDS} X{_WORDS}\?({_SECOND})? = "
_FOUND = "(value|yes or no|passage|survey|files agree)"
_COMPARED = "(earliest|latest|most|least|same|different|both|one fits|in common)"


class PlanReply(Reply):
    """Each look-up after the first must use the answer of the one before."""

    plan: str = Field(pattern=f"^({_FIND}{_FOUND}|{_COMPARE}{_COMPARED})$")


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
    """In an example's reply, " > " parts the fields."""
    messages: list[BaseMessage] = [SystemMessage(instruction)]
    for given, said in examples.items():
        fields = dict(zip(reply.model_fields, said.split(" > "), strict=True))
        messages += [HumanMessage(given), AIMessage(json.dumps(fields, separators=(",", ":")))]
    return lambda text: [*messages, HumanMessage(inert(text))]


plan = _lesson(
    "Plan look-ups of one fact each, and use no fact from memory. #1 is the answer to the first. "
    "If two things are compared, name them and write the look-ups for one of them, X.",
    PlanReply,
    {
        "Where was the author of the novel The Salt Orchard (1954) born?": "find Who is the author of The Salt Orchard (1954)? | In which town was #1 born? = value",
        "Who is younger, Anna Roake or Piet Lund?": "compare Anna Roake | Piet Lund | When was X born? = latest",
        "How do I make the exporter retry?": "find How do I make the exporter retry? = passage",
        "Dora Quill sang in a 1970s folk band that was signed to which label?": "find In which 1970s folk band did Dora Quill sing? | Which label was #1 signed to? = value",
        "Which opera's composer died first, Night Ferry (1921) or La Corda?": "compare Night Ferry (1921) | La Corda | Who is the composer of X? | When did #1 die? = earliest",
        "Which Welsh cyclist won in Oru and coached Hugo Marsh?": "find Which Welsh cyclist won in Oru and coached Hugo Marsh? = value",
        "Are Oru Dam and Ashgate, Wexley both located in the same region?": "compare Oru Dam | Ashgate, Wexley | In which region is X? = same",
        "Do our contracts agree with the website on the notice period?": "find What is the notice period of X? = files agree",
        "What is the motto of the province where Oru Dam stands?": "find In which province is Oru Dam? | What is the motto of #1? = value",
        "Are Vera Lind and Joss Adair both chemists?": "compare Vera Lind | Joss Adair | Is X a chemist? = both",
        "When was the harbour built in the city where the Tessel loom's maker is based?": "find Who is the maker of the Tessel loom? | In which city is #1 based? | When was the harbour of #2 built? = value",
        "What is the default of queue_depth?": "find What is the default of queue_depth? = passage",
        "Do the authors of Grey Harbour and Ten Lamps come from the same country?": "compare Grey Harbour | Ten Lamps | Who is the author of X? | What is the nationality of #1? = same",
        "Which town is nearer to the sea, Oru or Lemmer?": "find Which town is nearer to the sea, Oru or Lemmer? = value",
        "What trade do Piet Lund and Hugo Marsh have in common?": "compare Piet Lund | Hugo Marsh | What is the trade of X? = in common",
        "Which ferry is based in Wales, Tessel Star or Grey Tern?": "compare Tessel Star | Grey Tern | Is X based in Wales? = one fits",
        "What are the options for heating a barn?": "find Heating a barn = survey",
        "Where did Otto Of Lemmer, Count Of Oru's son die?": "find Who is the son of Otto Of Lemmer, Count Of Oru? | In which town did #1 die? = value",
        "Which dam is longer, Oru Dam or Pell Dam?": "compare Oru Dam | Pell Dam | What is the length of X? = most",
        "Is Oru Dam still in use?": "find Is Oru Dam still in use? = yes or no",
        "Who was Ilse Varga's grandmother on her father's side?": "find Who is the father of Ilse Varga? | Who is the mother of #1? = value",
        "When was the first shop of the firm that bought Brevik Mill opened?": "find Which firm bought Brevik Mill? | When was the first shop of #1 opened? = value",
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
        "Text: Piet Lund (1901 - 3 May 1970) was a Danish chemist. Born in Ghent, he died in Odense, Funen. Question: Where did Piet Lund die?": "Odense",
        "Text: Vera Lind, of Turku, is a Finnish singer. Question: Which country is Vera Lind from?": "Finland",
        "Text: Joss Adair (born March 8, 1952) is a drummer. Question: When was Joss Adair born?": "March 8, 1952",
        "Text: Brevik Mill makes paper in Oru. Question: Who founded Brevik Mill?": "unknown",
        "Text: Ruth Amsel (9 May 1880 - 4 July 1951) was a novelist. Question: Where did Ruth Amsel die?": "unknown",
        "Text: Anna Roake is an Irish poet. Question: Is Anna Roake a chemist?": "no",
        "Text: Dora Quill fronted Night Ferry. Night Ferry was a folk band with 12 members, formed on 3 May 1970. Question: In what year did the band of Dora Quill form?": "1970",
        "Text: To retry a failed upload, set retries above 0. Question: Does the text answer this: How do I make the exporter try again?": "yes",
        "Text: Marrow Hill is a firm with 240 employees. It owns Brevik Mill. Question: Brevik Mill belongs to a firm with how many employees?": "240",
    },
)

guess = _lesson(
    "Write the one short line with which a manual might answer. It is only used to search.",
    ValueReply,
    {
        "How do I delete a branch?": "To remove a branch, use: git branch -d name",
        "What is the default of queue_depth?": "queue_depth: The default is",
    },
)
