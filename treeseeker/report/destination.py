"""Where `--output` may write, checked before any research is paid for."""

import os
from pathlib import Path

from treeseeker.errors import SettingsError
from treeseeker.paths import expanded

_FORMATS = {
    ".html": "html",
    ".htm": "html",
    ".md": "markdown",
    ".markdown": "markdown",
    ".json": "json",
    ".docx": "docx",
}


def format_of(path: Path) -> str:
    if path.suffix.lower() not in _FORMATS:
        raise SettingsError(f"the name must end in .html, .md, .json or .docx: {path}")
    return _FORMATS[path.suffix.lower()]


def report_path(name: str) -> Path:
    path = expanded(name)  # A shell leaves the tilde in `--output=~/x.html`.
    format_of(path)
    if path.is_dir():
        raise SettingsError(f"{path} is a folder")
    if not path.parent.is_dir():
        raise SettingsError(f"there is no folder {path.parent}")
    if format_of(path) == "docx" and path.is_file() and path.stat().st_size:
        from treeseeker.tools.reading.reports import is_report

        if not is_report(path):  # It may be the draft, or a report that was worked on since.
            raise SettingsError(f"{path} was last saved by another program: choose another name")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise SettingsError(f"{path} cannot be written")
    return path


def refuse_draft(output: Path, draft: Path | None) -> None:
    """A draft may itself be a commented copy of ours, and may have several names."""
    if draft and os.path.exists(draft) and output.exists() and output.samefile(draft):  # noqa: PTH110 (the method can raise)
        raise SettingsError(f"output: {output} is one of the inputs: choose another name")
