"""The compact profile's claims: one for each sentence, asked by blanking one of its values."""

import re
from collections.abc import Sequence

from treeseeker.compact import prompts
from treeseeker.jobs.claims import CheckableClaim
from treeseeker.models.request import Model, Request
from treeseeker.state.goals import GoalSpec
from treeseeker.state.usage import Meter
from treeseeker.text.names import is_grounded, named_in, names
from treeseeker.text.numbers import numbers
from treeseeker.text.words import contains

_PRONOUN = re.compile(r"^(?:(?:He|She|It|They)|(His|Her|Its|Their))\b")
_HEDGE = re.compile(r"\b(not|never|no longer|may|might|should|would|will|than)\b|n['’]t\b")


async def claims(
    model: Model, today: str, before: Sequence[str], sentences: Sequence[str], meter: Meter
) -> list[list[CheckableClaim] | None]:
    found: list[list[CheckableClaim] | None] = []
    earlier = [name for sentence in before for name in _subject(sentence)]
    for sentence in sentences:
        if earlier and (match := _PRONOUN.match(sentence)):
            sentence = earlier[-1] + "'s" * bool(match[1]) + sentence[match.end() :]
        earlier += _subject(sentence)
        if not _states_a_value(sentence):
            found.append([])
            continue
        request = Request("claims", prompts.BlankReply, prompts.blank(sentence), 80)
        reply = await model.ask(request, meter)
        found.append(_claim(sentence, reply) if reply else None)
    return found


def _subject(sentence: str) -> list[str]:
    return named_in(sentence.rstrip("."))[:1]


def _states_a_value(sentence: str) -> bool:
    """A denial or a forecast has no value to blank, and a small model would drop its "not"."""
    is_plain = sentence.rstrip("\"'”’)").endswith(".") and not _HEDGE.search(sentence)
    return is_plain and bool(names(sentence) or numbers(sentence))


def _claim(sentence: str, reply: prompts.BlankReply) -> list[CheckableClaim]:
    question, value = reply.question.strip(), reply.answer.strip(' .,;"')
    is_blanked = contains(sentence, value) and not contains(question, value)
    is_sound = is_blanked and bool(named_in(question)) and is_grounded(question, sentence)
    return [CheckableClaim(f"{question} {value}", GoalSpec(question=question), value)] * is_sound
