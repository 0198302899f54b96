import json
import random
from pathlib import Path

from pydantic import BaseModel

from treeseeker.graph.dumping import Dumper
from treeseeker.state.run import Run

RECORDS = Path(__file__).parents[1] / "runs" / "format-1.jsonl"


def a_run():
    return Run.model_validate(json.loads(RECORDS.read_bytes().splitlines()[0])["run"])


def places(value):
    """Each list, dict or model in the value, with each of its keys."""
    items = vars(value) if isinstance(value, BaseModel) else value
    if isinstance(items, dict | list):
        for key in list(items) if isinstance(items, dict) else range(len(items)):
            yield value, items, key
            yield from places(items[key])


def test_a_change_in_place_at_any_depth_is_in_the_next_dump():
    run, dump, dice = a_run(), Dumper(), random.Random(1)
    for _ in range(300):
        before = dump(run)
        kept = json.dumps(before)
        owner, items, key = dice.choice([p for p in places(run) if p[2] != "unsent"])
        value = items[key]
        if isinstance(value, BaseModel):
            items[key] = value.model_copy(deep=True)
        elif isinstance(value, list):
            value[:] = value[::-1] + value[:1]
        elif isinstance(value, dict) and value:
            first = next(iter(value))
            value[first] = value.pop(first)
        elif isinstance(owner, BaseModel) and type(value) in (str, int):
            setattr(owner, key, value + type(value)(1))
        assert dump(run) == run.model_dump(mode="json", warnings=False)
        assert list(dump(run)["goals"]) == list(run.goals)
        assert json.dumps(before) == kept


def test_what_did_not_change_is_not_dumped_again():
    run, dump = a_run(), Dumper()
    before = dump(run)
    assert json.dumps(before) == json.dumps(run.model_dump(mode="json"))
    run.facts["F1"].evidence.append("E9")
    after = dump(run)
    assert [id for id in run.facts if after["facts"][id] is not before["facts"][id]] == ["F1"]
    assert after["goals"] is before["goals"]
