import pytest

from treeseeker.errors import ReadError


@pytest.mark.parametrize("text", ["[%s, %s]", "%s\n%s\n", '{"data": {"towns": [%s, %s]}}'])
def test_a_list_of_objects_is_a_table(lines, text):
    rows = ('{"town": "Moss", "at": {"km": 1.10}, "old": null}', '{"town": "Ski", "ids": [1, 2]}')
    assert lines("a.json", text % rows)[-2:] == [
        "town: Moss | at.km: 1.10",
        "town: Ski | ids: 1; 2",
    ]


def test_other_values_stand_under_the_path_of_their_keys_even_if_one_is_given_twice(lines):
    found = lines("a.json", '{"port": {"open": false, "open": "in May"}}')
    assert found == ["port.open: false", "port.open: in May"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{\n"a": 1\n"b": 2}', "not JSON .line 3"), ("[" * 200 + "]" * 200, "limit of 100 levels")],
    ids=["comma", "deep"],
)
def test_bad_json_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(ReadError, match=cause):
        read("a.json", text)
