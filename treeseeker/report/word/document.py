"""A result as a Word document, with headings, tables, and its quotes in footnotes."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.shared import Inches, Pt
from docx.table import _Cell
from docx.text.paragraph import Paragraph

from treeseeker.report import brief, links, outline, phrases
from treeseeker.report.outline import Item, Line
from treeseeker.report.plain import one_line
from treeseeker.report.schema import Evidence, ResultData, Section, Statement
from treeseeker.report.word.footnotes import Footnotes
from treeseeker.report.word.writing import element, remarks, saved, write, write_source
from treeseeker.tools.reading.reports import GENERATOR

_TABLES = {
    "Changes": ("Change", "What"),
    "Fields": ("Field", "Value"),
    "Verdicts": ("Verdict", "Sentence"),
    "Files": ("Outcome", "File"),
}
_QUOTES_IN_A_NOTE = 5
_LONG_TITLE, _LONG_ANSWER = 90, 400
_MAX_PROPERTY = 255
_MAX_COLUMNS = 62
"""Word allows 63, and the first names the rows."""


def as_word(result: ResultData, notes: Sequence[str] = ()) -> bytes:
    """`notes` go under the answer."""
    return _Writer(result).whole(notes)


class _Writer:
    def __init__(self, result: ResultData) -> None:
        self._result = result
        self._document = docx.Document()
        self._footnotes = Footnotes(self._document)
        self._places = links.short_places(item.source.uri for item in result.evidence)
        self._quoted: set[str] = set()

    def whole(self, notes: Sequence[str]) -> bytes:
        result, document = self._result, self._document
        self._describe()
        title = write(document.add_heading(level=0), phrases.title(result))
        title.font.size = Pt(14 if len(title.text) > _LONG_TITLE else 20)
        headline = phrases.headline(result)
        answer = document.add_paragraph()
        if len(headline) > _LONG_ANSWER:
            write(answer, headline)
        else:
            write(answer, headline, bold=True).font.size = Pt(14)
        self._aside(answer, ", ".join(phrases.reservations(result)))
        for note in [*notes, *phrases.notes(result)]:
            write(document.add_paragraph(), note)
        for section in result.sections:
            self._section(section)
        for heading, items in outline.sections(result):
            if heading in _TABLES:
                self._tagged(heading, items)
            elif heading != "Quotes":
                self._list(heading, items)
        self._further_quotes()
        account = f"{phrases.lineage(result)}: {phrases.cost(result.usage)}"
        write(document.sections[0].footer.paragraphs[0], account).font.size = Pt(8)
        return saved(document)

    def _describe(self) -> None:
        """In place of what python-docx's template says of itself."""
        about, package = self._document.core_properties, self._document.part.package
        about.title = one_line(phrases.title(self._result))[:_MAX_PROPERTY]
        about.author, about.comments = GENERATOR, ""
        about.created = about.modified = datetime.now(UTC)
        assert package
        for id, link in list(package.rels.items()):
            if link.reltype == RELATIONSHIP_TYPE.THUMBNAIL:
                del package.rels[id]

    def _heading(self, text: str) -> None:
        write(self._document.add_heading(), text)

    def _section(self, section: Section) -> None:
        if section.heading.strip():
            self._heading(section.heading)
        for is_step, statements in brief.runs(section):
            if is_step:
                self._steps(statements)
            else:
                self._statements(self._document.add_paragraph(), statements)
        if grid := brief.grid(section):
            for first in range(0, len(grid.columns), _MAX_COLUMNS):
                shown = slice(first, first + _MAX_COLUMNS)
                table = self._table(["", *grid.columns[shown]])
                for name, said in grid.rows.items():
                    lead, *cells = table.add_row().cells
                    write(lead.paragraphs[0], name, bold=True)
                    for cell, statements in zip(cells, said[shown], strict=True):
                        self._statements(cell.paragraphs[0], statements)
                self._document.add_paragraph()

    def _steps(self, statements: list[Statement]) -> None:
        """Each list needs a numbering of its own, or Word counts on from the one before."""
        numbering = self._document.part.numbering_part.element
        usual = self._document.styles["List Number"].element.pPr.numPr.numId.val
        own = numbering.add_num(numbering.num_having_numId(usual).abstractNumId.val)
        own.add_lvlOverride(0).add_startOverride(1)
        for statement in statements:
            paragraph = self._document.add_paragraph(style="List Number")
            place = paragraph.paragraph_format.element.get_or_add_pPr().get_or_add_numPr()
            place.get_or_add_ilvl().val, place.get_or_add_numId().val = 0, own.numId
            self._statements(paragraph, [statement])

    def _statements(self, paragraph: Paragraph, statements: list[Statement]) -> None:
        for said in statements:
            self._line(paragraph, Line(said.text, said.evidence))
            doubts = phrases.caveats(self._result, said.evidence)
            self._aside(paragraph, ", ".join(doubts) if said.evidence else "inference")
        if not statements:
            write(paragraph, "—")

    def _list(self, heading: str, items: list[Item]) -> None:
        self._heading(heading)
        for item in items:
            self._line(paragraph := self._document.add_paragraph(style="List Bullet"), item.line)
            self._aside(paragraph, item.aside)
            for detail in item.details:
                self._line(self._document.add_paragraph(style="List Bullet 2"), detail)

    def _tagged(self, heading: str, items: list[Item]) -> None:
        self._heading(heading)
        table = self._table(_TABLES[heading], [1.5, 4.5])
        for item in items:
            tag, cell = table.add_row().cells
            write(tag.paragraphs[0], item.tag, bold=True)
            self._item(cell, item)

    def _item(self, cell: _Cell, item: Item) -> None:
        self._line(cell.paragraphs[0], item.line)
        self._aside(cell.paragraphs[0], item.aside)
        for detail in item.details:
            self._line(cell.add_paragraph(), detail, italic=True)

    def _table(self, headers: Sequence[str], inches: Sequence[float] = ()) -> Any:
        table = self._document.add_table(0, len(headers), "Table Grid")
        for column, width in zip(table.columns, inches, strict=False):
            column.width = Inches(width)
        row = table.add_row()
        row._tr.get_or_add_trPr().append(element("tblHeader"))
        for cell, text in zip(row.cells, headers, strict=True):
            write(cell.paragraphs[0], text, bold=True)
            cell._tc.get_or_add_tcPr().append(element("shd", val="clear", fill="E8EDF4"))
        return table

    def _aside(self, paragraph: Paragraph, text: str) -> None:
        if text:
            write(paragraph, f"({text})", bold=text.isupper(), italic=True)

    def _line(self, paragraph: Paragraph, line: Line, *, italic: bool = False) -> None:
        """A note with hundreds of quotes would run over many pages, so the rest go to the end."""
        write(paragraph, line.text, italic=italic)
        cited = self._result.cited(line.evidence)
        for number, item in enumerate(cited[:_QUOTES_IN_A_NOTE]):
            self._quote(self._footnotes.go_on() if number else self._footnotes.add(paragraph), item)
            for remark in remarks(item):
                write(self._footnotes.go_on(), remark, italic=True)
        if rest := [item.id for item in cited[_QUOTES_IN_A_NOTE:]]:
            where = "quoted in other notes or under Further quotes"
            write(self._footnotes.go_on(), f"Also {brief.marks(rest, ranges=True)}, {where}.")

    def _quote(self, paragraph: Paragraph, item: Evidence) -> None:
        self._quoted.add(item.id)
        write(paragraph, f"[{item.id}] “{item.quote}”")
        write_source(paragraph, item, self._places)

    def _further_quotes(self) -> None:
        if rest := [item for item in self._result.evidence if item.id not in self._quoted]:
            self._heading("Further quotes")
        for item in rest:
            self._quote(self._document.add_paragraph(style="List Bullet"), item)
            for remark in remarks(item):
                write(self._document.add_paragraph(style="List Bullet 2"), remark)
