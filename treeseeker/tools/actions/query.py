"""query: read-only SQL over the documents' tables, and over what the run has collected."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Literal

from treeseeker.state.facts import Computation, InputRow
from treeseeker.state.trees import Action, Lead, Reach
from treeseeker.text.words import clip, most_relevant, unique
from treeseeker.tools.actions.base import (
    ActionContext,
    ActionOutput,
    Arguments,
    Tool,
    computed,
    given_only,
    if_changed,
    request_key,
)
from treeseeker.tools.actions.scan import Conditions, line_of, request_for
from treeseeker.tools.collection import QueryError, QueryResult, ScanResult, TableInfo, Value
from treeseeker.tools.document import Document

_ROWS_SHOWN = 100
_ROWS_KEPT = 200
_MOST_MATCHES = 100_000
_TABLES_NAMED = 5


class Matches(Conditions):
    pattern: str
    show: list[str] = []


class QueryArguments(Arguments):
    tool: Literal["query"]
    sql: str
    matches: Matches | None = None

    def action(self, documents: Sequence[Lead]) -> Action:
        matches = self.matches and self.matches.model_dump(exclude_defaults=True)
        uses_facts = bool(re.search(r"(\b(from|join)|,)\W+facts\b", self.sql, re.IGNORECASE))
        return Action(
            tool=self.tool, text=self.sql, args=given_only(matches=matches, facts=uses_facts)
        )


async def _query(action: Action, given: ActionContext) -> ActionOutput:
    extra: dict[str, Sequence[Mapping[str, str]]] = {}
    output = ActionOutput()
    if action.args.get("facts"):
        extra["facts"] = given.facts
    if matches := action.args.get("matches"):
        request = replace(request_for(matches["pattern"], matches, given), limit=_MOST_MATCHES)
        scan = await given.tools.scan(request)
        extra["matches"] = _as_rows(scan)
        output.reach = Reach(scanned=scan.scanned, unreadable=len(scan.unreadable))
    given.meter.usage.searches += 1

    def admits(document: Document) -> bool:
        return given.admits(document) and given.file in (None, document.uri)

    limited = admits if given.barred or given.file else None
    try:
        found = await given.tools.query(action.text, extra, limited, _ROWS_SHOWN)
    except QueryError as error:
        tables = map(table_in_words, await given.tools.tables(limited))
        near = most_relevant(f"{action.text} {given.focus}", tables, str, _TABLES_NAMED)
        raise QueryError(f"{error} Tables: {' '.join(near) or 'none'}") from None
    lines = [_row(found.columns, row) for row in found.rows] or ["Rows found: 0"]
    sizes = accumulate(map(len, lines))
    lines = lines[: sum(size <= given.limits.characters for size in sizes) or 1]
    output.reach.left = {request_key(action): (left := max(found.row_count - len(lines), 0))}
    if left:
        output.notice = f"{left} more rows are not shown: narrow it, or use OFFSET {len(lines)}."
    names = unique(table.document.title for table in found.tables if table.document)
    title = clip(f"Query of {', '.join(names)}", 200) if names else "Query"
    computation = _computation(action, found, extra)
    if_changed(computed(title, action, lines, computation, found.fingerprint), given, output)
    return output


def _as_rows(found: ScanResult) -> list[dict[str, str]]:
    if found.left:
        raise QueryError(f"matches takes at most {_MOST_MATCHES:,} lines: narrow its pattern")
    return [
        {"uri": hit.document.uri, "title": hit.document.title, "line": line_of(hit)}
        for hit in found.hits
    ]


def _row(columns: Sequence[str], row: Sequence[Value]) -> str:
    cells = (f"{value:.12g}" if isinstance(value, float) else value for value in row)
    return " | ".join(f"{name}: {cell}" for name, cell in zip(columns, cells, strict=True))


def _computation(
    action: Action, found: QueryResult, extra: Mapping[str, Sequence[Mapping[str, str]]]
) -> Computation:
    rows = [
        InputRow(
            uri=hit.document.uri, page=hit.passage.page, text=hit.passage.text[hit.start : hit.end]
        )
        for hit in found.inputs
    ]
    collected = [extra[name][n] for name, used in found.extra_inputs.items() for n in used]
    rows += [
        InputRow(
            uri=row["uri"], text=" | ".join(text for name, text in row.items() if name != "uri")
        )
        for row in collected
    ]
    count = found.input_count + len(collected)
    over = "; ".join(f"{table.name} has {table.row_count} rows" for table in found.tables)
    scanned = f"matches is {json.dumps(action.args['matches'])}" if "matches" in action.args else ""
    remarks = "; ".join(filter(None, [over, scanned, f"{count} went in", *found.notes]))
    documents = [table.document.uri for table in found.tables if table.document]
    return Computation(
        operation=f"{' '.join(action.text.split())} ({remarks})",
        documents=unique([*documents, *(row.uri for row in rows)]),
        rows=rows[:_ROWS_KEPT],
        row_count=count,
    )


def table_in_words(table: TableInfo) -> str:
    columns = ", ".join(f"{column.name} {column.type}" for column in table.columns)
    rows = " ".join(clip(json.dumps(row, ensure_ascii=False), 300) for row in table.rows[:2])
    notes = clip(" ".join(table.notes), 400)
    return f"{table.name}({columns}), {table.row_count} rows, such as {rows}. {notes}".strip()


QUERY = Tool(
    QueryArguments,
    "SQLite SELECT, for sums, counts and rankings: over the documents' tables, over "
    "facts(entity, attribute, value), which are those recorded so far, and over "
    "matches(title, line) of a scan that you give.",
    _query,
    needs_documents=True,
)
