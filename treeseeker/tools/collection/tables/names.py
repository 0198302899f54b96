"""Names for SQL that need no quotes, so that no header or file name is ever read as SQL."""

import re
import sqlite3
import unicodedata
from collections.abc import Iterable
from contextlib import closing
from functools import lru_cache

import sqlglot
from sqlglot import exp

_MAX_CHARS = 60
_SIGNS = str.maketrans({"%": " percent ", "#": " number ", "'": "", "’": ""})


def sql_name(text: str, kind: str) -> str:
    """`kind` stands in for an empty name, and before one that cannot stand first."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.translate(_SIGNS)))
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", plain).casefold())
    name = "_".join(words)[:_MAX_CHARS].rstrip("_")
    if not name or name[0].isdigit() or name.startswith("sqlite_"):
        return f"{kind}_{name}".rstrip("_")
    return f"{name}_" if _is_keyword(name) else name


def numbered(names: Iterable[str]) -> list[str]:
    """The second "amount" becomes "amount_2"."""
    taken: dict[str, None] = {}
    counts: dict[str, int] = {}
    for name in names:
        unique = name
        while unique in taken:
            counts[name] = counts.get(name, 1) + 1
            unique = f"{name.rstrip('_')}_{counts[name]}"
        taken[unique] = None
    return list(taken)


@lru_cache(maxsize=4096)
def _is_keyword(name: str) -> bool:
    """Most keywords, such as `date`, can name a column. The parser and the engine know which."""
    if not name.isascii() or name.count("_") > 1:
        return False
    sql = f"SELECT {name}, sum({name}) FROM {name} WHERE {name} > 1 ORDER BY {name}"
    try:
        with closing(sqlite3.connect(":memory:")) as database:
            rows = database.execute(f"WITH {name} AS (SELECT 7 AS {name}) {sql}").fetchall()
        columns = list(sqlglot.parse_one(sql, "sqlite").find_all(exp.Column))
    except (sqlite3.Error, sqlglot.errors.SqlglotError):
        return True
    return rows != [(7, 7)] or len(columns) != 4
