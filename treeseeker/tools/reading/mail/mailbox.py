"""A mailbox in the mbox format, streamed a message at a time."""

import re
from collections.abc import Iterator
from pathlib import Path

from treeseeker.errors import ReadError
from treeseeker.tools.document import Document
from treeseeker.tools.reading import limits
from treeseeker.tools.reading.formats import naming
from treeseeker.tools.reading.limits import UnreadableError
from treeseeker.tools.reading.mail.message import Warn, documents_of, parse_message

# `mailbox.mbox` starts a message at any line that begins "From ", which cuts a letter in two
# where the program that wrote the file did not escape such lines. So the time is required too.
_SEPARATOR = re.compile(rb"(?:\xef\xbb\xbf)?From (?:\S+ +\w{3},? .{,30}\d:\d\d.*\d{4}.*|-? ?)\r?$")
_ESCAPED = re.compile(rb"^>(>*From )")


def read(path: Path, warn: Warn) -> Iterator[Document]:
    found = False
    for number, data in enumerate(_messages(path), 1):
        name = f"{path}, message {number}"
        try:
            with naming(name):
                message, uri = parse_message(data), path.absolute().as_uri()
                yield from documents_of(message, uri, (str(number),), name, warn)
                found = True
        except ReadError as error:
            if isinstance(error.__cause__, MemoryError):
                raise error.__cause__ from None
            warn(str(error))
    if not found:
        raise UnreadableError("it holds no message")


def _messages(path: Path) -> Iterator[bytes]:
    message = bytearray()
    # Latin-1 leaves every byte as it is, while text mode finds the ends of lines of any system.
    with path.open(encoding="latin-1") as file:
        if file.read(2) in ("\xff\xfe", "\xfe\xff"):
            raise UnreadableError("it is UTF-16; export the mailbox again, or save it as UTF-8")
        file.seek(0)
        for text in iter(lambda: file.readline(limits.MAX_FILE_BYTES + 1), ""):
            line = text.encode("latin-1")
            if not _SEPARATOR.match(line):
                message += _ESCAPED.sub(rb"\1", line)
                limits.check_size(len(message), limits.MAX_FILE_BYTES, "a message")
            elif message.strip():
                yield bytes(message)
                message.clear()
    if message.strip():
        yield bytes(message)
