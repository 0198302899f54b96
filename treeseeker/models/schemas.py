"""A reply's pydantic model as the JSON Schema that providers accept in their strict modes."""

import json
from collections.abc import Collection
from functools import lru_cache
from typing import Any

from pydantic import BaseModel

LIMITS = {
    "minLength": "At least {} characters.",
    "maxLength": "At most {} characters.",
    "minItems": "At least {} items.",
    "maxItems": "At most {} items.",
    "minimum": "At least {}.",
    "maximum": "At most {}.",
    "exclusiveMinimum": "More than {}.",
    "exclusiveMaximum": "Less than {}.",
}
STRING_LIMITS = ("minLength", "maxLength")


def strict_schema(reply: type[BaseModel], in_words: Collection[str] = ()) -> dict[str, Any]:
    """Closed objects, every field required, and no references, defaults or titles.

    The limits named by `in_words` move into descriptions, for providers that refuse them.
    """
    schema: dict[str, Any] = json.loads(schema_text(reply, tuple(in_words)))
    return schema


@lru_cache(maxsize=256)
def schema_text(reply: type[BaseModel], in_words: tuple[str, ...] = ()) -> str:
    schema = reply.model_json_schema()

    def strict(node: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            # Inlined, because strict modes allow a reference no description beside it.
            node = schema["$defs"][node["$ref"].rpartition("/")[2]] | node
        dropped = ("$ref", "$defs", "title", "default", "discriminator")
        node = {key: value for key, value in node.items() if key not in dropped}
        if "const" in node:
            node["enum"] = [node.pop("const")]
        if options := node.pop("oneOf", None) or node.get("anyOf"):
            node["anyOf"] = [strict(option) for option in options]
        if "items" in node:
            node["items"] = strict(node["items"])
        if "properties" in node:
            node["properties"] = {name: strict(field) for name, field in node["properties"].items()}
            node["required"] = list(node["properties"])
            node["additionalProperties"] = False
        if words := [LIMITS[key].format(node.pop(key)) for key in in_words if key in node]:
            node["description"] = " ".join([node.get("description", ""), *words]).strip()
        return node

    return json.dumps(strict(schema), ensure_ascii=False)


@lru_cache(maxsize=256)
def schema_in_brief(reply: type[BaseModel]) -> str:
    """For a prompt: as a TypeScript type, which takes a third of the tokens of a JSON Schema."""
    return _type_of(json.loads(schema_text(reply, tuple(LIMITS))))


def _type_of(node: dict[str, Any]) -> str:
    if "enum" in node:
        written = "|".join(json.dumps(value, ensure_ascii=False) for value in node["enum"])
    elif "anyOf" in node:
        written = "|".join(map(_type_of, node["anyOf"]))
    elif "properties" in node:
        fields = (f"{name}: {_type_of(field)}" for name, field in node["properties"].items())
        written = f"{{{', '.join(fields)}}}"
    elif "items" in node:
        items = _type_of(node["items"])
        written = f"({items})[]" if node["items"].keys() & {"anyOf", "enum"} else f"{items}[]"
    else:
        written = node.get("type", "any")
    notes = " ".join(node[key] for key in ("description", "pattern") if key in node)
    return f"{written} /* {notes} */" if notes else written
