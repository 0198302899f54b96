"""Markdown. Paragraphs keep their source text, less link targets, so a quote is easy to find."""

import re
import tomllib
from collections.abc import Iterator
from itertools import pairwise

import yaml  # type: ignore[import-untyped]
from markdown_it import MarkdownIt
from markdown_it.token import Token

from treeseeker.tools.reading.dates import iso_date
from treeseeker.tools.reading.links import web_links
from treeseeker.tools.reading.notation import box, lowered, raised
from treeseeker.tools.reading.passages import Block, Content
from treeseeker.tools.reading.tables import Cell, Row, table_blocks
from treeseeker.tools.reading.text import paragraphs

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n(.{,20000}?)\n(?:\1|\.\.\.)[ \t]*(?:\n|$)", re.S
)
_DATE_KEYS = ("published", "datepublished", "publishdate", "publisheddate", "pubdate", "date")
_TARGET = r"\(\s*<?((?:[^\s()<>]|\([^\s()]*\)){,2000}+)>?(?:\s+\"[^\"\n]{,300}\")?\s*\)"
_IMAGE = re.compile(r"!\[([^\[\]]*)\]" + _TARGET)
_LINK = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*\]){,500}+)\]" + _TARGET)
_SHIFTED = re.compile(r"<(sup|sub)>([^<]*)</\1>", re.IGNORECASE)
_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)
# Code is matched first in each, so that it stays as it is.
_CODE = r"(?P<code>`[^`]+`)|"
# Struck text, the comments of HTML and of Obsidian, and the definition of a link.
_UNREAD = re.compile(
    _CODE + r"(?<![~\\])~~(?![\s~])(?:(?!~~).)+(?<!\s)~~ ?"
    r"|<(?P<tag>del|s|strike)>(?:(?!<(?P=tag)>).)*?</(?P=tag)> ?"
    r"|<!--(?:(?!<!--).)*?-->|(?<!\S)%%(?:(?!%%).)+%%"
    r"|^\[[^^\]\n][^\]\n]*\]: +\S*[/#.]\w\S*(?: +[\"'(][^\n]*[\"')])?$",
    re.DOTALL | re.IGNORECASE | re.MULTILINE,
)
_WIKI_LINK = re.compile(_CODE + r"!?\[\[[^\[\]|]+\|(?P<shown>[^\[\]|]+)\]\]")
_TASK = re.compile(r"\[([ xX])\] ")
_MAX_NESTING = 100
"""A level of a list counts twice."""
_EMPHASIS = re.compile(r"^(\*\*|__)(.+)\1$")


def parse(text: str, uri: str) -> Content:
    written, text = front_matter(text)
    fields = by_plain_name(written)
    blocks = body_blocks(text)
    opening = blocks[0].text if blocks and blocks[0].role == "heading" else ""
    title = fields.get("title")
    dates = (iso_date(fields.get(key)) for key in _DATE_KEYS)
    anchors = ((link[1], link[2]) for link in _LINK.finditer(_IMAGE.sub(r"\1", text)))
    return Content(
        [*_field_lines(written), *blocks],
        title if isinstance(title, str) and title else opening,
        next(filter(None, dates), None),
        web_links(anchors, uri),
    )


def body_blocks(text: str) -> list[Block]:
    # Inline parsing is most of the cost, and the source text is what is kept. The rule for link
    # definitions would swallow a short footnote.
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING})
    tokens = parser.enable("table").disable(["inline", "reference"]).parse(text)
    if any(token.level >= _MAX_NESTING - 1 for token in tokens):
        # The parser skips all that follows, without a word.
        return [Block(_inline(block.text)) for block in paragraphs(text)]
    return list(_blocks(tokens))


def by_plain_name(fields: dict[str, object]) -> dict[str, object]:
    return {re.sub(r"[\W_]", "", key).lower(): value for key, value in fields.items()}


def _field_lines(fields: dict[str, object], path: str = "") -> Iterator[Block]:
    for key, value in fields.items():
        items = value if isinstance(value, list) else [value]
        plain = (str(item) for item in items if not isinstance(item, dict))
        if text := " ".join(_inline("; ".join(plain)).split()):
            yield Block(f"{path}{key}: {text}", "row")
        for item in items:
            if isinstance(item, dict):
                yield from _field_lines(item, f"{path}{key}.")


def front_matter(text: str) -> tuple[dict[str, object], str]:
    if not (match := _FRONT_MATTER.match(text)):
        return {}, text
    try:
        # The base loader leaves every value a string, so a title of 1984 stays one.
        toml = match[1] == "+++"
        fields = tomllib.loads(match[2]) if toml else yaml.load(match[2], yaml.BaseLoader)
    except (yaml.YAMLError, tomllib.TOMLDecodeError, RecursionError):
        fields = None
    # An alias can make a few lines stand for millions, so it stays as it was typed.
    if fields is None or re.search(r"[\s\[,]&\w", match[2]):
        fields = _typed_fields(match[2])
    if not fields or not isinstance(fields, dict):
        return {}, text
    return fields, text[match.end() :]


def _typed_fields(text: str) -> dict[str, str]:
    """People type `title: Mars: a history`, which is plain to a reader but is not YAML."""
    before, *parts = re.split(r"^(\w[\w -]{,40}?)(?::| =)", text, flags=re.MULTILINE)
    fields: dict[str, str] = {}
    for key, value in zip(parts[::2], parts[1::2], strict=True):
        fields[key] = f"{fields.get(key, '')} {value}".strip()
    return {} if before.strip() else fields


def _blocks(tokens: list[Token]) -> Iterator[Block]:
    grid: list[Row] = []
    bullet = ""
    for before, token in pairwise([Token("start", "", 0), *tokens]):
        if token.type == "list_item_open":
            bullet = f"{token.info}{token.markup} "
        elif token.type == "tr_open":
            grid.append([])
        elif token.type == "table_close":
            yield from table_blocks(grid)
            grid = []
        elif token.type in ("fence", "code_block"):
            yield Block(token.content)
        elif token.type == "html_block":
            from treeseeker.tools.reading.html.blocks import fragment_blocks

            yield from fragment_blocks(token.content)
        elif token.type == "inline":
            text = _inline(token.content)
            if before.tag in ("th", "td"):
                grid[-1].append(Cell(_EMPHASIS.sub(r"\2", text), header=before.tag == "th"))
            elif before.type == "heading_open":
                yield Block(text, "heading")
            elif text.strip():
                if bullet and (task := _TASK.match(text)):
                    text = f"{box(task[1] != ' ')} {text[task.end() :]}"
                yield Block(bullet + text, "item" if bullet else "paragraph")
            bullet = ""


def _inline(source: str) -> str:
    source = _UNREAD.sub(lambda match: match["code"] or "", source)
    source = _WIKI_LINK.sub(lambda match: match["code"] or match["shown"], source)
    text = _BREAK.sub(" ", _LINK.sub(_anchor, _IMAGE.sub(r"\1", source)))
    return _SHIFTED.sub(_shifted, text)


def _anchor(link: re.Match[str]) -> str:
    """A footnote link keeps its brackets, or 1998[3](#note) would become 19983."""
    glued = link.string[link.start() - 1 : link.start()].strip()
    return f"[{link[1]}]" if glued and link[1].isdigit() else link[1]


def _shifted(match: re.Match[str]) -> str:
    before = match.string[max(0, match.start() - 2) : match.start()]
    return raised(before, match[2]) if match[1].lower() == "sup" else lowered(match[2])
