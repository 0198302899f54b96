"""JSON Lines: one document for each record, streamed."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from treeseeker.tools.document import Document
from treeseeker.tools.reading import limits
from treeseeker.tools.reading.dates import iso_date
from treeseeker.tools.reading.documents import read_text
from treeseeker.tools.reading.limits import UnreadableError
from treeseeker.tools.reading.text import storable

_NAMED_PROBLEMS = 10
_UNDECODED = re.compile("[\udc80-\udcff]")


def read(path: Path, warn: Callable[[str], None]) -> Iterator[Document]:
    file_uri = path.absolute().as_uri()
    seen: set[str] = set()
    problems = 0

    def note(number: int, problem: object) -> None:
        nonlocal problems
        problems += 1
        if problems <= _NAMED_PROBLEMS:
            warn(f"{path}, line {number}: {problem}")

    for number, line in _lines(path):
        try:
            record = _record(line)
        except UnreadableError as problem:
            note(number, problem)
            continue
        name = _field(record, "id") or str(number)
        uri = _field(record, "url")
        if not uri:
            uri = f"{file_uri}#{quote(name)}"
            if uri in seen:
                note(number, f"the id {name!r} is taken, so this record goes by its line too")
                uri += f"@{number}"
        seen.add(uri)
        published = iso_date(record.get("published"))
        if (spelled := _field(record, "published")) and (
            not published or _is_cut(spelled, published)
        ):
            kept = f"only {published} is sure" if published else "it is not a date"
            note(number, f"published is {spelled[:60]!r}: {kept}; write it as 2024-03-09")
        title = _field(record, "title")
        document = read_text(record["text"], uri=uri, title=title, kind="file", published=published)
        document.metadata = {"id": name}
        yield document
    if problems > _NAMED_PROBLEMS:
        warn(f"{path}: {problems - _NAMED_PROBLEMS:,} more lines have problems")
    if not seen:
        raise UnreadableError('it holds no record; each line should be {"title": …, "text": …}')


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    with path.open("rb") as file:
        encoding = json.detect_encoding(file.read(4))
    with path.open(encoding=encoding, errors="surrogateescape") as file:
        lines = iter(lambda: file.readline(limits.MAX_FILE_BYTES + 1), "")
        for number, line in enumerate(lines, 1):
            limits.check_size(len(line), limits.MAX_FILE_BYTES, f"line {number}")
            if line := line.strip().strip("\ufeff\x1a"):
                yield number, line


def _record(line: str) -> dict[str, Any]:
    if not line.isascii() and _UNDECODED.search(line):
        raise UnreadableError("not UTF-8; save the file in that encoding")
    try:
        value = json.loads(line, strict=False)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"not JSON ({getattr(error, 'msg', 'too large')})") from None
    if not isinstance(value, dict):
        raise UnreadableError("not a JSON object")
    record = {key.strip().lower(): item for key, item in value.items()}
    text = record.get("text")
    if isinstance(text, list) and all(isinstance(part, str) for part in text):
        text = record["text"] = "\n\n".join(text)
    if not isinstance(text, str) or not storable(text).strip():
        raise UnreadableError('no "text" in the record')
    return record


def _is_cut(spelled: str, published: str) -> bool:
    return len(published) == 4 and len(re.findall(r"\d+", spelled)) > 2


def _field(record: dict[str, Any], key: str) -> str:
    value = record.get(key)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else storable(str(value)).strip()
