import pytest

from treeseeker.errors import ReadError

FILMS = ["Year: 1993 | Film: Groundhog Day | Gross: 105", "Year: 2001 | Gross: 174"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "Year,Film,Gross\n1993,Groundhog Day,105\n2001,,174\n"),
        ("a.csv", "Year;Film;Gross\r\n\r\n1993;Groundhog Day;105\r\n;;\r\n2001;;174"),
        ("a.csv", 'sep=|\nYear|Film|Gross\n1993|"Groundhog\nDay"|105\n2001||174'),
        ("a.csv", ",Year, Film, Gross,\n,1993, Groundhog Day, 105,\n,2001,, 174,"),
        ("a.tsv", "Year\tFilm\tGross\n1993\tGroundhog Day\t105\nYear\tFilm\tGross\n2001\t\t174"),
        ("a.md", "|Year|Film|**Gross**|\n|-|-|-:|\n|1993|[Groundhog Day](g.md)|105|\n|2001||174|"),
        (
            "a.html",
            "<table><tr><td>Year<td>Film<td>Gross<tr><td>1993<td>Groundhog Day<td>105"
            "<tr><td>2001<td>&nbsp;<td>174</table>",
        ),
    ],
)
def test_each_value_stays_under_its_own_header(lines, name, content):
    assert lines(name, content) == FILMS


@pytest.mark.parametrize(
    "above",
    ["Films\n", "Films,,\n,,\n", "Films\nExported:,today\n", "Rows,2\n\n", "A,,\nB,,\nC,,\n"],
)
def test_a_title_above_the_header_is_not_the_header(lines, above):
    found = lines("a.csv", f"{above}Year,Film,Gross\n1993,Groundhog Day,105\n2001,,174\n")
    assert found[-2:] == FILMS


def test_a_row_with_one_value_keeps_its_header(lines):
    assert lines("a.csv", "Year,Film,Gross\n1993,Heat,105\n,Up,\n")[1] == "Film: Up"


def test_decimal_commas_do_not_pass_for_separators(lines):
    assert lines("a.csv", "Ort;Preis\nKöln;1,5\nBonn;2,5")[0] == "Ort: Köln | Preis: 1,5"


def test_a_table_with_no_header_is_not_given_one(lines):
    assert lines("a.csv", "Oslo,709000\nBergen,291000") == ["Oslo | 709000", "Bergen | 291000"]


def test_years_can_head_columns(lines):
    assert lines("a.csv", "City,2023\nOslo,709") == ["City: Oslo | 2023: 709"]


def test_a_header_in_two_rows_names_each_column_by_both(lines):
    assert lines("a.csv", ",2023,,2024,\nCity,H1,H2,H1,H2\nOslo,1,2,3,4") == [
        "City: Oslo | 2023 H1: 1 | 2023 H2: 2 | 2024 H1: 3 | 2024 H2: 4"
    ]


def test_a_second_table_below_the_first_has_its_own_header(lines):
    found = lines(
        "a.csv", "City,People\nOslo,709\n\nBodø,unknown\nMoss,50\n\nRiver,Length\nOtra,245"
    )
    assert found[1:] == [
        "City: Bodø | People: unknown",
        "City: Moss | People: 50",
        "River: Otra | Length: 245",
    ]


def test_a_row_with_too_many_cells_is_not_matched_to_headers(lines):
    found = lines("a.csv", "Film,Year\nHeat,1995\nRun, Lola,1998\nUp,2009")
    assert found == ["Film: Heat | Year: 1995", "Run | Lola | 1998", "Film: Up | Year: 2009"]


def test_an_unclosed_quotation_mark_is_named_by_its_line(read):
    with pytest.raises(ReadError, match="line 2 is never closed"):
        read("a.csv", 'Film,Year\n"Heat,1995\nUp,2009\n')


def test_merged_html_cells_reach_every_row_and_column_they_cover(lines):
    assert lines(
        "a.html",
        "<table><tr><th rowspan=2>Year<th colspan=2>Winner<tr><th>Men<th>Women"
        "<tr><td rowspan=2>1993<td>Al<td>Bea<tr><td><td>Cy<tr><td>1994<td colspan=2>None</table>",
    ) == [
        "Year: 1993 | Winner Men: Al | Winner Women: Bea",
        "Year: 1993 | Winner Women: Cy",
        "Year: 1994 | Winner Men: None | Winner Women: None",
    ]


def test_every_part_of_a_very_long_row_says_what_it_is_about(read):
    document = read("a.csv", f"Film,Plot\nHeat,{'They rob a bank. ' * 150}")
    assert len(document.passages) > 2
    assert all(passage.text.startswith("Film: Heat | ") for passage in document.passages)


def test_a_stray_nul_does_not_turn_a_table_into_utf_16(lines):
    found = lines("a.tsv", "Town\tMayor\tPeople\nTromsø\tÅse Müller\0\t77544\nMoss\tCy\t50290.5\n")
    assert found[0] == "Town: Tromsø | Mayor: Åse Müller | People: 77544"


def test_names_of_groups_that_cannot_be_placed_are_not_the_header(lines):
    found = lines("a.csv", "Details,,Figures\nYear,Film,Gross\n1993,Groundhog Day,105\n2001,,174")
    assert found == ["Details | Figures", *FILMS]
