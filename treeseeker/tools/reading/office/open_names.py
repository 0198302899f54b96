"""The namespaces of OpenDocument, and how it says that text is raised."""

from typing import Any

OFFICE, STYLE, TEXT, TABLE, DRAW, SHOW = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "text", "table", "drawing", "presentation")
)
FO = "{urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0}"


def rise_of(look: Any) -> float:
    position = look.get(f"{STYLE}text-position", "0").partition(" ")[0]
    return {"super": 1, "sub": -1}.get(position) or float(position.rstrip("%"))
