"""Questions about two things: the same look-up for each, then an operation that code picks."""

import re
from collections.abc import Sequence

from treeseeker.nodes.treesearch.derive import DerivationInput
from treeseeker.state.derivation import Formula, Operand, Operation
from treeseeker.state.goals import GoalSpec, Kind
from treeseeker.text.countries import country
from treeseeker.text.dates import calendar_date
from treeseeker.text.names import named_in, subject_of
from treeseeker.text.words import contains, terms, tokens

_YES_OR_NO = re.compile(r"(is|are|was|were|do|does|did|has|have|had|can|could)\b", re.IGNORECASE)
_EARLIER = {"first", "earlier", "earliest", "before", "sooner"}
_LATER = {"later", "latest", "last", "after", "recently", "recent", "newer", "newest"}
_OLDER, _YOUNGER = {"older", "oldest", "elder"}, {"younger", "youngest"}
_MORE = {"more", "most", "larger", "largest", "bigger", "biggest", "higher", "highest", "taller"}
_MORE |= {"tallest", "longer", "longest", "greater", "greatest", "heavier", "wider", "deeper"}
_LESS = {"less", "least", "fewer", "fewest", "smaller", "smallest", "lower", "lowest", "shorter"}
_RANKING = _EARLIER | _LATER | _OLDER | _YOUNGER | _MORE | _LESS
_ALIKE = {"same", "different"}
_THROUGH = re.compile(r"the (\w+) of X")
_CONJUNCTION = re.compile(r",? (?:or|and) ")


def asks_yes_or_no(question: str) -> bool:
    return bool(_YES_OR_NO.match(question)) and " or " not in question


def offers_a_choice(question: str) -> bool:
    left, _, right = question.rpartition(" or ")
    return bool(named_in(left) and named_in(f"of {right}")) and right.split()[0] != "not"


def _cues(question: str) -> set[str]:
    """The question's own words, without those inside names."""
    return {word for word in re.findall(r"\w+", question) if word.islower()}


def is_comparison(question: str) -> bool:
    cues = _cues(question)
    is_choice = "or" in cues and bool(cues & _RANKING)
    is_match = "and" in cues and bool(cues & {"both", *_ALIKE}) and asks_yes_or_no(question)
    return (is_choice or is_match) and len(named_in(question)) > 1


def is_of_both(question: str) -> bool:
    """Whether it asks if one thing is true of each, as in "Are A and B both chemists?"."""
    return asks_yes_or_no(question) and not _cues(question) & _ALIKE


def specs(question: str, pair: Sequence[str], ask: str) -> list[GoalSpec]:
    things, ask = _things(question, pair), _completed(question, ask)
    can_be_ranked = ask.startswith(("When", "How", "What", "In what year", "In which year"))
    if not things or not (asks_yes_or_no(question) or can_be_ranked):
        return []
    # "When was the author of X born?" is two look-ups, if the question too speaks of authors.
    role = next((m for m in _THROUGH.finditer(ask) if _is_a_role(m[1], ask, question)), None)
    ask = re.sub(r"^How old is (.*)\?", r"When was \1 born?", ask)
    kind: Kind = "yes_no" if asks_yes_or_no(ask) else "value"
    goals = []
    if role:
        goals = [GoalSpec(question=f"Who is the {role[1]} of {thing}?") for thing in things]
        ask, things = ask.replace(role[0], "X"), ["{G1}", "{G2}"]
    before, _, after = ask.partition("X")
    goals += [GoalSpec(question=f"{before}{thing}{after}", kind=kind) for thing in things]
    last = [f"G{len(goals) - 1}", f"G{len(goals)}"]
    return [*goals, GoalSpec(question=question, kind="derived", depends_on=last)]


def _completed(question: str, ask: str) -> str:
    """Names cannot be ranked or matched by country: the model stopped a step short."""
    borrowed = re.search(r"(?<= of )the (\w+) of (?=X)", ask)
    if borrowed and not terms(borrowed[1]) <= terms(question):  # From the prompt's examples.
        ask = ask.replace(borrowed[0], "")
    person = re.fullmatch(r"Who (?:is|was) (the \w+ of X)\?", ask)
    cues = _cues(question)
    if person and cues & {"died", "die"}:
        return f"When did {person[1]} die?"
    if person and cues & (_OLDER | _YOUNGER | {"born"}):
        return f"When was {person[1]} born?"
    if person and cues & {"country", "nationality"}:
        return f"What is the nationality of {person[1]}?"
    return ask


def _is_a_role(word: str, ask: str, question: str) -> bool:
    is_what_is_asked = re.fullmatch(rf"\w+ (is|was) the (\w+ of )?{word} of X\?", ask)
    return not is_what_is_asked and terms(word) <= terms(question)


def _things(question: str, pair: Sequence[str]) -> list[str]:
    """The two names as the question spells them, one on each side of its "or" or "and"."""
    for gap in reversed(list(_CONJUNCTION.finditer(question))):
        left, right = question[: gap.start()], question[gap.end() :]
        start = left.lower().rfind(pair[0].lower())
        if start < 0 or not tokens(pair[0]) or not named_in(f"of {right}"):
            continue
        first = left[start:]
        if len(tokens(first)) > len(tokens(pair[0])):
            first = max(named_in(f"of {first}"), key=lambda n: contains(n, pair[0]), default=first)
        return [first, pair[1] if contains(right, pair[1]) else named_in(f"of {right}")[0]]
    return []


def formula(view: DerivationInput) -> Formula | None:
    operands = [
        Operand(subject_of(origin), operand.value, _restated(operand.value))
        for operand, origin in zip(view.operands, view.origins, strict=True)
    ]
    operation = _operation(view.question, [operand.value for operand in operands])
    return Formula(operation, operands) if operation else None


def _restated(value: str) -> str | None:
    name = country(value.rpartition(",")[2])
    return None if name == value else name


def _operation(question: str, values: Sequence[str]) -> Operation | None:
    cues = _cues(question)
    if asks_yes_or_no(question):
        if is_of_both(question) and all(value in ("yes", "no") for value in values):
            return "all_yes"
        return "different" if "different" in cues else "equal"
    are_dates = all(map(calendar_date, values))
    least, greatest = (_EARLIER | _OLDER, _LATER | _YOUNGER)
    if not (are_dates and cues & (least | greatest)):
        least, greatest = (_LESS | _YOUNGER, _MORE | _OLDER)
        if any(len(calendar_date(value) or ()) > 1 for value in values):
            return None
    if bool(cues & least) == bool(cues & greatest):
        return None
    return "least" if cues & least else "greatest"
