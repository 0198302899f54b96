"""A JSON Schema as the fields to research, and a value from a quote as its field's type."""

import math
import re
from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any

from treeseeker.errors import SettingsError
from treeseeker.state.jobs import FieldSpec
from treeseeker.text.dates import calendar_date, date_within
from treeseeker.text.numbers import quantity
from treeseeker.text.words import clip, tokens

MAX_FIELDS = 30
_MAX_DEPTH = 6
_SCALARS = ("string", "integer", "number", "boolean")

_DENYING = {"no", "not", "non", "never", "former", "formerly", "once", "previously", "or", "and"}

Schema = Mapping[str, Any]


def fields_of(schema: object) -> list[FieldSpec]:
    found = []
    try:
        if not isinstance(schema, Mapping) or not _resolved(schema, schema).get("properties"):
            raise SettingsError("schema: it must describe an object that has properties")
        for field in _fields(schema, schema, "", 0):
            found.append(field)
            if len(found) > MAX_FIELDS:
                raise SettingsError(f"schema: it has more than {MAX_FIELDS} fields")
    except (AttributeError, KeyError, TypeError, RecursionError):
        raise SettingsError("schema: it is not a valid JSON Schema") from None
    return found


def _resolved(part: Schema, root: Schema) -> Schema:
    """With any reference followed, and any `null` alternative left out."""
    if reference := part.get("$ref"):
        target = root
        for key in reference.split("/")[1:]:
            target = target[key]
        return _resolved({**target, **{k: v for k, v in part.items() if k != "$ref"}}, root)
    for key in ("anyOf", "oneOf", "allOf"):
        if options := [option for option in part.get(key, []) if option.get("type") != "null"]:
            return _resolved({**options[0], **{k: v for k, v in part.items() if k != key}}, root)
    if isinstance(part.get("type"), list):
        return {**part, "type": next((name for name in part["type"] if name != "null"), None)}
    return part


def _fields(part: Schema, root: Schema, name: str, depth: int) -> Iterator[FieldSpec]:
    if depth > _MAX_DEPTH:
        raise SettingsError(f"schema: {name} is nested too deeply, or contains itself")
    part = _resolved(part, root)
    description = clip(str(part.get("description", "")), 400)
    is_list = part.get("type") == "array"
    part = _resolved(part.get("items", {}), root) if is_list else part
    if properties := part.get("properties"):
        if is_list and "[]" in name:
            raise SettingsError(f"schema: {name} is a list of objects inside another")
        prefix = f"{name}{'[]' * is_list}." * bool(name)
        for key, child in properties.items():
            if not key.strip() or re.search(r"[.{}]|\[\]", key):
                raise SettingsError(f"schema: the name {key!r} is empty or has a dot or bracket")
            yield from _fields(child, root, prefix + key, depth + 1)
        return
    kind = "date" if part.get("format") == "date" else part.get("type") or "string"
    if kind not in (*_SCALARS, "date"):
        raise SettingsError(f"schema: {name} must be one of {', '.join(_SCALARS)}, or a list")
    choices = [choice for choice in part.get("enum", []) if isinstance(choice, str)]
    yield FieldSpec(name=name, description=description, type=kind, is_list=is_list, choices=choices)


def _chosen(choices: list[str], text: str) -> str | None:
    """The choice that the text ends in: "a port city" is a city, "no longer active" nothing."""
    words = text.casefold().strip(" .").split()
    spelled = {choice: choice.casefold().replace("_", " ").split() for choice in choices}
    as_expected_type = [
        choice for choice, own in spelled.items() if own and words[-len(own) :] == own
    ]
    best = max(as_expected_type, key=len, default=None)
    return best if best and not _DENYING & set(words[: -len(spelled[best])]) else None


def coerced(field: FieldSpec, text: str, context: str = "") -> object | None:
    """None where the text is no value of that type. Nothing is guessed to make it one."""
    if field.choices:
        return _chosen(field.choices, text)
    day = calendar_date(date_within(text) or "") or ()
    match field.type:
        case "boolean":
            return {"yes": True, "no": False}.get(" ".join(tokens(text)))
        case "date":
            try:
                return date(*day).isoformat()
            except (TypeError, ValueError):
                return None
        case "integer" if day and "year" in f"{field.name} {field.description}".lower():
            return day[0]
        case "integer" | "number":
            number = None if len(day) > 1 else quantity(text, context)
            if number is not None and math.isclose(number, round(number), rel_tol=1e-12):
                return round(number)
            return number if field.type == "number" else None
    return text
