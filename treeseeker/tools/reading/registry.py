"""Every reader, with the files and media types that it takes."""

from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Literal

from treeseeker.tools.reading import limits


@dataclass(frozen=True)
class FileReader:
    module: str
    suffixes: str
    media_types: str = ""
    takes: Literal["text", "bytes", "path"] = "text"
    """For text or bytes the module has `parse(source, uri)`, which gives one `Content`. A file of
    many documents is streamed from its path by `read(path, warn)`."""
    max_bytes: int = limits.MAX_FILE_BYTES

    def load(self) -> ModuleType:
        """Parsers are slow to import, so that waits for the first use."""
        return import_module(f"{__package__}.{self.module}")


READERS = [
    TEXT := FileReader("text", ".txt .text .rst"),
    FileReader("markdown", ".md .markdown", "text/markdown text/x-markdown"),
    FileReader("delimited", ".csv .tsv", "text/csv application/csv text/tab-separated-values"),
    FileReader("structured", ".json", "application/json", max_bytes=limits.MAX_JSON_BYTES),
    FileReader("records", ".jsonl .ndjson", takes="path"),
    HTML := FileReader(
        "html.page",
        ".html .htm .xhtml",
        "text/html application/xhtml+xml",
        max_bytes=limits.MAX_HTML_BYTES,
    ),
    EPUB := FileReader("html.epub", ".epub", takes="bytes"),
    PDF := FileReader("pdf.document", ".pdf", "application/pdf", takes="bytes"),
    PICTURE := FileReader("pdf.pictures", ".png .jpg .jpeg .tif .tiff .bmp .webp", takes="bytes"),
    WORD := FileReader("office.word", ".docx", takes="bytes"),
    WORKBOOK := FileReader("office.workbook", ".xlsx .xlsm", takes="bytes"),
    SLIDES := FileReader("office.slides", ".pptx", takes="bytes"),
    OLD_WORD := FileReader("office.old_word", ".doc", takes="bytes"),
    OLD_WORKBOOK := FileReader("office.old_workbook", ".xls", takes="bytes"),
    OLD_SLIDES := FileReader("office.old_slides", ".ppt", takes="bytes"),
    OPEN_DOCUMENT := FileReader("office.open_document", ".odt .ods .odp", takes="bytes"),
    RTF := FileReader("office.rtf", ".rtf", takes="bytes"),
    FileReader("mail.message", ".eml", takes="path"),
    FileReader("mail.mailbox", ".mbox", takes="path"),
]
BY_SUFFIX = {suffix: reader for reader in READERS for suffix in reader.suffixes.split()}
BY_MEDIA_TYPE = {name: reader for reader in READERS for name in reader.media_types.split()}
