"""A strict JSON Schema as a grammar for llama.cpp, allowing one line and no spare whitespace."""

import json
import re
from typing import Any

CHARACTER = r'char ::= [^"\\\x00-\x1F] | "\\" (["\\/bfnrt] | "u" [0-9a-fA-F]{4})'
INTEGER = '"-"? ("0" | [1-9] [0-9]{0,15})'
SCALARS = {
    "null": '"null"',
    "boolean": '("true" | "false")',
    "integer": INTEGER,
    "number": f'{INTEGER} ("." [0-9]{{1,16}})?',
}
LONGEST_COUNT = 1000
"""llama.cpp spells repetitions out, and refuses long ones. Validation holds larger limits."""
_PIECE = re.compile(r"\[\^([^]]*)]|(\[[^]]*]|\{[\d,]+}|[()|?*+])|\\?(.)")
"""Of a pattern: a negated class, what both notations write alike, or a character."""


def llguidance_grammar(schema: dict[str, Any], gap: str) -> str:
    """`gap` follows each comma and colon."""
    layout = {"whitespace_flexible": False, "item_separator": f",{gap}", "key_separator": f":{gap}"}
    return "%llguidance {}\nstart: %json " + json.dumps({**schema, "x-guidance": layout})


def gbnf_grammar(schema: dict[str, Any], gap: str) -> str:
    """The same in llama.cpp's own notation, for tokenizers whose spaces llguidance misreads."""
    return f"root ::= {_rule(schema, gap)}\n{CHARACTER}\n"


def _rule(node: dict[str, Any], gap: str) -> str:
    comma = _literal(f",{gap}")
    if "anyOf" in node:
        return f"({' | '.join(_rule(option, gap) for option in node['anyOf'])})"
    if values := node.get("enum") or _few_integers(node):
        return f"({' | '.join(_literal(json.dumps(v, ensure_ascii=False)) for v in values)})"
    if node["type"] == "object":
        fields = (
            f"{_literal(f'{json.dumps(name)}:{gap}')} {_rule(field, gap)}"
            for name, field in node["properties"].items()
        )
        return '"{" ' + f" {comma} ".join(fields) + ' "}"'
    if node["type"] == "array":
        item, least, most = _rule(node["items"], gap), node.get("minItems", 0), node.get("maxItems")
        more = _times(max(least - 1, 0), None if most is None else max(most - 1, 0))
        return f'"[" ({item} ({comma} {item}){more}){"" if least else "?"} "]"'
    if node["type"] == "string":
        quote = _literal('"')
        if pattern := node.get("pattern"):
            return f"{quote} {_PIECE.sub(_piece, pattern.strip('^$'))} {quote}"
        return f"{quote} char{_times(node.get('minLength', 0), node.get('maxLength'))} {quote}"
    return SCALARS[node["type"]]


def _piece(match: re.Match[str]) -> str:
    negated, alike, character = match.groups()
    return rf' [^"\\\x00-\x1F{negated}]' if negated else alike or f" {_literal(character)}"


def _few_integers(node: dict[str, Any]) -> range | None:
    if node.get("type") != "integer" or not {"minimum", "maximum"} <= node.keys():
        return None
    values = range(int(node["minimum"]), int(node["maximum"]) + 1)
    return values if len(values) <= LONGEST_COUNT else None


def _times(least: int, most: int | None) -> str:
    return f"{{{least},{'' if most is None or most > LONGEST_COUNT else most}}}"


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
