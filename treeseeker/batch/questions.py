"""What to ask of each row: templates with placeholders, and the columns that they fill."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from treeseeker.errors import SettingsError
from treeseeker.state.jobs import FieldSpec
from treeseeker.text.user_input import checked_question

FILE, WARNING = "file", "warning"
"""The first and the last column of a folder's sheet."""

_BRACES = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")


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

    def headers(self, support: Sequence[str]) -> list[str]:
        if self.column is None:
            return ["answer", *support]
        return [self.column, *(f"{self.column}_{part}" for part in support)]

    def filled(self, values: Mapping[str, str]) -> str:
        return _BRACES.sub(lambda m: m[0][0] if m[1] is None else values[m[1]], self.text).strip()


@dataclass(frozen=True)
class Questions:
    templates: Sequence[Template]
    schema: tuple[str, ...] = ()
    """Each field of `--schema`, as JSON. It has a template for each, with the same text."""
    of_folder: bool = False

    @classmethod
    def of(
        cls,
        question: str | None,
        columns: Sequence[str] | None,
        fields: Sequence[FieldSpec] = (),
        *,
        of_folder: bool = False,
    ) -> "Questions":
        if fields and of_folder and question is None and not columns:
            question = f"What does the document give for: {', '.join(f.name for f in fields)}?"
        if fields and (columns or question is None):
            raise SettingsError("--schema goes with --question, and not with --column")
        if (question is None) == (not columns):
            raise SettingsError("give either --question, or --column NAME=QUESTION for each column")
        if columns:
            templates = [_column(text) for text in columns]
        elif fields:
            templates = [Template(question or "", field.name) for field in fields]
        else:
            templates = [Template(question or "")]
        made = cls(templates, tuple(field.model_dump_json() for field in fields), of_folder)
        for template in templates:
            if of_folder:
                checked_question(template.text)
            elif not template.placeholders or not all(map(folded, template.placeholders)):
                raise SettingsError(
                    f'"{template.text}" names no column: put one in braces, as in {{company}}'
                )
        names = [folded(header) for header in made.headers]
        for header in made.headers:
            if names.count(folded(header)) > 1:
                flag = "--schema" if fields else "--column"
                raise SettingsError(f'{flag} would make two columns named "{header}"')
        return made

    @property
    def placeholders(self) -> list[str]:
        return list(dict.fromkeys(name for t in self.templates for name in t.placeholders))

    @property
    def headers(self) -> list[str]:
        own = [*(name for t in self.templates for name in t.headers(self._support)), "run_id"]
        return [FILE, *own, WARNING] if self.of_folder else own

    @property
    def _support(self) -> tuple[str, ...]:
        return ("status", "quote", "source", *["page"] * self.of_folder)

    def unanswered(self, status: str, run_id: str = "") -> list[str]:
        return [*["", status, *[""] * (len(self._support) - 1)] * len(self.templates), run_id]

    def outcomes(self, cells: list[str]) -> list[tuple[str, str]]:
        """The answer and the status of each question, from the cells of one run."""
        width = 1 + len(self._support)
        return list(zip(cells[0:-1:width], cells[1:-1:width], strict=True))

    def filled(self, values: Mapping[str, str]) -> "RowQuestion":
        return RowQuestion(tuple((t.column, t.filled(values)) for t in self.templates), self.schema)

    def about(self, document: Path) -> "RowQuestion":
        """A folder has no columns to fill in, so braces are the question's own."""
        parts = tuple((t.column, t.text.strip()) for t in self.templates)
        return RowQuestion(parts, self.schema, document)


@dataclass(frozen=True)
class RowQuestion:
    """One row's questions, each with its column. Equal rows share one inquiry, and one run."""

    parts: tuple[tuple[str | None, str], ...]
    schema: tuple[str, ...] = ()
    document: Path | None = None
    """The one file that it is answered from."""

    @property
    def question(self) -> str:
        return self.parts[0][1] if self.schema else " ".join(text for _, text in self.parts)

    @property
    def wanted(self) -> list[FieldSpec]:
        """A field for each column, or none for the one question of `--question`."""
        return [FieldSpec.model_validate_json(field) for field in self.schema] or [
            FieldSpec(name=field_of(name), description=text) for name, text in self.parts if name
        ]

    @cached_property
    def key(self) -> str:
        """What the ledger knows it by. A change would make stored batches start afresh."""
        if not (self.schema or self.document):
            return json.dumps(self.parts)
        whole = json.dumps([self.parts, self.schema, str(self.document or "")])
        return hashlib.sha256(whole.encode()).hexdigest()


def _column(text: str) -> Template:
    name, equals, question = text.partition("=")
    if not (equals and folded(name)) or "{" in name:
        raise SettingsError(f'--column takes NAME=QUESTION, not "{text}"')
    return Template(question, name.strip())
