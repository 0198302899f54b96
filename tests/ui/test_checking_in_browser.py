"""Checking, correcting and coming back, in Chromium."""

import io
from pathlib import Path

import docx
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.jobs.test_collection import REJECTED, result_of
from tests.runs.towns import answer, question
from tests.scripted import Script, extraction, fact, goal
from tests.scripted import answer as answered
from tests.ui.browsing import ask, choose_claim, expect_answer, press
from tests.ui.serving import MAYOR, QUESTION, dropped

pytestmark = pytest.mark.browser


def has_marker(picture):
    expect(picture).to_have_js_property("complete", True)
    shot = Image.open(io.BytesIO(picture.screenshot())).convert("RGB")
    return (253, 229, 130) in {colour for _, colour in shot.getcolors(shot.width * shot.height)}


def test_a_claim_shows_its_pdf_page_with_the_quote_marked(client, visit):
    page = visit(client, client.ask())
    card = choose_claim(page, "mayor")
    expect(card.locator("mark")).to_have_text(MAYOR)
    assert has_marker(card.locator("img"))
    card.get_by_role("link", name="See page 2").click()
    viewer = page.get_by_role("dialog")
    expect(viewer.get_by_role("heading")).to_have_text("council.pdf, page 2")
    assert has_marker(viewer.locator("img"))
    page.keyboard.press("Escape")
    expect(card).to_have_count(1)
    choose_claim(page, "river").locator("cite a").click()
    expect(viewer.locator(".draft")).to_contain_text("Boats are few.")


def test_a_total_shows_its_rows_and_what_was_covered(client, towns, visit):
    towns.script = Script(goal("How many?", actions=[REJECTED]), extract=result_of("that match"))
    files = {f"p{n}.txt": f"Status: {'Rejected' if n < 2 else 'Final'}" for n in range(5)}
    page = visit(client, client.ask("How many?", dropped(**files, **{"x.pdf": "%PDF-1.4"})))
    expect(page.locator("header")).to_contain_text("Of 6 documents: 5 scanned, 1 unreadable")
    page.locator("#claims li").click()
    for name in ("p0.txt", "p1.txt"):
        expect(page.locator("#quotes details").get_by_text(name)).to_be_visible()


def test_assumptions_disputes_and_gaps_are_in_plain_view(client, towns, visit):
    likely = [{"fact": "N1", "assumes": "the oldest river is the only one"}]
    read = towns.script.replies["extract"]

    def extract(prompt):
        if "Goal 1 (value): Which river?" not in prompt:
            return read(prompt)
        return extraction([fact(1, "Orla", "river", "Tarn")], [answered("Tarn", 1)], likely=likely)

    goals = [goal("Which river?", queries=["Tarn"]), goal("What is the mayor of Orla?")]
    towns.script = Script(*goals, goal("What is the depth of Vik?"), extract=extract)
    files = {"a.txt": MAYOR, "b.txt": "The mayor of Orla is Ann Ek.", "c.txt": "Orla has old Tarn."}
    page = visit(client, client.ask("What of Orla?", dropped(**files)))
    expect(page.locator("#assumed")).to_contain_text("the oldest river is the only one")
    expect(page.locator("#disputed")).to_contain_text("Ann Ek")
    expect(page.locator("#unresolved")).to_contain_text("What is the depth of Vik?")


def test_a_right_value_redoes_only_what_rested_on_the_wrong_one(client, towns, visit):
    page = visit(client, client.ask())
    choose_claim(page, "mayor").get_by_role("button", name="This is wrong").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text(MAYOR)
    dialog.get_by_role("textbox").fill("Bo Lind")
    press(page, "Correct it")
    expect(dialog.get_by_role("alert")).to_contain_text("the value that the run has")
    towns.calls.clear()
    dialog.get_by_role("textbox").fill("Ann Ek")
    press(page, "Correct it")
    expect(page.locator(".turn")).to_have_text("The answer was Kalmar, and is now Visby")
    expect(page.locator("#fell del")).to_have_text([MAYOR, "The birthplace of Bo Lind is Kalmar."])
    expect(page.locator("#stayed p")).to_have_text(["The river of Orla is Tarn. E1"])
    expect(page.locator("#new")).to_contain_text("The birthplace of Ann Ek is Visby.")
    assert {call.goal for call in towns.calls} - {None} == {"What is the birthplace of Ann Ek?"}


def test_a_fact_marked_wrong_is_searched_for_again(client, notes, visit):
    page = visit(client, client.ask())
    (notes / "parish.txt").write_text("The birthplace of Bo Lind is Lund.")
    choose_claim(page, "birthplace").get_by_role("button", name="This is wrong").click()
    press(page, "Correct it")
    expect_answer(page, "Lund")
    expect(page.locator("#stayed p")).to_have_count(2)
    expect(page.locator("#line [aria-current]")).to_contain_text("Marked wrong The birthplace of")


def test_a_distrusted_file_takes_down_what_rested_on_it(client, visit):
    page = visit(client, client.ask())
    choose_claim(page, "mayor").get_by_role("button", name="Distrust the source").click()
    press(page, "Distrust it")
    expect(page.locator("#fell del")).to_have_text([MAYOR, "The birthplace of Bo Lind is Kalmar."])
    expect(page.locator(".turn")).to_have_text("The answer was Kalmar, and now there is none.")
    expect(page.locator("#line [aria-current]")).to_contain_text("Distrusted council.pdf")


@pytest.mark.parametrize(("reach", "stays"), [("Only this page", 4), ("All of example.org", 0)])
def test_one_page_or_its_whole_site_is_distrusted(web, visit, reach, stays):
    page = visit(web, web.ask(question(), web="on"))
    expect_answer(page, answer())
    choose_claim(page, "depth").get_by_role("button", name="Distrust the source").click()
    page.get_by_label(reach).check()
    press(page, "Distrust it")
    expect(page.locator("#fell")).to_contain_text("The depth of Vik000 is 9 m.")
    expect(page.locator("#stayed [data-evidence]")).to_have_count(stays)


def test_a_refresh_and_a_follow_up_join_the_line_of_runs(client, notes, visit):
    page = visit(client, client.ask())
    (notes / "lind.txt").write_text("The birthplace of Bo Lind is Lund.")
    press(page, "Refresh")
    expect(page.locator(".turn")).to_have_text("The answer was Kalmar, and is now Lund")
    press(page, "Follow up")
    page.keyboard.type("What is the birthplace of Ann Ek?\n")
    expect_answer(page, "Visby")
    expect(page.locator("#outcome")).to_have_count(0)
    page.locator("#line").get_by_role("link", name=QUESTION).click()
    expect_answer(page, "Kalmar")
    expect(page.locator("#line b")).to_have_text(["Asked", "Refreshed", "Followed up"])


def test_an_earlier_run_is_found_exported_and_deleted(client, visit):
    client.ask()
    client.ask("What is the river of Orla?")
    page = visit(client)
    page.get_by_role("link", name="Earlier runs").click()
    expect(page.locator(".answer")).to_have_text(["Tarn", "Kalmar"])
    page.get_by_role("searchbox").fill("kalm")
    press(page, "Search")
    expect(page.locator(".answer")).to_have_text(["Kalmar"])
    page.get_by_role("link", name=QUESTION).click()
    for name in ("Word", "Web page", "Markdown", "JSON"):
        page.get_by_text("Export").click()
        with page.expect_download() as download:
            page.get_by_role("link", name=name).click()
        download.value.save_as(file := Path(download.value.suggested_filename))
        if name == "Word":
            assert "Kalmar" in [paragraph.text for paragraph in docx.Document(file).paragraphs]
        else:
            assert MAYOR in file.read_text() and client.base_url.path not in file.read_text()
    press(page, "Delete")
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.locator(".answer")).to_have_text(["Tarn"])


def test_a_word_draft_comes_back_with_comments_under_its_own_name(client, visit):
    draft = docx.Document()
    draft.add_paragraph("The mayor of Orla is Ann Ek.")
    draft.save("Malmö; 5%.docx")
    page = visit(client)
    page.locator("#draft").set_input_files("Malmö; 5%.docx")
    ask(page, "", "Check a draft")
    page.get_by_text("Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Your Word draft, with comments").click()
    assert download.value.suggested_filename == "Malmö; 5% (commented).docx"
    [comment] = docx.Document(io.BytesIO(download.value.path().read_bytes())).comments
    assert MAYOR in comment.text
