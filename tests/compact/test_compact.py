"""The compact profile through the graph, with a small model's replies scripted, slips included."""

import json

import pytest

import treeseeker
from tests.scripted import Library, Page, ScriptedModel


class Small(ScriptedModel):
    """Its script maps words of the last message to the reply."""

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        asked = messages[-1].text
        reply = next(r for words, r in self.script.items() if all(w in asked for w in words))
        return ScriptedModel(script=lambda *_: json.dumps(reply))._generate(messages)


def compact(replies, *pages):
    return {"model": Small(script=replies), "search": Library(*pages), "profile": "compact"}


def reads(text, value, question=""):
    return {("Text:", text, question): {"answer": value}}


CHAIN = {("born?",): {"steps": ["Who is the mayor of Orla?", "Where was #1 born?"]}}
ANN = Page("Ann Ek", "Ann Ek is a teacher, born in Visby.")


def test_a_chain_is_followed_and_the_newer_page_wins():
    replies = reads("Bo Lind is", "Bo Lind") | reads("elected", "Ann Ek") | reads("Visby", "Visby")
    old = Page("Orla", "Bo Lind is the mayor of Orla.", "2016")
    new = Page("Orla", "Orla elected Ann Ek as its mayor.", "2024")
    result = treeseeker.ask(
        "Where was the mayor of Orla born?", **compact(replies | CHAIN, old, new, ANN)
    )
    assert (result.answer, len(result.revisions)) == ("Visby", 1)


def test_a_value_from_memory_and_a_page_about_someone_else_give_no_answer():
    replies = reads("harbour", "Helsinki") | {("born?",): {"steps": ["Where was Bo Lind born?"]}}
    pages = Page("Bo Lind", "Bo Lind runs the harbour."), Page("Ann Ek", ANN.text, found_by="born")
    result = treeseeker.ask("Where was Bo Lind born?", **compact(replies, *pages))
    assert (result.status, result.evidence) == ("not_found", [])


def test_code_compares_two_dates():
    replies = reads("1902", "1902") | reads("1899", "1899")
    replies[("earlier",)] = {"pair": ["Tern", "Skua"], "ask": "When was X built?"}
    pages = Page("Tern", "Tern was built in 1902."), Page("Skua", "Skua was built in 1899.")
    result = treeseeker.ask("Which was built earlier, Tern or Skua?", **compact(replies, *pages))
    assert result.answer == "Skua"
    assert result.claims[-1].derivation == "least (Tern: 1902; Skua: 1899) = Skua"


def test_a_draft_is_checked_by_blanking_a_value_and_a_denial_is_left_alone():
    replies = reads("Visby", "Visby")
    replies[("Ann Ek was born in Kalmar.",)] = {
        "question": "Where was Ann Ek born?",
        "answer": "Kalmar",
    }
    draft = "Ann Ek is not a judge. She was born in Kalmar."
    result = treeseeker.check(draft, **compact(replies, ANN))
    found = [(verdict.verdict, verdict.correction) for verdict in result.verdicts]
    assert found == [("not_checkable", None), ("contradicted", "Visby")]


def test_fields_that_share_a_step_search_for_it_once():
    replies = reads("mayor of Orla.", "Ann Ek") | reads("Visby", "Visby", "born") | CHAIN
    replies[("mayor of Orla?",)] = {"steps": ["Who is the mayor of Orla?"]}
    asked = {"town": "Where was the mayor of Orla born?", "mayor": "Who is the mayor of Orla?"}
    schema = {"properties": {name: {"description": text} for name, text in asked.items()}}
    settings = compact(replies, Page("Orla", "Ann Ek is the mayor of Orla."), ANN)
    result = treeseeker.ask("Orla", schema=schema, **settings)
    assert result.data == {"town": "Visby", "mayor": "Ann Ek"}
    assert settings["search"].queries.count("Who is the mayor of Orla?") == 1


def test_a_question_that_the_drafts_value_cannot_answer_checks_nothing():
    replies = {("Visby.",): {"question": "When was Ann Ek born?", "answer": "Visby"}}
    result = treeseeker.check("Ann Ek was born in Visby.", **compact(replies, ANN))
    assert [verdict.verdict for verdict in result.verdicts] == ["not_checkable"]


SINGER = Page("Dora Quill", "Dora Quill is an Irish singer. She fronted Tern.")
BAND = Page("Tern", "Tern was a folk band. It was signed to Vaxa.", found_by="Dora")
SIGNED = "Dora Quill fronted a folk band signed to which label?"
NO_PLAN = {("label?",): {"steps": [SIGNED]}}


def test_a_descriptive_question_is_read_across_two_pages_and_cites_the_link():
    replies = {("Text:", "fronted Tern", "to Vaxa"): {"answer": "Vaxa"}} | NO_PLAN
    result = treeseeker.ask(SIGNED, **compact(replies, SINGER, BAND))
    assert (result.status, result.answer, result.warnings) == ("answered", "Vaxa", [])
    assert [c.text for c in result.claims] == ["She fronted Tern.", "It was signed to Vaxa."]


def test_a_page_that_fits_the_description_but_has_no_link_to_the_name_is_not_read():
    stranger = Page("Skua", "Skua was a folk band, signed to the label Roma.", found_by="Dora")
    replies = reads("Roma", "Roma") | reads("Tern", "unknown") | NO_PLAN
    assert treeseeker.ask(SIGNED, **compact(replies, SINGER, stranger)).answer is None


@pytest.mark.parametrize(("trade", "answer"), [("poet", "yes"), ("judge", "no")])
def test_a_trait_is_asked_of_each_of_two(trade, answer):
    replies = reads("is a judge", "no") | reads("is a poet", "yes")
    replies[("both",)] = {"pair": ["Ann Ek", "Bo Lind"], "ask": "Is X a poet?"}
    pages = Page("Ann Ek", "Ann Ek is a poet."), Page("Bo Lind", f"Bo Lind is a {trade}.")
    result = treeseeker.ask("Are Ann Ek and Bo Lind both poets?", **compact(replies, *pages))
    assert (result.status, result.answer) == ("answered", answer)


def test_two_things_that_share_a_trait_are_not_different():
    replies = reads("is listed", "yes")
    replies[("different",)] = {"pair": ["Acme", "Bolt"], "ask": "Is X listed?"}
    pages = Page("Acme", "Acme is listed."), Page("Bolt", "Bolt is listed.")
    question = "Are Acme and Bolt different in being listed?"
    assert treeseeker.ask(question, **compact(replies, *pages)).answer == "no"


@pytest.mark.parametrize("said", ["yes", "unknown"])
def test_a_verdict_that_the_page_does_not_bear_out_is_no_answer(said):
    question, page = "Is Acme a certified organic farm?", Page("Acme", "Acme is an organic farm.")
    replies = reads("organic", said) | {("farm?",): {"steps": [question]}}
    assert treeseeker.ask(question, **compact(replies, page)).status == "not_found"


def test_a_shortened_answer_keeps_the_whole_value_in_its_claim():
    replies = reads("Visby", "Visby, Gotland") | {("born?",): {"steps": ["Where?"]}}
    page = Page("Ann Ek", "Ann Ek was born in Visby, Gotland.")
    result = treeseeker.ask("Where was Ann Ek born?", **compact(replies, page))
    assert result.answer == "Visby"
    assert result.claims[0].text.endswith("Visby, Gotland")


@pytest.mark.parametrize(
    ("other", "repairs"),
    [
        ("Bo Lind, born in Roma, is a Danish goalkeeper for Tresk United since 2011.", 0),
        ("Bo Lind, born in Roma, is a Swedish chemist at Orla College since 1990.", 1),
    ],
)
def test_a_newer_page_that_may_be_a_namesakes_is_shown_and_repairs_nothing(other, repairs):
    replies = reads("Visby", "Visby") | reads("Roma", "Roma") | {("born?",): {"steps": ["Where?"]}}
    first = "Bo Lind, born in Visby, is a Swedish chemist at Orla College since 1990."
    pages = Page("Staff", first, "2016", "Lind"), Page("People", other, "2024", "Lind")
    result = treeseeker.ask("Where was Bo Lind born?", **compact(replies, *pages))
    assert (result.answer, len(result.revisions)) == ("Roma" if repairs else "Visby", repairs)
    assert len(result.disputes) == 1 - repairs


def test_answers_that_follow_from_namesakes_are_not_run_together_as_a_list():
    replies = reads("Ann Ek is the", "Ann Ek") | reads("Bo Lind is the", "Bo Lind")
    replies |= reads("Visby", "Visby") | reads("Roma", "Roma") | CHAIN
    pages = (
        Page("Orla (town)", "Ann Ek is the mayor of Orla.", found_by="Orla"),
        Page("Orla (island)", "Bo Lind is the mayor of Orla.", found_by="Orla"),
        ANN,
        Page("Bo Lind", "Bo Lind was born in Roma."),
    )
    result = treeseeker.ask("Where was the mayor of Orla born?", **compact(replies, *pages))
    assert result.answer == "Visby"
    assert "Also found: Bo Lind" in result.assumptions[0]
