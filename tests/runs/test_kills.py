import pytest

from tests.runs.commands import ask, ask_as_number, home, leftovers, resume, resume_newest, statuses
from tests.runs.kills import kill, survives_kills
from tests.runs.towns import is_right
from treeseeker.runs.store import RunStore

pytestmark = pytest.mark.slow


def test_a_killed_run_resumes_to_the_same_result_and_repeats_only_calls_in_flight(towns):
    print("calls repeated:", survives_kills(towns, ask_as_number, resume_newest))
    assert leftovers() == []


def test_killed_in_round_five_it_resumes_with_the_call_that_was_lost(towns):
    ask()
    undisturbed = list(towns.calls)
    goals = [call.name == "extract" and call.goal for call in undisturbed]
    lost = goals.index("What is the county of Visby000?")
    kill(towns, ask_as_number, 1, after_calls=lost + 1)
    (id, status), _ = statuses().items()
    assert (status, RunStore(home()).load(id).run.rounds) == ("interrupted", 4)

    towns.calls.clear()
    assert is_right(resume(id).json)
    assert towns.calls[0] == undisturbed[lost]
    assert sorted(map(repr, towns.calls)) == sorted(map(repr, undisturbed[lost:]))
    events = RunStore(home()).load(id).events
    assert [event.data["number"] for event in events if event.type == "round"] == [1, 2, 3, 4, 5]
