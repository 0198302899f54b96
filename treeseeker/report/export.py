"""A run's report as the bytes of a file, in any format."""

from collections.abc import Iterable

from treeseeker.errors import SettingsError
from treeseeker.report.html import as_page
from treeseeker.report.markdown import as_document
from treeseeker.report.schema import ResultData
from treeseeker.state.run import Event, Run

MEDIA_TYPES = {
    "html": "text/html; charset=utf-8",
    "markdown": "text/markdown; charset=utf-8",
    "json": "application/json",
}


def export(
    format: str, result: ResultData, run: Run | None = None, events: Iterable[Event] = ()
) -> bytes:
    """It blocks. The run and its events add the text around each quote, and the search."""
    match format:
        case "html":
            text = as_page(result, run, events)
        case "markdown":
            text = as_document(result)
        case "json":
            text = result.model_dump_json(indent=2, ensure_ascii=True)
        case _:
            raise SettingsError(f"format: must be one of {', '.join(MEDIA_TYPES)}")
    return f"{text}\n".encode()
