"""EPUB books: the chapters in reading order, each read as HTML with nothing left out."""

import posixpath
from functools import cache
from urllib.parse import unquote

from treeseeker.tools.reading import limits
from treeseeker.tools.reading.html.blocks import flatten_notation, walk
from treeseeker.tools.reading.html.boxes import with_box_ends
from treeseeker.tools.reading.html.tree import load
from treeseeker.tools.reading.limits import UnreadableError, parse_xml
from treeseeker.tools.reading.passages import Block, Content
from treeseeker.tools.reading.text import decode

_ENCRYPTION = "META-INF/encryption.xml"


def parse(data: bytes, uri: str) -> Content:
    archive = limits.open_package(data)
    root = parse_xml(archive.read("META-INF/container.xml")).find(".//{*}rootfile").get("full-path")
    package = parse_xml(archive.read(root))
    items = {item.get("id"): item.get("href", "") for item in package.iter("{*}item")}
    chapters = dict.fromkeys(
        _beside(root, items[entry.get("idref")]) for entry in package.iter("{*}itemref")
    )
    sizes = {member.filename: member.file_size for member in archive.infolist()}
    # Fonts are often the only thing that is encrypted.
    if _ENCRYPTION in sizes:
        locked = parse_xml(archive.read(_ENCRYPTION)).iter("{*}CipherReference")
        if any(unquote(reference.get("URI", "")) in chapters for reference in locked):
            raise UnreadableError("it is encrypted")
    limits.check_size(sum(sizes.get(n, 0) for n in chapters), limits.MAX_HTML_BYTES, "its text")

    @cache
    def sheet(name: str) -> str:
        text = archive.read(name).decode(errors="replace") if name in sizes else ""
        return " ".join(text.split())

    blocks: list[Block] = []
    for name in filter(sizes.__contains__, chapters):
        tree = load(decode(archive.read(name)))
        for link in tree.xpath("//link[@rel='stylesheet']"):
            link.tag, link.text = "style", sheet(_beside(name, link.get("href", "")))
        flatten_notation(tree)
        blocks += with_box_ends(walk(tree))
    content = Content(blocks, package.findtext(".//{*}title", ""))
    if missing := [name for name in chapters if name not in sizes]:
        content.warning = f"chapters are missing from it: {', '.join(missing[:10])}"
    return content


def _beside(member: str, target: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(member), unquote(target)))
