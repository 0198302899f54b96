import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Table

from treeseeker.errors import ReadError
from treeseeker.tools.reading import limits, read_bytes

GRID = ("GRID", (0, 0), (-1, -1), 0.5, "black")
FILMS = [["Year", "Film", "Gross"], ["1993", "Groundhog Day", "105"], ["2001", "", "174"]]
FILM_LINES = ["Year: 1993 | Film: Groundhog Day | Gross: 105", "Year: 2001 | Gross: 174"]


def typeset(*story):
    file = io.BytesIO()
    SimpleDocTemplate(file).build(list(story))
    return file.getvalue()


def drawn(*pages, **options):
    """Each page is a line of text, or a function that draws it."""
    canvas = Canvas(io.BytesIO(), **options)
    for page in pages:
        page(canvas) if callable(page) else canvas.drawString(72, 700, page)
        canvas.showPage()
    return canvas.getpdfdata()


def test_a_fact_on_page_37_is_cited_with_page_37(read):
    document = read("a.pdf", drawn(*(f"Fact {number} is here." for number in range(1, 41))))
    assert [p.page for p in document.passages if p.text == "Fact 37 is here."] == [37]
    assert (document.title, document.published) == ("a", None)


def test_two_columns_are_read_one_after_the_other_however_they_were_drawn(lines):
    left = ["The bridge over the river was de-", "signed by Ada Marsh, who had never", "built one."]
    right = ["The tunnel under the hill was dug by", "her brother, who had dug several", "before."]

    def across(canvas):
        for row, pair in enumerate(zip(left, right, strict=True)):
            canvas.drawString(72, 700 - 14 * row, pair[0])
            canvas.drawString(320, 700 - 14 * row, pair[1])

    assert lines("a.pdf", drawn(across)) == [
        "The bridge over the river was designed by Ada Marsh, who had never built one.",
        " ".join(right),
    ]


@pytest.mark.parametrize("style", [[GRID], [("LINEBELOW", (0, 0), (-1, -1), 0.5, "black")], []])
def test_rows_carry_their_headers_with_or_without_rules(lines, style):
    table = Table(FILMS, colWidths=110, style=style)
    assert lines("a.pdf", typeset(Paragraph("Films."), table)) == ["Films.", *FILM_LINES]


def test_a_bibliography_is_not_taken_for_a_table(lines):
    entries = [[f"[Ma{year}]", f"A. Marsh, Bridges, 19{year}."] for year in (87, 88, 89)]
    assert lines("a.pdf", typeset(Table(entries))) == [" ".join(entry) for entry in entries]


def test_a_table_turned_on_its_side_reads_the_same(lines):
    def turned(canvas):
        canvas.rotate(90)
        table = Table(FILMS, style=[GRID])
        table.wrapOn(canvas, 0, 0)
        table.drawOn(canvas, 100, -300)

    assert lines("a.pdf", drawn(turned)) == FILM_LINES


def test_merged_cells_reach_every_row_they_cover(lines):
    rows = [["Year", "Winner", ""], ["", "Men", "Women"], ["1993", "Al", "Bea"], ["", "", "Cy"]]
    spans = [("SPAN", (0, 0), (0, 1)), ("SPAN", (1, 0), (2, 0)), ("SPAN", (0, 2), (0, 3))]
    assert lines("a.pdf", typeset(Table(rows, style=[GRID, *spans]))) == [
        "Year: 1993 | Winner Men: Al | Winner Women: Bea",
        "Year: 1993 | Winner Women: Cy",
    ]


def test_a_header_follows_its_table_overleaf_but_not_onto_another_table(lines):
    long = Table([["Town", "Mayor"], *([f"T{n}", f"M{n}"] for n in range(50))], style=[GRID])
    other = Table([["River", "Sea"], ["Otra", "North"]], style=[GRID])
    found = lines("a.pdf", typeset(long, PageBreak(), other))
    assert found[-2:] == ["Town: T49 | Mayor: M49", "River: Otra | Sea: North"]


def test_raised_and_lowered_text_keeps_its_meaning(lines):
    text = "Some 10<super>6</super> litres of H<sub>2</sub>O, in 1998<super>3</super>."
    assert lines("a.pdf", typeset(Paragraph(text))) == ["Some 10^6 litres of H₂O, in 1998^3."]


def test_chinese_lines_are_joined_without_a_space(lines):
    registerFont(UnicodeCIDFont("STSong-Light"))

    def chinese(canvas):
        canvas.setFont("STSong-Light", 12)
        canvas.drawString(72, 700, "所有董事均已出席了今年的第一次会")
        canvas.drawString(72, 684, "议。")

    assert lines("a.pdf", drawn(chinese)) == ["所有董事均已出席了今年的第一次会议。"]


def test_an_encrypted_file_and_too_many_pages_are_refused_by_name(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAGES", 2)
    for content, cause in [
        (drawn("Secret.", encrypt="password"), "encrypted"),
        (drawn("a", "b", "c"), "3 pages are past the limit of 2"),
        (drawn("Cut short.")[:200], "corrupt"),
    ]:
        with pytest.raises(ReadError, match=f"a.pdf: .*{cause}"):
            read("a.pdf", content)


def test_threads_read_mislabelled_downloads_at_once_without_mixing_them():
    files = [drawn(*[f"File {number}."] * 5) for number in range(16)]

    def texts(data):
        document = read_bytes(
            data, uri="https://example.org/", media_type="text/html", charset=None
        )
        return {passage.text for passage in document.passages}

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(texts, files)) == [{f"File {number}."} for number in range(16)]


TIERS = [["", "2023", "", "2024", ""], ["Town", "Men", "Women", "Men", "Women"]]
GROUPS = [("SPAN", (1, 0), (2, 0)), ("SPAN", (3, 0), (4, 0))]
CENTRED = ("ALIGN", (1, 0), (-1, -1), "CENTER")


@pytest.mark.parametrize("repeated", [0, 2])
@pytest.mark.parametrize("style", [[GRID], [CENTRED], []], ids=["ruled", "centred", "bare"])
def test_a_header_of_two_rows_names_each_column_on_every_page(lines, style, repeated):
    rows = [[f"T{n}", "1", "2", "3", "4"] for n in range(60)]
    table = Table(TIERS + rows, colWidths=70, style=GROUPS + style, repeatRows=repeated)
    assert lines("a.pdf", typeset(table)) == [
        f"Town: T{n} | 2023 Men: 1 | 2023 Women: 2 | 2024 Men: 3 | 2024 Women: 4" for n in range(60)
    ]


def test_a_group_centred_over_unruled_columns_names_them_and_no_others(lines):
    rows = [["", "Sales", "", "Staff", ""], ["Town", "Home", "Abroad", "Men", "Women"]]
    table = Table([*rows, ["Moss", "1", "2", "3", "4"]], colWidths=70, style=[*GROUPS, CENTRED])
    assert lines("a.pdf", typeset(table)) == [
        "Town: Moss | Sales Home: 1 | Sales Abroad: 2 | Staff Men: 3 | Staff Women: 4"
    ]


def test_header_rows_with_no_rule_between_them_stay_apart(lines):
    rules = [
        ("BOX", (0, 0), (-1, -1), 0.5, "black"),
        ("GRID", (0, 2), (-1, -1), 0.5, "black"),
        ("LINEBEFORE", (0, 0), (-1, -1), 0.5, "black"),
    ]
    table = Table([*TIERS, ["Moss", "1", "2", "3", "4"]], colWidths=70, style=GROUPS + rules)
    assert lines("a.pdf", typeset(table)) == [
        "Town: Moss | 2023 Men: 1 | 2023 Women: 2 | 2024 Men: 3 | 2024 Women: 4"
    ]


def test_a_column_that_is_empty_for_a_page_does_not_shift_the_others(lines):
    rows = [[f"T{n}", "new" * (n in (0, 89)), str(n)] for n in range(90)]
    found = lines("a.pdf", typeset(Table([["Town", "Note", "People"], *rows], colWidths=90)))
    assert found[50] == "Town: T50 | People: 50"
    assert found[89] == "Town: T89 | Note: new | People: 89"


def test_a_title_drawn_last_and_a_running_header_do_not_end_a_table(lines):
    def sheet(rows, *titles):
        def draw(canvas):
            table = Table(rows, colWidths=90, style=[GRID])
            table.wrapOn(canvas, 0, 0)
            table.drawOn(canvas, 72, 60)
            canvas.setFontSize(16)
            for number, title in enumerate(titles):
                canvas.drawString(72, 780 - 40 * number, title)

        return draw

    first = sheet([["Town", "Mayor"], ["Moss", "Al"]], "County of Viken", "Mayors")
    found = lines("a.pdf", drawn(first, sheet([["Ski", "Bea"], ["Son", "Cy"]], "County of Viken")))
    assert found[:3] == ["County of Viken", "Mayors", "Town: Moss | Mayor: Al"]
    assert found[-1] == "Town: Son | Mayor: Cy"


def test_a_form_gives_each_value_with_its_label_and_says_which_boxes_are_ticked(lines):
    def form(canvas):
        fields = canvas.acroForm
        canvas.drawString(72, 700, "Vessel:")
        fields.textfield(name="a", value="Tern", x=200, y=695, height=18)
        canvas.drawString(72, 660, "Home port")
        fields.choice(name="b", value="7", options=[("Moss", "7")], x=72, y=637, height=18)
        for name, y, is_ticked in (("It carries fuel.", 600, False), ("It is insured.", 570, True)):
            fields.checkbox(name=name, checked=is_ticked, x=72, y=y - 3, size=14)
            canvas.drawString(92, y, name)
        fields.textfield(name="c", tooltip="Crew", value="4", x=300, y=300)

    assert lines("a.pdf", drawn(form)) == [
        "Vessel: Tern",
        "Home port: Moss",
        "[not ticked] It carries fuel.",
        "[ticked] It is insured.",
        "Crew: 4",
    ]


@pytest.mark.parametrize(
    ("on_paper", "text"),
    [
        (
            ".(15%-כ) םיעסונ 4,200 העיסה Tern Ltd הרבחה",
            "החברה Tern Ltd הסיעה 4,200 נוסעים (כ-15%).",
        ),
        ("The sign says בוט 12 םולש and no more.", "The sign says שלום 12 טוב and no more."),
        ("2023 ماع يف", "في عام 2023"),
    ],
)
def test_right_to_left_text_comes_in_whole_words_in_reading_order(lines, on_paper, text):
    letters = list(dict.fromkeys(on_paper))
    codes = "".join(f"{65 + letters.index(letter):02x}" for letter in on_paper)
    pairs = "".join(f"<{65 + n:02x}> <{ord(letter):04x}> " for n, letter in enumerate(letters))
    # No standard font has these letters, so the font's map says that its A, B and C are they.
    file = f"""%PDF-1.4
        1 0 obj <</Type/Catalog /Pages 5 0 R>> endobj
        5 0 obj <</Type/Pages /Count 1 /Kids [2 0 R]>> endobj
        2 0 obj <</Type/Page /MediaBox [0 0 600 800] /Contents 3 0 R /Resources <</Font <</F
          <</Type/Font /Subtype/Type1 /BaseFont/Courier /ToUnicode 4 0 R>> >> >> >> endobj
        3 0 obj <<>> stream\nBT /F 12 Tf 72 700 Td <{codes}> Tj ET\nendstream endobj
        4 0 obj <<>> stream\n{len(letters)} beginbfchar {pairs} endbfchar\nendstream endobj
        trailer <</Root 1 0 R>>"""
    assert lines("a.pdf", file) == [text]
