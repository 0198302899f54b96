"""A small model's replies, scripted, slips included."""

import json
import math
from typing import NamedTuple

from tests.scripted import Library, Page, ScriptedModel


class Rule(NamedTuple):
    words: tuple[str, ...]
    """What the last message must hold."""
    reply: dict
    probability: float | None = None


def plans(line, *words):
    return Rule(words, {"plan": line})


def restates(question):
    return Rule((), {"question": question})


def blanks(sentence, question, answer):
    return Rule((sentence,), {"question": question, "answer": answer})


def reads(value, *words, probability=None):
    """With no words, it reads the value wherever it is shown."""
    return Rule(words or (value,), {"answer": value}, probability)


class Small(ScriptedModel):
    """It takes the first rule that fits and has the fields of the prompt's worked examples."""

    asked: list = []

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        fields, asked = json.loads(messages[-2].text).keys(), messages[-1].text
        self.asked.append(asked)
        [rule, *_] = [
            rule
            for rule in [*self.script, reads("unknown", "")]
            if rule.reply.keys() == fields and all(word in asked for word in rule.words)
        ]
        result = ScriptedModel(script=lambda *_: json.dumps(rule.reply))._generate(messages)
        if rule.probability:
            tokens = [{"logprob": math.log(rule.probability)}]
            result.generations[0].message.response_metadata["logprobs"] = {"content": tokens}
        return result


def compact(rules, *pages):
    return {"model": Small(script=rules), "search": Library(*pages), "profile": "compact"}


BORN = "Where was the mayor of Orla born?"
CHAIN = plans("find Who is the mayor of Orla? | Where was #1 born? = value", BORN)
ONE_STEP = plans("find What was asked? = value")
ORLA = Page("Orla", "Ann Ek is the mayor of Orla.")
ANN = Page("Ann Ek", "Ann Ek is a teacher, born in Visby.")
BO = Page("Bo Lind", "Bo Lind was born in Roma.")
