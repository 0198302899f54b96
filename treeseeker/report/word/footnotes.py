"""Footnotes for a new document, which python-docx cannot make."""

from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.parts.story import StoryPart
from docx.shared import Pt
from docx.text.paragraph import Paragraph

from treeseeker.report.word.writing import element

_TEXT, _MARK = "footnote text", "footnote reference"


class Footnotes:
    def __init__(self, document: Document) -> None:
        text = document.styles.add_style(_TEXT, WD_STYLE_TYPE.PARAGRAPH, builtin=True)
        text.base_style, text.font.size = document.styles["Normal"], Pt(9)
        text.paragraph_format.space_after, text.paragraph_format.line_spacing = Pt(2), 1
        mark = document.styles.add_style(_MARK, WD_STYLE_TYPE.CHARACTER, builtin=True)
        mark.font.superscript = True
        self._text_style, self._mark_style = text.style_id, mark.style_id

        self._notes = parse_xml(f"<w:footnotes {nsdecls('w', 'r')}/>")
        name, package = PackURI("/word/footnotes.xml"), document.part.package
        assert package
        self._part = StoryPart(name, CONTENT_TYPE.WML_FOOTNOTES, self._notes, package)
        document.part.relate_to(self._part, RELATIONSHIP_TYPE.FOOTNOTES)
        for id, kind in ((-1, "separator"), (0, "continuationSeparator")):
            self._notes.append(element("footnote", type=kind, id=id))
            self.go_on().add_run().element.append(element(kind))
        self._count = 0

    def add(self, paragraph: Paragraph) -> Paragraph:
        """Puts a mark at the paragraph's end, and returns the first paragraph of its note."""
        self._count += 1
        mark = [element("footnoteReference", id=self._count)]
        if paragraph.text[-1:].isalnum():  # Note 2 after "9 m" must not read as square metres.
            mark = [element("t"), *mark, element("t")]
            mark[0].text, mark[-1].text = "[]"
        for content in mark:
            self._mark(paragraph, content)
        self._notes.append(element("footnote", id=self._count))
        first = self.go_on()
        self._mark(first, element("footnoteRef"))
        return first

    def go_on(self) -> Paragraph:
        """A further paragraph of the latest note."""
        self._notes[-1].append(paragraph := element("p"))
        paragraph.style = self._text_style
        return Paragraph(paragraph, self._part)

    def _mark(self, paragraph: Paragraph, content: object) -> None:
        run = paragraph.add_run().element
        run.style = self._mark_style
        run.append(content)
