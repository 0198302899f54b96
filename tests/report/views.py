"""A result as a reader sees it, in each view."""

import io

import lxml.html
from markdown_it import MarkdownIt
from rich.console import Console

from tests.report import drafts
from treeseeker.report.export import export
from treeseeker.report.html import as_page
from treeseeker.report.markdown import as_document
from treeseeker.report.terminal.printing import print_result

SOURCES = {
    "markdown": lambda r: MarkdownIt("commonmark").enable("table").render(as_document(r)),
    "html": as_page,
    "notebook": lambda r: r._repr_html_(),
}


def in_terminal(result):
    console = Console(file=io.StringIO(), width=400)
    print_result(result, console)
    return console.file.getvalue()


def as_read(markup):
    page = lxml.html.document_fromstring(markup)
    for code in page.xpath("//script | //style | //head"):
        code.drop_tree()
    return page.text_content()


def in_word(result):
    """Its footnotes follow its text."""
    data = export("docx", result)
    parts = (drafts.part(data, name) for name in ("document", "footer1", "footnotes"))
    return " ".join(line for part in parts for line in drafts.lines(part))


VIEWS = {
    "terminal": in_terminal,
    **{name: lambda r, view=view: as_read(view(r)) for name, view in SOURCES.items()},
    "word": in_word,
}


def in_order(text, *parts):
    for part in parts:
        _, found, text = text.partition(part)
        assert found, f"{part!r} is missing or out of order"
    return True
