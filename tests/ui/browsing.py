"""What a user does on the page, for the tests in Chromium."""

from playwright.sync_api import expect

from tests.ui.serving import QUESTION


def ask(page, text=QUESTION, mode="Question"):
    page.get_by_role("radio", name=mode).check()
    page.locator("#text").fill(text)
    page.locator("#start").click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).locator("visible=true").last.click()


def expect_answer(page, answer):
    expect(page.locator("header h1")).to_have_text(answer)


def choose_claim(page, words):
    """Returns the cards of its quotes."""
    page.locator("#claims li", has_text=words).click()
    return page.locator("#quotes figure:visible")


def drop(page, selector, **texts):
    page.wait_for_load_state()
    transfer = page.evaluate_handle(
        """texts => {
          const transfer = new DataTransfer();
          for (const name in texts) transfer.items.add(new File([texts[name]], name));
          return transfer;
        }""",
        texts,
    )
    page.dispatch_event(selector, "drop", {"dataTransfer": transfer})
