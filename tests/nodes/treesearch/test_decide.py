from tests.building import fact_id, found, planned, searches, step
from treeseeker.nodes.treesearch.decide import best, without_choice
from treeseeker.state.facts import Correction, FactDispute
from treeseeker.state.repair import repair
from treeseeker.state.steps import Decision, Rating
from treeseeker.state.trees import Action


def rated(operation, value, uncertainty, risk):
    rating = Rating(value=value, uncertainty=uncertainty, risk=risk)
    return Decision(goal="G1", operation=operation, rating=rating)


def way_on(run):
    decision = without_choice(run, run.goals["G1"])
    return decision and [action.text for action in decision.actions]


def test_the_highest_value_plus_uncertainty_minus_risk_wins_and_a_tie_goes_to_the_first():
    options = [rated("exploit", 3, 1, 2), rated("explore", 1, 2, 0), rated("prune", 3, 0, 0)]
    assert best(options).operation == "explore"
    assert best([]) is None


def test_a_first_step_and_a_branch_that_makes_progress_need_no_choice():
    run = planned("Who is the mayor?")
    assert way_on(run) == ["Who is the mayor?"]
    step(run, ["mayor"], found("Orla", "mayor", "Bo Lind"), next=searches("Bo Lind", "mayor"))
    assert way_on(run) == ["Bo Lind"]


def test_the_second_fruitless_step_in_a_row_is_a_choice():
    run = planned("Who?")
    step(run, ["one"], next=searches("two"))
    assert way_on(run) == ["two"]
    step(run, ["two"], next=searches("three"))
    assert way_on(run) is None


def test_a_search_and_then_an_outline_may_lead_to_a_part_but_no_further():
    def reads(words):
        return [Action(tool="read", text=words, uri="manual.md")]

    run = planned("Who?")
    step(run, ["one"], next=searches("two"))
    step(run, ["two"], next=reads("rules"))
    assert way_on(run) == ["rules"]
    step(run, ["three"], next=reads("annex"))
    assert way_on(run) is None


def test_a_dispute_over_what_was_just_found_is_a_choice():
    run = planned("Who?")
    rivals = found("Orla", "mayor", "Bo Lind"), found("Orla", "mayor", "Ann Ek")
    step(run, ["mayor"], *rivals, next=searches("Bo Lind"))
    run.disputes = [FactDispute(facts=["F1", "F2"], reason="Unsettled.")]
    assert way_on(run) is None


def test_a_proposed_action_falls_with_the_fact_that_it_names():
    run = planned("Who?")
    rivals = found("Orla", "mayor", "Bo Lind"), found("Orla", "mayor", "Ann Ek")
    step(run, ["mayor"], *rivals, next=searches("Bo Lind born", "Ann Ek born"))
    correction = Correction(old=fact_id(run, "Bo Lind"), new=fact_id(run, "Ann Ek"), reason="Old.")
    assert way_on(repair(run, [correction])) == ["Ann Ek born"]
