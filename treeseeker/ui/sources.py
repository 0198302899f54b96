"""The user's own files behind a run's quotes. No other file is ever read for the page."""

import os
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from treeseeker.errors import ReadError
from treeseeker.report import links
from treeseeker.runs.record import Record
from treeseeker.state.facts import Quote, Source
from treeseeker.tools.reading import MAX_FILE_BYTES, SUFFIXES, read_file

_PASSAGES_AROUND = 2


@dataclass(frozen=True)
class Surroundings:
    before: str
    after: str


def file_of(record: Record, source: Source) -> Path | None:
    """A record in a JSON Lines file can name any address, so the run's folders decide."""
    if source.kind != "file" or not source.uri.startswith("file:///"):
        return None
    path = Path(os.path.normpath(url2pathname(urlsplit(source.uri).path)))
    if path.suffix.lower() not in SUFFIXES or "\0" in str(path):
        return None
    for root in map(Path, record.settings.get("docs", [])):
        if path.is_relative_to(root):
            is_hidden = any(part.startswith(".") for part in path.relative_to(root).parts)
            return None if is_hidden else path
    return None


def is_pdf_page(record: Record, source: Source) -> bool:
    path = file_of(record, source)
    return bool(path and source.page and path.suffix.lower() == ".pdf")


def existing(path: Path) -> Path:
    if not path.is_file():
        raise ReadError(f"{path.name} has been moved or deleted. Refresh the run to allow for that")
    return path


def contents(path: Path) -> bytes:
    if existing(path).stat().st_size > MAX_FILE_BYTES:
        raise ReadError(f"{path.name} has grown past the size that can be read")
    return path.read_bytes()


def surroundings(path: Path, quote: Quote) -> Surroundings | None:
    """A few passages on either side, or None if the file no longer has the quote. It blocks."""
    documents = read_file(existing(path), lambda warning: None)
    document = next((d for d in documents if d.uri == quote.source.uri), None)
    texts = [passage.text for passage in document.passages] if document else []
    for lead in (quote.before, ""):  # The same words may stand in several places.
        for index, text in enumerate(texts):
            if (start := text.find(lead + quote.text)) >= 0:
                start += len(lead)
                earlier = texts[max(0, index - _PASSAGES_AROUND) : index]
                later = texts[index + 1 : index + 1 + _PASSAGES_AROUND]
                return Surroundings(
                    "\n\n".join([*earlier, text[:start]]),
                    "\n\n".join([text[start + len(quote.text) :], *later]),
                )
    return None


@dataclass(frozen=True)
class PageLinks:
    """The report's links, except that a served page cannot link to `file:` addresses."""

    record: Record
    address: str

    def __getattr__(self, name: str) -> object:
        return getattr(links, name)

    def passage_link(self, source: Source, text: str) -> str | None:
        if not source.uri.lower().startswith("file:"):
            return links.passage_link(source, text)
        for id, item in self.record.run.evidence.items():
            if item.quote.text == text and item.quote.source == source:
                return f"{self.address}/quotes/{id}" if file_of(self.record, source) else None
        return None
