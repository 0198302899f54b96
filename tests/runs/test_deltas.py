from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic_core import from_json, to_json

from treeseeker.runs.deltas import applied, difference, identical

KEYS = st.sampled_from(["a", "b", "set", "edit", "0"])
VALUES = st.recursive(
    st.sampled_from([None, True, 1, 1.0, 0, "", "a"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner),
    max_leaves=10,
)


@given(VALUES, VALUES)
def test_a_stored_delta_gives_the_new_value_to_the_byte(old, new):
    for was, now in [(old, new), ([old, new, old], [new, old]), ({"a": old}, {"b": 1, "a": new})]:
        delta = from_json(to_json(difference(was, now, identical)))
        assert to_json(applied(from_json(to_json(was)), delta)) == to_json(now)
        assert applied(from_json(to_json(was)), deepcopy(difference(was, now))) == now


def test_a_delta_holds_nothing_of_what_stayed():
    old = {"list": ["first", "stays", "stays"], "map": {"k": "stays", "gone": 1}}
    new = {"list": ["stays", "stays"], "map": {"k": "stays", "new": 2}}
    assert b"stays" not in to_json(difference(old, new))


def test_a_delta_that_does_not_fit_is_refused():
    with pytest.raises(ValueError, match="does not fit"):
        applied({"b": 1}, difference({"a": [1]}, {"a": [1, 2]}))
