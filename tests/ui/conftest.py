import shutil

import pytest

from tests.runs.towns import Towns
from tests.ui.serving import notes_script, served, write_notes


@pytest.fixture
def towns():
    with Towns() as towns:
        yield towns


@pytest.fixture
def notes(tmp_path):
    return write_notes(tmp_path / "notes")


@pytest.fixture
def client(towns, notes):
    """A server that was started with `--docs notes`, and no search engine."""
    towns.script = notes_script()
    with served(model="scripted", base_url=towns.model.url, docs=[notes]) as client:
        yield client


@pytest.fixture
def web(towns):
    """A server that searches the web, at a known price."""
    with served(**towns.settings, input_price=1, output_price=4) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        expect.set_options(timeout=60_000)
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@pytest.fixture
def visit(browser):
    """Opens a tab. A script error, a dialog, a broken policy or a load from elsewhere fails."""
    problems, pages = [], []

    def note_request(request):
        if not request.url.startswith("http://127.0.0.1:"):
            problems.append(request.url)

    def note_message(message):
        if not message.text.startswith("Failed to load resource"):  # A form's refusal.
            problems.append(message.text)

    def visit(server, path="", **options):
        pages.append(page := browser.new_page(**options))
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", note_message)
        page.on("request", note_request)
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.goto(f"{getattr(server, 'base_url', server)}{path}")
        return page

    yield visit
    for page in pages:
        page.close()
    assert problems == []
