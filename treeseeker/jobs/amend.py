"""Carry out what the user asked for a finished run: a correction, a distrust or a refresh."""

from treeseeker.errors import SettingsError
from treeseeker.jobs import correct, refresh
from treeseeker.jobs.correct import bare, value_in
from treeseeker.jobs.rereading import reread, testing_view
from treeseeker.nodes.deps import Deps, metered
from treeseeker.nodes.retree.extract import read_alone
from treeseeker.nodes.treemem.update_memory import assess, propose
from treeseeker.state.facts import Correction, Fact
from treeseeker.state.repair import repair
from treeseeker.state.run import Collection, Run
from treeseeker.text.values import same_value


async def amend(run: Run, deps: Deps) -> Run:
    corrections: list[Correction] = []
    rules = deps.job(run).rules
    for amendment in run.amendments:
        old = run.facts.get(amendment.fact)
        if old and amendment.kind == "replace":
            value = await _value(run, old, amendment.text, deps)
            run.log("amendment", text=amendment.text)
            corrections += correct.replace(run, old, amendment.text, value, rules)
        elif old:
            run.log("amendment", text=f"this is wrong: {old.statement}")
            corrections += correct.withdraw(run, old, rules)
        elif amendment.kind == "distrust":
            run.log("amendment", text=f"do not use {amendment.text}")
            corrections += correct.distrust(run, amendment.text)
        else:
            refresh.begin(run)
            corrections += await reread(run, deps)
            await deps.job(run).refresh(run, deps)
    run.amendments = []
    run = deps.use(repair)(run, corrections)
    for correction in corrections:
        if correction.cause == "user" and correction.new and run.stands([correction.new]):
            await _judge_anew(run, run.facts[correction.new], deps)
    return run


async def _value(run: Run, old: Fact, statement: str, deps: Deps) -> str:
    value = value_in(statement, old)
    if value is None:
        excerpt = correct.as_excerpt(run, old, statement)
        with metered(run, "check") as meter:
            reading = await read_alone(deps, testing_view(run, old), [excerpt], meter)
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
    view = testing_view(run, new).model_copy(
        update={"challenged": None, "collection": Collection()}
    )
    with metered(run, "check") as meter:
        excerpt = correct.as_excerpt(run, new, run.evidence_for(new.id)[-1].quote.text)
        reading = await read_alone(deps, view, [excerpt], meter)
    facts: list[str | None] = [new.id for _ in reading.findings]
    propose(goal, reading, facts)
    assess(run, goal, reading, facts)
