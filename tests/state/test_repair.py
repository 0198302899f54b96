import pytest

from tests.building import fact_id, found, planned, standing, step
from treeseeker.state.facts import Correction
from treeseeker.state.repair import repair


def wrong(run, value, instead=None):
    new = instead and fact_id(run, instead)
    return repair(run, [Correction(old=fact_id(run, value), new=new, reason="Wrong.")])


@pytest.fixture
def chain():
    run = planned("Where?")
    step(run, ["mayor"], found("Orla", "mayor", "Bo Lind"))
    step(run, ["Bo Lind born"], found("Bo Lind", "birthplace", "Kalmar"))
    step(run, ["river"], found("Tarn", "length", "88 km"))
    step(run, ["Kalmar news"], found("Orla", "mayor", "Ann Ek"))
    return run


def test_only_what_led_back_to_the_fact_is_withdrawn_and_the_correction_stays(chain):
    assert standing(wrong(chain, "Bo Lind", "Ann Ek")) == ["88 km", "Ann Ek"]


def test_subtree_mode_withdraws_every_later_step(chain):
    chain.repair_mode = "subtree"
    assert standing(wrong(chain, "Bo Lind", "Ann Ek")) == ["Ann Ek"]


def test_the_run_that_was_given_is_not_changed(chain):
    before = chain.model_dump_json()
    wrong(chain, "Bo Lind")
    assert chain.model_dump_json() == before


def test_a_fact_that_independent_work_also_found_survives(chain):
    step(chain, ["register"], found("Bo Lind", "birthplace", "Kalmar"))
    assert "Kalmar" in standing(wrong(chain, "Bo Lind"))


@pytest.mark.parametrize(
    ("queries", "second"), [(["Al Ek or Di Moss"], 0), (["Al Ek", "Di Moss"], 1)]
)
def test_a_step_about_several_members_loses_only_its_find_on_the_wrong_one(queries, second):
    run = planned("How old?")
    step(run, ["crew"], found("Skua", "crew", "Al Ek"), found("Skua", "crew", "Di Moss"))
    node = step(run, queries, found("Al Ek", "age", "30"), found("Di Moss", "age", "21", second))
    repaired = wrong(run, "Al Ek")
    assert standing(repaired) == ["Di Moss", "21"]
    left = repaired.actions_of(repaired.goals["G1"].tree[node.id])
    assert [action.text for action in left] == queries[1:]


def test_a_find_about_one_member_still_rests_on_what_the_whole_action_assumed():
    run = planned("How old?")
    step(run, ["ship"], found("Orla", "ferry", "Skua"))
    step(run, ["people"], found("Register", "name", "Al Ek"))
    step(run, ["Al Ek on the Skua"], found("Al Ek", "age", "30"))
    assert standing(wrong(run, "Skua")) == ["Al Ek"]
