"""The result of a comparison: how each of the user's files stands."""

from collections import Counter
from typing import Any

from treeseeker.report import phrases
from treeseeker.report.result import FileFinding
from treeseeker.state import comparing, contrasts
from treeseeker.state.comparing import Match, Said
from treeseeker.state.jobs import ListedFile
from treeseeker.state.run import Run
from treeseeker.state.trees import taken
from treeseeker.text.words import unique

_OUTCOMES = ["agreeing", "silent", "unreadable", "uncompared"]


def compared(run: Run) -> dict[str, Any]:
    matches = comparing.matches(run)
    files = [_finding(run, file, matches) for file in run.job.files]
    tally = Counter[str](found.outcome for found in files)
    if not tally["agreeing"] + tally["differing"]:
        is_impaired = run.stop_reason or any(goal.impaired for goal in run.goals.values())
        return {"status": "failed" if is_impaired else "not_found", "answer": None, "files": files}
    pairs = zip(run.job.files, files, strict=True)
    names = [file.name for file, found in pairs if found.outcome == "differing"]
    answer = f"Of {phrases.counted(len(files), 'file')}, {len(names)} differing"
    answer += f" ({phrases.listed(names)})" * bool(names)
    answer += "".join(f", {tally[name]} {name}" for name in _OUTCOMES if tally[name])
    is_whole = not tally["unreadable"] + tally["uncompared"] and not any(f.note for f in files)
    return {"status": "answered" if is_whole else "partial", "answer": answer, "files": files}


def _finding(run: Run, file: ListedFile, matches: list[Match]) -> FileFinding:
    if file.problem:
        return FileFinding(uri=file.uri, outcome="unreadable", note=file.problem)
    goals = comparing.of_file(run, file.uri)
    unread = [g for g in goals if not g.answers and (g.status == "open" or g.impaired)]
    errors = [node.error for g in goals if not g.answers for node in taken(g.tree) if node.error]
    note = next(iter(errors), "the budget ended before it was read" if unread else None)
    sides: dict[str, list[Match]] = {"differing": [], "agreeing": [], "uncompared": []}
    for match in matches:
        if match.own[0].file == file.uri:
            outcome, others = _outcome(run, match, matches)
            sides[outcome].append(Match(match.own, others))
    if sides["uncompared"]:
        lone = "; ".join(match.own[1].value for match in sides["uncompared"])
        note = note or f"nothing that could be compared with {lone} was found"
    outcome = next((name for name in sides if sides[name]), "uncompared" if note else "silent")
    own = [match.own for match in sides.get(outcome, [])]
    others = [other for match in sides.get(outcome, []) for other in match.others]
    return FileFinding.model_validate(
        {
            "uri": file.uri,
            "outcome": outcome,
            "value": _values(own),
            "evidence": _evidence(run, own),
            "other_value": _values(others),
            "other_evidence": _evidence(run, others),
            "note": note,
        }
    )


def _outcome(run: Run, match: Match, matches: list[Match]) -> tuple[str, list[Said]]:
    against = _taking(run, match, "contradicts")
    if run.job.comparison and not run.job.comparison.with_web:
        # It differs from a value that as many files give, or more. In a tie, neither prevails.
        backers = _backers(run, match, matches)
        rivals = (other for other in matches if other.own in against)
        against = [rival.own for rival in rivals if _backers(run, rival, matches) >= backers]
    if against:
        return "differing", against
    backing = _taking(run, match, "supports")
    return "agreeing" if backing else "uncompared", backing


def _taking(run: Run, match: Match, stance: str) -> list[Said]:
    return [other for other in match.others if _stance(run, match.own, other) == stance]


def _stance(run: Run, own: Said, other: Said) -> str | None:
    """Where one of two files is the more exact, support runs one way only, and still they agree."""
    forth = contrasts.stance(run, contrasts.of_match(run, own[1], other))
    back = contrasts.stance(run, contrasts.of_match(run, other[1], own))
    return back if (forth, back) == ("unrelated", "supports") else forth


def _backers(run: Run, match: Match, matches: list[Match]) -> int:
    stated = [other.own for other in matches]
    leaders = [match.own, *_taking(run, match, "supports")]
    return len({goal.file for said in leaders for goal, _ in comparing.alike(said, stated)})


def _values(said: list[Said]) -> str | None:
    return "; ".join(unique(answer.value for _, answer in said)) or None


def _evidence(run: Run, said: list[Said]) -> list[str]:
    return unique(item.id for one in said for item in contrasts.evidence_of(run, *one))
