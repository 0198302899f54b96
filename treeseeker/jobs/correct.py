"""A user's word against a fact or a source, turned into corrections for the one repair function."""

import re

from treeseeker.nodes.treemem.findings import add_finding
from treeseeker.state.blocklist import is_blocked
from treeseeker.state.facts import USER, Assertion, BoundEvidence, Correction, Fact, Quote, Source
from treeseeker.state.jobs import JobRules
from treeseeker.state.repair import retract
from treeseeker.state.run import Run
from treeseeker.state.steps import Excerpt, Finding
from treeseeker.text.dates import calendar_date
from treeseeker.text.numbers import numbers
from treeseeker.text.values import compatible
from treeseeker.text.words import contains, is_unspaced, terms, tokens, unique

_DENIAL = re.compile(
    r"\b(not?|never|neither|nor|instead|unknown|wrong|false|incorrect)\b|n['’]t\b", re.I
)
_VERBS = {"is", "was", "are", "were", "has", "had"}
_LINKS = _VERBS | {"by", "in", "on", "at", "of", "from", "to"}
_PARTICLES = {"of", "the", "de", "la", "von", "van", "der", "del", "da", "di"}
_MAX_WORDS = 5


def _subject(fact: Fact) -> str:
    return fact.attribute if fact.attribute.endswith("?") else f"{fact.entity}, {fact.attribute}:"


def as_excerpt(run: Run, old: Fact, statement: str) -> Excerpt:
    """The heading says what it corrects, so that a bare value can be cited too."""
    return Excerpt(
        text=statement,
        sentences=[(0, len(statement))],
        heading=_subject(old),
        source=Source(kind=USER, uri=f"user:{run.id}", retrieved=run.today),
    )


def replace(run: Run, old: Fact, statement: str, value: str, rules: JobRules) -> list[Correction]:
    """File the user's statement where the old fact came in. It beats that fact and its rivals."""
    finding = Finding(
        entity=old.entity,
        attribute=old.attribute,
        value=value,
        statement=statement if contains(statement, old.entity) else f"{_subject(old)} {value}",
        quote=as_excerpt(run, old, statement).quote(0, 0),
    )
    new = add_finding(run, *run.holder(old.id), finding, rules)
    rivals = [
        run.facts[id]
        for dispute in run.open_disputes()
        if old.id in dispute.facts
        for id in dispute.facts
        if not compatible(run.facts[id].value, value)
    ]
    losers = unique(fact.id for fact in [*_alike(run, old, rules), *rivals] if fact.id != new)
    return [Correction(old=id, new=new, reason="You corrected it.", cause="user") for id in losers]


def withdraw(run: Run, old: Fact, rules: JobRules) -> list[Correction]:
    reason = "You marked it as wrong."
    return [
        Correction(old=f.id, new=None, reason=reason, cause="user") for f in _alike(run, old, rules)
    ]


def _alike(run: Run, fact: Fact, rules: JobRules) -> list[Fact]:
    """The fact, and any other that says the same more or less exactly."""
    if rules.fact_scope == "goal":
        return [fact]
    return [
        other
        for other in run.active_facts()
        if other.same_subject(fact) and compatible(other.value, fact.value)
    ]


def from_source(run: Run, bar: str) -> list[BoundEvidence]:
    """The quotes from it, and the results that it went into."""

    def is_from(quote: Quote) -> bool:
        inputs = quote.computation.documents if quote.computation else []
        return any(is_blocked(uri, "", [bar]) for uri in [quote.source.uri, *inputs])

    return [e for e in run.evidence.values() if e.status == "active" and is_from(e.quote)]


def distrust(run: Run, bar: str) -> list[Correction]:
    run.barred = unique([*run.barred, bar])
    return retract(run, from_source(run, bar), "You distrust its source.")


def value_in(statement: str, old: Assertion) -> str | None:
    """All of it but the words that only name the subject, if that is of the old value's kind."""
    if tokens(old.value) in (("yes",), ("no",)):
        return tokens(statement)[0] if tokens(statement) in (("yes",), ("no",)) else None
    words = statement.rstrip(".!。 ").split()
    known = terms(f"{old.entity} {old.attribute}") | (terms(old.statement) - terms(old.value))

    def only_names(part: list[str]) -> bool:
        return terms(" ".join(part)) <= known

    starts = [n + 1 for n, word in enumerate(words) if word in _LINKS and only_names(words[:n])]
    words = words[max(starts, default=0) :]
    ends = [n for n, word in enumerate(words) if word in _VERBS and only_names(words[n:])]
    value = bare(" ".join(words[: min(ends, default=len(words))]))
    return value if value and _is_like(value, old.value) else None


def bare(text: str) -> str | None:
    """The text as a value, unless it is a sentence or a denial."""
    words = text.rstrip(".。").split()
    is_short = 0 < len(words) <= _MAX_WORDS and len(tokens(text)) <= 2 * _MAX_WORDS
    return (
        " ".join(words) if is_short and not (_VERBS & set(words) or _DENIAL.search(text)) else None
    )


def _is_like(value: str, old: str) -> bool:
    if calendar_date(old):
        return bool(calendar_date(value))
    if numbers(old):
        is_bare = not is_unspaced(value) or value[0].isdigit()
        return len(numbers(value)) == 1 and is_bare and not _LINKS & set(value.split()[2:])
    return all(word != word.lower() or word in _PARTICLES for word in value.split())
