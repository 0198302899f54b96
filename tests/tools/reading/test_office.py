import io
import re
from datetime import date, datetime, time, timedelta

import docx
import openpyxl
import pptx
import pytest
import xlsxwriter
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from treeseeker.tools.reading import read_bytes
from treeseeker.tools.reading.office.cell_formats import shown


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def test_word_keeps_headings_lists_and_raised_text_in_order(read):
    source = docx.Document()
    source.add_heading("Lakes")
    paragraph = source.add_paragraph("It holds 10")
    paragraph.add_run("6").font.superscript = True
    source.add_paragraph("Deep", style="List Bullet")
    document = read("a.docx", saved(source))
    assert [(p.heading, p.text) for p in document.passages] == [
        ("Lakes", "Lakes\n\nIt holds 10^6\n\n- Deep")
    ]
    assert (document.title, document.published) == ("Lakes", None)


def test_word_reads_tracked_changes_as_accepted(lines):
    source = docx.Document()
    paragraph = source.add_paragraph("Opened in ")
    for change in (
        "<w:del {}><w:r><w:delText>1997</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>1998</w:t></w:r></w:ins>",
        '<w:r {}><w:footnoteReference w:id="2"/></w:r>',
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    assert lines("a.docx", saved(source)) == ["Opened in 1998[2]"]


def test_word_tables_keep_merged_and_empty_cells_under_their_headers(lines):
    source = docx.Document()
    table = source.add_table(3, 3)
    table.cell(1, 0).merge(table.cell(2, 0))
    rows = [["Year", "Men", "Women"], ["1993", "Al", "Bea"], ["1993", "", "Cy"]]
    for top, row in enumerate(rows):
        for left, text in enumerate(row):
            table.cell(top, left).text = text
    assert lines("a.docx", saved(source)) == [
        "Year: 1993 | Men: Al | Women: Bea",
        "Year: 1993 | Women: Cy",
    ]


def test_a_sheet_with_a_title_a_margin_and_merged_cells_keeps_its_headers(lines):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Race"
    rows = [["Winners"], [], ["Year", "Men", "Women"], [1993, "Al", "Bea"], [None, None, "Cy"]]
    for row in rows:
        sheet.append([None, *row])
    sheet.merge_cells("B1:C1")
    sheet.merge_cells("B4:B5")
    assert lines("a.xlsx", saved(book)) == [
        "Race",
        "Winners",
        "Year: 1993 | Men: Al | Women: Bea",
        "Year: 1993 | Women: Cy",
    ]


def test_every_sheet_of_a_download_gives_values_as_it_shows_them():
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Sales")
    sheet.append(["Day", "Share", "Price", "Code", "Sum"])
    sheet.append([date(2024, 3, 19), 0.125, 4.5, 501, 0.1 + 0.2])
    for name, style in {"B2": "0.0%", "C2": "[$€-407]0.00", "D2": "00000"}.items():
        sheet[name].number_format = style
    document = read_bytes(saved(book), uri="https://example.org/get", media_type=None, charset=None)
    assert [passage.text for passage in document.passages] == [
        "Sales\n\nDay: 2024-03-19 | Share: 12.5% | Price: €4.50 | Code: 00501 | Sum: 0.3"
    ]


def test_word_leaves_out_struck_and_hidden_text_also_where_a_style_says_so(lines):
    source = docx.Document()
    source.styles.add_style("Hint", WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    source.styles.add_style("Small hint", WD_STYLE_TYPE.PARAGRAPH).base_style = source.styles[
        "Hint"
    ]
    paragraph = source.add_paragraph("Pay ")
    for text, look in (("1", "strike"), ("2", "double_strike"), ("3", "hidden")):
        setattr(paragraph.add_run(text).font, look, True)
    paragraph.add_run("40").font.strike = False
    source.add_paragraph("Fill this in.", style="Small hint")
    assert lines("a.docx", saved(source)) == ["Pay 40"]


def test_word_joins_a_raised_number_that_was_typed_in_two_goes(lines):
    source = docx.Document()
    paragraph = source.add_paragraph("10")
    for digit in "12":
        paragraph.add_run(digit).font.superscript = True
    assert lines("a.docx", saved(source)) == ["10^12"]


def test_word_clauses_have_the_numbers_that_word_shows(lines):
    source = docx.Document()
    levels = [(7, "decimal", "%1."), (1, "decimal", "%1.%2"), (1, "lowerRoman", "(%3)")]
    scheme = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="{start}"/><w:numFmt w:val="{form}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for depth, (start, form, text) in enumerate(levels)
    )
    numbering = source.part.numbering_part.element
    numbering.append(
        parse_xml(f'<w:abstractNum {nsdecls("w")} w:abstractNumId="90">{scheme}</w:abstractNum>')
    )
    first, again = numbering.add_num(90), numbering.add_num(90)
    again.add_lvlOverride(0).add_startOverride(1)
    for chosen, depth in [*((first, depth) for depth in (0, 1, 1, 2, 2, 0, 1)), (again, 0)]:
        place = source.add_paragraph("x")._p.get_or_add_pPr().get_or_add_numPr()
        place.get_or_add_ilvl().val, place.get_or_add_numId().val = depth, chosen.numId
    labels = [line.split()[0] for line in lines("a.docx", saved(source))]
    assert labels == ["7.", "7.1", "7.2", "(i)", "(ii)", "8.", "8.1", "1."]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<f><num>{a+b}</num><den><rad><deg/><e>{c}</e></rad></den></f>", "(a+b)/√(c)"),
        ("{3}<f><num>{1}</num><den>{2}</den></f>", "3(1/2)"),
        ("<sSup><e><d><e>{1+r}</e></d></e><sup>{n-1}</sup></sSup>", "(1+r)^(n-1)"),
        ("<rad><deg>{3}</deg><e>{27}</e></rad>", "root(3, 27)"),
        ("<nary><sub>{0}</sub><sup>{1}</sup><e><sSub><e>{x}</e><sub>{i}</sub></sSub></e></nary>",
         "∫_(0)^(1) (x_i)"),
    ],
)  # fmt: skip
def test_an_equation_keeps_its_roots_brackets_and_fractions(lines, markup, text):
    source = docx.Document()
    markup = re.sub(r"<(/?)", r"<\1m:", markup.replace("{", "<r><t>").replace("}", "</t></r>"))
    source.add_paragraph()._p.append(parse_xml(f"<m:oMath {nsdecls('m')}>{markup}</m:oMath>"))
    assert lines("a.docx", saved(source)) == [text]


@pytest.mark.parametrize(
    ("value", "style", "text"),
    [
        (7300, "[$R$-416] #,##0", "R$ 7,300"),
        (2.5, '0 "kg"', "3 kg"),
        (12.5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_)', "$12.50"),
        (-12.5, '"$"#,##0.00;\\("$"#,##0.00\\)', "($12.50)"),
        (-12.5, "0.0;[Red]0.0", "-12.5"),
        (0, '0;-0;"-"', "0"),
        (4_200_000, '0.0,,"M"', "4.2M"),
        (4200, '[>=1000000]0.0,,"M";[>=1000]0.0,"k";0', "4.2k"),
        (5, '0"%"', "5%"),
        (0.5, "#.##", "0.5"),
        (12345.678, "0.00E+00", "1.23E+04"),
        (5551234, "000-0000", "555-1234"),
        (1.5, "# ?/?", "1.5"),
        (9, 'General" m"', "9 m"),
        (timedelta(hours=37, minutes=30), "[h]:mm", "37:30"),
        (time(18, 40), "h:mm AM/PM", "18:40"),
        (datetime(2024, 5, 1), "[$-409]mmm\\-yy;@", "May 2024"),
        (datetime(2024, 5, 1, 9, 30), "dd/mm/yyyy hh:mm", "2024-05-01 09:30"),
    ],
)
def test_a_value_is_given_as_its_format_shows_it(value, style, text):
    assert shown(value, style) == text


def test_a_stray_cell_far_from_the_table_does_not_stop_the_workbook(lines):
    book = openpyxl.Workbook()
    for row in [["Town", "People"], *([f"T{n}", n] for n in range(700))]:
        book.active.append(row)
    book.active["XFD200000"] = "stray"
    assert lines("a.xlsx", saved(book))[-2:] == ["Town: T699 | People: 699", "stray"]


def test_a_sheet_keeps_raised_text_and_leaves_out_struck_text(lines):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["Lake", "Litres", "Fee"])
        sheet.write("A2", "Mjøsa")
        sheet.write_rich_string("B2", "10", book.add_format({"font_script": 1}), "6")
        sheet.write("C2", 5, book.add_format({"font_strikeout": True}))
    assert lines("a.xlsx", file.getvalue())[-1] == "Lake: Mjøsa | Litres: 10^6"


def test_slides_give_their_numbers_notes_tables_and_charts(read):
    deck = pptx.Presentation()
    first, _, third = (deck.slides.add_slide(deck.slide_layouts[n]) for n in (1, 6, 6))
    first.shapes.title.text = "Plan"
    paragraph = first.placeholders[1].text_frame.paragraphs[0]
    for text, look in (("10", {}), ("6", {"baseline": "30000"}), ("9", {"strike": "sngStrike"})):
        run = paragraph.add_run()
        run.text = text
        run.font._element.attrib.update(look)
    first.notes_slide.notes_text_frame.text = "Smile."
    table = third.shapes.add_table(2, 2, 0, 0, 9, 9).table
    for cell, text in zip(table.iter_cells(), ["Town", "People", "Moss", "50"], strict=True):
        cell.text = text
    figures = CategoryChartData(number_format="0%")
    figures.categories = ["Ski"]
    figures.add_series("Share", [0.25])
    third.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 9, 9, figures)
    assert [(p.page, p.heading, p.text) for p in read("a.pptx", saved(deck)).passages] == [
        (1, "Plan", "Plan\n\n10^6\n\nNotes: Smile."),
        (3, None, "Town: Moss | People: 50\nCategory: Ski | Share: 25%"),
    ]
