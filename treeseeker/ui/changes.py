"""What a correction or a refresh did to its parent's facts, and the line of runs that it is in."""

from dataclasses import dataclass

from treeseeker.report import links, phrases
from treeseeker.runs.record import Record
from treeseeker.state.facts import Fact


@dataclass(frozen=True)
class Comparison:
    before: str | None
    after: str | None
    fell: list[Fact]
    stayed: list[Fact]
    new: list[Fact]


def occasion(record: Record) -> tuple[str, str]:
    """Why the run was made, and in what words."""
    run = record.run
    if not run.parent_id:
        return ("Checked", "a draft") if run.job.sentences else ("Asked", run.question)
    own = [event for event in record.events if event.run_id == run.id]
    said = [str(event.data["text"]) for event in own if event.type == "amendment"]
    if said and (source := said[0].removeprefix(phrases.DISTRUST)) in run.barred:
        return "Distrusted", links.short_place(source) if source.startswith("file:") else source
    if said and said[0].startswith("this is wrong: "):
        return "Marked wrong", said[0].removeprefix("this is wrong: ")
    if said:
        return "Corrected", said[0]
    if run.baseline is not None or any(a.kind == "refresh" for a in run.amendments):
        return "Refreshed", (record.result and phrases.refresh_note(record.result)) or ""
    return (
        ("Corrected", run.amendments[0].text) if run.amendments else ("Followed up", run.question)
    )


def compared(parent: Record, child: Record) -> Comparison | None:
    """None for a follow-up, whose answer is to another question."""
    if not (parent.result and child.result) or occasion(child)[0] == "Followed up":
        return None
    was_active = {fact.id for fact in parent.run.active_facts()}
    before, after = _shown(parent), _shown(child)
    facts = child.run.facts.values()
    return Comparison(
        parent.result.answer,
        child.result.answer,
        fell=[f for f in facts if f.id in was_active and f.status != "active"],
        stayed=[f for f in facts if f.id in before and f.status == "active"],
        new=[f for f in facts if f.id in after - before],
    )


def _shown(record: Record) -> set[str]:
    """The facts that its result cites, less those that it shows as fallen."""
    cited = record.result.evidence if record.result else []
    return {record.run.evidence[item.id].fact for item in cited if item.status == "active"}
