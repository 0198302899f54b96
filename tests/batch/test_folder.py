"""A row for each file: the whole command, against a scripted model on loopback."""

import io
import json
import os
import re
from pathlib import Path

import openpyxl
import pytest
from reportlab.pdfgen.canvas import Canvas

from tests.scripted import goal, read, search
from tests.servers.openai import Response
from treeseeker.batch.folder import read_folder
from treeseeker.batch.questions import Questions
from treeseeker.cli.main import main
from treeseeker.tools.index.store import IndexStore

ASKED = "What is the end of the lease?"


def ends(year):
    return f"The end of the lease is {year}."


def pdf(*pages):
    canvas = Canvas(data := io.BytesIO())
    for text in pages:
        canvas.drawString(72, 700, text)
        canvas.showPage()
    canvas.save()
    return data.getvalue()


def printed(capsys, *command):
    capsys.readouterr()
    main([*command, "--json"])
    return json.loads(capsys.readouterr().out)


def test_each_file_is_answered_from_itself_and_an_unreadable_one_keeps_its_row(notes):
    files = {"a/lease.pdf": pdf("Terms.", ends(2031)), "b/lease.pdf": b"%PDF-1.7 cut off"}
    notes.write(**files, **{"film.mp4": b"\0"}, later=ends(2040), silent="The lease is long.")
    assert notes.run() == 0
    found, damaged, film, later, silent = rows = notes.rows()
    assert ",".join(found) == "file,answer,status,quote,source,page,run_id,warning"
    assert [(row["file"], row["answer"], row["status"], row["page"]) for row in rows] == [
        ("a/lease.pdf", "2031", "answered", "2"),
        ("b/lease.pdf", "", "unreadable", ""),
        ("film.mp4", "", "unreadable", ""),
        ("later.md", "2040", "answered", ""),
        ("silent.md", "", "not_found", ""),
    ]
    assert (found["quote"], later["quote"], silent["quote"]) == (ends(2031), ends(2040), "")
    assert "corrupt" in damaged["warning"]
    assert film["warning"] == "files of its type cannot be read"
    assert not notes.search.queries
    assert not list(Path("home").rglob("manifest.json"))


def test_no_tool_reaches_another_file_in_the_row_or_in_its_refresh_and_correction(notes, capsys):
    actions = [search("lease"), read("other.md"), {"tool": "scan", "pattern": "lease"}]
    notes.script.replies["plan"] = {"goals": [goal(ASKED, actions=actions)]}
    notes.write(lease=ends(2031), other=ends(2099))
    assert notes.run("--limit", "1") == 0
    id = notes.column("run_id")[0]
    assert printed(capsys, "show", id)["answer"] == "2031"
    assert printed(capsys, "correct", id, "--evidence", "E1", "--wrong")["answer"] is None
    notes.write(lease=ends(2032))
    assert printed(capsys, "refresh", id)["answer"] == "2032"
    assert not [prompt for _, prompt in notes.script.calls if "2099" in prompt]
    assert not notes.search.queries


def test_the_web_is_searched_once_an_engine_is_named(notes, capsys):
    notes.write(lease=ends(2031))
    assert notes.run("--question", "What is the mayor of Orla?", "--search", "tavily") == 0
    assert notes.column("source") == ["https://example.org/Orla/mayor (Orla)"]
    assert "may carry words from your documents" in capsys.readouterr().err


def test_a_second_start_asks_only_of_new_changed_and_mended_files(notes):
    notes.write(changed=ends(2030), deleted="", mended="", saved=ends(2031))
    assert notes.run(output="notes/out.csv") == 0
    before = {row["file"]: row["run_id"] for row in notes.rows("notes/out.csv")}
    Path("notes/deleted.md").unlink()
    notes.write(added=ends(2032), changed=ends(2033), mended=ends(2034), saved=ends(2031))
    assert notes.run(output="notes/out.csv") == 0
    rows = notes.rows("notes/out.csv")
    answers = {"added.md": "2032", "changed.md": "2033", "mended.md": "2034", "saved.md": "2031"}
    assert {row["file"]: row["answer"] for row in rows} == answers
    assert (rows[-1]["run_id"], len(notes.script.prompts("plan"))) == (before["saved.md"], 5)


def test_a_paused_row_starts_afresh_if_its_file_has_changed(notes):
    def until_writing(body):
        if body["messages"][0]["content"].startswith("Answer the user"):
            return Response("No credit.", status=429, code="insufficient_quota")
        return notes.script.over_http(body)

    notes.write(lease=ends(2030))
    notes.model.reply = until_writing
    assert notes.run() == 3
    notes.write(lease=ends(2031))
    notes.model.reply = notes.script.over_http
    assert notes.run() == 0
    assert notes.column("answer") == ["2031"]


def test_a_full_disk_pauses_the_batch_and_is_not_blamed_on_the_file(notes, monkeypatch, capsys):
    def full(folder):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(IndexStore, "open", full)
    notes.write(lease=ends(2030))
    assert notes.run() == 2
    assert notes.column("status") == ["pending"]
    assert "the disk is full" in capsys.readouterr().err


def test_a_total_holds_across_rows_that_each_have_their_own_sources(notes):
    def billing(body):
        return Response(notes.script.over_http(body), input_tokens=1000, output_tokens=2000)

    notes.model.reply = billing
    notes.write(a=ends(2030), b=ends(2031), c=ends(2032))
    assert notes.run("--total-tokens", "18000") == 3
    assert 0 < len(notes.script.calls) <= 6


def test_a_schema_gives_typed_columns_that_keep_the_sources_words(notes):
    fields = {"end": {"type": "string", "format": "date"}, "rent": {"type": "integer"}}
    notes.write(lease=f"{ends('on notice')}\n\nThe rent of the lease is about 1,200.")
    notes.write(**{"schema.json": json.dumps({"properties": fields})})
    goals = [goal(f"What is the {name} of the lease?", label=name) for name in fields]
    notes.script.replies["plan"] = {"goals": goals}
    assert notes.run("--schema", "notes/schema.json") == 0
    [row] = notes.rows()
    assert (row["end"], row["end_status"]) == ("on notice", "partial")
    assert (row["rent"], row["rent_status"]) == ("about 1200", "answered")


def test_headers_file_names_and_cells_stay_text_and_braces_are_the_questions_own(notes):
    question = "Given {file}, {G1} and {{x}}, when does it end?"
    notes.script.replies["plan"] = {"goals": [goal(ASKED, label="@end")]}
    notes.write(**{"=1+1.md": ends("=SUM(A1)")})
    assert notes.run("--column", f"@end={question}") == 0
    assert (notes.column("file"), notes.column("'@end")) == (["'=1+1.md"], ["'=SUM(A1)"])
    assert question in notes.script.prompts("plan")[0]
    assert notes.run("--column", f"@end={question}", output="out.xlsx") == 0
    header, row = openpyxl.load_workbook("out.xlsx").active.rows
    assert [cell.value for cell in header[:2] + row[:2]] == ["file", "@end", "=1+1.md", "=SUM(A1)"]
    assert {cell.data_type for cell in header + row if cell.value} == {"s"}


def listed():
    return read_folder(Path("notes"), Questions.of(ASKED, None, of_folder=True), [])


def test_files_come_in_natural_order_without_hidden_ones_and_other_batches_sheets():
    Path("notes/old").mkdir(parents=True)
    own = ["note 2.md", "Note 10.md", "old/note 2.md"]
    for name in [*own, ".hidden.md", "~$open.docx", "a.csv", "a.csv.progress"]:
        Path("notes", name).write_text("Text")
    assert (list(listed().names.values()), listed().other_outputs) == (own, ["a.csv"])


def test_a_broken_link_and_a_name_that_cannot_be_stored_keep_their_rows(notes):
    notes.write(**{os.fsdecode(b"caf\xe9.md"): ends(2030)})
    Path("notes/link.md").symlink_to("gone.md")
    assert notes.run() == 0
    assert notes.column("file") == ["caf\ufffd.md", "link.md"]
    assert re.fullmatch("its name .* rename it, broken link", ", ".join(notes.column("warning")))


@pytest.mark.parametrize(
    ("flags", "files", "cause"),
    [
        (["--docs", "notes"], {}, "--docs cannot go with a folder"),
        (["--sheet", "Leases"], {}, "--sheet is for workbooks"),
        (["--question", " "], {}, "the question is empty"),
        (["--column", "File=Which file?"], {}, 'two columns named "file"'),
        (["--schema", "schema.json", "--column", "a=b?"], {}, "not with --column"),
        (["--schema", "missing.json"], {}, "cannot read missing.json"),
        ([], {"file": "empty"}, "has no files"),
        ([], {"file": "ntoes"}, "no such file or folder"),
        ([], {"file": ""}, "is empty"),
        ([], {"output": "notes/rents.csv"}, "rents.csv exists"),
        ([], {"output": "out.xlsm"}, "must end in .csv or .xlsx"),
    ],
)
def test_a_mistake_is_named_before_any_call_or_file_is_made(notes, capsys, flags, files, cause):
    notes.write(lease=ends(2030), **{"rents.csv": "Mine"})
    Path("empty").mkdir()
    Path("schema.json").write_text('{"properties": {"end": {}}}')
    before = set(Path().rglob("*"))
    assert notes.run(*flags, **files) == 2
    assert cause in capsys.readouterr().err
    assert (notes.model.requests, set(Path().rglob("*"))) == ([], before)
