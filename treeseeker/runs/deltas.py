"""What changed between two JSON values, in a form that is itself JSON.

JSON Patch would do to apply, but it has no order for keys, and the library's diff is too slow to
run at every step of the graph.
"""

from collections.abc import Callable
from typing import Any

from pydantic_core import to_json

Delta = dict[str, Any]
Same = Callable[[Any, Any], bool]


def equal(old: Any, new: Any) -> bool:
    """Quick, but further down it takes 1 for 1.0 or true, and overlooks the order of keys."""
    if old is new:
        return True
    if type(old) is not type(new) or old != new:
        return False
    return not isinstance(new, dict) or list(old) == list(new)


def identical(old: Any, new: Any) -> bool:
    return old is new or (old == new and to_json(old) == to_json(new))


def difference(old: Any, new: Any, same: Same = equal) -> Delta:
    if isinstance(old, dict) and isinstance(new, dict):
        return _of_objects(old, new, same)
    if isinstance(old, list) and isinstance(new, list):
        return _of_arrays(old, new, same)
    return {"set": new}


def _of_objects(old: dict[str, Any], new: dict[str, Any], same: Same) -> Delta:
    # Keys are added at the end, so from the first that is new or has moved, all are added anew.
    unvisited = iter(old)
    kept = {key: value for key, value in new.items() if key in unvisited}
    parts = {
        "drop": [key for key in old if key not in kept],
        "edit": {
            key: difference(old[key], value, same)
            for key, value in kept.items()
            if old[key] is not value and not same(old[key], value)
        },
        "add": {key: value for key, value in new.items() if key not in kept},
    }
    return {name: part for name, part in parts.items() if part}


def _of_arrays(old: list[Any], new: list[Any], same: Same) -> Delta:
    """The items at both ends are kept, so one that comes or goes does not rewrite the rest."""
    if same(old, new[: len(old)]):
        return {"at": len(old), "remove": 0, "insert": new[len(old) :]}
    shorter = min(len(old), len(new))
    start = next((n for n in range(shorter) if not same(old[n], new[n])), shorter)
    ends = range(shorter - start)
    end = next((n for n in ends if not same(old[-1 - n], new[-1 - n])), len(ends))
    paired = shorter - end
    edits = {
        str(n): difference(old[n], new[n], same)
        for n in range(start, paired)
        if not same(old[n], new[n])
    }
    removed, inserted = len(old) - shorter, new[paired : len(new) - end]
    return {"edit": edits, "at": paired, "remove": removed, "insert": inserted}


def applied(value: Any, delta: Delta) -> Any:
    """It may change `value`, and take parts of `delta`. Raises ValueError if they do not fit."""
    try:
        if "set" in delta:
            return delta["set"]
        for key, edit in delta.get("edit", {}).items():
            place = int(key) if isinstance(value, list) else key
            value[place] = applied(value[place], edit)
        if isinstance(value, list):
            value[delta["at"] : delta["at"] + delta["remove"]] = delta["insert"]
            return value
        for key in delta.get("drop", []):
            del value[key]
        value.update(delta.get("add", {}))
        return value
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError(f"the delta does not fit: {error!r}") from None
