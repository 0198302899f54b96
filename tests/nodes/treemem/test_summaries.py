from tests.building import fact_id, found, planned, step
from treeseeker.nodes.treemem import leaf_trace
from treeseeker.nodes.treemem.summaries import known_facts, summary
from treeseeker.nodes.treesearch.tree_view import tree_view
from treeseeker.state.facts import Correction
from treeseeker.state.repair import repair


def test_a_branch_sees_its_own_facts_and_not_those_of_its_sibling():
    run = planned("Which?")
    root = step(run, ["start"], found("Orla", "mayor", "Bo Lind"))
    step(run, ["left"], found("Tarn", "length", "88 km"))
    right = step(run, ["right"], found("Vik", "depth", "9 m"), below=root)
    assert [fact.value for fact in known_facts(run, run.goals["G1"], right)] == ["Bo Lind", "9 m"]


def test_what_the_controller_sees_stops_growing():
    run, sizes = planned("Which?"), {}
    for number in range(100, 160):
        step(run, [f"query {number}"], found(f"Gate {number}", "keeper", f"Keeper {number}"))
        sizes[number] = len(tree_view(run, run.goals["G1"]).model_dump_json())
    assert sizes[159] == sizes[130]


def test_notes_and_traces_do_not_outlive_a_fact_that_they_repeat():
    run = planned("Which?")
    step(run, ["mayor"], found("Orla", "mayor", "Bo Lind"))
    leaf = step(run, ["river"], found("Tarn", "length", "88 km"), progress="Bo Lind is mayor.")
    leaf.trace = ["Orla: The mayor of Orla is Bo Lind.", "Tarn: It is long."]
    assert summary(run, run.goals["G1"], leaf) == "Bo Lind is mayor."
    run = repair(run, [Correction(old=fact_id(run, "Bo Lind"), new=None, reason="Wrong.")])
    leaf = run.goals["G1"].tree[leaf.id]
    assert summary(run, run.goals["G1"], leaf) == ""
    assert leaf_trace.shown(run, leaf) == ["Tarn: It is long."]
