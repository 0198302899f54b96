"""A brief as Markdown. A section's text depends on that section alone, so a refresh diffs well."""

from dataclasses import dataclass
from itertools import groupby

from treeseeker.report.plain import escaped
from treeseeker.report.schema import Section, Statement

INFERENCE = "(inference)"
_MOST_MARKS = 8


@dataclass(frozen=True)
class Grid:
    columns: list[str]
    rows: dict[str, list[list[Statement]]]
    """For each row, the statements in each of its cells."""


def marks(ids: list[str], *, ranges: bool = False) -> str:
    """With `ranges`, the hundreds of quotes behind a sum become `[E1–E400]`."""
    if not ranges or len(ids) <= _MOST_MARKS:
        return "".join(f"[{id}]" for id in ids)
    ordered = enumerate(sorted(set(ids), key=number))
    runs = ([id for _, id in run] for _, run in groupby(ordered, lambda at: number(at[1]) - at[0]))
    return "".join(f"[{run[0]}–{run[-1]}]" if len(run) > 2 else marks(run) for run in runs)


def number(id: str) -> int:
    return int(id[1:])


def prose(section: Section) -> list[Statement]:
    return [said for said in section.statements if not (said.row and said.column)]


def runs(section: Section) -> list[tuple[bool, list[Statement]]]:
    """Its prose, cut where numbered steps begin and end. Each run says whether it is of steps."""
    return [(is_step, list(run)) for is_step, run in groupby(prose(section), lambda s: s.is_step)]


def grid(section: Section) -> Grid | None:
    """Rows and columns come in the order of their first mention."""
    cells: dict[tuple[str, str], list[Statement]] = {}
    for said in section.statements:
        if said.row and said.column:
            cells.setdefault((said.row, said.column), []).append(said)
    columns = list(dict.fromkeys(column for _, column in cells))
    rows = {row: [cells.get((row, column), []) for column in columns] for row, _ in cells}
    return Grid(columns, rows) if cells else None


def brief_markdown(sections: list[Section], not_covered: list[str]) -> str:
    blocks = [block for section in sections for block in _blocks(section)]
    if not_covered:
        blocks += ["## Not covered", "\n".join(f"- {escaped(gap)}" for gap in not_covered)]
    return "\n\n".join(blocks)


def _blocks(section: Section) -> list[str]:
    blocks = [f"## {escaped(section.heading)}"] if section.heading.strip() else []
    for is_step, run in runs(section):
        blocks.append("\n".join(f"{n}. " * is_step + _cited(said) for n, said in enumerate(run, 1)))
    if table := grid(section):
        rows = [["", *map(escaped, table.columns)], ["---"] * (len(table.columns) + 1)]
        rows += [
            [escaped(row), *(" ".join(map(_cited, cell)) or "—" for cell in cells)]
            for row, cells in table.rows.items()
        ]
        blocks.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
    return blocks


def _cited(said: Statement) -> str:
    return f"{escaped(said.text)} {marks(said.evidence) or f'*{INFERENCE}*'}"
