"""The compact profile's calls. A small model learns from worked examples, not from rules.

Every name in the examples is invented, so one that leaks into a reply matches no source.
"""

from collections.abc import Iterable
from typing import Literal

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage
from pydantic import Field

from treeseeker.prompts.template import Reply, inert

Verdict = Literal["yes", "no", "unknown"]


class ChainReply(Reply):
    steps: list[str] = Field(min_length=1, max_length=4)


class PairReply(Reply):
    pair: list[str] = Field(min_length=2, max_length=2)
    ask: str = Field(pattern=r"^[A-Z][a-z ]{0,60} X[a-z ]{0,60}\?$")


class TraitReply(PairReply):
    ask: str = Field(pattern=r"^(Is|Was|Does|Did|Has) X [a-z][A-Za-z0-9 -]{0,70}\?$")


class AspectReply(Reply):
    ask: str = Field(pattern=r"^[A-Z][a-z ]{0,60} X[a-z ]{0,60}\?$")


class BlankReply(Reply):
    question: str = Field(max_length=200)
    answer: str = Field(max_length=120)


class ValueReply(Reply):
    answer: str = Field(max_length=120)


class VerdictReply(ValueReply):
    answer: Verdict


def _lesson(instruction: str, examples: Iterable[tuple[str, Reply]]) -> list[BaseMessage]:
    messages: list[BaseMessage] = [SystemMessage(instruction)]
    for given, reply in examples:
        messages += [HumanMessage(given), AIMessage(reply.model_dump_json())]
    return messages


_CHAINS = {
    "In which town was the author of the novel The Salt Orchard (1954) born?": [
        "Who is the author of The Salt Orchard (1954)?",
        "In which town was #1 born?",
    ],
    "What is the profession of Ilse Varga's mother?": [
        "Who is Ilse Varga's mother?",
        "What is the profession of #1?",
    ],
    "How tall is Mount Pell?": ["How tall is Mount Pell?"],
    "What is the motto of the college at which Edwin Thale taught?": [
        "At which college did Edwin Thale teach?",
        "What is the motto of #1?",
    ],
    "Which river flows through the city where the maker of the Tessel loom is based?": [
        "Who is the maker of the Tessel loom?",
        "In which city is #1 based?",
        "Which river flows through #2?",
    ],
    "Dora Quill sang in a 1970s folk band that was signed to which label?": [
        "In which 1970s folk band did Dora Quill sing?",
        "Which label was #1 signed to?",
    ],
    "When did Otto, Count of Lemmer's son marry?": [
        "Who is Otto, Count of Lemmer's son?",
        "When did #1 marry?",
    ],
}
_CHAIN = _lesson(
    "Split the question into simple questions. #1 stands for the answer to the first one.",
    ((question, ChainReply(steps=steps)) for question, steps in _CHAINS.items()),
)

_PAIRS = {
    "Which was built earlier, Korvin Tower or Ashgate Hall, Wexley?": (
        ["Korvin Tower", "Ashgate Hall, Wexley"],
        "When was X built?",
    ),
    "Which opera has the younger composer, Night Ferry (1921 Opera) or La Corda?": (
        ["Night Ferry (1921 Opera)", "La Corda"],
        "When was the composer of X born?",
    ),
    "Do Brevik Mill and Oru Dam lie in the same country?": (
        ["Brevik Mill", "Oru Dam"],
        "In which country is X?",
    ),
    "Are Anna Roake and Piet Lund both chemists?": (["Anna Roake", "Piet Lund"], "Is X a chemist?"),
    "Did Hugo Marsh or Li Wenda die first?": (["Hugo Marsh", "Li Wenda"], "When did X die?"),
    "Do the authors of Grey Harbour and Ten Lamps have the same nationality?": (
        ["Grey Harbour", "Ten Lamps"],
        "What is the nationality of the author of X?",
    ),
    "Which college has more students, Thale or Marrow Hill?": (
        ["Thale", "Marrow Hill"],
        "How many students does X have?",
    ),
}
_NAME_THE_TWO = (
    "Name the two things in the question, and say what to look up for each, calling it X."
)
_PAIR = _lesson(
    _NAME_THE_TWO,
    ((question, PairReply(pair=pair, ask=ask)) for question, (pair, ask) in _PAIRS.items()),
)

# A lesson of its own: with these examples, "the same country" would be asked of each thing alone.
_TRAITS = {
    "Are Anna Roake and Piet Lund both chemists?": (["Anna Roake", "Piet Lund"], "Is X a chemist?"),
    "Are both Tessel and Grey Harbour Danish types of cheese?": (
        ["Tessel", "Grey Harbour"],
        "Is X a Danish type of cheese?",
    ),
    "Do both Brevik Mill and Oru Dam lie in Chile?": (
        ["Brevik Mill", "Oru Dam"],
        "Does X lie in Chile?",
    ),
}
_TRAIT = _lesson(
    _NAME_THE_TWO,
    ((question, TraitReply(pair=pair, ask=ask)) for question, (pair, ask) in _TRAITS.items()),
)

_ASPECTS = {
    "Do our contracts agree with the website on the notice period?": "What is the notice period of X?",
    "Which of the brochures give a seat count that differs from the maker's?": "How many seats does X have?",
    "Are the founding dates in these files consistent?": "When was X founded?",
}
_ASPECT = _lesson(
    "Say what to look up in each document, calling its subject X.",
    ((question, AspectReply(ask=ask)) for question, ask in _ASPECTS.items()),
)

_BLANKS = {
    "The Salt Orchard (1954) was written by Ruth Amsel.": (
        "Who wrote The Salt Orchard (1954)?",
        "Ruth Amsel",
    ),
    "Korvin Tower opened on 3 June 1902.": ("When did Korvin Tower open?", "3 June 1902"),
    "Ilse Varga's mother is Anna Roake.": ("Who is Ilse Varga's mother?", "Anna Roake"),
    "Edwin Thale taught in Ghent.": ("Where did Edwin Thale teach?", "Ghent"),
    "Brevik Mill employs 240 people.": ("How many people does Brevik Mill employ?", "240"),
    "The owner of Oru Dam is Tessel Power.": ("Who is the owner of Oru Dam?", "Tessel Power"),
    "Piet Lund is Danish.": ("What is the nationality of Piet Lund?", "Danish"),
}
_BLANK = _lesson(
    "Turn the sentence into a question about its subject. The answer is the end of the sentence.",
    ((text, BlankReply(question=q, answer=answer)) for text, (q, answer) in _BLANKS.items()),
)


def _reading(text: str, question: str) -> str:
    return f"Text: {inert(text)}\nQuestion: {inert(question)}"


def _reading_lesson(cases: Iterable[tuple[str, str, str]]) -> list[BaseMessage]:
    return _lesson(
        "Answer with a few words copied from the text.",
        ((_reading(text, question), ValueReply(answer=answer)) for text, question, answer in cases),
    )


_READINGS = [
    (
        "Tomas Reiner (4 May 1921 - 2 June 1990) was a Czech painter, the son of Jan Reiner.",
        "When did Tomas Reiner die?",
        "2 June 1990",
    ),
    (
        "Grey Harbour is a 1962 novel by Ruth Amsel, illustrated by Carl Dunne.",
        "Who is the author of Grey Harbour?",
        "Ruth Amsel",
    ),
    (
        "Oru is a hamlet in Lemmer District, Tarn Province, Chile.",
        "In which country is Oru?",
        "Chile",
    ),
    ("Anna Roake is an Irish poet.", "Is Anna Roake a chemist?", "no"),
    (
        "Piet Lund was a Danish chemist. Born in Odense, he worked in Ghent until his death.",
        "Where was Piet Lund born?",
        "Odense",
    ),
]
_READ = _reading_lesson(_READINGS)


_THROUGH = [
    (
        "Dora Quill is an Irish singer, best known for fronting Night Ferry. "
        "Night Ferry was a folk band of the 1970s. It recorded three albums for Tessel Records.",
        "Dora Quill sang in a folk band that was signed to which label?",
        "Tessel Records",
    ),
    (
        "Edwin Thale (born 1950) is an architect who won the Lemmer Prize. "
        "Korvin Tower is a lighthouse by Jan Reiner and Edwin Thale, finished in 1988.",
        "Which winner of the Lemmer Prize worked on Korvin Tower?",
        "Edwin Thale",
    ),
    (
        "Piet Lund was a Danish chemist and essayist. Anna Roake is an Irish poet and essayist.",
        "Piet Lund and Anna Roake have which occupation in common?",
        "essayist",
    ),
    (
        "Brevik Mill is a paper mill in Oru, owned by Marrow Hill. "
        "Marrow Hill is a company with 240 employees, founded in 1902 in Ghent.",
        "Brevik Mill belongs to a company with how many employees?",
        "240",
    ),
    (
        "Hugo Marsh is a Welsh cyclist. Li Wenda is a Chinese painter and printmaker.",
        "Who makes prints, Hugo Marsh or Li Wenda?",
        "Li Wenda",
    ),
]
_READ_THROUGH = _reading_lesson(_THROUGH)

_VERDICTS: list[tuple[str, str, Verdict]] = [
    ("Piet Lund was a Danish chemist and essayist.", "Was Piet Lund an essayist?", "yes"),
    ("Anna Roake is an Irish poet.", "Is Anna Roake a chemist?", "no"),
    ("Oru is a hamlet in Tarn Province, Chile.", "Is Oru in Peru?", "no"),
    ("Brevik Mill makes paper in Oru.", "Is Brevik Mill in debt?", "unknown"),
    ("Night Ferry is an Irish folk and rock band.", "Is Night Ferry a folk band?", "yes"),
]
_VERDICT = _lesson(
    "Answer yes, no or unknown, going by the text.",
    ((_reading(text, question), VerdictReply(answer=said)) for text, question, said in _VERDICTS),
)


def chain(question: str) -> list[BaseMessage]:
    return [*_CHAIN, HumanMessage(inert(question))]


def pair(question: str) -> list[BaseMessage]:
    return [*_PAIR, HumanMessage(inert(question))]


def trait(question: str) -> list[BaseMessage]:
    return [*_TRAIT, HumanMessage(inert(question))]


def aspect(question: str) -> list[BaseMessage]:
    return [*_ASPECT, HumanMessage(inert(question))]


def blank(sentence: str) -> list[BaseMessage]:
    return [*_BLANK, HumanMessage(inert(sentence))]


def read(text: str, question: str) -> list[BaseMessage]:
    return [*_READ, HumanMessage(_reading(text, question))]


def read_through(text: str, question: str) -> list[BaseMessage]:
    return [*_READ_THROUGH, HumanMessage(_reading(text, question))]


def verdict(text: str, question: str) -> list[BaseMessage]:
    return [*_VERDICT, HumanMessage(_reading(text, question))]
