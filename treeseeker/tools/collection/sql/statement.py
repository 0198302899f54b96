"""Parses a query, refuses what is not a plain SELECT, and mends SQLite's silent mistakes."""

from collections.abc import Iterator, Mapping

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.scope import Scope, traverse_scope

from treeseeker.tools.collection.results import Column, QueryError, TableInfo

MAX_SQL_CHARS = 10_000
READ_ONLY = "only one SELECT can run: the tables are read-only, and nothing else can be reached"
_COMPARISONS = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between)
_ARITHMETIC = (exp.Sum, exp.Avg, exp.Add, exp.Sub, exp.Mul, exp.Div)
_DATE_PARTS = {"year", "month", "day"}


def parsed(sql: str) -> exp.Query:
    if len(sql) > MAX_SQL_CHARS:
        raise QueryError(f"the query is past the limit of {MAX_SQL_CHARS:,} characters")
    sql = sql.encode(errors="replace").decode().replace("\0", " ")
    try:
        first = next((token.text for token in sqlglot.tokenize(sql, "sqlite")), "")
        if first.upper() not in ("SELECT", "WITH", "(", "FROM"):
            raise QueryError(READ_ONLY)
        trees = [t for t in sqlglot.parse(sql, "sqlite") if t and not isinstance(t, exp.Semicolon)]
    except sqlglot.errors.ParseError as error:
        near = error.errors[0].get("highlight") if error.errors else ""
        raise refusal(f"the query is not valid SQL near {near!r:.60}") from error
    except sqlglot.errors.SqlglotError as error:
        raise refusal("the query is not valid SQL; is a quotation mark left open?") from error
    tree = trees[0].unnest()
    if len(trees) > 1 or not isinstance(tree, exp.Query) or tree.find(exp.Into, exp.DML, exp.DDL):
        raise QueryError(READ_ONLY)
    return tree


def written(tree: exp.Expr) -> str:
    """SQLite takes a misspelt "name" for a string, but never a misspelt `name`."""
    tree = tree.copy()
    for name in tree.find_all(exp.Identifier):
        if name.quoted:
            name.set("this", "`{}`".format(name.name.replace("`", "``")))
            name.set("quoted", False)
    return tree.sql("sqlite", comments=False, unsupported_level=sqlglot.ErrorLevel.RAISE)


def refusal(reason: str) -> QueryError:
    return QueryError(" ".join(reason.split()))


def table_uses(tree: exp.Query) -> Iterator[tuple[Scope, str, exp.Table]]:
    """Each mention of a stored table, with its SELECT and its alias there."""
    for scope in traverse_scope(tree):
        defined = {name.lower() for name in scope.cte_sources}
        for table in scope.tables:
            if table.db or not isinstance(table.this, exp.Identifier):
                raise refusal(f"{table.sql():.60} is not one of the tables; {READ_ONLY}")
            if table.name.lower() not in defined:
                yield scope, table.alias_or_name, table


def mended(tree: exp.Query, tables: Mapping[str, TableInfo]) -> exp.Query:
    """Refuses arithmetic on text, which SQLite would take for zero, and makes 1 / 2 a half."""
    for column in tree.find_all(exp.Column):
        if kinds := list(_columns_named(column, tables)):
            _check_use(column, kinds)
    for node in reversed(list(tree.walk())):
        if isinstance(node, exp.Div):
            node.set("typed", False)
        elif isinstance(node, exp.Like | exp.ILike):
            # SQLite's LIKE is blind to case in ASCII alone.
            sides = {side: node.args[side] for side in ("this", "expression")}
            if not node.expression.sql().isascii():
                sides = {side: exp.Lower(this=value) for side, value in sides.items()}
            node.replace(exp.Like(**node.args | sides))
        elif isinstance(node, exp.Median):
            node.replace(exp.AnonymousAggFunc(this="median", expressions=[node.this]))
        elif isinstance(node, exp.Left):
            node.replace(exp.func("substr", node.this, "1", node.expression))
        elif isinstance(node, exp.Right):
            node.replace(exp.func("substr", node.this, -node.expression))
        elif isinstance(node, exp.Extract) and node.name.lower() in _DATE_PARTS:
            node.replace(exp.Anonymous(this=node.name, expressions=[node.expression]))
        elif isinstance(node, exp.Cast) and node.to.is_type(*exp.DataType.TEMPORAL_TYPES):
            function = "date" if node.to.is_type("date") else "datetime"
            node.replace(exp.Anonymous(this=function, expressions=[node.this]))
    return tree


def _columns_named(column: exp.Column, tables: Mapping[str, TableInfo]) -> Iterator[Column]:
    """What the name may mean, if that is surely a stored column."""
    select = column.parent_select
    sources = [select.args.get("from_"), *select.args.get("joins", [])] if select else []
    for source in filter(None, sources):
        table = source.this
        if column.table.lower() in ("", table.alias_or_name.lower()):
            info = tables.get(table.name.lower()) if isinstance(table, exp.Table) else None
            yield from (c for c in (info.columns if info else []) if c.name == column.name.lower())


def _check_use(column: exp.Column, kinds: list[Column]) -> None:
    use, types = column.parent, {kind.type for kind in kinds}
    if use is None or (column.find_ancestor(exp.Order, exp.Having) and _is_alias(column)):
        return
    literals = [node for node in use.iter_expressions() if isinstance(node, exp.Literal)]
    is_compared = isinstance(use, _COMPARISONS) and any(node.is_number for node in literals)
    is_cast = isinstance(use, exp.Cast) and use.to.is_type(*exp.DataType.NUMERIC_TYPES)
    if types == {"text"} and (isinstance(use, _ARITHMETIC) or is_compared or is_cast):
        raise refusal(f"{column.name} is text; number({column.name}) gives the number in a cell")
    if types == {"date"} and isinstance(use, (*_ARITHMETIC, *_COMPARISONS, exp.EQ, exp.NEQ)):
        is_odd = any(node.is_number or not node.name[:4].isdigit() for node in literals)
        if is_odd or isinstance(use, _ARITHMETIC):
            raise refusal(
                f"{column.name} holds dates such as '2024-03-09'; compare it with those, or use"
                f" year({column.name}), month({column.name}) or julianday({column.name})"
            )


def _is_alias(column: exp.Column) -> bool:
    select = column.parent_select
    return any(e.alias.lower() == column.name.lower() for e in select.selects) if select else False
