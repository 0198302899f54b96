"""Keeps text from pages, files and models from steering a terminal or a Markdown renderer."""

import re

# Control characters but tab and line feed, the marks that reorder text, and non-characters.
_STEERING = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_SPECIAL = re.compile(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])|^[#+=-]")
_LIST_MARK = re.compile(r"^(\d+)([.)])(?=\s|$)")


def plain(text: str) -> str:
    return _STEERING.sub("\ufffd", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return plain(" ".join(text.split()))


def escaped(text: str) -> str:
    """One line of Markdown that shows as exactly this text."""
    return _LIST_MARK.sub(r"\1\\\2", _SPECIAL.sub(r"\\\g<0>", one_line(text)))
