"""Which blocks of a page are its content.

Trafilatura says which prose is the page's own, and that shows which element holds the article.
Within it everything is kept, unless its markup calls it a menu, a footer or the like: short lines,
infoboxes and link-heavy tables are where answers live, and trafilatura drops them.
"""

import re
from collections import Counter
from dataclasses import dataclass

from treeseeker.tools.reading.html.blocks import Placed
from treeseeker.tools.reading.html.tree import Element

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
_NEVER_UNJUDGED = re.compile(f"{_NEVER.pattern}|comment(?!ary)|footer|menu|related", re.IGNORECASE)
_PROMOTION = re.compile(
    r"\W*(?:related|(?:read|see) (?:more|next)|more (?:on|from|stories|news)|also read|share|tags"
    r"|most (?:read|popular)|you (?:may|might)|recommended|latest|top stories|follow us|ähnliche"
    r"|mehr zum|lesen sie|(?:à )?lire aussi|相关|推荐|热门|関連)",
    re.IGNORECASE,
)
_DIVISION = re.compile(r"\w*sect(?:ion|\d)|chapter|table|figure|example")
_SIGN_UP = ".//input[@type='email' or @type='password']"
_SHINGLE = 16
_PROSE = 60
_SMALL_PAGE = 800
_CARD = 600
_MAX_LINKED = 0.4
"""Text of which a greater share is links is a menu, whatever its markup says."""


def letters(text: str) -> bytes:
    """Text for comparing. As UTF-8, so that lengths mean about the same in Chinese."""
    return re.sub(r"[\W_]+", "", text).encode()


@dataclass
class _Layout:
    inside: set[Element]
    """All that lies within the element that holds the article."""
    outer: set[Element]
    furniture: set[Element]
    contents: set[Element]
    """A chapter's list of its pages, which is often all that the chapter's own page says."""
    sparse: bool
    """There is hardly any prose, so lists and tables are what the page is for."""


def main_content(tree: Element, placed: list[Placed], chosen: list[str] | None) -> list[Placed]:
    """The blocks to keep, given the lines that trafilatura chose, if it was asked."""
    keys = [letters(each.block.text) for each in placed]
    picked = [True] * len(keys) if chosen is None else _picked(keys, list(map(letters, chosen)))
    blocks = list(zip(placed, map(len, keys), picked, strict=True))
    layout = _layout(
        tree, [(e.element, size) for e, size, pick in blocks if pick and size >= _PROSE]
    )
    # Trafilatura's statistics need text to work on, and a note or a stub has too little.
    small = sum(size for e, size, _ in blocks if e.element not in layout.furniture) < _SMALL_PAGE
    headed = {table for table in tree.iter("table") if table.find(".//th") is not None}
    title = " ".join(tree.findtext(".//title", "").split())
    cards = set() if layout.sparse else _cards(placed)
    kept: list[Placed] = []
    waiting: list[Placed] = []
    promotion = dropped = False
    for each, size, pick in blocks:
        element, is_heading = each.element, each.block.role == "heading"
        prose, inside = pick and size >= _PROSE, element in layout.inside
        if is_heading or (size < _PROSE and element.tag == "p"):
            promotion = bool(_PROMOTION.match(each.block.text))
        if element in layout.furniture:
            # A name such as "has-sidebar" can mark the article itself, so prose outweighs it.
            never = _NEVER if chosen is not None else _NEVER_UNJUDGED
            vouched = prose and not _within(element, never, layout)
            keep = inside and (vouched or element in layout.contents)
        elif (
            small
            or element.tag == "h1"
            or (is_heading and each.block.text == title)
            or _is_infobox(element, layout)
        ):
            keep = True
        elif element.tag == "table":
            keep = inside or element in headed
        elif _is_teaser(each):
            keep = layout.sparse and inside
        elif is_heading or not inside:
            keep = prose
        else:
            keep = pick or not (element in cards or (promotion and _is_linked(element)))
        if keep:
            kept += [*waiting, each]
            waiting, dropped = [], False
        elif is_heading and inside and element not in layout.furniture:
            # A heading goes if all that stood under it went.
            waiting = [above for above in waiting if above.element.tag < element.tag or not dropped]
            waiting, dropped = [*waiting, each], False
        else:
            dropped = True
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
    furniture = _furniture(tree, {scope, *scope.iterancestors()})
    scope = _widened(scope, furniture)
    contents = {
        element
        for listing in scope.find_class("toc")
        if listing.xpath(".//a[@href and not(starts-with(@href, '#'))]")
        for element in listing.iter()
    }
    outer = {scope, *scope.iterancestors()}
    return _Layout(set(scope.iter()), outer, furniture, contents, len(prose) < 3)


def _widened(scope: Element, furniture: set[Element]) -> Element:
    """One section can hold nearly all the prose, so what is beside it is added, up to a menu."""
    for parent in scope.iterancestors():
        if scope.tag in ("main", "body") or scope.get("role") == "main":
            break
        beside = [e for other in parent if other is not scope for e in other.iter()]
        own = [e for e in beside if e not in furniture]
        size = sum(len(letters(f"{e.text or ''}{e.tail or ''}")) for e in own)
        linked = sum(len(letters(e.text_content())) for e in own if e.tag == "a")
        articles = any(other.tag == "article" for other in parent if other is not scope)
        is_whole = scope.tag == "article" or scope.find(".//h1") is not None
        if linked > size * _MAX_LINKED or (is_whole and not articles):
            break
        scope = parent
    return scope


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
    classes = str(element.get("class", ""))
    if element.tag not in ("div", "ul", "table", "aside") or _DIVISION.fullmatch(classes):
        return classes
    return f"{classes} {element.get('id', '')}"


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
        named = named or (element.tag == "form" and element.xpath(_SIGN_UP))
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


def _cards(placed: list[Placed]) -> set[Element]:
    """What stands around a headline that leads to another page: its date and its first lines."""
    sizes: Counter[Element] = Counter()
    teasers = [each.element for each in placed if _is_teaser(each)]
    for block, element in placed if teasers else []:
        sizes.update(dict.fromkeys((element, *element.iterancestors()), len(block.text)))
    around = ([e for e in teaser.iterancestors() if sizes[e] < _CARD] for teaser in teasers)
    return {element for card in {small[-1] for small in around if small} for element in card.iter()}


def _is_linked(element: Element) -> bool:
    return next(element.iter("a"), None) is not None
