"""Records what Polars answers to queries.txt and to generated queries, in answers.jsonl.

Usage: python record.py [SEED [COUNT]], with Polars 1.44.
"""
import datetime as dt
import json
import math
import os
import random
import sys
from decimal import Decimal
from pathlib import Path

os.environ["POLARS_MAX_THREADS"] = "1"
import polars as pl

HERE = Path(__file__).parent
SEED = int(sys.argv[1]) if len(sys.argv) > 1 else 1
COUNT = int(sys.argv[2]) if len(sys.argv) > 2 else 400

TYPES = {
    "BIGINT": pl.Int64, "INTEGER": pl.Int32, "DOUBLE": pl.Float64, "FLOAT": pl.Float32,
    "DECIMAL(8,2)": pl.Decimal(8, 2), "DECIMAL(12,4)": pl.Decimal(12, 4), "VARCHAR": pl.String,
    "DATE": pl.Date, "TIMESTAMP": pl.Datetime("us"), "TIMESTAMP WITH TIME ZONE": pl.Datetime("us", "UTC"),
    "BOOLEAN": pl.Boolean, "INTEGER[]": pl.List(pl.Int32),
    'STRUCT(x INTEGER, "y z" DECIMAL(4,1))': pl.Struct({"x": pl.Int32, "y z": pl.Decimal(4, 1)}),
}

# The forms of each type of expression. A capital letter in braces is an expression of that type.
LEAVES = {
    "I": ["b", "i::bigint", "_row_num", "2", "3", "-4"], "F": ["f", "f", "0.5", "-2.25"], "D": ["d", "e"],
    "S": ["s", "g", "'b'"], "B": ["k"], "T": ["t", "ts::date"],
}
FORMS = {
    "I": ["({I} + {I})", "({I} - {I})", "({I} * {I})", "({I} // {I})", "({I} % {I})", "abs({I})", "({F} // {I})",
          "length({S})::bigint", "strpos(g, 'y')::bigint", "try_cast({F} as bigint)", "({D})::bigint",
          "extract(week from {T})::bigint", "coalesce({I}, {I})", "nullif({I}, {I})", "greatest({I}, {I})",
          "case when {B} then {I} else {I} end"],
    "F": ["({I} / {I})", "({F} * {I})", "({F} + {D})", "({F} - {F})", "({F} % {I})", "round({F}, 1)", "round({F})",
          "floor({F})", "sqrt({I})", "least({F}, {I})", "greatest({F}, {D})", "({D})::double",
          "case when {B} then {D} else {F} end"],
    "D": ["({D} + {D})", "({D} - {I})", "({D} * {D})", "({D} * {I})", "({D} / {D})", "({D} / 8)", "({I} / {D})::decimal(18,4)",
          "round({D}, 1)", "ceil({D})", "abs({D})", "({D})::decimal(18,1)", "try_cast({F} as decimal(18,2))",
          "coalesce({D}, {I})"],
    "S": ["({S} || {S})", "({S} || {I})", "concat({S}, {D}, {B})", "upper({S})", "lower({S})", "initcap({S})",
          "trim({S})", "left({S}, 2)", "right({S}, -1)", "substr({S}, 0, 3)", "reverse({S})", "({T})::text",
          "replace({S}, 'b', 'xy')", "lpad({S}, 4, '.')", "split_part({S}, ' ', 2)", "coalesce({S}, {S})"],
    "B": ["({I} < {F})", "({D} >= {I})", "({D} = {D})", "({S} < {S})", "({S} like '%b%')", "({S} ~ '^\\w+$')",
          "({T} > '2024-01-31')", "({B} and {B})", "({B} or {B})", "(not {B})", "({F} is null)",
          "({I} in (0, 3, 7))", "({I} <=> {I})", "({F} between {I} and 5)"],
    "T": ["({T} + interval '1 month')", "({T} - interval '36 hours')", "coalesce({T}, {T})"],
}
AGGREGATES = ["count(*)", "count(distinct {S})", "sum({I})", "sum({D})", "avg({D})", "avg({I})", "median({I})",
              "min({S})", "max({F})", "max({T})", "stddev({I})", "first({D})", "sum({D}) / count(*)",
              "quantile_cont({D}, 0.25)", "sum({I}) filter (where {B})"]
WINDOWS = ["sum({I}) over (partition by g order by f)", "rank() over (order by {I} desc)",
           "row_number() over (partition by k order by {D})", "lag({S}) over (order by t desc)",
           "max({D}) over (partition by k)", "dense_rank() over (order by {S})"]
QUERIES = ["SELECT {X} FROM result", "SELECT {X}, {X} FROM result WHERE {B}",
           "SELECT _row_num FROM result ORDER BY {X} DESC, {X} LIMIT 5", "SELECT DISTINCT {X} FROM result",
           "SELECT {A} FROM result", "SELECT g, {A} AS a FROM result GROUP BY g ORDER BY g",
           "SELECT {W} AS w FROM result"]


def expand(form, depth, chance):
    """Each expression reads a column, as Polars treats one made only of constants differently."""
    head, brace, rest = form.partition("{")
    if not brace:
        return form
    kind = chance.choice("IFDSBT") if rest[0] == "X" else rest[0]
    special = {"A": AGGREGATES, "W": WINDOWS}.get(kind)
    if special or (depth > 0 and chance.random() < 0.7):
        part = expand(chance.choice(special or FORMS[kind]), depth - 1, chance)
    else:
        is_first = not head.strip().endswith(tuple("+-*/%<=>|"))
        part = chance.choice([leaf for leaf in LEAVES[kind] if not is_first or leaf[0].isalpha()])
    return head + part + expand(rest[2:], depth, chance)


def typed(value, kind):
    if value is None:
        return None
    if isinstance(kind, pl.Struct):
        return {field.name: typed(value[field.name], field.dtype) for field in kind.fields}
    readers = {pl.Decimal: Decimal, pl.Date: dt.date.fromisoformat, pl.Datetime: dt.datetime.fromisoformat}
    return readers.get(kind.base_type(), lambda same: same)(value)


def encoded(value):
    """As Squirrels sends it, but for a duration, which is in seconds."""
    match value:
        case float() if not math.isfinite(value): return None
        case Decimal(): return format(value, "f")
        case dt.timedelta(): return {"seconds": value.total_seconds()}
        case dt.date() | dt.time(): return value.isoformat().replace("+00:00", "Z")
        case list() | tuple(): return [encoded(item) for item in value]
        case dict(): return {name: encoded(item) for name, item in value.items()}
        case _: return value


def answer(query):
    frame = pl.SQLContext(result=RESULT).execute(query).collect()
    record = {"query": query, "columns": frame.columns, "rows": encoded(frame.rows())}
    return json.dumps(record, ensure_ascii=False, separators=(",", ":"))


table = json.loads((HERE / "result.json").read_text())
RESULT = pl.DataFrame([
    pl.Series(name, [typed(row[at], TYPES[kind]) for row in table["rows"]], dtype=TYPES[kind])
    for at, (name, kind) in enumerate(table["columns"].items())])

answers = []
for line in (HERE / "queries.txt").read_text().splitlines():
    if line.startswith(("SELECT", "WITH", "(SELECT")):
        answers.append(answer(line))
    elif not line.startswith("#"):
        answers += [answer(f"SELECT {items} FROM result") for items in line.split(" ; ")]

chance = random.Random(SEED)
for _ in range(COUNT):
    try:
        answers.append(answer(expand(chance.choice(QUERIES), 3, chance)))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
        pass  # Polars has no answer to compare with.
(HERE / "answers.jsonl").write_text("\n".join(answers) + "\n")
