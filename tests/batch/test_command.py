"""The whole command, against a scripted model and a search engine on loopback."""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.scripted import goal
from tests.servers.openai import Response
from tests.servers.tavily import refusal
from treeseeker.batch import runner
from treeseeker.batch.ledger import BatchLedger
from treeseeker.cli.main import main
from treeseeker.tools.index import local


def test_rows_come_out_in_order_with_their_quotes_and_equal_rows_share_a_run(towns, capsys):
    Path("in.csv").write_text("id,Town\n1,Orla\n2,\n3,Nowhere\n4,Orla\n")
    assert towns.run() == 0
    orla, empty, nowhere, again = towns.rows()
    assert list(orla.items())[:-1] == [
        ("id", "1"),
        ("Town", "Orla"),
        ("answer", "Ann Orlasen"),
        ("status", "answered"),
        ("quote", "The mayor of Orla is Ann Orlasen."),
        ("source", "https://example.org/Orla/mayor (Orla)"),
    ]
    assert (empty["status"], nowhere["status"], nowhere["answer"]) == ("skipped", "not_found", "")
    assert again == orla | {"id": "4"}
    assert sorted(towns.planned) == ["Nowhere", "Orla"]
    assert "Skipping row 3: {town} is empty" in capsys.readouterr().err
    assert main(["show", orla["run_id"], "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["answer"] == "Ann Orlasen"


def test_a_limit_projects_the_cost_and_a_changed_input_reuses_its_rows(towns, capsys):
    towns.write("Orla", "Tarn", "Vik")
    assert towns.run("--limit", "1") == 0
    assert towns.column("status") == ["answered", "pending", "pending"]
    spent, projected = re.findall(r"([\d,]+) tokens", capsys.readouterr().out)
    assert int(projected.replace(",", "")) == 3 * int(spent.replace(",", ""))
    towns.write("Moss", "Orla")
    assert towns.run() == 0
    assert towns.column("answer") == ["Ann Mosssen", "Ann Orlasen"]
    assert towns.planned == ["Orla", "Moss"]


def test_a_row_that_raises_costs_only_itself_and_is_retried(towns, monkeypatch):
    real = runner._result

    async def breaking(driver, inquiry, *rest):
        if "Tarn" in inquiry.question:
            raise KeyError("a page nobody foresaw")
        return await real(driver, inquiry, *rest)

    towns.write("Tarn", "Orla")
    monkeypatch.setattr(runner, "_result", breaking)
    assert towns.run("--concurrency", "1") == 3
    assert towns.column("status") == ["failed", "answered"]
    monkeypatch.setattr(runner, "_result", real)
    assert towns.run() == 0
    assert towns.planned == ["Orla", "Tarn"]


def test_a_spent_search_quota_pauses_and_the_failed_row_is_retried(towns, capsys):
    towns.write("Orla", "Tarn", "Vik")
    spent = refusal(432, "This exceeds your plan's limit.")
    towns.search.results = lambda query: spent if "Tarn" in query else towns.pages(query)
    assert towns.run("--concurrency", "1") == 3
    assert towns.column("status") == ["answered", "failed", "pending"]
    assert re.search("Paused: .*quota", capsys.readouterr().err)
    towns.search.results = towns.pages
    assert towns.run() == 0
    assert towns.column("status") == ["answered"] * 3
    assert towns.planned.count("Orla") == 1


def test_a_spent_model_quota_pauses_and_the_row_in_flight_resumes_its_own_run(towns, capsys):
    def until_writing(body):
        if body["messages"][0]["content"].startswith("Answer the user"):
            return Response("No credit.", status=429, code="insufficient_quota")
        return towns.script.over_http(body)

    towns.write("Orla")
    towns.model.reply = until_writing
    assert towns.run() == 3
    assert towns.column("status") == ["pending"]
    assert re.search("Paused: .*quota", capsys.readouterr().err)
    towns.model.reply = towns.script.over_http
    assert towns.run() == 0
    assert (towns.column("answer"), towns.planned) == (["Ann Orlasen"], ["Orla"])


@pytest.mark.parametrize("flag", ["--total-tokens", "--total-cost"])
def test_a_total_holds_across_concurrent_rows_and_starts(towns, monkeypatch, flag):
    monkeypatch.setenv("TREESEEKER_INPUT_PRICE", "1000000")
    monkeypatch.setenv("TREESEEKER_OUTPUT_PRICE", "1000000")
    billed = []

    def billing(body):
        billed.append(3000)
        return Response(towns.script.over_http(body), input_tokens=1000, output_tokens=2000)

    towns.model.reply = billing
    towns.write("Orla", "Tarn", "Vik")
    for total in (18000, 24000):
        before = sum(billed)
        assert towns.run(flag, str(total)) == 3
        assert before < sum(billed) <= total
    assert towns.run(flag, "100000") == 0
    assert towns.column("status") == ["answered"] * 3


@pytest.mark.parametrize(
    ("flags", "files", "cause"),
    [
        (["--question", "Who runs {twon}?"], {}, "did you mean {town}?"),
        (["--question", "Who runs it?"], {}, "names no column"),
        (["--column", "Town=Where is {town}?"], {}, 'already has a column "Town"'),
        (["--column", "Who runs {town}?"], {}, "NAME=QUESTION"),
        (["--column", "a={town}?", "--column", "A={town}!"], {}, "two columns"),
        (["--column", "a={town}?", "--question", "{town}?"], {}, "either --question"),
        (["--concurrency", "0"], {}, "--concurrency"),
        (["--total-cost", "nan"], {}, "--total-cost"),
        (["--total-cost", "5"], {}, "price of any is unknown"),
        (["--docs", "missing"], {}, "no such file"),
        (["--sheet", "Towns"], {}, "--sheet is for workbooks"),
        ([], {"file": "missing.csv"}, "no such file"),
        ([], {"output": "in.csv"}, "is the input file"),
        ([], {"output": "thesis.csv"}, "thesis.csv exists"),
        ([], {"output": "out.pdf"}, "must end in"),
        ([], {"output": "missing/out.csv"}, "no folder"),
    ],
)
def test_a_mistake_is_named_before_any_call_or_file_is_made(towns, capsys, flags, files, cause):
    towns.write("Orla")
    Path("thesis.csv").write_text("Mine")
    assert towns.run(*flags, **files) == 2
    assert cause in capsys.readouterr().err
    assert not towns.model.requests
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "thesis.csv"]


def test_an_edited_output_is_kept_and_a_deleted_one_is_written_again(towns, capsys):
    towns.write("Orla")
    assert towns.run() == 0
    Path("out.csv").write_text("My corrections")
    assert towns.run() == 2
    assert "has changed since" in capsys.readouterr().err
    assert Path("out.csv").read_text() == "My corrections"
    Path("out.csv").unlink()
    assert towns.run() == 0
    assert (towns.column("answer"), towns.planned) == (["Ann Orlasen"], ["Orla"])


def test_a_second_batch_is_kept_off_the_same_output(towns, capsys):
    towns.write("Orla")
    BatchLedger(Path("out.csv")).close()
    with closing(BatchLedger(Path("out.csv"))):
        assert towns.run() == 2
    assert "another batch" in capsys.readouterr().err


def test_columns_are_researched_in_one_run_and_each_cell_has_its_own_support(towns):
    def plan(prompt):
        fields = re.findall(r'^Field "(.*)" \(string\): (.*)', prompt, re.MULTILINE)
        return {"goals": [goal(question, label=name) for name, question in fields]}

    towns.script.replies["plan"] = plan
    towns.write("Orla")
    asked = {"Mayor": "mayor", "Main r.": "river", "Motto": "motto"}
    flags = [f"{name}=What is the {thing} of {{town}}?" for name, thing in asked.items()]
    assert towns.run(*(part for flag in flags for part in ("--column", flag))) == 0
    [row] = towns.rows()
    assert [(row[name], row[f"{name}_status"], row[f"{name}_source"][:30]) for name in asked] == [
        ("Ann Orlasen", "answered", "https://example.org/Orla/mayor"),
        ("Orlawater", "answered", "https://example.org/Orla/river"),
        ("", "not_found", ""),
    ]
    assert (row["Main r._quote"], towns.planned) == ("The river of Orla is Orlawater.", ["Orla"])


def test_the_documents_are_looked_through_once_and_not_for_each_row(towns, monkeypatch):
    scans, scan = [], local.scan
    monkeypatch.setattr(local, "scan", lambda *a, **k: scans.append(a) or scan(*a, **k))
    Path("notes.txt").write_text("The mayor of Nowhere is Ann Nowheresen.")
    towns.write("Moss", "Nowhere")
    assert towns.run("--docs", "notes.txt") == 0
    assert towns.column("answer") == ["Ann Mosssen", "Ann Nowheresen"]
    assert len(scans) == 1


def test_a_schemas_fields_are_the_columns_of_a_table_too(towns):
    towns.script.replies["plan"] = {"goals": [goal("What is the river of Orla?", label="on.river")]}
    Path("schema.json").write_text('{"properties": {"on": {"properties": {"river": {}}}}}')
    towns.write("Orla")
    assert towns.run("--schema", "schema.json") == 0
    assert towns.column("on.river") == ["Orlawater"]


def test_rows_that_an_earlier_release_finished_are_not_researched_again(towns):
    BatchLedger(Path("out.csv")).close()
    entry = {"run_id": "r", "cells": ["Ann Ek", "answered", "q", "s", "r"], "failed": False}
    stored = '[[null, "What is the mayor of Orla?"]]', json.dumps(entry)
    with closing(sqlite3.connect("out.csv.progress")) as ledger, ledger:
        ledger.execute("INSERT INTO entries VALUES (?, ?)", stored)
    towns.write("Orla")
    assert towns.run() == 0
    assert (towns.column("answer"), towns.planned) == (["Ann Ek"], [])
