"""Struck, raised and lowered text that is so by CSS, as word processors and e-books write it."""

import re

from treeseeker.tools.reading.html.tree import Element

_CLASS = re.compile(r"(?:span|p|li|td)?\.([\w-]+)")
_COMMENT = re.compile(r"/\*[^*]*\*+(?:[^/*][^*]*\*+)*/|<!--|-->")
_STRUCK = re.compile(r"text-decoration(?:-line)?\s*:[^;]*line-through", re.IGNORECASE)
_ALIGNED = re.compile(r"vertical-align\s*:\s*(sup|sub)", re.IGNORECASE)
_MOVED = re.compile(r"(?<![\w-])top\s*:\s*(-?)0?\.[2-6]\d*em", re.IGNORECASE)
_SMALL = re.compile(r"font-size\s*:\s*(?:0?\.[5-7]\d*em|[5-7]\d%)", re.IGNORECASE)


def tag_styled_text(tree: Element) -> None:
    """Only an element's own style and rules for one plain class are followed."""
    by_class: dict[str, str] = {}
    for sheet in tree.iter("style"):
        for rule in _COMMENT.sub("", sheet.text or "").split("}"):
            selectors, _, declarations = rule.partition("{")
            # A second brace belongs to a rule within @media, which may not apply.
            for selector in selectors.split(",") if "{" not in declarations else []:
                if name := _CLASS.fullmatch(selector.strip()):
                    by_class[name[1]] = f"{by_class.get(name[1], '')};{declarations}"
    for element in tree.iter("span", "font", "p", "li", "td"):
        styles = (by_class.get(name, "") for name in element.get("class", "").split())
        if not (style := ";".join([*styles, element.get("style", "")]).strip(";")):
            continue
        if _STRUCK.search(style):
            # The element stays, since a cell holds its row's other values in place.
            element[:], element.text = [], None
        elif element.tag in ("span", "font"):
            if aligned := _ALIGNED.search(style):
                element.tag = aligned[1].lower()
            elif (moved := _MOVED.search(style)) and _SMALL.search(style):
                element.tag = "sup" if moved[1] else "sub"
