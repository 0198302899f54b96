"""What the doctor found out about one part of the setup."""

import re
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Setting:
    name: str
    value: str
    origin: str
    """The flag or variable that it came from, or why it is the default."""


@dataclass
class Check:
    name: str
    settings: list[Setting] = field(default_factory=list)
    status: Literal["ok", "failed", "skipped"] = "skipped"
    message: str = ""
    """For a failure, the cause and the cure."""

    def show(self, name: str, value: object, origin: str | None) -> None:
        self.settings.append(Setting(name, str(value), origin or "default"))

    def ended(self, status: Literal["ok", "failed", "skipped"], message: object) -> "Check":
        self.status, self.message = status, str(message)
        return self


def public_part(address: str) -> str:
    """Without its password and its query, where a key may be."""
    # Not parsed, since a password with a stray "/" or "#" in it would then be taken for the path.
    return re.sub(r"^(\w+://)?.*@", r"\1", address, flags=re.DOTALL).partition("?")[0]
