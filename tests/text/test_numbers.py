"""Numbers as people write them: the right value, or none."""

import pytest

from treeseeker.text.numbers import numbers_occur, quantity
from treeseeker.text.values import agree, compatible, same_value, states


def cases(table):
    return pytest.mark.parametrize(("text", "value"), table.items())


@cases(
    {
        "1,365": 1365,
        "2.5": 2.5,
        "0.125": 0.125,
        ".5": 0.5,
        "12,5": 12.5,
        "16 000": 16000,
        "16'000": 16000,
        "1,60,000": 160000,
        "1 234,56": 1234.56,
        "١٬٢٣٤٫٥": 1234.5,
        "１２，０００": 12000,
        "16.000 Euro": 16000,
        "The fee is 16.000 Euro": 16000,
        "R$ 7.300": 7300,
        "rund 16.345 Einwohner": 16345,
        "1.234 miles": 1.234,
        "1,234 Meilen": 1.234,
        "a price of $3.459 per gallon": 3.459,
        "1,659 Euro pro Liter": 1.659,
        "$1,250": 1250,
        "1,250 euros": 1250,
        "1,250 kilometres": 1250,
        "3,106 m": 3106,
        "1,200 de facto members": 1200,
        "1,200 war dead": 1200,
        "1,500 plus tax": 1500,
        "1,200 MIT students": 1200,
        "1,500 in Los Angeles": 1500,
        "2,300 (Rio de Janeiro)": 2300,
    }
)
def test_separators_are_read_by_what_the_text_shows(text, value):
    assert quantity(text) == value


@cases(
    {
        "$4.2M": 4.2e6,
        "$16k": 16e3,
        "£5m": 5e6,
        "$3.1bn": 3.1e9,
        "$2B": 2e9,
        "4.2M users": 4.2e6,
        "5千克": 5,
        "3 M€": 3e6,
        "1.1 million": 1.1e6,
        "1.234 billion": 1.234e9,
        "1,234 million": 1.234e9,
        "1,234 Mio. Euro": 1.234e6,
        "1,2 milliard": 1.2e9,
        "2 Billionen": 2e12,
        "2 billion": 2e9,
        "ein Wert von 1 Billion": 1e12,
        "3 crore": 3e7,
        "Rs. 2.5 lakh": 2.5e5,
        "5 млн": 5e6,
        "3 milhões": 3e6,
        "2 mil millones": 2e9,
        "más de 5 mil personas": 5e3,
        "5 hundred thousand": 5e5,
        "1億2000万": 1.2e8,
        "3千万人": 3e7,
        "10⁶": 1e6,
        "3 × 10⁻⁴": 3e-4,
        "2^10": 1024,
        "£1.2tn": 1.2e12,
        "1.5e6": 1.5e6,
        "1½ hours": 1.5,
    }
)
def test_a_magnitude_is_read_in_its_own_language(text, value):
    assert quantity(text) == value


@pytest.mark.parametrize(
    "text",
    ["5 m", "5m tall", "5 Mİ", "5 mi", "5 t", "5 mm", "5 L", "5 MB", "5 km²", "5 m2", "5 kr", "5¹"],
)
def test_a_unit_or_a_footnote_is_no_magnitude(text):
    assert quantity(text) == 5


@pytest.mark.parametrize(
    "text", ["-$5", "$-5", "−5 °C", "($5)", "-CHF 5", "CHF-5.00", "€ -5,00", "minus 5"]
)
def test_a_minus_is_found_on_either_side_of_a_currency(text):
    assert quantity(text) == -5


@pytest.mark.parametrize(
    "text",
    [
        *(
            "16.000",
            "1.234 km",
            "1.234 Meter",
            "$1.125",
            "1,2 billion",
            "5m people",
            "300 K",
            "26.3.4",
            "10-20",
        ),
        *("7 T€", "Rp 5 M", "5²", "18:40", "one hundred", "two and a half", "9" * 400),
    ],
)
def test_what_has_no_single_reading_is_none(text):
    assert quantity(text) is None


def test_a_caller_may_give_the_text_around_a_value_or_its_locale():
    assert quantity("1.234", "Die Stadt hat 1.234 Einwohner.") == 1234
    assert quantity("1.234", "The ratio of the two is 1.234.") == 1.234
    assert quantity("1,234", "12,5 | 1,234") == 1.234
    assert quantity("1.234", locale="de") == 1234
    assert quantity("1.234", locale="de-CH") == 1.234
    assert quantity("1,365", strict=True) is None


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("$4.2 million", "It raised $4.2M."),
        ("$4.2M", "It raised 4,200,000 dollars."),
        ("It costs 16,000 euros.", "16.000 Euro"),
        ("It has 16,345 people.", "A guide to the towns of the north\nOrla hat 16.345 Einwohner."),
        ("120 million", "人口は1億2000万人"),
        ("4.2 million", "Revenue (in millions): 4.2"),
        ("£4.2 million", "Revenue (£m) | 4.2"),
        ("from 4 million", "4 to 5 million"),
        ("4-5 million", "between 4 million and 5 million"),
        ("22 ships and 2 million people", "twenty-two ships, two million people"),
        ("The rate is 2.5.", "Rate: 2.50"),
        ("a loss of -1,200", "Result (1,200)"),
        ("128 megabytes", "shared_buffers = 128M"),
        ("version 15", "Put it in the version 15 bin directory."),
        ("120 in all", "Orla 120 300"),
        ("120 in all", "Orla,120,300"),
        ("4 May 2021", "am 04.05.2021"),
        ("4.5.2021", "4 May 2021"),
        ("Python 3.10", "Python 3.10.2"),
        ("PEP 410", "pep-0410.rst"),
        ("5 km2", "5 km²"),
    ],
)
def test_a_number_is_borne_out_by_another_spelling(claim, source):
    assert numbers_occur(claim, source)


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("16 Euro", "16.000 Euro"),
        ("16 Euro", "16 500 Euro"),
        ("16", "16.000"),
        ("16.000", "16"),
        ("42 million", "4.2 million"),
        ("42 million", "4.2 million people and 42 ships"),
        ("$4.2", "$4.2M"),
        ("4.2B", "4.2M"),
        ("2 billion", "2 Billionen"),
        ("106", "10⁶"),
        ("2^32", "2^31"),
        ("3^4", "3^5"),
        ("5", "-5"),
        ("2 ships", "twenty-two ships"),
        ("Python 3.1", "Python 3.10"),
        ("It came in 3.10.", "New in version 3.1"),
        ("3.1", "3.10"),
        ("26.4.3", "26.3.4"),
        ("10.0.1.0", "10.0.0.1"),
    ],
)
def test_a_number_is_not_borne_out_by_a_near_one(claim, source):
    assert not numbers_occur(claim, source)


@pytest.mark.parametrize(
    "written",
    [
        *("3.14", "15.17", "3.10", "26.3.4", "0410", "1.234", "192.168.100.200", "10.0.0.1/24"),
        *("2021-05-04", "18:40:05", "1e5", "12B", "3,4,5", "v2.0.1-rc1", "0x1F", "5 mil"),
    ],
)
@pytest.mark.parametrize("source", ["See {} for it.", "Es ist {} und 12,5.", "{}"])
def test_what_is_written_as_in_the_source_is_always_borne_out(written, source):
    assert numbers_occur(f"It is {written}.", source.format(written))
    assert states(source.format(written), written)


def test_values_are_compared_as_amounts():
    assert same_value("$4.2M", "$4.2 million")
    assert compatible("2 years", "24 months")
    assert compatible("12 km", "12 kilometres")
    assert agree("$5", "5 USD")
    assert not agree("$5", "5 EUR")
    assert not agree("HK$5", "R$5")
    assert not same_value("$5", "€5")
    assert not compatible("16 Euro", "16.000 Euro")
    assert not compatible("3.1", "3.10")
    assert not compatible("5 cats", "5 dogs")
