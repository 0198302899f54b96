import csv
import io
import random

import docx
import openpyxl
import pytest

from treeseeker.tools.collection.tables import catalog
from treeseeker.tools.index import LocalIndex


def rows(index, name="t"):
    return index.query(f"SELECT * FROM {name}", limit=1000).rows


def types(table):
    return {column.name: column.type for column in table.columns}


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, grid in sheets.items():
        sheet = book.create_sheet(name)
        for row in grid:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def html(*parts):
    def table(grid):
        head = "".join(f"<th>{cell}</th>" for cell in grid[0])
        body = ("".join(f"<td>{cell}</td>" for cell in row) for row in grid[1:])
        return f"<table><tr>{head}</tr><tr>{'</tr><tr>'.join(body)}</tr></table>"

    body = "".join(part if isinstance(part, str) else table(part) for part in parts)
    return f"<html><body><main>{body}</main></body></html>"


def test_columns_get_their_types_and_names_that_need_no_quotes(collection):
    text = (
        "Order;Größe (m²);Due;Zip;2023;Share %\n"
        "A-1;1.200,50;25/03/2024;01234;7;5%\n"
        "A-2;3,25;04/03/2024;90210;1.000.000;12%\n"
    )
    index = collection({"t.csv": text})
    [table] = index.tables()
    assert types(table) == {
        "order_": "text",
        "grosse_m2": "number",
        "due": "date",
        "zip": "text",
        "column_2023": "integer",
        "share_percent": "integer",
    }
    assert (table.columns[1].header, table.columns[5].unit) == ("Größe (m²)", "%")
    assert table.rows == rows(index)
    assert table.rows == [
        ("A-1", 1200.5, "2024-03-25", "01234", 7, 5),
        ("A-2", 3.25, "2024-03-04", "90210", 1_000_000, 12),
    ]


@pytest.mark.parametrize(
    ("cells", "values", "note"),
    [
        (["4", "about ten", "6"], [4, None, 6], '1 cell that is no number: "about ten"'),
        (["2024-01-02", "soon", "3 May 2024"], ["2024-01-02", None, "2024-05-03"], "no date"),
        (["01/02/2024", "03/04/2024"], ["01/02/2024", "03/04/2024"], "day or month"),
        (["$4", "€5"], [4, 5], "mixes units"),
        (["3.1", "3.10"], [3.1, 3.1], "value_text as written"),
        (["3/25/24 1:05 PM", "4/3/24"], ["2024-03-25 13:05:00", "2024-04-03"], "times of day"),
    ],
)
def test_what_does_not_fit_a_type_is_noted_and_kept(collection, cells, values, note):
    index = collection({"t.csv": "Item,Value\n" + "".join(f"x,{cell}\n" for cell in cells)})
    assert [row[1] for row in rows(index)] == values
    assert note in index.tables()[0].notes[0]
    assert "times" in note or [row[-1] for row in rows(index)] == cells


@pytest.mark.parametrize(
    ("body", "total", "note"),
    [
        ("a,x,1\nb,x,2\nTotal,,3", 3, "1 total row is left out"),
        ("a,x,1\nb,x,2\nSumme,,4", 3, "printed 4, summed 3"),
        ("a,x,1\nb,x,2\n,,3", 3, "1 total row"),
        ("Total,,3\na,x,1\nb,x,2", 3, "1 total row"),
        ("a,x,1\nb,x,2\nx total,,3\nc,y,4\nd,y,5\ny total,,9\nGrand Total,,12", 12, "3 total rows"),
        ("a,x,1\nb,x,3\n合计,,4\nAverage,,2", 4, "2 total rows"),
        ("a,x,1\nTotal Wine,x,7\nb,x,2", 10, "1 row counts as data"),
        ("BP,UK,5\nShell,UK,9\nTotal,France,7", 21, "1 row counts as data"),
        ("a,x,1\nb,x,1\nc,x,1\nd,x,3", 6, "1 row counts as data"),
    ],
)
def test_a_total_row_is_told_from_data(collection, body, total, note):
    result = collection({"t.csv": f"Name,Group,Amount\n{body}"}).query("SELECT sum(amount) FROM t")
    assert result.rows == [(total,)]
    assert note in " ".join(result.notes)


def test_a_row_with_too_many_cells_is_named_in_the_notes(collection):
    index = collection({"t.csv": "Name,Amount\na,1\nb,2\nAcme, Inc.,5\nc,3\nd,4\nx, y,6\n"})
    [table] = index.tables()
    assert table.row_count == 4
    assert '2 lines have cells that do not fit the headers: "Acme | Inc. | 5"' in table.notes[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A;B;C\nx;1.500;2,5\ny;12;3\n", [("x", 1500, 2.5), ("y", 12, 3)]),
        ("Amount\n5\n7\n", [(5,), (7,)]),
        ("a,1\nb,2\n", [("a", 1), ("b", 2)]),
        (",Q1,Q2\nNorth,1,2\nSouth: all,3,\n", [("North", 1, 2), ("South: all", 3, None)]),
        ("A,B,C\nx,,\ny,,2\nz,1,3\n", [("x", None, None), ("y", None, 2), ("z", 1, 3)]),
        ("A,B\nx | y,1\nz,2\nw: v,3\n", [("x | y", 1), ("z", 2), ("w: v", 3)]),
        ("A,Q1: In,Q1: Out\nx,1,2\ny,,3\n", [("x", 1, 2), ("y", None, 3)]),
        ("A,Price: USD\nx,1\ny,2\n", [("x", 1), ("y", 2)]),
        ("A,N,N\nx,1,2\ny,3,4\n", [("x", 1, 2), ("y", 3, 4)]),
        ("Sales report\nExported:,2024-03-09\n\nA,B,C\nx,1,2\n", [("x", 1, 2)]),
    ],
)
def test_each_value_comes_back_under_its_own_header(collection, text, expected):
    index = collection({"t.csv": text})
    assert [table.name for table in index.tables()] == ["t"]
    assert rows(index) == expected


def test_rows_too_long_for_a_passage_come_back_whole(collection):
    chance = random.Random(0)

    def prose():
        words = chance.choices(
            ["tide", "flats", "Otter", "weir.", "holt,"], k=chance.randrange(500)
        )
        return " ".join(["The", *words])

    files, expected = {}, {}
    for name, lead in [("keyed", lambda: "same"), ("long_first", prose)]:
        expected[name] = [(lead(), n, prose(), prose(), n * 2) for n in range(40)]
        csv.writer(text := io.StringIO()).writerows([list("ABCDE"), *expected[name]])
        files[f"{name}.csv"] = text.getvalue()
    index = collection(files)
    assert {name: rows(index, name) for name in expected} == expected


def test_each_sheet_and_each_table_of_a_page_is_a_table_of_its_own(collection):
    grid = [["Item", "Cost"], ["a", 1], ["b", 2]]
    word = docx.Document()
    for cells, values in zip(word.add_table(3, 2).rows, grid, strict=True):
        for cell, value in zip(cells.cells, values, strict=True):
            cell.text = str(value)
    word.save(data := io.BytesIO())
    other = [["Port", "Ships"], ["x", 3], ["y", 4]]
    files = {
        "book.xlsx": workbook(January=grid, February=grid),
        "memo.docx": data.getvalue(),
        "page.html": html("<h1>Costs</h1>", grid, "<p>And the ports.</p>", other),
        "code.txt": "a: int | b: str\na: int | b: bytes",
    }
    assert [(table.name, table.rows[1]) for table in collection(files).tables()] == [
        ("book_january", ("b", 2)),
        ("book_february", ("b", 2)),
        ("memo", ("b", 2)),
        ("page_1", ("b", 2)),
        ("page_2", ("y", 4)),
    ]


def test_rows_in_groups_keep_the_line_above_each_group(collection):
    north, south = ([["Item", "Cost"], ["a", n], ["b", n + 1]] for n in (1, 5))
    index = collection({"t.html": html("<p>North</p>", north, "<p>South</p>", south)})
    sums = index.query("SELECT section, sum(cost) FROM t GROUP BY 1").rows
    assert sums == [("North", 3), ("South", 11)]


def test_a_table_that_runs_over_pages_is_one_table(collection):
    from reportlab.platypus import SimpleDocTemplate, Table

    grid = [["Port", "Ships"], *([f"Port {n}", n] for n in range(1, 101)), ["Total", 5050]]
    table = Table(grid, repeatRows=1, style=[("GRID", (0, 0), (-1, -1), 1, "black")])
    SimpleDocTemplate(data := io.BytesIO()).build([table])
    result = collection({"t.pdf": data.getvalue()}).query("SELECT count(*), sum(ships) FROM t")
    assert result.rows == [(100, 5050)]
    assert (result.inputs[0].passage.page, result.inputs[-1].passage.page) == (1, 3)


def test_where_files_share_a_name_none_keeps_it(collection, docs):
    for year in ("2023", "2024"):
        (docs / year).mkdir()
    index = collection({f"{year}/sales.csv": "A,B\nx,1\n" for year in ("2023", "2024")})
    assert [table.name for table in index.tables()] == ["table_2023_sales", "table_2024_sales"]


def test_only_a_changed_document_is_read_for_its_tables_again(collection, monkeypatch):
    before = collection({"a.csv": "A,B\nx,1.5\n", "b.csv": "A,B\nx,1\n"}).tables()
    read, grids_of = [], catalog.grids_of
    monkeypatch.setattr(catalog, "grids_of", lambda c, n: read.append(n) or grids_of(c, n))
    after = collection({"b.csv": "A,B\nx,1\ny,2\n"}).tables()
    assert (read, after[0], after[1].row_count) == ([1], before[0], 2)


def test_the_sums_of_two_real_reports_are_those_they_print(shared_data, tmp_path):
    index = LocalIndex([shared_data / "suites/workbench/docs/office"], tmp_path)
    notices, months, checks = index.tables()
    sql = f"SELECT count(*), sum(no_of) FROM {notices.name} WHERE company NOT LIKE '%cancelled%'"
    assert index.query(sql).rows == [(632, 53_454)]
    assert index.query(f"SELECT sum(handgun) FROM {checks.name}").rows == [(671_330,)]
    assert [len(table.notes) for table in (notices, months, checks)] == [0, 1, 1]
