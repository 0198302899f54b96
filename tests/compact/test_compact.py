"""Reading and repair in the compact profile, through the graph."""

import pytest

import treeseeker
from tests.compact.small import ANN, BO, BORN, CHAIN, ONE_STEP, compact, plans, reads
from tests.scripted import Page
from treeseeker.compact import selection
from treeseeker.state.facts import Source
from treeseeker.state.steps import Excerpt

MAYORS = [reads(name, name, "Who is the mayor") for name in ("Ann Ek", "Bo Lind")]
TOWNS = [reads("Visby"), reads("Roma")]


def test_a_chain_is_followed_and_the_newer_page_wins():
    old = Page("Orla", "Bo Lind is the mayor of Orla.", "2016")
    new = Page("Orla", "Orla elected Ann Ek as its mayor.", "2024")
    result = treeseeker.ask(BORN, **compact([CHAIN, *MAYORS, *TOWNS], old, new, ANN))
    assert (result.status, result.answer, len(result.revisions)) == ("answered", "Visby", 1)


def test_what_was_built_on_an_outdated_page_is_withdrawn_when_a_later_search_shows_it():
    old = Page("Orla", "Bo Lind is the mayor of Orla.", "2016")
    news = Page("News", "Bo Lind has retired. Ann Ek is the mayor of Orla.", "2024", "Bo Lind")
    result = treeseeker.ask(BORN, **compact([CHAIN, *MAYORS, *TOWNS], old, news, ANN, BO))
    quotes = {item.id: item.quote for item in result.evidence}
    [revision] = result.revisions
    assert (result.status, result.answer) == ("answered", "Visby")
    assert [quotes[id] for id in revision.old + revision.withdrawn] == [old.text, BO.text]


def test_a_value_from_memory_and_a_page_about_someone_else_give_no_answer():
    rules = [ONE_STEP, reads("Helsinki", "harbour"), reads("Visby")]
    pages = Page("Bo Lind", "Bo Lind runs the harbour."), Page("Ann Ek", ANN.text, found_by="born")
    result = treeseeker.ask("Where was Bo Lind born?", **compact(rules, *pages))
    assert (result.status, result.evidence) == ("not_found", [])


def test_the_answer_to_one_step_is_no_answer_to_the_next():
    rules = [CHAIN, *MAYORS, reads("Ann Ek", "Where was Ann Ek born?")]
    orla = Page("Orla", "Ann Ek is the mayor of Orla.")
    assert treeseeker.ask(BORN, **compact(rules, orla, ANN)).answer is None


SINGER = Page("Dora Quill", "Dora Quill is an Irish singer. She fronted Tern.")
BAND = Page("Tern", "Tern was a folk band. It was signed to Vaxa.", found_by="Dora")
SIGNED = "Dora Quill fronted a folk band signed to which label?"


def test_a_value_read_across_two_pages_is_given_but_as_partial_since_no_quote_links_them():
    rules = [ONE_STEP, reads("Vaxa", "fronted Tern", "to Vaxa")]
    result = treeseeker.ask(SIGNED, **compact(rules, SINGER, BAND))
    assert (result.status, result.answer) == ("partial", "Vaxa")
    assert any("It was signed to Vaxa." in item.quote for item in result.evidence)


def test_a_date_is_no_answer_to_where():
    rules = [ONE_STEP, reads("4 May 1950", "Ann Ek")]
    page = Page("Ann Ek", "Ann Ek was born on 4 May 1950.")
    assert treeseeker.ask("Where was Ann Ek born?", **compact(rules, page)).answer is None
    assert treeseeker.ask("When was Ann Ek born?", **compact(rules, page)).answer == "4 May 1950"


def test_a_page_that_fits_the_description_but_has_no_link_to_the_name_settles_nothing():
    stranger = Page("Skua", "Skua was a folk band, signed to the label Roma.", found_by="Dora")
    result = treeseeker.ask(SIGNED, **compact([ONE_STEP, reads("Roma")], SINGER, stranger))
    assert result.status in ("partial", "not_found")


@pytest.mark.parametrize(
    ("said", "text", "answer"),
    [
        ("yes", "Acme is a certified organic farm.", "yes"),
        ("yes", "Acme is an organic farm.", None),
        ("unknown", "Acme is an organic farm.", None),
    ],
)
def test_a_verdict_is_an_answer_only_if_the_page_bears_it_out(said, text, answer):
    question = "Is Acme a certified organic farm?"
    rules = [plans(f"find {question} = yes or no"), reads(said, "organic")]
    result = treeseeker.ask(question, **compact(rules, Page("Acme", text)))
    assert (result.status, result.answer) == ("answered" if answer else "not_found", answer)


@pytest.mark.parametrize(
    ("other", "repairs"),
    [
        ("Bo Lind, born in Roma, is a Danish goalkeeper for Tresk United since 2011.", 0),
        ("Bo Lind, born in Roma, is a Swedish chemist at Orla College since 1990.", 1),
    ],
)
def test_a_newer_page_that_may_be_a_namesakes_is_shown_and_repairs_nothing(other, repairs):
    first = "Bo Lind, born in Visby, is a Swedish chemist at Orla College since 1990."
    pages = Page("Staff", first, "2016", "Lind"), Page("People", other, "2024", "Lind")
    result = treeseeker.ask("Where was Bo Lind born?", **compact([ONE_STEP, *TOWNS], *pages))
    assert (result.answer, len(result.revisions)) == ("Roma" if repairs else "Visby", repairs)
    assert len(result.disputes) == 1 - repairs


def test_answers_that_follow_from_namesakes_are_not_run_together_as_a_list():
    pages = (
        Page("Orla (town)", "Ann Ek is the mayor of Orla.", found_by="Orla"),
        Page("Orla (island)", "Bo Lind is the mayor of Orla.", found_by="Orla"),
    )
    result = treeseeker.ask(BORN, **compact([CHAIN, *MAYORS, *TOWNS], *pages, ANN, BO))
    assert result.answer == "Visby"
    assert "Also found: Bo Lind" in result.assumptions[0]


RETRY = "How do I make the exporter retry?"
GUIDE = Page("Uploads", "A failed upload is dropped. Set retries above 0.", found_by="exporter")
ASIDE = Page("Logs", "The exporter logs each retry that it makes.", found_by="exporter")


def test_an_everyday_question_is_answered_with_the_passage_that_the_model_accepts():
    rules = [plans(f"find {RETRY} = passage"), reads("yes", "above 0"), reads("no", "logs")]
    result = treeseeker.ask(RETRY, **compact(rules, ASIDE, GUIDE))
    assert (result.status, result.answer) == ("answered", GUIDE.text)
    assert [(item.quote, item.source.uri) for item in result.evidence] == [(GUIDE.text, GUIDE.uri)]


def test_with_no_passage_accepted_there_is_no_answer():
    rules = [plans(f"find {RETRY} = passage"), reads("no", "logs")]
    result = treeseeker.ask(RETRY, **compact(rules, ASIDE))
    assert (result.status, result.answer) == ("not_found", None)


@pytest.mark.parametrize(
    ("name", "text", "is_shown"),
    [
        ("Ann Ek", "Ann Maria Ek (born 1950) is a teacher.", True),
        ("Ann Ek", "Ann Lind is a teacher.", False),
        ("UOT", "The Union of Tailors opened.", False),
        ("Orla Regatta in 2020", "The 2020 regatta at Orla was won by Tern.", True),
        ("U.S. Open in 2020", "Tern won the 2020 US Open.", True),
    ],
)
def test_a_passage_is_shown_only_if_it_names_the_subject(name, text, is_shown):
    excerpt = Excerpt(text=text, sentences=[(0, len(text))], source=Source(kind="file", uri="a"))
    assert bool(selection.turns([excerpt], f"What of {name}?", name, 2)) == is_shown
