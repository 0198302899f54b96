"""A column's cells, read together."""

import pytest

from treeseeker.text.numbers import column_numbers, column_units


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.234", "12,5"], [1234, 12.5]),
        (["1.234", "1.234.567"], [1234, 1234567]),
        (["1.234", "12.5"], [1.234, 12.5]),
        (["1,234", "0,125"], [1.234, 0.125]),
        (["1,365", "3,106", "950"], [1365, 3106, 950]),
        (["1.234", "950"], [None, 950]),
        (["1.234", "1,234"], [None, None]),
        (["1.234", "12,5", "2.5"], [None, 12.5, 2.5]),
        (["16.000 €", "1.234 €"], [16000, 1234]),
        (["16 000", "16\u202f000,5", "16’000", " 7 "], [16000, 16000.5, 16000, 7]),
        (["$1,200.50", "($300)", "$ (4.00)", "(12)"], [1200.5, -300, -4, -12]),
        (["-$5", "$-5", "−5", "5-", "+5", "(5%)"], [-5, -5, -5, -5, 5, -5]),
        (["R$ 7.300,00", "CHF 12.–", "5 kr", "HK$9"], [7300, 12, 5, 9]),
        (["7.5%", "12 kg", "3 m²", "20 °C", "50 km/h"], [7.5, 12, 3, 20, 50]),
        (["47 m3", "92½", "٤٥", "４５"], [47, 92.5, 45, 45]),
        (["$4.2M", "16k", "1.1 million", "1.5E+06", ".5"], [4.2e6, 16e3, 1.1e6, 1.5e6, 0.5]),
    ],
)
def test_cells_are_read_under_the_one_convention_that_they_settle(cells, values):
    assert column_numbers(cells) == values


@pytest.mark.parametrize(
    "cell",
    [
        *("", "-", "n/a", "nan", "inf", "1_000", "2021-05-04", "4.5.2021", "18:40", "3 May", "5th"),
        *("A12", "12B", "12 Main Street", "10-20", "<5", "about 5", "02134", "12345678901234567"),
        *("10.0.0.1", "(555) 123", "--5"),
    ],
)
def test_a_cell_that_is_not_just_a_number_is_none(cell):
    assert column_numbers([cell, "1"]) == [None, 1]


def test_the_header_or_the_locale_decides_what_the_cells_leave_open():
    assert column_numbers(["1.234"], "Einwohner mit und ohne Pass") == [1234]
    assert column_numbers(["1,234"], locale="fr") == [1.234]
    assert column_numbers(["1.234", "2.5"], locale="de") == [1.234, 2.5]


def test_a_column_tells_whether_its_units_are_mixed():
    assert column_units(["€5", "7 Euro", "3"]) == {"EUR"}
    assert column_units(["5 kg", "300 g", "none"]) == {"kg", "g"}
