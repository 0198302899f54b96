"""Asking, in Chromium."""

import socket

import pytest
from playwright.sync_api import expect

from tests.runs.towns import answer, named_in, question
from tests.scripted import Script, goal
from tests.ui.browsing import ask, drop, expect_answer, press
from tests.ui.serving import MAYOR, QUESTION, held, served, uploads

pytestmark = pytest.mark.browser


def test_progress_is_live_with_its_cost_and_outlives_a_reload_and_a_stop(web, towns, visit):
    page = visit(web)
    with held(towns, lambda call: call.name == "search" and "county of Kalmar" in call.text):
        ask(page, question())
        for _ in ("live", "reloaded"):
            expect(page.locator("#now")).to_contain_text("Searching for “What is the county of")
            expect(page.locator("#cost")).to_contain_text("So far: $0.00")
            expect(page.locator(".log")).to_contain_text(
                "Found: The mayor of Orla000 is Bo Lind000"
            )
            page.reload()
        press(page, "Stop")
        expect(page.locator("#now")).to_have_text("Paused")
    press(page, "Resume")
    expect_answer(page, answer())
    assert [call.name for call in towns.calls].count("plan") == 1


def test_two_runs_in_two_tabs_do_not_mix(web, towns, visit):
    tabs = {town: visit(web) for town in (1, 2)}
    with held(towns, lambda call: call.name == "write"):
        for town, page in tabs.items():
            ask(page, question(town))
        for town, page in tabs.items():
            expect(page.locator(".log")).to_contain_text(f"Found: The county of Visby00{town}")
            assert named_in(page.inner_text("main")) == {town}
        press(tabs[1], "Stop")
        expect(tabs[1].locator("#now")).to_have_text("Paused")
    expect_answer(tabs[2], answer(2))
    press(tabs[1], "Resume")
    for town, page in tabs.items():
        expect_answer(page, answer(town))
        id = page.url.rpartition("/")[2]  # Its digits could pass for a town's.
        assert named_in(page.inner_text(".columns").replace(id, "")) == {town}


def test_the_plan_is_edited_before_the_search(client, visit):
    page = visit(client)
    page.get_by_label("Show me the plan first").check()
    ask(page)
    press(page, "Remove step 2")
    press(page, "Start the search")
    expect(page.get_by_role("alert")).to_contain_text("Step 3 needs the answer of step 2")
    page.get_by_label("Step 3", exact=True).fill("What is the birthplace of Bo Lind?")
    press(page, "Add a step")
    page.keyboard.type("What is the birthplace of Ann Ek?")
    press(page, "Start the search")
    expect_answer(page, "Visby")
    expect(page.locator("#claims")).not_to_contain_text("mayor")


def test_dropped_files_are_searched_in_place_of_the_web(web, towns, visit):
    page = visit(web)
    drop(page, "body", **{"a.txt": MAYOR, "b.txt": "Other.", "setup.exe": "MZ"})
    expect(page.get_by_role("alert")).to_contain_text("Left out: “setup.exe”")
    press(page, "Remove b.txt")
    page.get_by_label("The web").check()
    expect(page.get_by_text("may carry words from your documents")).to_be_visible()
    page.get_by_label("The web").uncheck()
    ask(page, " ")
    expect(page.get_by_role("alert")).to_have_text("The question is empty.")
    towns.script = Script()
    ask(page, "What is the mayor of Orla?")
    expect_answer(page, "Bo Lind")
    assert uploads() == ["a.txt"] and "search" not in {call.name for call in towns.calls}


def test_adding_files_unticks_the_web_and_too_many_are_refused_before_they_are_sent(web, visit):
    page = visit(web)
    drop(page, "body", **{f"{number}.txt": "Text" for number in range(501)})
    expect(page.get_by_role("alert")).to_contain_text("At most 500 files and 200 MB")
    expect(page.get_by_label("The web")).to_be_checked()
    page.locator("#files").set_input_files({"name": "a.md", "mimeType": "", "buffer": b"Text"})
    expect(page.locator("#files-chosen li")).to_have_text(["a.md×"])
    expect(page.get_by_label("The web")).not_to_be_checked()


def test_a_brief_has_its_sections(client, towns, visit):
    towns.script = Script(goal("Which river has Orla?", "findings", label="The river"))
    ask(page := visit(client), "What is Orla like?", "Brief")
    expect(page.locator(".brief", has_text="The river")).to_contain_text(
        "The river of Orla is Tarn"
    )


def test_a_dropped_draft_is_checked_against_the_folder(client, visit):
    page = visit(client)
    page.get_by_role("radio", name="Check a draft").check()
    drop(page, "#text", **{"draft.md": "The river of Orla is Tarn. The mayor of Orla is Ann Ek."})
    press(page, "Check the draft")
    page.locator(".draft .contradicted").click()
    expect(page.locator("#quotes mark:visible").first).to_have_text(MAYOR)
    expect(page.locator(".draft .supported")).to_contain_text("The river of Orla is Tarn.")


def test_a_table_fills_as_it_goes_and_a_row_leads_to_its_run(client, towns, visit):
    page = visit(client)
    with held(towns, lambda call: call.name == "write"):
        ask(page, "What is the mayor of Orla?", "A row for each document")
        expect(page.locator("#now")).to_have_text("3 of 4 documents done")
        expect(page.locator("tr", has_text="council.pdf")).to_contain_text("waiting")
    cell = page.locator("tr", has_text="council.pdf").locator("td > *")
    expect(cell).to_have_text(["Bo Lind", MAYOR, "Page 2"])
    expect(page.get_by_role("button", name="Refresh")).to_be_visible()
    page.get_by_role("link", name="council.pdf").click()
    expect_answer(page, "Bo Lind")


def test_a_model_that_is_down_gets_a_message_that_says_what_to_do(notes, visit):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{silent.getsockname()[1]}/v1"
        with served(model="scripted", base_url=address, docs=[notes]) as client:
            ask(page := visit(client))
            expect(page.locator("div.problem")).to_contain_text("start its server")
            page.get_by_role("link", name="Edit and ask again").click()
            expect(page.locator("#text")).to_have_value(QUESTION)
