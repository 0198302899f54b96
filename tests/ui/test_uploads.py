"""Files that are dropped on the page."""

import os
from pathlib import Path

import pytest

from tests.runs.commands import cli
from tests.ui.serving import MAYOR, dropped, held, served, texts, uploads
from treeseeker.ui import forms

ASKED = "What is the mayor of Orla?"


def refusal(client, files):
    return client.refusal("ask", files, mode="question", text=ASKED)


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("../../../escaped.txt", "escaped.txt"),
        ("C:\\Users\\ann\\mayor.txt", "mayor.txt"),
        (".hidden.txt", "hidden.txt"),
        ("~$open.txt", "$open.txt"),
        ("市" * 200 + ".txt", "市" * 66 + ".txt"),
    ],
)
def test_whatever_its_name_a_file_is_kept_in_its_own_folder_and_read(client, given, kept):
    assert client.result(client.ask(ASKED, [("files", (given, MAYOR))]))["answer"] == "Bo Lind"
    assert uploads() == [kept]


def test_two_files_of_one_name_are_both_kept(client):
    client.ask(ASKED, [("files", ("a.txt", MAYOR)), ("files", ("a.txt", "Nothing."))])
    assert uploads() == ["a (2).txt", "a.txt"]


def test_too_many_or_too_large_files_are_refused_with_the_limit(client, monkeypatch):
    many = [("files", (f"{number}.txt", "Text")) for number in range(501)]
    assert "At most 500 files and 200 MB" in refusal(client, many)
    monkeypatch.setattr(forms, "MAX_MEGABYTES", 1)
    assert "--docs FOLDER" in refusal(client, [("files", ("a.txt", "x" * 2_000_001))])
    assert client.post("ask", content=iter([b"mode=question"])).status_code == 411
    assert uploads() == []


def test_a_refused_request_leaves_no_copy(client):
    assert "“setup.exe” is of a type" in refusal(client, dropped(**{"setup.exe": "MZ"}))
    files = dropped(**{"a.txt": MAYOR})
    assert client.refusal("ask", files, mode="question", text=" ") == "The question is empty."
    assert uploads() == []


def test_a_file_that_cannot_be_read_is_named_as_the_user_knows_it(client):
    path = client.ask(ASKED, dropped(**{"broken.pdf": "%PDF-1.4 and no more"}))
    [problem] = texts(client.page(path), "//div[@class='problem']")
    assert "cannot read broken.pdf: it is corrupt" in problem and "uploads" not in problem
    assert "add it again" in problem
    again = client.page(path).xpath("//a[text()='Edit and ask again']/@href")[0]
    assert texts(client.page(client.base_url.join(again)), "//textarea") == [ASKED]


def test_the_copies_and_their_index_go_with_the_last_run_that_rests_on_them(client):
    first = client.ask(ASKED, dropped(**{"a.txt": MAYOR}))
    second = client.finish(f"{first}/refresh")
    client.send_form(f"{first}/delete")
    assert uploads() == ["a.txt"]
    assert client.get(f"{second}/quotes/E1/file").text == MAYOR
    client.send_form(f"{second}/delete")
    assert uploads() == [] and not [path for path in Path("home/index").iterdir() if path.is_dir()]


def test_a_start_clears_up_after_runs_that_the_command_line_deleted(client, towns):
    gone = client.ask(ASKED, dropped(**{"gone.txt": MAYOR}))
    client.ask(ASKED, dropped(**{"kept.txt": MAYOR}))
    cli("runs", "--delete", gone.removeprefix("runs/"))
    for folder in Path("home/uploads").iterdir():
        os.utime(folder, (0, 0))
    with served(**towns.settings) as again:
        again.get("")
    assert uploads() == ["kept.txt"]


def test_a_draft_that_cannot_be_read_is_refused_with_what_to_do(client):
    message = client.refusal("ask", [("draft", ("memo.docx", "Junk"))], mode="draft", folder="0")
    assert message.startswith("Cannot read memo.docx") and message.endswith("or paste its text.")


def test_a_warning_names_a_dropped_file_as_the_user_knows_it(client, towns):
    files = dropped(**{"a.txt": MAYOR, "broken.pdf": "%PDF-1.4 and no more"})
    warning = "cannot read broken.pdf: it is corrupt, or not a PDF"
    with held(towns, lambda call: call.name == "write") as reached:
        path = client.send_form("ask", files, mode="question", text=ASKED)
        assert reached.wait(60)
        assert f"Warning: {warning}" in texts(client.page(path), "//*[@class='log']/li")
    assert texts(client.settled(path), "//*[@id='warnings']/p") == [warning]
