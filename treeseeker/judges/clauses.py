"""A chain read off a question's grammar: what a clause describes is looked up first.

"How tall is the tower that Ann Ek built?" asks for that tower, and then how tall it is.
"""

import re

from treeseeker.text.names import named_in
from treeseeker.text.words import STOP_WORDS, terms

_MAX_STEPS = 4
_NOUN = rf"(?!(?:{'|'.join(sorted(STOP_WORDS))}) )[\w-]+"
_PREPOSITION = "(?:in|on|at|for|from|to|with|by|after|of|as)"
_DESCRIBED = re.compile(
    rf"\b(?:the|an?) (?:{_NOUN} ){{0,5}}(?=[a-z]){_NOUN},? "
    rf"(?:(?:{_PREPOSITION} )?(?P<pronoun>which|that|where|who|whom|whose) "
    # With no pronoun, as in "the town Ann Ek is from".
    rf"|(?=(?:the )?[A-Z][^,]* (?:is|was|are|were)(?: [a-z]+)? {_PREPOSITION}$))"
)
_ASKS = re.compile(r"\b(what|which|who|whose|when|where|why|how)\b", re.I)
_ASKS_ANEW = re.compile(r"\b(what|how|and (when|where|who|why))\b|\b(which|who) ?\w*$", re.I)
_DATED = re.compile(r" (in|by|since|before|after) \d{4}$")
"""Such a year may belong to the clause or to the question."""
_AWAITS_VERB = re.compile(
    r"(?:(?!(?:who|what|how \w+) (?:is|was|are|were) )"
    r"(?:\w+ ){1,4}?(?:is|was|are|were|did|does|do)) "
    r"(?:the (?:\w+ ){1,3}of )*",
    re.I,
)
_LAST_VERB = re.compile(rf"(?<=\S) [a-z]+( {_PREPOSITION})?$")
_VERB_IS_LOST = re.compile(r"\b(did|does|do)\b.*( [a-z]+){2}$")
"""The question's own verb is somewhere among the clause's last words."""


def steps(question: str) -> list[str]:
    """The innermost description first, with #1 for its answer. No steps where there is none."""
    found: list[str] = []
    rest = question.strip().rstrip("? ")
    while len(found) + 1 < _MAX_STEPS and (parts := _split(rest)):
        before, inner, after = parts
        found.append(inner)
        rest = f"{before}#{len(found)}{after}"
    return [*found, f"{rest}?"] if found else []


def _split(question: str) -> tuple[str, str, str] | None:
    """The words before the last description, the question that it asks, and the words after it."""
    match = next(reversed(list(_DESCRIBED.finditer(question))), None)
    if match is None:
        return None
    before, clause, after = question[: match.start()], question[match.end() :], ""
    if _AWAITS_VERB.fullmatch(before) and (verb := _LAST_VERB.search(clause)):
        if _VERB_IS_LOST.search(question):
            return None
        left = clause[: verb.start()].split()
        if any(word.islower() for word in left) and left[-1] not in ("is", "was", "are", "were"):
            clause, after = clause[: verb.start()], verb[0]
    is_anchored = "#" in clause or named_in(f"of {clause}")
    is_left_asking = _ASKS.search(before) and terms(before + after) - {"name"}
    if not (is_anchored and is_left_asking) or _ASKS_ANEW.search(clause) or _DATED.search(clause):
        return None
    asking = "Who" if match["pronoun"] in ("who", "whom") else "What"
    return before, f"{asking} is {match[0]}{clause.rstrip(', ')}?", after
