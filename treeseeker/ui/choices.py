"""What the page may choose, within what the operator has set on the command line."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from treeseeker.errors import SettingsError
from treeseeker.graph.opening import LIMITS
from treeseeker.runs.record import Record
from treeseeker.settings import Settings
from treeseeker.state.budget import EFFORTS


@dataclass(frozen=True)
class Choices:
    settings: Settings
    flags: dict[str, Any]

    @property
    def has_web(self) -> bool:
        """With `--docs`, nothing goes to a search engine unless the operator has named one."""
        return bool(self.settings.search or not self.settings.docs)

    @property
    def engine(self) -> str:
        return self.settings.search or ("tavily" if self.settings.tavily_api_key else "duckduckgo")

    @property
    def efforts(self) -> list[str]:
        names = list(EFFORTS)
        return names[: names.index(self.settings.effort or "deep") + 1]

    @property
    def inherited(self) -> dict[str, Any]:
        """The flags for going on from a stored run, which keeps its own sources."""
        return {name: value for name, value in self.flags.items() if name not in ("docs", "search")}

    def folders(self, numbers: Sequence[str]) -> list[Path]:
        """The page knows a folder only by its place among `--docs`."""
        known = {str(number): path for number, path in enumerate(self.settings.docs)}
        if not known.keys() >= set(numbers):
            raise SettingsError("that folder is not on offer: reload the page")
        return [path for number, path in known.items() if number in numbers]

    def settings_for(self, docs: list[Path], with_web: bool, effort: str) -> Settings:
        if with_web and not self.has_web:
            raise SettingsError("to search the web too, start `treeseeker ui` with --search")
        if not (docs or with_web):
            raise SettingsError("choose where to look, or add a file")
        if effort and effort not in self.efforts:
            raise SettingsError(f"the effort must be one of: {', '.join(self.efforts)}")
        chosen = {
            "docs": docs,
            "search": self.engine if with_web else None,
            "effort": effort or self.settings.effort,
        }
        return self.settings.model_copy(update=chosen)

    def to_go_on(self, record: Record) -> dict[str, Any] | None:
        """The flags that let a run go on, or None where it has ended for good."""
        result = record.result
        if result is None or result.stop_reason in ("model_failed", "search_failed"):
            # Another effort would replace the budget that was chosen for it.
            return {name: value for name, value in self.inherited.items() if name != "effort"}
        if (limit := result.stop_reason) not in LIMITS:
            return self.inherited if result.status == "failed" else None
        spent, ceiling = getattr(record.run.budget, limit), getattr(self.settings, limit)
        larger = (e for e in self.efforts if (ceiling or getattr(EFFORTS[e], limit) or 0) > spent)
        if effort := next(larger, None):
            ceilings = self.settings.model_dump(include=set(LIMITS), exclude_none=True)
            return self.inherited | ceilings | {"effort": effort}
        return None
