"""Word drafts as people save them, and ways to look into a Word file."""

import io
import zipfile
from dataclasses import dataclass
from xml.sax.saxutils import escape

import docx
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, nsmap, qn
from lxml import etree

NAMES = nsdecls("w", "r", "m") + ' xmlns:v="urn:schemas-microsoft-com:vml"'
EDITOR = 'w:author="Editor" w:date="2024-01-02T03:04:05Z"'
WRONG = "The depth of Orla is 5 m."
RIGHT = "The mayor of Orla is Ann Ek."
SOURCE = f"The depth of Orla is 9 m. {RIGHT}"


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def paragraph(*parts, style="Normal"):
    """A part that is no XML is the text of a run."""
    runs = "".join(part if part.startswith(("<w:", "<m:")) else run(part) for part in parts)
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{runs}</w:p>'


def table(*rows):
    cells = ("".join(f"<w:tc>{paragraph(text)}</w:tc>" for text in row) for row in rows)
    grid = '<w:gridCol w:w="3000"/>' * len(rows[0])
    body = "".join(f"<w:tr>{row}</w:tr>" for row in cells)
    return f"<w:tbl><w:tblPr/><w:tblGrid>{grid}</w:tblGrid>{body}</w:tbl>"


def note_mark(id):
    return f'<w:r><w:footnoteReference w:id="{id}"/></w:r>'


def deleted(text):
    return f'<w:del w:id="90" {EDITOR}><w:r><w:delText>{text}</w:delText></w:r></w:del>'


def inserted(text):
    return f'<w:ins w:id="91" {EDITOR}>{run(text)}</w:ins>'


def save(path, *blocks, footnotes=None, comment=None):
    document = docx.Document()
    for block in list(parse_xml(f"<w:body {NAMES}>{''.join(blocks)}</w:body>")):
        document.element.body.sectPr.addprevious(block)
    if footnotes:
        notes = "".join(
            f'<w:footnote w:id="{id}">{paragraph(text)}</w:footnote>'
            for id, text in footnotes.items()
        )
        xml = f"<w:footnotes {NAMES}>{notes}</w:footnotes>".encode()
        name, kind = PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES
        part = Part(name, kind, xml, document.part.package)
        document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    if comment:
        document.add_comment(document.paragraphs[0].runs, comment, author="Editor")
    document.save(str(path))


def part(data, name):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return etree.fromstring(archive.read(f"word/{name}.xml"))


def find(element, path):
    return element.xpath(path, namespaces=nsmap)


def lines(element):
    return ["".join(find(p, ".//w:t/text()")) for p in element.iter(qn("w:p"))]


@dataclass
class Comment:
    author: str
    about: str
    lines: list
    paragraph: int


def comments(data):
    """Each with the words that it is on, in the order of the text."""
    body = part(data, "document")
    made = {comment.get(qn("w:id")): comment for comment in part(data, "comments")}
    assert sorted(made) == sorted(find(body, "//w:commentReference/@w:id"))
    found = []
    for start in find(body, "//w:commentRangeStart"):
        id = start.get(qn("w:id"))
        within = f"following::*[following::w:commentRangeEnd[@w:id={id}]]"
        texts = find(start, f"{within}/self::w:t/text() | {within}/self::w:footnoteReference/@w:id")
        number = int(find(start, "count(preceding::w:p)"))
        found.append(Comment(made[id].get(qn("w:author")), "".join(texts), lines(made[id]), number))
    return found


def looks(data):
    """Every character and object of the text, with its formatting and all that it lies within."""

    def shape(element):
        children = [] if element is None else element.iterdescendants()
        return [(child.tag, child.get(qn("w:val"))) for child in children]

    found = []
    for child in find(part(data, "document"), "//w:r/*[not(self::w:rPr|self::w:commentReference)]"):
        around = [
            (outer.tag, dict(outer.attrib), shape(outer.find(f"{outer.tag}Pr")))
            for outer in child.iterancestors()
        ]
        found += [(child.tag, sign, around) for sign in child.text or [None]]
    return found
