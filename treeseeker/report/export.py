"""A run's report as the bytes of a file, in any format."""

from collections.abc import Callable, Iterable
from pathlib import Path

from treeseeker.errors import SettingsError
from treeseeker.report import phrases
from treeseeker.report.html import as_page
from treeseeker.report.markdown import as_document
from treeseeker.report.replay import dated
from treeseeker.report.schema import ResultData
from treeseeker.state.run import Event, Run

MEDIA_TYPES = {
    "html": "text/html; charset=utf-8",
    "markdown": "text/markdown; charset=utf-8",
    "json": "application/json",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}


def export(
    format: str,
    result: ResultData,
    run: Run | None = None,
    events: Iterable[Event] = (),
    warn: Callable[[str], None] = lambda text: None,
) -> bytes:
    """It blocks. The run and its events add the text around each quote, and the search.

    For a check of a Word draft, `docx` is a commented copy of that draft. `warn` is told if the
    draft has changed or is gone, which the file then says too.
    """
    events = list(events)
    result = dated(result, run, events)
    match format:
        case "docx":
            return _word(result, run, warn)
        case "html":
            text = as_page(result, run, events)
        case "markdown":
            text = as_document(result)
        case "json":
            text = result.model_dump_json(indent=2, ensure_ascii=True)
        case _:
            raise SettingsError(f"format: must be one of {', '.join(MEDIA_TYPES)}")
    return f"{text}\n".encode()


def draft_of(run: Run) -> Path | None:
    """A draft may not be its own source, so its file is the first that a check bars."""
    if not (run.job.kind == "check" and run.barred and run.barred[0].startswith("file:")):
        return None
    return Path(phrases.place(run.barred[0]))


def word_draft_of(result: ResultData, run: Run | None) -> Path | None:
    """The file that `docx` gives a commented copy of, if there is one."""
    draft = draft_of(run) if run and result.verdicts else None
    return draft if draft and draft.suffix.lower() == ".docx" else None


def _word(result: ResultData, run: Run | None, warn: Callable[[str], None]) -> bytes:
    from treeseeker.report.word.comments import commented
    from treeseeker.report.word.document import as_word
    from treeseeker.tools.reading.limits import UnreadableError

    if not (run and (draft := word_draft_of(result, run))):
        return as_word(result)
    try:
        return commented(draft, result, run, warn)
    except UnreadableError as error:
        note = f"No comments could be put in {draft.name} ({error}), so this is a report on it."
        warn(note)
        return as_word(result, [note])
