"""Which blocks of a page are its content.

Trafilatura decides which prose is the page's own. But it drops infoboxes and link-heavy tables and
lists, where multi-hop answers live, so the structured blocks that stand among that prose are kept
too, unless their markup calls them a menu, a footer or the like.
"""

import re
from collections import Counter
from dataclasses import dataclass

from treeseeker.tools.reading.html.blocks import Element, Placed

_FURNITURE_TAGS = {"nav", "footer", "menu", "dialog"}
_FURNITURE_ROLES = {"navigation", "banner", "contentinfo", "search", "menu", "dialog"}
_FURNITURE = re.compile(
    r"(?<![a-z])(?:nav(?![ay])|(?:toc|tags?|ads?|more|meta|tools?|pager|side)\b)|navig|menu|sidebar"
    r"|footer|breadcrumb|related|recommend|share(?!hold|.?price)|sharing|social|promo(?!t)|advert"
    r"|newsletter|subscri|comment(?!ary)|cookie|consent|catlinks|pagination|teaser|popular"
    r"|trending|noprint|toolbar|login",
    re.IGNORECASE,
)
_INFOBOX = re.compile(r"info-?box|fact-?(?:box|file|sheet)|(?:key|quick)-?facts", re.IGNORECASE)
_NEVER = re.compile("cookie|consent|navbox", re.IGNORECASE)
_PROMOTION = re.compile(
    r"\W*(?:related|(?:read|see) (?:more|next)|more (?:on|from|stories|news)|also read|share|tags"
    r"|most (?:read|popular)|you (?:may|might)|recommended|latest|top stories|follow us|ähnliche"
    r"|mehr zum|lesen sie|(?:à )?lire aussi|相关|推荐|热门|関連)",
    re.IGNORECASE,
)
_SHINGLE = 16
_PROSE = 60
_SMALL_PAGE = 800
_LONG_LIST = 10


def letters(text: str) -> bytes:
    """Text for comparing. As UTF-8, so that lengths mean about the same in Chinese."""
    return re.sub(r"[\W_]+", "", text).encode()


@dataclass
class _Layout:
    inside: set[Element]
    """All that lies within the element that holds the article."""
    outer: set[Element]
    furniture: set[Element]
    holders: set[Element]
    """The parents of the article's paragraphs."""
    sparse: bool
    """There is hardly any prose, so lists and tables are what the page is for."""


def main_content(tree: Element, placed: list[Placed], chosen: list[str]) -> list[Placed]:
    """The blocks to keep, given the lines that trafilatura chose."""
    keys = [letters(each.block.text) for each in placed]
    picked = _picked(keys, [letters(line) for line in chosen])
    blocks = list(zip(placed, map(len, keys), picked, strict=True))
    layout = _layout(
        tree, [(e.element, size) for e, size, pick in blocks if pick and size >= _PROSE]
    )
    # Trafilatura's statistics need text to work on, and a note or a stub has too little.
    small = sum(size for e, size, _ in blocks if e.element not in layout.furniture) < _SMALL_PAGE
    kept: list[Placed] = []
    waiting: list[Placed] = []
    promotion = False
    for each, size, pick in blocks:
        element, is_heading = each.element, each.block.role == "heading"
        prose = pick and size >= _PROSE
        if is_heading or (size < _PROSE and element.tag == "p"):
            promotion = bool(_PROMOTION.match(each.block.text))
        if element in layout.furniture:
            keep = prose and element in layout.inside and not _within(element, _NEVER, layout)
        elif small or element.tag == "h1" or _is_infobox(element, layout):
            keep = True
        elif element.tag == "table":
            keep = element in layout.inside or element.find(".//th") is not None
        elif _is_teaser(each):
            keep = layout.sparse and element in layout.inside
        elif element not in layout.inside:
            keep = prose
        else:
            keep = (
                prose or (pick and not is_heading) or (not promotion and _belongs(element, layout))
            )
        if keep:
            kept += [*waiting, each]
            waiting = []
        elif is_heading and element in layout.inside and element not in layout.furniture:
            # A heading is kept only if something under it is.
            waiting = [*(above for above in waiting if above.element.tag < element.tag), each]
    return kept


def _picked(keys: list[bytes], chosen: list[bytes]) -> list[bool]:
    """Matches loosely, since trafilatura trims inside a paragraph and joins others."""
    text, lines = b"".join(chosen), set(chosen)
    shingles = {text[start : start + _SHINGLE] for start in range(len(text))}

    def covered(key: bytes) -> bool:
        starts = range(0, len(key) - _SHINGLE + 1, _SHINGLE // 2)
        return sum(key[at : at + _SHINGLE] in shingles for at in starts) > len(starts) * 0.6

    return [key in lines or covered(key) for key in keys]


def _layout(tree: Element, prose: list[tuple[Element, int]]) -> _Layout:
    scope = _scope(prose, tree)
    outer = {scope, *scope.iterancestors()}
    holders = {element.getparent() for element, _ in prose if element.tag == "p"}
    return _Layout(set(scope.iter()), outer, _furniture(tree, outer), holders, len(prose) < 3)


def _scope(prose: list[tuple[Element, int]], tree: Element) -> Element:
    """The element that holds the article: around nearly all of its prose."""
    weights: Counter[Element] = Counter()
    for element, size in prose:
        for ancestor in element.iterancestors():
            weights[ancestor] += size
    holders = [element for element, size in weights.items() if size >= weights[tree] * 0.85]
    if not holders:
        return next(iter(tree.xpath("//main | //*[@role='main']")), tree)
    inner = max(holders, key=lambda element: sum(1 for _ in element.iterancestors()))
    # A list page has little prose, all of it in an introduction beside the list.
    wider = inner.xpath("ancestor-or-self::*[self::article or self::main or @role='main']")
    if wider:
        return wider[-1]
    wrapper = len(prose) < 3 or inner.tag in ("section", "ul", "ol", "dl")
    return inner.getparent() if wrapper and inner.tag not in ("body", "html") else inner


def _names(element: Element) -> str:
    """The ids of sections and headings repeat their titles, so they say nothing of their role."""
    identifier = element.get("id", "") if element.tag in ("div", "ul", "table", "aside") else ""
    return f"{element.get('class', '')} {identifier}"


def _furniture(tree: Element, outer: set[Element]) -> set[Element]:
    """Everything within a menu, a footer or the like, unless that wraps the article itself."""
    found: set[Element] = set()
    for element in tree.iter():
        if element in outer or element in found or element.tag == "body":
            continue
        names = _names(element)
        # An aside that states facts in a table or a definition list is an infobox.
        aside = element.tag == "aside" and not element.xpath(".//th | .//dl | .//tr/td[2]")
        banner = element.tag == "header" and element.getparent().tag == "body"
        named = element.tag in _FURNITURE_TAGS or element.get("role") in _FURNITURE_ROLES
        if (named or aside or banner or _FURNITURE.search(names)) and not _INFOBOX.search(names):
            found.update(element.iter())
    return found


def _within(element: Element, names: re.Pattern[str], layout: _Layout) -> bool:
    around = (each for each in (element, *element.iterancestors()) if each not in layout.outer)
    return any(names.search(_names(each)) for each in around)


def _is_infobox(element: Element, layout: _Layout) -> bool:
    aside = next(element.iterancestors("aside"), None)
    facts = aside is not None and aside not in layout.outer and element.tag in ("table", "dl")
    return facts or _within(element, _INFOBOX, layout)


def _is_teaser(placed: Placed) -> bool:
    """A card or a headline that is one link to another page."""
    links = list(placed.element.iterancestors("a"))
    if placed.block.role == "heading":
        links += [
            a for a in placed.element.iter("a") if a.text_content().strip() == placed.block.text
        ]
    return any(link.get("href", "#")[:1] not in "#" for link in links)


def _belongs(element: Element, layout: _Layout) -> bool:
    """Whether a block that trafilatura passed over is part of the article all the same."""
    if element.tag in ("pre", "figcaption", "dl"):
        return True
    lists = list(element.iterancestors("ul", "ol", "dl"))
    if not lists:
        return element.tag == "p" and (layout.sparse or element.getparent() in layout.holders)
    # Lists come wrapped for columns, and in sections of their own.
    near = list(lists[-1].iterancestors())[:2]
    titled = any(e.tag == "section" or e in layout.holders for e in near)
    return layout.sparse or titled or len(lists[-1]) >= _LONG_LIST
