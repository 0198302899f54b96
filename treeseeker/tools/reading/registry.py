"""Every reader, with the files and media types that it takes."""

from dataclasses import dataclass
from importlib import import_module

from treeseeker.tools.reading import limits
from treeseeker.tools.reading.passages import Content
from treeseeker.tools.reading.text import decode


@dataclass(frozen=True)
class FileReader:
    module: str
    """It has `parse(source, uri)`. Parsers are slow to import, so that waits for the first use."""
    suffixes: str
    media_types: str = ""
    is_binary: bool = False

    def parse(self, data: bytes, uri: str, charset: str | None) -> Content:
        if self is HTML:
            limits.check_size(len(data), limits.MAX_HTML_BYTES)
        source = data if self.is_binary else decode(data, charset)
        content: Content = import_module(f"{__package__}.{self.module}").parse(source, uri)
        return content


READERS = [
    TEXT := FileReader("text", ".txt .text .rst"),
    FileReader("markdown", ".md .markdown", "text/markdown text/x-markdown"),
    FileReader("delimited", ".csv .tsv", "text/csv application/csv text/tab-separated-values"),
    WORKBOOK := FileReader("office.workbook", ".xlsx .xlsm", is_binary=True),
    WORD := FileReader("office.word", ".docx", is_binary=True),
    PDF := FileReader("pdf.document", ".pdf", "application/pdf", is_binary=True),
    HTML := FileReader("html.page", ".html .htm .xhtml", "text/html application/xhtml+xml"),
]
BY_SUFFIX = {suffix: reader for reader in READERS for suffix in reader.suffixes.split()}
BY_MEDIA_TYPE = {name: reader for reader in READERS for name in reader.media_types.split()}
