"""A result for the terminal."""

import re

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from treeseeker.report import brief, phrases
from treeseeker.report.outline import Item, cited, contradicts, sections
from treeseeker.report.plain import one_line
from treeseeker.report.schema import ResultData

_COLOURS = {"answered": "green", "partial": "yellow", "not_found": "yellow", "failed": "red"}
_TAGS = {
    **dict.fromkeys(["supported", "agreeing", "added"], "green"),
    **dict.fromkeys(["contradicted", "differing", "removed"], "bold red"),
    **dict.fromkeys(["not checkable", "silent"], "dim"),
}
_MARK = re.compile(r"\[E\d+\]")


def print_result(result: ResultData, console: Console) -> None:
    def line(text: Text | str = "", indent: int = 0) -> None:
        # The terminal wraps long lines itself, which keeps quotes and addresses fit to copy.
        console.print(Text.assemble(" " * indent, text), soft_wrap=True)

    partial = " (partial)" * (result.status == "partial" and bool(result.answer))
    colour = "red" if contradicts(result) else _COLOURS[result.status]
    line(_text(phrases.headline(result) + partial, f"bold {colour}"))
    if note := phrases.refresh_note(result):
        line(note)
    if note := phrases.stop_note(result):
        line(f"{note} `treeseeker resume {result.run_id}` with a larger limit goes on.")
    if note := phrases.coverage(result):
        line(_text(note, "dim"))
    for section in result.sections:
        line()
        if section.heading:
            line(_text(section.heading, "bold"))
        for is_step, run in brief.runs(section):
            for number, statement in enumerate(run, start=1):
                line(_text(f"{number}. " * is_step + cited([statement])), 2)
        if grid := brief.grid(section):
            console.print(Padding(_table(grid), (0, 0, 0, 2), expand=False))
    for heading, items in sections(result):
        line()
        line(_text(heading, "bold"))
        for item in items:
            line(_item(item), 2)
            for detail in item.details:
                line(_text(detail, "dim"), 6)
    line()
    line(_text(f"{phrases.lineage(result)}: {phrases.cost(result.usage)}", "dim"))


def _text(words: str, style: str = "") -> Text:
    text = Text(one_line(words), style)
    text.highlight_regex(_MARK, "cyan")
    return text


def _item(item: Item) -> Text:
    return Text.assemble(
        (f"{item.tag}: " * bool(item.tag), _TAGS.get(item.tag, "yellow")),
        _text(item.text),
        (f" ({item.aside})" * bool(item.aside), "yellow" if item.aside.isupper() else "dim"),
    )


def _table(grid: brief.Grid) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in ["", *grid.columns]:
        table.add_column(_text(column), overflow="fold")
    for row, cells in grid.rows.items():
        table.add_row(_text(row, "bold"), *(_text(cited(cell) or "—") for cell in cells))
    return table
