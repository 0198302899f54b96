"""The HTML report in Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.report import samples
from tests.servers.site import Response, Site
from treeseeker.report.html import as_page

pytestmark = pytest.mark.browser

PHONE = {"width": 360, "height": 700}


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        expect.set_options(timeout=30_000)
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report from disk. A script error, a blocked load or a dialog fails the test."""
    problems, pages = [], []

    def visit(record=None, result=None, **options):
        record = record or samples.repaired()
        file = tmp_path / "report.html"
        markup = as_page(result) if result else as_page(record.result, record.run, record.events)
        file.write_text(markup, encoding="utf-8")
        pages.append(page := browser.new_page(**options))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: problems.append(message.text))
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.goto(file.as_uri())
        return page

    yield visit
    for page in pages:
        page.close()
    assert problems == []


def quotes(page):
    return page.locator("#quotes mark:visible")


def test_selecting_a_claim_shows_its_quotes_alone(visit):
    page = visit()
    page.locator("#claims li", has_text="Visby").click()
    expect(quotes(page)).to_have_text(["The birthplace of Ann Ek is Visby."])
    page.keyboard.press("Escape")
    expect(quotes(page)).to_have_count(4)


def test_a_claim_can_be_selected_from_the_keyboard(visit):
    page = visit()
    page.locator("#claims li", has_text="mayor").locator("a").press("Enter")
    expect(quotes(page)).to_have_text(["The mayor of Orla is Ann Ek."])


def test_selecting_a_sentence_of_a_draft_shows_what_contradicts_it(visit):
    page = visit(result=samples.result(**samples.CHECK))
    page.locator(".draft .contradicted").click()
    expect(quotes(page)).to_have_text(["Orla is 9 m deep."])


def test_a_link_scrolls_the_source_to_the_very_passage(visit):
    quote = "The well-kept quay, built in 1890 & widened twice, is 9 m deep at its northern end."
    body = f"<div style='height: 9000px'>The well-kept quay</div><p>{quote}</p>"
    with Site({"/": Response(body.encode(), content_type="text/html")}) as site:
        page = visit(result=samples.result(evidence=[samples.evidence("E1", quote, uri=site.url)]))
        with page.context.expect_page() as opened:
            page.locator("#E1 cite a").click()
        expect(opened.value.locator("p")).to_be_in_viewport()


def test_the_slider_replays_the_mistake_and_then_its_repair(visit):
    page = visit()
    answers, struck = page.locator("h3:visible .tag"), page.locator(".struck:visible")
    page.locator("#moment").fill("0")
    expect(page.locator(".step:visible")).to_have_count(0)
    page.locator("#moment").fill("3")
    expect(answers).to_have_text(["Bo Lind", "searching"])
    expect(struck).to_have_count(0)
    page.locator("#moment").press("ArrowRight")
    expect(page.locator("#replay output")).to_have_text("Repair")
    expect(answers).to_have_text(["Ann Ek", "searching"])
    expect(struck).to_have_count(3)


def test_the_slider_goes_from_a_correction_back_into_the_parent_run(visit):
    page = visit(samples.corrected())
    expect(page.locator(".notice")).to_be_visible()
    expect(page.locator(".find.struck", has_text="Visby")).to_be_visible()
    for _ in range(2):
        page.locator("#moment").press("ArrowLeft")
    expect(page.locator(".notice")).to_be_hidden()
    expect(page.locator("h3:visible .tag")).to_have_text(["Ann Ek", "Visby"])


def test_replay_runs_from_the_plan_to_the_end_and_stops(visit):
    page = visit()
    page.clock.install()
    page.locator("#play").click()
    expect(page.locator("#play")).to_have_text("Pause")
    page.clock.run_for(60_000)
    expect(page.locator("#play")).to_have_text("Replay")
    expect(page.locator("h3:visible .tag")).to_have_text(["Ann Ek", "Visby"])


def test_without_a_script_it_reads_as_the_run_ended(visit):
    page = visit(java_script_enabled=False)
    assert page.locator("h3:visible .tag").all_inner_texts() == ["Ann Ek", "Visby"]
    assert quotes(page).count() == 4
    assert page.locator("#replay").is_hidden()


def test_on_a_phone_nothing_overflows_and_quotes_rise_into_view(visit):
    wide = samples.result(**samples.BRIEF, **samples.FILES, answer="x" * 300)
    for page in (visit(result=wide, viewport=PHONE), visit(viewport=PHONE)):
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        page.locator("[data-evidence]").first.click()
        expect(quotes(page).first).to_be_in_viewport()


def test_on_a_phone_a_table_is_stacked_and_each_cell_names_its_column(visit):
    cells = visit(result=samples.result(**samples.BRIEF), viewport=PHONE).locator("tbody td")
    assert len({cell.bounding_box()["x"] for cell in cells.all()}) == 1
    names = cells.evaluate_all("cells => cells.map(c => getComputedStyle(c, '::before').content)")
    assert names == ['"Depth"', '"Fees"'] * 2


def test_it_is_dark_in_the_dark_and_white_and_whole_on_paper(visit):
    page = visit(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 23, 22)")
    page.locator("#claims li").first.click()
    page.emulate_media(media="print")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(quotes(page)).to_have_count(4)
    expect(page.get_by_text("https://example.org/News")).to_be_visible()


def test_hostile_text_runs_nothing(visit):
    for page in (visit(samples.hostile_run()), visit(result=samples.hostile_result())):
        expect(page.locator("main")).to_contain_text(samples.HOSTILE_AS_TEXT)
        expect(page.locator("img, a:not([href^='#'])")).to_have_count(0)
