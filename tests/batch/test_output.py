import csv
import io
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font

from treeseeker.batch.ledger import BatchLedger
from treeseeker.batch.output import OutputFile
from treeseeker.batch.questions import Questions
from treeseeker.batch.table import read_table
from treeseeker.errors import StoreError

QUESTIONS = Questions.of("Who runs {town}?", None)
FORMULAS = ['=HYPERLINK("x")', "+1+1", "-2+3", "@SUM(A1)", " \t=1"]


def fill(source, output, cells):
    table = read_table(Path(source), QUESTIONS)
    with closing(BatchLedger(Path(output))) as ledger:
        written = OutputFile(Path(output), table, QUESTIONS.headers, ledger)
        written.write(dict.fromkeys(table.inquiries, cells))
    return table


def csv_rows():
    return list(csv.reader(io.StringIO(Path("out.csv").read_text("utf-8-sig"))))


def members(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_csv_keeps_its_separator_its_title_and_its_cells_as_typed():
    Path("in.csv").write_text('Towns\n\ntown;code;note\nOrla;007;"a\nb"\nTarn;=1+1\n')
    fill("in.csv", "out.csv", ["Åse", "answered", "q", "s", "r"])
    assert Path("out.csv").read_text("utf-8-sig") == (
        "Towns\n\ntown;code;note;answer;status;quote;source;run_id\n"
        'Orla;007;"a\nb";Åse;answered;q;s;r\nTarn;=1+1;;Åse;answered;q;s;r\n'
    )


def test_in_a_csv_our_text_is_never_a_formula_but_a_negative_number_stays_one():
    Path("in.csv").write_text("town\nOrla\n")
    fill("in.csv", "out.csv", [*FORMULAS, "-4.5"])
    assert csv_rows()[1] == ["Orla", *(f"'{text}" for text in FORMULAS), "-4.5"]


def test_in_a_workbook_our_text_stays_text_whatever_it_holds():
    Path("in.csv").write_text("town\nOrla\n")
    fill("in.csv", "out.xlsx", [*FORMULAS, "a\x00\x1b\uffff\ud800<b>", "😀" * 20_000])
    cells = openpyxl.load_workbook("out.xlsx").active[2]
    assert {cell.data_type for cell in cells} == {"s"}
    assert [c.value for c in cells] == ["Orla", *FORMULAS, "a" + "\ufffd" * 4 + "<b>", "😀" * 16383]


def test_in_a_workbook_text_that_looks_like_excels_own_escape_is_not_decoded():
    Path("in.csv").write_text("town\nOrla\n")
    fill("in.csv", "out.xlsx", ["Old_x0020_lease.pdf"])
    assert b"_x0020_" not in members("out.xlsx")["xl/worksheets/sheet1.xml"]
    assert openpyxl.load_workbook("out.xlsx").active["B2"].value == "Old_x0020_lease.pdf"


def test_a_workbooks_text_does_not_become_a_formula_in_a_csv():
    book = openpyxl.Workbook()
    book.active.append(["town", "note"])
    book.active.append(["Orla", "=1+1"])
    book.active["B2"].data_type = "s"
    book.save("in.xlsx")
    fill("in.xlsx", "out.csv", ["a"])
    assert csv_rows()[1] == ["Orla", "'=1+1", "a"]


def test_a_workbook_keeps_its_formulas_their_values_and_every_other_part():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["town", "size"])
    sheet.append(['=PROPER("orla")', 12, "=B2*2"])
    sheet["B1"].font, sheet["E2"].font = Font(bold=True), Font(italic=True)
    (chart := BarChart()).add_data(Reference(sheet, 2, 1, 2, 2))
    sheet.add_chart(chart)
    book.create_sheet("Other")["A1"] = "=Sheet!B2"
    book.save("in.xlsx")
    before, own = members("in.xlsx"), "xl/worksheets/sheet1.xml"
    # As a spreadsheet program saves a formula: with its value.
    before[own] = (
        before[own]
        .replace(b'<c r="A2">', b'<c r="A2" t="str">')
        .replace(b'"orla")</f><v></v>', b'"orla")</f><v>Orla</v>')
    )
    with ZipFile("in.xlsx", "w") as archive:
        for name, data in before.items():
            archive.writestr(name, data)

    table = fill("in.xlsx", "out.xlsx", ["Ann", "answered", "q", "s", "r"])
    assert table.inquiries[1].question == "Who runs Orla?"
    assert members("out.xlsx") | {own: b""} == before | {own: b""}
    filled = openpyxl.load_workbook("out.xlsx").active
    assert [cell.value for cell in filled[2]][:4] == ['=PROPER("orla")', 12, "=B2*2", "Ann"]
    assert (filled["D1"].value, filled["D1"].font.b, filled["E2"].font.i) == ("answer", True, True)
    with closing(openpyxl.load_workbook("out.xlsx", data_only=True, read_only=True)) as streamed:
        assert list(streamed.active.values)[1] == ("Orla", 12, None, "Ann", "answered", *"qsr")


def test_a_write_that_fails_leaves_the_earlier_output_whole(monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    Path("in.csv").write_text("town\nOrla\n")
    fill("in.csv", "out.csv", ["first"])
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(StoreError, match="No space left"):
        fill("in.csv", "out.csv", ["second"])
    assert csv_rows()[1] == ["Orla", "first"]
    assert {path.name for path in Path().iterdir()} == {"in.csv", "out.csv", "out.csv.progress"}
