"""The equations of Word and PowerPoint on one line: `(a+b)/√(c)`."""

import re
from typing import Any

from treeseeker.tools.reading.notation import lowered, raised

_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
EQUATION = f"{_MATH}oMath"


def linear(element: Any) -> str:
    if element is None:
        return ""

    def part(name: str) -> str:
        return linear(element.find(_MATH + name))

    def parts(name: str) -> list[str]:
        return [linear(child) for child in element.findall(_MATH + name)]

    def sign(name: str, default: str) -> str:
        found = element.find(f"{element.tag}Pr/{_MATH}{name}")
        return default if found is None else str(found.get(f"{_MATH}val", ""))

    match element.tag.rpartition("}")[2]:
        case "t":
            return str(element.text or "")
        case "del":
            return ""
        case "f" if sign("type", "") == "noBar":
            return f"{part('num')}; {part('den')}"
        case "f":
            fraction = f"{_term(part('num'))}/{_term(part('den'))}"
            # Beside another term, 3 1/2 would read as 31/2, and 1/2 x as 1/(2x).
            return f"({fraction})" if _has_neighbour(element) else fraction
        case "rad":
            return f"root({part('deg')}, {part('e')})" if part("deg") else f"√({part('e')})"
        case "d":
            return sign("begChr", "(") + sign("sepChr", "|").join(parts("e")) + sign("endChr", ")")
        case "sSup" | "sSub" | "sSubSup":
            base = part("e") + lowered(part("sub"))
            return base + raised(base, part("sup"))
        case "sPre":
            return f"{raised('', part('sup'))}{lowered(part('sub'))} {part('e')}"
        case "nary":
            limits = (f"{mark}({part(end)})" for mark, end in (("_", "sub"), ("^", "sup")))
            shown = "".join(limit for limit in limits if not limit.endswith("()"))
            return f"{sign('chr', '∫')}{shown} {_term(part('e'))}"
        case "func":
            return f"{part('fName')}({part('e')})"
        case "limLow" | "limUpp":
            return f"{part('e')}{'_' if element.tag.endswith('Low') else '^'}({part('lim')})"
        case "acc":
            return _term(part("e")) + sign("chr", "\u0302")
        case "bar":
            return f"bar({part('e')})"
        case "m":
            return f"[{'; '.join(parts('mr'))}]"
        case "mr":
            return ", ".join(parts("e"))
        case "eqArr":
            return "; ".join(parts("e"))
    return "".join(map(linear, element))


def _term(text: str) -> str:
    return text if re.fullmatch(r"[\d.]+|\w|√?\([^()]*\)", text) else f"({text})"


def _has_neighbour(fraction: Any) -> bool:
    before, after = (
        "" if sibling is None else "".join(t.text or "" for t in sibling.iter(f"{_MATH}t"))
        for sibling in (fraction.getprevious(), fraction.getnext())
    )
    is_base = fraction.getparent().getparent().tag.startswith(f"{_MATH}sS")
    return is_base or bool(re.search(r"[\w)/]$", before) or re.match(r"[\w(]", after))
