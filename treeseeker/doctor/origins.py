"""Where a setting came from: a flag, the environment or `.env`."""

import os
from collections.abc import Collection

from dotenv import dotenv_values
from pydantic import AliasChoices

from treeseeker.settings import Settings


class Origins:
    def __init__(self, flags: Collection[str]) -> None:
        self._flags = flags
        self._file = dotenv_values(".env", encoding="utf-8-sig")

    def of_setting(self, name: str) -> str | None:
        if name in self._flags:
            return f"--{name.replace('_', '-')}"
        alias = Settings.model_fields[name].validation_alias
        aliases = map(str, alias.choices) if isinstance(alias, AliasChoices) else ()
        wanted = [*aliases, f"TREESEEKER_{name.upper()}"]
        # The settings take a variable in any case.
        known = [*os.environ, *self._file]
        return self.of_variable(*(n for upper in wanted for n in known if n.upper() == upper))

    def of_variable(self, *names: str) -> str | None:
        """Of the first that is set. By now `.env` has been copied into the environment."""
        for name in names:
            value, in_file = os.environ.get(name), self._file.get(name)
            if in_file and value in (in_file, "", None):
                return f"{name} in .env"
            if value:
                return f"{name} in the environment{', which overrides .env' if in_file else ''}"
        return None
