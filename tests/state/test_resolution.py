import pytest

from tests.building import found, planned, step
from treeseeker.state.jobs import JobRules
from treeseeker.state.resolution import resolve
from treeseeker.state.steps import Proposal


def propose(run, *values, done=True, said=None):
    findings = [
        found(f"Ship {'ABC'[n]}{run.rounds}", "crew", v) for n, v in enumerate(said or values)
    ]
    proposals = [Proposal(value=value, findings=[n]) for n, value in enumerate(values)]
    step(run, [f"query {run.rounds}"], *findings, proposals=proposals, is_done=done)
    goal = run.goals["G1"]
    resolve(run, goal, JobRules())
    return goal.status, [answer.value for answer in goal.answers]


def test_a_value_that_its_quote_lacks_is_not_accepted():
    assert propose(planned("Who?"), "Di Moss", said=["Al Ek"]) == ("open", [])


def test_an_unconfirmed_answer_gives_way_to_a_later_one():
    run = planned("Who?")
    assert propose(run, "Al Ek", done=False) == ("open", ["Al Ek"])
    assert propose(run, "Di Moss") == ("resolved", ["Di Moss"])


def test_a_list_grows_until_its_reader_is_done_even_with_no_further_member():
    run = planned("Who?", kind="list")
    propose(run, "Al Ek", done=False)
    assert propose(run, "Di Moss", "Al Ek", done=False) == ("open", ["Al Ek", "Di Moss"])
    assert propose(run) == ("resolved", ["Al Ek", "Di Moss"])
    assert not any(answer.unknowns for answer in run.goals["G1"].answers)


def test_equal_figures_of_different_rows_are_different_members():
    assert propose(planned("How many?", kind="list"), "12", "12") == ("resolved", ["12", "12"])


@pytest.mark.parametrize("kind", ["value", "list"])
def test_none_is_an_answer(kind):
    assert propose(planned("Who?", kind=kind), "none", said=["empty"]) == ("resolved", ["none"])


def test_a_goal_is_given_up_when_its_patience_ends():
    run = planned("Who?")
    statuses = [propose(run)[0] for _ in range(run.budget.patience)]
    assert statuses == ["open", "open", "exhausted"]
