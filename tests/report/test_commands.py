"""`show --format` and `--output`."""

import json
from pathlib import Path

import pytest

from tests.report import samples
from tests.scripted import Script
from tests.servers.openai import OpenAIServer
from treeseeker.cli.main import main
from treeseeker.runs.store import RunStore


@pytest.fixture
def run_id(tmp_path):
    record = samples.repaired()
    RunStore(tmp_path / "home").save(record)
    return record.run.id


@pytest.mark.parametrize(
    ("format", "opening"),
    [
        ("text", "Visby\n"),
        ("markdown", f"# {samples.QUESTION}\n\n**Visby**"),
        ("HTML", "<!doctype html>"),
        ("json", '{\n  "run_id"'),
    ],
)
def test_show_prints_the_format_asked_for(run_id, capsys, format, opening):
    assert main(["show", run_id, "--format", format]) == 0
    assert capsys.readouterr().out.startswith(opening)


def test_show_refuses_two_formats_at_once(run_id, capsys):
    assert main(["show", run_id, "--json", "--format", "html"]) == 2
    assert "not both" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "part"), [("r.HTML", "Orla town hall"), ("r.md", "**Visby**"), ("r.json", '"Visby"')]
)
def test_output_goes_by_its_suffix_and_the_result_is_still_printed(run_id, capsys, name, part):
    assert main(["show", run_id, "--output", name]) == 0
    assert part in Path(name).read_text(encoding="utf-8")
    assert capsys.readouterr().out.startswith("Visby\n")


def ask(server, *flags):
    Path("orla.txt").write_text("The mayor of Orla is Ann Ek.")
    model = ["--model", "scripted", "--base-url", server.url]
    return main(["ask", "What is the mayor of Orla?", "--docs", "orla.txt", *model, *flags])


def test_ask_writes_a_page_with_the_trees_of_the_run_it_just_made(capsys):
    with OpenAIServer(Script().over_http) as server:
        assert ask(server, "--json", "--output", "r.html") == 0
    assert json.loads(capsys.readouterr().out)["answer"] == "Ann Ek"
    assert 'class="goal"' in Path("r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "problem"),
    [("r.pdf", "must end in"), ("absent/r.html", "no folder"), ("taken.md", "is a folder")],
)
def test_a_bad_output_is_refused_before_any_research(capsys, name, problem):
    Path("taken.md").mkdir()
    with OpenAIServer(Script().over_http) as server:
        assert ask(server, "--output", name) == 2
    assert problem in capsys.readouterr().err
    assert server.requests == []


def test_a_failed_write_keeps_the_printed_result_and_says_how_to_try_again(run_id, capsys):
    Path("r.html").symlink_to("gone/r.html")
    assert main(["show", run_id, "--output", "r.html"]) == 3
    printed = capsys.readouterr()
    assert printed.out.startswith("Visby\n")
    assert f"treeseeker show {run_id} --output" in printed.err
