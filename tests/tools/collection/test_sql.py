import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from treeseeker.settings import Settings
from treeseeker.tools.collection import Overview, QueryError, ScanRequest
from treeseeker.tools.collection.sql import database, engine
from treeseeker.tools.search.local import LocalDocuments

JOBS = """Company,City,Jobs,Date
Acme,Köln,40,2024-01-05
Bolt,Lyon,40,2024-02-06
Acme,Lyon,5,2023-03-07
Cirrus,Oslo,90,2024-04-08
"""
ACME = "SELECT sum(jobs) FROM jobs WHERE company = 'Acme'"


@pytest.fixture
def index(collection):
    return collection({"jobs.csv": JOBS, "cities.csv": "City,Land\nLyon,FR\nOslo,NO\n"})


def quotes(result):
    return [hit.passage.text[hit.start : hit.end] for hit in result.inputs]


def test_a_sum_comes_with_the_rows_that_went_in_as_they_are_written(index):
    result = index.query(ACME)
    assert (result.columns, result.rows, result.input_count) == (["SUM(jobs)"], [(45,)], 2)
    assert quotes(result) == [
        "Company: Acme | City: Köln | Jobs: 40 | Date: 2024-01-05",
        "Company: Acme | City: Lyon | Jobs: 5 | Date: 2023-03-07",
    ]
    assert [table.document.uri for table in result.tables] == [result.inputs[0].document.uri]


@pytest.mark.parametrize(
    ("sql", "count"),
    [
        ("SELECT count(*) FROM jobs", 4),
        ("SELECT count(*) FROM jobs WHERE jobs > 1000", 0),
        ("SELECT jobs * 2 AS twice FROM Jobs j WHERE twice > 100", 1),
        ("SELECT sum(jobs) FROM jobs JOIN cities USING (city) WHERE land = 'FR'", 3),
        ("WITH a AS (SELECT * FROM jobs WHERE jobs = 40) SELECT count(*) FROM a", 2),
        ("WITH a AS (SELECT 5 AS n) SELECT * FROM jobs WHERE jobs IN (SELECT n FROM a)", 1),
        ("SELECT * FROM jobs WHERE jobs > (SELECT avg(jobs) FROM jobs)", 4),
        ("SELECT * FROM cities c WHERE EXISTS (SELECT 1 FROM jobs WHERE city = c.city)", 6),
    ],
)
def test_the_inputs_are_the_rows_that_pass_the_filter_or_else_all(index, sql, count):
    result = index.query(sql)
    assert result.input_count == len(result.inputs) == count


def test_capped_inputs_begin_with_those_of_the_winner(index, monkeypatch):
    monkeypatch.setattr(engine, "MAX_INPUTS", 1)
    result = index.query("SELECT city FROM jobs GROUP BY city ORDER BY sum(jobs) DESC LIMIT 1")
    assert (result.rows, result.input_count) == ([("Oslo",)], 4)
    assert ["Oslo" in quote for quote in quotes(result)] == [True]


def test_the_fingerprint_changes_with_the_inputs_and_only_with_them(collection):
    def fingerprint(text):
        return collection({"jobs.csv": text}).query(ACME).fingerprint

    header, *rows = JOBS.splitlines()
    first = fingerprint(JOBS)
    assert fingerprint("\n".join([header, "Dyne,Rome,1.5,", *reversed(rows)])) == first
    assert fingerprint(JOBS.replace("Lyon,5", "Lyon,6")) != first
    assert fingerprint(JOBS + rows[0]) != first


def test_an_update_reaches_the_next_query(index, docs):
    assert index.query(ACME).rows == [(45,)]
    (docs / "jobs.csv").write_text(JOBS + "Acme,Rome,1,2024-05-09\n")
    index.update()
    assert index.query(ACME).rows == [(46,)]


def test_a_result_past_the_limit_has_its_true_count(index):
    result = index.query("SELECT * FROM jobs", limit=1)
    assert (len(result.rows), result.row_count, result.columns[0]) == (1, 4, "company")


@pytest.mark.parametrize(
    ("sql", "value"),
    [
        ("SELECT jobs / 2 FROM jobs WHERE jobs = 5", 2.5),
        ("SELECT 0.1 + 0.2", 0.3),
        ("SELECT jobs FROM jobs WHERE city ILIKE 'KÖ%'", 40),
        ("SELECT count(*) FROM jobs WHERE city NOT LIKE 'KÖ%'", 3),
        ("SELECT count(*) FROM jobs WHERE city REGEXP '^(lyon|oslo)$'", 3),
        ("SELECT count(*) FROM jobs WHERE year(date) = 2024 AND EXTRACT(month FROM date) < 3", 2),
        ("SELECT count(*) FROM jobs WHERE date >= DATE '2024-02-01'", 2),
        ("SELECT median(jobs) FROM jobs", 40),
        ("SELECT number('PEP 1,200')", 1200),
        ("SELECT iso_date('04-Mar-2011')", "2011-03-04"),
        (r"SELECT regexp_extract('pep-0008.rst', '(\d+)\.')", "0008"),
        ("SELECT left('abcd', 1) || right('abcd', 2); -- done", "acd"),
    ],
)
def test_common_sql_means_what_its_author_expects(index, sql, value):
    assert index.query(sql).rows == [(value,)]


@pytest.mark.parametrize(
    "results",
    [
        "strftime('%Y-%m', date), date(date, '+1 month', 'start of month'), julianday(date)",
        "substr(city, -2), instr(city, 'o'), replace(city, 'o', ''), trim(city, 'Ln')",
        "iif(jobs > 9, 'a', 'b'), ifnull(NULL, 1), max(jobs, 50), min(jobs, 9), jobs % 7",
        "printf('%05d', jobs), round(jobs * 0.333, 1), CAST(jobs * 1.5 AS INT), city GLOB 'L*'",
        "sum(jobs) OVER (ORDER BY date), lag(jobs) OVER (ORDER BY city DESC, date), 'it''s \\'",
        "group_concat(city, '; '), total(jobs), count(DISTINCT city), sum(jobs) FILTER (WHERE 0)",
    ],
)
def test_sqlite_s_own_functions_pass_through_unchanged(index, results):
    bare = sqlite3.connect(":memory:")
    bare.execute("CREATE TABLE jobs (company, city, jobs, date)")
    bare.executemany("INSERT INTO jobs VALUES (?, ?, ?, ?)", index.query("SELECT * FROM jobs").rows)
    sql = f"SELECT {results} FROM jobs"
    assert index.query(sql).rows == bare.execute(sql).fetchall()
    bare.close()


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        ('SELECT "citty" FROM jobs', "no such column: citty; jobs has company, city"),
        ("SELECT * FROM job", "the nearest are jobs"),
        ("SELECT sum(city) FROM jobs", "city is text"),
        ("SELECT * FROM jobs WHERE date > 2023", "holds dates"),
        ("SELECT * FROM jobs WHERE date = '01/05/2024'", "holds dates"),
        ("SELECT * FROM jobs WHERE city REGEXP '('", "not valid"),
        ("SELECT FROM WHERE", "not valid SQL"),
        ("SELECT 'open", "quotation mark"),
        ("", "only one SELECT"),
        (f"SELECT {'(' * 900}1{')' * 900}", "nested too deeply|not valid"),
        (f"SELECT '{'a' * 10_000}'", "10,000 characters"),
    ],
    ids=lambda value: value[:24],
)
def test_a_mistake_is_refused_in_one_line_that_says_what_to_change(index, sql, reason):
    with pytest.raises(QueryError, match=reason) as refusal:
        index.query(sql)
    assert "\n" not in str(refusal.value)


def test_nothing_can_be_written_attached_loaded_or_read_from_elsewhere(index, tmp_path):
    path = tmp_path / "other.db"
    for sql in [
        "DELETE FROM jobs",
        "WITH a AS (SELECT 1) UPDATE jobs SET jobs = 0",
        "SELECT 1; DROP TABLE jobs",
        "SELECT * INTO copy FROM jobs",
        f"ATTACH '{path}' AS other",
        f"VACUUM INTO '{path}'",
        "PRAGMA writable_schema = 1",
        f"SELECT load_extension('{path}')",
        f"SELECT * FROM read_csv('{path}')",
        f"SELECT * FROM '{path}'",
        f"SELECT readfile('{path}')",
        "SELECT * FROM pragma_database_list",
        "SELECT * FROM main.sqlite_master",
    ]:
        with pytest.raises(QueryError, match=r"read-only|no table|no such function"):
            index.query(sql)
    assert index.query(ACME).rows == [(45,)]
    assert not path.exists()


def test_a_query_past_its_time_or_memory_is_refused_and_the_next_one_runs(index, monkeypatch):
    growing = "WITH RECURSIVE r(x) AS (SELECT {} UNION ALL SELECT {} FROM r) SELECT {} FROM r"
    with pytest.raises(QueryError, match="limit of memory"):
        index.query(growing.format("'a'", "x || x", "count(x)"))
    with pytest.raises(QueryError, match="result is past"):
        index.query(growing.format("hex(zeroblob(400000))", "x", "x"))
    with monkeypatch.context() as patch, pytest.raises(QueryError, match=r"limit of 0\.05 seconds"):
        patch.setattr(database, "MAX_QUERY_SECONDS", 0.05)
        index.query(growing.format(1, "x + 1", "max(x)"))
    assert index.query(ACME).rows == [(45,)]


def test_headers_and_cells_that_look_like_sql_stay_text(collection):
    text = 'Name,"x""); DROP TABLE t; --"\n"\'); DELETE FROM t; --",=1+1\n'
    result = collection({"t.csv": text}).query("SELECT name, x_drop_table_t FROM t")
    assert result.rows == [("'); DELETE FROM t; --", "=1+1")]


def test_extra_tables_are_typed_and_last_for_one_query(index):
    extra = {"found": [{"City": "Lyon", "Sum": "1,200"}, {"City": "Rome", "Sum": "3.5"}], "no": []}
    result = index.query("SELECT land, sum FROM found JOIN cities USING (city)", extra)
    assert (result.rows, result.extra_inputs) == ([("FR", 1200)], {"found": [0]})
    assert quotes(result) == ["City: Lyon | Land: FR"]
    assert index.query("SELECT count(*) FROM no", extra).rows == [(0,)]
    assert index.query("SELECT count(*) FROM cities", {"cities": extra["found"][:1]}).rows == [(1,)]
    assert index.query("SELECT count(*) FROM cities").rows == [(2,)]
    with pytest.raises(QueryError, match="no table found"):
        index.query("SELECT * FROM found")


def test_a_table_that_is_not_admitted_is_out_of_reach_even_once_loaded(index):
    def admits(document):
        return not document.uri.endswith("jobs.csv")

    index.query(ACME)
    assert [table.name for table in index.tables(admits)] == ["cities"]
    for sql in [ACME, "SELECT 1 IN jobs", "SELECT (1, 2, 3, 4) IN jobs"]:
        with pytest.raises(QueryError):
            index.query(sql, admits=admits)


def test_threads_do_not_see_each_other_s_extra_tables(index):
    def ask(n):
        return index.query(
            "SELECT sum(n) + count(*) FROM mine, jobs", {"mine": [{"n": str(n)}]}
        ).rows

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, range(12))) == [[(4 * n + 4,)] for n in range(12)]


async def test_every_operation_can_be_awaited(docs, tmp_path):
    for name, text in {"jobs.csv": JOBS, "a.md": "One.", "b.MD": "Two.", "c.pdf": "%PDF-"}.items():
        (docs / name).write_text(text)
    local = LocalDocuments(Settings(docs=[docs], home=tmp_path / "home"), progress=False)
    assert await local.overview() == Overview({"md": 2, "csv": 1}, characters=236, unreadable=1)
    assert (await local.scan(ScanRequest("acme"))).matches == 2
    assert [table.row_count for table in await local.tables()] == [4]
    assert (await local.query(ACME)).rows == [(45,)]
