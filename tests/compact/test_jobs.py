"""The jobs other than a plain question, in the compact profile."""

import pytest

import treeseeker
from tests.compact.small import (
    ANN,
    BO,
    BORN,
    CHAIN,
    ONE_STEP,
    ORLA,
    Small,
    blanks,
    compact,
    plans,
    reads,
    restates,
)
from tests.jobs.reading import evidence_id
from tests.scripted import Page

MAYOR = "Who is the mayor of Orla?"
READINGS = [reads("Ann Ek", "Ann Ek", MAYOR), reads("Bo Lind", "Bo Lind", MAYOR)]
READINGS += [reads("Visby"), reads("Roma")]


def test_a_draft_is_checked_by_blanking_a_value_and_a_denial_is_left_alone():
    rules = [blanks("Ann Ek was born in Kalmar.", "Where was Ann Ek born?", "Kalmar"), *READINGS]
    draft = "Ann Ek is not a judge. She was born in Kalmar."
    result = treeseeker.check(draft, **compact(rules, ANN))
    found = [(verdict.verdict, verdict.correction) for verdict in result.verdicts]
    assert found == [("not_checkable", None), ("contradicted", "Visby")]


def test_a_question_that_the_drafts_value_cannot_answer_contradicts_nothing():
    rules = [blanks("Visby.", "When was Ann Ek born?", "Visby"), reads("1950")]
    page = Page("Ann Ek", "Ann Ek was born in 1950.")
    result = treeseeker.check("Ann Ek was born in Visby.", **compact(rules, page))
    [verdict] = result.verdicts
    assert verdict.verdict not in ("contradicted", "supported") and verdict.correction is None


def test_fields_that_share_a_step_search_for_it_once():
    asked = {"town": BORN, "mayor": MAYOR}
    schema = {"properties": {name: {"description": text} for name, text in asked.items()}}
    settings = compact([CHAIN, ONE_STEP, *READINGS], ORLA, ANN)
    result = treeseeker.ask("Orla", schema=schema, **settings)
    assert result.data == {"town": "Visby", "mayor": "Ann Ek"}
    assert settings["search"].queries.count(MAYOR) == 1


def test_a_field_with_no_question_is_asked_for_by_its_name():
    schema = {"properties": {"homeTown": {"type": "string"}, "is_teacher": {"type": "boolean"}}}
    rules = [reads("Visby", "home town of Ann Ek"), reads("yes", "Is Ann Ek teacher")]
    result = treeseeker.ask("Ann Ek", schema=schema, **compact(rules, ANN))
    assert result.data == {"homeTown": "Visby", "is_teacher": True}


def test_a_correction_redoes_the_rest_of_the_chain():
    settings = compact([CHAIN, *READINGS], ORLA, ANN, BO)
    first = treeseeker.ask(BORN, **settings)
    id = evidence_id(first.model_dump(), "mayor")
    second = treeseeker.correct(first, evidence=id, statement="Bo Lind", **objects(settings))
    assert (first.answer, second.answer, second.status) == ("Visby", "Roma", "answered")


def test_a_refresh_follows_a_page_that_changed():
    settings = compact([CHAIN, *READINGS], ORLA, ANN, BO)
    first = treeseeker.ask(BORN, **settings)
    assert treeseeker.refresh(first, **objects(settings)).changed is False
    settings["search"].pages[0] = Page("Orla", "Bo Lind is the mayor of Orla.")
    second = treeseeker.refresh(first, **objects(settings))
    assert (first.answer, second.answer, second.changed) == ("Visby", "Roma", True)


def objects(settings):
    return {name: settings[name] for name in ("model", "search")}


@pytest.mark.parametrize(
    ("restated", "answer"), [("Where was Ann Ek born?", "Visby"), ("Where was Bo Lind born?", None)]
)
def test_a_follow_up_is_restated_but_not_with_a_name_from_memory(restated, answer):
    settings = compact([ONE_STEP, restates(restated), *READINGS], ORLA, ANN, BO)
    first = treeseeker.ask(MAYOR, **settings)
    second = treeseeker.ask("Where was she born?", follows=first, **objects(settings))
    assert second.answer == answer
    assert (f'The question was taken as: "{restated}"' in second.assumptions) == bool(answer)


def test_a_brief_has_a_section_for_each_source_and_asks_the_model_only_for_the_plan():
    question = "What are the main options for a ferry to Orla?"
    settings = compact(
        [plans("find A ferry to Orla = survey")],
        Page("Tern", "The Tern ferry crosses to Orla in an hour.", found_by=""),
        Page("Cakes", "The bakery opens at six on weekdays.", found_by=""),
    )
    result = treeseeker.ask(question, **settings)
    assert result.report == "## Tern\n\nThe Tern ferry crosses to Orla in an hour. [E1]"
    assert settings["model"].asked == [question]


def test_files_are_compared_and_one_that_is_silent_is_not_read(tmp_path):
    (folder := tmp_path / "docs").mkdir()
    texts = {"a": "The warranty is 12 months.", "b": "The warranty is 30 months."}
    for name, text in (texts | {"c": "It ships in 2 months."}).items():
        (folder / f"{name}.txt").write_text(text)
    rules = [plans("find What is the warranty of X? = files agree")]
    model = Small(script=[*rules, reads("12 months"), reads("30 months"), reads("2 months")])
    question = "Do our datasheets agree on the warranty?"
    result = treeseeker.ask(question, docs=[folder], model=model, profile="compact")
    found = {file.uri[-5:]: (file.outcome, file.value) for file in result.files}
    assert found == {
        "a.txt": ("differing", "12 months"),
        "b.txt": ("differing", "30 months"),
        "c.txt": ("silent", None),
    }
