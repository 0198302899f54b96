"""OpenDocument text, sheets and slides."""

import io
from typing import Any
from zipfile import ZipFile

import anydoc
from lxml import etree  # type: ignore[import-untyped]

from treeseeker.tools.reading.limits import UnreadableError, check_pages, open_package, parse_xml
from treeseeker.tools.reading.office.converted import blocks_of, content_of, convert
from treeseeker.tools.reading.office.decks import as_notes, on_slide
from treeseeker.tools.reading.office.open_names import DRAW, FO, OFFICE, SHOW, STYLE, TEXT, rise_of
from treeseeker.tools.reading.office.open_sheets import sheets_of
from treeseeker.tools.reading.passages import Block, Content

_END_OF_SLIDE = "\ue000end of slide\ue000"


def parse(data: bytes, uri: str) -> Content:
    archive = open_package(data)
    if b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise UnreadableError("it is encrypted")
    names = [name for name in ("content.xml", "styles.xml") if name in archive.namelist()]
    trees: dict[str, Any] = {name: parse_xml(archive.read(name)) for name in names}
    for tree in trees.values():
        _mark_styles(tree)
    body = trees["content.xml"].find(f"{OFFICE}body")
    unread = (f"{OFFICE}annotation", f"{TEXT}tracked-changes", f"{TEXT}page-number")
    etree.strip_elements(body, *unread, with_tail=False)
    for section in body.findall(f".//{TEXT}section[@{TEXT}display='none']"):
        section.clear(keep_tail=True)
    if slides := body.findall(f"{OFFICE}presentation/{DRAW}page"):
        check_pages(len(slides), "slides")
        for slide in slides:
            _mark_end(slide)
        return _slides(convert(_repacked(archive, trees), "odp"))
    if body.find(f"{OFFICE}spreadsheet") is None:
        return content_of(convert(_repacked(archive, trees), "odt"))
    return Content(list(sheets_of(trees["content.xml"])))


def _mark_styles(tree: Any) -> None:
    """See `converted` for why."""
    for look in tree.iter(f"{STYLE}text-properties"):
        look.attrib.pop(f"{FO}font-style", None)
        look.attrib.pop(f"{FO}font-weight", None)
        if f"{STYLE}text-position" in look.attrib:
            rise = rise_of(look)
            look.set(f"{FO}font-style", "italic" if rise > 0 else "normal")
            look.set(f"{FO}font-weight", "bold" if rise < 0 else "normal")
        if look.get(f"{TEXT}display") == "none":
            look.set(f"{STYLE}text-line-through-style", "solid")


def _mark_end(slide: Any) -> None:
    """The converter runs slides together. Notes come last, so a line in them shows the end."""
    notes = slide.find(f"{SHOW}notes")
    if notes is None:
        notes = etree.SubElement(slide, f"{SHOW}notes")
    frame = etree.SubElement(notes, f"{DRAW}frame", {f"{SHOW}class": "notes"})
    etree.SubElement(etree.SubElement(frame, f"{DRAW}text-box"), f"{TEXT}p").text = _END_OF_SLIDE


def _slides(document: anydoc.Document) -> Content:
    blocks: list[Block] = []
    slide: list[Block] = []
    number = 1
    for source in document.blocks:
        found = list(blocks_of([source]))
        if found and found[-1].text == _END_OF_SLIDE:
            blocks += on_slide([*slide, *as_notes(found[:-1])], number)
            slide, number = [], number + 1
        else:
            slide += found
    return Content(blocks, next((b.text for b in blocks if b.role == "heading"), ""))


def _repacked(archive: ZipFile, trees: dict[str, Any]) -> bytes:
    """Without the pictures, but with embedded objects, since equations are among them."""
    file = io.BytesIO()
    with ZipFile(file, "w") as copy:
        for name in archive.namelist():
            if name in trees:
                copy.writestr(name, etree.tostring(trees[name], encoding="utf-8"))
            elif name == "mimetype" or name.endswith(".xml"):
                copy.writestr(name, archive.read(name))
    return file.getvalue()
