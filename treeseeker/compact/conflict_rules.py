"""Conflicts judged by code alone: by values, then by dates and independent sources."""

import re

from treeseeker.nodes.retree.check_conflicts import ConflictPair
from treeseeker.nodes.retree.confirm_conflicts import Ruling
from treeseeker.state.views import SupportedFact
from treeseeker.text.words import same_words, terms

_INTRODUCTION = re.compile(r"\b(is|are|was|were) (an?|the|one of)\b")
_PARTICULAR = re.compile(r"\b[A-Z]\w+|\d{3,}")
_FEWEST_PARTICULARS = 4
_SHARED = 0.45


def _are_introduced_differently(a: SupportedFact, b: SupportedFact) -> bool:
    """Each passage says what its subject is, and most of their other names and figures differ."""
    titles = [side.quotes[0].source.title for side in (a, b)]
    if titles[0] and same_words(*titles):
        return False
    texts = [f"{q.before} {q.text} {q.after}" for q in (a.quotes[0], b.quotes[0])]
    in_question = terms(f"{a.fact.attribute} {a.fact.value} {b.fact.value}")
    first, second = (terms(" ".join(_PARTICULAR.findall(text))) - in_question for text in texts)
    fewest = min(len(first), len(second))
    return (
        all(map(_INTRODUCTION.search, texts))
        and fewest >= _FEWEST_PARTICULARS
        and len(first & second) < _SHARED * fewest
    )


def weigh(pair: ConflictPair) -> Ruling:
    """Newer wins unless it is outnumbered; numbers win unless they are older. Else a dispute."""
    a, b = pair.sides
    dates = [side.quotes[0].source.published or "" for side in (a, b)]
    shared = min(map(len, dates))
    newer = (dates[0][:shared] > dates[1][:shared]) - (dates[0][:shared] < dates[1][:shared])
    more = (a.sources > b.sources) - (a.sources < b.sources)
    sides = [_described(side, date) for side, date in zip((a, b), dates, strict=True)]
    if _are_introduced_differently(a, b):  # That is no proof, so both stay, and the user sees it.
        return Ruling(None, f"These may be two things of one name: {sides[0]} against {sides[1]}.")
    if newer + more == 0:
        return Ruling(None, f"Sources disagree: {sides[0]} against {sides[1]}.")
    winner = int(newer + more < 0)
    why = "is newer" if newer else "has more independent sources"
    return Ruling(winner, f"{sides[winner]} {why} than {sides[1 - winner]}.")


def _described(side: SupportedFact, date: str) -> str:
    sources = f"{side.sources} source" + "s" * (side.sources > 1)
    return f"{side.fact.value} ({sources}, {date or 'undated'})"
