"""The command itself, in a process that is killed or interrupted."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.runs.commands import statuses
from tests.runs.towns import answer, question
from tests.ui.browsing import ask, expect_answer, press
from tests.ui.serving import Client, held


@pytest.fixture
def start(towns):
    processes = []

    def start(*flags, **environment):
        process = subprocess.Popen(
            [sys.executable, "-m", "treeseeker", "ui", *flags],
            env=os.environ | towns.environment | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            # A shell that runs the tests in the background has them ignore Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        )
        processes.append(process)
        return process, process.stdout.readline().strip()

    yield start
    for process in processes:
        process.kill()
        process.communicate()


@pytest.mark.browser
def test_after_a_kill_a_run_and_a_waiting_plan_are_listed_and_go_on(start, towns, visit):
    server, address = start("--no-browser")
    planned, page = visit(address), visit(address)
    planned.get_by_label("Show me the plan first").check()
    ask(planned, question(2))
    expect(planned.locator("#steps")).to_be_visible()
    with held(towns, lambda call: call.name == "search" and "county of Kalmar" in call.text):
        ask(page, question(1))
        expect(page.locator("#now")).to_contain_text("county of Kalmar")
        server.kill()
        expect(page.locator("#offline")).to_contain_text("Start `treeseeker ui` again")
    towns.calls.clear()
    port = re.search(r":(\d+)/", address)[1]
    _, again = start("--no-browser", "--port", port)
    assert page.goto(address).status == 403
    for town, button in ((1, "Resume"), (2, "Start the search")):
        page.goto(f"{again}runs")
        expect(page.locator("li", has_text=question(town))).to_contain_text("paused")
        page.get_by_role("link", name=question(town)).click()
        press(page, button)
        expect_answer(page, answer(town))
    assert not [call for call in towns.calls if call.name == "plan"]
    assert not [call for call in towns.calls if call.goal == "What is the mayor of Orla001?"]


@pytest.mark.slow
def test_it_opens_its_address_and_ends_quietly_at_ctrl_c_with_its_run_saved(start, towns):
    opener = Path("opener")
    opener.write_text('#!/bin/sh\necho "$1" > opening && mv opening opened\n')
    opener.chmod(0o700)
    server, address = start(BROWSER=str(opener.resolve()))
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[0-9a-f]{32}/", address)
    with held(towns, lambda call: call.name == "extract") as reached:
        with Client(base_url=address, trust_env=False, timeout=60) as client:
            client.send_form("ask", mode="question", text=question(), web="on")
        assert reached.wait(60)
        server.send_signal(signal.SIGINT)
        _, said = server.communicate(timeout=60)
    assert Path("opened").read_text().strip() == address
    assert (server.returncode, len(said.splitlines())) == (130, 1), said
    assert list(statuses().values()) == ["interrupted"]
