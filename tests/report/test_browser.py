"""The HTML report in Chromium."""

import re
import shutil

import pypdfium2
import pytest
from axe_playwright_python.sync_playwright import Axe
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


def test_a_contradicted_sentence_is_highlighted_with_the_quote_against_it_first(visit):
    check = samples.result(**samples.CHECK).model_copy(deep=True)
    check.verdicts[1].evidence, check.verdicts[1].correction = ["E1", "E2"], "7 m"
    page = visit(result=check)
    sentence = page.locator(".draft .contradicted")
    sentence.click()
    expect(sentence).to_have_css("background-color", "rgb(251, 238, 184)")
    assert page.locator("#E2").bounding_box()["y"] < page.locator("#E1").bounding_box()["y"]
    expect(page.locator("figure:has(.objection:visible) mark")).to_have_text(["Orla is 7 m deep."])

    page.locator(".draft .no_evidence").press("Enter")
    expect(page.locator(".selected")).to_have_text(["It has a ferry."])
    expect(quotes(page)).to_have_count(0)
    expect(page.get_by_text("No quote bears on this.")).to_be_visible()


@pytest.mark.parametrize("viewport", [PHONE, {"width": 1200, "height": 500}])
def test_each_mark_of_a_claim_brings_its_own_quote_into_view(visit, viewport):
    page = visit(result=samples.crew(), viewport=viewport)
    for id in ("E5", "E8", "E1"):
        page.locator("#claims li").first.get_by_text(id, exact=True).click()
        expect(page.locator(f"#{id} mark")).to_be_in_viewport(ratio=1)
        expect(page.locator(".pointed")).to_have_id(id)


def test_on_a_phone_the_quotes_do_not_cover_what_was_tapped_and_can_be_closed(visit):
    page = visit(result=samples.crew(), viewport=PHONE, has_touch=True)
    claim = page.locator("#claims li", has_text="Sailor 9 ")
    claim.evaluate("claim => claim.scrollIntoView({block: 'end'})")
    box = claim.bounding_box()
    assert box["y"] > PHONE["height"] * 0.8
    page.touchscreen.tap(box["x"] + 30, box["y"] + 20)
    expect(quotes(page)).to_have_text(["Aboard is sailor 9."])
    box = claim.bounding_box()
    assert 0 < box["y"] < box["y"] + box["height"] <= page.locator("#quotes").bounding_box()["y"]
    page.get_by_role("button", name="Close").tap()
    expect(page.locator("#quotes")).not_to_be_in_viewport()


def test_on_paper_every_mark_has_its_quote_in_order(visit):
    uncited, crew = samples.repaired(), samples.crew()
    uncited.result.evidence, uncited.result.revisions = uncited.result.evidence[1::-1], []
    crew.evidence.reverse()
    for page, count in ((visit(uncited), 4), (visit(result=crew), 60)):
        page.locator("#claims li").first.click()
        # PDFium reads some installed fonts a letter to a line.
        page.evaluate("document.documentElement.style.setProperty('--sans', 'sans-serif')")
        printed = pypdfium2.PdfDocument(page.pdf())
        text = "\n".join(sheet.get_textpage().get_text_range() for sheet in printed)
        marks, quoted = (re.findall(r"\bE\d+\b", half) for half in text.split("QUOTES"))
        assert set(marks) == {f"E{number}" for number in range(1, count + 1)}
        assert re.findall(r"^E\d+", text.split("QUOTES")[1], re.MULTILINE) == sorted(
            set(quoted), key=lambda id: int(id[1:])
        )
        assert set(quoted) == set(marks)


def test_a_step_of_the_slider_names_what_it_changed_and_brings_that_into_view(visit):
    page = visit(viewport={"width": 360, "height": 420})
    page.locator("#moment").fill("3")
    page.locator("#replay").evaluate("bar => bar.scrollIntoView({block: 'end'})")
    page.locator("#moment").press("End")
    for name, fact in (("Round 4", "is Visby"), ("Repair", "Orla is Bo Lind")):
        while page.locator("#replay output").inner_text() != name:
            page.keyboard.press("ArrowLeft")
        expect(page.locator("#what-changed")).to_contain_text(fact)
        changed, bar = page.locator(".find.just-changed", has_text=fact), page.locator("#replay")
        expect(changed).to_be_in_viewport(ratio=1)
        expect(bar).to_be_in_viewport(ratio=0.99)
        assert changed.bounding_box()["y"] >= bar.bounding_box()["y"] + bar.bounding_box()["height"]


@pytest.mark.parametrize(
    "options", [{}, {"color_scheme": "dark", "viewport": PHONE}], ids=["light", "dark phone"]
)
def test_axe_finds_nothing_serious(visit, options):
    every = samples.result(**samples.CHECK, **samples.BRIEF, **samples.FILES)
    for shown in ({"record": samples.corrected()}, {"result": every}, {"result": samples.crew()}):
        page = visit(**shown, **options)
        for _ in ("as opened", "with a claim selected"):
            report = Axe().run(page, options={"preload": False}).response
            assert report["passes"]
            serious = [v for v in report["violations"] if v["impact"] in ("serious", "critical")]
            assert [
                (v["id"], v["nodes"][0]["failureSummary"], v["nodes"][0]["html"]) for v in serious
            ] == []
            page.locator("[data-evidence]").first.click()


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
