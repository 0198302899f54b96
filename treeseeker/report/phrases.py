"""How a source, a cost and an outcome are put into words, in every view alike."""

import json
from collections import Counter
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

from treeseeker.report.schema import Claim, ResultData, Revision
from treeseeker.state.facts import COMPUTED, USER, Source
from treeseeker.state.usage import Usage

YOURS = "your correction"
REUSED = "already known"
CHANGES = {
    "added": "added",
    "changed": "changed",
    "removed": "removed",
    "unchecked": "could not be checked",
}
_NOTICES = {**CHANGES, "amendment": YOURS, "follow_up": "follow-up"}
_SPOKEN = {"silent": "not stated", "uncompared": "not compared"}
_MAX_LISTED = 8
OCR = "read by OCR"
DISTRUST = "do not use "
_STOPS = {
    "max_rounds": "It stopped at its limit of rounds.",
    "max_tokens": "It stopped at its limit of tokens.",
    "max_cost": "It stopped at its limit of cost.",
    "max_seconds": "It stopped at its limit of time.",
    "model_failed": "It stopped because the model did not answer.",
    "search_failed": "It stopped because searching no longer works.",
}
_NO_ANSWER = {
    "not_found": "No answer was found.",
    "failed": "The research failed, so there is no answer.",
}


def counted(number: int, noun: str) -> str:
    plural = "es" if noun.endswith("ch") else "s"
    return f"{number:,} {noun}{plural * (number != 1)}"


def listed(answers: list[str], limit: int = _MAX_LISTED) -> str:
    more = len(answers) - limit
    return "; ".join(answers[:limit]) + f" and {more:,} more" * (more > 0)


def notice(kind: str) -> str:
    return _NOTICES.get(kind, spoken(kind))


def coverage(result: ResultData) -> str | None:
    """It is left unsaid only where a plain search of readable files gave a whole answer."""
    found = result.coverage
    if found is None:
        return None
    if result.status == "answered" and not (found.scanned or found.unreadable or found.not_reached):
        return None
    counts = {
        "scanned": found.scanned,
        "read by the model": found.read,
        "unreadable": found.unreadable,
        "not reached": found.not_reached,
    }
    said = ", ".join(f"{number:,} {name}" for name, number in counts.items() if number)
    return f"Of {counted(found.documents, 'document')}: {said or 'none read by the model'}."


def place(uri: str) -> str:
    """A file as a path that can be pasted, and anything else as it is."""
    if not uri.startswith("file:"):
        return uri
    try:
        parts = urlsplit(uri)
    except ValueError:
        return uri
    return url2pathname(parts.path) + (f"#{unquote(parts.fragment)}" if parts.fragment else "")


def amendment(text: str) -> str:
    """A correction in the user's words, with a distrusted file as its path."""
    source = text.removeprefix(DISTRUST)
    return text if source == text else DISTRUST + place(source)


def label(source: Source) -> str:
    if source.kind == "user":
        return YOURS
    if source.kind == COMPUTED:
        return f"{source.title or 'Result'}, computed by code"
    page = f"page {source.page}" if source.page else None
    return ", ".join(filter(None, [source.title, page, source.published, OCR * source.ocr]))


def address(source: Source) -> str:
    return "" if source.kind in (USER, COMPUTED) else place(source.uri)


def headline(result: ResultData) -> str:
    return result.answer or _NO_ANSWER.get(result.status, result.status.capitalize())


def reservations(result: ResultData) -> list[str]:
    """What stands beside an answer that is not whole or not certain."""
    if not result.answer or result.status != "partial":
        return []
    if result.verdicts or result.files or result.data or result.sections:
        return ["partial"]
    cited = result.cited(id for claim in result.claims for id in claim.evidence)
    if not any(item.assumption for item in cited):
        return ["partial"]
    has_gaps = result.unresolved or result.disputes or stop_note(result)
    is_whole = not has_gaps and all(claim.verified for claim in result.claims)
    return ["likely"] if is_whole else ["likely", "partial"]


def in_brackets(words: list[str]) -> str:
    return f" ({', '.join(words)})" if words else ""


def stop_note(result: ResultData) -> str | None:
    return _STOPS.get(result.stop_reason) if result.status != "answered" else None


def doubts(result: ResultData) -> list[str]:
    standing = [item for item in result.evidence if item.status == "active"]
    likely = [item.id for item in standing if item.assumption]
    pictured = [item.id for item in standing if item.source.ocr]
    found = []
    if likely:
        found.append(f"Some of it is inferred, and no source states it ({listed(likely)}).")
    if pictured:
        found.append(
            f"Some of it was read from a picture by OCR, so a letter or digit may be wrong "
            f"({listed(pictured)})."
        )
    return found


def refresh_note(result: ResultData) -> str | None:
    if result.changed is None:
        return None
    kinds = Counter(change.kind for change in result.changes)
    unchecked = kinds.pop("unchecked", 0)
    tally = ", ".join(f"{number} {kind}" for kind, number in kinds.items())
    if result.changed:
        note = f"Since the last run: {tally or 'something changed'}."
    else:
        note = "Nothing changed in what could be checked." if unchecked else "Nothing changed."
    return note + f" {unchecked} could not be checked." * bool(unchecked)


def notes(result: ResultData) -> list[str]:
    """What belongs right under the answer."""
    found = [refresh_note(result), stop_note(result), *doubts(result), coverage(result)]
    return list(filter(None, found))


def lineage(result: ResultData) -> str:
    parent = f" (from run {result.parent_run_id})" if result.parent_run_id else ""
    return f"Run {result.run_id}{parent}"


def spoken(name: str) -> str:
    """A member of an enumeration, such as `no_evidence`."""
    return _SPOKEN.get(name, name.replace("_", " "))


def value(data: object) -> str:
    """A field of a typed answer."""
    if data is None:
        return "no evidence"
    if isinstance(data, list) and data and all(isinstance(member, str) for member in data):
        return "; ".join(data)
    return data if isinstance(data, str) else json.dumps(data, ensure_ascii=False, default=str)


def field_value(result: ResultData, name: str) -> str:
    """Words that fit no value of the field's type are still evidence."""
    data, support = (result.data or {})[name], result.fields.get(name)
    if data is None:
        return "no value of this type" if support and support.text else value(data)
    return f"{support.qualifier} {value(data)}" if support and support.qualifier else value(data)


def as_written(result: ResultData, name: str) -> str | None:
    support = result.fields.get(name)
    if not (support and support.text) or isinstance((result.data or {})[name], bool):
        return None
    return None if support.text == field_value(result, name) else f"written as “{support.text}”"


def assumption(text: str) -> str:
    return f"Not stated, but likely if this is assumed: {text}"


def caveats(result: ResultData, ids: list[str]) -> list[str]:
    cited = result.cited(ids)
    found = {
        "likely": any(item.assumption for item in cited),
        "computed": any(item.source.kind == COMPUTED for item in cited),
        OCR: any(item.source.ocr for item in cited),
    }
    return [name for name, holds in found.items() if holds]


def standing(claim: Claim, result: ResultData) -> str:
    if not claim.verified:
        return "UNVERIFIED"
    words = caveats(result, claim.evidence)
    if claim.derivation and "computed" not in words:
        words.insert(0, "computed")
    if {item.source.kind for item in result.cited(claim.evidence)} == {USER} and not words:
        return YOURS
    if words in ([], [OCR]):
        tested = ["tested by a second search"] * claim.challenged
        words = [counted(claim.independent_sources, "source"), *tested, *words]
    return ", ".join(words)


def origin(revision: Revision) -> str:
    return ", ".join(filter(None, [revision.date, revision.run_id and f"run {revision.run_id}"]))


def cost(usage: Usage) -> str:
    parts = [
        counted(usage.model_calls, "model call"),
        f"{usage.input_tokens:,} tokens in and {usage.output_tokens:,} out",
        counted(usage.searches, "search"),
        counted(usage.pages, "page") if usage.pages else None,
        f"${usage.cost_usd:.4f}" if usage.cost_usd else None,
        f"{usage.seconds:.0f} s",
    ]
    return ", ".join(filter(None, parts))


def title(result: ResultData) -> str:
    """A check's question is the whole draft."""
    return "Check of a draft" if result.verdicts else result.question
