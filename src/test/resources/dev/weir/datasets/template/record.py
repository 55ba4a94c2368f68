"""Records what Jinja2 prints for templates.txt and for generated expressions, in outputs.jsonl.

Usage: python record.py [SEED [COUNT]], with Python 3.12 and Jinja2 3.1. A refusal is a null.
"""
import datetime as dt
import json
import random
import sys
from pathlib import Path

import jinja2

HERE = Path(__file__).parent
SEED = int(sys.argv[1]) if len(sys.argv) > 1 else 1
COUNT = int(sys.argv[2]) if len(sys.argv) > 2 else 2000
JINJA = jinja2.Environment(extensions=["jinja2.ext.do"], optimized=False)
VARIABLES = json.loads((HERE / "variables.json").read_text()) | {
    "day": dt.date(2024, 2, 29), "moment": dt.datetime(2024, 2, 29, 13, 5, 9, 250000)}

# Each capital letter after $ stands for an integer, number, text, list or anything.
LEAVES = {
    "I": ["n", "0", "1", "2", "3", "(-1)", "(-4)", "true"],
    "N": ["x", "0.1", "(-7.25)", "1e-7", "1e22", "12345.6785", "(10**20)", "n", "0.0", "(-3)"],
    "S": ["name", "''", "'a'", "' b,c '", "'-12'", "'3.50'", "'😀l'", "'A b\\nC'"],
    "L": ["ids", "words", "[]", "(1, 2.0)", "['b', 'B']"],
    "X": ["none", "missing", "rates", "day"],
}
FORMS = {
    "I": ["($I + $I)", "($I - $I)", "($I // $I)", "($I % $I)", "($L|length)", "$S.find($S)", "$S.rfind($S)",
          "$S.count($S)", "($X == $X)", "($X < $X)", "($X in $L)", "($S in $S)", "(not $X)"],
    "N": ["($N + $N)", "($N - $I)", "($N * $N)", "($N / $N)", "($N // $N)", "($N % $N)", "($N ** $I)", "($N|abs)",
          "($N|round($I))", "($N|round($I, 'floor'))", "($X|int)", "($X|float)", "([$N, $N, $N]|sum)", "([$N, $N]|max)"],
    "S": ["($X ~ $X)", "($S * $I)", "$S[$I:$I]", "$S[::$I]", "($X|upper)", "($X|title)", "$S.title()", "($S|trim)",
          "$S.strip($S)", "$S.replace($S, $S, $I)", "$S.center(n + $I)", "$S.zfill(n)", "($S|indent($I))",
          "($S|truncate(4, leeway=0))", "('%s|%r' % ($X, $X))", "('%+9.2f|%g|%d' % ($N, $N, $N))", "('%.2e' % $N)",
          "'{:,.1f}'.format($N)", "'{:_>12}'.format($N)", "'{:^6}'.format($S)", "$S.join($L)"],
    "L": ["[$X, $X]", "($X, $X)", "($L + $L)", "$L[$I:]", "$L[$I:$I:$I]", "($L|sort)", "($L|unique|list)",
          "($L|reverse|list)", "($L|select|list)", "($L|map('string')|list)", "$S.split($S)", "$S.rsplit(none, $I)",
          "$S.partition($S)", "(range($I, $I, $I)|list)"],
    "X": ["$I", "$N", "$S", "$L", "($X or $X)", "($X and $X)", "($X if $X)", "$L[$I]", "($X|default($X, true))", "{$S: $X}"],
}


def expand(form, depth, chance):
    head, mark, rest = form.partition("$")
    if not mark:
        return form
    choices = FORMS if depth > 0 and chance.random() < 0.7 else LEAVES
    return head + expand(chance.choice(choices[rest[0]]), depth - 1, chance) + expand(rest[1:], depth, chance)


def output(template):
    try:
        return JINJA.from_string(template).render(VARIABLES)
    except Exception:
        return None


templates = []
for line in (HERE / "templates.txt").read_text().splitlines():
    if line.startswith("= "):
        templates += ["{{ %s }}" % expression for expression in line[2:].split(" ; ")]
    elif not line.startswith("# "):
        templates.append(line.replace("⏎", "\n"))
chance = random.Random(SEED)
for _ in range(COUNT):
    templates.append("{{ %s }}" % expand(chance.choice(FORMS[chance.choice("INSL")]), 2, chance))

lines = [json.dumps([template, output(template)], ensure_ascii=False) for template in dict.fromkeys(templates)]
(HERE / "outputs.jsonl").write_text("\n".join(lines) + "\n")
