"""A run as JSON after each node, at a cost that follows what the node changed."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from treeseeker.graph.channels import Json
from treeseeker.state.goals import Goal
from treeseeker.state.run import Run

_PLAIN = {str, int, float, bool, type(None)}
_GROWING: dict[type[BaseModel], set[str]] = {
    Run: {"goals", "facts", "evidence", "revisions", "disputes"},
    Goal: {"tree"},
}
"""Fields that hold ever more models, few of which change in a step."""


@dataclass(slots=True)
class _Dump:
    model: BaseModel
    json: Json
    containers: list[Any]
    """Every list, set and dict in the model, and the `__dict__` of it and of each model in it."""
    copies: list[Any]
    """Shallow copies of those, as they were when it was dumped. Comparing the two is quick."""


class Dumper:
    """Gives `model_dump(mode="json")` of a model that is changed in place between calls.

    An unchanged part is the same object as in the last dump, so nobody may change a dump.
    """

    def __init__(self) -> None:
        self._known: dict[int, _Dump] = {}
        self._earlier: dict[int, _Dump] = {}

    def __call__(self, model: BaseModel) -> Json:
        self._earlier, self._known = self._known, {}
        return self._dump(model)

    def _dump(self, model: BaseModel) -> Json:
        growing = _GROWING.get(type(model))
        dump = self._earlier.get(id(model))
        if dump is None or dump.containers != dump.copies:
            dump = _dumped(model, growing or set())
        self._known[id(model)] = dump
        for name in growing or ():
            items = getattr(model, name)
            if isinstance(items, dict):
                parts: Any = dict(zip(items, map(self._dump, items.values()), strict=True))
                is_same = parts == dump.json[name] and list(parts) == list(dump.json[name])
            else:
                parts = list(map(self._dump, items))
                is_same = parts == dump.json[name]
            if not is_same:
                dump.json = dump.json | {name: parts}
        return dump.json


def _dumped(model: BaseModel, growing: set[str]) -> _Dump:
    """The growing fields are left as None, in their places."""
    json = model.model_dump(mode="json", exclude=growing or None)
    if growing:
        json = {name: json.get(name) for name in vars(model) if name in json or name in growing}
    containers: list[Any] = [vars(model)]
    _gather((value for name, value in vars(model).items() if name not in growing), containers)
    return _Dump(model, json, containers, [container.copy() for container in containers])


def _gather(values: Iterable[Any], containers: list[Any]) -> None:
    for value in values:
        if type(value) in _PLAIN:
            continue
        if isinstance(value, list):
            containers.append(value)
            if value:
                _gather(value, containers)
        elif isinstance(value, tuple):
            _gather(value, containers)
        elif isinstance(value, set):
            containers.append(value)
        elif isinstance(value, (dict, BaseModel)):
            items = value if isinstance(value, dict) else vars(value)
            containers.append(items)
            _gather(items.values(), containers)
