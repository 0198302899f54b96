"""Runs a query: loads the tables that it names, and accounts for the rows that went in."""

import difflib
import hashlib
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np
import sqlglot
from sqlglot import exp

from treeseeker.tools.collection.results import (
    Admits,
    ExtraTables,
    Hit,
    QueryError,
    QueryResult,
    TableInfo,
    Value,
)
from treeseeker.tools.collection.sql.database import Database
from treeseeker.tools.collection.sql.inputs import Rows, input_rows, rows_shown
from treeseeker.tools.collection.sql.statement import mended, parsed, refusal, table_uses, written
from treeseeker.tools.collection.tables.catalog import Catalog
from treeseeker.tools.collection.tables.table import Table, table_of_records

MAX_INPUTS = 200
MAX_RESULT_CHARS = 10_000_000
_NAMES_OFFERED = 5


@dataclass(frozen=True)
class _Loaded:
    info: TableInfo
    starts: Sequence[int]
    ends: Sequence[int]
    digests: np.ndarray
    """Of each row, so that their sum stands for a set of rows."""


class Engine:
    """Safe across threads, which take turns."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._database = Database()
        self._loaded: dict[str, _Loaded] = {}
        self._turn = threading.Lock()

    def query(self, sql: str, extra: ExtraTables, admits: Admits | None, limit: int) -> QueryResult:
        try:
            tree = parsed(sql)
            names = list(dict.fromkeys(table.name.lower() for *_, table in table_uses(tree)))
            with self._turn:
                return self._with_tables(tree, names, extra, admits, max(limit, 0))
        except RecursionError as error:
            raise refusal("the query is nested too deeply") from error
        except sqlglot.errors.SqlglotError as error:
            raise refusal(f"the query is not SQL that SQLite can run: {error!s:.200}") from error

    def _with_tables(
        self,
        tree: exp.Query,
        names: list[str],
        extra: ExtraTables,
        admits: Admits | None,
        limit: int,
    ) -> QueryResult:
        given = {name.lower(): name for name in extra}
        used: dict[str, _Loaded] = {}
        try:
            for name in names:
                if name in given:
                    table = table_of_records(extra[given[name]])
                    used[name] = self._load(table, replace(table.info, name=given[name]))
                else:
                    used[name] = self._stored(name, admits, list(given))
            with self._database.reading(used):
                return self._result(tree, used, limit)
        finally:
            for name in given.keys() & names:
                self._database.drop_extra(name)

    def _stored(self, name: str, admits: Admits | None, others: list[str]) -> _Loaded:
        entry = self._catalog.entries.get(name)
        if not entry or not self._catalog.is_admitted(entry.info, admits):
            names = [*others, *(info.name for info in self._catalog.tables(admits))]
            near = difflib.get_close_matches(name, names, _NAMES_OFFERED, cutoff=0)
            offer = f"the nearest are {', '.join(near)}" if near else "the documents have none"
            raise refusal(f"there is no table {name:.80}; {offer}")
        if name not in self._loaded:
            table = self._catalog.read(entry.document)[entry.nth]
            info = replace(table.info, name=name, document=entry.info.document)
            self._loaded[name] = self._load(table, info)
        return self._loaded[name]

    def _load(self, table: Table, info: TableInfo) -> _Loaded:
        self._database.load(info.name, table, is_extra=info.document is None)
        # Values, not text: the other rows can change how a cell is read. Empty cells are left
        # out, so that a column which only a new row fills changes no other row.
        names = [column.name for column in info.columns]
        digests = b"".join(
            hashlib.blake2b(_spelled(names, row), digest_size=8).digest()
            for row in zip(*table.values, strict=True)
        )
        return _Loaded(info, table.starts, table.ends, np.frombuffer(digests, dtype="<u8"))

    def _result(self, tree: exp.Query, used: dict[str, _Loaded], limit: int) -> QueryResult:
        infos = {name: table.info for name, table in used.items()}
        labels = [_label(result) for result in tree.selects]
        tree = mended(tree, infos)
        columns, rows, row_count = self._fetched(written(tree), infos, limit)
        notes = [f"{info.name}: {note}" for info in infos.values() for note in info.notes]
        inputs = input_rows(self._database, tree, infos, notes)
        stored = {name: found for name, found in inputs.items() if infos[name].document}
        first = rows_shown(self._database, tree, stored, limit)
        sums = sorted(f"{n} {len(r)} {used[n].digests[r].sum()}" for n, r in inputs.items())
        return QueryResult(
            columns=columns if "*" in labels else labels,
            rows=rows,
            row_count=row_count,
            tables=list(infos.values()),
            inputs=list(islice(self._hits(used, first, stored), MAX_INPUTS)),
            input_count=sum(map(len, stored.values())),
            extra_inputs={infos[n].name: r.tolist() for n, r in inputs.items() if n not in stored},
            fingerprint=hashlib.sha256("\n".join(sums).encode()).hexdigest(),
            notes=notes,
        )

    def _fetched(
        self, sql: str, infos: dict[str, TableInfo], limit: int
    ) -> tuple[list[str], list[tuple[Value, ...]], int]:
        rows, size = [], 0
        try:
            with self._database.run(sql) as cursor:
                for row in islice(cursor, limit):
                    rows.append(tuple(map(_plain, row)))
                    size += sum(len(value) for value in rows[-1] if isinstance(value, str))
                    if size > MAX_RESULT_CHARS:
                        raise refusal(f"the result is past {MAX_RESULT_CHARS:,} characters")
                count = len(rows) + sum(1 for _ in cursor)
                return [column[0] for column in cursor.description], rows, count
        except QueryError as error:
            if "no such column" not in str(error):
                raise
            has = (f"{n} has {', '.join(c.name for c in i.columns):.600}" for n, i in infos.items())
            raise refusal(f"{error}; {'; '.join(has)}; text goes in 'single quotes'") from error

    def _hits(self, used: dict[str, _Loaded], first: Rows, stored: Rows) -> Iterator[Hit]:
        rows = (
            (name, row)
            for name, found in chain(first.items(), stored.items())
            if name in stored
            for row in found[:MAX_INPUTS].tolist()
        )
        for name, row in dict.fromkeys(rows):
            yield self._catalog.corpus.hit(used[name].starts[row], used[name].ends[row])


def _label(result: exp.Expr) -> str:
    """As the query has it, before it was mended."""
    is_named = isinstance(result, exp.Alias | exp.Column | exp.Star)
    return result.output_name if is_named else result.sql(comments=False)


def _spelled(names: list[str], row: tuple[Value, ...]) -> bytes:
    cells = [
        f"{n}\0{v}".removesuffix(".0") for n, v in zip(names, row, strict=True) if v is not None
    ]
    return "\0".join(cells).encode()


def _plain(value: Value | bytes) -> Value:
    """Binary fractions leave 0.1 + 0.2 with a tail that is in no document."""
    if isinstance(value, float):
        short = float(f"{value:.12g}")
        return short if abs(short - value) <= 1e-13 * abs(value) else float(f"{value:.15g}")
    return value.hex() if isinstance(value, bytes) else value
