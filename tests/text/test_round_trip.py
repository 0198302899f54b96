"""A number that Babel formats in any of 22 locales is read back right, or as None."""

import re

import pytest

from benchmarks.locales import FORMS, formatted, outcome
from treeseeker.text.numbers import column_numbers, quantity


@pytest.fixture(scope="module", params=FORMS)
def drawn(request):
    return list(formatted(request.param, each=30))


def test_with_its_locale_a_number_is_never_read_as_another(drawn):
    outcomes = [outcome(quantity(text, locale=locale), value) for text, locale, value in drawn]
    assert "wrong" not in outcomes
    assert outcomes.count("null") <= 0.02 * len(drawn)


def test_read_strictly_a_number_is_never_read_as_another(drawn):
    assert [t for t, _, value in drawn if outcome(quantity(t, strict=True), value) == "wrong"] == []


@pytest.mark.parametrize("form", ["plain", "currency", "long magnitude"])
def test_without_a_clue_only_a_comma_before_three_digits_is_assumed_to_be_english(form):
    drawn = formatted(form, each=30)
    wrong = [text for text, _, value in drawn if outcome(quantity(text), value) == "wrong"]
    assert [text for text in wrong if not re.fullmatch(r"\D*\d{1,3},\d{3}", text)] == []


@pytest.mark.parametrize("form", ["plain", "currency"])
def test_a_whole_column_needs_no_locale(form):
    drawn = list(formatted(form, each=30))
    for start in range(0, len(drawn), 30):
        cells, _, values = zip(*drawn[start : start + 30], strict=True)
        assert column_numbers(cells) == list(values)
