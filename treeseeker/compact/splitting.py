"""A question as a chain of steps: by its clauses, by the model's plan once mended, or by a role.

"How tall is the tower that Ann Ek built?" asks for that tower, and then how tall it is.
"""

import re
from collections.abc import Sequence

from treeseeker.state.goals import GoalSpec
from treeseeker.text.names import is_grounded, named_in
from treeseeker.text.words import STOP_WORDS, coverage, is_unspaced, terms

_REFERENCE = re.compile(r"#(\d)")
_POSSESSED = re.compile(r"#\d(['’]s (\w+))")
_KEPT = 0.6
"""The share of the question's terms that a plan must keep."""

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
_ROLES = """actor actress architect artist author brother chair child composer creator daughter
designer director editor father founder grandfather grandmother husband inventor leader maker
manufacturer mayor mother narrator owner parent performer president producer publisher sibling
singer sister son spouse star successor wife writer"""
_ROLE = f"(?:{'|'.join(_ROLES.split())})"
_NAME_GOES_ON = re.compile(r",? (?:(?:for|and|und|et|to|with) (?:the )?|[a-z]['’]|\w+ \")[A-Z\d]")
_ORIGIN = r"(?:birthplace|(?:place|city|town|country) of birth)"


def may_have_steps(question: str) -> bool:
    """The examples are English, and a chain needs a name to start from."""
    return bool(named_in(question)) and not is_unspaced(question) and "#" not in question


def specs(question: str, steps: Sequence[str]) -> list[GoalSpec]:
    """No goals where the steps are no sound chain: the question is then searched as asked."""
    steps = _mended(question, [step.strip() for step in steps])
    return as_goals(steps if _is_sound(question, steps) else by_role(question))


def as_goals(steps: Sequence[str]) -> list[GoalSpec]:
    return [GoalSpec(question=_REFERENCE.sub(r"{G\1}", step)) for step in steps]


def _mended(question: str, steps: list[str]) -> list[str]:
    if len(steps) == 2 and "#1" in steps[0] and "#" not in steps[1]:
        steps = [re.sub(r"^(Where|When) (is|was) (the \w+ of)", r"Who \2 \3", steps[1]), steps[0]]
    mended: list[str] = []
    for step in steps:
        # "Who is Ann's son?", then "When was #1's son born?": the link was taken twice.
        again = _POSSESSED.search(step)
        if again and question.count(again[2]) == 1 and any(again[2] in s for s in mended):
            step = step.replace(again[1], "")
        mended.append(_with_qualifiers(question, step))
    return mended


def _with_qualifiers(question: str, step: str) -> str:
    """Put back the brackets that tell a name from its namesakes."""
    for word, brackets in re.findall(r"(\S+) (\([^()]+\))", question):
        if "(" not in step:
            step = re.sub(rf"{re.escape(word)}(?!\w)", lambda m, b=brackets: f"{m[0]} {b}", step)  # type: ignore[misc]
    return step


def _is_sound(question: str, steps: list[str]) -> bool:
    """The first step names something, each later one uses the one before, and nothing is new."""
    if len(steps) < 2 or "#" in steps[0] or not named_in(steps[0]):
        return False
    for place, step in enumerate(steps[1:], start=1):
        used = {int(number) for number in _REFERENCE.findall(step)}
        if place not in used or not used <= set(range(1, place + 1)):
            return False
    bare = [_REFERENCE.sub("", step) for step in steps]
    return (
        all(terms(step) and is_grounded(step, question) for step in bare)
        and terms(steps[0]) != terms(question)
        and not _only_names(bare[0])
        and coverage(question, " ".join(bare)) >= _KEPT
    )


def _only_names(step: str) -> bool:
    return terms(step) <= terms(" ".join(named_in(step)))


def by_clauses(question: str) -> list[str]:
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


def by_role(question: str) -> list[str]:
    """Who that is, then the question about #1. No steps if it asks only who that is."""
    for name in map(re.escape, reversed(named_in(question))):
        by_role = rf"\b[Tt]he {_ROLE} of (?:the )?(?:[a-z]+ )?[\"“]?{name}[\"”]?(?!['’]s)"
        by_owner = rf"{name}['’]s? (?:{_ROLE}|({_ORIGIN}))(?![\w-])(?: in [A-Z][^,?]*(?=\?*$))?"
        if match := re.search(f"{by_role}|{by_owner}", question):
            before, after = question[: match.start()], question[match.end() :]
            if terms(before + after) - {"name"} and not _NAME_GOES_ON.match(after):
                return [f"{'What' if match[1] else 'Who'} is {match[0]}?", f"{before}#1{after}"]
    return []
