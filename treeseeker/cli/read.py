"""`treeseeker read`: prints a file or a page as the agent would see it."""

import asyncio
import json
import sys
from argparse import Namespace
from collections.abc import Iterable
from urllib.parse import urlsplit
from urllib.request import url2pathname

from treeseeker.errors import SettingsError
from treeseeker.paths import expanded
from treeseeker.report.plain import plain
from treeseeker.settings import Settings, load_settings
from treeseeker.tools.document import Document
from treeseeker.tools.reading import read_file


def run(arguments: Namespace) -> int:
    settings = load_settings(no_cache=arguments.no_cache)
    for index, document in enumerate(_documents(arguments.target, settings)):
        gap = "\n" * bool(index)
        print(_as_json(document) if arguments.json else gap + plain(_as_text(document)))
    return 0


def _documents(target: str, settings: Settings) -> Iterable[Document]:
    if target.lower().startswith(("http://", "https://")):
        page = asyncio.run(_fetch(target, settings))
        if warning := page.metadata.get("warning"):
            _warn(f"{target}: {warning}")
        return [page]
    # A citation names its file by URI, so that is what a user will paste.
    name = url2pathname(urlsplit(target).path) if target.startswith("file://") else target
    path = expanded(name)
    if not name or not path.exists():
        raise SettingsError(f"no such file: {target} (an address starts with http:// or https://)")
    if path.is_dir():
        raise SettingsError(f"{target} is a folder; name one file in it")
    documents = read_file(path.resolve(), _warn)
    if not (target.startswith("file://") and (record := urlsplit(target).fragment)):
        return documents
    found = list(documents)
    # In a file of one document, a fragment such as #page=3 names a place, not a record.
    cited = [d for d in found if urlsplit(d.uri).fragment == record]
    cited = cited or [d for d in found if not d.metadata]
    if not cited:
        raise SettingsError(f"{path} has no record {record!r}")
    return cited


async def _fetch(url: str, settings: Settings) -> Document:
    from treeseeker.tools.web.pages import Pages

    pages = Pages(settings)
    try:
        return await pages.open(url)
    finally:
        await pages.aclose()


def _warn(message: str) -> None:
    print(plain(f"warning: {message}"), file=sys.stderr)


def _as_json(document: Document) -> str:
    fields = document.model_dump(include={"uri", "title", "published"})
    passages = [
        {"text": passage.text, "page": passage.page} | ({"ocr": True} if passage.ocr else {})
        for passage in document.passages
    ]
    unicode = (sys.stdout.encoding or "").lower().startswith("utf")
    line = json.dumps({**fields, "passages": passages}, ensure_ascii=not unicode)
    # JSON leaves the 8-bit terminal controls and Unicode's line separators as they are.
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in line)


def _as_text(document: Document) -> str:
    published = document.published and f"Published {document.published}"
    lines = [line for line in (document.title, document.uri, published) if line]
    for number, passage in enumerate(document.passages, 1):
        page = passage.page and f"page {passage.page}"
        place = filter(None, (page, passage.heading, passage.ocr and "read by OCR"))
        lines += ["", f"[{number}] {', '.join(map(str, place))}".rstrip(), passage.text]
    return "\n".join(lines)
