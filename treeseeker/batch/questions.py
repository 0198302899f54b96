"""What to ask of each row: templates with placeholders, and the columns that they fill."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from treeseeker.errors import SettingsError

_BRACES = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")
_SUPPORT = ("status", "quote", "source")


def folded(name: str) -> str:
    """A column's name, whatever its letter case and spacing: `Company_name:` is `company name`."""
    letters = unicodedata.normalize("NFKC", name).casefold()
    return " ".join(letters.replace("_", " ").split()).strip(": \ufeff\u200b")


def field_of(column: str) -> str:
    """A column as a field of a typed answer, in whose names dots and brackets mean nesting."""
    return column.translate(str.maketrans(".[]{}", "·()()"))


@dataclass(frozen=True)
class Template:
    text: str
    column: str | None = None
    """None for the one question of `--question`."""

    @property
    def placeholders(self) -> list[str]:
        return [match[1] for match in _BRACES.finditer(self.text) if match[1] is not None]

    @property
    def headers(self) -> list[str]:
        if self.column is None:
            return ["answer", *_SUPPORT]
        return [self.column, *(f"{self.column}_{part}" for part in _SUPPORT)]

    def filled(self, values: Mapping[str, str]) -> str:
        return _BRACES.sub(lambda m: m[0][0] if m[1] is None else values[m[1]], self.text).strip()


@dataclass(frozen=True)
class Questions:
    templates: Sequence[Template]

    @classmethod
    def of(cls, question: str | None, columns: Sequence[str] | None) -> "Questions":
        if (question is None) == (not columns):
            raise SettingsError("give either --question, or --column NAME=QUESTION for each column")
        made = cls([_column(text) for text in columns] if columns else [Template(question or "")])
        for template in made.templates:
            if not template.placeholders or not all(map(folded, template.placeholders)):
                raise SettingsError(
                    f'"{template.text}" names no column: put one in braces, as in {{company}}'
                )
        names = [folded(header) for header in made.headers]
        for header in made.headers:
            if names.count(folded(header)) > 1:
                raise SettingsError(f'--column would make two columns named "{header}"')
        return made

    @property
    def placeholders(self) -> list[str]:
        return list(dict.fromkeys(name for t in self.templates for name in t.placeholders))

    @property
    def headers(self) -> list[str]:
        return [*(header for t in self.templates for header in t.headers), "run_id"]

    def filled(self, values: Mapping[str, str]) -> "RowQuestion":
        return RowQuestion(tuple((t.column, t.filled(values)) for t in self.templates))


@dataclass(frozen=True)
class RowQuestion:
    """One row's questions, each with its column. Equal rows share one inquiry, and one run."""

    parts: tuple[tuple[str | None, str], ...]

    @property
    def question(self) -> str:
        return " ".join(question for _, question in self.parts)


def _column(text: str) -> Template:
    name, equals, question = text.partition("=")
    if not (equals and folded(name)) or "{" in name:
        raise SettingsError(f'--column takes NAME=QUESTION, not "{text}"')
    return Template(question, name.strip())
