"""An answer's status, from the model's probabilities and from the plain search beside a chain."""

import pytest

import treeseeker
from tests.compact.small import ANN, BO, BORN, CHAIN, ONE_STEP, compact, plans, reads
from tests.scripted import Page
from treeseeker.compact.doubt import CERTAIN, SURE, UNSURE

LOW, MIDDLING, HIGH, TOP = UNSURE / 2, (UNSURE + SURE) / 2, (SURE + CERTAIN) / 2, (CERTAIN + 1) / 2
ORLA = Page("Orla", "Ann Ek is the mayor of Orla. Mayors were born in Visby and in Roma.")


def is_doubted(result):
    return any("not sure" in note for note in result.assumptions)


def chained(first, second, rival=None, probability=None):
    """The chain finds Visby, with these probabilities for its two steps."""
    rules = [CHAIN, reads("Ann Ek", "Who is", probability=first)]
    rules += [reads("Visby", "Where was Ann Ek", probability=second)]
    rules += [reads(rival or "unknown", BORN, probability=probability)]
    return treeseeker.ask(BORN, **compact(rules, ORLA, ANN))


@pytest.mark.parametrize(
    ("probability", "status"), [(TOP, "answered"), (LOW, "partial"), (None, "answered")]
)
def test_a_reading_of_low_probability_is_given_as_partial(probability, status):
    rules = [ONE_STEP, reads("Roma", probability=probability)]
    result = treeseeker.ask("Where was Bo Lind born?", **compact(rules, BO))
    assert (result.status, result.answer) == (status, "Roma")
    assert is_doubted(result) == (status == "partial")


def test_a_passage_of_low_probability_is_given_as_partial():
    rules = [plans("find Who is Bo Lind? = passage"), reads("yes", "Roma", probability=LOW)]
    result = treeseeker.ask("Who is Bo Lind?", **compact(rules, BO))
    assert (result.status, result.answer) == ("partial", BO.text)


@pytest.mark.parametrize(
    ("first", "second", "status"),
    [(TOP, TOP, "answered"), (LOW, TOP, "partial"), (TOP, LOW, "partial")],
)
def test_a_chain_is_as_sure_as_its_weakest_step(first, second, status):
    result = chained(first, second)
    assert (result.status, result.answer) == (status, "Visby")


@pytest.mark.parametrize(("rival", "status"), [(None, "partial"), ("Visby", "answered")])
def test_a_rival_that_agrees_settles_a_middling_answer(rival, status):
    result = chained(TOP, MIDDLING, rival, TOP)
    assert (result.status, result.answer) == (status, "Visby")


def test_a_sure_rival_that_differs_makes_the_answer_partial_and_is_named():
    result = chained(HIGH, HIGH, "Roma", TOP)
    assert (result.status, result.answer) == ("partial", "Visby")
    assert is_doubted(result) and "Roma" in result.assumptions[-1]


@pytest.mark.parametrize(("own", "rival"), [(HIGH, LOW), (TOP, HIGH)])
def test_a_rival_that_is_much_less_sure_than_the_chain_casts_no_doubt(own, rival):
    result = chained(own, own, "Roma", rival)
    assert (result.status, result.answer, is_doubted(result)) == ("answered", "Visby", False)


def test_a_sure_rival_takes_the_place_of_a_guess_which_is_still_named():
    result = chained(TOP, LOW, "Roma", TOP)
    assert (result.status, result.answer) == ("partial", "Roma")
    assert "Visby" in result.assumptions[-1]


@pytest.mark.parametrize(("probability", "answer"), [(LOW, "Roma"), (TOP, "Vik")])
def test_a_guess_at_a_newer_page_overturns_nothing(probability, answer):
    rules = [ONE_STEP, reads("Roma", probability=TOP), reads("Vik", probability=probability)]
    pages = Page("Bo Lind", BO.text, "2016"), Page("Bo Lind", "Bo Lind was born in Vik.", "2024")
    result = treeseeker.ask("Where was Bo Lind born?", **compact(rules, *pages))
    assert result.answer == answer
