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
from treeseeker.tools.reading.notation import lowered, raised
from treeseeker.tools.reading.passages import Block, Content
from treeseeker.tools.reading.tables import Cell, Row, table_blocks

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n(.{,20000}?)\n(?:\1|\.\.\.)[ \t]*(?:\n|$)", re.S
)
_DATE_KEYS = ("published", "datepublished", "publishdate", "publisheddate", "pubdate", "date")
_TARGET = r"\(\s*<?((?:[^\s()<>]|\([^\s()]*\)){,2000}+)>?(?:\s+\"[^\"\n]{,300}\")?\s*\)"
_IMAGE = re.compile(r"!\[([^\[\]]*)\]" + _TARGET)
_LINK = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*\]){,500}+)\]" + _TARGET)
_SHIFTED = re.compile(r"<(sup|sub)>([^<]*)</\1>", re.IGNORECASE)
_BREAK = re.compile(r"<br\s*/?>", re.IGNORECASE)
_EMPHASIS = re.compile(r"^(\*\*|__)(.+)\1$")


def parse(text: str, uri: str) -> Content:
    fields, text = front_matter(text)
    # Inline parsing is most of the cost, and the source text is what is kept.
    tokens = MarkdownIt("commonmark").enable("table").disable("inline").parse(text)
    blocks = list(_blocks(tokens))
    opening = blocks[0].text if blocks and blocks[0].role == "heading" else ""
    title = fields.get("title")
    dates = (iso_date(fields.get(key)) for key in _DATE_KEYS)
    anchors = ((link[1], link[2]) for link in _LINK.finditer(_IMAGE.sub(r"\1", text)))
    return Content(
        blocks,
        title if isinstance(title, str) and title else opening,
        next(filter(None, dates), None),
        web_links(anchors, uri),
    )


def front_matter(text: str) -> tuple[dict[str, object], str]:
    if not (match := _FRONT_MATTER.match(text)):
        return {}, text
    try:
        # The base loader leaves every value a string, so a title of 1984 stays one.
        toml = match[1] == "+++"
        fields = tomllib.loads(match[2]) if toml else yaml.load(match[2], yaml.BaseLoader)
    except (yaml.YAMLError, tomllib.TOMLDecodeError):
        # People type `title: Mars: a history`, which is plain to a reader but is not YAML.
        fields = dict(re.findall(r"^(\w+):[ \t]*(.*\S)", match[2], re.MULTILINE))
    if not fields or not isinstance(fields, dict):
        return {}, text
    named = {re.sub(r"[\W_]", "", key).lower(): value for key, value in fields.items()}
    return named, text[match.end() :]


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
            else:
                yield Block(bullet + text, "item" if bullet else "paragraph")
            bullet = ""


def _inline(source: str) -> str:
    text = _BREAK.sub(" ", _LINK.sub(_anchor, _IMAGE.sub(r"\1", source)))
    return _SHIFTED.sub(_shifted, text)


def _anchor(link: re.Match[str]) -> str:
    """A footnote link keeps its brackets, or 1998[3](#note) would become 19983."""
    glued = link.string[link.start() - 1 : link.start()].strip()
    return f"[{link[1]}]" if glued and link[1].isdigit() else link[1]


def _shifted(match: re.Match[str]) -> str:
    before = match.string[max(0, match.start() - 2) : match.start()]
    return raised(before, match[2]) if match[1].lower() == "sup" else lowered(match[2])
