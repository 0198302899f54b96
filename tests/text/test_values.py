"""When two spellings give one value, and the sums that code does."""

import pytest

from treeseeker.state.derivation import Formula, Operand
from treeseeker.text.dates import calendar_date
from treeseeker.text.names import is_grounded
from treeseeker.text.numbers import quantity
from treeseeker.text.values import compatible, states


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("4 May 1921", (1921, 5, 4)),
        ("May 4th, 1921", (1921, 5, 4)),
        ("1921-05-04", (1921, 5, 4)),
        ("1921年5月4日", (1921, 5, 4)),
        ("4. März 1921", (1921, 3, 4)),
        ("44 BC", (-44,)),
        ("1921 people", None),
        ("04/05/1921", None),
    ],
)
def test_dates(text, date):
    assert calendar_date(text) == date


@pytest.mark.parametrize(
    ("text", "number"),
    [("1,250", 1250), ("1.250.000", 1250000), ("4.2 million", 4.2e6), ("3万", 3e4), ("three", 3)],
)
def test_quantities(text, number):
    assert quantity(text) == number


@pytest.mark.parametrize(
    ("a", "b", "both_may_hold"),
    [
        ("1921", "4 May 1921", True),
        ("3 May 1921", "4 May 1921", False),
        ("4.2 million", "4,230,000", True),
        ("4.2 million", "4.2 billion", False),
        ("12 km", "12 miles", False),
        ("-5", "5", False),
        ("Curie", "Marie Curie", True),
        ("Pierre Curie", "Marie Curie", False),
    ],
)
def test_compatible_values(a, b, both_may_hold):
    assert compatible(a, b) == compatible(b, a) == both_may_hold


def test_a_value_is_stated_only_whole():
    assert states("Born on May 4, 1921 in Orla.", "4 May 1921")
    assert not states("It has 120 berths.", "12")
    assert not states("He lives in Orlando.", "Orla")


def test_a_claim_may_name_nothing_that_its_source_does_not():
    source = "Ann Ek has been mayor of Orla since 2021."
    assert is_grounded("Since 2021, Orla's mayor is Ann Ek.", source)
    assert not is_grounded("Ann Ek has been mayor since 2012.", source)
    assert not is_grounded("Ann Lind is the mayor.", source)


@pytest.mark.parametrize(
    ("operation", "values", "result"),
    [
        ("least", ["9 May 1921", "10 April 1921"], "B"),
        ("greatest", ["900,000", "1.1 million"], "B"),
        ("least", ["1921", "4 May 1921"], None),
        ("greatest", ["5", "5"], None),
        ("sum", ["0.1", "0.2"], "0.3"),
        ("ratio", ["1", "0"], None),
        ("difference", ["5", "many"], None),
        ("years_between", ["4 May 1921", "3 May 1990"], "68"),
        ("days_between", ["2024-02-28", "1 March 2024"], "2"),
        ("equal", ["Chile", "chile"], "yes"),
    ],
)
def test_a_derivation_is_computed_or_refused(operation, values, result):
    operands = [Operand(label, value) for label, value in zip("AB", values, strict=True)]
    assert Formula(operation, operands).result() == result
