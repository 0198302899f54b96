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
    **dict.fromkeys(["not checkable", phrases.spoken("silent")], "dim"),
}
_CURES = {
    "model_failed": "goes on once it does",
    "search_failed": "goes on once it works again",
}
_SHORTENED = ("Claims", "Found so far", "Quotes")
_MOST_ITEMS = 30
_MARK = re.compile(r"\[E\d+(?:–E\d+)?\]")


def print_result(result: ResultData, console: Console) -> None:
    def line(text: Text | str = "", indent: int = 0) -> None:
        # The terminal wraps long lines itself, which keeps quotes and addresses fit to copy.
        console.print(Text.assemble(" " * indent, text), soft_wrap=True)

    reserved = phrases.in_brackets(phrases.reservations(result))
    colour = "red" if contradicts(result) else _COLOURS[result.status]
    line(_text(phrases.headline(result) + reserved, f"bold {colour}"))
    for note in phrases.notes(result):
        if note == phrases.stop_note(result):
            cure = _CURES.get(result.stop_reason, "with a larger limit goes on")
            note += f" `treeseeker resume {result.run_id}` {cure}."
        line(_text(note))
    for section in result.sections:
        line()
        if section.heading:
            line(_text(section.heading, "bold"))
        for is_step, run in brief.runs(section):
            steps = [f"{number}. {cited([said])}" for number, said in enumerate(run, start=1)]
            for text in steps if is_step else [cited(run)]:
                line(_text(text), 2)
        if grid := brief.grid(section):
            console.print(Padding(_table(grid), (0, 0, 0, 2), expand=False))
    for heading, items in sections(result):
        line()
        line(_text(heading, "bold"))
        # On a screen, hundreds of members would push the answer out of reach.
        shown = _screenful(items) if console.is_terminal and heading in _SHORTENED else items
        for item in shown:
            line(_item(item, "" if heading == "Fields" else _TAGS.get(item.tag, "yellow")), 2)
            for detail in item.details:
                line(_text(str(detail), "dim"), 6)
        if more := len(items) - len(shown):
            command = f"treeseeker show {result.run_id} --format markdown"
            line(_text(f"… and {more:,} more: `{command}` lists all.", "dim"), 2)
    line()
    line(_text(f"{phrases.lineage(result)}: {phrases.cost(result.usage)}", "dim"))


def _text(words: str, style: str = "") -> Text:
    text = Text(one_line(words), style)
    text.highlight_regex(_MARK, "cyan")
    return text


def _screenful(items: list[Item]) -> list[Item]:
    return [item for n, item in enumerate(items) if n < _MOST_ITEMS or item.aside.isupper()]


def _item(item: Item, colour: str) -> Text:
    return Text.assemble(
        (f"{one_line(item.tag)}: " * bool(item.tag), colour),
        _text(str(item.line)),
        (
            f" ({one_line(item.aside)})" * bool(item.aside),
            "yellow" if item.aside.isupper() else "dim",
        ),
    )


def _table(grid: brief.Grid) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in ["", *grid.columns]:
        table.add_column(_text(column), overflow="fold")
    for row, cells in grid.rows.items():
        table.add_row(_text(row, "bold"), *(_text(cited(cell) or "—") for cell in cells))
    return table
