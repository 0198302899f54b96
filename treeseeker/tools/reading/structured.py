"""JSON: a list of objects is a table, and any other value a line under the path of its keys."""

import json
import re
from collections.abc import Iterator
from typing import Any

from treeseeker.tools.reading.limits import UnreadableError
from treeseeker.tools.reading.passages import Block, Content

_SPACE = re.compile(r"[\s\ufeff]*")
_MAX_DEPTH = 100


class _Object(list[tuple[str, Any]]):
    """Pairs, since a dictionary would drop a key that is given twice."""


# Numbers stay as they were written: 1.10 is not 1.1, and an id of 20 digits is not rounded.
_DECODER = json.JSONDecoder(
    object_pairs_hook=_Object, parse_float=str, parse_int=str, parse_constant=str, strict=False
)


def parse(text: str, uri: str) -> Content:
    values = list(_values(text))
    return Content(list(_blocks(values[0] if len(values) == 1 else values, ())))


def _values(text: str) -> Iterator[Any]:
    """Exports often hold one value after another."""
    at = 0
    while (space := _SPACE.match(text, at)) and space.end() < len(text):
        try:
            value, at = _DECODER.raw_decode(text, space.end())
        except json.JSONDecodeError as error:
            raise UnreadableError(f"it is not JSON (line {error.lineno}: {error.msg})") from None
        except RecursionError:
            raise _too_deep() from None
        yield value


def _too_deep() -> UnreadableError:
    return UnreadableError(f"it nests past the limit of {_MAX_DEPTH} levels")


def _blocks(value: Any, path: tuple[str, ...], depth: int = 0) -> Iterator[Block]:
    if depth > _MAX_DEPTH:
        raise _too_deep()
    if isinstance(value, _Object):
        for key, item in value:
            yield from _blocks(item, (*path, key), depth + 1)
    elif isinstance(value, list) and not _is_flat(value):
        if path:
            yield Block(".".join(path), "heading")
        for item in value:
            yield Block(" | ".join(_fields(item, (), depth + 1)), "row")
        if path:
            yield Block("", "resume")
    else:
        yield from (Block(field, "row") for field in _fields(value, path, depth))


def _fields(value: Any, path: tuple[str, ...], depth: int) -> Iterator[str]:
    if depth > _MAX_DEPTH:
        raise _too_deep()
    if not _is_flat(value):
        for key, item in value if isinstance(value, _Object) else enumerate(value, 1):
            yield from _fields(item, (*path, str(key)), depth + 1)
        return
    items = value if isinstance(value, list) else [value]
    texts = (item if isinstance(item, str) else json.dumps(item) for item in items)
    if value is not None and (text := " ".join("; ".join(texts).split())):
        yield f"{'.'.join(path)}: {text}" if path else text


def _is_flat(value: Any) -> bool:
    """A single value, or a list of them."""
    if isinstance(value, _Object):
        return False
    return not (isinstance(value, list) and any(isinstance(item, list) for item in value))
