"""The keyboard, a phone, dark mode and axe-core; and markup that must stay text."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.scripted import Script, goal
from tests.ui.browsing import ask, choose_claim, drop, expect_answer, press
from tests.ui.serving import MARKUP, MAYOR, QUESTION, held

pytestmark = pytest.mark.browser

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True}


def tab_to(page, target):
    expect(target).to_be_visible()
    for _ in range(80):
        page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            return
    pytest.fail(f"Tab does not reach {target}")


def enter(page, target):
    tab_to(page, target)
    page.keyboard.press("Enter")


def test_asking_checking_correcting_and_deleting_need_only_the_keyboard(client, visit):
    page = visit(client)
    expect(page.locator("#text")).to_be_focused()
    page.keyboard.type(QUESTION)
    tab_to(page, page.locator("#files"))
    tab_to(page, page.get_by_label("Show me the plan first"))
    page.keyboard.press("Space")
    enter(page, page.locator("#start"))
    enter(page, page.get_by_role("button", name="Start the search"))
    enter(page, mark := page.locator("#claims").get_by_role("link", name="E2"))
    expect(page.locator("#E2")).to_be_focused()
    page.keyboard.press("Escape")
    expect(mark).to_be_focused()
    page.keyboard.press("Enter")
    enter(page, link := page.get_by_role("link", name="See page 2"))
    expect(page.locator("#viewer img")).to_be_visible()
    page.keyboard.press("Escape")
    expect(link).to_be_focused()
    enter(page, page.get_by_role("button", name="This is wrong: E2"))
    page.keyboard.type("Ann Ek\n")
    expect_answer(page, "Visby")
    enter(page, page.get_by_text("Export"))
    tab_to(page, page.get_by_role("link", name="Word"))
    page.keyboard.press("Escape")
    enter(page, page.get_by_role("button", name="Delete"))
    enter(page, page.get_by_role("dialog").get_by_role("button", name="Delete"))
    enter(page, page.get_by_role("link", name=QUESTION))
    expect_answer(page, "Kalmar")


def each_view(page, client, towns):
    """Goes through every page and dialog, and yields its name while it is shown."""
    drop(page, "body", **{"a rather long name for a file, as people give them.txt": "Text"})
    ask(page, " ", "Check a draft")
    expect(page.get_by_role("alert")).to_be_visible()
    yield "asking, with a file and an error"
    page.goto(f"{client.base_url}{(first := client.ask(review='on'))}")
    yield "plan"
    with held(towns, lambda call: "birthplace of Bo Lind" in (call.goal or "")):
        press(page, "Start the search")
        expect(page.locator("#now")).to_contain_text("birthplace")
        yield "progress"
        press(page, "Stop")
        expect(page.locator("#now")).to_have_text("Paused")
        yield "paused"
    press(page, "Resume")
    choose_claim(page, "mayor").get_by_role("link", name="See page 2").click()
    expect(page.locator("#viewer img")).to_be_visible()
    yield "page of a PDF"
    page.keyboard.press("Escape")
    yield "claim"
    press(page, "This is wrong: E2")
    yield "correction"
    page.keyboard.type("Ann Ek\n")
    expect_answer(page, "Visby")
    page.get_by_text("Export").click()
    yield "corrected, with the menu open"
    for name, path in {
        "draft": client.ask(f"The mayor of Orla is Ann Ek. Nice. {MAYOR}", mode="draft"),
        "table": client.ask("What is the mayor of Orla?", mode="table"),
        "text of a file": f"{first}/quotes/E1",
        "history": "runs",
        "missing": "runs/none",
    }.items():
        page.goto(f"{client.base_url}{path}")
        yield name


@pytest.mark.parametrize(
    ("scheme", "device"), [("light", {}), ("dark", PHONE)], ids=["light desk", "dark phone"]
)
def test_every_view_fits_its_screen_and_passes_axe(client, towns, visit, scheme, device):
    page, faults = visit(client, color_scheme=scheme, reduced_motion="reduce", **device), {}
    for view in each_view(page, client, towns):
        for violation in Axe().run(page).response["violations"]:
            if violation["impact"] in ("serious", "critical"):
                faults[view, violation["id"]] = [node["html"] for node in violation["nodes"]]
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), view
        paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert (int(paper[4:].partition(",")[0]) < 50) == (scheme == "dark"), view
    assert faults == {}


def test_on_a_phone_the_quotes_leave_the_tapped_claim_in_view_and_close(client, visit):
    page = visit(client, client.ask(), **PHONE)
    claim = page.locator("#claims li").last
    claim.evaluate("element => element.scrollIntoView({block: 'end'})")
    claim.tap()
    expect(page.locator("#quotes mark:visible")).to_have_count(1)
    tapped, sheet = claim.bounding_box(), page.locator("#quotes").bounding_box()
    assert tapped["y"] >= 0 and tapped["y"] + tapped["height"] <= sheet["y"] + 1
    page.locator("#quotes").get_by_role("button", name="Close").tap()
    expect(page.locator("#quotes mark:visible")).to_have_count(3)


def test_markup_in_a_question_a_files_name_a_title_a_quote_or_a_value_stays_text(
    client, towns, visit
):
    def expect_text(selector):
        expect(page.locator(selector).first).to_contain_text(MARKUP)
        assert page.locator("#injected, img[src=x]").count() == 0

    page = visit(client)
    towns.script = Script(goal(f"What is the mayor of Orla {MARKUP}?"))
    record = f"The mayor of Orla {MARKUP} is {MARKUP}."
    drop(page, "body", **{f"{MARKUP}.txt": record})
    expect_text("#files-chosen")
    page.get_by_label("Show me the plan first").check()
    ask(page, f"Who? {MARKUP}")
    expect_text("#steps textarea")
    with held(towns, lambda call: call.name == "write"):
        press(page, "Start the search")
        for selector in (".log .added", ".steps", "h1"):
            expect_text(selector)
    for selector in (".question", "header h1", "#quotes mark", "#quotes cite"):
        expect_text(selector)
    page.locator("#quotes cite a").click()
    expect_text("#viewer h1")
    press(page, "Close")
    press(page, "Distrust the source of E1")
    expect_text("#distrust blockquote")
    press(page, "Distrust it")
    for selector in ("#fell", "#line", ".turn"):
        expect_text(selector)
    page.get_by_role("link", name="Earlier runs").click()
    expect_text(".entries")
    page.get_by_role("searchbox").fill(MARKUP)
    press(page, "Search")
    expect_text(".entries")
    page.get_by_role("link", name="Ask", exact=True).click()
    drop(page, "body", **{f"{MARKUP}.txt": record, f"{MARKUP}.exe": "MZ"})
    expect_text(".problem")
    ask(page, f"Who? {MARKUP}", "A row for each document")
    for selector in ("thead", "tbody th", "tbody blockquote"):
        expect_text(selector)
