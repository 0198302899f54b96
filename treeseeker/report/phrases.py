"""How a source, a cost and an outcome are put into words, in every view alike."""

import json
from collections import Counter
from typing import Any
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

from treeseeker.report.schema import Claim, ResultData
from treeseeker.state.facts import COMPUTED, USER, Computation, Source
from treeseeker.state.trees import Acting, described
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
_MAX_LISTED = 8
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


def listed(answers: list[str]) -> str:
    more = len(answers) - _MAX_LISTED
    return "; ".join(answers[:_MAX_LISTED]) + f" and {more} more" * (more > 0)


def notice(kind: str) -> str:
    return _NOTICES.get(kind, spoken(kind))


def step(decision: dict[str, Any]) -> str:
    """What a decision event does, or why it prunes."""
    return described(Acting.model_validate(decision).actions) or decision["cue"]


def coverage(result: ResultData) -> str | None:
    """It is said where the answer rests on a sweep, or where some files could not be read."""
    found = result.coverage
    if found is None or not (found.scanned or found.unreadable):
        return None
    counts = {
        "scanned": found.scanned,
        "read by the model": found.read,
        "unreadable": found.unreadable,
        "not reached": found.not_reached,
    }
    said = ", ".join(f"{number:,} {name}" for name, number in counts.items() if number)
    return f"Of {counted(found.documents, 'document')}: {said}."


def inputs(computation: Computation, limit: int) -> list[str]:
    """The rows behind a result, each with its place."""
    rows = [
        f"{row.text} ({unquote(row.uri.rpartition('/')[2])}{f', page {row.page}' * bool(row.page)})"
        for row in computation.rows[:limit]
    ]
    more = computation.row_count - len(rows)
    return rows + [f"and {more:,} more"] * (more > 0)


def place(uri: str) -> str:
    """A file as a path that can be pasted, and anything else as it is."""
    if not uri.startswith("file:"):
        return uri
    try:
        parts = urlsplit(uri)
    except ValueError:
        return uri
    return url2pathname(parts.path) + (f"#{unquote(parts.fragment)}" if parts.fragment else "")


def label(source: Source) -> str:
    if source.kind == "user":
        return YOURS
    page = f"page {source.page}" if source.page else None
    return ", ".join(
        filter(None, [source.title, page, source.published, "read by OCR" * source.ocr])
    )


def address(source: Source) -> str:
    return "" if source.kind in (USER, COMPUTED) else place(source.uri)


def headline(result: ResultData) -> str:
    return result.answer or _NO_ANSWER.get(result.status, result.status.capitalize())


def stop_note(result: ResultData) -> str | None:
    return _STOPS.get(result.stop_reason) if result.status != "answered" else None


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
    return list(filter(None, [refresh_note(result), stop_note(result), coverage(result)]))


def lineage(result: ResultData) -> str:
    parent = f" (from run {result.parent_run_id})" if result.parent_run_id else ""
    return f"Run {result.run_id}{parent}"


def spoken(name: str) -> str:
    """A member of an enumeration, such as `no_evidence`."""
    return name.replace("_", " ")


def value(data: object) -> str:
    """A field of a typed answer."""
    if data is None:
        return "no evidence"
    if isinstance(data, list) and data and all(isinstance(member, str) for member in data):
        return "; ".join(data)
    return data if isinstance(data, str) else json.dumps(data, ensure_ascii=False, default=str)


def standing(claim: Claim, result: ResultData) -> str:
    if not claim.verified:
        return "UNVERIFIED"
    kinds = {item.source.kind for item in result.evidence if item.id in claim.evidence}
    if any(item.assumption for item in result.evidence if item.id in claim.evidence):
        return "likely"
    if claim.derivation or COMPUTED in kinds:
        return "computed"
    if kinds == {USER}:
        return YOURS
    return counted(claim.independent_sources, "source") + ", challenged" * claim.challenged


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
