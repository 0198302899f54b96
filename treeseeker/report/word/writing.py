"""What the report and the commented draft have in common: text, quotes and saving."""

import io
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any

from docx.document import Document
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.oxml import serialize_part_xml
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph
from docx.text.run import Run

from treeseeker.report import links, outline, phrases
from treeseeker.report.plain import one_line
from treeseeker.report.schema import Evidence
from treeseeker.tools.reading.reports import GENERATOR, WORD_PROPERTIES

_PROPERTIES = "http://schemas.openxmlformats.org/officeDocument/2006/extended-properties"
_ROWS_SHOWN = 10


def element(tag: str, **attributes: object) -> Any:
    return OxmlElement(f"w:{tag}", {qn(f"w:{k}"): str(v) for k, v in attributes.items()})


def write(paragraph: Paragraph, text: str, *, bold: bool = False, italic: bool = False) -> Run:
    """Adds text after a space. No markup is read in it, and no control character is kept."""
    text = one_line(text)
    is_first = not (paragraph.text or paragraph._p.xpath(".//w:footnoteRef"))
    run = paragraph.add_run(text if is_first else f" {text}")
    run.bold, run.italic = bold or None, italic or None
    directions = (unicodedata.bidirectional(letter) for letter in text if letter.isalpha())
    if next(directions, "L") in ("R", "AL"):
        run.font.rtl = True
    return run


def write_source(paragraph: Paragraph, item: Evidence, places: Mapping[str, str]) -> None:
    """Only the web is linked: a link to a file would not work on the next reader's machine."""
    name = links.origin(item.source, places)
    run = write(paragraph, f"— {name}")
    link = links.passage_link(item.source, item.quote)
    if link and link.startswith("http") and link == one_line(link):
        id = paragraph.part.relate_to(link, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
        wrapper = OxmlElement("w:hyperlink", {qn("r:id"): id})
        run.element.addprevious(wrapper)
        wrapper.append(run.element)
    is_file = item.source.kind == "file"
    address = places.get(item.source.uri) if is_file else phrases.address(item.source)
    if address and address not in name:
        write(paragraph, f"({address})")


def remarks(item: Evidence) -> Iterator[str]:
    """What a reader of the quote must also know."""
    if item.status != "active":
        yield f"It was {item.status}."
    if item.assumption:
        yield phrases.assumption(item.assumption)
    if item.computation:
        yield item.computation.operation
        yield from outline.inputs(item.computation, _ROWS_SHOWN)


def saved(document: Document) -> bytes:
    """It names us as the program that saved it, until an editor saves it under its own name."""
    package = document.part.package
    assert package
    properties = parse_xml(f'<Properties xmlns="{_PROPERTIES}"/>')
    for id, link in list(package.rels.items()):
        if link.reltype == RELATIONSHIP_TYPE.EXTENDED_PROPERTIES and not link.is_external:
            properties = parse_xml(link.target_part.blob)
            del package.rels[id]
    tag = f"{{{_PROPERTIES}}}Application"
    if properties.find(tag) is None:
        properties.append(properties.makeelement(tag))
    properties.find(tag).text = GENERATOR
    name, kind = PackURI(f"/{WORD_PROPERTIES}"), CONTENT_TYPE.OFC_EXTENDED_PROPERTIES
    part = Part(name, kind, serialize_part_xml(properties), package)
    package.relate_to(part, RELATIONSHIP_TYPE.EXTENDED_PROPERTIES)
    document.save(file := io.BytesIO())
    return file.getvalue()
