"""What a user hands in besides a question: a draft to check, a schema, the length of a brief."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from treeseeker.errors import ReadError, SettingsError
from treeseeker.jobs.fields import fields_of
from treeseeker.paths import expanded
from treeseeker.state.jobs import JobSpec
from treeseeker.text.user_input import checked_question, checked_text
from treeseeker.text.words import tokens

MAX_DRAFT = 40_000
MAX_SENTENCES = 300

Schema = type[BaseModel] | Mapping[str, Any]


@dataclass(frozen=True)
class RunRequest:
    question: str
    job: JobSpec = field(default_factory=JobSpec)
    barred: list[str] = field(default_factory=list)


def to_ask(question: str, schema: Schema | None = None, length: str | None = None) -> RunRequest:
    question = checked_question(question)
    if schema is not None and length is not None:
        raise SettingsError("give a schema or a length, not both")
    if schema is not None:
        is_model = isinstance(schema, type) and issubclass(schema, BaseModel)
        wanted = fields_of(schema.model_json_schema() if is_model else schema)  # type: ignore[union-attr]
        return RunRequest(question, JobSpec(kind="typed", wanted=wanted))
    try:
        return RunRequest(
            question, JobSpec.model_validate({"length": length and length.strip().lower()})
        )
    except (ValidationError, AttributeError):
        raise SettingsError("length: must be short, page or long") from None


def to_check(draft: str | Path) -> RunRequest:
    """A string is the draft itself. It blocks."""
    from treeseeker.text.sentences import split_sentences
    from treeseeker.tools.reading import read_file, read_text
    from treeseeker.tools.reading.drafts import whole_text

    if isinstance(draft, Path):
        warnings: list[str] = []
        try:
            documents = list(read_file(expanded(draft).resolve(), warnings.append))
        except ReadError as error:
            raise SettingsError(str(error)) from None
        if warnings:  # What was not read would be skipped silently.
            raise SettingsError(f"the draft cannot be read whole: {warnings[0]}")
        whole = whole_text(expanded(draft), documents)
        text, barred = checked_text(whole, "draft", MAX_DRAFT), [d.uri for d in documents]
    else:
        text, barred = checked_text(draft, "draft", MAX_DRAFT), []
        documents = [read_text(text, uri="", title="", kind="file")]
    sentences = [text[a:b] for a, b in split_sentences(text) if tokens(text[a:b])]
    if len(sentences) > MAX_SENTENCES:
        raise SettingsError(f"the draft has more than {MAX_SENTENCES} sentences: check it in parts")
    job = JobSpec(kind="check", sentences=sentences)
    return RunRequest(text, job, barred + [document.digest for document in documents])
