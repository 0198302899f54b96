"""Which rows of each table went into a query's result."""

from collections.abc import Mapping

import numpy as np
from sqlglot import exp
from sqlglot.optimizer.scope import Scope

from treeseeker.tools.collection.results import QueryError, TableInfo
from treeseeker.tools.collection.sql.database import Database
from treeseeker.tools.collection.sql.statement import table_uses, written

Rows = dict[str, np.ndarray]
"""The indexes of some rows of each table."""
_BYTES_A_ROW = 10
_MAX_ROWS_TO_RANK = 100_000


def input_rows(
    database: Database, tree: exp.Query, tables: Mapping[str, TableInfo], notes: list[str]
) -> Rows:
    """Those that pass the joins and the WHERE of a SELECT that reads them, in order."""
    chosen = {name: np.zeros(info.row_count, dtype=bool) for name, info in tables.items()}
    for scope, alias, table in table_uses(tree):
        name = table.name.lower()
        select = scope.expression
        if not (select.args.get("where") or select.args.get("joins")):
            chosen[name][:] = True
            continue
        try:
            sql = written(_passing(scope, alias))
            with database.run(sql, _BYTES_A_ROW * tables[name].row_count) as cursor:
                chosen[name][_indexes(cursor.fetchone()[0])] = True
        except QueryError:
            # A subquery that refers to the query around it cannot run alone.
            chosen[name][:] = True
            notes.append(f"all rows of {name} count as inputs, since the filter cannot run alone")
    return {name: np.flatnonzero(mask) for name, mask in chosen.items()}


def rows_shown(database: Database, tree: exp.Query, inputs: Rows, limit: int) -> Rows:
    """The rows behind the first rows of the result, where a ranking or HAVING picks a few."""
    picks = any(tree.args.get(clause) for clause in ("limit", "having"))
    is_small = sum(map(len, inputs.values())) <= _MAX_ROWS_TO_RANK
    if not (picks and is_small and isinstance(tree, exp.Select)) or tree.args.get("distinct"):
        return {}
    uses = [use for use in table_uses(tree) if use[0].expression is tree]
    totals = [node for node in tree.find_all(exp.AggFunc) if node.parent_select is tree]
    is_grouped = tree.args.get("group") or any(not n.find_ancestor(exp.Window) for n in totals)
    marked = tree.select(*(_listed(_rowid(a)) if is_grouped else _rowid(a) for _, a, _ in uses))
    try:
        with database.run(written(marked)) as cursor:
            rows = cursor.fetchmany(limit)
    except QueryError:
        return {}  # Only the order of the inputs is lost.
    return {
        table.name.lower(): _indexes(",".join(str(row[n]) for row in rows if row[n]))
        for n, (_, _, table) in enumerate(uses, -len(uses))
    }


def _passing(scope: Scope, alias: str) -> exp.Expression:
    select = scope.expression
    kept = {key: select.args[key] for key in ("from_", "joins", "where") if select.args.get(key)}
    rowid = _rowid(alias)
    listed = _listed(exp.Distinct(expressions=[rowid]) if "joins" in kept else rowid)
    # SQLite lets WHERE use a name that the list of results gives.
    used = {column.name.lower() for column in select.find_all(exp.Column)}
    named = [e.copy() for e in select.expressions if e.alias and e.alias.lower() in used]
    passing = exp.Select(expressions=[listed, *(e for e in named if not e.find(exp.Window))])
    for key, clause in kept.items():
        passing.set(key, [join.copy() for join in clause] if key == "joins" else clause.copy())
    # Each WITH around the SELECT may define a name that it uses.
    node: exp.Expr | None = select
    while node:
        if definitions := node.args.get("with_"):
            passing.set("with_", definitions.copy())
            passing = exp.select("*").from_(passing.subquery())
        node = node.parent
    return passing


def _rowid(alias: str) -> exp.Column:
    return exp.Column(this=exp.to_identifier("_rowid_"), table=exp.to_identifier(alias, True))


def _listed(value: exp.Expression) -> exp.Expression:
    """One text of all values reaches Python several times faster than a row for each."""
    return exp.Anonymous(this="group_concat", expressions=[value])


def _indexes(rowids: str | None) -> np.ndarray:
    return np.fromstring(rowids or "", dtype=np.int64, sep=",") - 1
