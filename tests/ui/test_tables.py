"""A row for each document."""

import io
from pathlib import Path

import openpyxl

from tests.runs.commands import cli
from tests.scripted import Script, goal
from tests.ui.serving import dropped, held, texts, uploads

END, RENT = "What is the end of the lease?", "What is the rent of the lease?"
LEASES = {
    "a.txt": "The end of the lease is 2030. The rent of the lease is 900 euros.",
    "b.txt": "The end of the lease is =2031.",
    "c.pdf": "%PDF-1.4 and no more",
}


def sheet(client, path):
    book = openpyxl.load_workbook(io.BytesIO(client.get(f"{path}/export").content))
    header, *rows = book.active.values
    assert {cell.data_type for row in book.active.rows for cell in row if cell.value} == {"s"}
    return [dict(zip(header, row, strict=True)) for row in rows]


def column(client, path, name):
    return [row[name] for row in sheet(client, path)]


def test_each_line_is_a_column_and_each_file_has_a_row(client, towns):
    towns.script = Script(*(goal(text, label=text.rstrip("?")) for text in (END, RENT)))
    path = client.ask(f"{END}\r\n\r\n{RENT}", dropped(**LEASES), mode="table")
    assert column(client, path, END.rstrip("?")) == ["2030", "=2031", None]
    statuses = column(client, path, f"{RENT.rstrip('?')}_status")
    assert statuses == ["answered", "not_found", "unreadable"]
    assert "c.pdf it is corrupt" in texts(client.page(path), "//tbody//th")[2]


def test_a_corrected_row_shows_in_the_table_and_its_export_but_a_follow_up_does_not(client):
    path = client.ask(END, dropped(**LEASES), mode="table")
    row = f"runs/{column(client, path, 'run_id')[0]}"
    corrected = client.finish(f"{row}/correct", evidence="E1", statement="2035")
    client.finish(f"{corrected}/follow-up", text=RENT)
    assert column(client, path, "answer") == ["2035", "=2031", None]
    assert texts(client.page(path), "//tbody/tr[1]/th") == ["a.txt revised"]
    assert client.page(corrected).xpath("//*[@class='back']/a/@href")[0].endswith(path)


def test_a_stopped_table_goes_on_without_redoing_its_finished_rows(client, towns):
    with held(towns, lambda call: "2031" in call.text):
        path = client.send_form("ask", dropped(**LEASES), mode="table", text=END)
        while column(client, path, "status") != ["answered", "pending", "unreadable"]:
            assert client.page(path).xpath("//main/@data-state") == ["working"]
        client.send_form(f"{path}/stop")
    assert texts(client.page(path), "//*[@id='now']") == ["Paused: 2 of 3 documents done"]
    towns.calls.clear()
    assert column(client, client.finish(f"{path}/resume"), "answer") == ["2030", "=2031", None]
    assert not [call for call in towns.calls if "2030" in call.text]


def test_a_table_is_listed_once_and_is_deleted_with_its_rows_and_files(client):
    path = client.ask(END, dropped(**LEASES), mode="table")
    assert texts(client.page("runs"), "//*[@class='answer']") == ["A table of 3 documents"]
    assert texts(client.page("runs?q=2030"), "//*[@class='answer']") == ["2030"]
    client.send_form(f"{path}/delete")
    assert (client.get(path).status_code, cli("runs", "--json").json, uploads()) == (404, [], [])


def test_a_table_needs_one_set_of_documents_and_questions_that_differ(client):
    files = dropped(**LEASES)
    assert "one set of documents" in client.refusal("ask", mode="table", text=END)
    assert "one set" in client.refusal("ask", files, mode="table", text=END, folder="0")
    assert "from 1 to 12 questions" in client.refusal("ask", files, mode="table", text="\n")
    assert "two columns" in client.refusal("ask", files, mode="table", text=f"{END}\n{END}")
    assert (uploads(), client.page("runs").xpath("//main//li")) == ([], [])


def test_disk_usage_counts_a_table_and_its_dropped_files(client):
    client.ask(END, dropped(**LEASES), mode="table")
    sizes = {use["kind"]: use["bytes"] for use in cli("runs", "--usage", "--json").json}
    assert sizes["uploads"] == sum(map(len, LEASES.values()))
    assert sizes["tables"] == sum(file.stat().st_size for file in Path("home/tables").glob("*/*"))


def test_a_row_names_its_document_on_its_own_page_and_in_a_search(client):
    path = client.ask(RENT, dropped(**LEASES), mode="table")
    silent = client.page(f"runs/{column(client, path, 'run_id')[1]}")
    assert texts(silent, "//*[@class='back']")[0].startswith("From b.txt alone.")
    [found] = texts(client.page("runs?q=900"), "//main//li")
    assert "the row of a.txt in a table" in found
