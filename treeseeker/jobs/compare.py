"""A comparison: how each of the user's files stands against the web, or against the others."""

from collections import Counter
from typing import Any, Literal

from treeseeker.errors import SettingsError
from treeseeker.jobs import matching
from treeseeker.jobs.matching import Match, StatedValue
from treeseeker.jobs.stances import StanceInput, StanceJob, evidence_of, stance_input, stance_of
from treeseeker.nodes.deps import Deps
from treeseeker.report import links, phrases
from treeseeker.report.schema import FileFinding, QuestionFinding
from treeseeker.state.goals import Answer, Goal
from treeseeker.state.jobs import Change, JobRules, ListedFile
from treeseeker.state.run import Run
from treeseeker.state.trees import taken
from treeseeker.text.words import unique

_OUTCOMES = ["agreeing", "silent", "unreadable", "uncompared"]


class CompareJob(StanceJob):
    # A comparison reports both sides, so it has no fact to challenge.
    rules = JobRules(fact_scope="goal", one_look_per_file=True)

    async def plan(self, run: Run, deps: Deps) -> None:
        if (count := await deps.tools.file_count()) > matching.MAX_FILES:
            raise SettingsError(
                f"docs: a comparison accounts for every file, and takes at most "
                f"{matching.MAX_FILES}, not {count:,}"
            )
        matching.enlist(run, await deps.tools.files(matching.MAX_FILES))

    def extend_plan(self, run: Run) -> None:
        matching.ask_the_web(run)

    async def refresh(self, run: Run, deps: Deps) -> None:
        files = await deps.tools.files(matching.MAX_FILES)
        _note_files(run, files)
        matching.enlist(run, files)

    def to_judge(self, run: Run) -> list[StanceInput]:
        return [
            _of_match(run, m.own[1], other) for m in matching.matches(run) for other in m.others
        ]

    def result(self, run: Run) -> dict[str, Any]:
        return _compared(run) | {"unresolved": []}


def _of_match(run: Run, own: Answer, other: StatedValue) -> StanceInput:
    return stance_input(run, run.facts[own.facts[0]].statement, own.value, *other)


def _note_files(run: Run, files: list[ListedFile]) -> None:
    """A comparison accounts for every file, so it changes when one comes, goes or is damaged."""
    before, now = {file.uri: file for file in run.job.files}, {file.uri: file for file in files}
    for uri, file in (before | now).items():
        if uri not in before or uri not in now:
            kind: Literal["added", "removed"] = "added" if uri in now else "removed"
            run.note(Change(kind=kind, text=f"The file {file.name}", uri=uri, evidence=[]))
        elif bool(before[uri].problem) != bool(file.problem):
            text = f"{file.name} can {'no longer' if file.problem else 'now'} be read"
            run.note(Change(kind="changed", text=text, uri=uri, evidence=[]))


def _compared(run: Run) -> dict[str, Any]:
    matches = matching.matches(run)
    files = [_finding(run, file, matches) for file in run.job.files]
    tally = Counter[str](found.outcome for found in files)
    if not tally["agreeing"] + tally["differing"]:
        is_impaired = run.stop_reason or any(goal.impaired for goal in run.goals.values())
        return {"status": "failed" if is_impaired else "not_found", "answer": None, "files": files}
    places = links.short_places(found.uri for found in files)
    names = [places[found.uri] for found in files if found.outcome == "differing"]
    answer = f"Of {phrases.counted(len(files), 'file')}, {len(names)} differing"
    answer += f" ({phrases.listed(names)})" * bool(names)
    answer += "".join(
        f", {tally[name]} {phrases.spoken(name)}" for name in _OUTCOMES if tally[name]
    )
    is_whole = not tally["unreadable"] + tally["uncompared"] and not any(f.note for f in files)
    return {"status": "answered" if is_whole else "partial", "answer": answer, "files": files}


def _finding(run: Run, file: ListedFile, matches: list[Match]) -> FileFinding:
    if file.problem:
        return FileFinding(uri=file.uri, outcome="unreadable", note=file.problem)
    goals = matching.of_file(run, file.uri)
    found = FileFinding.model_validate(_standing(run, goals, matches) | {"uri": file.uri})
    if len(goals) > 1:
        found.questions = [
            QuestionFinding.model_validate(_standing(run, [g], matches) | {"question": g.asked})
            for g in goals
        ]
    return found


def _standing(run: Run, goals: list[Goal], matches: list[Match]) -> dict[str, Any]:
    """How one file stands on these of its goals."""
    ids = {goal.id for goal in goals}
    unread = [g for g in goals if not g.answers and (g.status == "open" or g.impaired)]
    errors = [node.error for g in goals if not g.answers for node in taken(g.tree) if node.error]
    note = next(iter(errors), "the budget ended before it was read" if unread else None)
    sides: dict[str, list[Match]] = {"differing": [], "agreeing": [], "uncompared": []}
    for match in matches:
        if match.own[0].id in ids:
            outcome, others = _outcome(run, match, matches)
            sides[outcome].append(Match(match.own, others))
    if sides["uncompared"]:
        lone = "; ".join(match.own[1].value for match in sides["uncompared"])
        note = note or f"nothing that could be compared with {lone} was found"
    outcome = next((name for name in sides if sides[name]), "uncompared" if note else "silent")
    own = [match.own for match in sides.get(outcome, [])]
    others = [other for match in sides.get(outcome, []) for other in match.others]
    return {
        "outcome": outcome,
        "value": _values(own),
        "evidence": _evidence(run, own),
        "other_value": _values(others),
        "other_evidence": _evidence(run, others),
        "note": note,
    }


def _outcome(run: Run, match: Match, matches: list[Match]) -> tuple[str, list[StatedValue]]:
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


def _taking(run: Run, match: Match, stance: str) -> list[StatedValue]:
    return [other for other in match.others if _stance(run, match.own, other) == stance]


def _stance(run: Run, own: StatedValue, other: StatedValue) -> str | None:
    """Where one of two files is the more exact, support runs one way only, and still they agree."""
    forth = stance_of(run, _of_match(run, own[1], other))
    back = stance_of(run, _of_match(run, other[1], own))
    return back if (forth, back) == ("unrelated", "supports") else forth


def _backers(run: Run, match: Match, matches: list[Match]) -> int:
    stated = [other.own for other in matches]
    leaders = [match.own, *_taking(run, match, "supports")]
    return len({goal.file for said in leaders for goal, _ in matching.alike(said, stated)})


def _values(said: list[StatedValue]) -> str | None:
    return "; ".join(unique(answer.value for _, answer in said)) or None


def _evidence(run: Run, said: list[StatedValue]) -> list[str]:
    return unique(item.id for one in said for item in evidence_of(run, *one))
