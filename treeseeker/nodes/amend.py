"""Carry out what the user asked for a finished run: a correction, a distrust or a refresh."""

from treeseeker.errors import SettingsError
from treeseeker.judges.statements import bare, value_in
from treeseeker.nodes.deps import Deps, metered
from treeseeker.nodes.rereading import reread, testing
from treeseeker.state import amendments, comparing, memory, renewal
from treeseeker.state.facts import Correction, Fact
from treeseeker.state.run import Run
from treeseeker.text.values import same_value


async def amend(run: Run, deps: Deps) -> Run:
    corrections: list[Correction] = []
    for amendment in run.amendments:
        old = run.facts.get(amendment.fact)
        if old and amendment.kind == "replace":
            value = await _value(run, old, amendment.text, deps)
            run.log("amendment", text=amendment.text)
            corrections += amendments.replace(run, old, amendment.text, value)
        elif old:
            run.log("amendment", text=f"this is wrong: {old.statement}")
            corrections += amendments.withdraw(run, old)
        elif amendment.kind == "distrust":
            run.log("amendment", text=f"do not use {amendment.text}")
            corrections += amendments.distrust(run, amendment.text)
        else:
            renewal.begin(run)
            corrections += await reread(run, deps)
            if run.job.kind == "compare":
                files = await deps.tools.files(comparing.MAX_FILES)
                renewal.note_files(run, files)
                comparing.enlist(run, files)
    run.amendments = []
    run = deps.policy.repair(run, corrections)
    for correction in corrections:
        if correction.cause == "user" and correction.new and run.stands([correction.new]):
            await _judge_anew(run, run.facts[correction.new], deps)
    return run


async def _value(run: Run, old: Fact, statement: str, deps: Deps) -> str:
    value = value_in(statement, old)
    if value is None:
        excerpt = amendments.as_excerpt(run, old, statement)
        with metered(run, "check") as meter:
            reading = await deps.judge.extract(testing(run, old), [excerpt], meter)
        value = next((found.value for found in reading.findings if found.same_subject(old)), None)
        value = value or (None if meter.failed else bare(statement))
    if value is None:
        raise SettingsError(
            f'statement: no value was found in it to take the place of "{old.value}": '
            "give the value alone, or withdraw the fact as wrong"
        )
    if same_value(value, old.value):
        raise SettingsError(f'statement: it gives the value that the run has, "{old.value}"')
    return value


async def _judge_anew(run: Run, new: Fact, deps: Deps) -> None:
    """A yes or no, or a constraint, is no value that code could swap: it follows from the fact."""
    goal, _ = run.holder(new.id)
    if goal.status != "open" or goal.proposals or goal.kind not in ("yes_no", "identification"):
        return
    view = testing(run, new).model_copy(update={"challenged": None})
    with metered(run, "check") as meter:
        excerpt = amendments.as_excerpt(run, new, run.evidence_for(new.id)[-1].quote.text)
        reading = await deps.judge.extract(view, [excerpt], meter)
    facts: list[str | None] = [new.id for _ in reading.findings]
    memory.propose(goal, reading, facts)
    memory.assess(run, goal, reading, facts)
