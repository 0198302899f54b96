"""HTML text as a tree that is whole, and shallow enough to walk by recursion."""

import re
from typing import Any

import lxml.html  # type: ignore[import-untyped]
from lxml.etree import TreeBuilder, fromstring  # type: ignore[import-untyped]

Element = Any

_MAX_DEPTH = 120
_MAX_PLAIN_DEPTH = 80
"""From here on, only the tags that change what text means are nested."""
_MEANINGFUL = re.compile("t(?:able|head|body|foot|[rdh])|su[bp]|del|s|strike|h[1-6]|p|a|nav|footer")
_NOT_TEXT = ("script", "style")
_NAME = re.compile(r"[a-z][a-z\d-]*")
# Characters that a browser drops, and that lxml refuses to have written back into a tree.
_INVALID = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:0*(?:[1-8]|1[124-9]|2\d|3[01])|x0*(?:[1-8bcef]|1[\da-f]));",
    re.I,
)


def load(text: str) -> Element:
    # Pages go on after their closing tags, and browsers show that text.
    text = re.sub(r"</(?:body|html)\s*>", "", _INVALID.sub(" ", text), flags=re.IGNORECASE)
    data = f"{text}<p></p>".encode(errors="replace")
    tree = lxml.html.document_fromstring(data, _parser())
    # Old pages never close their tags, and lxml stops reading them at a depth of 2,048.
    return fromstring(data, _parser(_ShallowBuilder())) if tree.xpath("/*" * _MAX_DEPTH) else tree


def _parser(target: object = None) -> Any:
    return lxml.html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, target=target
    )


class _ShallowBuilder:
    """Writes a tag that lies too deep as an empty element, followed by what it holds."""

    def __init__(self) -> None:
        self._builder = TreeBuilder(parser=_parser())
        self._open: list[str | None] = []
        self._depth = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag if _NAME.fullmatch(tag) else "span"
        self._builder.start(tag, {k: v for k, v in attributes.items() if _NAME.fullmatch(k)})
        limit = _MAX_DEPTH if _MEANINGFUL.fullmatch(tag) else _MAX_PLAIN_DEPTH
        if self._depth < limit or tag in _NOT_TEXT:
            self._open.append(tag)
            self._depth += 1
        else:
            self._builder.end(tag)
            self._open.append(None)

    def end(self, _: str) -> None:
        if tag := self._open.pop():
            self._builder.end(tag)
            self._depth -= 1

    def data(self, text: str) -> None:
        self._builder.data(text)

    def close(self) -> Element:
        return self._builder.close()
