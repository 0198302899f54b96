"""The one-line plan: which lines are well formed, and what they lead to."""

from dataclasses import replace

import pytest
from pydantic import ValidationError

import treeseeker
from tests.compact.small import ANN, BORN, CHAIN, ORLA, compact, plans, reads
from tests.scripted import Page
from treeseeker.compact import prompts
from treeseeker.nodes.treesearch.derive import computation


@pytest.mark.parametrize(
    "line",
    [
        "find Who built Tern? = value",
        "find Is Tern afloat? = yes or no",
        "find Ferries to Orla = survey",
        "find Who built Tern? | Who owns #1? | Where is #2 based? | Who founded #3? = value",
        "compare Tern | Skua | When was X built? = earliest",
        "compare Tern | Skua | Who built X? | Where is #1 based? = same",
    ],
)
def test_a_well_formed_plan_is_accepted(line):
    assert prompts.PlanReply(plan=line).plan == line


@pytest.mark.parametrize(
    "line",
    [
        "find Who built Tern?",
        "find Who built #1? = value",
        "find Who built Tern? | Who owns #2? = value",
        "find Who built Tern? | Who owns it? = value",
        "find Who built Tern? | Who owns #1? | Where is #1 based? = value",
        "find Who built Tern? | Who owns #1 and {G7}? = value",
        "find When was Tern built? = earliest",
        "compare Tern | Skua | When was Tern built? = earliest",
        "compare Tern | When was X built? = earliest",
        "compare Tern | Skua | When was X built? = value",
        "compare Tern | Skua | Who built X? | Where is #2 based? = same",
    ],
)
def test_a_malformed_plan_is_refused(line):
    with pytest.raises(ValidationError, match="pattern"):
        prompts.PlanReply(plan=line)


def test_every_worked_example_is_a_plan_that_the_model_may_write():
    examples = [message.text for message in prompts.plan("") if message.type == "ai"]
    read = [prompts.PlanReply.model_validate_json(example) for example in examples]
    assert {reply.plan.split()[0] for reply in read} == {"find", "compare"}


def test_each_step_of_a_chain_is_asked_of_the_answer_before_it_and_cited():
    line = "find Who is the mayor of Orla? | Where was #1 born? | When was #2 founded? = value"
    rules = [plans(line), reads("Ann Ek", "Who is"), reads("Visby", "Where was"), reads("1161")]
    visby = Page("Visby", "Visby was founded in 1161.")
    settings = compact(rules, ORLA, ANN, visby)
    result = treeseeker.ask("When was the birthplace of Orla's mayor founded?", **settings)
    assert (result.status, result.answer) == ("answered", "1161")
    assert [item.quote for item in result.evidence] == [ORLA.text, ANN.text, visby.text]
    assert {"Where was Ann Ek born?", "When was Visby founded?"} <= {*settings["search"].queries}


BUILT = Page("Tern", "Tern was built in 1902."), Page("Skua", "Skua was built in 1899.")
YEARS = [reads("1902"), reads("1899")]


@pytest.mark.parametrize(
    ("wanted", "operation", "answer"),
    [
        ("earliest", "least", "Skua"),
        ("least", "least", "Skua"),
        ("latest", "greatest", "Tern"),
        ("most", "greatest", "Tern"),
        ("same", "equal", "no"),
        ("different", "different", "yes"),
    ],
)
def test_code_compares_as_the_plan_says(wanted, operation, answer):
    rules = [plans(f"compare Tern | Skua | When was X built? = {wanted}"), *YEARS]
    result = treeseeker.ask("How do Tern and Skua compare in age?", **compact(rules, *BUILT))
    assert (result.status, result.answer) == ("answered", answer)
    assert result.claims[-1].derivation == f"{operation} (Tern: 1902; Skua: 1899) = {answer}"


def test_a_comparison_stored_without_its_operation_is_planned_again(monkeypatch):
    def as_stored(run, goal):
        return replace(computation(run, goal), operation=None, labels=[])

    monkeypatch.setattr("treeseeker.nodes.treesearch.resolve_goals.computation", as_stored)
    options = compact([plans("compare Skua | Tern | When was X built? = latest"), *YEARS], *BUILT)
    result = treeseeker.ask("Which is newer, Tern or Skua?", **options)
    assert (result.status, result.answer) == ("answered", "Tern")
    assert options["model"].asked.count("Which is newer, Tern or Skua?") == 2


def test_a_comparison_through_a_chain_answers_with_the_thing_that_was_named():
    line = "compare Orla | Vik | Who is the mayor of X? | When was #1 born? = latest"
    rules = [plans(line), reads("1950"), reads("1961"), reads("Ann Ek"), reads("Bo Lind")]
    pages = ORLA, Page("Vik", "Bo Lind is the mayor of Vik.")
    pages += Page("Ann Ek", "Ann Ek was born in 1950."), Page("Bo Lind", "He was born in 1961.")
    result = treeseeker.ask("Which has the younger mayor, Orla or Vik?", **compact(rules, *pages))
    assert (result.answer, len(result.evidence)) == ("Vik", 4)


def test_a_nationality_and_its_country_are_the_same():
    rules = [plans("compare Ann Ek | Bo Lind | Where is X from? = same")]
    rules += [reads("Danish"), reads("Denmark")]
    pages = Page("Ann Ek", "Ann Ek is Danish."), Page("Bo Lind", "Bo Lind is from Denmark.")
    question = "Are Ann Ek and Bo Lind from the same country?"
    assert treeseeker.ask(question, **compact(rules, *pages)).answer == "yes"


@pytest.mark.parametrize(("trade", "answer"), [("poet", "yes"), ("judge", "no")])
def test_a_trait_is_asked_of_each_of_two(trade, answer):
    rules = [plans("compare Ann Ek | Bo Lind | Is X a poet? = both")]
    rules += [reads("no", "is a judge"), reads("yes", "is a poet")]
    pages = Page("Ann Ek", "Ann Ek is a poet."), Page("Bo Lind", f"Bo Lind is a {trade}.")
    result = treeseeker.ask("Are Ann Ek and Bo Lind both poets?", **compact(rules, *pages))
    assert (result.status, result.answer) == ("answered", answer)


def test_two_things_that_share_a_trait_are_not_different():
    rules = [plans("compare Acme | Bolt | Is X listed? = different"), reads("yes", "is listed")]
    pages = Page("Acme", "Acme is listed."), Page("Bolt", "Bolt is listed.")
    question = "Are Acme and Bolt different in being listed?"
    assert treeseeker.ask(question, **compact(rules, *pages)).answer == "no"


def test_names_cannot_be_ranked():
    rules = [plans("compare Orla | Vik | Who is the mayor of X? = earliest")]
    rules += [reads(name, name, "Who is") for name in ("Ann Ek", "Bo Lind")]
    pages = ORLA, Page("Vik", "Bo Lind is the mayor of Vik.")
    result = treeseeker.ask("Which had a mayor first, Orla or Vik?", **compact(rules, *pages))
    assert result.answer is None


STATED = Page("Orla", "The mayor of Orla was born in Visby.")


@pytest.mark.parametrize(
    "line",
    [
        "find Who succeeded Bo Lind in Orla? | Where was #1 born? = value",
        "find Where was Bo Lind born? = value",
        "compare Orla | Bo Lind | When was X born? = earliest",
        "compare Orla | Orla | When was X born? = earliest",
        "Look up Bo Lind.",
    ],
)
def test_a_plan_from_memory_or_out_of_form_gives_way_to_the_question(line):
    settings = compact([plans(line, ""), reads("Visby")], STATED)
    assert treeseeker.ask(BORN, **settings).answer == "Visby"
    assert all(query.startswith(BORN) for query in settings["search"].queries)


@pytest.mark.parametrize(
    "first_step", [[], [reads("The mayor", "Who is")]], ids=["at once", "midway"]
)
def test_a_chain_that_fails_does_not_lose_what_the_plain_search_finds(first_step):
    rules = [CHAIN, *first_step, reads("Visby", BORN)]
    result = treeseeker.ask(BORN, **compact(rules, STATED))
    assert (result.answer, result.claims[-1].text) == ("Visby", f"{BORN} Visby")


@pytest.mark.parametrize(
    ("question", "steps", "answer"),
    [
        ("Which was built in 1899, Tern or Skua?", "Was X built in 1899? = one fits", "Skua"),
        ("What were Tern and Skua both made of?", "What was X made of? = in common", "oak"),
    ],
)
def test_a_comparison_that_code_cannot_compute_is_read_from_the_pages(question, steps, answer):
    pages = Page("Tern", "Tern was built of oak."), Page("Skua", "Skua was built of oak in 1899.")
    options = compact([plans(f"compare Tern | Skua | {steps}"), reads(answer)], *pages)
    result = treeseeker.ask(question, **options)
    assert result.answer == answer
    assert result.status == "partial", "the quote speaks of only one of the two"
    assert options["search"].queries[0] == question
