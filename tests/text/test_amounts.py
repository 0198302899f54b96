"""Amounts keep their unit and their qualifier."""

import pytest

from treeseeker.text.amounts import Amount, amount, in_one_unit, total
from treeseeker.text.numbers.unit_names import units_by_name
from treeseeker.text.units import convert


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("from $16k", Amount(16000, "$", "from")),
        ("ab 16.000 Euro", Amount(16000, "EUR", "from")),
        ("about 4.2 million US dollars", Amount(4.2e6, "USD", "about")),
        ("3 Mio. €", Amount(3e6, "EUR")),
        ("1,2 milliard d'euros", Amount(1.2e9, "EUR")),
        ("up to about 1,2 km", Amount(1.2, "kilometer", "up to")),
        ("no more than 5 sq km", Amount(5, "square_kilometer", "up to")),
        ("~7.5%", Amount(7.5, "percent", "about")),
        ("500+ employees", Amount(500, "employees", "at least")),
        ("18 years or more", Amount(18, "year", "at least")),
        ("over two years", Amount(2, "year", "more than")),
        ("约3万元", Amount(3e4, "CNY", "about")),
        ("24 Monate", Amount(24, "month")),
        ("$5 a month", Amount(5, "$", per="month")),
        ("€9/user", Amount(9, "EUR", per="user")),
        ("50 km/h", Amount(50, "kilometer_per_hour")),
        ("a turnover of 12", Amount(12)),
        ("16.000", None),
    ],
)
def test_an_amount_is_read_with_its_unit_and_qualifier(text, read):
    assert amount(text) == read


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["2 years", "18 months"], [2, 1.5]),
        (["1 km", "500 metres", "1 mile"], [1, 0.5, 1.609344]),
        (["3 Jahre", "6 mois"], [3, 0.5]),
        (["20 °C", "212 °F"], [20, 100]),
        (["1 GB", "500 MB"], [1, 0.5]),
        (["$5", "7 USD", "3"], [5, 7, 3]),
        (["£5", "3 pounds"], [5, 3]),
        (["120 residents", "300 inhabitants"], [120, 300]),
        (["$5", "€5"], None),
        (["$5", "5 USD", "5 CAD"], None),
        (["5 kg", "5 km"], None),
        (["5 MB", "5%"], None),
        (["5 kg", "5 people"], None),
        (["5 km", "5 miles", "5"], None),
        (["$5 a month", "$50 a year"], None),
    ],
)
def test_amounts_are_put_into_one_unit_or_not_at_all(texts, values):
    alike = in_one_unit([amount(text) for text in texts])
    assert (alike and [own.value for own in alike]) == values


@pytest.mark.parametrize(
    ("texts", "written"),
    [
        (["16.000 Euro", "€500"], "16500 EUR"),
        (["about 1 km", "500 m"], "about 1.5 kilometer"),
        (["from €5", "over €3", "about €1"], "at least 9 EUR"),
        (["from €5", "up to €3"], "None"),
    ],
)
def test_a_sum_is_as_qualified_as_its_parts(texts, written):
    assert str(total([amount(text) for text in texts])) == written


def test_every_unit_that_can_be_read_can_be_converted():
    units = set(units_by_name().values())
    assert {unit for unit in units if convert(1, unit, "hour")} == {
        *("century", "decade", "year", "month", "week", "day", "hour", "minute", "second"),
        *("millisecond", "microsecond", "nanosecond"),
    }
