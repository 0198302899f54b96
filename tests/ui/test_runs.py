"""Runs that fail, stop at a limit, are corrected or are listed, through the page's requests."""

import io
from concurrent.futures import ThreadPoolExecutor

import docx
import pytest

from tests.runs.commands import cli
from tests.runs.towns import answer, question
from tests.servers.openai import Response
from tests.ui.serving import MAYOR, QUESTION, held, served, texts
from treeseeker.runs.store import RunStore
from treeseeker.state.budget import EFFORTS


def test_a_refused_key_says_what_to_do_and_the_run_resumes(client, towns):
    towns.hook = lambda call: call.name == "extract" and Response("No.", status=401)
    path = client.ask()
    [problem] = texts(client.page(path), "//div[@class='problem']")
    assert "The key for scripted is missing or refused" in problem and "doctor" in problem
    towns.hook = lambda call: None
    assert client.result(client.finish(f"{path}/resume"))["answer"] == "Kalmar"
    assert not client.page(path).xpath("//div[@class='problem']")


def test_a_run_that_failed_can_be_tried_again(client, towns):
    towns.hook = lambda call: call.name == "extract" and "Not JSON."
    path = client.ask()
    assert client.result(path)["status"] == "failed"
    assert texts(client.page(path), "//main//form/button") == ["Try again"]
    towns.hook = lambda call: None
    assert client.result(client.finish(f"{path}/resume"))["answer"] == "Kalmar"


def test_a_run_at_its_limit_goes_on_with_more_effort(client, monkeypatch):
    monkeypatch.setattr(EFFORTS["quick"], "max_rounds", 1)
    path = client.ask(effort="quick")
    assert client.result(path)["stop_reason"] == "max_rounds"
    assert texts(client.page(path), "//main//form/button") == ["Go on with more effort"]
    assert client.result(client.finish(f"{path}/resume"))["answer"] == "Kalmar"


def test_a_run_cannot_go_on_past_the_operators_limit(towns):
    with served(**towns.settings, max_rounds=1) as client:
        path = client.ask(question(), web="on")
        assert not client.page(path).xpath("//main//form")
        towns.calls.clear()
        assert client.result(client.finish(f"{path}/resume"))["stop_reason"] == "max_rounds"
    assert towns.calls == []


def test_resuming_twice_at_once_runs_it_once(web, towns):
    with held(towns, lambda call: call.name == "write") as reached:
        path = web.send_form("ask", mode="question", text=question(), web="on")
        assert reached.wait(60)
        web.send_form(f"{path}/stop")
        with ThreadPoolExecutor() as pool:
            assert list(pool.map(web.send_form, [f"{path}/resume"] * 2)) == [path] * 2
    assert texts(web.settled(path), "//h1") == [answer()]
    assert [call.name for call in towns.calls].count("verify") == 1


def test_the_cost_so_far_counts_every_call_that_has_been_answered(web, towns):
    with held(towns, lambda call: call.name == "verify") as reached:
        path = web.send_form("ask", mode="question", text=question(), web="on")
        assert reached.wait(60)
        [cost] = texts(web.page(path), "//*[@id='cost']")
        assert f" for {len(towns.model.requests) - 1} model calls" in cost


def test_a_run_of_another_process_is_followed_and_cannot_be_stopped_or_deleted(client, tmp_path):
    path = client.ask(review="on")
    with RunStore(tmp_path / "home").claim(path.removeprefix("runs/")):
        page = client.page(path)
        assert "still running" in client.refusal(f"{path}/delete")
    assert page.xpath("//main/@data-state") == ["elsewhere"] and not page.xpath("//form")


def test_deleting_a_run_at_work_stops_it(client, towns):
    with held(towns, lambda call: call.name == "extract") as reached:
        path = client.send_form("ask", mode="question", text=QUESTION, folder="0")
        assert reached.wait(60)
        client.send_form(f"{path}/delete")
    assert client.get(path).status_code == 404
    assert cli("runs", "--json").json == []


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"evidence": "E99"}, "the run has no 'E99'"),
        ({"evidence": "E2", "statement": "Bo Lind"}, "gives the value that the run has"),
        ({"evidence": "E2", "statement": "x" * 501}, "longer than 500 characters"),
    ],
)
def test_a_correction_that_cannot_be_made_is_refused_and_leaves_no_run(client, fields, problem):
    assert problem in client.refusal(f"{client.ask()}/correct", **fields)
    assert len(cli("runs", "--json").json) == 1


def test_a_word_draft_comes_back_with_a_comment(client):
    draft = docx.Document()
    draft.add_paragraph("The mayor of Orla is Ann Ek.")
    draft.save(data := io.BytesIO())
    files = [("draft", ("Draft.docx", data.getvalue()))]
    assert "not both" in client.refusal("ask", files, mode="draft", text="Text.", folder="0")
    path = client.ask("", files, mode="draft", folder="0")
    checked = docx.Document(io.BytesIO(client.get(f"{path}/export/docx").content))
    assert [paragraph.text for paragraph in checked.paragraphs] == ["The mayor of Orla is Ann Ek."]
    assert [MAYOR in comment.text for comment in checked.comments] == [True]


def test_the_list_is_paged_and_loses_no_run(client, tmp_path):
    store = RunStore(tmp_path / "home")
    record = store.load(client.ask().removeprefix("runs/"))
    for number in range(40):
        record.run.id, record.run.question = f"copy{number}", f"Copy {number}"
        store.save(record)
    first = client.page("runs?q=copy")
    second = client.page(client.base_url.join(first.xpath("//a[text()='Older runs']/@href")[0]))
    listed = [title for page in (first, second) for title in texts(page, "//main//li//a")]
    assert listed == [f"Copy {number}" for number in reversed(range(40))]
    assert not second.xpath("//a[text()='Older runs']")
    for odd in ('q="*)', "q=%00", "from=x", "from=" + "9" * 5000):
        assert client.get(f"runs?{odd}").status_code == 200, odd


def test_a_distrusted_file_is_named_by_its_path_and_a_repeated_search_is_listed_once(client, notes):
    file = (notes / "river.txt").rename(notes / "Tarn å.txt")
    path = client.ask(asked := "What is the river of Orla?")
    path = client.finish(f"{path}/distrust", evidence="E1")
    assert client.result(path)["unresolved"][0]["queries"].count(asked) > 1
    page = client.page(path)
    assert f"do not use {file}" in page.text_content()
    assert texts(page, "//*[@id='unresolved']//p").count(f"Searched: {asked}") == 1
    assert client.get(f"{path}/export/md").text.count("searched: What is the river") == 1
